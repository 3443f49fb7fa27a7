import type { App } from "../app";
import type { Toolbox } from "../tools/toolbox";
import { counted } from "../words";
import { box, button, complain, element, hush, say, select, write } from "./dom";

/** Binds the buttons of the header and the footer, and gives the function that keeps them up to date. */
export function bindControls(app: App, tools: Toolbox): () => void {
  const { view, history } = app;
  button("show-help").onclick = () => element("help", HTMLDialogElement).showModal();
  box("toast").onclick = hush;
  box("menu").onclick = () => box("menu").hidePopover();
  for (const way of ["undo", "redo"] as const) {
    button(way).onclick = () => {
      tools.unsay();
      history.move(way).then(say, complain);
    };
  }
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
  app.addEventListener("shown", () => (box("time").hidden = app.live !== undefined));

  return () => {
    const { live, game, paused } = app;
    write("pause", paused ? "Play" : "Pause");
    write("link", live?.offline ?? "");
    button("undo").ariaDisabled = String(history.done.length === 0);
    button("redo").ariaDisabled = String(history.undone.length === 0);
    const clock = live ? live.status : `tick ${game.ticks.toLocaleString("en")}`;
    write(
      "stats",
      `${counted(view.pieces.records.size, "piece")} · ${game.lost.toLocaleString("en")} fallen · ${clock}`,
    );
  };
}
