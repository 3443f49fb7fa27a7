@tool
@icon("../icons/session.svg")
class_name WallwalkSession
extends Node3D
## Holds a world for the Wallwalk nodes under it, runs its ticks and emits its signals.
##
## The player's requests go through it. After [method spawn_player] they are checked as a server would check them.
## Put a [WallwalkHost] or a [WallwalkClient] in its place, and the same nodes play with others. Leave it and the
## views at the scene's zero, unturned and unscaled.

## The player has a place to stand.
signal player_ready
## A tick is about to run, here or on the server. Give characters their input now.
signal ticking

# After a long frame it is better to run late than to make the next frame long too.
const _MOST_TICKS_DUE := 5.0

## A catalogue in JSON or YAML. Without one, the built-in kinds. It is read when [member world] is first used.
## If it is missing or bad, the session and its nodes do not run, and every call on the world fails with the cause.
@export_file("*.yml", "*.yaml", "*.json") var catalogue := "":
	set(value):
		catalogue = value
		_edited()
## The catalogue as a resource, in place of that file, with the game's own meshes and data.
@export var kinds: WallwalkCatalogue:
	set(value):
		if kinds != null:
			kinds.changed.disconnect(_edited)
		kinds = value
		if kinds != null:
			kinds.changed.connect(_edited)
		_edited()
## The voxel that the scene's zero stands for: see [member WallwalkCore.origin].
@export var origin := Vector3i.ZERO:
	get:
		return origin if _world == null else _world.origin
	set(value):
		origin = value
		if _world != null:
			_world.origin = value
		_edited()
## With 0, the game calls [method WallwalkWorld.tick] itself.
@export_range(0.0, 120.0) var ticks_per_second := 20.0:
	set(value):
		ticks_per_second = value
		if _world != null:
			_keep_time()
## The body that [method spawn_player] gives. By default the world's own, or with a [WallwalkCharacter] the like
## that moves freely. On a client the server chooses.
@export var player_body: WallwalkBody
## The owners whose doors, claims and pieces that player may use.
@export var player_groups := PackedInt64Array()

## The world. It stays the same object for as long as this node lives.
var world: WallwalkWorld:
	get:
		if _world == null:
			_world = WallwalkWorld.new()
			_world.origin = origin
			_world.reset.connect(_keep_time)
			_world.print_errors = not Engine.is_editor_hint()
			if not _open() and not Engine.is_editor_hint():
				_world._give_up()
		return _world
## The player's entity, or [constant Wallwalk.NOBODY] until there is one.
var player := Wallwalk.NOBODY

var _world: WallwalkWorld
var _ticks_due := 0.0
var _rate := 20.0
var _nodes: Array[WallwalkNode] = []
var _is_filled := false
var _is_edited := false
var _catalogue_fault := ""


## The nearest session above a node. If there is none, that is told as an error.
static func above(node: Node) -> WallwalkSession:
	var parent := node.get_parent()
	while parent != null and parent is not WallwalkSession:
		parent = parent.get_parent()
	if parent == null and not Engine.is_editor_hint():
		push_error("%s must be under a WallwalkSession, or be given one" % node.name)
	return parent


# This comes when its children are ready, and before the `_ready` of a script that extends it.
func _notification(what: int) -> void:
	if what == NOTIFICATION_POST_ENTER_TREE and not _is_filled:
		_fill()


func _process(delta: float) -> void:
	if _is_edited:
		start_over()
	if _can_play():
		if not Engine.is_editor_hint():
			_advance(delta)
		world.emit_events()


func _get_configuration_warnings() -> PackedStringArray:
	var warnings := PackedStringArray([_catalogue_fault] if _catalogue_fault else [])
	if kinds != null and catalogue:
		warnings.append("It has both kinds and a catalogue file, so the file is not read.")
	if is_inside_tree() and not global_transform.is_equal_approx(Transform3D.IDENTITY):
		warnings.append(
			"It must be at the scene's zero, unturned and unscaled. To move the world, set its origin."
		)
	return warnings


## Empties the world, reads the catalogue anew, and has each [WallwalkGround] and layout fill it again.
func start_over() -> void:
	_is_edited = false
	player = Wallwalk.NOBODY
	if _can_play():
		world._start_over()
		if not _open() and not Engine.is_editor_hint():
			world._give_up()
			return
		world.reset.emit()
		_fill()


## Puts the player into the world, under the game's own id for it, with [member player_body] and [member player_groups].
func spawn_player(at: Vector3, id: int = 1) -> WallwalkVerdict:
	var verdict := world.zone.spawn(id, at, _body_number(), player_groups)
	if verdict.ok:
		player = id
		player_ready.emit()
	return verdict


## The player's record, or null.
func player_entity() -> WallwalkZone.Entity:
	return null if player == Wallwalk.NOBODY else world.zone.entity(player)


## How far the time has gone from the last tick to the next, from 0 to 1.
func tick_fraction() -> float:
	return clampf(_ticks_due, 0.0, 1.0)


## The player takes one step.
func request_step(direction: Wallwalk.Direction) -> WallwalkVerdict:
	return _request("step", {dir = direction})


