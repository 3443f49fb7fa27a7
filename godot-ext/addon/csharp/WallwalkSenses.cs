#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Wallwalk;

/// <summary>Sight, rays, the build ghost, blasts and perception. The first three calls allocate nothing managed.</summary>
public readonly unsafe struct WallwalkSenses
{
    private readonly WallwalkWorld _world;

    internal WallwalkSenses(WallwalkWorld world) => _world = world;

    /// <summary>Whether anything blocks the line between two points. It is the same both ways.</summary>
    public Sight Sight(Point from, Point to)
    {
        byte clear;
        var ends = stackalloc Point[] { from, to };
        var why = _world.Check(Native.wallwalk_sight(_world.Handle, (NativePoint*)ends, &clear));
        return why == Refusal.None ? (Sight)clear : Wallwalk.Sight.Unloaded;
    }

    /// <summary>Sight for many rays in one call: two ends and one result a ray.</summary>
    public void SightMany(ReadOnlySpan<Point> ends, Span<Sight> results)
    {
        CheckLengths(ends.Length, results.Length);
        fixed (void* first = ends, written = results)
        {
            _world.Check(Native.wallwalk_sight_many(_world.Handle, (NativePoint*)first, results.Length, (byte*)written));
        }
    }

    /// <summary>Casts many rays in one call: two ends and one hit a ray.</summary>
    public void RaycastMany(
        ReadOnlySpan<Point> ends, Span<RayHit> hits, StopAt stopAt = StopAt.Sight, bool includeEnd = false)
    {
        CheckLengths(ends.Length, hits.Length);
        fixed (void* first = ends, written = hits)
        {
            _world.Check(Native.wallwalk_raycast_many(
                _world.Handle, (NativePoint*)first, hits.Length, (int)stopAt, Convert.ToByte(includeEnd), (NativeHit*)written));
        }
    }

    /// <summary>The first thing between two points. For the legs of an arrow's arc, include the end.</summary>
    public WallwalkHit Raycast(Point from, Point to, StopAt stopAt = StopAt.Sight, bool includeEnd = false)
    {
        var it = _world.Ask("raycast", ("from", from), ("to", to), ("stop_at", stopAt), ("include_end", includeEnd));
        return new(it["hit"].Flag, it["point"].Point ?? to, it["outside"].Point ?? to, it["face"].As<Face>() ?? Face.None,
            it["distance"].Number, it["voxel"].Voxel, it["piece"].Piece, it.Why);
    }

    /// <summary>Whether two standing bodies see each other; null over unloaded ground.</summary>
    public bool? BodySight(Point from, Point to, BodyId body = default, BodyId targetBody = default) => _world
        .Ask("body_sight", ("from", new Feet(from)), ("to", new Feet(to)), ("body", body), ("target_body", targetBody))
        .Known("clear");

    /// <summary>Aims a piece along a ray of 80 m, and gives the verdict that placing it there would.</summary>
    public WallwalkGhost Ghost(string kind, Point from, Point toward, double yaw = 0, WallwalkPlacing? options = null)
    {
        var it = _world.Ask("ghost",
            [("kind", kind), ("from", from), ("toward", Along(toward)), ("yaw", yaw), .. options?.Keys ?? []]);
        return new(it["at"].Exists ? it["at"].Voxel : null, it["ok"].Flag, it.Why, it["stability"].Number);
    }

    /// <summary>Damages the pieces that a blast reaches, less towards its edge. Walls shield what is behind.</summary>
    public WallwalkBlast Blast(Point at, double radius, uint damage, uint edgeDamage = 0)
    {
        var it = _world.Ask("blast", ("at", at), ("radius", radius), ("damage", damage), ("edge_damage", edgeDamage));
        return new(it["pieces"].Pieces, it["damage"].Each(each => each.Unsigned), it["hp"].Each(each => each.Unsigned));
    }

    /// <summary>The indices of the bodies at these places that a blast would reach, each with its distance.</summary>
    public (int Index, double Distance)[] BlastTargets(
        Point at, double radius, ReadOnlySpan<Point> places, BodyId body = default)
    {
        var targets = Feet.Of(places).Select(feet => new (string, object?)[] { ("at", feet), ("body", body) });
        var it = _world.Ask("blast_targets", ("at", at), ("radius", radius), ("targets", targets));
        return [.. it["reached"].Each(index => index.Count).Zip(it["distances"].Each(distance => distance.Number))];
    }

    /// <summary>Who sees whom. Answers are cached for some ticks, until either moves or something between changes.</summary>
    public (ulong Observer, ulong Target)[] Perceive(
        IEnumerable<WallwalkWatcher> observers, IEnumerable<WallwalkWatcher> targets) => _world
        .Ask("perceive", ("observers", observers.Select(Observer)), ("targets", targets.Select(Target)))["seen"]
        .Each(pair => (pair.Json[0].GetUInt64(), pair.Json[1].GetUInt64()));

    /// <summary>How the perception cache is doing. Giving a setting starts a new cache.</summary>
    public WallwalkPerception Perception(uint? ticks = null, uint? maxPairs = null)
    {
        var it = _world.Ask("perception", ("ticks", ticks), ("max_pairs", maxPairs));
        return new(it["ticks"].Unsigned, it["max_pairs"].Unsigned, it["hits"].Key ?? 0, it["misses"].Key ?? 0, it["pairs"].Unsigned);
    }

    private static Axes Along(Point toward) => new(toward.X, toward.Y, toward.Z);

    private static (string, object?)[] Target(WallwalkWatcher it) => [("id", it.Id), ("at", new Feet(it.At)), ("body", it.Body)];

    private static (string, object?)[] Observer(WallwalkWatcher it) => it.Toward is { } toward
        ? [.. Target(it), ("range", it.Range), ("toward", Along(toward)), ("cone", it.Cone * 180 / Math.PI)]
        : [.. Target(it), ("range", it.Range)];

    private static void CheckLengths(int ends, int rays)
    {
        if (ends != 2L * rays)
        {
            throw new WallwalkException($"{rays} rays need {2L * rays} ends, not {ends}");
        }
    }
}

