package test;

import static test.Tests.equal;
import static test.Tests.fails;
import static test.Tests.flatZone;
import static test.Tests.holds;
import static test.Tests.pen;
import static test.Tests.place;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import wallwalk.Access;
import wallwalk.Block;
import wallwalk.Blueprint;
import wallwalk.Built;
import wallwalk.Catalogue;
import wallwalk.ChunkAddress;
import wallwalk.Elements;
import wallwalk.Event;
import wallwalk.Fire;
import wallwalk.Flood;
import wallwalk.Insertion;
import wallwalk.Kind;
import wallwalk.Material;
import wallwalk.Matter;
import wallwalk.Ops;
import wallwalk.PieceId;
import wallwalk.Place;
import wallwalk.Placement;
import wallwalk.Point;
import wallwalk.Refusal;
import wallwalk.Site;
import wallwalk.Spawn;
import wallwalk.Stance;
import wallwalk.Statement;
import wallwalk.Terrain;
import wallwalk.Tick;
import wallwalk.Tile;
import wallwalk.Town;
import wallwalk.TownOptions;
import wallwalk.Voxel;
import wallwalk.Voxels;
import wallwalk.WallwalkException;
import wallwalk.Zone;
import wallwalk.ZoneOptions;

/** Terrain, catalogues, the elements, blueprints and towns. */
final class WorldTests {
    private WorldTests() {}

    public static void terrainComesFromArraysAndPatches(Zone zone) {
        Terrain terrain = zone.getTerrain();
        terrain.setPalette(List.of(0), List.of(-2), List.of());
        Voxel low = new Voxel(100, 0, 0);
        Voxel high = new Voxel(101, 0, 1);
        terrain.load(new Voxels(low, high, Voxels.Order.XYZ, new int[] {7, 7, 0, -2}, new byte[] {-56, -56, 0,
                -56}, 200));
        equal(new Block(Matter.WATER, 1, -2), zone.block(high).orThrow());
        holds(zone.takeEvents().get(0) instanceof Event.TerrainChanged, "the first event");
        terrain.edit(high, high, new Block(Matter.LAVA, 0.2)).orThrow();
        equal(new Block(Matter.LAVA, 0.2), zone.block(high).orThrow());
        terrain.unload(new Tile(100, 0), new Tile(101, 0));
        equal(Refusal.UNLOADED, zone.block(low).getWhy());
        holds(zone.takeEvents().stream().anyMatch(Event.Unloaded.class::isInstance), "the events");

        // A chunk of one column and two voxels, solid under air.
        ChunkAddress at = new ChunkAddress(200, 0, 0);
        terrain.loadChunk(at, new byte[] {2, 1, 2, 2, 1, 0, 1, -1, 1, 1, 0, 1}, 4);
        equal(5L, terrain.patch(at, new byte[] {1, 2, -1}, 4).orThrow());
        equal(Matter.SOLID, zone.block(new Voxel(200, 0, 1)).orThrow().matter());
        equal(Refusal.STALE, terrain.patch(at, new byte[] {1, 2, -1}, 4).getWhy());
        equal(5L, zone.chunkRevision(at));
        equal(null, zone.chunkRevision(new ChunkAddress(201, 0, 0)));
    }

    public static void editedTerrainIsEncodedForAnotherZone(Zone zone) {
        Voxel origin = new Voxel(0, 0, 0);
        Voxel pool = new Voxel(3, 5, 0);
        zone.getTerrain().edit(pool, pool, new Block(Matter.WATER, 1)).orThrow();
        byte[] chunk = zone.encodeTerrain(origin, new Voxel(7, 7, 3)).orThrow();
        try (Zone other = new Zone()) {
            other.getTerrain().loadChunk(new ChunkAddress(0, 0, 0), chunk, 0);
            equal(new Block(Matter.WATER, 1), other.block(pool).orThrow());
            equal(List.of(true, false),
                    List.of(other.isLoaded(new Tile(7, 7)), other.isLoaded(new Tile(8, 7))));
            equal(Refusal.UNLOADED, other.encodeTerrain(origin, new Voxel(8, 8, 3)).getWhy());
        }
        fails(WallwalkException.class, "square", () -> zone.encodeTerrain(origin, pool));
        fails(WallwalkException.class, "", () -> zone.isLoaded(new Tile(Integer.MIN_VALUE, 0)));
    }

