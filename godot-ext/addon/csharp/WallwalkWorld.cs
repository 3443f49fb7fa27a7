#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Text;

namespace Wallwalk;

/// <summary>Terrain and the pieces built on it. Every answer is right as soon as a change returns.</summary>
/// <remarks>
/// A refusal is a value. Bad input throws <see cref="WallwalkException"/>, and a world that has been freed throws
/// <see cref="ObjectDisposedException"/>. Any thread may call it; calls on one world take turns.
/// </remarks>
public sealed partial class WallwalkWorld : IDisposable
{
    private readonly bool _isOwner;
    // The changes so far, if this object stands for a batch.
    private List<(string, object?)[]>? _batch;

    /// <summary>An empty world with the built-in catalogue.</summary>
    public WallwalkWorld() : this(WallwalkLibrary.Create(null, []), isOwner: true) { }

    /// <summary>An empty world with a catalogue in JSON or YAML. Errors call it <paramref name="name"/>.</summary>
    public WallwalkWorld(string name, ReadOnlySpan<byte> catalogue)
        : this(WallwalkLibrary.Create(name, catalogue), isOwner: true) { }

    private WallwalkWorld(ulong handle, bool isOwner) => (Handle, _isOwner) = (handle, isOwner);

    /// <summary>Frees a world that was never disposed of.</summary>
    ~WallwalkWorld() => Release();

    /// <summary>Names this world to <see cref="FromHandle"/>, and to GDScript's <c>attach</c>.</summary>
    public ulong Handle { get; private set; }

    /// <summary>The voxel that every point, voxel and tile is relative to. GDScript shares it.</summary>
    public Voxel Origin
    {
        get => WallwalkLibrary.Origin(Handle);
        set => Check(Native.wallwalk_set_origin(Handle, value.X, value.Y, value.Z));
    }

    /// <summary>Every operation under its own name, with all its keys and its whole answer.</summary>
    public WallwalkOps Ops => new(this);

    /// <summary>Loading, editing and reading terrain.</summary>
    public WallwalkTerrain Terrain => new(this);

    /// <summary>Sight, rays, the build ghost, blasts and perception.</summary>
    public WallwalkSenses Senses => new(this);

    /// <summary>Water, shelter and fire.</summary>
    public WallwalkElements Elements => new(this);

    /// <summary>Blueprints, towns, and the demo castle and its siege.</summary>
    public WallwalkPlans Plans => new(this);

    /// <summary>Entities, their orders, and claims.</summary>
    public WallwalkZone Zone => new(this);

    /// <summary>A second name for a world, such as GDScript's. It lives as long as its maker keeps it.</summary>
    public static WallwalkWorld FromHandle(ulong handle)
    {
        WallwalkLibrary.Origin(handle);
        return new WallwalkWorld(handle, isOwner: false);
    }

    /// <summary>Frees the world if this object made it, and else only lets go of it.</summary>
    public void Dispose()
    {
        Release();
        GC.SuppressFinalize(this);
    }

    /// <summary>
    /// Runs an operation as a scenario gives it, and returns its answer. Both are JSON in the rules' frame: z is up
    /// and there is no origin. <paramref name="bytes"/> stand in for its file.
    /// </summary>
    public string Apply(string op, byte[]? bytes = null) => Run(Encoding.UTF8.GetBytes(op), bytes).Parse().Json.GetRawText();

    /// <summary>The piece that was placed under a name.</summary>
    public PieceId? FindPiece(string name)
    {
        ulong key = 0;
        var utf8 = Encoding.UTF8.GetBytes(name);
        var why = Check(Native.wallwalk_find_piece(Handle, ref Native.First(utf8), utf8.Length, ref key));
        return why == Refusal.None ? new PieceId(key) : null;
    }

    /// <summary>
    /// Takes what has happened since the last call, oldest first. Whoever takes events first has them. If there are
    /// none, it allocates nothing on the managed heap.
    /// </summary>
    public WallwalkEvent[] TakeEvents()
    {
        var answer = Run("{\"op\":\"events\"}"u8);
        return answer.HasAny("events"u8) ? WallwalkHappened.Read(answer.Parse()).Events : [];
    }

    /// <summary>For each kind's name, its cells when it faces a yaw. It reads the whole catalogue: keep it.</summary>
    public IReadOnlyDictionary<string, WallwalkCell[]> Cells(double yaw = 0)
    {
        var turns = WallwalkLibrary.TurnsFromYaw(yaw);
        return Ops.Cells().Cells.ToDictionary(kind => kind.Key, kind => kind.Value[turns]);
    }

    /// <summary>
    /// The world as one body walks it. Make it once and keep it. The mover passes the owner-only doors of
    /// <paramref name="id"/> and of its <paramref name="groups"/>.
    /// </summary>
    public WallwalkWalker Walker(
        BodyId body = default, ulong? id = null, ReadOnlySpan<ulong> groups = default, bool opensDoors = true) =>
        new(this, body, id, groups.ToArray(), opensDoors);

    /// <summary>
    /// Makes many changes and settles stability once. <paramref name="changes"/> places, removes, damages and edits
    /// terrain on the world that it is given. They are made when it returns, so their verdicts come from here.
    /// A batch inside another becomes a part of that one.
    /// </summary>
    public WallwalkVerdict[] Batch(Action<WallwalkWorld> changes)
    {
        if (_batch is not null)
        {
            changes(this);
            return [];
        }
        using var gatherer = new WallwalkWorld(Handle, isOwner: false) { _batch = [] };
        changes(gatherer);
        return Ask("batch", ("do", gatherer._batch))["answers"].Each(it =>
            it["error"].Exists ? WallwalkVerdict.Read(it) with { Why = Refusal.Invalid } : WallwalkVerdict.Read(it));
    }

    /// <summary>A hash of one chunk of 32 by 32 tiles, to find where two worlds differ. It counts from zero.</summary>
    public string ChunkHash(int x, int z) => Ops.Hash(new Tile(x, z)).Hash;

    internal Reply Ask(string op, params (string, object?)[] keys)
    {
        // Raw bytes go beside the JSON, to save a trip through base64.
        var all = OpWriter.Spread(keys).ToArray();
        var bytes = all.FirstOrDefault(key => key.Item1 == "bytes").Item2 as byte[];
        var json = OpWriter.Write(this, [("op", op), .. all.Select(key => key is ("bytes", _) ? ("bytes", "") : key)]);
        return Run(json, bytes).Parse();
    }

    /// <summary><see cref="Ask"/> for a change. In a batch it waits, and its verdict says nothing.</summary>
    internal Reply Change(string op, params (string, object?)[] keys)
    {
        _batch?.Add([("op", op), .. keys]);
        return _batch is null ? Ask(op, keys) : default;
    }

    /// <summary>Also keeps the finalizer from freeing the world during the call that gave the status.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal Refusal Check(int status)
    {
        GC.KeepAlive(this);
        return WallwalkLibrary.Check(status);
    }

    /// <summary>Runs an operation that is already JSON.</summary>
    internal RawReply Run(scoped ReadOnlySpan<byte> op, byte[]? bytes = null)
    {
        Check(Native.wallwalk_apply(Handle, ref Native.First(op), op.Length, ref Native.First(bytes), bytes?.Length ?? -1));
        return new RawReply(this, WallwalkLibrary.Text);
    }

    private void Release()
    {
        if (_isOwner)
        {
            Native.wallwalk_free(Handle);
        }
        Handle = 0;
    }
}
