using System.Net.WebSockets;
using Wallwalk;

// What the golden files cannot show. The one argument is a server's WebSocket.
Point here = new(0.5, 1, 0.5);

Test("a freed, made-up or reused handle is an exception", world =>
{
    var (handle, walker, second) = (world.Handle, world.Walker(), WallwalkWorld.FromHandle(world.Handle));
    second.Place("wall", new(0, 1, 0));
    Equal(walker.Step(here, Direction.E, out _), Refusal.Blocked);
    WallwalkWorld.FromHandle(handle).Dispose();
    Equal(world.Pieces().Length, 1);
    world.Dispose();
    using var next = new WallwalkWorld();
    Throws<ObjectDisposedException>(() => walker.Step(here, Direction.E, out _), "freed");
    Throws<ObjectDisposedException>(() => second.Pieces(), "freed");
    foreach (var stale in new[] { handle, 0ul, 1ul, ulong.MaxValue })
    {
        Throws<ObjectDisposedException>(() => WallwalkWorld.FromHandle(stale), "freed");
    }
});

Test("freeing a world under other threads only stops them", world =>
{
    using var started = new CountdownEvent(3);
    var threads = Enumerable.Range(0, 3).Select(_ => Task.Factory.StartNew(() =>
    {
        var walker = WallwalkWorld.FromHandle(world.Handle).Walker();
        started.Signal();
        Throws<ObjectDisposedException>(() => { while (walker.Step(here, Direction.E, out var _) == Refusal.None) { } }, "freed");
    }, TaskCreationOptions.LongRunning)).ToArray();
    started.Wait();
    world.Dispose();
    Task.WaitAll(threads);
});

Test("the direct calls allocate nothing", world =>
{
    var walker = world.Walker(id: 7, groups: [3, 4]);
    var (steps, surfaces, ends, hits) = (new Point[16], new Surface[4], new[] { here, new Point(3, -1, 3) }, new RayHit[1]);
    var sights = new Sight[1];
    long Allocated()
    {
        var before = GC.GetAllocatedBytesForCurrentThread();
        walker.Step(here, Direction.NE, out var to);
        walker.Surfaces(new(0, 0), surfaces, out _);
        walker.Path(here, to, steps);
        walker.Slide(here, new(0.25, 0, 0), out _);
        walker.Ground(here, out _);
        world.Senses.Sight(here, to);
        world.Senses.SightMany(ends, sights);
        world.Senses.RaycastMany(ends, hits);
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }
    Allocated();
    Equal(Allocated(), 0);
    Equal((steps[1], surfaces[0], hits[0].Met), (new Point(1.5, 1, 1.5), new Surface(1, Exits.None), Met.Terrain));
});

Test("an empty TakeEvents allocates nothing, and loses no event", world =>
{
    world.TakeEvents();
    var wall = world.Place("wall", new(0, 1, 0)).Id;
    Equal(world.TakeEvents().OfType<WallwalkEvent.Placed>().Single().Piece, wall);
    // The first makes the one empty array.
    Equal(world.TakeEvents().Length, 0);
    var before = GC.GetAllocatedBytesForCurrentThread();
    var count = world.TakeEvents().Length;
    Equal((GC.GetAllocatedBytesForCurrentThread() - before, count), (0, 0));
});

Test("an idle Update allocates nothing", world =>
{
    using var game = new Game(world);
    game.Play();
    Equal((game.Replica.Player is null, game.Replica.Credential is null), (false, false));
    var idle = 0;
    for (var frame = 0; frame < 600; frame++)
    {
        var before = GC.GetAllocatedBytesForCurrentThread();
        var message = game.Replica.Update(game.Now += 16, out var notices);
        var events = game.Shown.TakeEvents();
        var allocated = GC.GetAllocatedBytesForCurrentThread() - before;
        if (message is null && notices.Length + events.Length == 0)
        {
            Equal(allocated, 0);
            idle++;
        }
        game.Serve(message);
    }
    Equal(idle > 500, true);
});

Test("a replica says when to try again, until it does", world =>
{
    var replica = new WallwalkReplica(world);
    replica.Leave(lost: true);
    replica.Update(0, out var notices);
    Equal((notices.Single() is WallwalkNotice.Closed { Why: "lost" }, replica.RetryAfter.HasValue), (true, true));
    replica.Rejoin();
    Equal((replica.Update(ulong.MaxValue >> 12, out _) is null, replica.RetryAfter), (false, null));
});

