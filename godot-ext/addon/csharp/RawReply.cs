#nullable enable
using System;
using System.Text.Json;

namespace Wallwalk;

/// <summary>An answer's UTF-8, which can be looked into with no allocation. It lasts until the thread's next call.</summary>
internal readonly ref struct RawReply
{
    private readonly WallwalkWorld _world;
    private readonly ReadOnlySpan<byte> _json;

    public RawReply(WallwalkWorld world, ReadOnlySpan<byte> json)
    {
        _world = world;
        _json = json;
    }

    /// <summary>Copies the whole answer, to read at leisure.</summary>
    public Reply Parse()
    {
        var reader = new Utf8JsonReader(_json);
        return new Reply(_world, JsonElement.ParseValue(ref reader));
    }

    /// <summary>Whether a key has a value that is not null. <paramref name="value"/> is left at its first token.</summary>
    public bool Find(ReadOnlySpan<byte> key, out Utf8JsonReader value)
    {
        value = new Utf8JsonReader(_json);
        value.Read();
        while (value.Read() && value.TokenType == JsonTokenType.PropertyName)
        {
            if (value.ValueTextEquals(key))
            {
                return value.Read() && value.TokenType != JsonTokenType.Null;
            }
            value.Skip();
        }
        return false;
    }

    /// <summary>Whether a key's list has anything in it.</summary>
    public bool HasAny(ReadOnlySpan<byte> key) =>
        Find(key, out var list) && list.Read() && list.TokenType != JsonTokenType.EndArray;
}
