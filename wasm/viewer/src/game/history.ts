/** The most steps that can be undone. */
const MAX_STEPS = 200;

/** Something that the user did. `undo` and `redo` throw if they cannot, and may give their own sentence on it. */
export interface Step {
  /** Such as "the wall". */
  what: string;
  /** A step without these can never be undone. */
  undo?: Move;
  redo?: Move;
  free?(): void;
}
type Move = () => Promise<string | undefined> | string;

/** What can be undone and redone. Each gives a sentence on what happened. */
export class History {
  readonly done: Step[] = [];
  readonly undone: Step[] = [];
  /** A server may take a while over a step, and the next waits for that. */
  #moving: Promise<unknown> = Promise.resolve();

  add(step: Step): void {
    this.done.push(step);
    for (const lost of [...this.undone.splice(0), ...this.done.splice(0, this.done.length - MAX_STEPS)]) lost.free?.();
  }

  clear(): void {
    for (const lost of [...this.done.splice(0), ...this.undone.splice(0)]) lost.free?.();
  }

  move(way: "undo" | "redo"): Promise<string> {
    const moved = this.#moving.then(() => this.#move(way));
    this.#moving = moved.catch(() => undefined);
    return moved;
  }

  async #move(way: "undo" | "redo"): Promise<string> {
    const [from, to] = way === "undo" ? [this.done, this.undone] : [this.undone, this.done];
    const step = from.at(-1);
    if (!step) return `There is nothing to ${way}.`;
    const move = step[way];
    if (!move) {
      from.pop();
      return `A server cannot undo ${step.what}. Undo again for what you did before it.`;
    }
    const remark = await move();
    if (from.includes(step)) to.push(...from.splice(from.indexOf(step), 1));
    return remark ?? `${way === "undo" ? "Undid" : "Redid"} ${step.what}.`;
  }
}
