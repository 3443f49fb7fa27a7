#nullable enable
using System;
using System.Buffers.Text;
using System.Text.Json;

namespace Wallwalk;

/// <summary>
/// Keeps a world equal to a server's, over any transport. A request shows in the world at once, and is then
/// confirmed or rolled back. One that the rules refuse here is not sent.
/// </summary>
public sealed partial class WallwalkReplica
{
    private readonly WallwalkWorld _world;

    /// <summary>Starts to join. The world's terrain, pieces and entities will be replaced with the server's.</summary>
    /// <param name="world">A world with the server's catalogue.</param>
    /// <param name="token">Who the player is, as the game signed it.</param>
    /// <param name="terrainBudget">The most bytes of terrain to decode in one update.</param>
    public WallwalkReplica(WallwalkWorld world, string token = "", uint? terrainBudget = null)
    {
        _world = world;
        _world.Ops.Join(token, terrainBudget);
    }

    /// <summary>The player's entity; null until an update has found that it joined.</summary>
    public ulong? Player { get; private set; }

    /// <summary>The token that makes a guest the same player next time, once the server has given it.</summary>
    public string? Credential { get; private set; }

    /// <summary>If it has closed for a reason that may pass, the milliseconds to wait before <see cref="Rejoin"/>.</summary>
    /// <remarks>It is 0, though it has not closed, when the player is in another zone: drop the link then, and rejoin.</remarks>
    public ulong? RetryAfter { get; private set; }

    /// <summary>The WebSocket to <see cref="Rejoin"/> at, if a server has named one.</summary>
    public string? Address { get; private set; }

    /// <summary>Applies what has come. Call it each frame, with any clock that does not go back.</summary>
    /// <remarks>With no message and no notice to give, it allocates nothing on the managed heap.</remarks>
    /// <returns>A message to send, or null.</returns>
    public byte[]? Update(ulong milliseconds, out WallwalkNotice[] notices)
    {
        var update = _world.Run(UpdateOp(milliseconds, stackalloc byte[64]));
        var outgoing = update.Find("send"u8, out var send) ? send.GetBytesFromBase64() : null;

        var link = _world.Run("{\"op\":\"replica\"}"u8);
        Player = link.Find("player"u8, out var player) ? player.GetUInt64() : null;
        RetryAfter = link.Find("retry_after"u8, out var wait) ? wait.GetUInt64() : null;
        Credential = link.Find("credential"u8, out var token) ? Text(token, Credential) : null;
        Address = link.Find("address"u8, out var address) ? Text(address, Address) : null;
        notices = link.HasAny("notices"u8) ? WallwalkLink.Read(link.Parse()).Notices : [];
        return outgoing;
    }

    private static string? Text(Utf8JsonReader value, string? before) =>
        before is not null && value.ValueTextEquals(before) ? before : value.GetString();

    private static ReadOnlySpan<byte> UpdateOp(ulong now, Span<byte> room)
    {
        var start = "{\"op\":\"update\",\"now\":"u8;
        start.CopyTo(room);
        Utf8Formatter.TryFormat(now, room[start.Length..], out var digits);
        room[start.Length + digits] = (byte)'}';
        return room[..(start.Length + digits + 1)];
    }
}
