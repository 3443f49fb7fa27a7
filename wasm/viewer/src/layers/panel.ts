import type { Point } from "wallwalk";

import type { App } from "../app";
import { box, input, make, press, select, write } from "../ui/dom";
import { areaRound, type Key, type Layer, LAYERS } from "./layers";
import { Overlay } from "./overlay";

/** The choice of layer, its legend, and keeping it drawn. */
export class LayerPanel {
  #index = 0;
  readonly #overlay: Overlay;
  #spot: Point | undefined;
  /** The area that is drawn, or nothing if the layer must be drawn anew. */
  #drawn: string | undefined;
  #restUntil = 0;

  constructor(readonly app: App) {
    this.#overlay = new Overlay(app.view);
    const choice = ({ label }: Layer, index: number) =>
      Object.assign(make("button", label), { onclick: () => this.choose(index) });
    box("layers").append(...LAYERS.map(choice));
    app.addEventListener("changed", () => (this.#drawn = undefined));
    app.addEventListener("shown", () => {
      this.#spot = undefined;
      this.choose(this.#index);
    });
    select("body").addEventListener("change", () => this.#redraw());
    input("level").addEventListener("input", () => this.#redraw());
  }

  get layer(): Layer {
    return LAYERS[this.#index] as Layer;
  }

  choose(index: number): void {
    this.#index = (index + LAYERS.length) % LAYERS.length;
    const { layer, app } = this;
    press(box("layers"), this.#index);
    write("about-layer", layer.about);
    box("legend").replaceChildren(...layer.legend(app).map(keyed));
    box("flooding").hidden = !layer.uses?.includes("level");
    app.view.pieces.style(layer.tint, layer.glassy ?? false);
    app.view.terrain.plain = layer.tint !== undefined;
    app.view.particles.group.visible = layer.tint === undefined;
    this.#overlay.clear();
    this.#redraw();
    app.dispatchEvent(new Event("layer"));
  }

  next(by: number): void {
    this.choose(this.#index + by);
  }

  /** Moves the eye or the spring. */
  moveSpot(spot: Point): void {
    this.#spot = spot;
    const [level, ground] = [input("level"), Math.floor(spot[2])];
    Object.assign(level, { min: ground, max: ground + 12 });
    level.valueAsNumber = ground + 2;
    this.#redraw();
  }

  /** Draws the layer if it is out of date. While the world keeps changing, this takes a tenth of the time at most. */
  update(): void {
    const { app, layer } = this;
    const area = areaRound(app.view.centre);
    const start = performance.now();
    if (!layer.draw || this.#drawn === area.from.join() || start < this.#restUntil) return;
    if (!this.#spot) this.moveSpot(this.#firstSpot());
    const level = input("level").valueAsNumber;
    this.#drawn = area.from.join();
    this.#overlay.clear();
    const subject = { app, ...area, body: select("body").value, spot: this.#spot as Point, level };
    write("about-layer", `${layer.about} ${layer.draw(this.#overlay, subject) ?? ""}`);
    write("level-shown", `${level.toFixed(2)} m`);
    this.#restUntil = start + Math.max(250, 10 * (performance.now() - start));
  }

  #redraw(): void {
    [this.#drawn, this.#restUntil] = [undefined, 0];
  }

  /** Open ground a little south of all that is built, or else the middle of the picture. */
  #firstSpot(): Point {
    const { view, world } = this.app;
    const [x, y, z] = view.centre;
    const south = view.pieces.bounds.isEmpty() ? y : view.stage.toWorld(view.pieces.bounds.min)[1] - 6;
    const near = (north: number) => world.nearest({ at: [Math.floor(x), Math.floor(north), z] }).to;
    const place = near(south) ?? near(y);
    return place ? [place[0] + 0.5, place[1] + 0.5, place[2] + 0.01] : view.centre;
  }
}

function keyed([colour, meaning, high]: Key): HTMLElement {
  const swatch = make("i");
  if (typeof colour === "string") {
    swatch.style.background = colour;
    return make("li", swatch, meaning);
  }
  swatch.className = "ramp";
  swatch.style.background = `linear-gradient(to right, ${colour.join()})`;
  return make("li", meaning, swatch, high ?? "");
}
