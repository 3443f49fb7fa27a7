extends "suite.gd"
## The free mover and the view of entities, alone.

var _player: WallwalkCharacter


func test_keys_move_it_evenly_at_any_rate_of_ticks_until_a_wall() -> void:
	for rate: float in [20.0, 7.0, 90.0]:
		_start()
		session.ticks_per_second = rate
		session.world.place("wall", Vector3i(12, 1, 0))
		hold(KEY_D)
		await frames(30)
		for frame in 40:
			var before := _player.position
			if frame == 20:
				session.origin = Vector3i(-100, 0, 0)
				before.x += 100
			await process_frame
			var speed := (_player.position.x - before.x) / root.get_process_delta_time()
			check(absf(speed - 5.0) < 0.2, "%s is 5 m/s at %s ticks a second" % [speed, rate])
		await frames(150)
		hold(KEY_D, false)
		equal(_player.position, Vector3(112.7, 1, 0.5))
		equal(-_player.basis.z, Vector3.RIGHT)
		session.free()


func test_a_stick_moves_it_by_how_far_it_is_pushed_away_from_the_camera() -> void:
	_start()
	var camera := Camera3D.new()
	camera.rotation = Vector3(-PI / 2.0, PI / 2.0, 0.0)
	root.add_child(camera)
	for push: float in [-0.6, 0.0]:
		var event := InputEventJoypadMotion.new()
		event.axis = JOY_AXIS_LEFT_Y
		event.axis_value = push
		Input.parse_input_event(event)
		await frames(10)
		check(
			_player.velocity.distance_to(Vector3.LEFT * (2.5 if push else 0.0)) < 0.1, str(_player.velocity)
		)


func test_a_tap_between_ticks_jumps_and_typing_moves_nobody() -> void:
	_start()
	var told := [record(_player.landed), record(_player.gait_changed)]
	press(KEY_SPACE)
	await frames(60)
	check(told[0].size() == 1 and absf(told[0][0][0] - 1.0) < 0.05, "it lands from 1 m: %s" % [told[0]])
	equal(told[1], [[Wallwalk.Gait.AIRBORNE], [Wallwalk.Gait.WALKING]])
	var field := LineEdit.new()
	root.add_child(field)
	field.grab_focus()
	hold(KEY_W)
	await frames(20)
	hold(KEY_W, false)
	equal(_player.position, Vector3(0.5, 1, 0.5))


func test_it_goes_up_stairs_without_a_jolt_and_up_a_ladder() -> void:
	_start()
	session.world.place("stairs", Vector3i(2, 1, 0))
	session.world.place("ladder", Vector3i(8, 4, 0), 0.0, {anchored = true})
	session.world.place("pillar", Vector3i(8, 1, 0))
	session.world.place("pillar", Vector3i(9, 4, 0), 0.0, {anchored = true})
	hold(KEY_D)
	for _frame in 140:
		var before := _player.position.y
		await process_frame
		check(absf(_player.position.y - before) < 0.15, "it rises smoothly from %s" % before)
	hold(KEY_D, false)
	equal(_player.position, Vector3(8.7, 4, 0.5))
	hold(KEY_E)
	await frames(40)
	hold(KEY_E, false)
	check(_player.gait == Wallwalk.Gait.CLIMBING and _player.position.y > 5.0, "it climbs")


func test_the_player_has_the_sessions_body_and_groups() -> void:
	var own := WallwalkSession.new()
	own.player_body = WallwalkBody.new()
	own.player_groups = [77]
	_start(own)
	session.world.insert("door", Vector3i(1, 1, 0), 0.0, {owner = 77, access = "owner"})
	session.world.insert("door", Vector3i(3, 1, 0), 0.0, {owner = 78, access = "owner"})
	equal(session.player_entity().character, null)
	hold(KEY_D)
	await frames(90)
	hold(KEY_D, false)
	equal(_player.position, Vector3(3.5, 1, 0.5))


func test_each_body_has_its_scene_which_glides_strikes_and_goes() -> void:
	var view: WallwalkEntityView = under_session([WallwalkEntityView.new()])
	var ogre := WallwalkBody.new()
	var model := Marker3D.new()
	ogre.height = 2.5
	view.scenes[ogre] = PackedScene.new()
	view.scenes[ogre].pack(model)
	model.free()
	var told := [record(view.entity_came), record(view.entity_struck), record(view.entity_went)]
	var world := session.world
	var wall := world.place("wall", Vector3i(12, 1, 0)).id
	session.spawn_player(Vector3(0.5, 1, 9.5))
	world.zone.spawn(5, Vector3(0.5, 1, 0.5), ogre.number_in(world))
	world.zone.spawn(6, Vector3(0.5, 1, 4.5))
	world.zone.order(5, WallwalkGoal.piece(wall), {"break": 1.0, "damage": 150, "step_ticks": 7})
	await frames(130)
	equal(told[0].map(func(it: Array) -> Array: return [it[0], it[1] is Marker3D]), [[5, true], [6, false]])
	for _frame in 60:
		await process_frame
		check(absf(view.velocity_of(5).x - 20.0 / 7.0) < 0.4, "%s is an even pace" % view.velocity_of(5))
	await until(func() -> bool: return world.piece(wall) == null, "the wall falls")
	await frames(2)
	var node := view.node_of(5)
	equal(told[1], [[5, node, wall], [5, node, wall]])
	world.zone.despawn(5)
	await frames(3)
	equal([told[2].size(), is_instance_valid(node), view.node_of(5)], [1, false, null])


func _start(own: WallwalkSession = WallwalkSession.new()) -> void:
	_player = under_session([WallwalkCharacter.new()], own)
	session.spawn_player(Vector3(0.5, 1, 0.5))
