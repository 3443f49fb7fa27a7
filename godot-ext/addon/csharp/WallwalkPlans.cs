#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Wallwalk;

/// <summary>Blueprints, towns, and the demo castle and its siege.</summary>
public sealed class WallwalkPlans
{
    private readonly WallwalkWorld _world;

    internal WallwalkPlans(WallwalkWorld world) => _world = world;

    /// <summary>Places a blueprint with its origin at a voxel, whole or not at all.</summary>
    public WallwalkBuilt Place(WallwalkBlueprint blueprint, Voxel at, double yaw = 0, WallwalkSite? site = null) =>
        Build(blueprint, at, yaw, site);

    /// <summary>Places a blueprint on the ground at a tile, with the foundations and doorsteps that it needs.</summary>
    public WallwalkBuilt PlaceOnGround(WallwalkBlueprint blueprint, Tile at, double yaw = 0, WallwalkSite? site = null) =>
        Build(blueprint, at, yaw, site);

    /// <summary>Makes a blueprint of the pieces between two voxels, to be placed by name. Returns it as JSON.</summary>
    public string Capture(string name, Voxel from, Voxel to) =>
        _world.Ask("capture", ("name", name), ("from", from), ("to", to))["text"].Text;

    /// <summary>Builds a town, and tells of each row.</summary>
    /// <param name="table">A buildings table, as CSV.</param>
    /// <param name="owner">Who owns its pieces.</param>
    /// <param name="isProtected">Whether they are kept from damage and from players.</param>
    /// <param name="materials">From the table's words to the catalogue's materials.</param>
    public WallwalkBuilding[] Town(
        ReadOnlySpan<byte> table, ulong? owner = null, bool isProtected = false,
        IReadOnlyDictionary<string, string>? materials = null)
    {
        var words = materials?.Select(pair => (pair.Key, (object?)pair.Value)).ToArray();
        var it = _world.Supply(table.ToArray(), "town", ("owner", owner), ("protected", isProtected), ("materials", words));
        return it["buildings"].Each(row =>
            new WallwalkBuilding(row["reason"].Text, row["street"].Place, row["storeys"].Places, row["door"].Piece));
    }

    /// <summary>Builds the demo castle on whatever ground is loaded round a tile. Null if it cannot stand there.</summary>
    public WallwalkCastle? DemoCastle(uint pieces = 2000, Tile at = default, ulong seed = 1)
    {
        var it = _world.Ask("demo_castle", ("pieces", pieces), ("at", at), ("seed", seed));
        return !it["ok"].Flag ? null : new(
            it["gates"].Pieces, it["gate"].Place!.Value, it["goal"].Place!.Value, it["keep_top"].Place!.Value,
            it["courtyard"].Places, it["wall_walk"].Places, it["outside"].Places);
    }

    /// <summary>Stages the demo siege: ground, a castle and its besiegers. Null if it cannot stand there.</summary>
    public WallwalkSiege? Siege(
        uint? pieces = null, uint? mobs = null, uint? destroyPerSecond = null, ulong? seed = null, bool? fire = null)
    {
        var it = _world.Ask("siege", ("pieces", pieces), ("mobs", mobs), ("destroy_per_second", destroyPerSecond),
            ("seed", seed), ("fire", fire));
        return it["ok"].Flag ? new(it["from"].Voxel, it["to"].Voxel, it["pieces"].Count, it["mobs"].Count) : null;
    }

    /// <summary>Runs ticks of the siege, in place of <see cref="WallwalkWorld.Tick"/>.</summary>
    public WallwalkTally SiegeTick(uint count = 1)
    {
        var it = _world.Ask("siege_tick", ("n", count));
        ulong Count(string key) => it[key].Key ?? 0;
        return new(Count("destroyed"), Count("lost"), Count("rebuilt"), Count("arrived"), Count("looks"),
            Count("sightings"), it["pieces"].Count);
    }

