#nullable enable
using System;
using System.Text.Json;

namespace Wallwalk;

/// <summary>What else there is to say about a piece that is to be placed.</summary>
/// <param name="Material">By default, its kind's.</param>
/// <param name="Owner">The player or group that owns it.</param>
/// <param name="Anchored">Fixed in place by the level's author.</param>
/// <param name="Protected">It takes no damage, and players may not remove it.</param>
/// <param name="By">The entity that builds it, whose reach and rights are checked.</param>
/// <param name="Name">A name for <see cref="WallwalkWorld.FindPiece"/> and for operations.</param>
public sealed record WallwalkPlacing(
    string? Material = null, ulong? Owner = null, bool? Anchored = null, bool? Protected = null, ulong? By = null,
    string? Name = null)
{
    internal (string, object?)[] Keys =>
        [("material", Material), ("owner", Owner), ("anchored", Anchored), ("protected", Protected), ("by", By), ("as", Name)];
}

/// <summary>How a change went. What the change has nothing to say about is zero or null.</summary>
/// <param name="Ok">Whether it was done. If not, nothing has changed.</param>
/// <param name="Why">Why not.</param>
/// <param name="Id">The new piece.</param>
/// <param name="Stability">The piece's stability, from 0 to 1.</param>
/// <param name="Hp">The HP that the piece has left.</param>
/// <param name="At">Where the entity stands now.</param>
/// <param name="Steps">How many steps of <see cref="WallwalkZone.Walk"/> were taken.</param>
/// <param name="Request">The number by which a replica will confirm this request or roll it back.</param>
public sealed record WallwalkVerdict(
    bool Ok, Refusal Why, PieceId Id, double Stability, uint Hp, Point? At, int Steps, ulong Request)
{
    internal static WallwalkVerdict Read(Reply it) => new(
        it["ok"].Flag, it.Why, it["id"].Piece ?? default, it["stability"].Number, it["hp"].Unsigned, it["at"].Place,
        it["steps"].Count, it["request"].Key ?? 0);
}

/// <summary>A copy of a placed piece's record.</summary>
/// <param name="Id">Its id.</param>
/// <param name="Kind">Its kind in the catalogue.</param>
/// <param name="Material">What it is made of now.</param>
/// <param name="At">The voxel of its origin cell.</param>
/// <param name="Turns">Its quarter turns about that cell, from 0 to 3.</param>
/// <param name="Owner">The player or group that owns it.</param>
/// <param name="Hp">The HP left.</param>
/// <param name="FullHp">Its kind's HP times its material's toughness.</param>
/// <param name="State">How battered it is.</param>
/// <param name="Stability">From 0 to 1. A piece with 0 is doomed, and waits to fall.</param>
/// <param name="Grounded">Whether terrain holds it.</param>
/// <param name="Anchored">Whether the level's author fixed it in place.</param>
/// <param name="Protected">Whether it takes no damage, and players may not remove it.</param>
/// <param name="Burning">Whether it is on fire.</param>
/// <param name="Open">Whether it is a door that stands open.</param>
/// <param name="Access">Who passes it while it is closed; null unless it is a door or a hatch.</param>
/// <param name="Version">Counts the changes of its material, turn and door.</param>
public sealed record WallwalkPiece(
    PieceId Id, string Kind, string Material, Voxel At, int Turns, ulong? Owner, uint Hp, uint FullHp,
    DamageState State, double Stability, bool Grounded, bool Anchored, bool Protected, bool Burning, bool Open,
    Access? Access, uint Version)
{
    /// <summary>Its turn in radians, about Y.</summary>
    public double Yaw => Turns * Math.PI / 2;

    internal static WallwalkPiece? Read(Reply it) => it["id"].Piece is not { } id ? null : new(
        id, it["kind"].Text, it["material"].Text, it["at"].Voxel, it["turns"].Count, it["owner"].Key, it["hp"].Unsigned,
        it["full_hp"].Unsigned, it["state"].As<DamageState>() ?? default, it["stability"].Number, it["grounded"].Flag,
        it["anchored"].Flag, it["protected"].Flag, it["burning"].Flag, it["open"].Flag, it["access"].As<Access>(),
        it["version"].Unsigned);
}

/// <summary>A kind of piece in the catalogue.</summary>
/// <param name="Name">Its name.</param>
/// <param name="Material">Its usual material.</param>
/// <param name="Hp">Before the material's toughness.</param>
/// <param name="Light">Whether it holds only other light pieces.</param>
/// <param name="Door">Whether it is a door or a hatch.</param>
/// <param name="Slab">Whether it is a floor, a roof or a beam.</param>
public sealed record WallwalkKind(string Name, string Material, uint Hp, bool Light, bool Door, bool Slab);

/// <summary>A material in the catalogue.</summary>
/// <param name="Name">Its name.</param>
/// <param name="VerticalLoss">The stability lost when held from above or below.</param>
/// <param name="HorizontalLoss">The stability lost when held from the side.</param>
/// <param name="MinStability">Below this a piece is doomed.</param>
/// <param name="BurnRate">The HP that fire takes every 20 ticks; 0 if it cannot burn.</param>
public sealed record WallwalkMaterial(
    string Name, double VerticalLoss, double HorizontalLoss, double MinStability, uint BurnRate);

/// <summary>One voxel of a kind. A wall is listed from both sides of its border.</summary>
/// <param name="Offset">Where it is, from the piece's origin.</param>
/// <param name="Fill">How far it is filled from its bottom, from 0 to 255.</param>
/// <param name="Edges">The borders that have a wall.</param>
public sealed record WallwalkCell(Voxel Offset, int Fill, Exits Edges);

/// <summary>How a world collapses and burns.</summary>
/// <param name="CollapseBudget">The most doomed pieces that fall in one tick.</param>
/// <param name="FireBudget">The most pieces that burn in one tick.</param>
/// <param name="DamageWeakens">Damaged and critical pieces pass on only 0.8 and 0.5 of their stability.</param>
/// <param name="FallingDamage">A falling piece deals 30% of its full HP to what it lands on.</param>
/// <param name="Mirror">The world mirrors a server's, so nothing falls or burns by itself.</param>
public sealed record WallwalkSettings(
    uint CollapseBudget, uint FireBudget, bool DamageWeakens, bool FallingDamage, bool Mirror);

/// <summary>Something that happened.</summary>
/// <param name="Event">Its name, such as <c>placed</c>, <c>collapsed</c> or <c>regrounded</c>.</param>
/// <param name="Piece">The piece that it happened to.</param>
/// <param name="Record">The last record of a piece that is gone.</param>
/// <param name="Hp">The HP that a damaged or repaired piece has now.</param>
/// <param name="Amount">The HP that a damaged piece lost.</param>
/// <param name="Cause">What damaged or destroyed it.</param>
/// <param name="Entity">The entity that it happened to.</param>
/// <param name="Place">Where that entity is now.</param>
/// <param name="Fell">How far it fell, in metres.</param>
/// <param name="Json">All of it, in the rules' frame.</param>
public sealed record WallwalkEvent(
    string Event, PieceId? Piece, WallwalkPiece? Record, uint Hp, uint Amount, Cause? Cause, ulong? Entity,
    Point? Place, double Fell, JsonElement Json)
{
    internal static WallwalkEvent Read(Reply it) => new(
        it["event"].Text, it["piece"].Piece, WallwalkPiece.Read(it["record"]), it["hp"].Unsigned,
        it["amount"].Unsigned, it["cause"].As<Cause>(), it["entity"].Key,
        it["entity"].Exists ? it["to"].Place ?? it["at"].Place : null, it["fell"].Number, it.Json);
}
