// Checks a project that has the tarball installed and the README's example in `example.js`: in a page with a plain
// script tag, and with no settings in Vite 7 and 8, built and under the dev server, and in webpack.
// Usage: node install.js PROJECT EXPECTED
import assert from "node:assert/strict";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";

import * as vite8 from "vite";
import * as vite7 from "vite7";
import webpack from "webpack";

import { launch, serve } from "./support/browser.js";

const [root, expected] = process.argv.slice(2);
/** @param {string} name @param {string} script */
const writePage = (name, script, head = "") =>
  writeFileSync(
    join(root, name),
    `<!doctype html>${head}<link rel="icon" href="data:,"><script type="module" src="${script}"></script>`,
  );
const imports = JSON.stringify({ imports: { wallwalk: "./node_modules/wallwalk/dist/index.js" } });
// The YAML reader is a second file that a bundler must find.
const yaml = 'import { readDocument } from "wallwalk"; console.log(await readDocument("a.yml", "from YAML"));';
appendFileSync(join(root, "example.js"), yaml);
writePage("index.html", "./example.js");
writePage("plain.html", "./example.js", `<script type="importmap">${imports}</script>`);

const [site, browser] = await Promise.all([serve(root), launch()]);
const addresses = [`${site.address}/plain.html`];
const servers = [];
try {
  for (const [name, vite] of Object.entries({ vite7, vite8 })) {
    const shared = /** @type {const} */ ({ root, logLevel: "error", cacheDir: `node_modules/.${name}` });
    await vite.build({ ...shared, base: "./", build: { outDir: name } });
    const server = await vite.createServer({ ...shared, server: { host: "127.0.0.1", port: 0, watch: null } });
    servers.push(server);
    await server.listen();
    addresses.push(`${site.address}/${name}/`, server.resolvedUrls?.local[0] ?? "");
  }
  const compiler = webpack({
    mode: "production",
    context: root,
    entry: "./example.js",
    output: { path: join(root, "webpack") },
  });
  const stats = await promisify(compiler.run.bind(compiler))();
  assert.ok(stats && !stats.hasErrors(), stats?.toString());
  writeFileSync(join(root, "webpack/index.html"), '<link rel="icon" href="data:,"><script src="main.js"></script>');
  addresses.push(`${site.address}/webpack/`);

  const wanted = [...expected.trimEnd().split("\n"), "from YAML"];
  for (const address of addresses) {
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
  await Promise.all([browser.close(), ...servers.map((server) => server.close())]);
  site.close();
}
