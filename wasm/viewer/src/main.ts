import { init } from "wallwalk";

import { App } from "./app";
import { isScene } from "./game/scenes";
import { takeSeat } from "./game/seat";
import { Shelf } from "./game/shelf";
import { LayerPanel } from "./layers/panel";
import { Toolbox } from "./tools/toolbox";
import { bindControls } from "./ui/controls";
import { bindCut } from "./ui/cut";
import { box, complain, element, write } from "./ui/dom";
import { bindFiles } from "./ui/files";
import { bindKeys } from "./ui/keys";
import { bindScenes } from "./ui/scenes";
import { ScriptPanel } from "./ui/script";
import { messageOf } from "./words";

/** A longer gap between frames is a hidden tab or a slow machine, and is not made up for. */
const LONGEST_FRAME = 0.25;

declare global {
  /** For the browser's console: `viewer.world` is the world that is shown. */
  var viewer: App | undefined;
}

async function main(): Promise<void> {
  const [seat] = await Promise.all([takeSeat(), init()]);
  const app = new App(element("canvas", HTMLCanvasElement), new Shelf(seat, complain));
  app.blueprints = (await app.shelf.get("blueprints")) ?? app.blueprints;
  const layers = new LayerPanel(app);
  const tools = new Toolbox(app, layers);
  const updateControls = bindControls(app, tools);
  bindCut(app);
  bindFiles(app, tools, new ScriptPanel(app));
  bindKeys(app, tools, layers);
  await bindScenes(app);

  const query = new URLSearchParams(location.search);
  const scene = query.get("scene") ?? "siege";
  app.paused = query.has("paused") || (scene === "siege" && matchMedia("(prefers-reduced-motion)").matches);
  await app.start(isScene(scene) ? scene : "siege").catch(async (error: unknown) => {
    await app.start(scene === "siege" ? "hills" : "siege");
    complain(error);
  });
  box("loading").hidden = true;

  let before = performance.now();
  const frame = (now: number) => {
    requestAnimationFrame(frame);
    try {
      app.advance(Math.min(Math.max(0, now - before) / 1000, LONGEST_FRAME));
      layers.update();
      tools.update();
    } catch (error) {
      complain(error);
    }
    before = now;
    updateControls();
    app.view.render();
  };
  frame(before);
  globalThis.viewer = app;
}

main().catch((error: unknown) => {
  write("loading", `The viewer could not start: ${messageOf(error)}`);
  box("loading").hidden = false;
});
