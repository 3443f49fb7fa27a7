class_name Wallwalk
extends Object
## The enums and constants that Wallwalk's classes share. Start at [WallwalkWorld].

## Why the rules said no. [method explain] gives each as a phrase for a player.
enum Refusal {
	TIMED_OUT = -2,  ## The server did not answer a request in time.
	INVALID = -1,  ## The input was bad: see [member WallwalkCore.last_error].
	NONE = 0,  ## Nothing was refused.
	UNLOADED,  ## The answer needs a column whose terrain is not loaded.
	TAKEN,  ## Another piece holds a slot or the id that is needed.
	BURIED,  ## Solid terrain reaches the top of every cell of the piece.
	UNSUPPORTED,  ## The piece is not grounded and touches nothing that may hold it.
	WEAK,  ## Its stability would be below its material's minimum.
	DENIED,  ## A claim or an owner forbids it.
	TOO_FAR,  ## It is out of the builder's reach.
	OCCUPIED,  ## A fill would enter a body, or a wall would cut one.
	NO_SURFACE,  ## The body has nowhere to stand there.
	BLOCKED,  ## Something is in the way.
	GONE,  ## The piece or entity is gone, or never was.
	STALE,  ## It has changed since the caller saw it.
	PROTECTED,  ## Players may not damage or remove it.
	NOT_A_DOOR,  ## It is neither a door nor a hatch.
	CANNOT_BURN,  ## Its material has no burn rate.
	UNSEEN,  ## The builder cannot see the spot.
	RATE_LIMITED,  ## Too many requests in too short a time.
	VETOED,  ## The game's server said no.
	OUT_OF_RANGE,  ## A coordinate in a request is past the world's limits.
	UNKNOWN_BODY,  ## The body in a request is not registered.
}
## Where a step goes. East is +X and north is +Z, as in the rules. Up and down are for ladders.
enum Direction { NONE = -1, N, NE, E, SE, S, SW, W, NW, UP, DOWN }
## The bits of an exit mask: the closed borders of a tile.
enum Exit { EAST = 1, NORTH = 2, WEST = 4, SOUTH = 8 }
## The side of a voxel that a ray met. A ray that began inside something has none.
enum Face { NONE = -1, EAST, NORTH, WEST, SOUTH, TOP, BOTTOM }
## What a voxel of terrain holds. The numbers are the block ids of the default palette.
enum Matter { UNLOADED = -1, AIR, WATER, SOLID, LAVA }
## The order of a dense array's axes, from the one that changes fastest to the slowest.
enum AxisOrder { YXZ, YZX, XZY, XYZ, ZXY, ZYX }
## Who passes a closed door.
enum Access { PUBLIC, OWNER }
## How battered a piece is: damaged at 60% of its HP, critical at 25%.
enum DamageState { INTACT, DAMAGED, CRITICAL }
## What dealt damage.
enum Cause { ATTACK, BLAST, FIRE, DEBRIS }
## How a search ended. A partial path leads as near to the goal as one can get.
enum Outcome { FOUND, PARTIAL, UNREACHABLE, OUT_OF_BUDGET }
## One answer of [method WallwalkCore.sight_many].
enum Sight { BLOCKED, CLEAR, UNLOADED }
## What stops a ray: pieces that block sight, those that block movement, or any. Terrain always does.
enum StopAt { SIGHT, MOVEMENT, ANY }
## What a ray of [method WallwalkSenses.raycast_many] met.
enum Met { NOTHING, TERRAIN, PIECE, UNLOADED }
## What an entity under orders is doing.
enum Activity { IDLE, PLANNING, WALKING, ATTACKING, STUCK }

## No place. Test for it with [method Vector3.is_finite].
const NOWHERE := Vector3.INF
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


# The word that operations use for a value of one of these enums, such as `no_surface`.
static func _word(names: Dictionary, value: int) -> String:
	var name: Variant = names.find_key(value)
	return str(value if name == null else name).to_lower()


static func _value_of(names: Dictionary, text: Variant, otherwise: int = -1) -> int:
	return names.get(str(text).to_upper(), otherwise)
