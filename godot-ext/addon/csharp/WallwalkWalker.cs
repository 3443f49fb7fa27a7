#nullable enable
using System;
using System.Runtime.CompilerServices;

namespace Wallwalk;

/// <summary>One body and mover in a world. The first four calls allocate nothing on the managed heap.</summary>
public sealed unsafe class WallwalkWalker
{
    private readonly WallwalkWorld _world;
    private readonly NativeWalker[] _pinned = GC.AllocateArray<NativeWalker>(1, pinned: true);
    private readonly NativeWalker* _native;
    private readonly ulong[] _groups;
    private readonly (string, object?)[] _who;

    internal WallwalkWalker(WallwalkWorld world, BodyId body, ulong? id, ulong[] groups, bool opensDoors)
    {
        _world = world;
        // Both arrays are on the pinned heap, so their addresses hold for as long as this object does.
        _groups = GC.AllocateArray<ulong>(groups.Length, pinned: true);
        groups.CopyTo(_groups, 0);
        fixed (ulong* first = _groups)
        fixed (NativeWalker* native = _pinned)
        {
            _native = native;
            *native = new NativeWalker
            {
                id = id ?? 0,
                groups = first,
                group_count = groups.Length,
                body = body.Index,
                has_id = Convert.ToByte(id.HasValue),
                opens_doors = Convert.ToByte(opensDoors),
            };
        }
        (string, object?)[] mover = [("id", id), ("groups", _groups), ("opens_doors", opensDoors)];
        _who = [("body", body), ("mover", mover)];
    }

    /// <summary>Takes one step. If that is refused, <paramref name="to"/> is <paramref name="from"/>.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Refusal Step(Point from, Direction direction, out Point to)
    {
        var why = Check(Native.wallwalk_step(Bound(), (NativePoint*)&from, (int)direction));
        to = from;
        return why;
    }

    /// <summary>Where a body with its feet at a point falls or is lifted to.</summary>
    public Refusal Ground(Point at, out Point to)
    {
        var why = Check(Native.wallwalk_ground(Bound(), (NativePoint*)&at));
        to = at;
        return why;
    }

    /// <summary>Writes where the body can stand on a tile, rising. <paramref name="count"/> may exceed the span.</summary>
    public Refusal Surfaces(Tile tile, Span<Surface> surfaces, out int count)
    {
        var all = 0;
        fixed (Surface* first = surfaces)
        {
            var why = Check(Native.wallwalk_surfaces(Bound(), tile.X, tile.Z, (NativeSurface*)first, surfaces.Length, &all));
            count = all;
            return why;
        }
    }

    /// <summary>Writes the cheapest way between two places, both ends included, as far as the span goes.</summary>
    /// <param name="from">The start.</param>
    /// <param name="to">The goal.</param>
    /// <param name="steps">Room for the places.</param>
    /// <param name="budget">The most places to look at: by default a million, and 0 for no limit.</param>
    public Route Path(Point from, Point to, Span<Point> steps, uint? budget = null)
    {
        var route = new NativeRoute { outcome = (int)Outcome.Unreachable };
        fixed (Point* first = steps)
        {
            var why = Check(Native.wallwalk_path(
                Bound(), *(NativePoint*)&from, *(NativePoint*)&to, budget ?? -1L, (NativePoint*)first, steps.Length,
                &route));
            return new Route((Outcome)route.outcome, route.count, route.cost, why);
        }
    }

    /// <summary>The nearest place to stand within a radius in tiles.</summary>
    public Point? Nearest(Point at, uint radius = 8) => Ask("nearest", ("at", new Feet(at)), ("radius", radius))["to"].Place;

    /// <summary>The cheapest way to any kind of goal.</summary>
    public WallwalkPath Plan(Point from, WallwalkGoal goal, WallwalkSearching? options = null) =>
        WallwalkPath.Read(Ask("path", [("from", new Feet(from)), .. goal.Keys, .. options?.Keys ?? []]));

    /// <summary>Starts a search that <see cref="Advance"/> carries on, on the world as it is now.</summary>
    public Refusal Begin(string name, Point from, WallwalkGoal goal, WallwalkSearching? options = null) =>
        Ask("search", [("as", name), ("from", new Feet(from)), .. goal.Keys, .. options?.Keys ?? []]).Why;

    /// <summary>Looks at about so many more places. Null while the search goes on.</summary>
    public WallwalkPath? Advance(string name, uint work)
    {
        var answer = _world.Ask("advance", ("search", name), ("work", work));
        return answer["done"].Flag || answer.Why != Refusal.None ? WallwalkPath.Read(answer) : null;
    }

    /// <summary>Drops a search that has not ended.</summary>
    public bool Cancel(string name) => _world.Ask("cancel_search", ("search", name))["ok"].Flag;

