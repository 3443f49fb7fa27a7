#nullable enable
using System;

namespace Wallwalk;

/// <summary>A world's terrain. A chunk's address counts chunks from zero, with Y up, whatever the origin.</summary>
public sealed class WallwalkTerrain
{
    private readonly WallwalkWorld _world;

    internal WallwalkTerrain(WallwalkWorld world) => _world = world;

    /// <summary>Loads level ground, solid up to a height: by default over the 64 by 64 tiles round the origin.</summary>
    public void Flat(double height, Tile? from = null, Tile? to = null) => _world.Ask(
        "flat", ("height", height + _world.Origin.Y), ("from", from ?? new(-32, -32)), ("to", to ?? new(31, 31)));

    /// <summary>Loads an encoded chunk. <paramref name="revision"/> is what a later patch must name.</summary>
    public void LoadChunk(Voxel address, ReadOnlySpan<byte> bytes, ulong revision = 0) =>
        _world.Supply(bytes.ToArray(), "load_chunk", ("at", Address(address)), ("revision", revision));

    /// <summary>Applies an encoded patch to the chunk that is at <paramref name="revision"/>.</summary>
    /// <returns>Its new revision, or null if it is unloaded or at another.</returns>
    public ulong? Patch(Voxel address, ReadOnlySpan<byte> bytes, ulong revision = 0) =>
        _world.Supply(bytes.ToArray(), "patch", ("at", Address(address)), ("revision", revision))["revision"].Key;

    /// <summary>Loads a box of any size from one block id a voxel, each filled from 1 to 255 if that is given.</summary>
    public void LoadBox(
        Voxel from, Voxel to, ReadOnlySpan<uint> blocks, AxisOrder order = AxisOrder.YXZ,
        ReadOnlySpan<byte> occupancy = default) =>
        _world.Ask("load_box", ("from", from), ("to", to), ("blocks", blocks.ToArray()), ("order", Word(order)),
            ("occupancy", occupancy.IsEmpty ? null : occupancy.ToArray()));

    /// <summary>Says which block ids are air, water and lava: at first 0, 1 and 3. Every other is solid.</summary>
    public void SetPalette(uint[] air, uint[] water, uint[] lava) =>
        _world.Ask("palette", ("air", air), ("water", water), ("lava", lava));

    /// <summary>Sets the voxels from one corner to the other, each filled from its bottom.</summary>
    public WallwalkVerdict Edit(Voxel from, Voxel to, Matter matter, double fill = 1) =>
        _world.Change("terrain", ("from", from), ("to", to), ("block", matter), ("fill", fill));

    /// <summary>Unloads the columns from one corner to the other. Their pieces stay.</summary>
    public void Unload(Tile from, Tile to) => _world.Ask("unload", ("from", from), ("to", to));

    /// <summary>What a voxel holds; null if it is unloaded.</summary>
    public Matter? MatterAt(Voxel voxel) => _world.Ask("block", ("at", voxel))["block"].As<Matter>();

    /// <summary>How full a voxel is, from 0 to 1.</summary>
    public double FillAt(Voxel voxel) => _world.Ask("block", ("at", voxel))["fill"].Number;

    /// <summary>Loads the demo's hills and lakes, round a clearing at zero for a castle of so many pieces.</summary>
    public void GenerateDemo(ulong seed = 1, uint pieces = 2000) =>
        _world.Ask("demo_ground", ("seed", seed), ("pieces", pieces));

    // The rules call Y z, and Z y.
    private static string Word(AxisOrder order) => $"{order}".Replace('X', 'x').Replace('Y', 'z').Replace('Z', 'y');

    private static Axes Address(Voxel address) => new(address.X, address.Y, address.Z);
}
