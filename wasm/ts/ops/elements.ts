import type { BodyRef, Finding, PieceRef, Place, Point, Verdict, Voxel } from "../values.js";

export interface FloodQuery {
  from: Voxel;
  /** The water's height, in metres. */
  level: number;
  /** The most voxels to wet. */
  budget?: number;
}

export interface Flood {
  voxels: number;
  /** One answer a probe. */
  wet: boolean[];
  budget_hit: boolean;
  runs?: [x: number, y: number, bottom: number, top: number][];
}

export interface ElementOperations {
  /** Whether a point, or a whole body, has a roof over it. */
  shelter(args: { at: Point } | { place: Place; body?: BodyRef }): Finding<{ sheltered: boolean }>;
  /** Whether a point is in an enclosed room, and if not, where it leaks. */
  room(args: {
    at: Point;
    max_tiles?: number;
  }): Finding<{ enclosed: boolean; tiles?: Place[]; leak?: Place; too_large?: true }>;
  /** What water would wet. It changes nothing. `list` adds the wet runs to the answer. */
  flood(args: FloodQuery & { probe?: readonly Voxel[]; list?: boolean }): Finding<Flood>;
  /** Whether water passes between two voxels that share a face. */
  waterPasses(args: { from: Voxel; to: Voxel }): Finding<{ passes: boolean }>;
  /** Sets a piece on fire. */
  ignite(args: { piece: PieceRef }): Verdict;
  /** Puts out the pieces with a cell in these voxels. */
  douse(args: { voxels: readonly Voxel[] }): Finding<{ out: number }>;
  /** Puts out the pieces under open sky. */
  rain(): { out: number };
  /** The pieces that are on fire. */
  burning(): { pieces: PieceRef[] };
}
