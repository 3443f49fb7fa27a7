import type { Access, Id, Piece, PieceRef, Refusal, Turning, Verdict, Voxel } from "../values.js";

/** A piece to be built. */
export interface Placement extends Turning {
  kind: string;
  at: Voxel;
  /** By default, the kind's own. */
  material?: string;
  owner?: Id;
  /** Fixed in place by the level's author. */
  anchored?: boolean;
  /** It takes no damage, and players may not remove it. */
  protected?: boolean;
}

export interface Insertion extends Placement {
  /** The game's own key for it. */
  id?: Id;
  grounded?: boolean;
  hp?: number;
  open?: boolean;
  access?: Access;
  /** A name to call it by in later operations. */
  as?: string;
}

/** With `by`, an entity does it, and claims, owners and reach apply. */
export interface Acting {
  by?: Id;
}

export interface Changing extends Acting {
  piece: PieceRef;
}

export interface PieceOperations {
  /** Builds a piece by the rules. `as` gives it a name to call it by in later operations. */
  place(args: Placement & Acting & { as?: string }): Verdict<{ id: Id; stability: number }>;
  /** Gives the verdict of `place`, and changes nothing. */
  check(args: Placement & Acting): Verdict<{ stability: number }>;
  /** Puts in a piece as it is stated. Only `taken` refuses it. */
  insert(args: Insertion): Verdict<{ id: Id }>;
  /** Takes a piece away. What it held is doomed, and falls at the next ticks. */
  remove(args: Changing): Verdict;
  /** Turns a piece where it stands. */
  rotate(args: Changing & { turns: number }): Verdict<{ stability: number }>;
  /** Takes HP from a piece, and tells what is left. At 0 the piece is gone. */
  damage(args: Changing & { hp: number }): Verdict<{ hp: number }>;
  /** Gives HP back: by default, all. */
  repair(args: Changing & { hp?: number }): Verdict<{ hp: number }>;
  /** Changes a piece's material, at full HP. */
  upgrade(args: Changing & { material: string }): Verdict<{ stability: number }>;
  /** Opens, closes, locks or unlocks a door or a hatch. */
  door(args: Changing & { open?: boolean; access?: Access }): Verdict;
  /** Protects a piece from damage and from players. */
  protect(args: { piece: PieceRef; protected?: boolean }): Verdict;
  /** Reads a piece. */
  piece(args: { piece: PieceRef }): ({ standing: true } & Piece) | { standing: false; why: Refusal };
  /** Tells what would fall if a piece went. */
  wouldFall(args: { piece: PieceRef }): Verdict<{ pieces: PieceRef[] }>;
}
