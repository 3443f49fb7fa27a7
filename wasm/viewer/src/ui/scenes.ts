import type { App } from "../app";
import type { Scene } from "../game/scenes";
import { agreed, busy, button, select } from "./dom";

/** A scene as the list words it. */
export function labelOf(scene: Scene): string {
  return `“${optionOf(scene)?.text ?? scene}”`;
}

const optionOf = (scene: Scene) => [...select("scene").options].find(({ value }) => value === scene);

/** Binds the list of scenes and Start over, and keeps the page's address in step with the scene. */
export async function bindScenes(app: App): Promise<void> {
  const list = select("scene");
  const offerFiles = () => optionOf("files")?.removeAttribute("hidden");
  if (await app.shelf.get("files")) offerFiles();
  let isChoosing = false;
  list.onchange = () => {
    const scene = list.value as Scene;
    void busy(async () => {
      // An arrow key may have run past this scene meanwhile.
      if (list.value !== scene || app.scene === scene) return;
      [app.paused, isChoosing] = [false, true];
      await app.start(scene).finally(() => {
        isChoosing = false;
        if (list.value === scene) list.value = app.scene;
      });
    });
  };
  const startOver = async () => {
    const question = `Start ${labelOf(app.scene)} over, without what you have done in it?`;
    if (!app.game.hasWork || (await agreed(question, "Start over"))) await busy(() => app.startOver());
  };
  for (const id of ["start-over", "restart"]) button(id).onclick = startOver;

  app.addEventListener("shown", () => {
    const address = new URL(location.href);
    if (app.scene === "siege") address.searchParams.delete("scene");
    else address.searchParams.set("scene", app.scene);
    if (!app.paused) address.searchParams.delete("paused");
    history.replaceState(null, "", address);
    if (app.scene === "files") offerFiles();
    if (!isChoosing) list.value = app.scene;
    for (const id of ["start-over", "export"]) button(id).disabled = app.live !== undefined;
  });
}
