#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Text;
using System.Text.Json;

namespace Wallwalk;

/// <summary>Terrain and the pieces built on it. Every answer is right as soon as a change returns.</summary>
/// <remarks>
/// A refusal is a value. Bad input throws <see cref="WallwalkException"/>, and a world that has been freed throws
/// <see cref="ObjectDisposedException"/>. Any thread may call it; calls on one world take turns.
/// </remarks>
public sealed unsafe partial class WallwalkWorld : IDisposable
{
    private readonly bool _isOwner;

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

    /// <summary>Raised with the whole answer of each operation, in the rules' frame.</summary>
    internal event Action<JsonElement>? Answered;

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
    public string Apply(string op, byte[]? bytes = null) => Run(Encoding.UTF8.GetBytes(op), bytes).Json.GetRawText();

    /// <summary>The piece that was placed under a name.</summary>
    public PieceId? FindPiece(string name)
    {
        ulong key;
        var utf8 = Encoding.UTF8.GetBytes(name);
        fixed (byte* text = utf8)
        {
            return Check(Native.wallwalk_find_piece(Handle, text, utf8.Length, &key)) == 0 ? new PieceId(key) : null;
        }
    }

    /// <summary>The catalogue's kinds.</summary>
    public WallwalkKind[] Kinds() => Ask("catalogue")["kinds"].Each(it => new WallwalkKind(
        it["name"].Text, it["material"].Text, it["hp"].Unsigned, it["light"].Flag, it["door"].Flag, it["slab"].Flag));

    /// <summary>The catalogue's materials.</summary>
    public WallwalkMaterial[] Materials() => Ask("catalogue")["materials"].Each(it => new WallwalkMaterial(
        it["name"].Text, it["vertical_loss"].Number, it["horizontal_loss"].Number, it["min_stability"].Number,
        it["burn_rate"].Unsigned));

    /// <summary>For each kind's name, its cells when it faces a yaw. It reads the whole catalogue: keep it.</summary>
    public IReadOnlyDictionary<string, WallwalkCell[]> Cells(double yaw = 0)
    {
        var turns = WallwalkLibrary.TurnsFromYaw(yaw);
        return Ask("cells")["cells"].ByName(kind => new Reply(this, kind.Json[turns])
            .Each(row => new WallwalkCell(row.Offset, row.Json[3].GetInt32(), (Exits)row.Json[4].GetInt32())));
    }

    /// <summary>Changes the settings that are given, and returns them all.</summary>
    public WallwalkSettings Settings(
        uint? collapseBudget = null, uint? fireBudget = null, bool? damageWeakens = null, bool? fallingDamage = null,
        bool? mirror = null)
    {
        var now = Ask("settings", ("collapse_budget", collapseBudget), ("fire_budget", fireBudget),
            ("damage_weakens", damageWeakens), ("falling_damage", fallingDamage), ("mirror", mirror));
        return new(now["collapse_budget"].Unsigned, now["fire_budget"].Unsigned, now["damage_weakens"].Flag,
            now["falling_damage"].Flag, now["mirror"].Flag);
    }

    /// <summary>Registers a body, or finds an equal one. Lengths are metres, and the slope is degrees.</summary>
    public BodyId RegisterBody(
        double? height = null, int? width = null, double? wade = null, double? slope = null, double? builtStep = null,
        double? drop = null, bool? climbs = null, string? name = null) =>
        new(Ask("body", ("height", height), ("width", width), ("wade", wade), ("slope", slope),
            ("built_step", builtStep), ("drop", drop), ("climbs", climbs), ("name", name))["body"].Count);

    /// <summary>
    /// The world as one body walks it. Make it once and keep it. The mover passes the owner-only doors of
    /// <paramref name="id"/> and of its <paramref name="groups"/>.
    /// </summary>
    public WallwalkWalker Walker(
        BodyId body = default, ulong? id = null, ReadOnlySpan<ulong> groups = default, bool opensDoors = true) =>
        new(this, body, id, groups.ToArray(), opensDoors);

    /// <summary>Runs ticks, in which doomed pieces fall, fire burns and entities follow orders.</summary>
    /// <returns>How many pieces fell.</returns>
    public int Tick(uint count = 1) => Ask("tick", ("n", count))["fell"].Count;

    /// <summary>What has happened since the last call, oldest first. Whoever takes events first has them.</summary>
    public WallwalkEvent[] TakeEvents() => Ask("events")["events"].Each(WallwalkEvent.Read);

    /// <summary>The pieces as bytes, versioned and checksummed. Terrain is not in them.</summary>
    public byte[] Save() => Ask("save")["bytes"].Json.GetBytesFromBase64();

    /// <summary>Replaces the pieces with those of a save. A damaged or newer one throws and changes nothing.</summary>
    public void Restore(ReadOnlySpan<byte> save) => Supply(save.ToArray(), "restore");

    /// <summary>A hash of the whole state, equal on every target.</summary>
    public string StateHash() => Ask("hash")["hash"].Text;

    /// <summary>A hash of one chunk of 32 by 32 tiles, to find where two worlds differ. It counts from zero.</summary>
    public string ChunkHash(int x, int z) => Ask("hash", ("chunk", new[] { x, z }))["hash"].Text;

    internal Reply Ask(string op, params (string, object?)[] keys) => Supply(null, op, keys);

    internal Reply Supply(byte[]? bytes, string op, params (string, object?)[] keys)
    {
        var hasSource = bytes is null || keys.Any(key => key is ("file", not null));
        return Run(Request.Write(this, [("op", op), ("bytes", hasSource ? null : ""), .. keys]), bytes);
    }

    /// <summary>Also keeps the finalizer from freeing the world during the call that gave the status.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal Refusal Check(int status)
    {
        GC.KeepAlive(this);
        return WallwalkLibrary.Check(status);
    }

    private Reply Run(byte[] op, byte[]? bytes)
    {
        fixed (byte* json = op, data = bytes)
        {
            Check(Native.wallwalk_apply(Handle, json, op.Length, data, bytes?.Length ?? -1));
        }
        var reader = new Utf8JsonReader(WallwalkLibrary.Text);
        var answer = JsonElement.ParseValue(ref reader);
        Answered?.Invoke(answer);
        return new Reply(this, answer);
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