Test("an answer of any length comes whole", world =>
{
    foreach (var pieces in new uint[] { 200, 20_000 })
    {
        using var castle = new WallwalkWorld();
        castle.Terrain.GenerateDemo(1, pieces);
        castle.Plans.DemoCastle(pieces);
        var placed = castle.TakeEvents().OfType<WallwalkEvent.Placed>().Count();
        var records = castle.Apply("""{"op": "pieces", "records": true}""");
        Equal((records.Length > 1 << 20, castle.Pieces().Length), (pieces > 200, placed));
    }
});

Test("a host asks its hooks, and tells what happened", world =>
{
    world.Zone.Rules(attack: true);
    var (wall, told) = (world.Place("wall", new(2, 1, 0)).Id, new List<string>());
    using var game = new Game(world, token: "ada");
    game.Hosting.Admit = token => token == "ada" ? new(Player: 42, At: new(1.5, 1, 0.5)) : null;
    game.Hosting.Allow = (_, request) => request is not WallwalkAsked.Step;
    game.Hosting.Damage = (player, piece) => piece == wall ? (uint)player : 0;
    game.Hosting.PlayerJoined += player => told.Add($"{player} joined");
    game.Hosting.PlayerLeft += (player, why) => told.Add($"{player} {why}");
    game.Hosting.RequestDone += (player, request, ruled) => told.Add($"{player} {request.Do} {ruled.Piece == wall}");
    game.Hosting.Heard += (player, bytes) => game.Hosting.Say(player, [.. bytes, 2]);
    game.Play();
    game.Replica.Attack(wall);
    game.Replica.Step(Direction.N);
    game.Replica.Say([1]);
    var notices = game.Play();
    Equal(notices.OfType<WallwalkNotice.RolledBack>().Single().Why, Refusal.Vetoed);
    Equal(Convert.ToHexString(notices.OfType<WallwalkNotice.Message>().Single().Bytes), "0102");
    Equal(game.Shown.Piece(wall)!.FullHp - game.Shown.Piece(wall)!.Hp, 42u);
    Equal(game.Shown.Zone.Entity(42)!.At, new Point(1.5, 1, 0.5));
    game.Hosting.Disconnect(game.Client);
    game.Play();
    Equal(string.Join(", ", told), "42 joined, 42 attack True, 42 lost");
});

Test("a host keeps out whom its game does not admit", world =>
{
    foreach (var (admission, detail) in new[] { (null, "does not let"), (WallwalkAdmission.Refuse("Closed today"), "Closed today") })
    {
        using var game = new Game(world);
        game.Hosting.Admit = _ => admission;
        Equal(game.Play().Single() is WallwalkNotice.Closed closed && closed.Detail.Contains(detail), true);
        Equal((game.IsClosed, world.Zone.Entities().Length), (true, 0));
    }
});

Test("a hook may throw, or stop the host", world =>
{
    using var game = new Game(world);
    Throws<WallwalkException>(() => new WallwalkHosting(world, here, _ => { }), "already");
    game.Play();
    game.Hosting.Allow = (_, _) => throw new FormatException("the game's own fault");
    game.Replica.Step(Direction.N);
    Throws<FormatException>(() => game.Play(), "own fault");
    Equal(game.Play().OfType<WallwalkNotice.RolledBack>().Single().Why, Refusal.Vetoed);

    game.Hosting.Allow = (_, _) =>
    {
        game.Hosting.Stop();
        return true;
    };
    game.Replica.Step(Direction.N);
    Equal((game.Play().OfType<WallwalkNotice.Closed>().Single().Why, game.IsClosed), ("stopping", true));
});

Test("statements may come in any order, alone or in a batch", world =>
{
    var door = new PieceId(7);
    world.Settings(mirror: true);
    var verdicts = world.Batch(batch =>
    {
        batch.State(door, "door", new(0, 1, 0), open: true, sequence: 2);
        batch.State(door, "door", new(0, 1, 0), open: false, sequence: 1);
    });
    Equal((verdicts[0].Ok, verdicts[1].Why, world.Piece(door)!.Open), (true, Refusal.Stale, true));
    world.StateGone(door);
    Equal(world.State(door, "door", new(0, 1, 0), sequence: 3).Why, Refusal.Gone);
});

