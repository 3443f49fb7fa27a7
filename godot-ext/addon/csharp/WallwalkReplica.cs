#nullable enable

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
    public ulong? RetryAfter { get; private set; }

    /// <summary>Applies what has come. Call it each frame, with any clock that does not go back.</summary>
    /// <returns>A message to send, or null.</returns>
    public byte[]? Update(ulong milliseconds, out WallwalkNotice[] notices)
    {
        var outgoing = _world.Ops.Update(milliseconds).Send;
        var link = _world.Ops.Replica();
        (Player, Credential, RetryAfter, notices) = (link.Player, link.Credential, link.RetryAfter, link.Notices);
        return outgoing;
    }
}
