/** A column: `[x, y]`, with x east and y north. */
export type Tile = readonly [x: number, y: number];
/** A chunk of 32 by 32 columns: `[x, y]`. */
export type Chunk = readonly [x: number, y: number];
/** A 1 m cube, in whole numbers, with z up. */
export type Voxel = readonly [x: number, y: number, z: number];
/** The address of an encoded chunk. */
export type ChunkAddress = readonly [x: number, y: number, z: number];
/** Somewhere to stand: a tile, and a height in metres. */
export type Place = readonly [x: number, y: number, height: number];
/** A point, in metres. */
export type Point = readonly [x: number, y: number, z: number];

/** A 64-bit key. Answers give a `number` wherever one can hold it exactly, and a `bigint` past that. */
export type Id = number | bigint;
/** A piece: its id, or the name that it was placed `as`. */
export type PieceRef = Id | string;

/** The directions of a step, in the order of the numbers that `stepMany` takes. */
export const DIRECTIONS = ["n", "ne", "e", "se", "s", "sw", "w", "nw", "up", "down"] as const;
export type Direction = (typeof DIRECTIONS)[number];
export type Matter = "air" | "water" | "solid" | "lava";
export type Access = "public" | "owner";
export type DamageState = "intact" | "damaged" | "critical";

/** A "no" from the rules. `explain` gives each as a phrase. */
export type Refusal =
  | "unloaded"
  | "taken"
  | "buried"
  | "unsupported"
  | "weak"
  | "denied"
  | "too_far"
  | "occupied"
  | "no_surface"
  | "blocked"
  | "gone"
  | "stale"
  | "protected"
  | "not_a_door"
  | "cannot_burn"
  | "unseen"
  | "rate_limited"
  | "vetoed"
  | "out_of_range"
  | "unknown_body";

export interface Refused {
  ok: false;
  why: Refusal;
}
/** What a change gives: `T` if it was made, and else the reason why not. */
export type Verdict<T = unknown> = ({ ok: true } & T) | Refused;
/** What a question gives. With a `why` it could not be answered, and `T` is negative or empty. */
export type Finding<T> = T & { why?: Refusal };

/** Who is moving, as doors see it. */
export interface Mover {
  id?: Id | null;
  /** It passes the owner-only doors of these owners too. */
  groups?: readonly Id[];
  /** True by default. */
  opens_doors?: boolean;
}

/** A body's name or index. Without one, the default body: 2 m tall and 1 wide. */
export type BodyRef = string | number;

/** Who walks. */
export interface Walking {
  body?: BodyRef;
  mover?: Mover;
}

/** A box of voxels, both corners included. */
export interface Area {
  from: Voxel;
  to: Voxel;
}

/** What an operation reads: `bytes` (raw, or base64) or `text`. `file` names it in errors. */
export interface Data {
  bytes?: Uint8Array | ArrayBuffer | string;
  text?: string;
  file?: string;
}

/** How a piece is turned: in quarter turns, clockwise seen from above, or by a yaw in radians. */
export interface Turning {
  turns?: number;
  yaw?: number;
}

/** A placed piece. */
export interface Piece {
  id: Id;
  kind: string;
  material: string;
  at: Voxel;
  turns: number;
  owner: Id | null;
  hp: number;
  full_hp: number;
  state: DamageState;
  /** From 0, which is doomed, to 1. */
  stability: number;
  grounded: boolean;
  anchored: boolean;
  protected: boolean;
  burning: boolean;
  /** Counts the changes of its material, turn and door. */
  version: number;
  /** Only a door or a hatch has this. */
  open?: boolean;
  access?: Access;
}
