#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.Json;

namespace Wallwalk;

/// <summary>Reads a part of an answer into the game's frame. What is missing reads as null, false or empty.</summary>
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
    public ulong? Key => Exists ? json.GetUInt64() : null;
    public string Text => Exists ? json.GetString()! : "";
    public Refusal Why => this["error"].Exists ? Refusal.Invalid : this["why"].As<Refusal>() ?? Refusal.None;
    public Point? Point => Exists ? Outward() : null;
    public Point? Place => Point is { } corner ? corner with { X = corner.X + 0.5, Z = corner.Z + 0.5 } : null;
    public Voxel Voxel => Point is { } at ? new((int)at.X, (int)at.Y, (int)at.Z) : default;
    public Voxel Offset => Native.wallwalk_swap(Numbers) is var at ? new((int)at.x, (int)at.y, (int)at.z) : default;
    public Point[] Places => Each(place => place.Place!.Value);
    public PieceId[] Pieces => Each(piece => piece.Piece!.Value);

    public PieceId? Piece =>
        json.ValueKind == JsonValueKind.String ? world.FindPiece(Text) : Key is { } key ? new PieceId(key) : null;

    private NativePoint Numbers => new() { x = json[0].GetDouble(), y = json[1].GetDouble(), z = json[2].GetDouble() };

    /// <summary>A flag that is null if the question was refused.</summary>
    public bool? Known(string key) => this["why"].Exists ? null : this[key].Flag;

    public T? As<T>() where T : struct, Enum => Enum.TryParse<T>(Text.Replace("_", ""), true, out var value) ? value : null;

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

    private unsafe Point Outward()
    {
        var point = Numbers;
        world.Check(Native.wallwalk_outward(world.Handle, &point));
        return new Point(point.x, point.y, point.z);
    }
}