    /// <summary>One search for a whole crowd with one goal.</summary>
    public WallwalkFlow Flow(ReadOnlySpan<Point> starts, WallwalkGoal goal, WallwalkSearching? options = null)
    {
        var it = Ask("flow", [("from", Feet.Of(starts)), .. goal.Keys, .. options?.Keys ?? []]);
        var costs = it["costs"].Each<double?>(cost => cost.Exists ? cost.Number : null);
        return new(it["complete"].Flag, costs, it["next"].Each(next => next.Place), it.Why);
    }

    /// <summary>The places that can be walked to for at most a cost in metres.</summary>
    public WallwalkReach Reachable(Point from, double cost, WallwalkSearching? options = null)
    {
        var it = Ask("reachable", [("from", new Feet(from)), ("cost", cost), .. options?.Keys ?? []]);
        return new(it["complete"].Flag, it["places"].Places, it["costs"].Each(each => each.Number), it.Why);
    }

    /// <summary>The index of a path's first step that can no longer be taken; null if it is all still good.</summary>
    public int? FirstBadStep(ReadOnlySpan<Point> steps, ReadOnlySpan<PieceId> breaks = default)
    {
        var answer = Ask("check_path", ("steps", Feet.Of(steps)), ("breaks", breaks.ToArray()));
        return answer["ok"].Flag ? null : answer["step"].Count;
    }

    // Not a copy: .NET 8 copies a struct this large with AVX, which slows the native code that follows.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private NativeWalker* Bound()
    {
        _native->world = _world.Handle;
        return _native;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private Refusal Check(int status)
    {
        GC.KeepAlive(this);
        return WallwalkLibrary.Check(status);
    }

    private Reply Ask(string op, params (string, object?)[] keys) => _world.Ask(op, [.. _who, .. keys]);
}

/// <summary>Where a search or an order is to end.</summary>
public sealed class WallwalkGoal
{
    private WallwalkGoal(params (string, object?)[] keys) => Keys = keys;

    internal (string, object?)[] Keys { get; }

    /// <summary>This very place.</summary>
    public static WallwalkGoal Place(Point at) => new(("to", new Feet(at)));

    /// <summary>Next to a place, with no wall between.</summary>
    public static WallwalkGoal Beside(Point at) => new(("beside", new Feet(at)));

    /// <summary>Near enough to a piece to touch it.</summary>
    public static WallwalkGoal Piece(PieceId piece) => new(("piece", piece));

    /// <summary>Anywhere within a range of a point from which it can be seen, with the eye so high.</summary>
    public static WallwalkGoal Sight(Point point, double range, double? eye = null) =>
        new(("see", point), ("range", range), ("eye", eye));
}

/// <summary>How to search.</summary>
/// <param name="BreakPrice">Plans through walls, at so many metres of detour for each HP.</param>
/// <param name="Budget">The most places to look at.</param>
/// <param name="Partial">Gets as near as can be to a goal out of reach.</param>
public sealed record WallwalkSearching(double? BreakPrice = null, uint? Budget = null, bool? Partial = null)
{
    internal (string, object?)[] Keys => [("break", BreakPrice), ("budget", Budget), ("partial", Partial)];
}

/// <summary>What a search found.</summary>
/// <param name="Outcome">How it ended.</param>
/// <param name="Steps">The places to walk, both ends included.</param>
/// <param name="Cost">In metres: 1 a side step, √2 a diagonal, 2 a metre of ladder, and what is broken.</param>
/// <param name="Breaks">The pieces to destroy on the way, in order.</param>
/// <param name="BreakSteps">For each of those, the index of the step to stand on meanwhile.</param>
/// <param name="Attack">The piece to attack from the last step of a partial path.</param>
/// <param name="Why">Why there was no search at all.</param>
public sealed record WallwalkPath(
    Outcome Outcome, Point[] Steps, double Cost, PieceId[] Breaks, int[] BreakSteps, PieceId? Attack, Refusal Why)
{
    /// <summary>Whether the steps reach the goal.</summary>
    public bool Found => Outcome == Outcome.Found;

    internal static WallwalkPath Read(Reply it) => new(
        it["outcome"].As<Outcome>() ?? Outcome.Unreachable, it["steps"].Places, it["cost"].Number, it["breaks"].Pieces,
        it["break_steps"].Each(step => step.Count), it["attack"].Piece, it.Why);
}

/// <summary>The ways of a crowd to one goal, one entry for each start.</summary>
/// <param name="Complete">Whether the search ended within its budget.</param>
/// <param name="Costs">The cost to the goal, or null where there is no way.</param>
/// <param name="Next">The place to step to.</param>
/// <param name="Why">Why there was no search at all.</param>
public sealed record WallwalkFlow(bool Complete, double?[] Costs, Point?[] Next, Refusal Why);

/// <summary>The places within a cost, cheapest first.</summary>
/// <param name="Complete">Whether the search ended within its budget.</param>
/// <param name="Places">The places.</param>
/// <param name="Costs">The cost to each.</param>
/// <param name="Why">Why there was no search at all.</param>
public sealed record WallwalkReach(bool Complete, Point[] Places, double[] Costs, Refusal Why);
