package test;

import static test.Tests.equal;
import static test.Tests.fails;
import static test.Tests.flatZone;
import static test.Tests.holds;
import static test.Tests.pen;
import static test.Tests.place;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import wallwalk.Admission;
import wallwalk.Claim;
import wallwalk.Direction;
import wallwalk.Entity;
import wallwalk.Event;
import wallwalk.Game;
import wallwalk.Host;
import wallwalk.HostOptions;
import wallwalk.Insertion;
import wallwalk.Outgoing;
import wallwalk.PieceId;
import wallwalk.Place;
import wallwalk.Refusal;
import wallwalk.Request;
import wallwalk.Spawn;
import wallwalk.Voxel;
import wallwalk.Voxels;
import wallwalk.WallwalkException;
import wallwalk.World;
import wallwalk.Zone;

/** The server's side of replication, against core's own replica. */
final class HostTests {
    private HostTests() {}

    private static final String WALL = "\"do\": \"place\", \"kind\": \"wall\", \"at\": [2, 0, 1]";

    /** Lets in the token "ann" as player 7, who has one kit. */
    private static class Shop implements Game {
        final List<Object> heard = new ArrayList<>();
        int kits = 1;

        @Override
        public Admission admit(World world, String token) {
            return token.equals("ann")
                    ? Admission.accept(7, new Spawn(new Place(0, 0, 1)).withGroups(List.of(3L)))
                    : Admission.refuse("who is " + token + "?");
        }

        @Override
        public boolean allow(World world, long player, Request request) {
            return !(request instanceof Request.Place) || kits > 0;
        }

        @Override
        public void done(World world, long player, Request request, PieceId piece) {
            heard.add(request);
            kits -= request instanceof Request.Place && world.piece(piece).owner() == player ? 1 : 0;
        }

        @Override
        public void left(World world, Entity player) {
            heard.add(player.at());
        }
    }

    /** A player at the other end of a perfect link. */
    private static final class Client implements AutoCloseable {
        final Zone replica = new Zone();
        final List<Event> events = new ArrayList<>();
        final Host host;
        final long id;
        boolean isSentAway;
        long now;

        Client(Host host, String token) {
            this.host = host;
            id = host.connect();
            replica.apply("{\"op\": \"join\", \"token\": \"" + token + "\"}");
        }

        /** Makes requests, runs some ticks, and gives the replica's state and notices. */
        String ask(String... requests) {
            Stream.of(requests).forEach(request -> replica.apply("{\"op\": \"request\", " + request + "}"));
            for (int tick = 0; tick < 6; tick++) {
                String update = replica.apply("{\"op\": \"update\", \"now\": " + (now += 50) + "}");
                Matcher send = Pattern.compile("\"send\":\"(.*?)\"").matcher(update);
                if (send.find()) {
                    host.receive(id, Base64.getDecoder().decode(send.group(1)));
                }
                events.addAll(host.tick().events());
                while (host.isSaving()) {
                    Thread.yield();
                }
                for (Outgoing message : host.takeOutgoing()) {
                    if (message.client() == id) {
                        String bytes = Base64.getEncoder().encodeToString(message.bytes());
                        replica.apply("{\"op\": \"receive\", \"bytes\": \"" + bytes + "\"}");
                        isSentAway |= message.isLast();
                    }
                }
            }
            return replica.apply("{\"op\": \"replica\"}");
        }

        @Override
        public void close() {
            replica.close();
        }
    }

