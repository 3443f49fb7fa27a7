import { chunkAddress, readDocument } from "wallwalk";

/** Core's own limit for a file. Checking first saves reading one that is far larger. */
const MAX_BYTES = 64 << 20;
/** The most names in one message. */
const MAX_LISTED = 3;

/** A file that the user has brought. */
export interface Brought {
  name: string;
  bytes: Uint8Array;
}

/** Reads the files, but for those that a system or an editor leaves in a folder, such as `._town.csv`. */
export async function bring(all: File[]): Promise<Brought[]> {
  const files = all.filter(({ name }) => all.length === 1 || !/^(\.|~\$|(thumbs\.db|desktop\.ini)$)/i.test(name));
  const large = files.find((file) => file.size > MAX_BYTES);
  if (large) throw new Error(`${large.name}: the file is too large: the limit is ${MAX_BYTES >> 20} MiB`);
  return Promise.all(files.map(async (file) => ({ name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) })));
}

/** Tells what each file is. Fails if none is of a kind that the viewer opens. */
export async function sort(files: Brought[]) {
  const kinds = await Promise.all(files.map(kindOf));
  const all = (kind: (typeof kinds)[number]) => files.filter((_, index) => kinds[index] === kind);
  const skipped = all(undefined);
  if (skipped.length === files.length) {
    const opens = "the viewer opens X_Y_Z.rle chunks, .csv tables, and .json or .yml files";
    throw new Error(`${listed(files) || "These files"}: ${opens}.`);
  }
  const scenario = onlyOne(all("scenario"), "scenario");
  const [chunks, tables, catalogues, blueprints] = [all("chunk"), all("table"), all("catalogue"), all("blueprint")];
  return { chunks, tables, scenario, catalogues, blueprints, skipped };
}

export function onlyOne(files: Brought[], kind: string): Brought | undefined {
  if (files.length > 1) throw new Error(`${listed(files)}: open one ${kind} at a time.`);
  return files[0];
}

/** Fails if two share a name, as those of two folders may: one would hide the other. */
export function distinct(files: Brought[]): Brought[] {
  const seen = new Set<string>();
  for (const { name } of files) {
    if (seen.has(name.toLowerCase())) throw new Error(`Two files are named ${name}: open only one of them.`);
    seen.add(name.toLowerCase());
  }
  return files;
}

export function listed(files: Brought[]): string {
  const names = files.slice(0, MAX_LISTED).map(({ name }) => name);
  return names.join(", ") + (files.length > MAX_LISTED ? ` and ${files.length - MAX_LISTED} more` : "");
}

async function kindOf({ name, bytes }: Brought) {
  if (chunkAddress(name)) return "chunk";
  if (/\.(csv|tsv)$/i.test(name)) return "table";
  if (!/\.(json|ya?ml)$/i.test(name)) return undefined;
  const keys = keysOf(await readDocument(name, bytes));
  if (keys.has("do")) return "scenario";
  const pieces = keys.get("pieces");
  return Array.isArray(pieces) && pieces.some((piece) => keysOf(piece).has("at")) ? "blueprint" : "catalogue";
}

function keysOf(value: unknown): Map<string, unknown> {
  return new Map(Object.entries(Object(value) as object).map(([key, item]) => [key.trim().toLowerCase(), item]));
}
