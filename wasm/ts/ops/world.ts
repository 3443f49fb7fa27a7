import type { Area, Chunk, Data, Finding, Piece, PieceRef, Point, Verdict } from "../values.js";
import type { PieceOperations } from "./pieces.js";
import type { TerrainOperations } from "./terrain.js";

type Changes = Pick<
  PieceOperations & TerrainOperations,
  "place" | "insert" | "remove" | "damage" | "repair" | "upgrade" | "door" | "protect" | "terrain"
>;
/** An operation that a batch can hold. */
export type Change = { [Name in keyof Changes]: { op: Name } & Parameters<Changes[Name]>[0] }[keyof Changes];

/** Which pieces to find: those in a box, within a radius, or joined to one piece. With none of these, all. */
export interface PieceQuery extends Partial<Area> {
  at?: Point;
  radius?: number;
  building?: PieceRef;
  /** Adds each piece's whole record to the answer. */
  records?: boolean;
}

export interface Settings {
  /** The most pieces that fall in one tick. */
  collapse_budget: number;
  /** The most burning pieces that one tick sees to. */
  fire_budget: number;
  damage_weakens: boolean;
  falling_damage: boolean;
  /** A world that mirrors a server never collapses anything itself. */
  mirror: boolean;
}

export interface Kind {
  name: string;
  material: string;
  hp: number;
  light: boolean;
  door: boolean;
  slab: boolean;
}

export interface Material {
  name: string;
  vertical_loss: number;
  horizontal_loss: number;
  min_stability: number;
  burn_rate: number;
}

export type CellRow = [x: number, y: number, z: number, fill: number, edges: number];

export interface WorldOperations {
  /** Finds pieces. */
  pieces(args?: PieceQuery): Finding<{ count: number; pieces: PieceRef[]; records?: Piece[] }>;
  /** Makes several changes, and settles stability once. */
  batch(args: { do: readonly Change[] }): { answers: (ReturnType<Changes[keyof Changes]> | { error: string })[] };
  /** Runs `n` ticks, by default one. Tells how many pieces fell, and how many stand. */
  tick(args?: { n?: number }): { fell: number; pieces: number };
  /** Reads or changes the settings. */
  settings(args?: Partial<Settings>): { ok: true } & Settings;
  /** Saves the pieces, as base64. */
  save(): { ok: true; bytes: string };
  /** Replaces the pieces with a save's: by default, the last one made. */
  restore(args?: Data): Verdict<{ pieces: number }>;
  /** The state hash of the world or of one chunk. It is the same on every target. */
  hash(args?: { chunk?: Chunk }): { hash: string };
  /** Describes the kinds and materials. */
  catalogue(): { kinds: Kind[]; materials: Material[] };
  /** Gives every kind's cells at each of the four turns. */
  cells(): { cells: Record<string, CellRow[][]> };
}
