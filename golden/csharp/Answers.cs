using System;
using System.Collections;
using System.Linq;
using System.Text.Json;
using System.Text.Json.Nodes;
using Wallwalk;

/// <summary>
/// Turns what a typed call returned back into its op's answer. A key that the typed result does not carry is taken
/// from the world's last answer.
/// </summary>
internal sealed class Answers
{
    private readonly WallwalkWorld _world;
    private JsonElement _last;

    public Answers(WallwalkWorld world)
    {
        _world = world;
        world.Answered += answer => _last = answer;
    }

    private JsonObject Last => JsonObject.Create(_last)!;

    public static string Word(object value) => JsonNamingPolicy.SnakeCaseLower.ConvertName($"{value}");

    /// <summary>For a call whose result stands for the whole answer.</summary>
    public JsonNode Whole(object? result) => result is null ? Last : Plain("", result, Last)!;

    /// <summary>For a call that returns nothing.</summary>
    public JsonNode After(Action call)
    {
        call();
        return Last;
    }

    /// <summary>For a call whose result stands for one key. A null flag is a refusal, whose answer is false.</summary>
    public JsonNode Key(string key, object? result)
    {
        var answer = Last;
        if (answer.ContainsKey(key))
        {
            answer[key] = Plain(key, result ?? (answer[key]?.GetValueKind() is JsonValueKind.False ? false : null), answer[key]);
        }
        return answer;
    }

    /// <summary>For a direct call, which leaves no answer behind.</summary>
    public JsonNode Direct(Refusal why, params (string Key, object? Value)[] keys)
    {
        var all = why == Refusal.None ? keys : [.. keys, ("why", why)];
        return new JsonObject(all.Select(pair => System.Collections.Generic.KeyValuePair.Create(pair.Key, Plain(pair.Key, pair.Value, null))));
    }

    // `raw` is the same value in the last answer. It tells which keys there are, and which pieces have names.
    private JsonNode? Plain(string key, object? value, JsonNode? raw)
    {
        var origin = _world.Origin;
        return value switch
        {
            null or Face.None => null,
            bool flag => flag,
            string text => text,
            double number => number,
            ulong number => number,
            int or uint or Exits or Sight => Convert.ToInt64(value),
            Enum word => Word(word),
            BodyId body => body.Index,
            PieceId id => raw?.GetValueKind() is JsonValueKind.String && _world.FindPiece($"{raw}") == id ? (JsonNode)$"{raw}" : id.Key,
            Voxel at => new JsonArray(at.X + origin.X, at.Z + origin.Z, at.Y),
            Point at when key is "point" or "outside" && !IsListed(raw) => new JsonArray(at.X + origin.X, at.Z + origin.Z, at.Y),
            Point at => new JsonArray(at.X + origin.X - 0.5, at.Z + origin.Z - 0.5, at.Y),
            IDictionary named => Merged(raw, name => named[name]),
            IEnumerable items => new JsonArray([.. items.Cast<object?>().Select((item, index) =>
                Plain(key, item, (raw as JsonArray)?.ElementAtOrDefault(index)))]),
            _ => Merged(raw, name => value.GetType().GetProperties().FirstOrDefault(property => Word(property.Name) == name)
                is { } found ? found.GetValue(value) : Missing.Value),
        };
    }

    // A castle's `outside` is a list of places, and a hit's is one point.
    private static bool IsListed(JsonNode? raw) => raw?.Parent is JsonArray;

    private JsonObject Merged(JsonNode? raw, Func<string, object?> read)
    {
        var merged = new JsonObject();
        foreach (var (name, part) in raw!.AsObject())
        {
            merged[name] = read(name) is var value && value is Missing ? part?.DeepClone() : Plain(name, value, part);
        }
        return merged;
    }

    private enum Missing { Value }
}
