using System;
using System.Collections.Generic;
using System.IO;
using System.Text.Json.Nodes;
using Wallwalk;

// Replays a golden job through the addon's C# classes. golden/README.md gives the formats.
using var output = new StreamWriter(args[1]) { AutoFlush = true };
var (typed, applied) = (0, 0);
var deep = new System.Text.Json.JsonDocumentOptions { MaxDepth = 256 };
foreach (var scenario in JsonNode.Parse(File.ReadAllText(args[0]), null, deep)!["scenarios"]!.AsArray())
{
    output.WriteLine(new JsonObject { ["scenario"] = (string?)scenario!["name"] }.ToJsonString());
    var pieces = (string?)scenario["pieces"];
    using var world = pieces is null ? new WallwalkWorld() : new WallwalkWorld(pieces, File.ReadAllBytes(pieces));
    var answers = new Answers(world);
    var bodies = new Dictionary<string, BodyId> { ["default"] = default };
    foreach (var op in scenario["ops"]!.AsArray())
    {
        try
        {
            output.WriteLine(Answer(world, answers, bodies, op!.AsObject()));
        }
        catch (WallwalkException error)
        {
            output.WriteLine(new JsonObject { ["error"] = error.Message }.ToJsonString());
        }
    }
}
Console.WriteLine($"csharp: {typed} ops by typed calls, {applied} by apply");

string Answer(WallwalkWorld world, Answers answers, Dictionary<string, BodyId> bodies, JsonObject op)
{
    var bytes = op["file"] is JsonValue file && file.TryGetValue(out string? path) ? File.ReadAllBytes(path) : null;
    if (bytes is not null)
    {
        op.Remove("file");
    }
    try
    {
        var answer = new Calls(world, new Arguments(world, op, bytes, bodies), answers).Make($"{op["op"]}");
        typed++;
        return answer.ToJsonString();
    }
    catch (UnfitException)
    {
        applied++;
        if (bytes is not null)
        {
            op["bytes"] = "";
        }
        return world.Apply(op.ToJsonString(new() { MaxDepth = 256 }), bytes);
    }
}
