// Checks a project that has the tarball installed and the README's example in `example.js`: in a page with a plain
// script tag, built by Vite, and under Vite's dev server. Usage: node install.js PROJECT EXPECTED
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { build, createServer } from "vite";

import { launch, serve } from "./support/browser.js";

const [root, expected] = process.argv.slice(2);
const script = '<link rel="icon" href="data:,"><script type="module" src="./example.js"></script>';
const imports = JSON.stringify({ imports: { wallwalk: "./node_modules/wallwalk/dist/index.js" } });
writeFileSync(join(root, "index.html"), `<!doctype html>${script}`);
writeFileSync(join(root, "plain.html"), `<!doctype html><script type="importmap">${imports}</script>${script}`);

await build({ root, base: "./", logLevel: "error" });
const dev = await (await createServer({ root, logLevel: "error", server: { host: "127.0.0.1", port: 0 } })).listen();
const [site, browser] = await Promise.all([serve(root), launch()]);
try {
  const wanted = expected.trimEnd().split("\n");
  for (const address of [`${site.address}/plain.html`, `${site.address}/dist/`, dev.resolvedUrls?.local[0] ?? ""]) {
    const page = await browser.newPage();
    /** @type {string[]} */
    const printed = [];
    const done = new Promise((resolve) => {
      page.on("pageerror", (error) => resolve(printed.push(error.message)));
      page.on("console", (message) => {
        if (message.type() !== "debug") printed.push(message.text());
        if (message.type() === "error" || printed.length === wanted.length) resolve(0);
      });
      setTimeout(resolve, 120_000).unref();
    });
    await page.goto(address);
    await done;
    assert.deepEqual(printed, wanted, `${address} printed:\n${printed.join("\n")}`);
  }
} finally {
  await Promise.all([browser.close(), dev.close()]);
  site.close();
}
