import { isRaw, toBase64, toBytes } from "./bytes.js";
import { WallwalkError } from "./error.js";

/** Deeper than core takes, so that core words the refusal; a cycle stops here. */
const MAX_DEPTH = 100;
const MAYBE_BIG = /[:,[\s]-?\d{16}/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const BIG = "\u0000big";

/** Like `JSON.parse`, but a whole number that a `number` cannot hold becomes a `bigint`. */
export function parse(json: string): unknown {
  if (!MAYBE_BIG.test(json)) return JSON.parse(json);
  const marked = json.replace(STRING_OR_NUMBER, (token) =>
    /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? JSON.stringify({ [BIG]: token }) : token,
  );
  return JSON.parse(marked, (_, value: unknown) =>
    typeof value === "object" && value !== null && BIG in value ? BigInt(String(value[BIG])) : value,
  );
}

/**
 * Like `JSON.stringify`, but it writes a `bigint` as a number, a typed array as a list, and raw bytes under the
 * key `bytes` as base64. NaN and infinity throw, where JSON would silently make them `null`.
 */
export function stringify(value: unknown): string {
  return write(value, "the value", 0);
}

function write(value: unknown, key: string, depth: number): string {
  if (typeof value === "number") {
    if (!Number.isFinite(value)) throw new WallwalkError("invalid", `${key} holds ${value}, not a finite number`);
    // Such a number is no longer exact, so it must not pass for an id.
    return Math.abs(value) > Number.MAX_SAFE_INTEGER ? value.toExponential() : String(value);
  }
  if (typeof value === "bigint") return String(value);
  if (typeof value === "string" || typeof value === "boolean") return JSON.stringify(value);
  if (typeof value !== "object" || value === null) return "null";
  if (depth > MAX_DEPTH) throw new WallwalkError("limit", `${key} is nested past the limit of ${MAX_DEPTH} levels`);
  if (key === "bytes" && isRaw(value)) return `"${toBase64(toBytes(value))}"`;
  if (Symbol.iterator in value) {
    return `[${Array.from(value as Iterable<unknown>, (item) => write(item, key, depth + 1)).join()}]`;
  }
  const given = Object.entries(value).filter(([, item]) => item !== undefined);
  return `{${given.map(([name, item]) => `${JSON.stringify(name)}:${write(item, name, depth + 1)}`).join()}}`;
}
