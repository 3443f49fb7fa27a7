import { explain, type Place, type Refusal, type Request, type Walking } from "wallwalk";

import type { App } from "../app";
import type { Deed, Live } from "../game/live";
import type { Marks } from "../scene/marks";
import type { Pick } from "../scene/picking";
import { say, select, write } from "../ui/dom";

/** A place is where the user clicked if it is on that tile, and no further up or down than this. */
const SAME_HEIGHT = 0.75;

/** What a tool works with. */
export interface Bench {
  app: App;
  /** Cleared before each hover. */
  hovering: Marks;
  /** Stay until the tool clears them, or another is chosen. */
  lasting: Marks;
  /** Shows a question's answer, and asks it again whenever the world or an option changes. Without one, asks no more. */
  pose: (question?: (isNew: boolean) => string) => void;
}

export interface Tool {
  label: string;
  /** An SVG path in a box of 24. */
  icon: string;
  hint(): string;
  /** The ids of the options that it shows. */
  options?: string[];
  /** Where it works, if not everywhere. */
  only?: "local" | "live";
  /** Whether a finger's first tap only shows what a second would do. */
  previews?: boolean;
  /** Shows what a click would do, and may give a line for the card. `isSpent` holds until the pointer leaves a click. */
  hover?(pick: Pick, isSpent: boolean): string | undefined;
  click(pick: Pick): void;
  /** Is offered each key that goes down, and says whether it takes it. */
  key?(event: KeyboardEvent): boolean;
  /** Runs in each frame while it is chosen. */
  update?(): void;
  /** Forgets a first click. */
  cancel?(): void;
}

/** Tells why the rules said no, if they did. Gives whether they said yes. */
export function heeded(answer: { ok: boolean; why?: Refusal }, what: string): boolean {
  if (answer.why) say(`${what}: ${reason(answer.why)}.`);
  return answer.ok;
}

/** A refusal as a phrase, with the word that the library gives for it. */
export function reason(why: Refusal): string {
  return `${explain(why)} (${why})`;
}

/** Asks the server for `what`, and says `done` once that has confirmed it. Gives nothing if it cannot be asked. */
export function askFor(live: Live, what: string, request: Request, done: () => string): Deed | undefined {
  const cannot = `Cannot ask for ${what}`;
  if (live.offline) {
    say(`${cannot}. ${live.offline}.`);
    return undefined;
  }
  if ((request.do === "attack" || request.do === "dig") && !live.game.world.rules()[request.do]) {
    say(`${cannot}: this server was started without --allow ${request.do}.`);
    return undefined;
  }
  const deed = { what, confirmed: () => write("result", done()) };
  if (!heeded(live.request(request, deed), cannot)) return undefined;
  write("result", `Asked the server for ${what}…`);
  return deed;
}

/** The body that is chosen in the list, and what to call it. */
export function chosenBody(): { body: string; label: string } {
  const { value, selectedOptions } = select("body");
  return { body: value, label: `“${selectedOptions[0]?.text ?? value}”` };
}

/** The place to stand that is nearest to what was clicked. If it is not right there, `moved` says where it is. */
export function placeAt(
  app: App,
  { outside: [x, y, z] }: Pick,
  walking: Walking,
): { at: Place; moved?: string } | undefined {
  const clicked: Place = [Math.floor(x), Math.floor(y), z];
  const { to: at } = app.world.nearest({ at: clicked, radius: 2, ...walking });
  if (!at) return undefined;
  const isThere = at[0] === clicked[0] && at[1] === clicked[1] && Math.abs(at[2] - z) <= SAME_HEIGHT;
  return isThere ? { at } : { at, moved: worded(at) };
}

export const worded = ([x, y, height]: Place) => `${x}, ${y} at ${height.toFixed(2)} m`;
