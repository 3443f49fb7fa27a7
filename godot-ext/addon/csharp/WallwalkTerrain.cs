#nullable enable
using System;

namespace Wallwalk;

/// <summary>A world's terrain. A chunk's address counts chunks from zero, with Y up, whatever the origin.</summary>
public sealed partial class WallwalkTerrain
{
    private readonly WallwalkWorld _world;

    internal WallwalkTerrain(WallwalkWorld world) => _world = world;

    /// <summary>Loads level ground, solid up to a height: by default over the 64 by 64 tiles round the origin.</summary>
    public void Flat(double height, Tile? from = null, Tile? to = null) =>
        _world.Ops.Flat(height, from ?? new(-32, -32), to ?? new(31, 31));

    /// <summary>Loads a box of any size from one block id a voxel, each filled from 1 to 255 if that is given.</summary>
    public void LoadBox(
        Voxel from, Voxel to, ReadOnlySpan<uint> blocks, AxisOrder order = AxisOrder.YXZ,
        ReadOnlySpan<byte> occupancy = default) =>
        _world.Ops.LoadBox(from, to, blocks.ToArray(), occupancy.IsEmpty ? null : occupancy.ToArray(), order);
}
