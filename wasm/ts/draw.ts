import type { Area, FloodQuery, Role, Walking } from "./api.js";
import { type Direct, floats } from "./direct.js";
import { guarded } from "./error.js";
import { parse } from "./json.js";
import { loaded } from "./module.js";
import * as raw from "./raw/wallwalk.js";
import type { Chunk, Id, Place, Point } from "./values.js";

/** Triangles, anticlockwise seen from outside, in metres: x east, y north, z up. */
export interface Mesh {
  positions: Float32Array;
  normals: Float32Array;
  indices: Uint32Array;
}

/** A mesh of terrain. */
export interface TerrainMesh extends Mesh {
  /** The block id of each vertex, which is the same for the three of a triangle. */
  ids: Uint32Array;
}

/** An entity and its body's measures. It covers `width` tiles east and north from `at`. */
export interface Figure {
  id: Id;
  at: Place;
  /** The middle of its feet, if it is a character. */
  feet: Point | null;
  width: number;
  height: number;
  /** Its part in the demo siege, if it has one. */
  role: Role | null;
}

/** Red, green and blue in sRGB, from 0 to 1. */
export type Colour = [red: number, green: number, blue: number];

/** Columns along one side of a chunk. */
export const CHUNK_SIZE = 32;
const FLOOD_BUDGET = 1_000_000;

/** Geometry to draw a world with. Far from zero a 32-bit float is coarse, so each mesh is relative to a tile. */
export class Draw {
  readonly #direct: () => Direct;

  /** @internal */
  constructor(direct: () => Direct) {
    this.#direct = direct;
  }

  /** Every chunk that holds terrain or pieces. */
  chunks(): Chunk[] {
    const numbers = this.#direct().raw.chunks();
    return Array.from({ length: numbers.length / 2 }, (_, at) => [numbers[2 * at], numbers[2 * at + 1]] as Chunk);
  }

  /** Every entity, with what it takes to draw it. */
  figures(): Figure[] {
    return parse(this.#direct().raw.figures()) as Figure[];
  }

  /** A kind, unturned. Put an instance at its `at` plus (0.5, 0.5, 0), turned by -90° about z for each turn. */
  piece(kind: string): Mesh {
    return take(["mesh"], () => this.#direct().raw.pieceMesh(kind)).mesh;
  }

  /** A chunk's smooth terrain. x and y are relative to its corner. */
  terrain(chunk: Chunk): Record<"ground" | "water" | "lava" | "clear" | "cover", TerrainMesh> {
    return take(["ground", "water", "lava", "clear", "cover"], () => this.#direct().raw.terrainMesh(floats(chunk)));
  }

  /** A number that changes when `terrain` would give another mesh. */
  terrainVersion(chunk: Chunk): bigint {
    return guarded(() => this.#direct().raw.terrainVersion(floats(chunk)));
  }

  /** A square on each surface in a box, and a strip on each closed border. x and y are relative to its least corner. */
  surfaces(args: Area & Walking): Record<"natural" | "built" | "exits", Mesh> {
    const corners = floats([...args.from, ...args.to]);
    return take(["natural", "built", "exits"], () => this.#direct().choose(args).surfaceMesh(corners));
  }

  /** A ribbon along a path. x and y are relative to the first step's tile. */
  path(args: { steps: readonly Place[] } & Walking): Mesh {
    return take(["mesh"], () => this.#direct().choose(args).pathMesh(floats(args.steps.flat()))).mesh;
  }

  /** The top of a flood, of a million voxels at most by default. x and y are relative to the tile that it starts from. */
  flood({ from, level, budget = FLOOD_BUDGET }: FloodQuery): Mesh {
    return take(["mesh"], () => this.#direct().raw.floodMesh(floats(from), level, budget)).mesh;
  }
}

/** The colour of a stability, on a ramp that colour-blind people can read. 0, which is doomed, stands out. */
export function stabilityColour(stability: number): Colour {
  loaded();
  return Array.from(raw.stabilityColour(stability)) as Colour;
}

/** The colour of a strain from 0 to 1, on the same ramp: from blue for none, through yellow, to that of the doomed. */
export function strainColour(strain: number): Colour {
  loaded();
  return Array.from(raw.strainColour(strain)) as Colour;
}

/** The colour of wood, stone, thatch or metal, and for any other material a steady colour made from its name. */
export function materialColour(name: string): Colour {
  loaded();
  return Array.from(raw.materialColour(name)) as Colour;
}

function take<const Name extends string>(names: Name[], make: () => raw.RawMeshes): Record<Name, TerrainMesh> {
  const meshes = guarded(make);
  const entries = names.map((name, index) => [
    name,
    {
      positions: meshes.positions(index),
      normals: meshes.normals(index),
      indices: meshes.indices(index),
      ids: meshes.ids(index),
    },
  ]);
  meshes.free();
  return Object.fromEntries(entries) as Record<Name, TerrainMesh>;
}