Test("bad input is named and changes nothing", world =>
{
    var before = world.StateHash();
    Throws<WallwalkException>(() => world.Walker().Step(new(double.NaN, 1, 0), Direction.E, out _), "finite");
    Throws<WallwalkException>(() => world.Walker().Step(here, (Direction)10, out _), "a direction");
    Throws<WallwalkException>(() => world.Walker(new BodyId(-1)).Step(here, Direction.E, out _), "not registered");
    Throws<WallwalkException>(() => world.Place("wall", default, double.PositiveInfinity), "yaw");
    Throws<WallwalkException>(() => world.Place("wa\"l", default), "did you mean `wall`");
    Throws<WallwalkException>(() => world.Senses.SightMany([here], new Sight[1]), "2 ends");
    Throws<WallwalkException>(() => world.Restore([]), "save");
    Throws<WallwalkException>(() => new WallwalkWorld("mine.yml", "kinds: ["u8), "mine.yml");
    Equal(world.StateHash(), before);
});

Test("the origin counts in height too", world =>
{
    world.Origin = new(128_000, 20_000, -5);
    world.Terrain.Flat(1);
    var wall = world.Place("wall", new(0, 1, 0)).Id;
    Equal(world.Apply($$"""{"op": "piece", "piece": {{wall.Key}}}""").Contains("[128000,-5,20001]"), true);
    Equal(world.Walker().Step(here, Direction.S, out var to), Refusal.None);
    Equal(to, new Point(0.5, 1, -0.5));
});

Test("each refusal has a phrase", _ =>
{
    Equal(Enum.GetValues<Refusal>().Single(why => WallwalkLibrary.Explain(why) == ""), Refusal.None);
    Equal(WallwalkLibrary.Explain(Refusal.UnknownBody), "that body is not registered");
});

Test("a matter is its block id, and a box is read in the order named", world =>
{
    world.Terrain.SetPalette([0], [1], [3], [4], [5]);
    foreach (var (order, matter) in Enum.GetValues<AxisOrder>().SelectMany(_ => Enum.GetValues<Matter>(), ValueTuple.Create))
    {
        var blocks = new uint[8];
        blocks[1 << $"{order}".IndexOf('Y')] = (uint)matter;
        world.Terrain.LoadBox(default, new(1, 1, 1), blocks, order);
        Equal(world.Terrain.MatterAt(new(0, 1, 0)), matter);
    }
    Throws<WallwalkException>(() => world.Terrain.LoadBox(default, default, [0], (AxisOrder)6), "order");
});

Test("only places that touch have a direction", _ =>
{
    Equal(WallwalkLibrary.DirectionBetween(here, new(1.5, 1, -0.5)), Direction.SE);
    Equal(WallwalkLibrary.DirectionBetween(here, new(2.5, 1, 0.5)), null);
});

Test("deep nesting does not overflow a small stack", world =>
{
    var thread = new Thread(() =>
    {
        foreach (var depth in new[] { 10, 15, 30, 62, 63, 64, 120, 127, 500, 100_000 })
        {
            string Repeat(string text) => string.Concat(Enumerable.Repeat(text, depth));
            Throws<WallwalkException>(() => world.Apply(Repeat("""{"op": "batch", "do": [""") + Repeat("]}")), "");
            var lists = Repeat("[") + Repeat("]");
            foreach (var text in new[] { $"pieces: {lists}", $$"""{"pieces": {{lists}}}""", Repeat("- ") })
            {
                var file = System.Text.Encoding.UTF8.GetBytes(text);
                Throws<WallwalkException>(() => new WallwalkWorld("deep", file), "deep");
                Throws<WallwalkException>(() => world.Plans.Place(new("deep", file), default), "deep");
                Throws<WallwalkException>(() => world.Apply("""{"op": "offer", "file": "deep"}""", file), "deep");
                Throws<WallwalkException>(
                    () => world.Apply("""{"op": "check_blueprint", "at": [0, 0], "file": "deep"}""", file), "deep");
            }
        }
    }, maxStackSize: 256 << 10);
    thread.Start();
    thread.Join();
});

