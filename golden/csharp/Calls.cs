using System;
using System.Linq;
using System.Text.Json.Nodes;
using Wallwalk;

/// <summary>The typed call for each op. Every argument is read before the call is made.</summary>
internal sealed class Calls(WallwalkWorld world, Arguments a, Answers answer)
{
    private const string Placing = "kind at turns yaw material owner anchored protected";
    private const string Who = "body mover";
    private const string Goal = "to beside piece see range eye";

    private string Kind => a.Get<string>("kind");
    private ulong Id => a.Get<ulong>("id");
    private ulong? By => a.Maybe<ulong>("by");

    public JsonNode Make(string op) =>
        Pieces(op) ?? World(op) ?? Terrain(op) ?? Walking(op) ?? Senses(op) ?? Elements(op) ?? Plans(op) ?? Zone(op)
        ?? throw new UnfitException();

    private JsonNode? Pieces(string op) => op switch
    {
        "place" when a.Only($"{Placing} by as") => answer.Whole(world.Place(Kind, a.Voxel("at"), a.Yaw, a.Placing)),
        "check" when a.Only($"{Placing} by") => answer.Whole(world.Check(Kind, a.Voxel("at"), a.Yaw, a.Placing)),
        "insert" when a.Only($"{Placing} as id grounded hp open access") => answer.Whole(world.Insert(
            Kind, a.Voxel("at"), a.Yaw, a.Placing, a.Has("id") ? new PieceId(Id) : null, a.Maybe<bool>("grounded") ?? false,
            a.Maybe<uint>("hp"), a.Maybe<bool>("open") ?? false, a.Has("access") ? a.Word<Access>("access") : default)),
        "remove" when a.Only("piece by") => answer.Whole(world.Remove(a.Piece(), By)),
        "rotate" when a.Only("piece turns by") && a.Has("turns") => answer.Whole(world.Rotate(a.Piece(), a.Yaw, By)),
        "damage" when a.Only("piece hp by") => answer.Whole(world.Damage(a.Piece(), a.Get<uint>("hp"), By)),
        "repair" when a.Only("piece hp by") => answer.Whole(world.Repair(a.Piece(), a.Maybe<uint>("hp"), By)),
        "upgrade" when a.Only("piece material by") => answer.Whole(world.Upgrade(a.Piece(), a.Get<string>("material"), By)),
        "door" when a.Only("piece open access by") => answer.Whole(
            world.SetDoor(a.Piece(), a.Maybe<bool>("open"), a.Has("access") ? a.Word<Access>("access") : null, By)),
        "protect" when a.Only("piece protected") => answer.Whole(world.Protect(a.Piece(), a.Maybe<bool>("protected") ?? true)),
        "piece" when a.Only("piece") => answer.Whole(world.Piece(a.Piece())),
        "pieces" when a.Only("") => answer.Key(op, world.Pieces()),
        "pieces" when a.Only("from to") => answer.Key(op, world.PiecesIn(a.Voxel("from"), a.Voxel("to"))),
        "pieces" when a.Only("at radius") => answer.Key(op, world.PiecesNear(a.Point("at"), a.Get<double>("radius"))),
        "pieces" when a.Only("building") => answer.Key(op, world.Building(a.Piece("building"))),
        "would_fall" when a.Only("piece") => answer.Key("pieces", world.WouldFall(a.Piece())),
        _ => null,
    };

    private JsonNode? World(string op) => op switch
    {
        "tick" when a.Only("n") => answer.Key("fell", world.Tick(a.Maybe<uint>("n") ?? 1)),
        "hash" when a.Only("") => answer.Key(op, world.StateHash()),
        "hash" when a.Only("chunk") && a.List<int>("chunk") is [var x, var y] => answer.Key(op, world.ChunkHash(x, y)),
        "catalogue" when a.Only("") => answer.Whole(new { Kinds = world.Kinds(), Materials = world.Materials() }),
        "cells" when a.Only("") => Cells(),
        "save" when a.Only("") => answer.Key("bytes", Convert.ToBase64String(world.Save())),
        "restore" when a.Only("file") => answer.After(() => world.Restore(a.Bytes)),
        "events" when a.Only("") => answer.Key(op, world.TakeEvents()),
        "settings" when a.Only("collapse_budget fire_budget damage_weakens falling_damage mirror") => answer.Whole(
            world.Settings(a.Maybe<uint>("collapse_budget"), a.Maybe<uint>("fire_budget"), a.Maybe<bool>("damage_weakens"),
                a.Maybe<bool>("falling_damage"), a.Maybe<bool>("mirror"))),
        "body" when a.Only("name height width wade slope built_step drop climbs") => answer.Key(op,
            a.Bodies[a.Text("name")?.Trim().ToLowerInvariant().Replace('-', '_') ?? " "] = world.RegisterBody(
                a.Maybe<double>("height"), a.Maybe<int>("width"), a.Maybe<double>("wade"), a.Maybe<double>("slope"),
                a.Maybe<double>("built_step"), a.Maybe<double>("drop"), a.Maybe<bool>("climbs"), a.Text("name"))),
        _ => null,
    };