    public static void aBlockKeepsItsIdThroughEncoding(Zone zone) {
        Voxel origin = new Voxel(0, 0, 0);
        Block road = new Block(Matter.SOLID, 1, -7);
        zone.getTerrain().edit(origin, origin, road).orThrow();
        try (Zone other = new Zone()) {
            byte[] chunk = zone.encodeTerrain(origin, new Voxel(7, 7, 3)).orThrow();
            other.getTerrain().loadChunk(new ChunkAddress(0, 0, 0), chunk, 0);
            equal(road, other.block(origin).orThrow());
        }
    }

    public static void recordsAreAsEachPieceReadsAndMirrorIntoAnotherZone(Zone zone) {
        PieceId door = zone.place(new Placement("door", new Voxel(-3, -5, 1)).withTurns(3).withOwner(-2L)
                .withId(new PieceId(-9))).orThrow().id();
        zone.setAccess(door, Access.OWNER).orThrow();
        zone.setOpen(door, true).orThrow();
        zone.damage(door, 40).orThrow();
        zone.getFire().ignite(door).orThrow();
        Placement floor = new Placement("floor", new Voxel(4, 4, -9)).withMaterial("stone").withProtected(true);
        zone.insert(new Insertion(floor).withStability(0.475)).orThrow();
        zone.place(new Placement("block", new Voxel(9, 9, 9)).withAnchored(true)).orThrow();
        equal(zone.pieces().stream().map(zone::piece).toList(), zone.records());
        equal(List.of(zone.piece(door)), zone.recordsIn(new Voxel(-3, -5, 1), new Voxel(-3, -5, 1)));
        try (Zone mirror = new Zone()) {
            mirror.getTerrain().flat(1, new Tile(-32, -32), new Tile(31, 31));
            zone.records().forEach(piece -> mirror.state(Statement.of(piece)).orThrow());
            equal(zone.records(), mirror.records());
        }
    }

    public static void aSaveHoldsTheEntities(Zone zone) {
        zone.getEntities().spawn(7, new Spawn(new Place(2, 2, 1))).orThrow();
        try (Zone other = new Zone()) {
            other.restore(zone.save());
            equal(zone.getEntities().all(), other.getEntities().all());
        }
    }

    public static void aCatalogueIsReadOrItsFaultNamed() throws IOException {
        Catalogue own = Catalogue.read(Tests.checkout.resolve("golden/scenarios/pieces.yml"));
        try (Zone zone = new Zone(new ZoneOptions().withCatalogue(own))) {
            holds(zone.kinds().contains(new Kind("hatch", "wood", 50, true, true, true)), zone.kinds());
            Material wood = new Material("wood", 0.125, 0.2, 0.1, 10, 600, 0, 0, List.of("thatch", "stone", "metal"));
            holds(zone.materials().contains(wood), zone.materials());
            try (Zone client = new Zone(new ZoneOptions().withCatalogue(zone.catalogue()))) {
                equal(zone.kinds(), client.kinds());
            }
        }
        Catalogue wrong = new Catalogue("mine.yml", "peices: []".getBytes(StandardCharsets.UTF_8));
        fails(WallwalkException.class, "mine.yml", () ->
                new Zone(new ZoneOptions().withCatalogue(wrong)).close());
    }

    public static void deepNestingDoesNotOverflowAJavaThreadsStack(Zone zone) {
        for (int depth : new int[] {30, 60, 120, 250, 500, 100_000}) {
            String lists = "[".repeat(depth) + "]".repeat(depth);
            String batches = "{\"op\": \"batch\", \"do\": [".repeat(depth) + "]}".repeat(depth);
            fails(WallwalkException.class, "", () -> zone.apply(batches));
            for (String text : List.of("pieces: " + lists, "{\"pieces\": " + lists + "}", "- ".repeat(depth))) {
                byte[] file = text.getBytes(StandardCharsets.UTF_8);
                ZoneOptions options = new ZoneOptions().withCatalogue(new Catalogue("deep", file));
                fails(WallwalkException.class, "deep", () -> new Zone(options).close());
                fails(WallwalkException.class, "", () ->
                        zone.build(Blueprint.of(file), new Site(new Tile(0, 0))));
                fails(WallwalkException.class, "", () -> zone.apply(new Ops.Offer().withBytes(file)));
                fails(WallwalkException.class, "", () ->
                        zone.apply(new Ops.CheckBlueprint(new Tile(0, 0)).withBytes(file)));
            }
        }
    }

