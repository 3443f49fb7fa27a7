import type { BuildOperations } from "./ops/build.js";
import type { ElementOperations } from "./ops/elements.js";
import type { PieceOperations } from "./ops/pieces.js";
import type { SightOperations } from "./ops/sight.js";
import type { SyncOperations } from "./ops/sync.js";
import type { TerrainOperations } from "./ops/terrain.js";
import type { WalkOperations } from "./ops/walk.js";
import type { WorldOperations } from "./ops/world.js";
import type { ZoneOperations } from "./ops/zone.js";

/** Every operation, as a method. `load_chunk` is `loadChunk`; the keys of arguments and answers keep their spelling. */
export interface Operations
  extends
    BuildOperations,
    ElementOperations,
    PieceOperations,
    SightOperations,
    SyncOperations,
    TerrainOperations,
    WalkOperations,
    WorldOperations,
    ZoneOperations {}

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
