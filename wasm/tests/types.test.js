// Holds the declared types to what core really takes and gives.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import ts from "typescript";
import { init, parse, refusal } from "wallwalk";

import { loaded } from "../dist/module.js";

const golden = new URL("../../golden/", import.meta.url);
/** Long lists repeat one shape. */
const LONGEST_LIST = 40;

/**
 * A value as TypeScript source.
 * @param {unknown} value
 * @returns {string}
 */
function source(value) {
  if (typeof value === "bigint") return `${value}n`;
  if (Array.isArray(value)) return `[${value.slice(0, LONGEST_LIST).map(source).join()}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  return `{${Object.entries(value)
    .map(([key, item]) => `${JSON.stringify(key)}:${source(item)}`)
    .join()}}`;
}

/**
 * One statement for each golden operation and for its answer. Those that are bad input on purpose are left out.
 * @param {string} name
 */
function statementsOf(name) {
  const text = (/** @type {string} */ path) => readFileSync(new URL(path, golden), "utf8").trim();
  const ops = /** @type {{ do: Record<string, unknown>[] }} */ (parse(text(`scenarios/${name}.json`))).do;
  const lines = text(`answers/${name}.jsonl`).split("\n");
  return lines.slice(-ops.length - 1, -1).flatMap((line, index) => {
    if (line.includes('"error"')) return [];
    const op = Object.fromEntries(Object.entries(ops[index]).filter(([key]) => key !== "expect" && key !== "about"));
    const kind = JSON.stringify(op.op);
    return [`(${source(op)}) satisfies Op<${kind}>;`, `(${source(parse(line))}) satisfies Answer<${kind}>;`];
  });
}

test("the types name every operation and refusal, and fit every golden operation and answer", async () => {
  await init();
  const refusals = Array.from({ length: 255 }, (_, number) => refusal(number)).filter((name) => name !== undefined);
  const exactly = (/** @type {readonly string[]} */ names, /** @type {string} */ type) =>
    `({${names.map((name) => `${name}: 0`).join()}}) satisfies Record<${type}, 0>;`;
  // That scenario is about what a file may hold and a typed program may not.
  const isTyped = (/** @type {string} */ file) => file.endsWith(".json") && file !== "quoted-values.json";
  const names = readdirSync(new URL("scenarios", golden)).filter(isTyped);
  const blessed = readdirSync(new URL("answers", golden));
  const lines = [
    'import type { Answer, Op, OpName, Refusal } from "wallwalk";',
    exactly(loaded().operations, "OpName"),
    exactly(refusals, "Refusal"),
    ...new Set(names.filter((file) => blessed.includes(`${file}l`)).flatMap((file) => statementsOf(file.slice(0, -5)))),
  ];
  assert.ok(lines.length > 500);

  const file = fileURLToPath(new URL("golden.ts", import.meta.url)).replaceAll("\\", "/");
  const options = {
    strict: true,
    noEmit: true,
    types: [],
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2022,
  };
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => (path === file ? lines.join("\n") : ts.sys.readFile(path));
  const program = ts.createProgram([file], options, host);
  const faults = program.getSemanticDiagnostics(program.getSourceFile(file)).map((fault) => {
    const line = lines[fault.file?.getLineAndCharacterOfPosition(fault.start ?? 0).line ?? 0];
    const cause = ts.flattenDiagnosticMessageText(fault.messageText, "\n").split("\n").at(-1) ?? "";
    return `${cause.trim().slice(0, 200)}\n    in ${line.slice(0, 200)}`;
  });
  assert.ok(faults.length === 0, faults.join("\n"));
});
