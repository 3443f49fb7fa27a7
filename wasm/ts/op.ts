import type { Operations } from "./api.js";

type SnakeCase<Name> = Name extends `${infer First}${infer Rest}`
  ? `${First extends Lowercase<First> ? First : `_${Lowercase<First>}`}${SnakeCase<Rest>}`
  : "";
type ByName = { [Method in keyof Operations as SnakeCase<Method>]: Operations[Method] };
type Arguments<Name extends OpName> = Parameters<ByName[Name]> extends [] ? unknown : Parameters<ByName[Name]>[0] & {};

/** An operation's name, as the key `op` gives it. */
export type OpName = keyof ByName;
/** An operation as data: what `apply` takes, and what a scenario lists. */
export type Op<Name extends OpName = OpName> = { [Each in Name]: { op: Each } & Arguments<Each> }[Name];
/** The answer to an operation. */
export type Answer<Name extends OpName = OpName> = { [Each in Name]: ReturnType<ByName[Each]> }[Name];
