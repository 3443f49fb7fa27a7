import { type Contents, toBytes } from "./bytes.js";
import { guarded, WallwalkError } from "./error.js";
import { parse } from "./json.js";
import { init, loaded } from "./module.js";
import type { Op } from "./op.js";
import * as main from "./raw/wallwalk.js";
import * as yaml from "./raw/yaml.js";
import type { ChunkAddress } from "./values.js";

/** A catalogue that has been read and checked. */
export interface Catalogue {
  readonly name: string;
  /** Its JSON form. */
  readonly json: Uint8Array;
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
  if (!isJson(name)) return { name, json: toBytes(await read("readCatalogue", name, contents)) };
  await init();
  const json = new Uint8Array(toBytes(contents));
  guarded(() => new main.RawWorld(name, json)).free();
  return { name, json };
}

/** Reads a scenario in JSON or YAML. An error gives `name`, the place and the cause. */
export async function readScenario(name: string, contents: Contents): Promise<Scenario> {
  await init();
  if (isJson(name)) return parse(guarded(() => main.readScenario(name, toBytes(contents)))) as Scenario;
  const json = await read("readDocument", name, contents);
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

/** The row of a buildings table that each of `world.town`'s `buildings` is in, as a spreadsheet numbers them. */
export function tableRows(name: string, contents: Contents): number[] {
  loaded();
  return Array.from(guarded(() => main.tableRows(name, toBytes(contents))));
}

/** The address in a file name such as `4_0_-1.rle`, or undefined for any other name. */
export function chunkAddress(fileName: string): ChunkAddress | undefined {
  loaded();
  const address = main.chunkAddress(fileName);
  return address && (Array.from(address) as unknown as ChunkAddress);
}

type Reader = "readCatalogue" | "readBlueprint" | "readDocument";

function isJson(name: string): boolean {
  return /\.json$/i.test(name);
}

async function read(reader: Reader, name: string, contents: Contents): Promise<string> {
  await init({ yaml: true });
  return guarded(() => yaml[reader](name, toBytes(contents)));
}
