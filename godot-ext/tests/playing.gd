extends "suite.gd"
## Plays the demo with the keyboard and the mouse.

const Demo := preload("res://demo.gd")
const ABOVE := Vector3(0.0, 9.0, 0.5)

var demo: Demo
var world: WallwalkWorld
## The least corner of 12 by 5 free tiles whose ground is all in one layer of voxels.
var site: Vector3i


func start() -> void:
	demo = load("res://demo.tscn").instantiate()
	root.add_child(demo)
	world = demo.session.world
	await until(
		func() -> bool: return demo.player.place.is_finite() and _find_site(), "there is room to build"
	)
	demo.camera.target = null
	demo.player.speed = 10.0
	await walk(ground(4, 3))


## The ground so many tiles from the site's corner.
func ground(x: int, z: int) -> Vector3:
	var tile := Vector2i(site.x + x, site.z + z)
	return Vector3(tile.x + 0.5, world.walker().surfaces(tile)[0], tile.y + 0.5)


func press(key: Key) -> void:
	for is_down: bool in [true, false]:
		var event := InputEventKey.new()
		event.keycode = key
		event.pressed = is_down
		root.push_input(event, true)


## Moves the camera to [param offset] from a point, and the mouse onto that point.
func point_at(point: Vector3, offset: Vector3 = ABOVE) -> void:
	demo.camera.look_at_from_position(point + offset, point)
	var event := InputEventMouseMotion.new()
	event.position = demo.camera.unproject_position(point)
	root.push_input(event, true)


func click(button: MouseButton = MOUSE_BUTTON_LEFT) -> void:
	for is_down: bool in [true, false]:
		var event := InputEventMouseButton.new()
		event.position = root.get_visible_rect().get_center()
		event.button_index = button
		event.pressed = is_down
		root.push_input(event, true)


func set_out(to: Vector3) -> void:
	press(KEY_1)
	point_at(to)
	click()


func walk(to: Vector3) -> void:
	set_out(to)
	await until(func() -> bool: return not demo.player.is_moving(), "the walk ends")
	equal(demo.player.position, to)


## Picks a tool by its key, turns the ghost with the wheel, and clicks.
func build(key: Key, turns: int, point: Vector3, offset: Vector3 = ABOVE) -> void:
	press(key)
	point_at(point, offset)
	for _turn in posmod(turns - WallwalkCore.turns_from_yaw(demo.ghost.yaw), 4):
		click(MOUSE_BUTTON_WHEEL_UP)
	var before := world.pieces().size()
	click()
	check(demo.ghost.aim != null and demo.ghost.aim.ok, "the ghost of the %s is green" % demo.ghost.kind)
	equal(world.pieces().size(), before + 1)
	await frames(20)


## Two walls, a floor on them and stairs up to it. Returns a place on the floor.
func build_house() -> Vector3:
	await build(KEY_6, 0, ground(0, 1))
	await build(KEY_2, 1, ground(6, 1))
	await build(KEY_2, 0, ground(7, 1))
	await build(KEY_5, 0, Vector3(site) + Vector3(6.5, 2.6, 1.0), Vector3(0, 1, 5))
	return Vector3(site) + Vector3(7.5, 3.0 + 128.0 / 255.0, 2.5)


func knock_out(point: Vector3, offset: Vector3) -> void:
	press(KEY_0)
	point_at(point, offset)
	click()
	await frames(2)


func _find_site() -> bool:
	var walker := world.walker()
	var near := Vector2i(floori(demo.player.place.x), floori(demo.player.place.z))
	for ring in 30:
		for x in range(-ring, ring + 1):
			for z: int in [-ring, ring]:
				if _is_level(walker, near + Vector2i(x, z)) and walker.path(demo.player.place, ground(4, 3)):
					return true
	return false


func _is_level(walker: WallwalkWalker, corner: Vector2i) -> bool:
	var first := walker.surfaces(corner)
	site = Vector3i(corner.x, floori(first[0]) if first else 0, corner.y)
	for tile in 60:
		var heights := walker.surfaces(corner + Vector2i(tile % 12, tile % 5))
		if heights.size() != 1 or floori(heights[0]) != site.y:
			return false
	return world.pieces_in(site - Vector3i(6, 9, 6), site + Vector3i(18, 20, 11)).is_empty()
