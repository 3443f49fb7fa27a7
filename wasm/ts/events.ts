import type { Claim } from "./ops/zone.js";
import type { Access, Area, DamageState, Id, Piece, Place } from "./values.js";

/** What dealt damage. */
export type Cause = "attack" | "blast" | "fire" | "debris";

/** `by` is the attacker, or the piece that fell. */
interface Caused {
  cause: Cause;
  by: Id | null;
}

/** Something that happened. A piece that is gone comes with its last `record`. After `reset`, read everything anew. */
export type WorldEvent =
  | { event: "placed" | "ignited" | "put_out" | "changed"; piece: Id }
  | { event: "removed" | "collapsed"; piece: Id; record: Piece }
  | ({ event: "destroyed"; piece: Id; record: Piece } & Caused)
  | ({ event: "damaged"; piece: Id; amount: number; hp: number } & Caused)
  | { event: "repaired"; piece: Id; hp: number }
  | { event: "state_changed"; piece: Id; state: DamageState }
  | { event: "upgraded"; piece: Id; material: string }
  | { event: "stability_changed"; piece: Id; stability: number }
  | { event: "door_changed"; piece: Id; open: boolean; access: Access }
  | ({ event: "terrain_changed" | "unloaded" } & Area)
  | { event: "regrounded"; entity: Id; from: Place; to: Place; fell: number }
  | { event: "moved"; entity: Id; from: Place; to: Place }
  | { event: "stranded" | "arrived" | "stuck"; entity: Id; at: Place }
  | ({ event: "claimed" | "unclaimed" } & Claim)
  | { event: "reset" };
