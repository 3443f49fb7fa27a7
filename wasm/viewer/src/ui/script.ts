import { stringify } from "wallwalk";

import type { App } from "../app";
import type { Script } from "../game/files";
import type { Marks } from "../scene/marks";
import { showEntry } from "../tools/answers";
import { box, button, complain, make, write } from "./dom";

/** Entries listed before and after the present one. */
const AROUND = 3;
const LONGEST_TEXT = 400;

/** Steps through a scenario, and shows each answer and whether it is the expected one. */
export class ScriptPanel {
  #script: Script | undefined;
  /** For each entry that has run, whether it held. */
  #held: boolean[] = [];
  readonly #marks: Marks;

  constructor(readonly app: App) {
    this.#marks = app.view.marks();
    app.addEventListener("shown", () => this.open(undefined));
    button("next").onclick = () => this.run(1);
    button("run-all").onclick = () => this.run(Infinity);
    button("restart").onclick = () => {
      const script = this.#script;
      if (script) app.show(script.start(), "files", false);
      this.open(script);
    };
  }

  /** Starts on a scenario whose first game the app is showing. */
  open(script: Script | undefined): void {
    [this.#script, this.#held] = [script, []];
    this.#marks.clear();
    box("script").hidden = !script;
    if (!script) return;
    // Ticks of the viewer's own would change the answers.
    this.app.paused = true;
    write("script-name", script.name);
    write("script-about", script.about.slice(0, LONGEST_TEXT));
    this.#list(script, "");
  }

  run(count: number): void {
    const { app } = this;
    const script = this.#script;
    if (!script) return;
    const wasBare = app.view.pieces.bounds.isEmpty();
    let [said, show] = ["", (): void => undefined];
    try {
      for (const entry of script.entries.slice(this.#held.length, this.#held.length + count)) {
        const { answer, misses } = app.world.run(entry);
        app.game.note(entry.op, answer);
        this.#held.push(misses.length === 0);
        said = [stringify(answer).slice(0, LONGEST_TEXT), ...misses].join("\n");
        show = () => showEntry(app, this.#marks, entry.op, answer);
        if (misses.length > 0) break;
      }
    } catch (error) {
      complain(`${script.name}: do[${this.#held.length}]: ${error instanceof Error ? error.message : String(error)}`);
    }
    app.settle();
    // While it is paused, what has gone would hang in the air.
    app.view.advance(5);
    if (wasBare && !app.view.pieces.bounds.isEmpty()) app.view.frame();
    show();
    this.#list(script, said);
  }

  #list({ entries }: Script, said: string): void {
    const done = this.#held.length;
    const first = Math.max(0, Math.min(done - AROUND, entries.length - 2 * AROUND));
    const items = entries.slice(first, first + 2 * AROUND).map(({ op: { op, ...args } }, offset) => {
      const held = this.#held[first + offset];
      const text = `${op} ${stringify({ ...args, bytes: undefined })
        .slice(1, -1)
        .replaceAll('"', "")}`.slice(0, LONGEST_TEXT);
      const item = make("li", `${held === undefined ? "·" : held ? "✓" : "✕"} ${text}`);
      return Object.assign(item, { title: text, ariaCurrent: first + offset === done - 1 ? "step" : null });
    });
    box("entries").replaceChildren(...items);
    const missed = this.#held.filter((held) => !held).length;
    write("script-state", `${done} of ${entries.length} run, ${missed} missed.\n${said}`);
    for (const id of ["next", "run-all"]) button(id).disabled = done === entries.length;
  }
}