Test("a batch inside a batch keeps the order, and a check answers at once", world =>
{
    var verdicts = world.Batch(batch =>
    {
        Equal(batch.Check("wall", new(0, 9, 0)).Why, Refusal.Unsupported);
        batch.Place("wall", new(0, 1, 0));
        batch.Batch(inner => inner.Place("wall", new(0, 4, 0)));
    });
    Equal((verdicts.Length, verdicts.All(it => it.Ok)), (2, true));
});

Test("a batch, blasts and watchers", world =>
{
    var built = world.Batch(batch =>
    {
        batch.Place("wall", new(2, 1, 0));
        batch.Place("wall", new(2, 1, 0));
    });
    Equal((built[0].Ok, built[1].Why), (true, Refusal.Taken));
    var hits = new RayHit[1];
    foreach (var includeEnd in new[] { false, true })
    {
        world.Senses.RaycastMany([new(0.5, 2, 0.5), new(3, 2, 0.5)], hits, includeEnd: includeEnd);
        Equal(hits[0].Met, includeEnd ? Met.Piece : Met.Nothing);
    }
    Point[] places = [new(5.5, 1, 0.5), new(0.5, 1, 5.5)];
    Equal(world.Senses.BlastTargets(here with { Y = 2 }, 10, places).Single().Index, 1);
    var targets = places.Select((at, index) => new WallwalkWatcher((ulong)index + 2, at));
    Equal(world.Senses.Perceive([new(1, here, 20, Toward: new(0, 0, 1))], targets).Single(), (1ul, 3ul));
    Equal(world.Senses.Perceive([new(1, here, 20, Toward: new(0, 0, -1))], targets).Length, 0);
});

Test("a replica steps on a real server", world =>
{
    using var patience = new CancellationTokenSource(TimeSpan.FromMinutes(1));
    using var socket = new ClientWebSocket();
    socket.Options.Proxy = null;
    socket.ConnectAsync(new Uri(args[0]), patience.Token).Wait();
    var (replica, buffer, clock) = (new WallwalkReplica(world), new byte[1 << 20], System.Diagnostics.Stopwatch.StartNew());
    var (incoming, length) = (socket.ReceiveAsync(buffer, patience.Token), 0);
    WallwalkVerdict? step = null;
    for (WallwalkNotice[] notices = []; !notices.Any(it => it is WallwalkNotice.Confirmed done && done.Request == step?.Request);)
    {
        if (incoming.Wait(10, patience.Token))
        {
            length += incoming.Result.Count;
            if (incoming.Result.EndOfMessage)
            {
                replica.Receive(buffer.AsSpan(0, length));
                length = 0;
            }
            incoming = socket.ReceiveAsync(new ArraySegment<byte>(buffer, length, buffer.Length - length), patience.Token);
        }
        step = step is { Ok: true } ? step : replica.Step(Direction.E);
        if (replica.Update((ulong)clock.ElapsedMilliseconds, out notices) is { } message)
        {
            socket.SendAsync(message, WebSocketMessageType.Binary, true, patience.Token).Wait();
        }
    }
    Equal(world.Zone.Entity(replica.Player!.Value)!.At, step!.At);

    step = new[] { Direction.W, Direction.E }.Select(replica.Step).First(it => it.Ok);
    replica.Leave();
    replica.Update((ulong)clock.ElapsedMilliseconds, out var last);
    Equal(last.OfType<WallwalkNotice.RolledBack>().Single(it => it.Request == step.Request).Why, Refusal.TimedOut);
    Equal((last[^1] as WallwalkNotice.Closed)?.Why, "left");
});

static void Test(string name, Action<WallwalkWorld> test)
{
    using var world = new WallwalkWorld();
    world.Terrain.Flat(1);
    Console.WriteLine($"running: {name}");
    test(world);
}

static void Equal<T>(T got, T wanted)
{
    if (!Equals(got, wanted))
    {
        throw new InvalidOperationException($"got {got}, wanted {wanted}");
    }
}

static void Throws<T>(Action call, string part) where T : Exception
{
    try
    {
        call();
    }
    catch (T error) when (error.Message.Contains(part))
    {
        return;
    }
    throw new InvalidOperationException($"nothing threw `{part}`");
}
