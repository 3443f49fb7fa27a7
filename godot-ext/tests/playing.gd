extends "suite.gd"
## Plays the demo with the keyboard and the mouse.

const Demo := preload("res://demo.gd")
const KEYS := {KEY_D: Vector3.RIGHT, KEY_A: Vector3.LEFT, KEY_S: Vector3.BACK, KEY_W: Vector3.FORWARD}

var demo: Demo
var world: WallwalkWorld
var player: WallwalkCharacter


func start() -> void:
	demo = load("res://demo.tscn").instantiate()
	root.add_child(demo)
	await follow_session(not server_url().is_empty())


## Waits until the demo's session has a player.
func follow_session(is_guest: bool) -> void:
	await until(func() -> bool: return demo.session is WallwalkClient == is_guest, "it joins")
	session = demo.session
	world = session.world
	player = session.get_node("Play/Player")
	await until(func() -> bool: return player.feet.is_finite(), "there is a player")
	await frames(10)


## The ground so many tiles from the hearth.
func ground(x: int, z: int) -> Vector3:
	var tile := Vector2i(x, z)
	return Vector3(tile.x + 0.5, world.walker().surfaces(tile)[0], tile.y + 0.5)


## Holds the keys that lead along the way to a place. The camera must face north to south, as it starts.
func run_to(goal: Vector3) -> void:
	var steps := world.walker().path(session.player_entity().at, goal)
	check(not steps.is_empty(), "there is a way to %s" % goal)
	for step in steps:
		var is_there := func() -> bool:
			for key: Key in KEYS:
				hold(key, (step - player.feet).dot(KEYS[key]) > 0.15)
			return KEYS.keys().all(func(key: Key) -> bool: return not Input.is_physical_key_pressed(key))
		await until(is_there, "it gets to %s" % step)
	await frames(20)


## Picks a tool by its key, and clicks on a point.
func use(key: Key, point: Vector3) -> void:
	press(key)
	point_at(point)
	await frames(2)
	click()
	await frames(20)


## Turns the ghost with the wheel, and drags from one point to another.
func drag(key: Key, turns: int, from: Vector3, to: Vector3) -> void:
	press(key)
	point_at(from)
	for _turn in posmod(turns - WallwalkCore.turns_from_yaw(demo.ghost.yaw), 4):
		click(MOUSE_BUTTON_WHEEL_UP)
	await frames(2)
	mouse_button(true)
	point_at(to, MOUSE_BUTTON_MASK_LEFT)
	await frames(2)
	mouse_button(false)
	await frames(2)


func pieces_of_kind(kind: String) -> Array:
	return Array(world.pieces()).map(world.piece).filter(
		func(it: WallwalkPiece) -> bool: return it.kind == kind
	)


## Drags four rows of walls, 6 m square, from inside them.
func wall_in_the_hearth() -> void:
	var orbit: Node3D = session.get_node("Play/Orbit")
	var before := [world.pieces().size(), orbit.rotation]
	orbit.rotation.x = -1.5
	await frames(5)
	await drag(KEY_5, 0, ground(3, -2), ground(3, 2))
	await drag(KEY_5, 1, ground(-2, -2), ground(2, -2))
	await drag(KEY_5, 2, ground(-2, 3), ground(-2, -1))
	await drag(KEY_5, 3, ground(3, 3), ground(-1, 3))
	equal(world.pieces().size(), before[0] + 12)
	press(KEY_1)
	orbit.rotation = before[1]
