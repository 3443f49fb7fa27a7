import type { Area, Data, Id, Place, Tile, Turning, Verdict, Voxel } from "../values.js";

/** Where and how a blueprint is built. */
export interface Site extends Turning {
  /** A tile, to stand it on the ground, or a voxel. */
  at: Tile | Voxel;
  owner?: Id;
  protected?: boolean;
  /** Whether to add footings down to the ground: true by default. */
  footings?: boolean;
}

export interface Built {
  at: Voxel;
  pieces: number;
  ids: Id[];
  entrances: Place[];
  spots: Record<string, Place>;
}

/** What came of one row of a buildings table. */
export type Building = { street: Place; storeys: Place[]; door: Id; pieces: number } | { why: string; reason: string };

export interface Castle extends Area {
  pieces: number;
  gates: Id[];
  gate: Place;
  goal: Place;
  keep_top: Place;
  courtyard: Place[];
  wall_walk: Place[];
  outside: Place[];
  wooden: Id[];
}

export interface BuildOperations {
  /** Builds a blueprint, all or nothing: from data, or by `name` ("house", "tower", "castle" or a captured one). */
  blueprint(args: Site & Data & { name?: string }): Verdict<Built>;
  /** Makes a blueprint, as JSON, of the pieces in a box. */
  capture(args: Area & { name?: string }): Verdict<{ pieces: number; text: string }>;
  /** Builds every row of a buildings table. `materials` maps the table's words to the catalogue's. */
  town(
    args: Data & { protected?: boolean; owner?: Id; materials?: Record<string, string> },
  ): Verdict<{ pieces: number; buildings: Building[] }>;
  /** Loads generated hills and lakes, with room for a castle of so many pieces. */
  demoGround(args?: { seed?: Id; pieces?: number }): Verdict<{ from: Tile; to: Tile }>;
  /** Builds a generated castle. */
  demoCastle(args?: { seed?: Id; pieces?: number; at?: Tile; owner?: Id }): Verdict<Castle>;
}
