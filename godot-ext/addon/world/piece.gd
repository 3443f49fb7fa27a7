class_name WallwalkPiece
extends RefCounted
## A copy of a placed piece's record. Changing it changes nothing in the world.

## Its id. A world never hands out an id twice.
var id: int
## Its kind in the catalogue.
var kind: String
## What it is made of now.
var material: String
## The voxel of its origin cell.
var at: Vector3i
## Its quarter turns about that cell, from 0 to 3.
var turns: int
## The same turn in radians, about Y.
var yaw: float
## The player or group that owns it, or [constant Wallwalk.NOBODY].
var owner: int
## The HP left.
var hp: int
## Its kind's HP times its material's toughness.
var full_hp: int
## How battered it is.
var state: Wallwalk.DamageState
## From 0 to 1. A piece with 0 is doomed, and waits to fall.
var stability: float
## Whether terrain holds it.
var grounded: bool
## Whether the level's author fixed it in place.
var anchored: bool
## Whether it takes no damage, and players may not remove it.
var protected: bool
## Whether it is on fire.
var burning: bool
## Whether it is a door or a hatch.
var is_door: bool
## Whether it is a door that stands open.
var open: bool
## Who passes it while it is closed.
var access: Wallwalk.Access
## Counts the changes of its material, turn and door.
var version: int


func _init(world: WallwalkWorld, record: Dictionary) -> void:
	id = record.id
	kind = record.kind
	material = record.material
	at = world.voxel_from_rules(record.at)
	turns = record.turns
	yaw = turns * PI / 2.0
	owner = world.id_from_rules(record.owner)
	hp = record.hp
	full_hp = record.full_hp
	state = Wallwalk._value_of(Wallwalk.DamageState, record.state) as Wallwalk.DamageState
	stability = record.stability
	grounded = record.grounded
	anchored = record.anchored
	protected = record.protected
	burning = record.burning
	is_door = record.has("open")
	open = record.get("open", false)
	access = Wallwalk._value_of(Wallwalk.Access, record.get("access", "public")) as Wallwalk.Access
	version = record.version