    public static void aJoinedZoneTakesNoDirectChange(Zone zone) {
        PieceId wall = Tests.place(zone, "wall", 5, 5, 1);
        Host host = zone.host(new Shop(), new HostOptions().withView(1));
        fails(IllegalStateException.class, "cannot join", () -> zone.apply("{\"op\": \"join\"}"));
        try (Client ann = new Client(host, "ann")) {
            ann.ask();
            Zone joined = ann.replica;
            long before = joined.hash();
            Voxel at = new Voxel(9, 9, 0);
            equal(Refusal.DENIED, joined.damage(wall, 1).getWhy());
            equal(Refusal.DENIED, joined.getEntities().step(7, Direction.values()[0]));
            equal(Refusal.DENIED, joined.getClaims().insert(new Claim(1, at, at, 7)).getWhy());
            List<Runnable> changes = List.of(
                    joined::tick,
                    () -> joined.skipIds(wall, 9),
                    () -> joined.host(new Shop(), new HostOptions()),
                    () -> joined.getLoader().unloadChunk(0, 0),
                    () -> joined.getLoader().insert(List.of(new Insertion(Tests.piece("wall", 9, 9, 1)))));
            changes.forEach(change -> fails(WallwalkException.class, "joined a server", change));
            equal(before, joined.hash());
        }
    }

    public static void theGameAdmitsChargesAndVetoes(Zone zone) {
        Shop shop = new Shop();
        Host host = zone.host(shop, new HostOptions().withView(1).withRates(5, 5, 5, 5).withMaxMessage(1200));
        try (Client stranger = new Client(host, "bob"); Client ann = new Client(host, "ann")) {
            holds(stranger.ask().contains("who is bob?") && stranger.isSentAway, "the stranger");
            ann.ask();
            equal(Map.of(ann.id, 7L), host.players());
            String notices = ann.ask(WALL, WALL.replace("[2", "[3"));
            holds(notices.contains("confirmed") && notices.contains("vetoed"), notices);
            PieceId wall = zone.pieces().get(0);
            equal(List.of(wall), ann.replica.pieces());
            holds(ann.events.contains(new Event.Placed(wall)), ann.events);

            zone.damage(wall, 1);
            ann.ask();
            String piece = "\"piece\": " + wall.key() + ", \"do\": ";
            ann.ask(piece + "\"repair\"", piece + "\"upgrade\", \"material\": \"stone\"",
                    piece + "\"rotate\", \"turns\": 2");
            ann.ask(piece + "\"remove\"", "\"do\": \"step\", \"dir\": \"w\"");
            host.disconnect(ann.id);
            List<Object> expected = List.of(
                    new Request.Place("wall", new Voxel(2, 0, 1), 0, "wood", null), new Request.Repair(wall),
                    new Request.Upgrade(wall, "stone"), new Request.Rotate(wall, 2), new Request.Remove(wall),
                    new Request.Step(Direction.WEST), new Place(-1, 0, 1));
            equal(expected, shop.heard);
            holds(zone.metrics().values().get("wallwalk_sent_bytes_total") > 0, zone.metrics());
        }
    }

    public static void theGameSetsDamageTalksAndKeepsItsBytes(Zone zone) {
        PieceId wall = Tests.place(zone, "wall", 2, 0, 1);
        zone.configure(new wallwalk.Rules().withAttack(true));
        Shop shop = new Shop() {
            @Override
            public int damage(World world, long player, PieceId piece, int usual) {
                return kits * usual;
            }

            @Override
            public byte[] heard(World world, long player, byte[] message) {
                kits = message.length;
                return message;
            }

            @Override
            public void remember(long player, byte[] bytes) {
                kits = bytes.length == 0 ? 1 : bytes[0];
            }

            @Override
            public byte[] keep(long player) {
                return new byte[] {(byte) kits};
            }
        };
        Host host = zone.host(shop, new HostOptions().withView(1).withOtherRates(9, 9, 9));
        try (Client ann = new Client(host, "ann"); Client again = new Client(host, "ann")) {
            ann.ask();
            ann.replica.apply("{\"op\": \"say\", \"text\": \"axe\"}");
            holds(ann.ask("\"do\": \"attack\", \"piece\": 1").contains("YXhl"), "the reply");
            equal(List.of(225, new Request.Attack(wall)), List.of(zone.piece(wall).hp(), shop.heard.get(0)));
            host.disconnect(ann.id);
            shop.kits = 0;
            again.ask();
            equal(3, shop.kits);
            host.say(7, new byte[] {1});
            holds(again.ask().contains("AQ=="), "the message");
            host.ban(7, true);
            holds(again.ask().contains("banned"), "the ban");
        }
    }

