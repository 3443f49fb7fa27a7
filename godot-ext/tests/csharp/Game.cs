using Wallwalk;

/// <summary>A host and one replica, with no transport between them and a clock of their own.</summary>
internal sealed class Game : IDisposable
{
    public Game(WallwalkWorld server, string token = "")
    {
        Replica = new WallwalkReplica(Shown, token);
        Hosting = new WallwalkHosting(server, new(0.5, 1, 0.5), packet =>
        {
            Replica.Receive(packet.Bytes);
            IsClosed |= packet.Close;
        });
        Client = Hosting.Connect();
    }

    public WallwalkWorld Shown { get; } = new();
    public WallwalkReplica Replica { get; }
    public WallwalkHosting Hosting { get; }
    public ulong Client { get; }
    public ulong Now { get; set; }
    public bool IsClosed { get; private set; }

    /// <summary>Gives the host the replica's message, if it has one, and runs a tick.</summary>
    public void Serve(byte[]? message)
    {
        if (message is not null && !IsClosed)
        {
            Hosting.Receive(Client, message);
        }
        Hosting.Tick();
    }

    /// <summary>Runs both ends for a second, and gives the replica's notices.</summary>
    public List<WallwalkNotice> Play()
    {
        List<WallwalkNotice> all = [];
        for (var tick = 0; tick < 20; tick++)
        {
            Serve(Replica.Update(Now += 50, out var notices));
            all.AddRange(notices);
        }
        return all;
    }

    public void Dispose()
    {
        Hosting.Stop();
        Shown.Dispose();
    }
}
