import type {
  Access,
  Chunk,
  Data,
  Direction,
  Id,
  PieceRef,
  Place,
  Refusal,
  Turning,
  Verdict,
  Voxel,
} from "../values.js";

/** What a player asks of the server. */
export type Request =
  | ({ do: "place"; kind: string; at: Voxel; material?: string; owner?: Id } & Turning)
  | { do: "remove" | "repair"; piece: PieceRef }
  | { do: "rotate"; piece: PieceRef; turns: number }
  | { do: "upgrade"; piece: PieceRef; material: string }
  | { do: "door"; piece: PieceRef; open?: boolean; access?: Access }
  | { do: "step"; dir: Direction };

/** News from the server. */
export type Notice =
  | { notice: "joined"; player: Id }
  | { notice: "confirmed"; request: number; piece: Id | null }
  | { notice: "rolled_back"; request: number; why: Refusal | "timed_out" }
  | { notice: "corrected"; from: Place; to: Place }
  | { notice: "stalled" | "resumed" }
  | { notice: "resync"; chunk: Chunk }
  | { notice: "closed"; why: string; detail: string };

/** Where a replica stands with its server. */
export type Status = "joining" | "live" | "stalled" | "closed";

export interface Replica {
  status: Status;
  player: Id | null;
  at: Place | null;
  /** Requests that await an answer. */
  pending: number;
  chunks: number;
  /** Bytes received and not yet applied. */
  backlog: number;
  notices: Notice[];
}

export interface JoinOptions {
  token?: string;
  /** The most bytes of terrain that one update applies. */
  terrain_budget?: number;
}

export interface SyncOperations {
  /** Makes this world a predicting replica of a server's. `connect` does this, and carries the messages. */
  join(args?: JoinOptions): Verdict;
  /** Leaves the server, and gives a last message for it in base64. */
  leave(): Verdict<{ send: string | null }>;
  /** Queues a message from the server. `receiveMessage` is faster. */
  receive(args: Data): Verdict;
  /** Applies what has come, and gives the message to send in base64. `nextMessage` is faster. */
  update(args: { now: number }): { send: string | null };
  /** Asks the server for a change, and shows it at once. What is refused here is never sent. */
  request(args: Request): Verdict<{ request: number; id?: Id; stability?: number; at?: Place }>;
  /** The state of the connection. It takes the notices. */
  replica(): Replica;
}
