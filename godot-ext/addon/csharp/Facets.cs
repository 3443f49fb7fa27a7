namespace Wallwalk;

/// <summary>Every operation under its own name, with all its keys and its whole answer.</summary>
public sealed partial class WallwalkOps
{
    private readonly WallwalkWorld _world;

    internal WallwalkOps(WallwalkWorld world) => _world = world;
}

/// <summary>Water, shelter and fire. A yes-or-no answer is null where it needs unloaded ground.</summary>
public sealed partial class WallwalkElements
{
    private readonly WallwalkWorld _world;

    internal WallwalkElements(WallwalkWorld world) => _world = world;
}

/// <summary>Blueprints, towns, and the demo castle and its siege.</summary>
public sealed partial class WallwalkPlans
{
    private readonly WallwalkWorld _world;

    internal WallwalkPlans(WallwalkWorld world) => _world = world;
}

/// <summary>Entities, their orders, and claims. An entity is a body at a place, under the game's own id.</summary>
public sealed partial class WallwalkZone
{
    private readonly WallwalkWorld _world;

    internal WallwalkZone(WallwalkWorld world) => _world = world;
}
