import type { App } from "../app";
import { bring } from "../game/drop";
import { open } from "../game/files";
import type { Toolbox } from "../tools/toolbox";
import { box, button, complain, input, make, say } from "./dom";
import type { ScriptPanel } from "./script";

/** The most files in one drop. A chunk file is one of them. */
const MAX_FILES = 10_000;

/** Lets the user open, drop and export files. */
export function bindFiles(app: App, tools: Toolbox, scripts: ScriptPanel): void {
  const load = async (files: File[]) => {
    if (files.length === 0) return;
    const opened = await open(await bring(files), app.live ? undefined : app.game, app.chunks);
    if (opened.game) app.show(opened.game, "files", opened.fresh ?? false);
    if (opened.script) scripts.open(opened.script);
    app.chunks = opened.chunks;
    for (const [name, text] of opened.blueprints) {
      app.blueprints.set(name, text);
      tools.build.offer(name);
      tools.choose(1);
      opened.notes.push(app.live ? `Leave the server to build ${name}.` : `Click the ground to build ${name}.`);
    }
    say(opened.notes.join(" ") || "Press Next to step through the scenario.");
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

  button("export").onclick = () => {
    if (app.live) {
      say("A live world cannot be exported: the server made it, and this page saw only a part.");
      return;
    }
    const href = URL.createObjectURL(new Blob([app.game.toScenario()], { type: "application/json" }));
    Object.assign(make("a"), { href, download: "scenario.json" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    const beside = app.game.catalogue ? ` Keep it beside ${app.game.catalogue.name}.` : "";
    say(`Saved. Replay it with: wallwalk run scenario.json.${beside}`);
  };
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
