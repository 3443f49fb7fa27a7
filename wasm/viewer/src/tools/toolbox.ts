import type { App } from "../app";
import type { LayerPanel } from "../layers/panel";
import { box, complain, hush, make, offer, press, select, write } from "../ui/dom";
import { Throttle } from "../ui/throttle";
import { messageOf } from "../words";
import { inspect, path, ray } from "./ask";
import { Build } from "./build";
import { showCard } from "./card";
import { attack, damage, dig, door, light, remove } from "./change";
import { apart, type Spot, watchPointer } from "./pointer";
import type { Bench, Tool } from "./tool";
import { Walk } from "./walk";

const OPTIONS = ["building", "roaming", "walking", "breaking", "blasting"];
/** A pointer within this many pixels of where it was has not moved on. */
const SAME_SPOT = 20;
const HOVER_EVERY_MS = 400;
const SVG = "http://www.w3.org/2000/svg";

/** The choice of tool, and the pointer that works it. */
export class Toolbox {
  readonly build: Build;
  tool: Tool;
  readonly #bench: Bench;
  readonly #all: Tool[];
  #offered: Tool[] = [];
  #pointer: Spot | undefined;
  /** Where the tool was last used, and where a finger has been shown what it would do. */
  #spent: Spot | undefined;
  #previewed: Spot | undefined;
  #question: Parameters<Bench["pose"]>[0];
  readonly #hover = new Throttle(0.5, () => this.#showHover());
  readonly #answer = new Throttle(0.1, () => this.#question && write("result", this.#question(false)));

  constructor(
    readonly app: App,
    readonly layers: LayerPanel,
  ) {
    const pose: Bench["pose"] = (question) => {
      this.#question = question;
      bench.lasting.clear();
      write("result", question?.(true) ?? "");
    };
    const bench = (this.#bench = { app, hovering: app.view.marks(), lasting: app.view.marks(), pose });
    this.build = new Build(bench);
    this.tool = inspect(bench, layers);
    const others = [damage, attack, dig, light, remove, door, path, ray].map((tool) => tool(bench));
    this.#all = [this.tool, this.build, new Walk(bench), ...others];
    app.addEventListener("shown", () => this.#offer());
    app.addEventListener("layer", () => this.#describe());
    app.addEventListener("changed", () => {
      offer(
        select("body"),
        app.game.bodies.has("person") ? app.game.bodies : [["default", "Default, 2 m"], ...app.game.bodies],
      );
      for (const job of [this.#hover, this.#answer]) job.soon();
    });
    // A verdict also depends on who stands where, and on a server's rates.
    setInterval(() => app.paused || this.#hover.soon(), HOVER_EVERY_MS);
    box("tool").addEventListener("click", () => (this.#spent = undefined));
    for (const name of ["click", "change"]) box("tool").addEventListener(name, () => this.#describe());
    box("tool").addEventListener("change", () => this.#answer.now());

    const { canvas } = app.view.stage;
    const pointAt = (at: Spot | undefined) => {
      box("crosshair").hidden = true;
      this.point(at);
    };
    watchPointer(canvas, pointAt, (at, isTouch) => {
      const isFirstTap = isTouch && this.tool.previews && !(this.#previewed && apart(at, this.#previewed) <= SAME_SPOT);
      pointAt(isFirstTap ? at : (this.#previewed ?? at));
      if (isFirstTap) [this.#previewed, this.#spent] = [at, undefined];
      else this.use();
      if (isTouch && this.tool.previews && !isFirstTap) this.point(undefined);
    });
    canvas.addEventListener("wheel", () => this.#hover.now(), { passive: true });
  }

  /** Chooses a tool by its place in the toolbar. */
  choose(index: number): void {
    this.tool = this.#offered[index] ?? this.tool;
    press(box("tools"), this.#offered.indexOf(this.tool));
    this.cancel();
  }

  /** Clears what the tool has marked and said. */
  cancel(): void {
    for (const tool of this.#all) tool.cancel?.();
    if (this.#previewed) this.point(undefined);
    this.#bench.pose();
    this.#describe();
  }

  /** Takes back what the tool has said it did. An answer stays, since that is kept true. */
  unsay(): void {
    if (!this.#question) this.#bench.pose();
  }

  /** Moves the pointer to a point of the canvas, or away. */
  point(at: Spot | undefined): void {
    if (!at || (this.#spent && apart(at, this.#spent) > SAME_SPOT)) this.#spent = undefined;
    [this.#pointer, this.#previewed] = [at, undefined];
    this.#hover.soon();
  }

  /** Uses the tool at the pointer. */
  use(): void {
    const pick = this.#pointer && this.app.view.pick(this.#pointer);
    this.#spent = this.#pointer;
    hush();
    try {
      if (pick) this.tool.click(pick);
      this.app.settle();
    } catch (error) {
      complain(error);
    }
    this.#describe();
  }

  /** Shows what is under the pointer, and the answer to the last question, if those may have changed. */
  update(): void {
    this.tool.update?.();
    write("hint", this.tool.hint());
    for (const job of [this.#hover, this.#answer]) job.update();
  }

  #showHover(): void {
    const pick = this.#pointer && this.app.view.pick(this.#pointer);
    this.#bench.hovering.clear();
    let line;
    try {
      line = pick && this.tool.hover?.(pick, this.#spent !== undefined);
    } catch (error) {
      line = `✕ ${messageOf(error)}`;
    }
    const lines = [line, pick && this.#previewed && !line?.startsWith("✕") ? "Tap it again to go ahead" : undefined];
    showCard(
      this.app,
      pick,
      this.#pointer ?? { x: 0, y: 0 },
      lines.filter((line) => line !== undefined),
    );
  }

  #offer(): void {
    this.build.offer();
    this.#offered = this.#all.filter(({ only }) => only !== (this.app.live ? "local" : "live"));
    box("tools").replaceChildren(...this.#offered.map((tool, index) => this.#button(tool, index)));
    this.choose(Math.max(0, this.#offered.indexOf(this.tool)));
  }

  #button({ label, icon }: Tool, index: number): HTMLElement {
    const [picture, outline] = [document.createElementNS(SVG, "svg"), document.createElementNS(SVG, "path")];
    picture.setAttribute("viewBox", "0 0 24 24");
    picture.appendChild(outline).setAttribute("d", icon);
    const key = String(index + 1);
    const onclick = () => this.choose(index);
    return Object.assign(make("button", picture, label), {
      title: `${label} (${key})`,
      ariaKeyShortcuts: key,
      onclick,
    });
  }

  #describe(): void {
    const shown = [...(this.tool.options ?? []), ...(this.layers.layer.uses?.includes("body") ? ["walking"] : [])];
    for (const id of OPTIONS) box(id).hidden = !shown.includes(id);
    this.#hover.now();
  }
}
