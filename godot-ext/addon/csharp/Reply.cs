#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.Json;

namespace Wallwalk;

/// <summary>Reads a part of an answer into the game's frame. What is missing reads as zero, false or empty.</summary>
internal readonly struct Reply(WallwalkWorld world, JsonElement json)
{
    public Reply this[string key] =>
        new(world, json.ValueKind == JsonValueKind.Object && json.TryGetProperty(key, out var part) ? part : default);

    public JsonElement Json => json;
    public bool Exists => json.ValueKind is not (JsonValueKind.Undefined or JsonValueKind.Null);
    public bool Flag => json.ValueKind == JsonValueKind.True;
    public double Number => Exists ? json.GetDouble() : 0;
    public int Count => Exists ? json.GetInt32() : 0;
    public uint Unsigned => Exists ? json.GetUInt32() : 0;
    public ulong Key => Exists ? json.GetUInt64() : 0;
    public byte Byte => json.GetByte();
    public string Text => Exists ? json.GetString()! : "";
    public byte[] Bytes => Exists ? json.GetBytesFromBase64() : [];
    public Exits Exits => (Exits)Count;
    public BodyId Body => new(Count);
    public PieceId Piece => json.ValueKind == JsonValueKind.String ? world.FindPiece(Text) ?? default : new(Key);
    public double Height => Number - world.Origin.Y;
    public Point Point => Exists ? Outward() : default;
    public Point Place => Exists && Point is var corner ? corner with { X = corner.X + 0.5, Z = corner.Z + 0.5 } : default;
    public Voxel Voxel => Whole(Point);
    public Tile Tile => Voxel is var at ? new(at.X, at.Z) : default;
    public Corner Corner => json.GetArrayLength() == 2 ? (Corner)Tile : Voxel;
    public Point Axes => Native.wallwalk_swap(Numbers);
    public Voxel Address => Whole(Axes);
    public Tile Chunk => new(json[0].GetInt32(), json[1].GetInt32());
    public AxisOrder Order => Text is var word ? Enum.GetValues<AxisOrder>().First(it => OpWriter.Word(it) == word) : default;
    public (Point, double) Run => (Place, json[3].GetDouble() - json[2].GetDouble());
    public (ulong, ulong) Pair => (json[0].GetUInt64(), json[1].GetUInt64());
    public WallwalkCell Cell => new(Address, json[3].GetInt32(), (Exits)json[4].GetInt32());

    private NativePoint Numbers =>
        new() { x = json[0].GetDouble(), y = json[1].GetDouble(), z = json.GetArrayLength() > 2 ? json[2].GetDouble() : 0 };

    /// <summary>A key's value, unless it has none or the question was refused.</summary>
    public Reply? Known(string key) => this["why"].Exists || !this[key].Exists ? null : this[key];

    public T As<T>(T otherwise = default) where T : struct, Enum =>
        Enum.TryParse<T>(Text.Replace("_", ""), true, out var value) ? value : otherwise;

    public T[] Each<T>(Func<Reply, T> read)
    {
        var owner = world;
        return Exists ? [.. json.EnumerateArray().Select(item => read(new Reply(owner, item)))] : [];
    }

    public Dictionary<string, T> ByName<T>(Func<Reply, T> read)
    {
        var owner = world;
        return Exists ? json.EnumerateObject().ToDictionary(at => at.Name, at => read(new Reply(owner, at.Value))) : [];
    }

    private static Voxel Whole(Point at) => new((int)at.X, (int)at.Y, (int)at.Z);

    private Point Outward()
    {
        var point = Numbers;
        world.Check(Native.wallwalk_outward(world.Handle, ref point));
        return point;
    }
}
