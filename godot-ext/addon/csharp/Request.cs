#nullable enable
using System;
using System.Buffers;
using System.Collections;
using System.Linq;
using System.Text.Json;

namespace Wallwalk;

/// <summary>A point that an operation takes as a place to stand.</summary>
internal readonly record struct Feet(Point At)
{
    public static Feet[] Of(ReadOnlySpan<Point> places) => [.. places.ToArray().Select(at => new Feet(at))];
}

/// <summary>A direction or a chunk's address, in which the origin plays no part.</summary>
internal readonly record struct Axes(double X, double Y, double Z);

/// <summary>Writes an operation's keys as JSON in the rules' frame. Null leaves a key out.</summary>
internal static unsafe class Request
{
    public static byte[] Write(WallwalkWorld world, (string, object?)[] keys)
    {
        var buffer = new ArrayBufferWriter<byte>();
        using (var json = new Utf8JsonWriter(buffer))
        {
            Write(world, json, "", keys);
        }
        return buffer.WrittenSpan.ToArray();
    }

    private static void Write(WallwalkWorld world, Utf8JsonWriter json, string key, object? value)
    {
        switch (value)
        {
            case bool flag: json.WriteBooleanValue(flag); break;
            case string text: json.WriteStringValue(text); break;
            case ulong number: json.WriteNumberValue(number); break;
            case int or uint or byte or long: json.WriteNumberValue(Convert.ToInt64(value)); break;
            case double number when double.IsFinite(number): json.WriteNumberValue(number); break;
            case double number: throw new WallwalkException($"`{key}` holds {number}, not a finite number");
            case PieceId piece: json.WriteNumberValue(piece.Key); break;
            case BodyId body: json.WriteNumberValue(body.Index); break;
            case Enum word: json.WriteStringValue(JsonNamingPolicy.SnakeCaseLower.ConvertName($"{word}")); break;
            case ValueTuple<string, object?>[] keys:
                json.WriteStartObject();
                foreach (var (name, item) in keys.Where(pair => pair.Item2 is not null))
                {
                    json.WritePropertyName(name);
                    Write(world, json, name, item);
                }
                json.WriteEndObject();
                break;
            default:
                json.WriteStartArray();
                foreach (var item in value as IEnumerable ?? Numbers(world, value))
                {
                    Write(world, json, key, item);
                }
                json.WriteEndArray();
                break;
        }
    }

    private static double[] Numbers(WallwalkWorld world, object? value)
    {
        var point = value switch
        {
            Point at => new NativePoint { x = at.X, y = at.Y, z = at.Z },
            Feet feet => new NativePoint { x = Math.Floor(feet.At.X), y = feet.At.Y, z = Math.Floor(feet.At.Z) },
            Voxel at => new NativePoint { x = at.X, y = at.Y, z = at.Z },
            Tile at => new NativePoint { x = at.X, z = at.Z },
            Axes axes => Native.wallwalk_swap(new NativePoint { x = axes.X, y = axes.Y, z = axes.Z }),
            _ => throw new WallwalkException($"an operation cannot hold {value ?? "null"}"),
        };
        if (value is not Axes)
        {
            world.Check(Native.wallwalk_inward(world.Handle, &point));
        }
        return (value is Tile) ? [point.x, point.y] : [point.x, point.y, point.z];
    }
}