    public static void aHookThatUsesOrClosesItsZoneCountsAsANo(Zone zone) {
        java.util.logging.Logger log = java.util.logging.Logger.getLogger("wallwalk");
        List<String> logged = new ArrayList<>();
        log.setFilter(entry -> !logged.add(entry.getThrown().getMessage()));
        List<World> kept = new ArrayList<>();
        Host host = zone.host(new Shop() {
            @Override
            public boolean allow(World world, long player, Request request) {
                kept.add(world);
                fails(IllegalStateException.class, "hook", zone::close);
                return zone.pieceCount() == 0;
            }
        }, new HostOptions());
        try (Client ann = new Client(host, "ann")) {
            ann.ask();
            holds(ann.ask(WALL).contains("vetoed"), "the notices");
        } finally {
            log.setFilter(null);
        }
        equal(List.of("a game's hook cannot use the zone that is calling it"), logged);
        fails(IllegalStateException.class, "closed", kept.get(0)::pieceCount);
    }

    public static void aWrongOptionLosesNothingAndAZoneHasOneHost(Zone zone) {
        pen(zone);
        fails(WallwalkException.class, "view", () -> zone.host(new Shop(), new HostOptions().withView(0)));
        fails(WallwalkException.class, "cannot open", () ->
                zone.host(new Shop(), new HostOptions().withDatabase(Tests.checkout)));
        HostOptions options = new HostOptions().withTicksPerSecond(10).withMaxPlayers(1);
        Host host = zone.host(new Shop(), options.withBytesPerTick(4096).withChunkBytesPerTick(4096));
        equal(4, zone.pieceCount());
        fails(IllegalStateException.class, "another", () -> zone.host(new Shop(), options));
        fails(IllegalStateException.class, "Host.tick", zone::tick);
        fails(IllegalStateException.class, "Host.tick", zone::takeEvents);

        host.receive(host.connect(), new byte[] {-1, -1, -1});
        host.kick(host.connect(), "bye");
        host.connect();
        equal(List.of(true, true, true), host.stop().stream().map(Outgoing::isLast).toList());
    }

    public static void whatWasBuiltIsThereAfterARestart() throws IOException {
        Path folder = Files.createTempDirectory("wallwalk-test");
        HostOptions options = new HostOptions().withDatabase(folder.resolve("world.db"));
        try {
            try (Zone zone = flatZone(); Client ann = new Client(zone.host(new Shop(), options), "ann")) {
                ann.ask();
                holds(ann.ask(WALL).contains("confirmed"), "the notices");
                place(zone, "block", 9, 9, 1);
                ann.host.save();
                holds(zone.metrics().values().get("wallwalk_save_seconds_count") > 0, zone.metrics());
            }
            try (Zone zone = new Zone()) {
                Voxel origin = new Voxel(0, 0, 0);
                zone.getLoader().load(new Voxels(origin, origin, Voxels.Order.ZXY, new int[] {2}));
                fails(IllegalStateException.class, "pending", () -> zone.host(new Shop(), options));
                zone.getLoader().unloadChunk(0, 0);
                zone.tick();
                fails(WallwalkException.class, "other terrain", () -> zone.host(new Shop(), options));
                zone.host(new Shop(), options.withAcceptTerrain(true));
                equal(2, zone.pieceCount());
            }
            try (Zone zone = flatZone()) {
                zone.host(new Shop(), options);
                equal(List.of("wall", "block"),
                        zone.pieces().stream().map(id -> zone.piece(id).kind()).toList());
            }
        } finally {
            Stream.of(folder.toFile().listFiles()).forEach(java.io.File::delete);
            Files.delete(folder);
        }
    }
}