    private WallwalkBuilt Build(WallwalkBlueprint blueprint, object at, double yaw, WallwalkSite? site)
    {
        var it = _world.Supply(blueprint.Bytes, "blueprint", (blueprint.Bytes is null ? "name" : "file", blueprint.Name),
            ("at", at), ("yaw", yaw), ("owner", site?.Owner), ("protected", site?.Protected), ("footings", site?.Footings));
        return new(it["ok"].Flag, it.Why, it["at"].Voxel, it["ids"].Pieces, it["entrances"].Places,
            it["spots"].ByName(spot => spot.Place!.Value));
    }
}

/// <summary>A blueprint: <c>house</c>, <c>tower</c>, <c>castle</c>, one that was captured, or a file's.</summary>
/// <param name="Name">Its name, or that of its file.</param>
/// <param name="Bytes">The file, in JSON or YAML.</param>
public sealed record WallwalkBlueprint(string Name, byte[]? Bytes = null)
{
    /// <summary>The blueprint with this name.</summary>
    public static implicit operator WallwalkBlueprint(string name) => new(name);
}

/// <summary>How to place a blueprint.</summary>
/// <param name="Owner">Who owns its pieces.</param>
/// <param name="Protected">Whether they are kept from damage and from players.</param>
/// <param name="Footings">Whether to add foundations and doorsteps.</param>
public sealed record WallwalkSite(ulong? Owner = null, bool Protected = false, bool Footings = true);

/// <summary>A blueprint that was placed, whole or not at all.</summary>
/// <param name="Ok">Whether it was.</param>
/// <param name="Why">Why not.</param>
/// <param name="At">Where its origin went.</param>
/// <param name="Ids">Its pieces, footings included.</param>
/// <param name="Entrances">A place outside each of its doors.</param>
/// <param name="Spots">The places that the blueprint names.</param>
public sealed record WallwalkBuilt(
    bool Ok, Refusal Why, Voxel At, PieceId[] Ids, Point[] Entrances, IReadOnlyDictionary<string, Point> Spots);

/// <summary>One row of a town's table.</summary>
/// <param name="Reason">Why it was not built; empty if it was.</param>
/// <param name="Street">The place outside its door.</param>
/// <param name="Storeys">A place on each storey.</param>
/// <param name="Door">Its door.</param>
public sealed record WallwalkBuilding(string Reason, Point? Street, Point[] Storeys, PieceId? Door);

/// <summary>The demo castle.</summary>
/// <param name="Gates">Its gates, outermost first.</param>
/// <param name="Gate">A place just outside the outermost.</param>
/// <param name="Goal">A place in the keep.</param>
/// <param name="KeepTop">A place on top of the keep.</param>
/// <param name="Courtyard">Open ground inside the inner wall.</param>
/// <param name="WallWalk">Places on the walls.</param>
/// <param name="Outside">A ring of open ground round it all.</param>
public sealed record WallwalkCastle(
    PieceId[] Gates, Point Gate, Point Goal, Point KeepTop, Point[] Courtyard, Point[] WallWalk, Point[] Outside);

/// <summary>The demo siege, as it was staged.</summary>
/// <param name="From">The castle's least voxel.</param>
/// <param name="To">Its greatest voxel.</param>
/// <param name="Pieces">How many pieces stand.</param>
/// <param name="Mobs">How many mobs there are.</param>
public sealed record WallwalkSiege(Voxel From, Voxel To, int Pieces, int Mobs);

/// <summary>What has happened in the siege so far.</summary>
/// <param name="Destroyed">Pieces that shots destroyed.</param>
/// <param name="Lost">Pieces that went in any other way.</param>
/// <param name="Rebuilt">Pieces that were built again.</param>
/// <param name="Arrived">How often an attacker reached its goal.</param>
/// <param name="Looks">How often a mob looked for an enemy.</param>
/// <param name="Sightings">How often it saw one.</param>
/// <param name="Pieces">How many pieces stand.</param>
public sealed record WallwalkTally(
    ulong Destroyed, ulong Lost, ulong Rebuilt, ulong Arrived, ulong Looks, ulong Sightings, int Pieces);
