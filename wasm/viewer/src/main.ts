import { init } from "wallwalk";

import { App } from "./app";
import { SCENES } from "./game/game";
import { LayerPanel } from "./layers/panel";
import { Toolbox } from "./tools/toolbox";
import { bindControls, startScene } from "./ui/controls";
import { complain, element, write } from "./ui/dom";
import { bindFiles } from "./ui/files";
import { bindKeys } from "./ui/keys";
import { ScriptPanel } from "./ui/script";

/** The siege is shown from this tick on, when the attack has reached the walls. */
const OPENING_TICK = 100;
/** A longer gap between frames is a hidden tab or a slow machine, and is not made up for. */
const LONGEST_FRAME = 0.25;

declare global {
  /** For the browser's console: `viewer.world` is the world that is shown. */
  var viewer: App | undefined;
}

async function main(): Promise<void> {
  await init();
  const app = new App(element("canvas", HTMLCanvasElement));
  const layers = new LayerPanel(app);
  const tools = new Toolbox(app, layers);
  const updateControls = bindControls(app);
  bindFiles(app, tools, new ScriptPanel(app));
  bindKeys(app, tools, layers);

  const query = new URLSearchParams(location.search);
  const scene = query.get("scene") ?? "siege";
  app.paused = query.has("paused") || (scene === "siege" && matchMedia("(prefers-reduced-motion)").matches);
  await startScene(app, scene === "live" || Object.hasOwn(SCENES, scene) ? (scene as keyof typeof SCENES) : "siege");
  if (scene === "live" && !app.live) await startScene(app, "siege");
  if (app.scene === "siege") app.step(OPENING_TICK);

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
  write("loading", `The viewer could not start: ${error instanceof Error ? error.message : String(error)}`);
  element("loading", HTMLElement).hidden = false;
});
