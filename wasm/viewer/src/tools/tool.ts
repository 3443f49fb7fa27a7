import { explain, type Place, type Refusal } from "wallwalk";

import type { App } from "../app";
import type { Marks } from "../scene/marks";
import type { Pick } from "../scene/view";
import { say, select } from "../ui/dom";

/** What a tool works with. */
export interface Bench {
  app: App;
  /** Cleared before each hover. */
  hovering: Marks;
  /** Stay until the tool clears them, or another is chosen. */
  lasting: Marks;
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
  /** Shows what a click would do, and may give a line for the card at the pointer. */
  hover?(pick: Pick): string | undefined;
  click(pick: Pick): void;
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

/** The place to stand that is nearest to what was clicked. */
export function placeAt(app: App, { outside: [x, y, z] }: Pick, body = select("body").value): Place | undefined {
  return app.world.nearest({ at: [Math.floor(x), Math.floor(y), z], radius: 2, body }).to ?? undefined;
}
