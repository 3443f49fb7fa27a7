#nullable enable
using System;
using System.Buffers;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Text.Json;

namespace Wallwalk;

/// <summary>Something that stands for some of an operation's keys.</summary>
internal interface IKeys
{
    (string, object?)[] Keys { get; }
}

/// <summary>What a value means where its type does not say. The origin plays no part in <c>Axes</c>.</summary>
internal enum Mark { None, Place, Axes, Height }

/// <summary>A value, or a list of them, with its meaning.</summary>
internal readonly record struct Marked(Mark Mark, object? Value);

/// <summary>Writes an operation's keys as JSON in the rules' frame.</summary>
internal sealed class OpWriter(WallwalkWorld world, Utf8JsonWriter json)
{
    public static byte[] Write(WallwalkWorld world, (string, object?)[] keys)
    {
        var buffer = new ArrayBufferWriter<byte>();
        using (var json = new Utf8JsonWriter(buffer))
        {
            new OpWriter(world, json).Write("", keys, Mark.None);
        }
        return buffer.WrittenSpan.ToArray();
    }

    /// <summary>Leaves out what is null, and puts the keys of a value that has no name in its place.</summary>
    public static IEnumerable<(string, object?)> Spread((string, object?)[] keys) =>
        keys.SelectMany(key => key is ("", IKeys inner) ? Spread(inner.Keys) : key.Item2 is null ? [] : [key]);

    // The rules call Y z, and Z y.
    public static string Word(AxisOrder order) => $"{order}".Replace('X', 'x').Replace('Y', 'z').Replace('Z', 'y');

    private void Write(string key, object? value, Mark mark)
    {
        switch (value)
        {
            case null: json.WriteNullValue(); break;
            case Marked marked: Write(key, marked.Value, marked.Mark); break;
            case bool flag: json.WriteBooleanValue(flag); break;
            case string text: json.WriteStringValue(text); break;
            case ulong number: json.WriteNumberValue(number); break;
            case int or uint or byte or Exits: json.WriteNumberValue(Convert.ToInt64(value)); break;
            case double height when mark == Mark.Height: Write(key, height + world.Origin.Y, Mark.None); break;
            case double number when double.IsFinite(number): json.WriteNumberValue(number); break;
            case double number: throw new WallwalkException($"`{key}` holds {number}, not a finite number");
            case PieceId piece: json.WriteNumberValue(piece.Key); break;
            case BodyId body: json.WriteNumberValue(body.Index); break;
            case AxisOrder order: json.WriteStringValue(Word(order)); break;
            case Enum word: json.WriteStringValue(JsonNamingPolicy.SnakeCaseLower.ConvertName($"{word}")); break;
            case Corner corner: Write(key, corner.Value, mark); break;
            case Point or Voxel or Tile: Write(key, Numbers(value, mark), Mark.None); break;
            case IKeys record: Write(key, record.Keys, mark); break;
            case IReadOnlyDictionary<string, string> words:
                Write(key, words.Select(it => (it.Key, (object?)it.Value)).ToArray(), mark);
                break;
            case ValueTuple<string, object?>[] keys:
                json.WriteStartObject();
                foreach (var (name, item) in Spread(keys))
                {
                    json.WritePropertyName(name);
                    Write(name, item, mark);
                }
                json.WriteEndObject();
                break;
            default:
                json.WriteStartArray();
                foreach (var item in (IEnumerable)value)
                {
                    Write(key, item, mark);
                }
                json.WriteEndArray();
                break;
        }
    }

    private double[] Numbers(object value, Mark mark)
    {
        var point = value switch
        {
            Point at when mark == Mark.Place => new NativePoint { x = Math.Floor(at.X), y = at.Y, z = Math.Floor(at.Z) },
            Point at => new NativePoint { x = at.X, y = at.Y, z = at.Z },
            Voxel at => new NativePoint { x = at.X, y = at.Y, z = at.Z },
            _ => new NativePoint { x = ((Tile)value).X, z = ((Tile)value).Z },
        };
        if (mark == Mark.Axes)
        {
            point = Native.wallwalk_swap(point);
        }
        else
        {
            world.Check(Native.wallwalk_inward(world.Handle, ref point));
        }
        return (value is Tile) ? [point.x, point.y] : [point.x, point.y, point.z];
    }
}
