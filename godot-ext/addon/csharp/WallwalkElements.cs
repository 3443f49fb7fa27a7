#nullable enable
using System;

namespace Wallwalk;

/// <summary>Water, shelter and fire. A yes-or-no answer is null where it needs unloaded ground.</summary>
public sealed class WallwalkElements
{
    private readonly WallwalkWorld _world;

    internal WallwalkElements(WallwalkWorld world) => _world = world;

    /// <summary>Whether something that stops water is above a point.</summary>
    public bool? IsSheltered(Point point) => _world.Ask("shelter", ("at", point)).Known("sheltered");

    /// <summary>The same for the whole of a body that stands at a place.</summary>
    public bool? IsBodySheltered(Point place, BodyId body = default) =>
        _world.Ask("shelter", ("place", new Feet(place)), ("body", body)).Known("sheltered");

    /// <summary>Whether a point is in an enclosed room.</summary>
    public WallwalkRoom Room(Point point, uint? maxTiles = null)
    {
        var it = _world.Ask("room", ("at", point), ("max_tiles", maxTiles));
        return new(it["enclosed"].Flag, it["tiles"].Places, it["leak"].Place, it["too_large"].Flag, it.Why);
    }

    /// <summary>What water from a voxel would wet, up to a height. It changes nothing.</summary>
    /// <param name="from">The source.</param>
    /// <param name="level">The height of the water's top.</param>
    /// <param name="probes">Voxels to tell about.</param>
    /// <param name="budget">The most voxels to wet.</param>
    /// <param name="list">Whether to list all the water.</param>
    public WallwalkFlood Flood(
        Voxel from, double level, ReadOnlySpan<Voxel> probes = default, uint? budget = null, bool list = false)
    {
        var it = _world.Ask("flood", ("from", from), ("level", level + _world.Origin.Y), ("probe", probes.ToArray()),
            ("budget", budget), ("list", list));
        var water = it["runs"].Each(run => (run.Place!.Value, run.Json[3].GetDouble() - run.Json[2].GetDouble()));
        return new(it["voxels"].Unsigned, it["budget_hit"].Flag, it["wet"].Each(wet => wet.Flag), water, it.Why);
    }

    /// <summary>Whether water can pass from a voxel to one that shares a face with it.</summary>
    public bool? WaterPasses(Voxel from, Voxel to) => _world.Ask("water_passes", ("from", from), ("to", to)).Known("passes");

    /// <summary>Sets a piece on fire.</summary>
    public WallwalkVerdict Ignite(PieceId piece) => _world.Change("ignite", ("piece", piece));

    /// <summary>Puts out the pieces with a cell in these voxels, and returns how many.</summary>
    public int Douse(ReadOnlySpan<Voxel> voxels) => _world.Ask("douse", ("voxels", voxels.ToArray()))["out"].Count;

    /// <summary>Puts out the pieces under open sky, and returns how many.</summary>
    public int Rain() => _world.Ask("rain")["out"].Count;

    /// <summary>The pieces that are on fire.</summary>
    public PieceId[] Burning() => _world.Ask("burning")["pieces"].Pieces;
}

/// <summary>The space round a point.</summary>
/// <param name="Enclosed">Whether walls, doors and a roof close it in.</param>
/// <param name="Tiles">Its places, if so.</param>
/// <param name="Leak">Where it is open.</param>
/// <param name="TooLarge">Whether it is too large to tell.</param>
/// <param name="Why">Why there is no answer.</param>
public sealed record WallwalkRoom(bool Enclosed, Point[] Tiles, Point? Leak, bool TooLarge, Refusal Why);

/// <summary>What water would wet.</summary>
/// <param name="Voxels">How many voxels.</param>
/// <param name="BudgetHit">Whether the budget ran out first.</param>
/// <param name="Wet">For each probe, whether it is wet.</param>
/// <param name="Water">Each wet stretch of a column, if they were asked for.</param>
/// <param name="Why">Why there is no answer.</param>
public sealed record WallwalkFlood(
    uint Voxels, bool BudgetHit, bool[] Wet, (Point Bottom, double Depth)[] Water, Refusal Why);
