class_name WallwalkSession
extends Node3D
## Holds a world for the Wallwalk nodes under it, runs its ticks and emits its signals.
##
## The player's requests go through it. After [method spawn_player] they are checked for reach, owner and claims.
## Put a [WallwalkClient] in its place, and the same nodes play on a server. Leave it and the views at the scene's
## zero, unturned and unscaled.

## The player has a place to stand.
signal player_ready

## A catalogue in JSON or YAML. Without one, the built-in kinds. It is read when [member world] is first used.
## If it is missing or bad, the session and its nodes do not run, and every call on the world fails with the cause.
@export_file("*.yml", "*.yaml", "*.json") var catalogue := ""
## The voxel that the scene's zero stands for: see [member WallwalkCore.origin].
@export var origin := Vector3i.ZERO:
	get:
		return origin if _world == null else _world.origin
	set(value):
		origin = value
		if _world != null:
			_world.origin = value
## With 0, the game calls [method WallwalkWorld.tick] itself.
@export_range(0.0, 120.0) var ticks_per_second := 20.0

## The world. It stays the same object for as long as this node lives.
var world: WallwalkWorld:
	get:
		if _world == null:
			var made := WallwalkWorld.new()
			made.origin = origin
			if catalogue and not made._open_file(catalogue):
				made._give_up()
			_world = made
		return _world
## The player's entity, or [constant Wallwalk.NOBODY] until there is one.
var player := Wallwalk.NOBODY

var _world: WallwalkWorld
var _ticks_due := 0.0


## The nearest session above a node. If there is none, that is told as an error.
static func above(node: Node) -> WallwalkSession:
	var parent := node.get_parent()
	while parent != null and parent is not WallwalkSession:
		parent = parent.get_parent()
	if parent == null:
		push_error("%s must be under a WallwalkSession, or be given one" % node.name)
	return parent


func _process(delta: float) -> void:
	if not _can_play():
		return
	# After a long frame it is better to run late than to make the next frame long too.
	_ticks_due = minf(_ticks_due + delta * ticks_per_second, 5.0)
	if _ticks_due >= 1.0:
		world.tick(int(_ticks_due))
		_ticks_due -= int(_ticks_due)
	world.emit_events()


## Puts the player into the world, under the game's own id for it.
func spawn_player(at: Vector3, id: int = 1) -> WallwalkVerdict:
	var verdict := world.zone.spawn(id, at)
	if verdict.ok:
		player = id
		player_ready.emit()
	return verdict


## The player's record, or null.
func player_entity() -> WallwalkZone.Entity:
	return null if player == Wallwalk.NOBODY else world.zone.entity(player)


## The player takes one step.
func request_step(direction: Wallwalk.Direction) -> WallwalkVerdict:
	return world.zone.step(player, direction)


## The player builds a piece. [param options] may hold [code]material[/code], and a group as [code]owner[/code].
func request_place(kind: String, at: Vector3i, yaw: float = 0.0, options: Dictionary = {}) -> WallwalkVerdict:
	return world.place(kind, at, yaw, options.merged({by = player}))


## The player takes a piece away.
func request_remove(id: int) -> WallwalkVerdict:
	return world.remove(id, player)


## The player turns a piece to face [param yaw].
func request_rotate(id: int, yaw: float) -> WallwalkVerdict:
	return world.rotate(id, yaw, player)


## The player makes a piece of another material.
func request_upgrade(id: int, material: String) -> WallwalkVerdict:
	return world.upgrade(id, material, player)


## The player mends a piece.
func request_repair(id: int) -> WallwalkVerdict:
	return world.ops.repair(id, {by = player})


## The player opens or closes a door, and says who passes while it is closed.
func request_door(id: int, open: bool, access: Wallwalk.Access) -> WallwalkVerdict:
	return world.ops.door(id, {open = open, access = access, by = player})


## The player strikes a piece, by the rules' [code]attack_damage[/code].
func request_attack(id: int) -> WallwalkVerdict:
	return WallwalkVerdict.new(world._ask({op = "attack", piece = id, by = player}), world)


## The player digs out a voxel.
func request_dig(at: Vector3i) -> WallwalkVerdict:
	return world.ops.dig(at, player)


func _can_play() -> bool:
	return world.handle != 0