    private JsonNode? Terrain(string op) => op switch
    {
        "flat" when a.Only("height from to") =>
            answer.After(() => world.Terrain.Flat(a.Get<double>("height"), a.Tile("from"), a.Tile("to"))),
        "load_chunk" when a.Only("at revision file") =>
            answer.After(() => world.Terrain.LoadChunk(a.Address("at"), a.Bytes, a.Maybe<ulong>("revision") ?? 0)),
        "patch" when a.Only("at revision file") =>
            answer.Key("revision", world.Terrain.Patch(a.Address("at"), a.Bytes, a.Maybe<ulong>("revision") ?? 0)),
        "load_box" when a.Only("from to blocks") && a.Has("blocks") =>
            answer.After(() => world.Terrain.LoadBox(a.Voxel("from"), a.Voxel("to"), a.List<uint>("blocks"))),
        "palette" when a.Only("air water lava") =>
            answer.After(() => world.Terrain.SetPalette(a.List<uint>("air"), a.List<uint>("water"), a.List<uint>("lava"))),
        "terrain" when a.Only("from to block fill") => answer.Whole(world.Terrain.Edit(
            a.Voxel("from"), a.Voxel(a.Has("to") ? "to" : "from"), a.Word<Matter>("block"), a.Maybe<double>("fill") ?? 1)),
        "unload" when a.Only("from to") => answer.After(() => world.Terrain.Unload(a.Tile("from"), a.Tile("to"))),
        "block" when a.Only("at") => answer.Key(op, world.Terrain.MatterAt(a.Voxel("at"))),
        "demo_ground" when a.Only("seed pieces") =>
            answer.After(() => world.Terrain.GenerateDemo(a.Maybe<ulong>("seed") ?? 1, a.Maybe<uint>("pieces") ?? 2000)),
        _ => null,
    };

    private JsonNode? Walking(string op) => op switch
    {
        "step" when a.Only($"from dir {Who}") =>
            a.Walker().Step(a.Place("from"), a.Word<Direction>("dir"), out var to) is var why && why == Refusal.None
                ? answer.Direct(why, ("ok", true), ("to", to))
                : answer.Direct(why, ("ok", false)),
        "ground" when a.Only($"at {Who}") && a.Walker().Ground(a.Place("at"), out var to) is var why =>
            answer.Direct(why, ("to", why == Refusal.None ? to : null)),
        "surfaces" when a.Only($"at {Who}") => Surfaces(a.Walker(), a.Tile("at")),
        "path" when a.Only($"from to {Who}") => Path(a.Walker(), a.Place("from"), a.Place("to")),
        "path" when a.Only($"from break budget partial {Goal} {Who}") =>
            answer.Whole(a.Walker().Plan(a.Place("from"), a.Goal, a.Searching)),
        "search" when a.Only($"as from break budget partial {Goal} {Who}") =>
            answer.Key("why", a.Walker().Begin(a.Get<string>("as"), a.Place("from"), a.Goal, a.Searching)),
        "advance" when a.Only("search work") => answer.Whole(world.Walker().Advance(a.Get<string>("search"), a.Get<uint>("work"))),
        "cancel_search" when a.Only("search") => answer.Key("ok", world.Walker().Cancel(a.Get<string>("search"))),
        "flow" when a.Only($"from break budget {Goal} {Who}") => answer.Whole(a.Walker().Flow(a.Places("from"), a.Goal, a.Searching)),
        "reachable" when a.Only($"from cost break budget {Who}") =>
            answer.Whole(a.Walker().Reachable(a.Place("from"), a.Get<double>("cost"), a.Searching)),
        "check_path" when a.Only($"steps {Who}") => answer.Key("step", a.Walker().FirstBadStep(a.Places("steps"))),
        "nearest" when a.Only($"at radius {Who}") => answer.Key("to", a.Walker().Nearest(a.Place("at"), a.Maybe<uint>("radius") ?? 8)),
        _ => null,
    };

