import type { App } from "../app";
import { bring, type Brought, named } from "../game/drop";
import { open, type Opened } from "../game/files";
import type { Toolbox } from "../tools/toolbox";
import { agreed, box, busy, button, complain, input, make, say } from "./dom";
import { labelOf } from "./scenes";
import type { ScriptPanel } from "./script";

/** The most files in one drop. A chunk file is one of them. */
const MAX_FILES = 10_000;

/** Lets the user open, drop, save and export files. */
export function bindFiles(app: App, tools: Toolbox, scripts: ScriptPanel): void {
  const take = async (files: Brought[]) => {
    const opened = await open(files, app);
    const { game, scene } = opened;
    if (game && !(await mayOpen(app, opened, named(files)))) {
      game.world.free();
      return;
    }
    if (game && scene) {
      app.show(game, scene);
      app.keep();
      scripts.findMiss();
    } else if (game) {
      const wasBare = app.view.pieces.bounds.isEmpty();
      app.goOn(`opening ${named(files)}`, Object.assign(game, { hasWork: true }));
      if (wasBare) app.view.frame();
    }
    if (opened.blueprints.size > 0) addBlueprints(app, tools, opened);
    const script = game && scene && game.script;
    if (script)
      opened.notes.push(script.done > 0 ? `Opened ${script.name}.` : "Press Next to step through the scenario.");
    (opened.hasWarning ? complain : say)(opened.notes.join(" "));
  };
  const load = async (files: File[]) => {
    if (files.length > 0) await busy(async () => take(await bring(files)));
  };

  const picker = input("files");
  button("open").onclick = () => picker.click();
  picker.onchange = () => {
    load([...(picker.files ?? [])]).catch(complain);
    picker.value = "";
  };
  addEventListener("dragover", (event) => {
    event.preventDefault();
    box("dropping").hidden = false;
  });
  addEventListener("dragleave", () => (box("dropping").hidden = true));
  addEventListener("drop", (event) => {
    event.preventDefault();
    box("dropping").hidden = true;
    if (event.dataTransfer) dropped(event.dataTransfer).then(load).catch(complain);
  });

  button("save").onclick = () => {
    const name = `${app.scene === "files" ? "world" : app.scene}.sav`;
    download(
      name,
      Uint8Array.from(atob(app.game.save()), (letter) => letter.charCodeAt(0)),
    );
    const ground = app.scene === "files" ? " It holds no ground: open it together with your terrain." : "";
    say(`Saved ${name}${app.live ? ", with the part of the server's world that is near you" : ""}.${ground}`);
  };
  button("export").onclick = () => {
    download("scenario.json", app.game.toScenario());
    const beside = app.game.catalogue ? ` Keep it beside ${app.game.catalogue.name}.` : "";
    say(`Exported. Open it here, or replay it with: wallwalk run scenario.json.${beside}`);
  };
}

/** Asks before files take the place of something that the user has done, or lead away from a server. */
async function mayOpen(app: App, { scene, isRestored }: Opened, names: string): Promise<boolean> {
  if (!scene)
    return !(isRestored && app.game.hasWork) || agreed(`Open ${names} in place of what you have done here?`, "Replace");
  const leaving = app.live ? `Leave the server, and open ${names}?` : `Open ${names} as a new world?`;
  if ((await app.shelf.get(scene))?.hasWork) {
    return agreed(`${leaving} It takes the place of what you have done in ${labelOf(scene)}.`, "Replace");
  }
  if (!app.live && !app.game.hasWork) return true;
  return agreed(`${leaving} What you have done here stays under ${labelOf(app.scene)}.`, "Open");
}

function addBlueprints(app: App, tools: Toolbox, { blueprints, notes }: Opened): void {
  const name = [...blueprints.keys()].at(-1) ?? "";
  app.blueprints = new Map([...app.blueprints, ...blueprints]);
  void app.shelf.set("blueprints", app.blueprints);
  tools.build.offer(name);
  tools.choose(1);
  notes.push(
    app.live
      ? `A server builds only its own blueprints: choose another scene for ${name}.`
      : `Click the ground to build ${name}.`,
  );
}

function download(name: string, contents: BlobPart): void {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  Object.assign(make("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The files of a drop, and those in its folders. */
async function dropped({ items }: DataTransfer): Promise<File[]> {
  const waiting = Array.from(items, (item) => item.webkitGetAsEntry() ?? item.getAsFile());
  const files: File[] = [];
  for (const entry of waiting) {
    if (waiting.length > MAX_FILES) throw new Error(`That is too many files: the limit is ${MAX_FILES}.`);
    if (entry instanceof File) {
      files.push(entry);
    } else if (entry?.isFile) {
      files.push(await new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)));
    } else if (entry) {
      // A reader gives a folder's entries a hundred at a time.
      const reader = (entry as FileSystemDirectoryEntry).createReader();
      const more = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
      for (let some = await more(); some.length > 0 && waiting.length <= MAX_FILES; some = await more())
        waiting.push(...some);
    }
  }
  return files;
}
