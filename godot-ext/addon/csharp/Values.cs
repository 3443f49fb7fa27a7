#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Wallwalk;

/// <summary>
/// Metres from the world's origin, with Y up. As a place to stand it means feet anywhere on a tile, within half a
/// metre of a surface; places that come back are exact, and in the middle of their tile.
/// </summary>
[StructLayout(LayoutKind.Sequential)]
public readonly record struct Point(double X, double Y, double Z)
{
#if GODOT
    /// <summary>Widens a Godot vector.</summary>
    public static implicit operator Point(Godot.Vector3 vector) => new(vector.X, vector.Y, vector.Z);

    /// <summary>Narrows to a Godot vector.</summary>
    public static implicit operator Godot.Vector3(Point point) => new((float)point.X, (float)point.Y, (float)point.Z);
#endif
}

/// <summary>A 1 m cube, counted from the world's origin, with Y up.</summary>
public readonly record struct Voxel(int X, int Y, int Z)
{
#if GODOT
    /// <summary>From a Godot vector.</summary>
    public static implicit operator Voxel(Godot.Vector3I vector) => new(vector.X, vector.Y, vector.Z);

    /// <summary>To a Godot vector.</summary>
    public static implicit operator Godot.Vector3I(Voxel voxel) => new(voxel.X, voxel.Y, voxel.Z);
#endif
}

/// <summary>A column of voxels, counted from the world's origin.</summary>
public readonly record struct Tile(int X, int Z)
{
#if GODOT
    /// <summary>From a Godot vector of (X, Z).</summary>
    public static implicit operator Tile(Godot.Vector2I vector) => new(vector.X, vector.Y);

    /// <summary>To a Godot vector of (X, Z).</summary>
    public static implicit operator Godot.Vector2I(Tile tile) => new(tile.X, tile.Z);
#endif
}

/// <summary>A tile or a voxel, for a call that takes either.</summary>
public readonly struct Corner
{
    private Corner(object value) => Value = value;

    internal object Value { get; }

    /// <summary>A whole column.</summary>
    public static implicit operator Corner(Tile tile) => new(tile);

    /// <summary>One voxel.</summary>
    public static implicit operator Corner(Voxel voxel) => new(voxel);
}

/// <summary>Names a placed piece. A world never hands out an id twice.</summary>
public readonly record struct PieceId(ulong Key);

/// <summary>Names a registered body. The default one is 2 m tall and one tile wide.</summary>
public readonly record struct BodyId(int Index);

/// <summary>The closed borders of a tile.</summary>
[System.Flags]
public enum Exits
{
    /// <summary>All are open.</summary>
    None = 0,
    /// <summary>+X</summary>
    East = 1,
    /// <summary>+Z</summary>
    North = 2,
    /// <summary>−X</summary>
    West = 4,
    /// <summary>−Z</summary>
    South = 8,
}

/// <summary>Whether a line between two points is free.</summary>
public enum Sight : byte
{
    /// <summary>Something is in the way.</summary>
    Blocked,
    /// <summary>Nothing is.</summary>
    Clear,
    /// <summary>It crosses ground that is not loaded.</summary>
    Unloaded,
}

/// <summary>What a ray met.</summary>
public enum Met
{
    /// <summary>It reached its end.</summary>
    Nothing,
    /// <summary>Solid terrain.</summary>
    Terrain,
    /// <summary>A piece.</summary>
    Piece,
    /// <summary>Ground that is not loaded.</summary>
    Unloaded,
}

/// <summary>Somewhere in a column that a body can stand.</summary>
/// <param name="Height">In metres from the origin.</param>
/// <param name="Exits">The borders that are closed to the mover.</param>
[StructLayout(LayoutKind.Sequential)]
public readonly record struct Surface(double Height, Exits Exits);

/// <summary>What one ray of a batch met.</summary>
/// <param name="Point">Where, or the ray's end.</param>
/// <param name="Distance">How far along the ray.</param>
/// <param name="Piece">The piece, if it met one.</param>
/// <param name="Met">What it met.</param>
/// <param name="Face">The side that it met.</param>
[StructLayout(LayoutKind.Sequential)]
public readonly record struct RayHit(Point Point, double Distance, PieceId Piece, Met Met, Face Face);

/// <summary>How <see cref="WallwalkWalker.Path"/> ended.</summary>
/// <param name="Outcome">Only a path that was found has steps.</param>
/// <param name="Count">How many steps it has, which may be more than were written.</param>
/// <param name="Cost">In metres.</param>
/// <param name="Why">Why there was no search at all.</param>
public readonly record struct Route(Outcome Outcome, int Count, double Cost, Refusal Why);

/// <summary>One voxel of a kind. A wall is listed from both sides of its border.</summary>
/// <param name="Offset">Where it is, from the piece's origin.</param>
/// <param name="Fill">How far it is filled from its bottom, from 0 to 255.</param>
/// <param name="Edges">The borders that have a wall.</param>
public sealed record WallwalkCell(Voxel Offset, int Fill, Exits Edges);

/// <summary>A blueprint: <c>house</c>, <c>tower</c>, <c>castle</c>, one that was captured, or a file's.</summary>
/// <param name="Name">Its name, or that of its file.</param>
/// <param name="Bytes">The file, in JSON or YAML.</param>
public sealed record WallwalkBlueprint(string Name, byte[]? Bytes = null) : IKeys
{
    (string, object?)[] IKeys.Keys => [(Bytes is null ? "name" : "file", Name), ("bytes", Bytes)];

    /// <summary>The blueprint with this name.</summary>
    public static implicit operator WallwalkBlueprint(string name) => new(name);
}

public sealed partial record WallwalkPiece
{
    /// <summary>Its turn in radians, about Y.</summary>
    public double Yaw => Turns * Math.PI / 2;
}

/// <summary>Bad input: NaN, a number out of range, an unknown name, a damaged file. Nothing has changed.</summary>
public sealed class WallwalkException(string cause) : Exception(cause);
