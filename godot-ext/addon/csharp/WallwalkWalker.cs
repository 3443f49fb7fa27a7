#nullable enable
using System;
using System.Runtime.CompilerServices;

namespace Wallwalk;

/// <summary>One body and mover in a world. The first five calls allocate nothing on the managed heap.</summary>
public sealed partial class WallwalkWalker
{
    private readonly WallwalkWorld _world;
    private readonly ulong[] _groups;
    private readonly (string, object?)[] _who;
    private NativeWalker _native;

    internal WallwalkWalker(WallwalkWorld world, BodyId body, ulong? id, ulong[] groups, bool opensDoors)
    {
        _world = world;
        // It is on the pinned heap, so its address holds for as long as this object does.
        _groups = GC.AllocateArray<ulong>(groups.Length, pinned: true);
        groups.CopyTo(_groups, 0);
        _native = new NativeWalker
        {
            id = id ?? 0,
            groups = Native.Address(_groups),
            group_count = groups.Length,
            body = body.Index,
            has_id = Convert.ToByte(id.HasValue),
            opens_doors = Convert.ToByte(opensDoors),
        };
        _who = [("body", body), ("mover", new WallwalkMover(id, _groups, opensDoors))];
    }

    /// <summary>Takes one step. If that is refused, <paramref name="to"/> is <paramref name="from"/>.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Refusal Step(Point from, Direction direction, out Point to)
    {
        NativePoint place = from;
        var why = Check(Native.wallwalk_step(ref Bound(), ref place, (int)direction));
        to = place;
        return why;
    }

    /// <summary>Moves the body's box along walls, and up and down steps. If that is refused, it stays put.</summary>
    /// <param name="from">The middle of its feet.</param>
    /// <param name="by">How far. Nothing else pulls it down.</param>
    /// <param name="slid">How it went.</param>
    public Refusal Slide(Point from, Point by, out Slide slid)
    {
        var it = new NativeSlide { to = from, met = -1, face = -1 };
        NativePoint way = by;
        var why = Check(Native.wallwalk_slide(ref Bound(), ref way, ref it));
        slid = new Slide(
            it.to, it.grounded != 0, it.met < 0 ? null : (Obstruction)it.met, (Face)it.face,
            it.met == (int)Obstruction.Piece ? new PieceId(it.piece) : null, it.has_on != 0 ? new PieceId(it.on) : null,
            it.has_door != 0 ? new PieceId(it.door) : null);
        return why;
    }

    /// <summary>Where a body with its feet at a point falls or is lifted to.</summary>
    public Refusal Ground(Point at, out Point to)
    {
        NativePoint place = at;
        var why = Check(Native.wallwalk_ground(ref Bound(), ref place));
        to = place;
        return why;
    }

    /// <summary>Writes where the body can stand on a tile, rising. <paramref name="count"/> may exceed the span.</summary>
    public Refusal Surfaces(Tile tile, Span<Surface> surfaces, out int count)
    {
        count = 0;
        return Check(Native.wallwalk_surfaces(
            ref Bound(), tile.X, tile.Z, ref Native.First<Surface, NativeSurface>(surfaces), surfaces.Length, ref count));
    }

    /// <summary>Writes the cheapest way between two places, both ends included, as far as the span goes.</summary>
    /// <param name="from">The start.</param>
    /// <param name="to">The goal.</param>
    /// <param name="steps">Room for the places.</param>
    /// <param name="budget">The most places to look at: by default a million, and 0 for no limit.</param>
    public Route Path(Point from, Point to, Span<Point> steps, uint? budget = null)
    {
        var route = new NativeRoute { outcome = (int)Outcome.Unreachable };
        var why = Check(Native.wallwalk_path(
            ref Bound(), from, to, budget ?? -1L, ref Native.First<Point, NativePoint>(steps), steps.Length, ref route));
        return new Route((Outcome)route.outcome, route.count, route.cost, why);
    }

    /// <summary>The index of a path's first step that can no longer be taken; null if it is all still good.</summary>
    public int? FirstBadStep(ReadOnlySpan<Point> steps, ReadOnlySpan<PieceId> breaks = default)
    {
        var answer = Walk("check_path", ("steps", new Marked(Mark.Place, steps.ToArray())), ("breaks", breaks.ToArray()));
        return answer["ok"].Flag ? null : answer["step"].Count;
    }

    // Not a copy: .NET 8 copies a struct this large with AVX, which slows the native code that follows.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private ref NativeWalker Bound()
    {
        _native.world = _world.Handle;
        return ref _native;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private Refusal Check(int status)
    {
        GC.KeepAlive(this);
        return WallwalkLibrary.Check(status);
    }

    private Reply Walk(string op, params (string, object?)[] keys) => _world.Ask(op, [.. _who, .. keys]);
}

/// <summary>How a slide went.</summary>
/// <param name="To">The middle of the feet.</param>
/// <param name="Grounded">Whether something holds it up there.</param>
/// <param name="Met">The first thing that stopped it on the level, or else what stopped it rising.</param>
/// <param name="Face">The side of that which it met.</param>
/// <param name="Piece">The piece, if that was one.</param>
/// <param name="On">The piece that it stands on.</param>
/// <param name="Door">The first shut door that let it in.</param>
public readonly record struct Slide(
    Point To, bool Grounded, Obstruction? Met, Face Face, PieceId? Piece, PieceId? On, PieceId? Door);

/// <summary>Where a search or an order is to end.</summary>
public sealed class WallwalkGoal : IKeys
{
    private readonly (string, object?)[] _keys;

    private WallwalkGoal(params (string, object?)[] keys) => _keys = keys;

    (string, object?)[] IKeys.Keys => _keys;

    /// <summary>This very place.</summary>
    public static WallwalkGoal Place(Point at) => new(("to", new Marked(Mark.Place, at)));

    /// <summary>Next to a place, with no wall between.</summary>
    public static WallwalkGoal Beside(Point at) => new(("beside", new Marked(Mark.Place, at)));

    /// <summary>Near enough to a piece to touch it.</summary>
    public static WallwalkGoal Piece(PieceId piece) => new(("piece", piece));

    /// <summary>Anywhere within a range of a point from which it can be seen.</summary>
    public static WallwalkGoal Sight(Point point, double range) => new(("see", point), ("range", range));
}
