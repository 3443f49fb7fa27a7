#nullable enable
using System;

namespace Wallwalk;

/// <summary>
/// Keeps a world equal to a server's, over any transport. A request shows in the world at once, and is then
/// confirmed or rolled back. One that the rules refuse here is not sent.
/// </summary>
public sealed class WallwalkReplica
{
    private readonly WallwalkWorld _world;

    /// <summary>Starts to join. The world's terrain, pieces and entities will be replaced with the server's.</summary>
    /// <param name="world">A world with the server's catalogue.</param>
    /// <param name="token">Who the player is, as the game signed it.</param>
    /// <param name="terrainBudget">The most bytes of terrain to decode in one update.</param>
    public WallwalkReplica(WallwalkWorld world, string token = "", uint? terrainBudget = null)
    {
        _world = world;
        _world.Ask("join", ("token", token), ("terrain_budget", terrainBudget));
    }

    /// <summary>The player's entity; null until an update has found that it joined.</summary>
    public ulong? Player { get; private set; }

    /// <summary>Takes one binary message from the server.</summary>
    public void Receive(ReadOnlySpan<byte> message) => _world.Ask("receive", ("bytes", Convert.ToBase64String(message)));

    /// <summary>Applies what has come. Call it each frame, with any clock that does not go back.</summary>
    /// <returns>A message to send, or null.</returns>
    public byte[]? Update(ulong milliseconds, out WallwalkNotice[] notices)
    {
        var outgoing = Message(_world.Ask("update", ("now", milliseconds)));
        var state = _world.Ask("replica");
        Player = state["player"].Key;
        notices = state["notices"].Each(WallwalkNotice.Read);
        return outgoing;
    }

    /// <summary>Stops, and undoes what is unconfirmed. Call it when the link is lost, too.</summary>
    /// <returns>A goodbye to send, or null.</returns>
    public byte[]? Leave() => Message(_world.Ask("leave"));

    /// <summary>Asks to build a piece, for the player or for one of its groups.</summary>
    public WallwalkVerdict Place(string kind, Voxel at, double yaw = 0, string? material = null, ulong? owner = null) =>
        Ask("place", ("kind", kind), ("at", at), ("yaw", yaw), ("material", material), ("owner", owner));

    /// <summary>Asks to take a piece away.</summary>
    public WallwalkVerdict Remove(PieceId piece) => Ask("remove", ("piece", piece));

    /// <summary>Asks to turn a piece to face a yaw.</summary>
    public WallwalkVerdict Rotate(PieceId piece, double yaw) =>
        Ask("rotate", ("piece", piece), ("turns", WallwalkLibrary.TurnsFromYaw(yaw)));

    /// <summary>Asks to make a piece of another material.</summary>
    public WallwalkVerdict Upgrade(PieceId piece, string material) => Ask("upgrade", ("piece", piece), ("material", material));

    /// <summary>Asks to mend a piece.</summary>
    public WallwalkVerdict Repair(PieceId piece) => Ask("repair", ("piece", piece));

    /// <summary>Asks to open, close, lock or unlock a door or a hatch.</summary>
    public WallwalkVerdict SetDoor(PieceId piece, bool? open = null, Access? access = null) =>
        Ask("door", ("piece", piece), ("open", open), ("access", access));

    /// <summary>Asks to take one step.</summary>
    public WallwalkVerdict Step(Direction direction) => Ask("step", ("dir", direction));

    private static byte[]? Message(Reply answer) => answer["send"].Exists ? answer["send"].Json.GetBytesFromBase64() : null;

    private WallwalkVerdict Ask(string what, params (string, object?)[] keys) => _world.Change("request", [("do", what), .. keys]);
}

/// <summary>News from a replica.</summary>
/// <param name="Notice">
/// <c>joined</c>, <c>confirmed</c>, <c>rolled_back</c>, <c>corrected</c>, <c>stalled</c>, <c>resumed</c>,
/// <c>resync</c> or <c>closed</c>.
/// </param>
/// <param name="Request">The request that was confirmed or rolled back.</param>
/// <param name="Piece">The id that a confirmed placement has from now on.</param>
/// <param name="Why">Why it was rolled back.</param>
/// <param name="From">Where a corrected player was shown.</param>
/// <param name="To">Where it is.</param>
/// <param name="Farewell">The word for why it was closed, such as <c>catalogue</c> or <c>token</c>.</param>
/// <param name="Detail">Why it was closed, for people.</param>
public sealed record WallwalkNotice(
    string Notice, ulong? Request, PieceId? Piece, Refusal Why, Point? From, Point? To, string Farewell, string Detail)
{
    internal static WallwalkNotice Read(Reply it)
    {
        var isClosed = it["notice"].Text == "closed";
        return new(it["notice"].Text, it["request"].Key, it["piece"].Piece, isClosed ? Refusal.None : it.Why,
            it["from"].Place, it["to"].Place, isClosed ? it["why"].Text : "", it["detail"].Text);
    }
}
