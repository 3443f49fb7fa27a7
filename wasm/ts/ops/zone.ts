import type { WorldEvent } from "../events.js";
import type { Area, BodyRef, Direction, Id, PieceRef, Place, Refused, Tile, Verdict, Voxel } from "../values.js";
import type { Goal } from "./walk.js";

export interface Entity {
  id: Id;
  at: Place;
  /** Its body's index. */
  body: number;
  /** It has lost its footing, and there is none nearby. */
  stranded: boolean;
}

export type Activity = "idle" | "planning" | "walking" | "attacking" | "stuck";

export interface Claim extends Area {
  claim: Id;
  owner: Id;
}

export interface Rules {
  /** Whether a builder must see the spot. */
  must_see: boolean;
  /** Whether a piece may not touch another owner's. */
  keep_apart: boolean;
  search_delay: number;
  search_period: number;
  searches_per_tick: number;
}

export interface Orders {
  /** The price of one HP, in metres of walking. With it, the mob breaks in. */
  break?: number;
  damage?: number;
  step_ticks?: number;
  attack_ticks?: number;
  /** The most places that one of its searches looks at. */
  budget?: number;
  /** Whether it shares one flow field with the others that have the same orders. */
  crowd?: boolean;
}

export interface SiegeOptions {
  pieces?: number;
  mobs?: number;
  destroy_per_second?: number;
  seed?: Id;
  fire?: boolean;
}

/** What has happened in the siege so far, and how many pieces stand. */
export type Tally = Record<"destroyed" | "lost" | "rebuilt" | "arrived" | "looks" | "sightings" | "pieces", number>;

export interface ZoneOperations {
  /** Adds an entity under the game's own id. */
  spawn(args: {
    id: Id;
    at: Place;
    body?: BodyRef;
    groups?: readonly Id[];
    opens_doors?: boolean;
  }): Verdict<{ at: Place }>;
  /** Takes an entity away. */
  despawn(args: { id: Id }): Verdict;
  /** Reads an entity. `groups` sets its groups. */
  entity(args: {
    id: Id;
    groups?: readonly Id[];
  }): Verdict<Entity & { groups: Id[]; activity: Activity; target: PieceRef | null; route: Place[] }>;
  /** Lists the entities: all, or those in a box. */
  entities(args?: Partial<Area>): { entities: Entity[] };
  /** Moves an entity by one checked step, along a claimed path as far as it is true, or straight `to` a place. */
  move(
    args: { id: Id } & ({ dir: Direction } | { path: readonly Place[] } | { to: Place }),
  ): { ok: true; at: Place; steps?: number } | (Refused & { at?: Place; steps?: number });
  /** Sends a mob to a goal. Without one, halts it. */
  order(args: { id: Id } | ({ id: Id } & Goal & Orders)): Verdict;
  /** Reserves columns, or a box, for an owner. */
  claim(args: { from: Tile | Voxel; to: Tile | Voxel; owner: Id }): Verdict<{ claim: Id }>;
  /** Gives up a claim. */
  unclaim(args: { claim: Id }): Verdict;
  /** Lists the claims. */
  claims(): { claims: Claim[] };
  /** Reads or changes the zone's rules. */
  rules(args?: Partial<Rules>): { ok: true } & Rules;
  /** Takes what has happened since the last call, oldest first. Call it once a tick. */
  events(): { events: WorldEvent[] };
  /** Sets up the seeded siege: ground, a castle and mobs. */
  siege(args?: SiegeOptions): Verdict<Area & { pieces: number; mobs: number }>;
  /** Runs `n` ticks of the siege, and gives its tallies. */
  siegeTick(args?: { n?: number }): Tally;
}
