#nullable enable
using System;
using System.Collections.Generic;

namespace Wallwalk;

public sealed partial class WallwalkWorld
{
    // The changes so far, if this object stands for a batch.
    private List<(string, object?)[]>? _batch;

    /// <summary>Builds a piece by the rules. The yaw is in radians.</summary>
    public WallwalkVerdict Place(string kind, Voxel at, double yaw = 0, WallwalkPlacing? options = null) =>
        Change("place", [("kind", kind), ("at", at), ("yaw", yaw), .. options?.Keys ?? []]);

    /// <summary>The verdict that <see cref="Place"/> would give. It changes nothing.</summary>
    public WallwalkVerdict Check(string kind, Voxel at, double yaw = 0, WallwalkPlacing? options = null) =>
        WallwalkVerdict.Read(Ask("check", [("kind", kind), ("at", at), ("yaw", yaw), .. options?.Keys ?? []]));

    /// <summary>Puts in a piece as a server or a database states it. Only <c>Taken</c> refuses it.</summary>
    public WallwalkVerdict Insert(
        string kind, Voxel at, double yaw = 0, WallwalkPlacing? options = null, PieceId? id = null,
        bool grounded = false, uint? hp = null, bool open = false, Access access = Access.Public) =>
        Change("insert", [("kind", kind), ("at", at), ("yaw", yaw), ("id", id), ("grounded", grounded), ("hp", hp),
            ("open", open), ("access", access), .. options?.Keys ?? []]);

    /// <summary>Takes a piece away. With <paramref name="by"/>, that entity's reach and rights are checked.</summary>
    public WallwalkVerdict Remove(PieceId piece, ulong? by = null) => Change("remove", ("piece", piece), ("by", by));

    /// <summary>Turns a piece about its origin cell to face a yaw.</summary>
    public WallwalkVerdict Rotate(PieceId piece, double yaw, ulong? by = null) =>
        Change("rotate", ("piece", piece), ("turns", WallwalkLibrary.TurnsFromYaw(yaw)), ("by", by));

    /// <summary>Takes HP from a piece. At 0 it is destroyed.</summary>
    public WallwalkVerdict Damage(PieceId piece, uint hp, ulong? by = null) =>
        Change("damage", ("piece", piece), ("hp", hp), ("by", by));

    /// <summary>Gives HP back: by default, all.</summary>
    public WallwalkVerdict Repair(PieceId piece, uint? hp = null, ulong? by = null) =>
        Change("repair", ("piece", piece), ("hp", hp), ("by", by));

    /// <summary>Makes a piece of another material, at full HP.</summary>
    public WallwalkVerdict Upgrade(PieceId piece, string material, ulong? by = null) =>
        Change("upgrade", ("piece", piece), ("material", material), ("by", by));

    /// <summary>Opens, closes, locks or unlocks a door or a hatch. What is not given stays.</summary>
    public WallwalkVerdict SetDoor(PieceId piece, bool? open = null, Access? access = null, ulong? by = null) =>
        Change("door", ("piece", piece), ("open", open), ("access", access), ("by", by));

    /// <summary>Keeps a piece from damage and from players, or stops doing so.</summary>
    public WallwalkVerdict Protect(PieceId piece, bool isProtected = true) =>
        Change("protect", ("piece", piece), ("protected", isProtected));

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
        return Ask("batch", ("do", gatherer._batch))["answers"].Each(WallwalkVerdict.Read);
    }

    /// <summary>A piece's record, or null if it is gone.</summary>
    public WallwalkPiece? Piece(PieceId piece) => WallwalkPiece.Read(Ask("piece", ("piece", piece)));

    /// <summary>Every piece, earliest placed first.</summary>
    public PieceId[] Pieces() => Ask("pieces")["pieces"].Pieces;

    /// <summary>The pieces with a cell between two voxels.</summary>
    public PieceId[] PiecesIn(Voxel from, Voxel to) => Ask("pieces", ("from", from), ("to", to))["pieces"].Pieces;

    /// <summary>The pieces with any part within a radius of a point.</summary>
    public PieceId[] PiecesNear(Point at, double radius) =>
        Ask("pieces", ("at", at), ("radius", radius))["pieces"].Pieces;

    /// <summary>This piece and all that it touches, however indirectly.</summary>
    public PieceId[] Building(PieceId piece) => Ask("pieces", ("building", piece))["pieces"].Pieces;

    /// <summary>The pieces that would be doomed if this one went. It changes nothing.</summary>
    public PieceId[] WouldFall(PieceId piece) => Ask("would_fall", ("piece", piece))["pieces"].Pieces;

    internal WallwalkVerdict Change(string op, params (string, object?)[] keys)
    {
        _batch?.Add([("op", op), .. keys]);
        return WallwalkVerdict.Read(_batch is null ? Ask(op, keys) : default);
    }
}