    public static void aRoofedPenIsADryRoom(Zone zone) {
        Elements elements = zone.getElements();
        Point inside = new Point(0.5, 0.5, 2);
        pen(zone);
        holds(elements.room(inside, 100).orThrow().leak() != null, "a pen under open sky");
        place(zone, "roof", 0, 0, 4);
        equal(4, elements.room(inside, 100).orThrow().tiles().size());
        equal(true, elements.shelter(inside).orThrow());
        equal(false, elements.shelter(new Stance(new Place(5, 0, 1))).orThrow());
        equal(false, elements.waterPasses(new Voxel(1, 0, 1), new Voxel(2, 0, 1)).orThrow());
        Flood flood = elements.flood(new Voxel(0, 0, 1), 3, 99,
                List.of(new Voxel(1, 1, 2), new Voxel(2, 0, 1))).orThrow();
        equal(List.of(8, false, List.of(true, false)), List.of(flood.voxels(), flood.hitBudget(), flood.wet()));
        holds(flood.runs().contains(new Flood.Run(new Tile(1, 1), 1, 3)), flood);
    }

    public static void fireBurnsUntilItIsPutOut(Zone zone) {
        Fire fire = zone.getFire();
        PieceId block = place(zone, "block", 0, 0, 1);
        zone.takeEvents();
        fire.ignite(block).orThrow();
        equal(List.of(block), fire.burning());
        equal(1, fire.rain());
        equal(List.of(new Event.Ignited(block), new Event.PutOut(block)), zone.takeEvents());
        fire.ignite(block);
        equal(1, fire.douse(List.of(new Voxel(0, 0, 1))));
        fire.ignite(block);
        equal(1, Stream.generate(zone::tick).limit(200).mapToInt(Tick::burnt).sum());
    }

    public static void aBlueprintIsBuiltAndCaptured(Zone zone) {
        Site site = new Site(new Tile(0, 0)).withTurns(1).withOwner(4).withProtected(false).withFootings(true);
        Built house = zone.build(Blueprint.named("house"), site).orThrow();
        equal(zone.pieceCount(), house.pieces().size());
        holds(!house.spots().isEmpty(), house);
        for (Place spot : house.spots().values()) {
            holds(zone.walker().path(house.entrances().get(0), spot).orThrow().isFound(), spot);
        }
        byte[] kept = zone.capture("mine", new Voxel(-20, -20, -5), new Voxel(20, 20, 20)).toBytes();
        try (Zone other = flatZone()) {
            Built copy = other.build(Blueprint.of(kept), new Site(new Tile(-8, -8))).orThrow();
            equal(house.pieces().size(), copy.pieces().size());
        }
    }

    public static void aTownTellsOfEachRow(Zone zone) {
        byte[] table = """
                x,y,floor_z,length,width,bearing_deg,storeys,function,wall,roof,door_dx,door_dy
                0,0,1,12,8,20,2,house,plaster,thatch,0,-1
                500,0,1,12,8,0,1,house,stone,tile,0,-1
                """.getBytes(StandardCharsets.UTF_8);
        TownOptions options = new TownOptions().withOwner(3).withProtected(true);
        Town town = zone.buildTown(table, options.withMaterials(Map.of("plaster", "stone")));
        equal(zone.pieceCount(), town.pieces());
        Town.Building house = (Town.Building) town.buildings().get(0);
        holds(zone.walker().path(house.street(), house.storeys().get(1)).orThrow().isFound(), house);
        holds(zone.piece(house.door()).isProtected(), house);
        equal("unloaded", ((Town.Unbuilt) town.buildings().get(1)).why());
    }
}
