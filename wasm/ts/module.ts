import type { Refusal } from "./api.js";
import { WallwalkError } from "./error.js";
import initMain, { words } from "./raw/wallwalk.js";
import initYaml from "./raw/yaml.js";

/** Where a WASM file comes from: its address, its bytes, or the compiled module. */
export type WasmSource = string | URL | BufferSource | WebAssembly.Module;

export interface InitOptions {
  /** The main module. By default, the file beside this package's code. */
  wasm?: WasmSource;
  /** Loads the YAML reader now, from the usual place if `true`. Otherwise the first YAML file that is read loads it. */
  yaml?: boolean | WasmSource;
}

interface Words {
  operations: string[];
  refusals: [name: Refusal, phrase: string][];
}

let known: Words | undefined;
let yamlLoaded = false;

// Each address is both a path from this file and one of the package's exports. Vite 7's dev server moves this code
// into a cache without the files beside it, and then finds them by the export.
const loadMain = once(async (source = new URL("wallwalk/wallwalk.wasm", import.meta.url)) => {
  await initMain({ module_or_path: readIfLocal(source) });
  known = JSON.parse(words()) as Words;
});

const loadYaml = once(async (source = new URL("wallwalk/yaml.wasm", import.meta.url)) => {
  await initYaml({ module_or_path: readIfLocal(source) });
  yamlLoaded = true;
});

/** Loads the WASM module. Wait for it once, in each page or worker, before anything else. Calling again is free. */
export async function init(options: InitOptions = {}): Promise<void> {
  const { wasm, yaml = false } = options;
  await Promise.all([loadMain(wasm), yaml !== false && loadYaml(yaml === true ? undefined : yaml)]);
}

export function hasYaml(): boolean {
  return yamlLoaded;
}

/** Core's own words. Throws until the module is loaded. */
export function loaded(): Words {
  if (!known) throw new WallwalkError("state", "the WASM module is not loaded: `await init()` first");
  return known;
}

/** A refusal as a phrase to show a player. */
export function explain(why: Refusal): string {
  return loaded().refusals.find(([name]) => name === why)?.[1] ?? why;
}

/** The refusal that a batch gives as a number. 0 is none. */
export function refusal(number: number): Refusal | undefined {
  return loaded().refusals[number - 1]?.[0];
}

/** A load that failed, as a download may, can be tried again. */
function once(load: (source?: WasmSource) => Promise<void>): typeof load {
  let started: Promise<void> | undefined;
  return (source) =>
    (started ??= load(source).catch((cause: unknown) => {
      started = undefined;
      throw cause;
    }));
}

interface NodeGlobals {
  process?: { getBuiltinModule?(name: "fs"): { readFileSync(file: URL): BufferSource } };
}

/** Node's `fetch` does not read files. An `import` of `fs` would trouble bundlers. */
function readIfLocal(source: WasmSource): WasmSource {
  if (!(source instanceof URL) || source.protocol !== "file:") return source;
  return (globalThis as NodeGlobals).process?.getBuiltinModule?.("fs").readFileSync(source) ?? source;
}
