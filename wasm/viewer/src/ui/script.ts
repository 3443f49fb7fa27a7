import { type Op, stringify } from "wallwalk";

import type { App } from "../app";
import { type Outcome, runScript, type Script } from "../game/script";
import type { Marks } from "../scene/marks";
import { showEntry, spotsOf } from "../tools/answers";
import { box, busy, button, complain, hush, make, write } from "./dom";

/** Entries listed before and after the present one. */
const AROUND = 3;
const LONGEST_TEXT = 400;

/** Steps through a scenario, and shows each answer and whether it is the expected one. */
export class ScriptPanel {
  #script: Script | undefined;
  #shown: Outcome | undefined;
  readonly #marks: Marks;

  constructor(readonly app: App) {
    this.#marks = app.view.marks();
    app.addEventListener("changed", () => {
      if (app.game.script === this.#script) return;
      this.#script = app.game.script;
      this.#show(this.#script?.last);
    });
    button("next").onclick = () => {
      try {
        this.#run(1, "the entry");
      } catch (error) {
        complain(error);
      }
    };
    button("run-all").onclick = () => busy(() => this.#run(Infinity, "running the scenario"));
    button("next-miss").onclick = () => this.findMiss();
  }

  /** Turns to the miss after the entry that is shown, or else to the first. */
  findMiss(): void {
    const missed = this.#script?.missed ?? [];
    const miss = missed.find(({ index }) => index > (this.#shown?.index ?? -1)) ?? missed[0];
    if (miss) this.#visit(miss);
  }

  #run(count: number, what: string): void {
    const { app } = this;
    const before = this.#script;
    if (!before) return;
    hush();
    app.goOn(
      what,
      app.game.clone().prepare((game) => runScript(game, count)),
    );
    const { missed = [], last } = app.game.script ?? {};
    const outcome = missed[before.missed.length] ?? last;
    if (outcome) this.#visit(outcome);
  }

  #visit(outcome: Outcome): void {
    const { app } = this;
    const spots = spotsOf(app, this.#script?.entries ?? [], outcome);
    if (spots.length > 0) app.view.lookAt(spots);
    else app.view.frame();
    this.#show(outcome);
  }

  #show(outcome: Outcome | undefined): void {
    const script = this.#script;
    this.#shown = outcome;
    this.#marks.clear();
    box("script").hidden = !script;
    if (!script) return;
    const { entries, done, missed } = script;
    const at = outcome?.index ?? -1;
    const entry = entries[at];
    if (entry && outcome) showEntry(this.app, this.#marks, entry.op, outcome.answer);

    const first = Math.max(0, Math.min(at + 1 - AROUND, entries.length - 2 * AROUND));
    const items = entries.slice(first, first + 2 * AROUND).map(({ op }, offset) => {
      const index = first + offset;
      const isMiss = missed.some((miss) => miss.index === index);
      const item = make("li", `${index >= done ? "·" : isMiss ? "✕" : "✓"} ${index} ${textOf(op)}`);
      return Object.assign(item, {
        title: textOf(op),
        className: isMiss ? "miss" : "",
        ariaCurrent: index === at ? "step" : null,
      });
    });
    box("entries").replaceChildren(...items);
    write("script-name", script.name);
    write("script-about", script.about.slice(0, LONGEST_TEXT));
    write("script-state", `${done} of ${entries.length} run, ${missed.length} missed.`);
    write("misses", outcome?.misses.map((miss) => `do[${at}]: ${miss.slice(0, LONGEST_TEXT)}`).join("\n") ?? "");
    write("answer", outcome ? stringify(outcome.answer).slice(0, LONGEST_TEXT) : "");
    box("next-miss").hidden = missed.length === 0;
    for (const id of ["next", "run-all"]) button(id).disabled = done === entries.length;
  }
}

function textOf({ op, ...args }: Op): string {
  const given = Object.entries(args).filter(([key, value]) => key !== "bytes" && value !== null);
  return `${op} ${stringify(Object.fromEntries(given)).slice(1, -1).replaceAll('"', "")}`.slice(0, LONGEST_TEXT);
}
