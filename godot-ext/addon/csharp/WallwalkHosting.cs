#nullable enable
using System;
using System.Security.Cryptography;

namespace Wallwalk;

/// <summary>Makes a world the server of replicas in any language, over any transport.</summary>
/// <remarks>
/// What players may do is in the zone's rules. Use it from one thread at a time. Its hooks and events run inside
/// <see cref="Tick"/>. If a hook throws, what it was asked about is refused, and the next tick goes on from there.
/// </remarks>
public sealed class WallwalkHosting
{
    private readonly WallwalkOps _ops;
    private readonly Action<WallwalkPacket> _send;
    private bool _hasStopped;

    /// <summary>Starts to host. From now on <see cref="Tick"/> runs the world's ticks.</summary>
    /// <param name="world">The world to share.</param>
    /// <param name="at">Where players first appear.</param>
    /// <param name="send">Sends a message to its client, and then closes that connection if it says so.</param>
    /// <param name="body">The players' body.</param>
    /// <param name="view">How many chunks a player holds each way: 4 by default.</param>
    /// <param name="maxPlayers">The most players at once: 256 by default.</param>
    /// <param name="maxMessage">The most bytes in one message: 16,384 by default. Over UDP, set about 1,100.</param>
    /// <param name="bytesPerTick">The most bytes to one client in a tick.</param>
    /// <param name="chunkBytesPerTick">The most bytes of new chunks to all clients in a tick.</param>
    /// <param name="rates">How many requests a player may make in a second.</param>
    public WallwalkHosting(
        WallwalkWorld world, Point at, Action<WallwalkPacket> send, BodyId? body = null, uint? view = null,
        uint? maxPlayers = null, uint? maxMessage = null, uint? bytesPerTick = null, uint? chunkBytesPerTick = null,
        WallwalkRates? rates = null)
    {
        (_ops, _send) = (world.Ops, send);
        var random = RandomNumberGenerator.GetHexString(64);
        var verdict = _ops.Host(at, random, ask: true, body, view, maxPlayers, maxMessage, bytesPerTick, chunkBytesPerTick, rates);
        if (!verdict.Ok)
        {
            throw new WallwalkException($"the world cannot be a host: {WallwalkLibrary.Explain(verdict.Why)}");
        }
    }

    /// <summary>A player has joined.</summary>
    public event Action<ulong>? PlayerJoined;

    /// <summary>A player has left, for a reason such as <c>left</c> or <c>lost</c>.</summary>
    public event Action<ulong, string>? PlayerLeft;

    /// <summary>A player's request has been carried out. Charge the kit here.</summary>
    public event Action<ulong, WallwalkAsked, WallwalkRuled>? RequestDone;

    /// <summary>A player has sent a message of the game's own.</summary>
    public event Action<ulong, byte[]>? Heard;

    /// <summary>Says who a token is; null keeps the client out. Without it, everyone is a guest.</summary>
    public Func<string, WallwalkAdmission?>? Admit { get; set; }

    /// <summary>Says whether a player's request may go to the rules. Look for the kit here.</summary>
    public Func<ulong, WallwalkAsked, bool>? Allow { get; set; }

    /// <summary>Gives the HP that a player's attack takes from a piece.</summary>
    public Func<ulong, PieceId, uint>? Damage { get; set; }

    /// <summary>Notes a new connection, and gives its number.</summary>
    public ulong Connect() => _ops.HostConnect().Client;

    /// <summary>Takes one message from a client.</summary>
    public void Receive(ulong client, ReadOnlySpan<byte> message) => _ops.HostReceive(client, message.ToArray());

    /// <summary>Forgets a connection that is lost, or with a <paramref name="reason"/> sends its client away.</summary>
    public void Disconnect(ulong client, string? reason = null) => _ops.HostDisconnect(client, reason);

    /// <summary>Sends a player a message of the game's own, of up to 64 KB.</summary>
    public WallwalkVerdict Say(ulong player, ReadOnlySpan<byte> message) => _ops.HostSay(player, message.ToArray());

    /// <summary>Answers what has come, runs one tick, and sends. Call it as often as the rules say: 20 times a second by default.</summary>
    public void Tick()
    {
        while (!_hasStopped && _ops.HostAsk().Question is { } question)
        {
            WallwalkRuled? ruled;
            try
            {
                ruled = Answer(question);
            }
            catch when (!_hasStopped)
            {
                // Left open, the same question would stop every later tick.
                _ops.HostAnswer(allow: false);
                throw;
            }
            if (question is WallwalkQuestion.Wish wish && ruled is { Ok: true })
            {
                RequestDone?.Invoke(wish.Player, wish.Request, ruled);
            }
            else if (question is WallwalkQuestion.Said said)
            {
                Heard?.Invoke(said.Player, said.Bytes);
            }
        }
        if (!_hasStopped)
        {
            Deliver(_ops.HostTick());
        }
    }

    /// <summary>Sends every client away, and gives the world back to the game.</summary>
    public void Stop()
    {
        if (!_hasStopped)
        {
            _hasStopped = true;
            Deliver(_ops.HostStop());
        }
    }

    /// <summary>Null if a hook has stopped the hosting.</summary>
    private WallwalkRuled? Answer(WallwalkQuestion question)
    {
        var (allow, who, damage) = (true, (WallwalkAdmission?)null, (uint?)null);
        if (question is WallwalkQuestion.Hello hello && Admit is not null)
        {
            who = Admit(hello.Token);
            allow = who is { Reason: null };
        }
        else if (question is WallwalkQuestion.Wish wish)
        {
            allow = Allow?.Invoke(wish.Player, wish.Request) ?? true;
            damage = allow && wish.Request is WallwalkAsked.Attack attack ? Damage?.Invoke(wish.Player, attack.Piece) : null;
        }
        return _hasStopped ? null : _ops.HostAnswer(allow, who?.Reason, who?.Player, who?.At, who?.Body, who?.Groups, damage);
    }

    private void Deliver(WallwalkHosted hosted)
    {
        Array.ForEach(hosted.Send, _send);
        foreach (var news in hosted.News)
        {
            if (news is WallwalkHostNews.Seated seated)
            {
                PlayerJoined?.Invoke(seated.Player);
            }
            else if (news is WallwalkHostNews.Ended { Player: { } player } ended)
            {
                PlayerLeft?.Invoke(player, ended.Why);
            }
        }
    }
}

/// <summary>Who a client is.</summary>
/// <param name="Player">The game's id for the player; null for a guest.</param>
/// <param name="At">Where it appears, in place of the host's spawn and of where the player left.</param>
/// <param name="Body">Its body, in place of the host's.</param>
/// <param name="Groups">The owners whose doors, claims and pieces it may use.</param>
public sealed record WallwalkAdmission(ulong? Player = null, Point? At = null, BodyId? Body = null, ulong[]? Groups = null)
{
    internal string? Reason { get; private init; }

    /// <summary>Keeps the client out, with a reason for the player to read.</summary>
    public static WallwalkAdmission Refuse(string reason) => new() { Reason = reason ?? "" };
}
