import type { Refusal } from "./api.js";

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

/** A body's name or index. Without one, the default body: 2 m tall and 1 wide. */
export type BodyRef = string | number;
/** One voxel of a kind. `edges` has a bit for each border with a wall. */
export type CellRow = [x: number, y: number, z: number, fill: number, edges: number];

export interface Refused {
  ok: false;
  why: Refusal;
}
/** What a change gives: `T` if it was made, and else the reason why not. */
export type Verdict<T = unknown> = ({ ok: true } & T) | Refused;
/** What a question gives. With a `why` it could not be answered, and `T` is negative or empty. */
export type Finding<T> = T & { why?: Refusal };