    private JsonNode? Senses(string op) => op switch
    {
        "sight" when a.Only("from to") && world.Senses.Sight(a.Point("from"), a.Point("to")) is var sight =>
            answer.Direct(sight == Sight.Unloaded ? Refusal.Unloaded : Refusal.None, ("clear", sight == Sight.Clear)),
        "sight_many" when a.Only("rays") => SightMany(a.Rays),
        "raycast" when a.Only("from to stop_at include_end") => answer.Whole(world.Senses.Raycast(
            a.Point("from"), a.Point("to"), a.Has("stop_at") ? a.Word<StopAt>("stop_at") : default, a.Maybe<bool>("include_end") ?? false)),
        "body_sight" when a.Only("from to body target_body") =>
            answer.Key("clear", world.Senses.BodySight(a.Place("from"), a.Place("to"), a.Body(), a.Body("target_body"))),
        "ghost" when a.Only("kind from toward turns yaw material owner by") =>
            answer.Whole(world.Senses.Ghost(Kind, a.Point("from"), a.Axes("toward"), a.Yaw, a.Placing)),
        "blast" when a.Only("at radius damage edge_damage") => answer.Whole(
            world.Senses.Blast(a.Point("at"), a.Get<double>("radius"), a.Get<uint>("damage"), a.Maybe<uint>("edge_damage") ?? 0)),
        "perception" when a.Only("ticks max_pairs") =>
            answer.Whole(world.Senses.Perception(a.Maybe<uint>("ticks"), a.Maybe<uint>("max_pairs"))),
        _ => null,
    };

    private JsonNode? Elements(string op) => op switch
    {
        "shelter" when a.Only("at") => answer.Key("sheltered", world.Elements.IsSheltered(a.Point("at"))),
        "shelter" when a.Only("place body") => answer.Key("sheltered", world.Elements.IsBodySheltered(a.Place("place"), a.Body())),
        "room" when a.Only("at max_tiles") => answer.Whole(world.Elements.Room(a.Point("at"), a.Maybe<uint>("max_tiles"))),
        "flood" when a.Only("from level probe budget list") => answer.Whole(world.Elements.Flood(a.Voxel("from"),
            a.Get<double>("level"), a.Has("probe") ? a.Voxels("probe") : [], a.Maybe<uint>("budget"), a.Maybe<bool>("list") ?? false)),
        "water_passes" when a.Only("from to") => answer.Key("passes", world.Elements.WaterPasses(a.Voxel("from"), a.Voxel("to"))),
        "ignite" when a.Only("piece") => answer.Whole(world.Elements.Ignite(a.Piece())),
        "douse" when a.Only("voxels") => answer.Key("out", world.Elements.Douse(a.Voxels("voxels"))),
        "rain" when a.Only("") => answer.Key("out", world.Elements.Rain()),
        "burning" when a.Only("") => answer.Key("pieces", world.Elements.Burning()),
        _ => null,
    };

    private JsonNode? Plans(string op) => op switch
    {
        "blueprint" when a.Only("name at turns yaw owner protected footings")
            && new WallwalkSite(a.Maybe<ulong>("owner"), a.Maybe<bool>("protected") ?? false, a.Maybe<bool>("footings") ?? true) is var site =>
            answer.Whole(a.Size("at") == 2
                ? world.Plans.PlaceOnGround(a.Get<string>("name"), a.Tile("at"), a.Yaw, site)
                : world.Plans.Place(a.Get<string>("name"), a.Voxel("at"), a.Yaw, site)),
        "capture" when a.Only("name from to") =>
            answer.Key("text", world.Plans.Capture(a.Get<string>("name"), a.Voxel("from"), a.Voxel("to"))),
        "town" when a.Only("file owner protected") =>
            answer.Key("buildings", world.Plans.Town(a.Bytes, a.Maybe<ulong>("owner"), a.Maybe<bool>("protected") ?? false)),
        "demo_castle" when a.Only("seed pieces at") => answer.Whole(world.Plans.DemoCastle(a.Maybe<uint>("pieces") ?? 2000,
            a.Has("at") ? a.Tile("at") : new(-world.Origin.X, -world.Origin.Z), a.Maybe<ulong>("seed") ?? 1)),
        "siege" when a.Only("pieces mobs destroy_per_second seed fire") => answer.Whole(world.Plans.Siege(a.Maybe<uint>("pieces"),
            a.Maybe<uint>("mobs"), a.Maybe<uint>("destroy_per_second"), a.Maybe<ulong>("seed"), a.Maybe<bool>("fire"))),
        "siege_tick" when a.Only("n") => answer.Whole(world.Plans.SiegeTick(a.Maybe<uint>("n") ?? 1)),
        _ => null,
    };

