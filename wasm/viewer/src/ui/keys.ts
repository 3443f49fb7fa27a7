import type { App } from "../app";
import type { LayerPanel } from "../layers/panel";
import type { Toolbox } from "../tools/toolbox";
import { box, button, cycle, input, select } from "./dom";

/** Lets the keyboard do all that the pointer can. */
export function bindKeys(app: App, tools: Toolbox, layers: LayerPanel): void {
  const { rig, stage } = app.view;
  const aim = () => {
    box("crosshair").hidden = false;
    tools.point({ x: stage.canvas.clientWidth / 2, y: stage.canvas.clientHeight / 2 });
  };
  const move = (how: Parameters<typeof rig.nudge>[0]) => {
    rig.nudge(how);
    stage.canvas.focus();
    aim();
  };
  const cutBy = (metres: number) => {
    input("cut").valueAsNumber += metres;
    input("cut").dispatchEvent(new Event("input"));
  };

  addEventListener("keydown", (event) => {
    const { target, shiftKey } = event;
    const key = event.key.toLowerCase();
    if (event.altKey || ((event.ctrlKey || event.metaKey) && key !== "z") || document.querySelector("dialog[open]"))
      return;
    // A control that has the focus keeps the keys that work it.
    const keptKeys = target instanceof HTMLButtonElement ? /^( |enter)$/ : /^( |enter|arrow.*)$/;
    if (target !== stage.canvas && target !== document.body && keptKeys.test(key)) return;

    const [pace, by] = shiftKey ? [0.008, -1] : [0.04, 1];
    const actions: [keys: string[], action: () => void][] = [
      [["arrowleft", "a"], () => move({ right: -pace })],
      [["arrowright", "d"], () => move({ right: pace })],
      [["arrowup", "w"], () => move({ ahead: pace })],
      [["arrowdown", "s"], () => move({ ahead: -pace })],
      [["q"], () => move({ turn: -4 * pace })],
      [["e"], () => move({ turn: 4 * pace })],
      [["+", "="], () => move({ zoom: 0.85 })],
      [["-"], () => move({ zoom: 1 / 0.85 })],
      [["f"], () => app.view.frame()],
      [["v"], () => button("map").click()],
      [["["], () => cutBy(-0.5)],
      [["]"], () => cutBy(0.5)],
      [["l"], () => layers.next(by)],
      [["k"], () => cycle(select("kind"), by)],
      [["m"], () => cycle(select("material"), by)],
      [["r"], () => button("turn").click()],
      [["z"], () => button("undo").click()],
      [["n"], () => button("next").click()],
      [["?"], () => button("show-help").click()],
      [[" "], () => app.live ?? button("pause").click()],
      [["."], () => app.live ?? button("step").click()],
      [Array.from("123456789"), () => tools.choose(Number(key) - 1)],
      [
        ["escape"],
        () => {
          tools.cancel();
          box("toast").hidden = true;
        },
      ],
      [
        ["enter"],
        () => {
          aim();
          tools.use();
        },
      ],
    ];
    const action = actions.find(([keys]) => keys.includes(key))?.[1];
    if (action) event.preventDefault();
    action?.();
  });
}
