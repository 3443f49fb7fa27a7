// The golden target `browser`: the same replay, in a worker in Chromium. Usage: node browser.js JOB OUT
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { launch, serve } from "../../wasm/tests/support/browser.js";

const [job, out] = process.argv.slice(2);
const text = readFileSync(job, "utf8");

// The page may fetch the job and the files that it names, and no others.
const named = [...text.matchAll(/"(?:file|pieces)":\s*("(?:[^"\\]|\\.)*")/g)].map(([, path]) =>
  String(JSON.parse(path)),
);
const site = await serve(fileURLToPath(new URL("../..", import.meta.url)), {
  "/job": job,
  ...Object.fromEntries(named.map((path) => [`/files/${path}`, path])),
});
const browser = await launch();
try {
  const page = await browser.newPage();
  await page.goto(`${site.address}/golden/web/package.json`);
  /** @type {{ lines: string[], failure?: string }} */
  const { lines, failure } = await page.evaluate(
    () =>
      new Promise((resolve, reject) => {
        const worker = new Worker("worker.js", { type: "module" });
        worker.onmessage = (/** @type {MessageEvent<{ lines: string[] }>} */ { data }) => {
          resolve(data);
        };
        worker.onerror = ({ message }) => {
          reject(new Error(`the worker failed: ${message}`));
        };
      }),
  );
  writeFileSync(out, lines.map((line) => `${line}\n`).join(""));
  if (failure !== undefined) throw new Error(failure);
} finally {
  await browser.close();
  site.close();
}
