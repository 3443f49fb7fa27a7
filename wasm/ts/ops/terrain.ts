import type { Area, ChunkAddress, Data, Finding, Matter, Tile, Verdict, Voxel } from "../values.js";

/** The order of a box's voxels, the fastest-changing axis first: "zxy" by default. */
export type AxisOrder = "zxy" | "zyx" | "xyz" | "xzy" | "yxz" | "yzx";

export interface DenseBox extends Area {
  /** One block id a voxel. The palette says what each means. */
  blocks: ArrayLike<number>;
  /** One fill a voxel, from 0 to `full`. Without it every block is full. */
  occupancy?: ArrayLike<number>;
  order?: AxisOrder;
  /** The occupancy of a full voxel: 255 by default. */
  full?: number;
}

export interface TerrainOperations {
  /** Loads level ground, by default over the tiles from -32 to 31. */
  flat(args: { height: number; from?: Tile; to?: Tile }): Verdict;
  /** Loads an encoded chunk, which may be wrapped in zlib. */
  loadChunk(args: { at: ChunkAddress; revision?: number } & Data): Verdict;
  /** Loads a box given voxel by voxel. */
  loadBox(args: DenseBox): Verdict;
  /** Patches a chunk that is at `revision`. */
  patch(args: { at: ChunkAddress; revision?: number } & Data): Verdict<{ revision: number }>;
  /** Sets a voxel, or a box of them, to one block. `fill` is from 0 to 1. */
  terrain(args: { from: Voxel; to?: Voxel; block: Matter; fill?: number }): Verdict;
  /** Unloads columns. Their pieces stay. */
  unload(args: { from: Tile; to: Tile }): Verdict;
  /** Reads a voxel of terrain. */
  block(args: { at: Voxel }): Finding<{ block: Matter; fill: number } | { block: null }>;
  /** Sets what block ids mean. Every other id is solid. */
  palette(args: { air?: readonly number[]; water?: readonly number[]; lava?: readonly number[] }): Verdict;
}
