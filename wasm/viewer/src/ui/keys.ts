import type { App } from "../app";
import type { LayerPanel } from "../layers/panel";
import type { Toolbox } from "../tools/toolbox";
import { box, button, cycle, hush, input, select } from "./dom";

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

  // A control that was worked by a pointer gives the keyboard back to the world, so that Space does not press it again.
  let isPointed = false;
  addEventListener("pointerdown", () => (isPointed = true), true);
  for (const name of ["click", "change"]) {
    addEventListener(name, ({ target }) => {
      const isOpening =
        name === "click" && target instanceof Element && target.closest("select, label:has(select), [popovertarget]");
      if (isPointed && !isOpening) stage.canvas.focus();
    });
  }
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.addEventListener("close", () => isPointed && stage.canvas.focus());
  }

  addEventListener("keydown", (event) => {
    const { target, shiftKey } = event;
    const [key, isCommand] = [event.key.toLowerCase(), event.ctrlKey || event.metaKey];
    isPointed = false;
    if (event.altKey || (isCommand && !"zy".includes(key)) || document.querySelector("dialog[open]")) return;
    if (!isCommand && keeps(target, key)) return;
    if (tools.tool.key?.(event)) {
      event.preventDefault();
      tools.point(undefined);
      box("crosshair").hidden = true;
      return;
    }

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
      [["pageup"], () => button("raise").click()],
      [["pagedown"], () => button("lower").click()],
      [["z"], () => button(shiftKey ? "redo" : "undo").click()],
      [["y"], () => button("redo").click()],
      [["n"], () => button("next").click()],
      [["?"], () => button("show-help").click()],
      [[" ", "p"], () => app.live ?? button("pause").click()],
      [["."], () => app.live ?? button("step").click()],
      [Array.from("123456789"), () => tools.choose(Number(key) - 1)],
      [
        ["escape"],
        () => {
          tools.cancel();
          box("menu").hidePopover();
          hush();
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

/** Whether the control that has the focus is worked by a key. A list takes letters too, to find its choices by. */
function keeps(control: EventTarget | null, key: string): boolean {
  if (control instanceof HTMLSelectElement) return key !== "escape";
  if (control instanceof HTMLInputElement && control.type === "range") return /^(arrow|page|home|end)/.test(key);
  return (control instanceof HTMLButtonElement || control instanceof HTMLInputElement) && /^( |enter)$/.test(key);
}
