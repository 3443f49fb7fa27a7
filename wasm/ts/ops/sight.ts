import type { BodyRef, Finding, Id, PieceRef, Place, Point, Refusal, Turning, Verdict, Voxel } from "../values.js";
import type { Acting } from "./pieces.js";

export const STOP_AT = ["sight", "movement", "any"] as const;
export type StopAt = (typeof STOP_AT)[number];
export type Face = "east" | "north" | "west" | "south" | "top" | "bottom";

export interface RayOptions {
  /** Which pieces stop the ray: by default, those that block sight. */
  stop_at?: StopAt;
  /** Whether touching something with the very end counts, as it must for the legs of an arc. */
  include_end?: boolean;
}

export interface Hit {
  hit: true;
  point: Point;
  /** Just off the face: where to put a blast. */
  outside: Point;
  /** Null if the ray began inside. */
  face: Face | null;
  distance: number;
  voxel: Voxel;
  /** Null for terrain. */
  piece: Id | null;
}

/** A body where it stands. */
export interface Stance {
  at: Place;
  body?: BodyRef;
}

export interface Observer extends Stance {
  id: Id;
  range: number;
  /** The way that it looks, and the whole opening of its view in degrees. */
  toward?: Point;
  cone?: number;
}

/** What to build, from which eye, in which direction. */
export interface Aim extends Turning, Acting {
  kind: string;
  from: Point;
  toward: Point;
  material?: string;
  owner?: Id;
}

export type Ghost = { ok: true; at: Voxel; stability: number } | { ok: false; at: Voxel | null; why?: Refusal };

export interface PerceptionOptions {
  /** How long an answer is kept. */
  ticks: number;
  max_pairs: number;
}

export interface SightOperations {
  /** Whether nothing blocks sight between two points. */
  sight(args: { from: Point; to: Point }): Finding<{ clear: boolean }>;
  /** The first thing that a segment touches. */
  raycast(args: { from: Point; to: Point } & RayOptions): Hit | Finding<{ hit: false }>;
  /** `sight` for rays of six numbers each: 0 blocked, 1 clear, 2 unloaded. */
  sightMany(args: { rays: ArrayLike<number> }): { results: number[] };
  /** `raycast` for rays of six numbers each. */
  raycastMany(args: { rays: ArrayLike<number> } & RayOptions): { hits: number[]; pieces: Id[] };
  /** Whether two bodies see each other. */
  bodySight(args: { from: Place; to: Place; body?: BodyRef; target_body?: BodyRef }): Finding<{ clear: boolean }>;
  /** Which of the targets a blast would reach, by index. */
  blastTargets(args: {
    at: Point;
    radius: number;
    targets: readonly Stance[];
  }): Finding<{ reached: number[]; distances: number[] }>;
  /** Damages the pieces that are exposed to a point. */
  blast(args: {
    at: Point;
    radius: number;
    damage: number;
    edge_damage?: number;
  }): Verdict<{ pieces: PieceRef[]; damage: number[]; hp: number[]; destroyed: number }>;
  /** Who sees whom, as pairs of ids. Answers are cached. */
  perceive(args: { observers: readonly Observer[]; targets: readonly (Stance & { id: Id })[] }): {
    seen: [observer: Id, target: Id][];
    unloaded: [observer: Id, target: Id][];
  };
  /** Reads the cache of `perceive`, or starts a new one. */
  perception(args?: Partial<PerceptionOptions>): PerceptionOptions & { hits: number; misses: number; pairs: number };
  /** Where a piece aimed along a ray would go, and the verdict that placing it would get. */
  ghost(args: Aim): Ghost;
}
