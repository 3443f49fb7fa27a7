import type { App, SceneName } from "../app";
import { box, button, complain, counted, element, input, select, write } from "./dom";

/** Starts a scene behind a notice, since making a large one holds up the page. */
export async function startScene(app: App, scene: Exclude<SceneName, "files">): Promise<void> {
  box("loading").hidden = false;
  await new Promise((resolve) => setTimeout(resolve, 30));
  await app.start(scene).catch(complain);
  select("scene").value = app.scene;
  box("loading").hidden = true;
}

/** Binds the header and the footer, and gives the function that keeps them up to date. */
export function bindControls(app: App): () => void {
  const { view } = app;
  const [scene, cut] = [select("scene"), input("cut")];
  scene.onchange = () => {
    app.paused = false;
    void startScene(app, scene.value as Exclude<SceneName, "files">);
  };
  button("show-help").onclick = () => element("help", HTMLDialogElement).showModal();
  box("toast").onclick = () => (box("toast").hidden = true);
  button("pause").onclick = () => (app.paused = !app.paused);
  button("step").onclick = () => {
    app.paused = true;
    app.step();
  };
  select("speed").onchange = () => (app.speed = Number(select("speed").value));
  button("map").onclick = () => {
    view.rig.isMap = !view.rig.isMap;
    button("map").ariaPressed = String(view.rig.isMap);
  };

  // The slider runs from the foot of what can be cut to just over its top, where it cuts nothing.
  const fitCut = () => {
    const { min, max } = view.terrain.isCut || view.pieces.bounds.isEmpty() ? view.bounds : view.pieces.bounds;
    if (min.z > max.z) return;
    const height = view.stage.cutHeight;
    Object.assign(cut, { min: Math.floor(min.z), max: Math.max(Math.ceil(max.z) + 1, (height ?? -Infinity) + 1) });
    cut.valueAsNumber = height ?? Number(cut.max);
  };
  cut.oninput = () => {
    // A floor starts at a whole metre and ends within it. This leaves it out or keeps it whole, and slices few.
    const height = cut.valueAsNumber + (Number.isInteger(cut.valueAsNumber) ? -0.02 : 0.11);
    view.stage.cutHeight = cut.value === cut.max ? undefined : height;
  };
  input("caves").onchange = () => {
    view.terrain.isCut = input("caves").checked;
    fitCut();
  };
  app.addEventListener("changed", fitCut);
  app.addEventListener("shown", () => {
    scene.value = app.scene;
    view.stage.cutHeight = undefined;
    box("time").hidden = app.live !== undefined;
  });

  return () => {
    const { live, game, lost, paused } = app;
    write("pause", paused ? "Play" : "Pause");
    write("cut-shown", view.stage.cutHeight === undefined ? "none" : `${cut.value} m`);
    const clock = live ? live.status : `tick ${game.ticks.toLocaleString("en")}`;
    write("stats", `${counted(view.pieces.records.size, "piece")} · ${lost.toLocaleString("en")} fallen · ${clock}`);
  };
}
