using System.IO;
using System.Text;
using System.Text.Json;
using Wallwalk;

// Replays a golden job through the addon's C# classes. golden/README.md gives the formats.
using var output = new StreamWriter(args[1]) { AutoFlush = true };
using var job = JsonDocument.Parse(File.ReadAllBytes(args[0]));
foreach (var scenario in job.RootElement.GetProperty("scenarios").EnumerateArray())
{
    output.WriteLine(JsonSerializer.Serialize(new { scenario = scenario.GetProperty("name") }));
    var pieces = scenario.GetProperty("pieces").GetString();
    using var world = pieces is null ? new WallwalkWorld() : new WallwalkWorld(pieces, File.ReadAllBytes(pieces));
    foreach (var op in new Reply(world, scenario)["ops"].Each(op => op))
    {
        try
        {
            world.Origin = op["origin"].Exists ? op["origin"].Address : world.Origin;
            output.WriteLine(op["json"].Exists
                ? world.Apply(op["json"].Text)
                : Encoding.UTF8.GetString(OpWriter.Write(world, new Calls(world, op["typed"]).Answer())));
        }
        catch (WallwalkException error)
        {
            output.WriteLine(JsonSerializer.Serialize(new { error = error.Message }));
        }
    }
}
