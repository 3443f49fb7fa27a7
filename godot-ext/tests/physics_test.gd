extends "suite.gd"
## The engine's own bodies and rays, among the colliders.

var _colliders: WallwalkColliders
var _world: WallwalkWorld


func test_a_ray_names_the_piece_that_the_rules_name() -> void:
	_start()
	_world.terrain.generate_demo()
	var castle := _world.plans.demo_castle()
	session.origin = Vector3i(40, 3, -70)
	_world.zone.teleport(1, castle.courtyard[0] - Vector3(session.origin))
	_colliders.slopes_stairs = false
	_colliders.wall_thickness = 0.02
	await _settle()
	var dice := RandomNumberGenerator.new()
	dice.seed = 1
	var tally := [0, 0]
	for _ray in 400:
		var from := (
			session.player_entity().at + Vector3(dice.randf() - 0.5, 1.0 + dice.randf(), dice.randf() - 0.5)
		)
		var to := from + Vector3(dice.randfn(), dice.randf(), dice.randfn()).normalized() * 25.0
		var wanted := _world.senses.raycast(from, to, Wallwalk.StopAt.MOVEMENT)
		if wanted != null and wanted.piece != Wallwalk.NOBODY:
			tally[int(WallwalkColliders.piece_of(_cast(from, to)) == wanted.piece)] += 1
	# A ray that grazes an edge may meet a wall's thickness first.
	check(tally[1] > 100 and tally[0] * 30 < tally[1], "%s rays differ and agree" % [tally])


func test_a_character_body_stops_at_a_wall_and_goes_through_its_open_door() -> void:
	_start()
	var door := _world.place("door", Vector3i(3, 1, 0)).id
	var body := _character_body(Vector3(0.5, 1.0, 0.5))
	await _push(body, Vector3(3, 0, 0), 90)
	check(absf(body.position.x - 3.6) < 0.02 and body.is_on_floor(), "%s is at the door" % body.position)
	equal(WallwalkColliders.piece_of(body.move_and_collide(Vector3.RIGHT, true)), door)
	_world.set_door_open(door, true)
	await _push(body, Vector3(3, 0, 0), 60)
	check(body.position.x > 5.0, "%s is past it" % body.position)


func test_a_character_body_walks_up_stairs_that_face_any_way_across_a_border() -> void:
	_start()
	for turn in 4:
		var way := Vector3.RIGHT.rotated(Vector3.UP, turn * PI / 2.0).round()
		var foot := Vector3(0, 1, 0) - way * 3.0
		var stairs := _world.place("stairs", Vector3i(foot), turn * PI / 2.0).id
		var body := _character_body(foot + Vector3(0.5, 0, 0.5) - way * 2.0)
		var highest := await _push(body, way * 3.0, 200)
		check(absf(highest - 4.0) < 0.05, "%s is the top" % highest)
		body.free()
		_world.remove(stairs)


func test_a_sleeping_rigid_body_falls_when_its_floor_goes_and_when_the_ground_does() -> void:
	_start()
	_world.terrain.flat(4.0)
	var block := _world.place("pillar", Vector3i(2, 4, 2)).id
	var crate := RigidBody3D.new()
	crate.add_child(CollisionShape3D.new())
	crate.get_child(0).shape = BoxShape3D.new()
	crate.position = Vector3(2.5, 8, 2.5)
	root.add_child(crate)
	for height: float in [7.5, 4.5, 2.5]:
		await frames(30)
		await until(func() -> bool: return crate.sleeping, "it comes to rest")
		check(absf(crate.position.y - height) < 0.05, "%s is at %s" % [crate.position, height])
		if not _world.remove(block).ok:
			_world.terrain.edit(Vector3i(-1, 2, -1), Vector3i(5, 3, 5), Wallwalk.Matter.AIR)


func test_shapes_follow_the_anchors_one_step_a_frame_and_are_there_at_once_underfoot() -> void:
	_start()
	_world.terrain.flat(1.0, Vector2i(-64, -64), Vector2i(320, 63))
	_colliders.frame_budget = 0.0
	await _settle()
	var is_solid := func(x: float) -> bool: return not _cast(Vector3(x, 5, 16), Vector3(x, -5, 16)).is_empty()
	equal([is_solid.call(20.0), is_solid.call(100.0), is_solid.call(240.0)], [true, false, false])
	var anchor := Node3D.new()
	anchor.position = Vector3(240, 1, 16)
	root.add_child(anchor)
	_colliders.anchors = [anchor]
	await frames(2)
	equal([is_solid.call(240.0), is_solid.call(270.0), _colliders.is_idle()], [true, false, false])
	await _settle()
	equal([is_solid.call(20.0), is_solid.call(270.0)], [true, true])
	equal(WallwalkColliders.piece_of(_cast(Vector3(240, 5, 16), Vector3(240, -5, 16))), Wallwalk.NOBODY)
	anchor.free()
	await _settle()
	equal(is_solid.call(240.0), false)


func test_a_change_leaves_the_bodies_of_other_squares_alone() -> void:
	_start()
	var walls := [2, 20].map(func(x: int) -> int: return _world.place("wall", Vector3i(x, 1, 2)).id)
	await _settle()
	var far: Object = _cast(Vector3(19, 2, 3), Vector3(23, 2, 3)).collider
	_world.remove(walls[0])
	await _settle()
	equal(_cast(Vector3(0, 2, 3), Vector3(23, 2, 3)).collider, far)


func _start() -> void:
	_colliders = under_session([WallwalkColliders.new()])
	_world = session.world
	session.spawn_player(Vector3(-10.5, 1, 10.5))


func _settle() -> void:
	await frames(2)
	await until(_colliders.is_idle, "the shapes are made")
	await physics_frame


func _cast(from: Vector3, to: Vector3) -> Dictionary:
	return root.world_3d.direct_space_state.intersect_ray(PhysicsRayQueryParameters3D.create(from, to))


func _character_body(feet: Vector3) -> CharacterBody3D:
	var body := CharacterBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = CapsuleShape3D.new()
	shape.shape.radius = 0.3
	shape.position.y = 1.0
	body.add_child(shape)
	body.position = feet
	root.add_child(body)
	return body


# Gives the greatest height that it reached.
func _push(body: CharacterBody3D, velocity: Vector3, count: int) -> float:
	var highest := -INF
	await _settle()
	for _frame in count:
		await physics_frame
		body.velocity = velocity + Vector3.UP * (0.0 if body.is_on_floor() else body.velocity.y - 0.3)
		body.move_and_slide()
		highest = maxf(highest, body.position.y)
	return highest
