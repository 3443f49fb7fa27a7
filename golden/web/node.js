// The golden target `node`. Usage: node node.js JOB OUT
import { openSync, readFileSync, writeSync } from "node:fs";
import { readFile } from "node:fs/promises";

import { replay } from "./replay.js";

const [job, out] = process.argv.slice(2);
const file = openSync(out, "w");
await replay(readFileSync(job, "utf8"), readFile, (line) => writeSync(file, `${line}\n`));
