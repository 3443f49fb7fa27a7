/// <reference lib="esnext.disposable" preserve="true" />
export * from "./api.js";
export type { Contents } from "./bytes.js";
export { connect, type Connection, isPredicted } from "./connect.js";
export { CHUNK_SIZE, materialColour, stabilityColour, strainColour } from "./draw.js";
export type { Colour, Draw, Figure, Mesh, TerrainMesh } from "./draw.js";
export { type ErrorKind, WallwalkError } from "./error.js";
export type { Catalogue, Entry, Scenario } from "./files.js";
export { chunkAddress, readBlueprint, readCatalogue, readDocument, readScenario, tableRows } from "./files.js";
export { type Admission, type Channel, type Game, host, type Hosting, type HostOptions } from "./host.js";
export { parse, stringify } from "./json.js";
export { explain, init, type InitOptions, refusal, type WasmSource } from "./module.js";
export type * from "./op.js";
export * from "./values.js";
export { World } from "./world.js";
