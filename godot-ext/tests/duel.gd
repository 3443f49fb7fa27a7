extends "suite.gd"
## One end of a game with wasm/tests/support/duel.js. It hosts, or joins the port that it is given.


func test_a_game_with_node() -> void:
	var arguments := OS.get_cmdline_user_args()
	if arguments:
		await _join(arguments[0])
	else:
		await _host()


func _report(world: WallwalkWorld) -> void:
	var hashes := [Vector2i(-1, -1), Vector2i(-1, 0), Vector2i(0, -1), Vector2i(0, 0)].map(world.chunk_hash)
	print("hash %s pieces %d" % [" ".join(hashes), world.ops.pieces().pieces.size()])


func _host() -> void:
	var world := flat_world()
	world.ops.rules({attack = true, dig = true, claim = true})
	world.place("wall", Vector3i(3, 1, 0), 0.0, {owner = 5})
	var hosting := WallwalkHosting.new(world, Vector3(0.5, 1, 0.5))
	hosting.allow = func(_player: int, request: WallwalkAnswers.Asked) -> bool:
		return request is not WallwalkAnswers.PlaceAsked or request.kind != "pillar"
	hosting.damage = func(_player: int, _piece: int) -> int: return 70
	var heard := record(hosting.heard)
	var left := record(hosting.player_left)
	var done := record(hosting.request_done)
	equal(hosting.listen(0), OK)
	print("port ", hosting.local_port())
	process_frame.connect(hosting.poll)
	await until(func() -> bool: return not heard.is_empty(), "the client is done")
	equal([heard[0][1].get_string_from_utf8(), done.size()], ["done", 4])
	_report(world)
	hosting.say(heard[0][0], "bye".to_utf8_buffer())
	await until(func() -> bool: return not left.is_empty(), "the client leaves")
	process_frame.disconnect(hosting.poll)
	hosting.stop()


func _join(port: String) -> void:
	var client := WallwalkClient.new()
	client.url = "ws://127.0.0.1:%s" % port
	var undone := record(client.rolled_back)
	var heard := record(client.heard)
	root.add_child(client)
	await until(
		func() -> bool: return client.world.ops.replica({peek = true}).chunks == 81, "the chunks come"
	)
	var verdicts := [
		client.request_attack(1),
		client.request_dig(Vector3i(0, 0, 2)),
		client.replica.claim(Vector2i(-5, -5), Vector2i(-1, -1)),
		client.replica.row("block", Vector3i(-2, 1, -1), 3, Vector3(0, 0, 1)),
		client.request_place("pillar", Vector3i(0, 1, -2)),
		client.replica.say("done".to_utf8_buffer()),
	]
	check(verdicts.all(func(verdict: WallwalkVerdict) -> bool: return verdict.ok), "all is predicted")
	await until(func() -> bool: return not heard.is_empty(), "the host answers")
	equal([undone, client.world.ops.piece(1).hp], [[[5, Wallwalk.Refusal.VETOED]], 230])
	_report(client.world)
	client.leave()
