extends "suite.gd"
## A client on a host in the same process: staying the same guest, and coming back by itself.


func _hosted(world: WallwalkWorld, port: int = 0) -> WallwalkHosting:
	var hosting := WallwalkHosting.new(world, Vector3(0.5, 1, 0.5), {view = 1})
	equal(hosting.listen(port), OK)
	process_frame.connect(hosting.poll)
	return hosting


func _joined(port: int) -> WallwalkClient:
	var client := WallwalkClient.new()
	client.url = "ws://127.0.0.1:%d" % port
	root.add_child(client)
	await until(func() -> bool: return client.world.ops.replica({peek = true}).chunks == 9, "it joins")
	return client


func test_a_guest_comes_back_as_itself_after_a_restart_of_either_end() -> void:
	var world := flat_world()
	var hosting := _hosted(world)
	var port := hosting.local_port()
	var client := await _joined(port)
	var player := client.player
	var confirmed := record(client.confirmed)
	check(client.request_step(Wallwalk.Direction.E).ok, "it steps")
	await until(func() -> bool: return not confirmed.is_empty(), "the step is confirmed")

	var closed := record(client.closed)
	var waits := record(client.reconnecting)
	hosting.stop()
	await until(func() -> bool: return waits.size() == 2, "it tries again")
	equal([closed[0][0].get_slice(":", 0), closed[1][0].get_slice(":", 0)], ["stopping", "lost"])
	check(waits[1][0] > waits[0][0], "it waits longer")
	process_frame.disconnect(hosting.poll)
	hosting = _hosted(world, port)
	await until(func() -> bool: return client.player != Wallwalk.NOBODY, "it is back")
	equal(client.player, player)
	equal(client.player_entity().at, Vector3(1.5, 1, 0.5))

	var second := await _joined(port)
	check(second.player != player and client.player == player, "a second client is another guest")
	var credential := client.replica.credential
	client.free()
	var third := await _joined(port)
	equal(third.player, player)

	# As another copy of the game would.
	second.token = credential
	second.join()
	await until(func() -> bool: return second.player == player, "the copy has the guest")
	await until(
		func() -> bool: return third.player not in [player, Wallwalk.NOBODY], "the other is a new guest"
	)
	process_frame.disconnect(hosting.poll)
	hosting.stop()


func test_a_client_follows_a_server_that_sends_it_to_another() -> void:
	var hosting := _hosted(flat_world())
	var address := "ws://127.0.0.1:%d/ws" % hosting.local_port()
	var door := TCPServer.new()
	equal(door.listen(0, "127.0.0.1"), OK)
	var client := WallwalkClient.new()
	client.url = "ws://127.0.0.1:%d" % door.get_local_port()
	var closed := record(client.closed)
	root.add_child(client)
	await until(door.is_connection_available, "it knocks")
	var socket := WebSocketPeer.new()
	socket.accept_stream(door.take_connection())
	process_frame.connect(socket.poll)
	await until(func() -> bool: return socket.get_available_packet_count() > 0, "it says hello")
	socket.send(PackedByteArray([3, 1, address.length()]) + address.to_ascii_buffer())
	await until(func() -> bool: return client.player != Wallwalk.NOBODY, "it has joined the other")
	equal([closed, client.replica.address], [[], address])
	process_frame.disconnect(socket.poll)
	process_frame.disconnect(hosting.poll)
	client.free()
	hosting.stop()


func test_the_game_says_who_a_token_is() -> void:
	var hosting := _hosted(flat_world())
	hosting.admit = func(token: String) -> Dictionary:
		return {player = 9, allow = token == "ok", reason = "who?"}
	var client := WallwalkClient.new()
	client.url = "ws://127.0.0.1:%d" % hosting.local_port()
	var closed := record(client.closed)
	root.add_child(client)
	await until(func() -> bool: return not closed.is_empty(), "it is refused")
	equal(closed, [["token: who?"]])
	client.token = "ok"
	client.join()
	await until(func() -> bool: return client.player == 9, "it is let in")
	process_frame.disconnect(hosting.poll)
	hosting.stop()