/// <summary>The first thing that a ray met.</summary>
/// <param name="Hit">Whether it met anything.</param>
/// <param name="Point">Where, or the ray's end.</param>
/// <param name="Outside">A hair off that face: where to put a blast or a decal.</param>
/// <param name="Face">The side that it met.</param>
/// <param name="Distance">How far along the ray.</param>
/// <param name="Voxel">The voxel that it met.</param>
/// <param name="Piece">The piece; null for terrain.</param>
/// <param name="Why">Unloaded, if it left loaded ground first.</param>
public sealed record WallwalkHit(
    bool Hit, Point Point, Point Outside, Face Face, double Distance, Voxel Voxel, PieceId? Piece, Refusal Why);

/// <summary>Where an aimed piece would go.</summary>
/// <param name="At">Its origin; null if the ray met nothing.</param>
/// <param name="Ok">Whether it may be placed.</param>
/// <param name="Why">Why not.</param>
/// <param name="Stability">The stability that it would have.</param>
public sealed record WallwalkGhost(Voxel? At, bool Ok, Refusal Why, double Stability);

/// <summary>The pieces that a blast struck, one entry each.</summary>
/// <param name="Pieces">Their ids.</param>
/// <param name="Damage">The HP that each lost.</param>
/// <param name="Hp">The HP that each has left: 0 if it was destroyed.</param>
public sealed record WallwalkBlast(PieceId[] Pieces, uint[] Damage, uint[] Hp);

/// <summary>Someone who looks, or is looked for.</summary>
/// <param name="Id">The game's own id, which the cache goes by.</param>
/// <param name="At">Where it stands.</param>
/// <param name="Range">How far it sees. A target needs none.</param>
/// <param name="Body">Its body.</param>
/// <param name="Toward">Where it looks; null for all round.</param>
/// <param name="Cone">The whole opening of its view cone, in radians.</param>
public sealed record WallwalkWatcher(
    ulong Id, Point At, double Range = 0, BodyId Body = default, Point? Toward = null, double Cone = Math.PI / 2);

/// <summary>The perception cache.</summary>
/// <param name="Ticks">How long an answer is kept.</param>
/// <param name="MaxPairs">The most answers that are.</param>
/// <param name="Hits">How many came from it.</param>
/// <param name="Misses">How many needed a ray.</param>
/// <param name="Pairs">How many it holds.</param>
public sealed record WallwalkPerception(uint Ticks, uint MaxPairs, ulong Hits, ulong Misses, uint Pairs);
