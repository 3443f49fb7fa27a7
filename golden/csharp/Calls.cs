using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using Wallwalk;
using Keys = (string, object?)[];

/// <summary>Makes one op's typed call, and its direct call if it has one, and lists the keys of their results.</summary>
internal sealed class Calls(WallwalkWorld world, Reply keys)
{
    public Keys Answer() => keys["op"].Text switch
    {
        "batch" => [("answers", Plain(world.Batch(batch => keys["do"].Each(change => Dispatch.Make(batch.Ops, change)))))],
        "sight_many" => SightMany(),
        "raycast_many" => RaycastMany(),
        _ => [.. (Keys)Plain(Dispatch.Make(world.Ops, keys))!, ("direct", Direct())],
    };

    private Point[] Ends => [.. keys["rays"].Each(number => number.Number).Chunk(3)
        .Select(end => new Point(end[0] - world.Origin.X, end[2], end[1] - world.Origin.Z))];

    private WallwalkWalker Walker => world.Walker(
        keys["body"].Body, keys["mover"].Known("id")?.Key, keys["mover"]["groups"].Each(group => group.Key),
        keys["mover"].Known("opens_doors")?.Flag ?? true);

    private object? Plain(object? value) => value switch
    {
        null or string => value,
        Marked marked => marked with { Value = Plain(marked.Value) },
        byte[] bytes => Convert.ToBase64String(bytes),
        ValueTuple<ulong, ulong> pair => new[] { pair.Item1, pair.Item2 },
        WallwalkCell it => new[] { it.Offset.X, it.Offset.Z, it.Offset.Y, it.Fill, (int)it.Edges },
        ValueTuple<Point, double> run => new[]
        {
            run.Item1.X + world.Origin.X - 0.5, run.Item1.Z + world.Origin.Z - 0.5, run.Item1.Y, run.Item1.Y + run.Item2,
        },
        IDictionary named => named.Keys.Cast<string>().Select(name => (name, Plain(named[name]))).ToArray(),
        IEnumerable items => items.Cast<object?>().Select(Plain).ToArray(),
        _ => Dispatch.Keys(value)?.Select(key => (key.Item1, Plain(key.Item2))).ToArray() ?? value,
    };

    private static Keys Ending(Refusal why, Point to) =>
        [("why", why), ("to", new Marked(Mark.Place, why == Refusal.None ? to : null))];

    private Keys? Direct() => keys["op"].Text switch
    {
        "step" => Ending(Walker.Step(keys["from"].Place, keys["dir"].As(Direction.N), out var to), to),
        "ground" => Ending(Walker.Ground(keys["at"].Place, out var to), to),
        "sight" when world.Senses.Sight(keys["from"].Point, keys["to"].Point) is var sight =>
            [("clear", sight == Sight.Clear), ("why", sight == Sight.Unloaded ? Refusal.Unloaded : Refusal.None)],
        "slide" => Slide(),
        "surfaces" => Surfaces(),
        "path" when keys["to"].Exists && !(keys["break"].Exists || keys["budget"].Exists || keys["partial"].Exists
            || keys["costs"].Exists) => Path(),
        _ => null,
    };

    private Keys Slide()
    {
        var by = keys["by"].Each(number => number.Number).ToArray();
        var why = Walker.Slide(keys["from"].Point, new Point(by[0], by[2], by[1]), out var it);
        return why != Refusal.None
            ? [("why", why)]
            : [("to", it.To), ("grounded", it.Grounded), ("met", it.Met), ("face", it.Face), ("piece", it.Piece), ("on", it.On), ("door", it.Door)];
    }

    private Keys Surfaces()
    {
        Walker.Surfaces(keys["at"].Tile, [], out var count);
        var found = new Surface[count];
        var why = Walker.Surfaces(keys["at"].Tile, found, out _);
        return [("why", why), ("heights", found.Select(it => it.Height)), ("exits", found.Select(it => it.Exits))];
    }

    private Keys Path()
    {
        var steps = new Point[Walker.Path(keys["from"].Place, keys["to"].Place, []).Count];
        var route = Walker.Path(keys["from"].Place, keys["to"].Place, steps);
        return route.Outcome == Outcome.OutOfBudget
            ? [("outcome", route.Outcome)]
            : [("why", route.Why), ("cost", route.Cost), ("steps", new Marked(Mark.Place, steps))];
    }

    private Keys SightMany()
    {
        var results = new Sight[Ends.Length / 2];
        world.Senses.SightMany(Ends, results);
        return [("results", results.Select(result => (int)result))];
    }

    private Keys RaycastMany()
    {
        var hits = new RayHit[Ends.Length / 2];
        world.Senses.RaycastMany(Ends, hits, keys["stop_at"].As(StopAt.Sight), keys["include_end"].Flag);
        IEnumerable<double> Numbers(RayHit it, int ray)
        {
            // Where the operation has zeros, the call has the ray's end.
            var isEnd = it.Met is Met.Nothing or Met.Unloaded && it.Point == Ends[2 * ray + 1];
            double[] at = isEnd ? [0, 0, 0] : [it.Point.X + world.Origin.X, it.Point.Z + world.Origin.Z, it.Point.Y];
            return [(int)it.Met, .. at, it.Distance, (int)it.Face];
        }
        return [("hits", hits.SelectMany(Numbers)), ("pieces", hits.Select(hit => hit.Piece))];
    }
}
