import type { Point } from "wallwalk";

import type { App } from "../app";
import { box, input, make, press, select, write } from "../ui/dom";
import { Throttle } from "../ui/throttle";
import { areaRound, type Key, type Layer, LAYERS } from "./layers";
import { Overlay } from "./overlay";

/** The choice of layer, its legend, and keeping it drawn. */
export class LayerPanel {
  #index = 0;
  readonly #overlay: Overlay;
  #spot: Point | undefined;
  /** The area that is drawn, and the legend. */
  #area = "";
  #keys = "";
  readonly #drawing = new Throttle(0.1, () => this.#draw());

  constructor(readonly app: App) {
    this.#overlay = new Overlay(app.view);
    const choice = ({ label }: Layer, index: number) =>
      Object.assign(make("button", label), { onclick: () => this.choose(index) });
    box("layers").append(...LAYERS.map(choice));
    app.addEventListener("changed", () => this.#drawing.soon());
    app.addEventListener("cut", () => this.layer.uses?.includes("level") && this.#drawing.now());
    app.addEventListener("shown", () => {
      this.#spot = undefined;
      this.choose(this.#index);
    });
    select("body").addEventListener("change", () => this.#drawing.now());
    input("load").addEventListener("change", () => {
      const load = input("load").checked;
      app.change(`turning weight ${load ? "on" : "off"}`, (game) => game.do({ op: "settings", load }));
      this.#drawing.now();
    });
    input("level").addEventListener("input", () => this.#drawing.now());
  }

  get layer(): Layer {
    return LAYERS[this.#index] as Layer;
  }

  choose(index: number): void {
    this.#index = (index + LAYERS.length) % LAYERS.length;
    const { layer, app } = this;
    press(box("layers"), this.#index);
    write("about-layer", layer.about);
    write("found", "");
    if (layer.uses?.includes("spot") && !this.#spot) this.moveSpot(this.#firstSpot());
    box("flooding").hidden = !layer.uses?.includes("level");
    box("weighing").hidden = !layer.uses?.includes("load") || app.live !== undefined;
    app.view.pieces.style(layer.tint, layer.glassy ?? false);
    app.view.terrain.plain = layer.tint !== undefined;
    app.view.particles.group.visible = layer.tint === undefined;
    this.#overlay.clear();
    this.#drawing.now();
    app.dispatchEvent(new Event("layer"));
  }

  next(by: number): void {
    this.choose(this.#index + by);
  }

  /** Moves the eye or the spring. The level stays, once there is one. */
  moveSpot(spot: Point): void {
    const [slider, ground] = [input("level"), Math.floor(spot[2])];
    const level = this.#spot ? slider.valueAsNumber : ground + 2;
    this.#spot = spot;
    Object.assign(slider, { min: Math.min(ground, Math.floor(level)), max: Math.max(ground + 12, Math.ceil(level)) });
    slider.valueAsNumber = level;
    this.#drawing.now();
  }

  /** Draws the layer and its legend, if they are out of date. */
  update(): void {
    const { app, layer } = this;
    const keys = layer.legend(app);
    if (layer.uses?.includes("load")) input("load").checked = app.world.settings().load;
    if (keys.join() !== this.#keys) box("legend").replaceChildren(...keys.map(keyed));
    this.#keys = keys.join();
    if (areaRound(app.view.centre).from.join() !== this.#area) this.#drawing.soon();
    this.#drawing.update();
  }

  #draw(): void {
    const { app, layer } = this;
    const area = areaRound(app.view.centre);
    this.#area = area.from.join();
    if (!layer.draw) return;
    const level = input("level").valueAsNumber;
    this.#overlay.clear();
    const subject = { app, ...area, body: select("body").value, spot: this.#spot ?? app.view.centre, level };
    write("found", layer.draw(this.#overlay, subject) ?? "");
    write("level-shown", `${level.toFixed(2)} m`);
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