    private JsonNode? Zone(string op) => op switch
    {
        "spawn" when a.Only("id at body groups opens_doors") => answer.Whole(
            world.Zone.Spawn(Id, a.Place("at"), a.Body(), a.List<ulong>("groups"), a.Maybe<bool>("opens_doors") ?? true)),
        "despawn" when a.Only("id") => answer.Whole(world.Zone.Despawn(Id)),
        "entity" when a.Only("id") => answer.Whole(world.Zone.Entity(Id)),
        "entities" when a.Only("") => answer.Key(op, world.Zone.Entities()),
        "entities" when a.Only("from to") => answer.Key(op, world.Zone.Entities(a.Voxel("from"), a.Voxel("to"))),
        "move" when a.Only("id dir") => answer.Whole(world.Zone.Step(Id, a.Word<Direction>("dir"))),
        "move" when a.Only("id path") => answer.Whole(world.Zone.Walk(Id, a.Places("path"))),
        "move" when a.Only("id to") => answer.Whole(world.Zone.Teleport(Id, a.Place("to"))),
        "order" when a.Only("id") => answer.Whole(world.Zone.Halt(Id)),
        "order" when a.Only($"id break damage step_ticks attack_ticks budget crowd {Goal}") => answer.Whole(world.Zone.Order(
            Id, a.Goal, a.Maybe<double>("break"), a.Maybe<uint>("damage"), a.Maybe<uint>("step_ticks"), a.Maybe<uint>("attack_ticks"),
            a.Maybe<uint>("budget"), a.Maybe<bool>("crowd"))),
        "claim" when a.Only("from to owner") => answer.Key(op, a.Size("from") == 2
            ? world.Zone.Claim(a.Tile("from"), a.Tile("to"), a.Get<ulong>("owner"))
            : world.Zone.Claim(a.Voxel("from"), a.Voxel("to"), a.Get<ulong>("owner"))),
        "unclaim" when a.Only("claim") => answer.Whole(world.Zone.Unclaim(a.Get<ulong>("claim"))),
        "claims" when a.Only("") => answer.Key(op, world.Zone.Claims()),
        "rules" when a.Only("must_see keep_apart search_delay searches_per_tick search_period") => answer.Whole(world.Zone.Rules(
            a.Maybe<bool>("must_see"), a.Maybe<bool>("keep_apart"), a.Maybe<uint>("search_delay"), a.Maybe<uint>("searches_per_tick"),
            a.Maybe<uint>("search_period"))),
        _ => null,
    };

    private JsonNode Cells()
    {
        var turned = Enumerable.Range(0, 4).Select(turns => world.Cells(turns * Math.PI / 2)).ToArray();
        static int[] Row(WallwalkCell it) => [it.Offset.X, it.Offset.Z, it.Offset.Y, it.Fill, (int)it.Edges];
        return answer.Key("cells", turned[0].Keys.ToDictionary(kind => kind, kind => turned.Select(all => all[kind].Select(Row))));
    }

    private JsonNode Surfaces(WallwalkWalker walker, Tile tile)
    {
        walker.Surfaces(tile, [], out var count);
        var found = new Surface[count];
        var why = walker.Surfaces(tile, found, out _);
        return answer.Direct(why, ("heights", found.Select(it => it.Height)), ("exits", found.Select(it => it.Exits)));
    }

    private JsonNode Path(WallwalkWalker walker, Point from, Point to)
    {
        var steps = new Point[64];
        var route = walker.Path(from, to, steps);
        if (route.Count > steps.Length)
        {
            route = walker.Path(from, to, steps = new Point[route.Count]);
        }
        return route switch
        {
            { Why: not Refusal.None } => answer.Direct(route.Why, ("found", false)),
            // Only a plan tells how far the search got.
            { Outcome: Outcome.OutOfBudget } => answer.Whole(walker.Plan(from, a.Goal, a.Searching)),
            { Outcome: not Outcome.Found } => answer.Direct(route.Why, ("found", false), ("outcome", route.Outcome)),
            _ => answer.Direct(route.Why, ("found", true), ("outcome", route.Outcome), ("cost", route.Cost),
                ("steps", steps[..route.Count]), ("breaks", Array.Empty<int>()), ("break_steps", Array.Empty<int>())),
        };
    }

    private JsonNode SightMany(Point[] ends)
    {
        var results = new Sight[ends.Length / 2];
        world.Senses.SightMany(ends, results);
        return answer.Direct(Refusal.None, ("results", results));
    }
}
