class_name Wallwalk
extends Object
## The enums and constants that Wallwalk's classes share. Start at [WallwalkWorld].

# generated
## The bits of an exit mask: the closed borders of a tile.
enum Exit { EAST = 1, NORTH = 2, WEST = 4, SOUTH = 8 }
## One answer of [method WallwalkCore.sight_many].
enum Sight { BLOCKED, CLEAR, UNLOADED }
## What a ray of [method WallwalkSenses.raycast_many] met.
enum Met { NOTHING, TERRAIN, PIECE, UNLOADED }

## No place. Test for it with [method Vector3.is_finite].
const NOWHERE := Vector3.INF
## No voxel.
const NO_VOXEL := Vector3i.MAX
## No piece, entity or owner.
const NOBODY := -1
## The body that every world has: 2 m tall and one tile wide.
const DEFAULT_BODY := 0


## A refusal as a phrase to show a player.
static func explain(why: Refusal) -> String:
	return WallwalkCore._explain(why)


## The one step that could lead from a place to the next, as on a path.
## [code]NONE[/code] if they are the same place, or their tiles do not touch.
static func direction_between(from: Vector3, to: Vector3) -> Direction:
	return WallwalkCore._direction_between(from, to) as Direction