## The player's character moves for one tick. [WallwalkCharacter] calls this.
func request_input(toward: Vector3, jump: bool = false, climb: float = 0.0) -> WallwalkVerdict:
	return _request("input", {toward = toward, jump = jump, climb = climb})


## The player builds a piece. [param options] may hold [code]material[/code], and a group as [code]owner[/code].
func request_place(kind: String, at: Vector3i, yaw: float = 0.0, options: Dictionary = {}) -> WallwalkVerdict:
	return _request("place", options.merged({kind = kind, at = at, yaw = yaw}))


## The player builds [param count] pieces that are so far [param apart], all or none.
func request_row(
	kind: String, at: Vector3i, count: int, apart: Vector3, yaw: float = 0.0, options: Dictionary = {}
) -> WallwalkVerdict:
	return _request("row", options.merged({kind = kind, at = at, count = count, apart = apart, yaw = yaw}))


## The player builds a blueprint, at a voxel or on the ground in its column.
func request_blueprint(
	blueprint: String, at: Vector3i, yaw: float = 0.0, on_ground: bool = true, mirrored: bool = false
) -> WallwalkVerdict:
	var keys := {name = blueprint, at = at, yaw = yaw, on_ground = on_ground, mirrored = mirrored}
	return _request("blueprint", keys)


## The player takes a piece away.
func request_remove(id: int) -> WallwalkVerdict:
	return _request("remove", {piece = id})


## The player turns a piece to face [param yaw].
func request_rotate(id: int, yaw: float) -> WallwalkVerdict:
	return _request("rotate", {piece = id, yaw = yaw})


## The player makes a piece of another material.
func request_upgrade(id: int, material: String) -> WallwalkVerdict:
	return _request("upgrade", {piece = id, material = material})


## The player mends a piece.
func request_repair(id: int) -> WallwalkVerdict:
	return _request("repair", {piece = id})


## The player opens or closes a door, and says who passes while it is closed.
func request_door(id: int, open: bool, access: Wallwalk.Access) -> WallwalkVerdict:
	return _request("door", {piece = id, open = open, access = access})


## The player strikes a piece, if the zone's rules allow [code]attack[/code].
func request_attack(id: int) -> WallwalkVerdict:
	return _request("attack", {piece = id})


## The player digs out a voxel, if the zone's rules allow [code]dig[/code].
func request_dig(at: Vector3i) -> WallwalkVerdict:
	return _request("dig", {at = at})


func _request(what: String, keys: Dictionary) -> WallwalkVerdict:
	var op := {op = "act", do = what, by = player}
	# Before there is a player, the game itself makes those changes that need none.
	if player == Wallwalk.NOBODY:
		if what not in ["place", "remove", "rotate", "upgrade", "repair", "door"]:
			return WallwalkVerdict.new({why = "gone"}, world)
		op = {op = what}
	return WallwalkVerdict.new(world._change(keys.merged(op, true)), world)


func _advance(delta: float) -> void:
	_ticks_due = minf(_ticks_due + delta * _rate, _MOST_TICKS_DUE)
	while _ticks_due >= 1.0:
		_ticks_due -= 1.0
		ticking.emit()
		_tick()


func _tick() -> void:
	if ticks_per_second > 0.0:
		world.tick()
	else:
		_keep_time()


# A character's input is one tick of the zone's rules, so the two must agree.
func _keep_time() -> void:
	if not _can_play():
		return
	if ticks_per_second > 0.0 and _is_authority():
		_rate = ticks_per_second
		_world.zone.rules({ticks_per_second = clampi(roundi(_rate), 1, 1000)})
	else:
		_rate = _world.zone.rules().ticks_per_second


func _open() -> bool:
	var is_open := true
	if kinds != null:
		is_open = _world.open("the session's kinds", kinds.to_bytes())
	elif catalogue:
		is_open = _world._open_file(catalogue)
	_catalogue_fault = "" if is_open else _world.last_error
	update_configuration_warnings()
	_keep_time()
	return is_open


func _enrol(node: WallwalkNode) -> void:
	_nodes.append(node)
	if _is_filled and _is_authority():
		node._fill()
		_edited()


func _fill() -> void:
	_is_filled = true
	_nodes.assign(_nodes.filter(is_instance_valid))
	for is_ground: bool in [true, false]:
		for node in _nodes:
			if _is_authority() and node.is_inside_tree() and (node is WallwalkGround) == is_ground:
				node._fill()
				node.update_configuration_warnings()


# In the editor, the world follows what is set.
func _edited() -> void:
	_is_edited = Engine.is_editor_hint() and _is_filled


func _kind_meshes() -> Dictionary:
	var meshes := {}
	for kind: WallwalkKind in kinds.kinds if kinds != null and not _catalogue_fault else []:
		if kind != null and kind.mesh != null:
			meshes[kind.name] = kind.fitted_mesh()
	return meshes


func _body_number() -> int:
	return player_body.number_in(world) if player_body != null else Wallwalk.DEFAULT_BODY


# Whether its world is its own, and not a server's.
func _is_authority() -> bool:
	return true


func _can_play() -> bool:
	return world.handle != 0
