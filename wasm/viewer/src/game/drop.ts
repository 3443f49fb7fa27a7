import { chunkAddress, readDocument } from "wallwalk";

import { listed, messageOf } from "../words";
import type { Game } from "./game";

/** Core's own limit for a file. Checking first saves reading one that is far larger. */
const MAX_BYTES = 64 << 20;
/** The keys that only one kind of document has, at its top or in the items of its lists. */
const SIGNS = {
  scenario: ["do", "about", "terrain", "bodies", "collapse_budget", "[]op", "[]expect"],
  blueprint: ["name", "spots", "[]at", "[]turns", "[]open", "[]access"],
  catalogue: ["materials", "[]cells", "[]hp", "[]light", "[]door", "[]blocks", "[]plays"],
};

/** A file that the user has brought. */
export interface Brought {
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
}

type Kind = keyof typeof SIGNS | "chunk" | "table" | "save" | "picture";

/** Reads the files, but for those that a system or an editor leaves in a folder, such as `._town.csv`. */
export async function bring(all: File[]): Promise<Brought[]> {
  const files = all.filter(({ name }) => all.length === 1 || !/^(\.|~\$|(thumbs\.db|desktop\.ini)$)/i.test(name));
  const large = files.find((file) => file.size > MAX_BYTES);
  if (large) throw new Error(`${large.name}: the file is too large: the limit is ${MAX_BYTES >> 20} MiB`);
  return Promise.all(files.map(async (file) => ({ name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) })));
}

/** Gives the function that lists the files of a kind. Fails if none is of a kind that the viewer opens. */
export async function sort(files: Brought[]): Promise<(kind: Kind) => Brought[]> {
  const kinds = await Promise.all(files.map(kindOf));
  if (kinds.every((kind) => kind === undefined)) {
    const opens =
      "X_Y_Z.rle chunks, height maps, .csv tables, saves, and catalogues, blueprints and scenarios in JSON or YAML";
    throw new Error(`${named(files) || "These files"}: the viewer opens ${opens}.`);
  }
  return (kind) => files.filter((_, index) => kinds[index] === kind);
}

export function onlyOne(files: Brought[], kind: string): Brought | undefined {
  if (files.length > 1) throw new Error(`${named(files)}: open one ${kind} at a time.`);
  return files[0];
}

/** Fails if two share a name, as those of two folders may: one would hide the other. */
export function distinct(files: Brought[]): Brought[] {
  const seen = new Set<string>();
  for (const { name } of files) {
    if (seen.has(name.toLowerCase())) throw new Error(`Two files are named ${name}: open only one of them.`);
    seen.add(name.toLowerCase());
  }
  return files;
}

export const named = (files: Brought[]) => listed(files.map(({ name }) => name));

/** Puts `place` in front of the message of any error. */
export function blaming<T>(place: string, attempt: () => T): T {
  try {
    return attempt();
  } catch (cause) {
    throw new Error(`${place}: ${messageOf(cause)}`, { cause });
  }
}

export function loadChunks(game: Game, chunks: Brought[]): void {
  for (const { name, bytes } of distinct(chunks)) {
    const at = chunkAddress(name);
    if (at) blaming(name, () => game.do({ op: "load_chunk", at, bytes }));
  }
}

async function kindOf({ name, bytes }: Brought): Promise<Kind | undefined> {
  if (chunkAddress(name)) return "chunk";
  if (/\.sav$/i.test(name) || new TextDecoder().decode(bytes.subarray(0, 4)) === "WWSV") return "save";
  if (/\.(csv|tsv)$/i.test(name)) return "table";
  if (/\.(png|jpe?g|bmp|webp)$/i.test(name)) return "picture";
  if (!/\.(json|ya?ml)$/i.test(name)) return undefined;

  // The kind with the most signs wins, so that one wrong key is blamed by the reader that the file was meant for.
  const top = entriesOf(await readDocument(name, bytes));
  const items = top.flatMap(([, value]) => (Array.isArray(value) ? (value.slice(0, 100) as unknown[]) : []));
  const keys = new Set([...top.map(([key]) => key), ...items.flatMap(entriesOf).map(([key]) => `[]${key}`)]);
  if (!["do", "pieces", "materials", "[]op", "[]kind"].some((key) => keys.has(key))) return undefined;
  const signs = (kind: keyof typeof SIGNS) => SIGNS[kind].filter((key) => keys.has(key)).length;
  return (["catalogue", "scenario", "blueprint"] as const).toSorted((a, b) => signs(b) - signs(a))[0];
}

function entriesOf(value: unknown): [string, unknown][] {
  return Object.entries(Object(value) as object).map(([key, item]) => [key.trim().toLowerCase(), item]);
}
