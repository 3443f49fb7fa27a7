using System;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text.Json.Nodes;
using Wallwalk;

// Times the steps that examples/steps.rs wrote, and prints the median nanoseconds of one.
var job = JsonNode.Parse(File.ReadAllText(args[0]))!;
using var world = new WallwalkWorld();
world.Terrain.GenerateDemo(1, (uint)job["pieces"]!);
world.Plans.DemoCastle((uint)job["pieces"]!);
var steps = job["steps"]!.AsArray()
    .Select(row => (new Point((double)row![0]!, (double)row[1]!, (double)row[2]!), (Direction)(int)row[3]!)).ToArray();

// Enough rounds that the median is of fully compiled code.
var (walker, times) = (world.Walker(), new double[5000]);
for (var round = 0; round < times.Length; round++)
{
    var start = Stopwatch.GetTimestamp();
    var taken = Walk(walker, steps);
    times[round] = Stopwatch.GetElapsedTime(start).TotalNanoseconds / steps.Length;
    if (taken != (int)job["taken"]!)
    {
        throw new InvalidOperationException($"{taken} steps were allowed, and {job["taken"]} in Rust");
    }
}
Console.WriteLine(times.Order().ElementAt(times.Length / 2).ToString(CultureInfo.InvariantCulture));

static int Walk(WallwalkWalker walker, (Point From, Direction Way)[] steps)
{
    var taken = 0;
    foreach (var (from, way) in steps)
    {
        taken += walker.Step(from, way, out _) == Refusal.None ? 1 : 0;
    }
    return taken;
}
