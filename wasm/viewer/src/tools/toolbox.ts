import type { App } from "../app";
import type { LayerPanel } from "../layers/panel";
import { box, complain, make, offer, press, select, write } from "../ui/dom";
import { inspect, path, ray, walk } from "./ask";
import { Build } from "./build";
import { showCard } from "./card";
import { damage, dig, door, light, remove } from "./change";
import type { Bench, Tool } from "./tool";

const OPTIONS = ["building", "walking", "breaking", "blasting"];
/** A press that moves further than this many pixels is a drag. */
const CLICK_SLOP = 6;
const SVG = "http://www.w3.org/2000/svg";

/** The choice of tool, and the pointer that works it. */
export class Toolbox {
  readonly build: Build;
  readonly #bench: Bench;
  readonly #all: Tool[];
  #offered: Tool[] = [];
  #tool: Tool;
  #pointer: { x: number; y: number } | undefined;
  #stale = false;

  constructor(
    readonly app: App,
    readonly layers: LayerPanel,
  ) {
    const bench = (this.#bench = { app, hovering: app.view.marks(), lasting: app.view.marks() });
    this.build = new Build(bench);
    this.#tool = inspect(bench, layers);
    this.#all = [
      this.#tool,
      this.build,
      ...[walk, damage, remove, dig, light, door, path, ray].map((tool) => tool(bench)),
    ];
    app.addEventListener("shown", () => this.#offer());
    app.addEventListener("layer", () => this.#describe());
    app.addEventListener("changed", () => (this.#stale = true));
    for (const name of ["click", "change"]) box("tool").addEventListener(name, () => (this.#stale = true), true);
    this.#listen(app.view.stage.canvas);
  }

  /** Chooses a tool by its place in the toolbar. */
  choose(index: number): void {
    this.#tool = this.#offered[index] ?? this.#tool;
    press(box("tools"), this.#offered.indexOf(this.#tool));
    this.cancel();
  }

  /** Clears what the tool has marked and said. */
  cancel(): void {
    for (const tool of this.#all) tool.cancel?.();
    this.#bench.lasting.clear();
    write("result", "");
    this.#describe();
  }

  /** Moves the pointer to a point of the canvas, or away. */
  point(at: { x: number; y: number } | undefined): void {
    [this.#pointer, this.#stale] = [at, true];
  }

  /** Uses the tool at the pointer. */
  use(): void {
    const pick = this.#pointer && this.app.view.pick(this.#pointer.x, this.#pointer.y);
    try {
      if (pick) this.#tool.click(pick);
      this.app.settle();
    } catch (error) {
      complain(error);
    }
    this.#describe();
  }

  /** Shows what is under the pointer, if that may have changed. */
  update(): void {
    if (!this.#stale) return;
    this.#stale = false;
    const pick = this.#pointer && this.app.view.pick(this.#pointer.x, this.#pointer.y);
    this.#bench.hovering.clear();
    showCard(this.app, pick, this.#pointer ?? { x: 0, y: 0 }, pick && this.#tool.hover?.(pick));
  }

  #listen(canvas: HTMLCanvasElement): void {
    let pressed: PointerEvent | undefined;
    const pointAt = ({ offsetX: x, offsetY: y }: PointerEvent) => {
      box("crosshair").hidden = true;
      this.point({ x, y });
    };
    canvas.addEventListener(
      "pointerdown",
      (event) => (pressed = event.isPrimary && event.button === 0 ? event : undefined),
    );
    canvas.addEventListener("pointermove", (event) => {
      if (pressed && Math.hypot(event.x - pressed.x, event.y - pressed.y) > CLICK_SLOP) pressed = undefined;
      if (event.buttons === 0) pointAt(event);
      else if (!pressed) this.point(undefined);
    });
    canvas.addEventListener("pointerup", (event) => {
      if (!pressed) return;
      pressed = undefined;
      pointAt(event);
      this.use();
    });
    // A finger leaves as it lifts, and its card should stay.
    canvas.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && this.point(undefined));
    canvas.addEventListener("wheel", () => (this.#stale = true), { passive: true });
  }

  #offer(): void {
    const { live, game } = this.app;
    offer(select("body"), game.bodies);
    this.#offered = this.#all.filter(({ only }) => only !== (live ? "local" : "live"));
    box("tools").replaceChildren(...this.#offered.map((tool, index) => this.#button(tool, index)));
    this.choose(Math.max(0, this.#offered.indexOf(this.#tool)));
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
    const shown = [...(this.#tool.options ?? []), ...(this.layers.layer.uses?.includes("body") ? ["walking"] : [])];
    for (const id of OPTIONS) box(id).hidden = !shown.includes(id);
    write("hint", this.#tool.hint());
    this.#stale = true;
  }
}
