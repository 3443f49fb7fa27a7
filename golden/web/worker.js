// The browser's half of the target `browser`.
import { replay } from "./replay.js";

/** @param {string} path */
async function read(path) {
  const response = await fetch(`/files/${encodeURIComponent(path)}`);
  if (!response.ok) throw new Error(`cannot read ${path}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** @type {string[]} */
const lines = [];
try {
  await replay(await (await fetch("/job")).text(), read, (line) => lines.push(line));
  postMessage({ lines });
} catch (error) {
  postMessage({ lines, failure: String(error) });
}
