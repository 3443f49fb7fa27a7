// The viewer in Chromium, worked as a user would work it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

import { launch, serve } from "./browser.js";

/** @typedef {import("wallwalk").Point} Point */
/** @typedef {import("playwright-core").BrowserContext} Context */
/** @typedef {Awaited<ReturnType<typeof openTab>>} Tab */

export const SITE = fileURLToPath(new URL("../../viewer/dist", import.meta.url));
export const scratch = mkdtempSync(join(tmpdir(), "wallwalk-"));
const [browser, site] = await Promise.all([launch(), serve(SITE)]);
after(async () => {
  await browser.close();
  site.close();
  rmSync(scratch, { recursive: true });
});

/**
 * A browser's profile, with nothing stored. Few pixels are drawn for its size, since they are drawn in software.
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export function profile(options) {
  return browser.newContext({ viewport: { width: 1100, height: 640 }, deviceScaleFactor: 0.5, ...options });
}

/** Opens a scene, paused. @param {string} scene @param {Context} [context] */
export function open(scene, context) {
  return openTab(`${site.address}/?paused&scene=${scene}`, context);
}

/** Opens flat ground as a map, with its middle in the middle. @param {Context} [context] */
export async function openMap(context) {
  const tab = await open("flat", context);
  await tab.press("Map");
  await tab.look([0, 0, 1], 36);
  return tab;
}

/**
 * Opens a tab, which keeps every console error and every request to another host.
 * @param {string} address
 * @param {Context} [context]
 */
export async function openTab(address, context) {
  const page = await (context ?? (await profile())).newPage();
  // Nothing here is timed: this only ends a run that hangs.
  page.setDefaultTimeout(Number(process.env.WALLWALK_PATIENCE ?? 120) * 1000);
  /** @type {string[]} */
  const faults = [];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on(
    "request",
    (request) => new URL(request.url()).origin !== new URL(address).origin && faults.push(request.url()),
  );
  const started = () => page.waitForFunction(() => "viewer" in globalThis);
  await page.goto(address);
  await started();

  /** @param {Point} point */
  const pixelOf = (point) => page.evaluate((at) => viewer.view.rig.project(at), point);
  const frames = () =>
    page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
  const tab = {
    page,
    /** Waits until what has been done is drawn. */
    frames,
    /** @param {string} name */
    press: (name) =>
      page
        .getByRole("button", { name: new RegExp(`^${name}( |$)`) })
        .last()
        .click(),
    /** @param {string[]} keys */
    async type(...keys) {
      for (const key of keys) await page.keyboard.press(key);
    },
    /** Chooses from the File menu. @param {string} id */
    async choose(id) {
      await tab.press("File");
      await page.click(`#${id}`);
    },
    /** Saves or exports, and gives the file's path. @param {"save" | "export"} id */
    async download(id) {
      const [download] = await Promise.all([page.waitForEvent("download"), tab.choose(id)]);
      const file = join(scratch, download.suggestedFilename());
      await download.saveAs(file);
      return file;
    },
    /** Exports what was done. The scenario expects the viewer's own hash, so the command fails on any difference. */
    async exportAndReplay() {
      const file = await tab.download("export");
      const answers = execFileSync(command(), ["run", file], { encoding: "utf8", maxBuffer: 1 << 26 });
      assert.ok(answers.trimEnd().endsWith(`{"hash":"${await tab.hash()}"}`));
      return file;
    },
    async reload() {
      await page.reload();
      await started();
    },
    /** @param {string} scene */
    async go(scene) {
      await page.selectOption("#scene", scene);
      await page.waitForFunction((scene) => viewer.scene === scene, scene);
      await page.locator("#loading").waitFor({ state: "hidden" });
      await tab.press("Pause");
    },
    /** @param {string} id @param {RegExp | string} hasText */
    async sees(id, hasText) {
      await page
        .locator(`#${id}`, { hasText })
        // On a slow machine a message can have faded before it is looked for.
        .waitFor({ state: id.startsWith("toast") ? "attached" : "visible" })
        .catch(async () => {
          assert.fail(`#${id} never showed ${String(hasText)}: it says "${(await page.textContent(`#${id}`)) ?? ""}"`);
        });
    },
    /** @param {[at: Point, span: number, from?: Point]} how */
    look: (...how) => page.evaluate((args) => viewer.view.rig.look(...args), how),
    hash: () => page.evaluate(() => viewer.world.hash().hash),
    /** The pieces that are drawn. */
    standing: () =>
      page.evaluate(() => Array.from(viewer.view.pieces.records.values(), ({ kind, at }) => `${kind} ${at.join()}`)),
    /** Changes the world from the console. @param {import("wallwalk").Op[]} ops */
    stage: (...ops) =>
      page.evaluate((ops) => {
        for (const op of ops) viewer.world.apply(op);
        viewer.settle();
      }, ops),
    /** The red, green and blue that a point of the world is drawn in. @param {Point} point */
    async colourAt(point) {
      await frames();
      return page.evaluate((at) => {
        const { stage, rig } = viewer.view;
        stage.dirty = true;
        viewer.view.render();
        const [{ x, y }, scale] = [rig.project(at), stage.canvas.width / stage.canvas.clientWidth];
        const context = new OffscreenCanvas(1, 1).getContext("2d");
        context?.drawImage(stage.canvas, -Math.floor(x * scale), -Math.floor(y * scale));
        return [...(context?.getImageData(0, 0, 1, 1).data.subarray(0, 3) ?? [])];
      }, point);
    },
    /** Moves the mouse to where a point of the world is drawn. @param {Point} point */
    async hover(point) {
      const { x, y } = await pixelOf(point);
      await page.mouse.move(x, y);
    },
    /** @param {Point[]} points */
    async click(...points) {
      for (const point of points) {
        const { x, y } = await pixelOf(point);
        await page.mouse.click(x, y);
      }
    },
    /** @param {Point} point */
    async tap(point) {
      const { x, y } = await pixelOf(point);
      await page.touchscreen.tap(x, y);
    },
    /** Drops files on the page. @param {Record<string, string | Uint8Array>} files */
    async drop(files) {
      const contents = Object.entries(files).map(([name, data]) => ({ name, bytes: [...Buffer.from(data)] }));
      await page.evaluate((contents) => {
        const dataTransfer = new DataTransfer();
        for (const { name, bytes } of contents) dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
        dispatchEvent(new DragEvent("drop", { dataTransfer }));
      }, contents);
    },
    /** @param {RegExp} [excused] what the browser itself logs when the test has broken something on purpose */
    async close(excused) {
      await page.close();
      assert.deepEqual(
        faults.filter((fault) => !excused?.test(fault)),
        [],
      );
    },
  };
  return tab;
}

/** A buildings table with a small house at each x, from its fourth row on. @param {number[]} xs */
export function houses(...xs) {
  const header = "x,y,floor_z,length,width,bearing_deg,storeys,wall,roof,door_dx,door_dy";
  return ["A title", header, "", ...xs.map((x) => `${x},-15,,6,6,0,1,stone,tile,,`)].join("\n");
}

/** The `wallwalk` command that `cargo xtask` has built. */
export function command() {
  const path = process.env.WALLWALK_COMMAND;
  assert.ok(path, "set WALLWALK_COMMAND, or run this through `cargo xtask test web`");
  return path;
}
