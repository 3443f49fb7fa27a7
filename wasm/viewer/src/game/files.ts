import {
  type Catalogue,
  chunkAddress,
  type Entry,
  explain,
  readBlueprint,
  readCatalogue,
  readDocument,
  readScenario,
} from "wallwalk";

import { Game, prepared, SCENES } from "./game";

/** Core's own limit for a file. Checking first saves reading one that is far larger. */
const MAX_BYTES = 64 << 20;

/** A file that the user has brought. */
export interface Brought {
  name: string;
  bytes: Uint8Array;
}

/** A scenario, with every file that it reads. */
export interface Script {
  name: string;
  about: string;
  entries: Entry[];
  /** The world before its first entry. */
  start(): Game;
}

/** What came of a set of files. */
export interface Opened {
  /** The game to show from now on. */
  game?: Game;
  /** Whether that game's terrain is new. */
  fresh?: boolean;
  script?: Script;
  blueprints: Map<string, string>;
  /** What to tell the user. */
  notes: string[];
  /** The chunk files that its terrain is made of. */
  chunks: Brought[];
}

export async function bring(files: File[]): Promise<Brought[]> {
  const large = files.find((file) => file.size > MAX_BYTES);
  if (large) throw new Error(`${large.name}: the file is too large: the limit is ${MAX_BYTES >> 20} MiB`);
  return Promise.all(files.map(async (file) => ({ name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) })));
}

/**
 * Tells what each file is, and makes a new game of them. `current` is never changed, so a bad file loses nothing.
 * `held` are the chunk files that `current` was made from.
 */
export async function open(files: Brought[], current: Game | undefined, held: Brought[]): Promise<Opened> {
  const chunks = files.filter(({ name }) => chunkAddress(name));
  const tables = files.filter(({ name }) => /\.(csv|tsv)$/i.test(name));
  const documents = files.filter(({ name }) => /^[^.].*\.(json|ya?ml)$/i.test(name));
  if (chunks.length + tables.length + documents.length === 0) {
    const names = files.length === 1 ? files[0]?.name : "These files";
    throw new Error(`${names ?? ""}: the viewer opens X_Y_Z.rle chunks, .csv tables, and .json or .yml files.`);
  }

  const opened: Opened = { blueprints: new Map(), notes: [], chunks: held };
  let catalogue: Catalogue | undefined;
  const sorted = await Promise.all(documents.map(async (file) => ({ file, kind: await kindOf(file) })));
  const scenario = sorted.find(({ kind }) => kind === "scenario");
  if (scenario) {
    const script = await readScript(scenario.file, files, chunks);
    return { ...opened, script, game: script.start(), fresh: true, chunks: [] };
  }
  for (const { file, kind } of sorted) {
    if (kind === "catalogue") catalogue = await catalogueOf(file);
    else opened.blueprints.set(file.name, await readBlueprint(file.name, file.bytes));
  }
  if (!catalogue && chunks.length + tables.length === 0) return opened;

  // More chunks join those that were brought before. Otherwise chunks or a catalogue start a new world.
  const goesOn = current && !catalogue && (chunks.length === 0 || adjoins(chunks, held));
  if (goesOn) opened.chunks = [...held, ...chunks];
  else if (chunks.length > 0) opened.chunks = chunks;
  opened.fresh = !goesOn;
  opened.game = prepared(goesOn ? current.clone() : new Game(catalogue ?? current?.catalogue), (game) => {
    loadChunks(game, goesOn ? chunks : opened.chunks);
    if (!goesOn && opened.chunks.length === 0) SCENES.hills(game);
    if (chunks.length > 0) opened.notes.push(`Loaded ${chunks.length} chunk files.`);
    if (catalogue) opened.notes.push(`${catalogue.name} has ${game.world.catalogue().kinds.length} kinds.`);
    for (const table of tables) opened.notes.push(buildTown(game, table));
  });
  return opened;
}

async function kindOf({ name, bytes }: Brought): Promise<"scenario" | "catalogue" | "blueprint"> {
  const keysOf = (value: unknown) => new Map(Object.entries(Object(value) as object).map(lowered));
  const lowered = ([key, value]: [string, unknown]) => [key.trim().toLowerCase(), value] as const;
  const keys = keysOf(await readDocument(name, bytes));
  if (keys.has("do")) return "scenario";
  const pieces = keys.get("pieces");
  return Array.isArray(pieces) && pieces.some((piece) => keysOf(piece).has("at")) ? "blueprint" : "catalogue";
}

const catalogueOf = ({ name, bytes }: Brought) => readCatalogue(name, bytes);

async function readScript({ name, bytes }: Brought, files: Brought[], chunks: Brought[]): Promise<Script> {
  const scenario = await readScenario(name, bytes);
  const missing = (what: string) => new Error(`${name} needs ${what}. Open them together.`);
  const find = (path: string) => {
    const file = files.find((other) => other.name === path.split(/[/\\]/).at(-1));
    if (!file) throw missing(path);
    return file;
  };
  if (scenario.chunks !== null && chunks.length === 0) throw missing(`the chunk files in ${scenario.chunks}`);
  const catalogue = scenario.pieces === null ? undefined : await catalogueOf(find(scenario.pieces));
  const entries: Entry[] = [];
  for (const { op, expect } of scenario.entries) {
    if (!("file" in op) || op.file === undefined || op.bytes !== undefined) {
      entries.push({ op, expect });
    } else {
      const { file, ...rest } = op;
      entries.push({ op: { ...rest, bytes: find(file).bytes }, expect });
    }
  }
  const start = () =>
    prepared(new Game(catalogue), (game) => {
      if (scenario.chunks !== null) loadChunks(game, chunks);
      for (const op of scenario.setup) game.note(op, game.world.apply(op));
    });
  return { name, about: scenario.about, entries, start };
}

/** Whether a chunk is near one that is held. Terrain from the far side of a world is a new scene. */
function adjoins(chunks: Brought[], held: Brought[]): boolean {
  const [first] = chunks.map(({ name }) => chunkAddress(name));
  return held.some(({ name }) => {
    const other = chunkAddress(name);
    return first && other && Math.hypot(first[0] - other[0], first[1] - other[1]) < 16;
  });
}

function loadChunks(game: Game, chunks: Brought[]): void {
  for (const { name, bytes } of chunks) {
    const at = chunkAddress(name);
    try {
      if (at) game.do({ op: "load_chunk", at, bytes });
    } catch (cause) {
      throw new Error(`${name}: ${cause instanceof Error ? cause.message : String(cause)}`, { cause });
    }
  }
}

function buildTown(game: Game, { name, bytes }: Brought): string {
  const town = game.do({ op: "town", file: name, bytes });
  if (!town.ok) throw new Error(`${name}: ${explain(town.why)}`);
  const { pieces, buildings } = town;
  const unbuilt = buildings.filter((building) => "reason" in building);
  const why = unbuilt[0] ? ` The first of the others: ${unbuilt[0].reason}.` : "";
  return `${name}: built ${buildings.length - unbuilt.length} of ${buildings.length} buildings, ${pieces} pieces.${why}`;
}
