import type { App } from "../app";
import { input, write } from "./dom";

/** Binds the slider that cuts away what is above a height. It raises `cut` on the app. */
export function bindCut(app: App): void {
  const { view } = app;
  const [slider, caves] = [input("cut"), input("caves")];
  /** The slider's height, unless it is at its upper end. */
  let chosen: number | undefined;

  // The slider runs from the foot of what can be cut to just over its top, where it cuts nothing.
  const fit = () => {
    const { min, max } = caves.checked || view.pieces.bounds.isEmpty() ? view.bounds : view.pieces.bounds;
    if (min.z > max.z) return;
    const [low, high] = [Math.min(min.z, chosen ?? Infinity), Math.max(max.z, chosen ?? -Infinity)];
    Object.assign(slider, { min: Math.floor(low), max: Math.ceil(high) + 1 });
    slider.valueAsNumber = chosen ?? Number(slider.max);
  };
  const cutAt = (height: number | undefined) => {
    chosen = height;
    // A floor starts at a whole metre and ends within it. This leaves it out or keeps it whole, and slices few.
    view.stage.cutAt(
      height === undefined ? undefined : height + (Number.isInteger(height) ? -0.02 : 0.11),
      caves.checked,
    );
    write("cut-shown", height === undefined ? "none" : `${height} m`);
    app.dispatchEvent(new Event("cut"));
  };
  slider.oninput = () => cutAt(slider.valueAsNumber < Number(slider.max) ? slider.valueAsNumber : undefined);
  caves.onchange = () => {
    cutAt(chosen);
    fit();
  };
  app.addEventListener("changed", fit);
  app.addEventListener("shown", () => cutAt(undefined));
}
