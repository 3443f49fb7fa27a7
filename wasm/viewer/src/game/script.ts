import { type Entry, readCatalogue, readScenario } from "wallwalk";

import { blaming, type Brought, distinct, loadChunks } from "./drop";
import { EXPORTED, Game } from "./game";

/** What came of one entry. */
export interface Outcome {
  index: number;
  answer: object;
  misses: string[];
}

/** A scenario with every file that it reads, and how far a game has got in it. */
export interface Script {
  name: string;
  about: string;
  /** The picture takes a world's events, so an entry that asks for those has its outcome from a run with no picture. */
  entries: (Entry & { known?: Outcome })[];
  done: number;
  missed: Outcome[];
  last?: Outcome;
}

/**
 * Makes the game of a scenario: at its start, or for an export at its end. Also gives the files that it has read.
 * It is run through once, so that an entry that is bad input fails now.
 */
export async function openScript(scenario: Brought, files: Brought[], chunks: Brought[]) {
  const { name } = scenario;
  const { about, pieces, chunks: folder, setup, entries: listed } = await readScenario(name, scenario.bytes);
  const used = new Set([scenario, ...(folder === null ? [] : chunks)]);
  const missing = (what: string) => new Error(`${name} needs ${what}. Open them together.`);
  const find = (path: string) => {
    const wanted = path.split(/[/\\]/).at(-1) ?? "";
    const [file] = distinct(files.filter((other) => other.name.toLowerCase() === wanted.toLowerCase()));
    if (!file) throw missing(path);
    used.add(file);
    return file;
  };
  if (folder !== null && chunks.length === 0) throw missing(`the chunk files in ${folder}`);
  const kinds = pieces === null ? undefined : find(pieces);
  const catalogue = kinds && (await readCatalogue(kinds.name, kinds.bytes));
  const entries: Script["entries"] = listed.map(({ op, expect }) => {
    const isRead = "file" in op && op.file !== undefined && op.bytes === undefined;
    return { op: isRead ? { ...op, bytes: find(op.file ?? "").bytes } : op, expect };
  });

  const trial = new Game(catalogue).prepare((game) => {
    if (folder !== null) loadChunks(game, chunks);
    game.script = { name, about, entries, done: 0, missed: [] };
    for (const op of setup) blaming(name, () => game.do(op));
    game.begin();
    runScript(game, entries.length);
  });
  if (about === EXPORTED) return { game: trial, used };
  trial.world.free();
  return { game: trial.restarted(), used };
}

/** Runs the next entries of a game's scenario. */
export function runScript(game: Game, count: number): void {
  if (!game.script) return;
  const script = (game.script = { ...game.script, missed: [...game.script.missed] });
  for (const entry of script.entries.slice(script.done, script.done + count)) {
    const index = script.done++;
    const outcome = { index, ...blaming(`${script.name}: do[${index}]`, () => game.run(entry)) };
    script.last = entry.op.op === "events" ? (entry.known ??= outcome) : outcome;
    if (script.last.misses.length > 0) script.missed.push(script.last);
  }
}
