namespace Wallwalk;

/// <summary>Why the rules said no. <see cref="WallwalkLibrary.Explain"/> gives each as a phrase.</summary>
public enum Refusal
{
    /// <summary>The server did not answer a request in time.</summary>
    TimedOut = -2,
    /// <summary>One change of a batch had bad input.</summary>
    Invalid = -1,
    /// <summary>Nothing was refused.</summary>
    None,
    /// <summary>The answer needs a column whose terrain is not loaded.</summary>
    Unloaded,
    /// <summary>Another piece holds a slot or the id that is needed.</summary>
    Taken,
    /// <summary>Solid terrain reaches the top of every cell of the piece.</summary>
    Buried,
    /// <summary>The piece is not grounded and touches nothing that may hold it.</summary>
    Unsupported,
    /// <summary>Its stability would be below its material's minimum.</summary>
    Weak,
    /// <summary>A claim or an owner forbids it.</summary>
    Denied,
    /// <summary>It is out of the builder's reach.</summary>
    TooFar,
    /// <summary>A fill would enter a body, or a wall would cut one.</summary>
    Occupied,
    /// <summary>The body has nowhere to stand there.</summary>
    NoSurface,
    /// <summary>Something is in the way.</summary>
    Blocked,
    /// <summary>The piece or entity is gone, or never was.</summary>
    Gone,
    /// <summary>It has changed since the caller saw it.</summary>
    Stale,
    /// <summary>Players may not damage or remove it.</summary>
    Protected,
    /// <summary>It is neither a door nor a hatch.</summary>
    NotADoor,
    /// <summary>Its material has no burn rate.</summary>
    CannotBurn,
    /// <summary>The builder cannot see the spot.</summary>
    Unseen,
    /// <summary>Too many requests in too short a time.</summary>
    RateLimited,
    /// <summary>The game's server said no.</summary>
    Vetoed,
    /// <summary>A coordinate in a request is past the world's limits.</summary>
    OutOfRange,
    /// <summary>The body in a request is not registered.</summary>
    UnknownBody,
}

/// <summary>Where a step goes.</summary>
public enum Direction
{
    /// <summary>+Z</summary>
    N,
    /// <summary>+X and +Z</summary>
    NE,
    /// <summary>+X</summary>
    E,
    /// <summary>+X and −Z</summary>
    SE,
    /// <summary>−Z</summary>
    S,
    /// <summary>−X and −Z</summary>
    SW,
    /// <summary>−X</summary>
    W,
    /// <summary>−X and +Z</summary>
    NW,
    /// <summary>Up a ladder.</summary>
    Up,
    /// <summary>Down a ladder.</summary>
    Down,
}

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

/// <summary>The side of a voxel that a ray met.</summary>
public enum Face
{
    /// <summary>The ray began inside something, or met nothing.</summary>
    None = -1,
    /// <summary>+X</summary>
    East,
    /// <summary>+Z</summary>
    North,
    /// <summary>−X</summary>
    West,
    /// <summary>−Z</summary>
    South,
    /// <summary>+Y</summary>
    Top,
    /// <summary>−Y</summary>
    Bottom,
}

/// <summary>What a voxel of terrain holds. The numbers are the block ids of the default palette.</summary>
public enum Matter
{
    /// <summary>Nothing.</summary>
    Air,
    /// <summary>A body wades in it, up to a depth.</summary>
    Water,
    /// <summary>Ground.</summary>
    Solid,
    /// <summary>No body stands in it.</summary>
    Lava,
}

/// <summary>Who passes a closed door.</summary>
public enum Access
{
    /// <summary>Any mover that opens doors.</summary>
    Public,
    /// <summary>The owner, and movers with the owner among their groups.</summary>
    Owner,
}

/// <summary>How battered a piece is.</summary>
public enum DamageState
{
    /// <summary>Above 60% of its HP.</summary>
    Intact,
    /// <summary>At 60% or less.</summary>
    Damaged,
    /// <summary>At 25% or less.</summary>
    Critical,
}

/// <summary>What dealt damage.</summary>
public enum Cause
{
    /// <summary>The game, or a mob that breaks in.</summary>
    Attack,
    /// <summary>A blast.</summary>
    Blast,
    /// <summary>Fire.</summary>
    Fire,
    /// <summary>A piece that fell on it.</summary>
    Debris,
}

/// <summary>How a search ended.</summary>
public enum Outcome
{
    /// <summary>It reached the goal.</summary>
    Found,
    /// <summary>It leads as near as one can get.</summary>
    Partial,
    /// <summary>There is no way.</summary>
    Unreachable,
    /// <summary>It stopped before it knew.</summary>
    OutOfBudget,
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

/// <summary>Which pieces stop a ray. Terrain always does.</summary>
public enum StopAt
{
    /// <summary>Those that block sight.</summary>
    Sight,
    /// <summary>Those that block movement.</summary>
    Movement,
    /// <summary>All.</summary>
    Any,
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

/// <summary>What an entity under orders is doing.</summary>
public enum Activity
{
    /// <summary>It has no orders.</summary>
    Idle,
    /// <summary>It waits for a path.</summary>
    Planning,
    /// <summary>It follows one.</summary>
    Walking,
    /// <summary>It breaks a piece that is in its way.</summary>
    Attacking,
    /// <summary>It has no way.</summary>
    Stuck,
}

/// <summary>The order of a dense array's axes, from the one that changes fastest to the slowest.</summary>
public enum AxisOrder
{
    /// <summary>Y, then X, then Z.</summary>
    YXZ,
    /// <summary>Y, then Z, then X.</summary>
    YZX,
    /// <summary>X, then Z, then Y.</summary>
    XZY,
    /// <summary>X, then Y, then Z.</summary>
    XYZ,
    /// <summary>Z, then X, then Y.</summary>
    ZXY,
    /// <summary>Z, then Y, then X.</summary>
    ZYX,
}
