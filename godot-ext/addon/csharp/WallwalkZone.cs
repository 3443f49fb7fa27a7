#nullable enable
using System;

namespace Wallwalk;

/// <summary>
/// Entities, their orders, and claims. An entity is a body at a place, under the game's own id. The zone checks its
/// steps, keeps pieces out of it, and re-grounds it when it loses its footing.
/// </summary>
public sealed class WallwalkZone
{
    private readonly WallwalkWorld _world;

    internal WallwalkZone(WallwalkWorld world) => _world = world;

    /// <summary>Adds an entity.</summary>
    public WallwalkVerdict Spawn(
        ulong id, Point at, BodyId body = default, ReadOnlySpan<ulong> groups = default, bool opensDoors = true) =>
        _world.Change("spawn", ("id", id), ("at", new Feet(at)), ("body", body), ("groups", groups.ToArray()),
            ("opens_doors", opensDoors));

    /// <summary>Takes an entity away.</summary>
    public WallwalkVerdict Despawn(ulong id) => _world.Change("despawn", ("id", id));

    /// <summary>An entity's record, or null.</summary>
    public WallwalkEntity? Entity(ulong id) =>
        _world.Ask("entity", ("id", id)) is var it && it["ok"].Flag ? WallwalkEntity.Read(it) : null;

    /// <summary>Every entity, or those between two voxels, by id. Only Id, At, Body and Stranded are set.</summary>
    public WallwalkEntity[] Entities(Voxel? from = null, Voxel? to = null) =>
        _world.Ask("entities", ("from", from), ("to", to))["entities"].Each(WallwalkEntity.Read);

    /// <summary>Says which owners an entity acts for.</summary>
    public Refusal SetGroups(ulong id, ReadOnlySpan<ulong> groups) =>
        _world.Ask("entity", ("id", id), ("groups", groups.ToArray())).Why;

    /// <summary>Moves an entity by one step, if the rules allow it.</summary>
    public WallwalkVerdict Step(ulong id, Direction direction) => _world.Change("move", ("id", id), ("dir", direction));

    /// <summary>Moves an entity along a path that a client claims, as far as that is true.</summary>
    public WallwalkVerdict Walk(ulong id, ReadOnlySpan<Point> steps) =>
        _world.Change("move", ("id", id), ("path", Feet.Of(steps)));

    /// <summary>Puts an entity at any place where it can stand.</summary>
    public WallwalkVerdict Teleport(ulong id, Point to) => _world.Change("move", ("id", id), ("to", new Feet(to)));

    /// <summary>Has an entity walk to a goal by the tick, planning again when the world changes.</summary>
    /// <param name="id">The entity.</param>
    /// <param name="goal">Where to.</param>
    /// <param name="breakPrice">Breaks in, at so many metres of detour for each HP.</param>
    /// <param name="damage">The HP that one blow takes.</param>
    /// <param name="stepTicks">Ticks between steps.</param>
    /// <param name="attackTicks">Ticks between blows.</param>
    /// <param name="budget">The most places that one of its searches looks at.</param>
    /// <param name="crowd">Whether it shares one search with the others that have the same orders.</param>
    public WallwalkVerdict Order(
        ulong id, WallwalkGoal goal, double? breakPrice = null, uint? damage = null, uint? stepTicks = null,
        uint? attackTicks = null, uint? budget = null, bool? crowd = null) =>
        _world.Change("order", [("id", id), ("break", breakPrice), ("damage", damage), ("step_ticks", stepTicks),
            ("attack_ticks", attackTicks), ("budget", budget), ("crowd", crowd), .. goal.Keys]);

    /// <summary>Ends an entity's orders.</summary>
    public WallwalkVerdict Halt(ulong id) => _world.Change("order", ("id", id));

    /// <summary>Claims the voxels from one corner to the other. Null if another owner has any of them.</summary>
    public ulong? Claim(Voxel from, Voxel to, ulong owner) =>
        _world.Ask("claim", ("from", from), ("to", to), ("owner", owner))["claim"].Key;

    /// <summary>The same for whole columns.</summary>
    public ulong? Claim(Tile from, Tile to, ulong owner) =>
        _world.Ask("claim", ("from", from), ("to", to), ("owner", owner))["claim"].Key;

    /// <summary>Gives up a claim.</summary>
    public WallwalkVerdict Unclaim(ulong claim) => _world.Change("unclaim", ("claim", claim));

    /// <summary>Every claim.</summary>
    public WallwalkClaim[] Claims() => _world.Ask("claims")["claims"]
        .Each(it => new WallwalkClaim(it["claim"].Key ?? 0, it["from"].Voxel, it["to"].Voxel, it["owner"].Key ?? 0));

    /// <summary>Changes the rules that are given, and returns them all.</summary>
    public WallwalkRules Rules(
        bool? mustSee = null, bool? keepApart = null, uint? searchDelay = null, uint? searchesPerTick = null,
        uint? searchPeriod = null)
    {
        var it = _world.Ask("rules", ("must_see", mustSee), ("keep_apart", keepApart), ("search_delay", searchDelay),
            ("searches_per_tick", searchesPerTick), ("search_period", searchPeriod));
        return new(it["must_see"].Flag, it["keep_apart"].Flag, it["search_delay"].Unsigned, it["searches_per_tick"].Unsigned,
            it["search_period"].Unsigned);
    }
}

/// <summary>A copy of an entity's record.</summary>
/// <param name="Id">The game's id for it.</param>
/// <param name="At">Where it stands.</param>
/// <param name="Body">Its body.</param>
/// <param name="Stranded">Whether it has nowhere to stand.</param>
/// <param name="Groups">The owners that it acts for.</param>
/// <param name="Activity">What it is doing.</param>
/// <param name="Target">The piece that it is attacking.</param>
/// <param name="Route">What is left of its path, from where it stands.</param>
public sealed record WallwalkEntity(
    ulong Id, Point At, BodyId Body, bool Stranded, ulong[] Groups, Activity Activity, PieceId? Target, Point[] Route)
{
    internal static WallwalkEntity Read(Reply it) => new(
        it["id"].Key ?? 0, it["at"].Place!.Value, new BodyId(it["body"].Count), it["stranded"].Flag,
        it["groups"].Each(group => group.Key ?? 0), it["activity"].As<Activity>() ?? default, it["target"].Piece,
        it["route"].Places);
}

/// <summary>An area in which only its owner builds.</summary>
/// <param name="Claim">Its id.</param>
/// <param name="From">Its least voxel.</param>
/// <param name="To">Its greatest voxel.</param>
/// <param name="Owner">The player or group.</param>
public sealed record WallwalkClaim(ulong Claim, Voxel From, Voxel To, ulong Owner);

/// <summary>What a zone asks of builders, and how it searches for its entities.</summary>
/// <param name="MustSee">A builder must see the spot.</param>
/// <param name="KeepApart">A piece may not touch another owner's.</param>
/// <param name="SearchDelay">Ticks from asking for a path to having it.</param>
/// <param name="SearchesPerTick">The most searches that begin in one tick.</param>
/// <param name="SearchPeriod">Searches begin only once in this many ticks.</param>
public sealed record WallwalkRules(bool MustSee, bool KeepApart, uint SearchDelay, uint SearchesPerTick, uint SearchPeriod);
