// The viewer in Chromium, worked as a user would work it.
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";

/** @typedef {import("wallwalk").Point} Point */

export const SITE = fileURLToPath(new URL("../../viewer/dist", import.meta.url));

/**
 * Opens a tab, which keeps every console error and every request to another host.
 * @param {import("playwright-core").Browser} browser
 * @param {string} address
 */
export async function openTab(browser, address, viewport = { width: 960, height: 600 }) {
  const page = await browser.newPage({ viewport });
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
  await page.goto(address);
  await page.waitForFunction(() => "viewer" in globalThis);

  /** @param {Point} point */
  const pixelOf = (point) => page.evaluate((at) => viewer.view.rig.project(at), point);
  return {
    page,
    /** @param {string} name */
    press: (name) => page.getByRole("button", { name: new RegExp(`^${name}`) }).click(),
    /** @param {string} id @param {RegExp | string} hasText */
    async sees(id, hasText) {
      await page
        .locator(`#${id}`, { hasText })
        .waitFor()
        .catch(async () => {
          assert.fail(`#${id} never showed ${String(hasText)}: it says "${(await page.textContent(`#${id}`)) ?? ""}"`);
        });
    },
    /** @param {[at: Point, span: number, from?: Point]} how */
    look: (...how) => page.evaluate((args) => viewer.view.rig.look(...args), how),
    hash: () => page.evaluate(() => viewer.world.hash().hash),
    /** Moves the mouse to where a point of the world is drawn. @param {Point} point */
    async hover(point) {
      const { x, y } = await pixelOf(point);
      await page.mouse.move(x, y);
    },
    /** @param {Point} point */
    async click(point) {
      const { x, y } = await pixelOf(point);
      await page.mouse.click(x, y);
    },
    /** Drops files on the page. @param {Record<string, string>} files */
    async drop(files) {
      await page.evaluate((texts) => {
        const dataTransfer = new DataTransfer();
        for (const [name, text] of Object.entries(texts)) dataTransfer.items.add(new File([text], name));
        dispatchEvent(new DragEvent("drop", { dataTransfer }));
      }, files);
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
}

/** The `wallwalk` command that `cargo xtask` has built. */
export function command() {
  const path = process.env.WALLWALK_COMMAND;
  assert.ok(path, "set WALLWALK_COMMAND, or run this through `cargo xtask test web`");
  return path;
}
