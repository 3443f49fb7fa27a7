using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.Json.Nodes;
using Wallwalk;

/// <summary>The op has no typed call, or its arguments do not fit that exactly.</summary>
internal sealed class UnfitException : Exception;

/// <summary>Reads an op's keys as the arguments of a typed call.</summary>
internal sealed class Arguments
{
    private const int Reach = 4_000_000;

    private readonly WallwalkWorld _world;
    private readonly JsonObject _op;
    private readonly byte[]? _bytes;
    private readonly Voxel _origin;

    public Arguments(WallwalkWorld world, JsonObject op, byte[]? bytes, Dictionary<string, BodyId> bodies)
    {
        (_world, _op, _bytes, Bodies) = (world, op, bytes, bodies);
        // The origin follows the ops, as it would a player. Its height stays 0, so that answers compare exactly.
        if ((op["at"] ?? op["from"]) is JsonArray and [JsonValue x, JsonValue z, ..]
            && x.TryGetValue(out double east) && z.TryGetValue(out double north))
        {
            world.Origin = new((int)Math.Clamp(east - 3, -Reach, Reach), 0, (int)Math.Clamp(north - 5, -Reach, Reach));
        }
        _origin = world.Origin;
    }

    public Dictionary<string, BodyId> Bodies { get; }

    /// <summary>Fails unless the op has no keys but these. <c>file</c> is among them if it reads one.</summary>
    public bool Only(string keys)
    {
        var known = keys.Split(' ');
        var isKnown = _op.All(pair => pair.Key == "op" || known.Contains(pair.Key) && pair.Value is not null);
        return isKnown && known.Contains("file") == _bytes is not null;
    }

    public bool Has(string key) => _op.ContainsKey(key);
    public int Size(string key) => (_op[key] as JsonArray)?.Count ?? -1;
    public byte[] Bytes => _bytes ?? throw new UnfitException();
    public T Get<T>(string key) => Read<T>(_op[key]);
    public T? Maybe<T>(string key) where T : struct => Has(key) ? Get<T>(key) : null;
    public string? Text(string key) => Has(key) ? Get<string>(key) : null;
    public T[] List<T>(string key) => Has(key) ? Each(key, Read<T>) : [];
    public double Yaw => Has("turns") && !Has("yaw") ? Get<int>("turns") % 4 * Math.PI / 2 : YawAlone;
    public Point Point(string key) => Point(_op[key]);
    public Point Place(string key) => Place(_op[key]);
    public Point[] Places(string key) => Each(key, Place);
    public Voxel Voxel(string key) => Voxel(_op[key]);
    public Voxel[] Voxels(string key) => Each(key, Voxel);
    public Point Axes(string key) => List<double>(key) is [var x, var y, var z] ? new(x, z, y) : throw new UnfitException();
    public Voxel Address(string key) => List<int>(key) is [var x, var y, var z] ? new(x, z, y) : throw new UnfitException();

    public WallwalkPlacing Placing =>
        new(Text("material"), Maybe<ulong>("owner"), Maybe<bool>("anchored"), Maybe<bool>("protected"), Maybe<ulong>("by"), Text("as"));

    public WallwalkSearching Searching => new(Maybe<double>("break"), Maybe<uint>("budget"), Maybe<bool>("partial"));

    public WallwalkGoal Goal => "to beside piece see range eye".Split(' ').Where(Has).ToArray() switch
    {
        ["to"] => WallwalkGoal.Place(Place("to")),
        ["beside"] => WallwalkGoal.Beside(Place("beside")),
        ["piece"] => WallwalkGoal.Piece(Piece()),
        ["see", "range", ..] => WallwalkGoal.Sight(Point("see"), Get<double>("range"), Maybe<double>("eye")),
        _ => throw new UnfitException(),
    };

    public Point[] Rays => Size("rays") % 6 == 0
        ? [.. List<double>("rays").Chunk(3).Select(end => Shifted(end[0], end[1], end[2]))]
        : throw new UnfitException();

    private double YawAlone => Has("turns") ? throw new UnfitException() : Maybe<double>("yaw") ?? 0;

    public Tile Tile(string key) =>
        List<int>(key) is [var x, var y] && Whole(x, y, 0) is var at ? new(at.X, at.Z) : throw new UnfitException();

    public T Word<T>(string key) where T : struct, Enum =>
        Enum.GetValues<T>().Cast<T?>().FirstOrDefault(value => Answers.Word(value!) == Get<string>(key))
        ?? throw new UnfitException();

    public PieceId Piece(string key = "piece") => _op[key] is JsonValue value && value.TryGetValue(out string? name)
        ? _world.FindPiece(name) ?? throw new UnfitException()
        : new PieceId(Get<ulong>(key));

    public BodyId Body(string key = "body") =>
        Bodies.TryGetValue(Text(key) ?? "default", out var body) ? body : throw new UnfitException();

    public WallwalkWalker Walker()
    {
        var mover = new Arguments(_world, (_op["mover"] ?? new JsonObject()) as JsonObject ?? throw new UnfitException(), null, Bodies);
        return mover.Only("id groups opens_doors") && !mover.Has("op")
            ? _world.Walker(Body(), mover.Maybe<ulong>("id"), mover.List<ulong>("groups"), mover.Maybe<bool>("opens_doors") ?? true)
            : throw new UnfitException();
    }

    private static T Read<T>(JsonNode? node) =>
        node is JsonValue value && value.TryGetValue(out T? found) ? found : throw new UnfitException();

    private T[] Each<T>(string key, Func<JsonNode?, T> read) =>
        _op[key] is JsonArray items ? [.. items.Select(read)] : throw new UnfitException();

    private Point Point(JsonNode? node) => node is JsonArray and [var x, var y, var z]
        ? Shifted(Read<double>(x), Read<double>(y), Read<double>(z))
        : throw new UnfitException();

    private Point Place(JsonNode? node) => node is JsonArray and [var x, var y, var z]
        ? Shifted(Read<int>(x) + 0.5, Read<int>(y) + 0.5, Read<double>(z))
        : throw new UnfitException();

    private Voxel Voxel(JsonNode? node) => node is JsonArray and [var x, var y, var z]
        ? Whole(Read<int>(x), Read<int>(y), Read<int>(z))
        : throw new UnfitException();

    private Voxel Whole(int x, int y, int z) => Math.Max(Math.Abs((long)x), Math.Abs((long)y)) < int.MaxValue - Reach
        ? new(x - _origin.X, z, y - _origin.Z)
        : throw new UnfitException();

    private Point Shifted(double x, double y, double z)
    {
        // Taking the origin away and adding it back may move a number by its last bit.
        static double From(double metres, int origin) =>
            Math.Abs(metres) < Reach && Math.Floor((metres - origin + origin) * 256 + 0.5) == Math.Floor(metres * 256 + 0.5)
            || metres - origin + origin == metres ? metres - origin : throw new UnfitException();
        return new(From(x, _origin.X), z, From(y, _origin.Z));
    }
}
