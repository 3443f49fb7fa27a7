import { chunkAddress, explain, readBlueprint, readCatalogue, tableRows } from "wallwalk";

import { counted, listed } from "../words";
import { blaming, type Brought, distinct, loadChunks, named, onlyOne, sort } from "./drop";
import { Game } from "./game";
import { readHeights } from "./heights";
import { isMade, type LocalScene, type Scene, SCENES } from "./scenes";
import { openScript } from "./script";

/** A chunk that is further than this many from all that were opened before is of another place. */
const NEAR = 16;

/** What came of a set of files. */
export interface Opened {
  /** The game to show from now on. */
  game?: Game;
  /** The scene whose game that takes the place of. Without one, it goes on from the present game. */
  scene?: LocalScene;
  /** Whether a save has taken the place of all that stood. */
  isRestored?: boolean;
  blueprints: Map<string, string>;
  /** What to tell the user. */
  notes: string[];
  /** Whether a note says that something fell short. */
  hasWarning?: boolean;
}

/** Makes a new game of the files. The one that is `shown` is never changed, so a bad file loses nothing. */
export async function open(files: Brought[], shown: { game: Game; scene: Scene }): Promise<Opened> {
  const all = await sort(files);
  const opened: Opened = { blueprints: new Map(), notes: [] };
  const skipAllBut = (used: Set<Brought | undefined>) => {
    const skipped = files.filter((file) => !used.has(file));
    if (skipped.length > 0) opened.notes.push(`Skipped ${named(skipped)}.`);
  };
  const scenario = onlyOne(all("scenario"), "scenario");
  if (scenario) {
    const { game, used } = await openScript(scenario, files, all("chunk"));
    skipAllBut(used);
    return { ...opened, game, scene: "files" };
  }

  const [kinds, save, tables] = [onlyOne(all("catalogue"), "catalogue"), onlyOne(all("save"), "save"), all("table")];
  // Beside chunks, a picture is only a picture of them.
  const picture = all("chunk").length > 0 ? undefined : onlyOne(all("picture"), "height map");
  skipAllBut(new Set([kinds, save, picture, ...tables, ...all("chunk"), ...all("blueprint")]));
  const catalogue = kinds && (await readCatalogue(kinds.name, kinds.bytes));
  const heights = picture && (await readHeights(picture));
  const chunks = heights?.chunks ?? all("chunk");
  for (const { name, bytes } of distinct(all("blueprint")))
    opened.blueprints.set(name, await readBlueprint(name, bytes));
  if (!catalogue && !save && chunks.length + tables.length === 0) return opened;

  const present = shown.scene === "live" ? undefined : shown.game;
  // A save holds no ground, so the viewer names each after its scene.
  const home = /^[a-z]+/.exec(save?.name ?? "")?.[0] ?? "";
  if (!catalogue && chunks.length === 0 && isMade(home) && home !== shown.scene) {
    [opened.game, opened.scene] = [Game.of([SCENES[home]]), home];
  } else if (present && !catalogue && !heights && (chunks.length === 0 || adjoins(chunks, present))) {
    opened.game = present.clone();
  } else {
    const own = shown.scene === "files" ? shown.game.ground.filter(({ op }) => op !== "siege" && op !== "offer") : [];
    const ground = chunks.length > 0 ? [] : own.length > 0 ? own : [SCENES[shown.scene === "flat" ? "flat" : "hills"]];
    [opened.game, opened.scene] = [Game.of(ground, catalogue ?? shown.game.catalogue), "files"];
  }
  opened.game.prepare((game) => {
    loadChunks(game, chunks);
    if (chunks.length > 0) opened.notes.push(heights?.note ?? `Loaded ${counted(chunks.length, "chunk file")}.`);
    if (catalogue) opened.notes.push(`${catalogue.name} has ${counted(game.world.catalogue().kinds.length, "kind")}.`);
    if (save) restore(game, save, opened);
    for (const table of tables) buildTown(game, table, opened);
    if (opened.scene === "files") game.begin();
  });
  return opened;
}

/** Whether chunks belong to a game's terrain: they are near chunks that it has loaded, or beside its ground. */
function adjoins(chunks: Brought[], { ground, world }: Game): boolean {
  const addresses = chunks.flatMap(({ name }) => [chunkAddress(name) ?? []]);
  const within = (reach: number, others: (readonly number[])[]) =>
    addresses.some(([x = 0, y = 0]) =>
      others.some(([east = 0, north = 0]) => Math.hypot(x - east, y - north) <= reach),
    );
  const [loaded, held] = [ground.flatMap((op) => (op.op === "load_chunk" ? [op.at] : [])), world.draw.chunks()];
  return within(NEAR, loaded) || (within(Math.SQRT2, held) && !within(0, held));
}

function restore(game: Game, { name, bytes }: Brought, opened: Opened): void {
  const restored = blaming(name, () => game.do({ op: "restore", bytes }));
  if (!restored.ok) throw new Error(`${name}: ${explain(restored.why)}`);
  game.hasWork = opened.isRestored = true;
  const { records = [] } = game.world.pieces({ records: true });
  const astray = records.filter(({ at: [x, y, z], stability }) => {
    const { block } = game.world.block({ at: [x, y, z + 1] });
    return stability === 0 || block === null || block === "solid";
  });
  opened.notes.push(`${name}: ${counted(restored.pieces, "piece")}.`);
  if (2 * astray.length <= records.length) return;
  opened.hasWarning = true;
  opened.notes.push(
    "Most are buried, in the air or off the map. A save holds no ground: open it together with its own.",
  );
}

function buildTown(game: Game, { name, bytes }: Brought, opened: Opened): void {
  const town = game.do({ op: "town", file: name, bytes });
  if (!town.ok) throw new Error(`${name}: ${explain(town.why)}`);
  const { pieces, buildings } = town;
  if (buildings.length === 0) throw new Error(`${name}: there is no row under the header.`);
  const unbuilt = new Map<string, number[]>();
  tableRows(name, bytes).forEach((row, index) => {
    const building = buildings[index];
    if (building && "reason" in building) unbuilt.set(building.reason, [...(unbuilt.get(building.reason) ?? []), row]);
  });
  const causes = Array.from(
    unbuilt,
    ([reason, rows]) => `Row${rows.length > 1 ? "s" : ""} ${listed(rows)}: ${reason}.`,
  );
  const built = buildings.filter((building) => "door" in building).length;
  if (built === 0) throw new Error([`${name}: no building could be built.`, ...causes].join(" "));
  opened.notes.push(
    `${name}: built ${built} of ${counted(buildings.length, "building")}, ${counted(pieces, "piece")}.`,
    ...causes,
  );
  opened.hasWarning ||= causes.length > 0;
}
