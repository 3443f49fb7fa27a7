import { chunkAddress, type Entry, explain, readBlueprint, readCatalogue, readScenario } from "wallwalk";

import { type Brought, distinct, listed, onlyOne, sort } from "./drop";
import { Game, prepared, SCENES } from "./game";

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

/**
 * Makes a new game of the files. `current` is never changed, so a bad file loses nothing.
 * `held` are the chunk files that `current` was made from.
 */
export async function open(files: Brought[], current: Game | undefined, held: Brought[]): Promise<Opened> {
  const { chunks, tables, scenario, catalogues, blueprints, skipped } = await sort(files);
  const opened: Opened = { blueprints: new Map(), notes: [], chunks: held };
  if (scenario) {
    const script = await readScript(scenario, files, chunks);
    return { ...opened, script, game: script.start(), fresh: true, chunks: [] };
  }
  if (skipped.length > 0) opened.notes.push(`Skipped ${listed(skipped)}.`);
  const catalogueFile = onlyOne(catalogues, "catalogue");
  const catalogue = catalogueFile && (await catalogueOf(catalogueFile));
  for (const { name, bytes } of distinct(blueprints)) opened.blueprints.set(name, await readBlueprint(name, bytes));
  if (!catalogue && chunks.length + tables.length === 0) return opened;

  // More chunks join those that were brought before. Otherwise chunks or a catalogue start a new world.
  const goesOn = current && !catalogue && (chunks.length === 0 || adjoins(chunks, held));
  if (goesOn) opened.chunks = [...held, ...chunks];
  else if (chunks.length > 0) opened.chunks = chunks;
  opened.fresh = !goesOn;
  opened.game = prepared(goesOn ? current.clone() : new Game(catalogue ?? current?.catalogue), (game) => {
    loadChunks(game, chunks.length > 0 || goesOn ? distinct(chunks) : held);
    if (!goesOn && opened.chunks.length === 0) SCENES.hills(game);
    if (chunks.length > 0) opened.notes.push(`Loaded ${chunks.length} chunk files.`);
    if (catalogue) opened.notes.push(`${catalogue.name} has ${game.world.catalogue().kinds.length} kinds.`);
    for (const table of tables) opened.notes.push(buildTown(game, table));
  });
  return opened;
}

const catalogueOf = ({ name, bytes }: Brought) => readCatalogue(name, bytes);

async function readScript({ name, bytes }: Brought, files: Brought[], chunks: Brought[]): Promise<Script> {
  const scenario = await readScenario(name, bytes);
  const missing = (what: string) => new Error(`${name} needs ${what}. Open them together.`);
  const find = (path: string) => {
    const wanted = path.split(/[/\\]/).at(-1) ?? "";
    const [file] = distinct(files.filter((other) => other.name.toLowerCase() === wanted.toLowerCase()));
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
      entries.push({ op: { ...op, bytes: find(op.file).bytes }, expect });
    }
  }
  const start = () =>
    prepared(new Game(catalogue), (game) => {
      if (scenario.chunks !== null) loadChunks(game, distinct(chunks));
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
