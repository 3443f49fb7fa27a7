import type { Direction, Finding, PieceRef, Place, Point, Refusal, Tile, Verdict, Walking } from "../values.js";

/** A body's measures, in metres. */
export interface Body {
  name?: string;
  /** 2 by default. */
  height?: number;
  /** In tiles, from 1 to 4. */
  width?: number;
  /** The deepest water that it stands in: 1 by default. */
  wade?: number;
  /** The steepest terrain, in degrees: 60 by default. */
  slope?: number;
  /** The highest step onto or off a piece: 0.5 by default. */
  built_step?: number;
  /** How far down it jumps: 0 by default. */
  drop?: number;
  climbs?: boolean;
}

/** Where a path leads: to a place, next to one, within touch of a piece, or into sight of a point. */
export type Goal =
  { to: Place } | { beside: Place } | { piece: PieceRef } | { see: Point; range: number; eye?: number };

export interface Searching extends Walking {
  /** The price of one HP, in metres of walking. With it, the plan may break through walls and doors. */
  break?: number;
  /** The most places to look at. */
  budget?: number;
}

/** With `partial`, a goal that cannot be reached gives a path to the nearest place. */
export type PathQuery = { from: Place; partial?: boolean } & Goal & Searching;

export interface Route {
  /** In metres. */
  cost: number;
  /** Both ends are included. */
  steps: Place[];
  /** The pieces to destroy on the way, and the index in `steps` at which to destroy each. */
  breaks: PieceRef[];
  break_steps: number[];
  /** The piece to hit from the last step before planning again. */
  attack?: PieceRef;
}

export type Path =
  | ({ found: true; outcome: "found" } & Route)
  | ({ found: false; outcome: "partial" | "out_of_budget" } & Route)
  | { found: false; outcome: "unreachable" }
  | { found: false; why: Refusal };

export interface WalkOperations {
  /** Registers a body, and gives its index. */
  body(args: Body): Verdict<{ body: number }>;
  /** Where a body can stand in a column, rising. An exit mask has a bit for each closed side: e 1, n 2, w 4, s 8. */
  surfaces(args: { at: Tile } & Walking): Finding<{ heights: number[]; exits: number[] }>;
  /** Where one step leads. */
  step(args: { from: Place; dir: Direction } & Walking): Verdict<{ to: Place }>;
  /** Where a body ends up in a column if it falls, or is lifted out of something solid. */
  ground(args: { at: Place } & Walking): Finding<{ to: Place | null }>;
  /** The nearest place to stand, within `radius` tiles: 8 by default. */
  nearest(args: { at: Place; radius?: number } & Walking): Finding<{ to: Place | null }>;
  /** The cheapest path. */
  path(args: PathQuery): Path;
  /** Starts a search to spread over ticks, under the name `as`. */
  search(args: PathQuery & { as: string }): Verdict;
  /** Lets a search look at `work` more places. */
  advance(args: { search: string; work: number }): Finding<{ done: false }> | ({ done: true } & Path);
  /** Drops a search. */
  cancelSearch(args: { search: string }): Verdict;
  /** The cost to one goal and the next step toward it, for many starts at once. */
  flow(
    args: { from: readonly Place[] } & Goal & Searching,
  ): Finding<{ complete: boolean; costs: (number | null)[]; next: (Place | null)[] }>;
  /** Whether a path can still be walked, and if not, the index of the first step that fails. */
  checkPath(
    args: { steps: readonly Place[]; breaks?: readonly PieceRef[] } & Walking,
  ): Finding<{ ok: boolean; step?: number }>;
  /** Every place within a cost, cheapest first. */
  reachable(
    args: { from: Place; cost: number } & Searching,
  ): Finding<{ complete: boolean; count: number; places: Place[]; costs: number[] }>;
}
