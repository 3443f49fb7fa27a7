// A server has no undo. These steps ask it for the opposite of what was done.
import { explain, type GhostPiece, type Refusal, type Request } from "wallwalk";

import { messageOf } from "../words";
import type { Step } from "./history";
import type { Deed, Live } from "./live";

/** How long to wait before asking again for what was over the server's rate. */
const RETRY_MS = 100;

/** The step of having asked for pieces. */
export function building(live: Live, deed: Deed, pieces: GhostPiece[], requests: Request[]): Step {
  const { what } = deed;
  const undo = async () => {
    deed.confirmed = undefined;
    if (await takeAway(live, what, pieces)) return undefined;
    deed.confirmed = () => void takeAway(live, what, pieces).catch((error: unknown) => live.tell(messageOf(error)));
    return deed.undone === "late"
      ? `If the server still builds ${what}, it will be taken away.`
      : `There is nothing left of ${what} to undo.`;
  };
  const redo = () => {
    deed.confirmed = undefined;
    return insist(live, (deed = { what }), requests);
  };
  return { what, undo, redo };
}

/** The step of having taken a piece away. */
export function removing(live: Live, what: string, { kind, at, turns, material }: GhostPiece): Step {
  return {
    what,
    undo: () => insist(live, { what: `putting back the ${kind}` }, [{ do: "place", kind, at, turns, material }]),
    redo: () => takeAway(live, `the ${kind}`, [{ kind, at, turns, material }]).then(() => undefined),
  };
}

/** The step of a request that has an opposite. */
export function switching(live: Live, what: string, request: Request, opposite: Request): Step {
  return { what, undo: () => insist(live, { what }, [opposite]), redo: () => insist(live, { what }, [request]) };
}

/**
 * Removes those of the pieces that stand, the last first, and says whether there were any. They are known by where they
 * are, since their ids change when they are confirmed or built again.
 */
async function takeAway(live: Live, what: string, pieces: GhostPiece[]): Promise<boolean> {
  const keyOf = ({ kind, at, turns }: GhostPiece) => [kind, ...at, turns].join();
  const wanted = new Set(pieces.map(keyOf));
  const { records = [] } = live.game.world.pieces({ owner: live.player, records: true });
  const own = records.filter((piece) => wanted.has(keyOf(piece))).reverse();
  const removals = own.map(({ id }) => ({ do: "remove" as const, piece: id }));
  await insist(live, { what: `taking away ${what}` }, removals);
  return own.length > 0;
}

/** Sends requests as fast as the server's rates allow. Throws at the end if one was refused. */
async function insist(live: Live, deed: Deed, requests: Request[]): Promise<undefined> {
  let refusal: Refusal | undefined;
  let isBegun = false;
  const waiting = [...requests];
  do {
    if (live.offline) throw new Error(`${live.offline}.`);
    const answer = waiting[0] && live.request(waiting[0], deed);
    isBegun ||= answer?.ok === true;
    const why = answer?.ok === false ? answer.why : undefined;
    if (why === "rate_limited") await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    else if (waiting.shift() && why !== "gone") refusal ??= why;
  } while (waiting.length > 0);
  if (refusal) throw new Error(`The rules refuse ${isBegun ? "the rest of " : ""}${deed.what}: ${explain(refusal)}.`);
}
