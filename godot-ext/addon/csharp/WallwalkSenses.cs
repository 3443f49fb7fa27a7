#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Wallwalk;

/// <summary>Sight, rays, the build ghost, blasts and perception. The first three calls allocate nothing managed.</summary>
public readonly partial struct WallwalkSenses
{
    private readonly WallwalkWorld _world;

    internal WallwalkSenses(WallwalkWorld world) => _world = world;

    /// <summary>Whether anything blocks the line between two points. It is the same both ways.</summary>
    public Sight Sight(Point from, Point to)
    {
        byte clear = 0;
        var why = _world.Check(Native.wallwalk_sight(_world.Handle, ref Native.First<Point, NativePoint>([from, to]), ref clear));
        return why == Refusal.None ? (Sight)clear : Wallwalk.Sight.Unloaded;
    }

    /// <summary>Sight for many rays in one call: two ends and one result a ray.</summary>
    public void SightMany(ReadOnlySpan<Point> ends, Span<Sight> results)
    {
        CheckLengths(ends.Length, results.Length);
        _world.Check(Native.wallwalk_sight_many(
            _world.Handle, ref Native.First<Point, NativePoint>(ends), results.Length, ref Native.First<Sight, byte>(results)));
    }

    /// <summary>Casts many rays in one call: two ends and one hit a ray.</summary>
    public void RaycastMany(
        ReadOnlySpan<Point> ends, Span<RayHit> hits, StopAt stopAt = StopAt.Sight, bool includeEnd = false)
    {
        CheckLengths(ends.Length, hits.Length);
        _world.Check(Native.wallwalk_raycast_many(
            _world.Handle, ref Native.First<Point, NativePoint>(ends), hits.Length, (int)stopAt, Convert.ToByte(includeEnd),
            ref Native.First<RayHit, NativeHit>(hits)));
    }

    /// <summary>The first thing between two points. For the legs of an arrow's arc, include the end.</summary>
    public WallwalkHit Raycast(Point from, Point to, StopAt stopAt = StopAt.Sight, bool includeEnd = false)
    {
        var hit = _world.Ops.Raycast(from, to, stopAt, includeEnd);
        return hit.Hit ? hit : hit with { Point = to, Outside = to };
    }

    /// <summary>The indices of the bodies at these places that a blast would reach, each with its distance.</summary>
    public (int Index, double Distance)[] BlastTargets(
        Point at, double radius, ReadOnlySpan<Point> places, BodyId body = default)
    {
        var exposed = _world.Ops.BlastTargets(at, radius, [.. places.ToArray().Select(at => new WallwalkStance(at, body))]);
        return [.. exposed.Reached.Zip(exposed.Distances)];
    }

    /// <summary>Who sees whom. Answers are cached for some ticks, until either moves or something between changes.</summary>
    public (ulong Observer, ulong Target)[] Perceive(
        IEnumerable<WallwalkWatcher> observers, IEnumerable<WallwalkWatcher> targets) => _world.Ops
        .Perceive([.. observers.Select(Observer)], [.. targets.Select(it => new WallwalkTarget(it.Id, it.At, it.Body))]).Seen;

    private static WallwalkObserver Observer(WallwalkWatcher it) =>
        new(it.Id, it.At, it.Range, it.Body, it.Toward, it.Toward is null ? null : it.Cone * 180 / Math.PI);

    private static void CheckLengths(int ends, int rays)
    {
        if (ends != 2L * rays)
        {
            throw new WallwalkException($"{rays} rays need {2L * rays} ends, not {ends}");
        }
    }
}

/// <summary>Someone who looks, or is looked for.</summary>
/// <param name="Id">The game's own id, which the cache goes by.</param>
/// <param name="At">Where it stands.</param>
/// <param name="Range">How far it sees. A target needs none.</param>
/// <param name="Body">Its body.</param>
/// <param name="Toward">Where it looks; null for all round.</param>
/// <param name="Cone">The whole opening of its view cone, in radians.</param>
public sealed record WallwalkWatcher(
    ulong Id, Point At, double Range = 0, BodyId Body = default, Point? Toward = null, double Cone = Math.PI / 2);
