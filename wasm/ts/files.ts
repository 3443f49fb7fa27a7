import { guarded, WallwalkError } from "./error.js";
import { parse } from "./json.js";
import { init, loaded, loadYaml } from "./module.js";
import type { Op } from "./op.js";
import * as main from "./raw/wallwalk.js";
import * as yaml from "./raw/yaml.js";
import type { ChunkAddress } from "./values.js";

/** A file's bytes, in any usual encoding, or its text. */
export type Contents = Uint8Array | ArrayBuffer | string;

/** A catalogue that has been read and checked. */
export interface Catalogue {
  /** Its JSON form. */
  readonly json: string;
}

/** One entry of a scenario's `do`. */
export interface Entry {
  /** If it names a `file`, add that file's `bytes` before running it. */
  op: Op;
  expect: Record<string, unknown>;
}

/** A scenario. The paths in it are relative to its file, and are for the caller to open. */
export interface Scenario {
  about: string;
  /** The catalogue's file, or null for the built-in catalogue. */
  pieces: string | null;
  /** A folder of `X_Y_Z.rle` files to load. */
  chunks: string | null;
  /** The operations that its flat ground, bodies and budget stand for. */
  setup: Op[];
  entries: Entry[];
}

/** Reads a catalogue in JSON or YAML. An error gives `name`, the line and the cause. */
export async function readCatalogue(name: string, contents: Contents): Promise<Catalogue> {
  return { json: await read("readCatalogue", name, contents) };
}

/** Reads a scenario in JSON or YAML. An error gives `name`, the place and the cause. */
export async function readScenario(name: string, contents: Contents): Promise<Scenario> {
  const json = await read("readDocument", name, contents);
  if (/\.json$/i.test(name)) return parse(guarded(() => main.readScenario(name, toBytes(contents)))) as Scenario;
  try {
    return parse(guarded(() => main.readScenario(name, toBytes(json)))) as Scenario;
  } catch (error) {
    // The line is that of the JSON made from the file. The entry's number still tells the place.
    if (error instanceof WallwalkError) error.message = error.message.replace(", line 1:", ":");
    throw error;
  }
}

/** Reads a blueprint in JSON or YAML, and gives the JSON that `world.blueprint` takes as `text`. */
export function readBlueprint(name: string, contents: Contents): Promise<string> {
  return read("readBlueprint", name, contents);
}

/** Reads any JSON or YAML file, for instance to tell by its keys what it is. */
export async function readDocument(name: string, contents: Contents): Promise<unknown> {
  return parse(await read("readDocument", name, contents));
}

/** The address in a file name such as `4_0_-1.rle`, or undefined for any other name. */
export function chunkAddress(fileName: string): ChunkAddress | undefined {
  loaded();
  const address = main.chunkAddress(fileName);
  return address && (Array.from(address) as unknown as ChunkAddress);
}

export function toBytes(contents: Contents): Uint8Array {
  if (typeof contents === "string") return new TextEncoder().encode(contents);
  return contents instanceof Uint8Array ? contents : new Uint8Array(contents);
}

type Reader = "readCatalogue" | "readBlueprint" | "readDocument";

async function read(reader: Reader, name: string, contents: Contents): Promise<string> {
  await init();
  const bytes = toBytes(contents);
  try {
    return guarded(() => main[reader](name, bytes));
  } catch (error) {
    if (!(error instanceof WallwalkError) || /\.json$/i.test(name)) throw error;
  }
  await loadYaml();
  return guarded(() => yaml[reader](name, bytes));
}
