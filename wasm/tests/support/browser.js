// Chromium, and a static server for it to visit.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";

import { chromium } from "playwright-core";

/** @type {Record<string, string | undefined>} */
const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** Starts the Chromium that `WALLWALK_CHROMIUM` names, drawing in software so that it needs no GPU. */
export function launch() {
  const executablePath = process.env.WALLWALK_CHROMIUM;
  if (!executablePath) throw new Error("set WALLWALK_CHROMIUM, or run this through `cargo xtask`");
  return chromium.launch({ executablePath, args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"] });
}

/**
 * Serves a folder on a free local port.
 * @param {string} folder
 * @param {Record<string, string | undefined>} [others] Files from elsewhere, by the path that they are served at.
 */
export async function serve(folder, others = {}) {
  const server = createServer((request, response) => {
    const path = decodeURIComponent(new URL(request.url ?? "/", "http://localhost").pathname);
    const file = others[path] ?? join(folder, normalize(path.endsWith("/") ? `${path}index.html` : path));
    readFile(file).then(
      (bytes) => response.writeHead(200, { "content-type": TYPES[extname(file)] ?? "text/plain" }).end(bytes),
      () => response.writeHead(404).end(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { address: `http://127.0.0.1:${port}`, close: () => server.close() };
}
