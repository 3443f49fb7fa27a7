extends "suite.gd"
## A host node and its clients in one process, over ENet.

var _host: WallwalkHost


class Greeter:
	extends Node
	var greetings := 0

	@rpc("any_peer")
	func greet() -> void:
		greetings += 1


func test_a_guest_runs_with_no_correction_and_sees_who_strikes() -> void:
	_start()
	_host.guest_groups = [77]
	equal(_host.listen(0), OK)
	var legs := WallwalkCharacter.new()
	var others := WallwalkEntityView.new()
	var client := _client([legs, others])
	await _joins(client)
	equal([client.player_entity().groups, others.node_of(1) != null], [PackedInt64Array([77]), true])
	var told := [record(client.replica.corrected), record(client.rolled_back), record(others.entity_struck)]
	var from := legs.feet
	legs.reads_input = false
	legs.steer(Vector3(1, 0, 1), true)
	await frames(60)
	legs.steer(Vector3.ZERO)
	await until(
		func() -> bool: return client.world.ops.replica({peek = true}).pending == 0, "all is confirmed"
	)
	await frames(10)
	check(legs.feet.distance_to(from) > 4.0, "it has run")
	equal([_host.world.zone.entity(client.player).character.feet, told[0], told[1]], [legs.feet, [], []])

	_host.damage = func(_player: int, _piece: int) -> int: return 200
	var wall := _host.request_place("wall", Vector3i(-3, 1, 0)).id
	for blows: int in [1, 2]:
		await frames(10)
		equal(_host.request_attack(wall).hp, [100, 0][blows - 1])
		await until(func() -> bool: return told[2].size() == blows, "the blow is seen")
	equal([told[2][1][0], told[2][1][2], client.world.piece(wall)], [1, wall, null])


func test_the_hosts_own_player_and_a_guest_pay_by_the_same_hooks() -> void:
	_start()
	var purse := [3]
	_host.allow = func(_player: int, asked: WallwalkAnswers.Asked) -> bool:
		return (
			asked.do not in ["place", "row"]
			or asked.kind == "tile" and asked.material == "wood" and purse[0] > 0
		)
	_host.request_done.connect(
		func(_player: int, _asked: WallwalkAnswers.Asked, ruled: WallwalkAnswers.Ruled) -> void:
			purse[0] -= ruled.built
	)
	equal(_host.request_place("wall", Vector3i(3, 1, 3)).why, Wallwalk.Refusal.VETOED)
	check(_host.request_row("Tile", Vector3i(3, 1, 3), 2, Vector3.RIGHT).ok, "it builds alone")
	_host.listen(0)
	var client := _client([])
	await _joins(client)
	var undone := record(client.rolled_back)
	for x: int in [3, 4]:
		check(client.request_place("tile", Vector3i(x, 1, -3)).ok, "it is predicted")
	await until(func() -> bool: return not undone.is_empty(), "one is undone")
	equal([undone[0][1], purse[0], _host.world.pieces().size()], [Wallwalk.Refusal.VETOED, 0, 3])


func test_a_guest_stays_through_a_pause_and_comes_back_after_a_restart() -> void:
	_start()
	_host.listen(0)
	var port := _host.local_port()
	var client := _client([])
	await _joins(client)
	var guest := client.player
	var told := [record(client.heard), record(client.closed), record(_host.heard), record(_host.player_left)]
	paused = true
	_host.say(guest, [7])
	client.replica.say([8])
	await until(func() -> bool: return told[0] and told[2], "both are heard")
	paused = false
	_host.stop()
	await until(func() -> bool: return not told[1].is_empty(), "it is sent away")
	equal([told[1][0][0].get_slice(":", 0), told[3].size()], ["stopping", 1])
	equal(_host.listen(port), OK)
	await until(func() -> bool: return client.player == guest, "it is back as itself")
	client.free()
	await until(func() -> bool: return told[3].size() == 2, "it has left")


func test_both_ends_share_the_games_own_peer_with_its_rpcs() -> void:
	_start()
	var peers: Array[ENetMultiplayerPeer] = [ENetMultiplayerPeer.new(), ENetMultiplayerPeer.new()]
	peers[0].set_bind_ip("127.0.0.1")
	peers[0].create_server(0)
	peers[1].create_client("127.0.0.1", peers[0].host.get_local_port())
	var client := WallwalkClient.new()
	client.join_on_ready = false
	root.add_child(client)
	var greeters: Array[Greeter] = [Greeter.new(), Greeter.new()]
	for end in 2:
		var own: Node = [_host, client][end]
		set_multiplayer(SceneMultiplayer.new(), own.get_path())
		own.multiplayer.multiplayer_peer = peers[end]
		greeters[end].name = "Greeter"
		own.add_child(greeters[end])
	equal(_host.serve(peers[0]), OK)
	var guests := []
	for host_name: String in ["a friend", "a friend", "a stranger", ""]:
		client.join_over(peers[1], host_name)
		await _joins(client)
		guests.append(client.player)
	equal([guests.count(guests[0]), guests[1]], [2, guests[0]])
	greeters[1].greet.rpc_id(1)
	await until(func() -> bool: return greeters[0].greetings == 1, "the RPC comes")
	var told := [record(client.closed), record(client.reconnecting)]
	peers[0].disconnect_peer(peers[1].get_unique_id())
	await until(func() -> bool: return not told[0].is_empty(), "the link is lost")
	equal(told, [[["lost: no link to the host"]], []])


func test_bad_peers_and_addresses_are_told_and_garbage_harms_nobody() -> void:
	_start()
	_host.world.print_errors = false
	for peer: MultiplayerPeer in [null, ENetMultiplayerPeer.new()]:
		equal(_host.serve(peer), ERR_INVALID_PARAMETER)
	_host.listen(0)
	for address: String in ["", "127.0.0.1:99999", "127.0.0.1:x"]:
		var lost := _client([], "enet://" + address)
		check((await lost.closed).begins_with("address"), "%s is no address" % address)
	var clients := [_client([]), _client([])]
	for client: WallwalkClient in clients:
		await _joins(client)
	clients[0]._link.send([255, 255, 255])
	check((await clients[0].closed).begins_with("garbage"), "its sender is sent away")
	check(clients[1].request_place("tile", Vector3i(3, 1, 3)).ok, "the other builds")
	await clients[1].confirmed


func _start() -> void:
	keep_real_time()
	under_session([WallwalkCharacter.new()], WallwalkHost.new())
	_host = session
	_host.options = {view = 1}
	_host.world.zone.rules({attack = true})
	_host.spawn_player(Vector3(0.5, 1, 0.5))


func _client(nodes: Array[Node], url: String = "") -> WallwalkClient:
	var client := WallwalkClient.new()
	client.url = url if url else "enet://127.0.0.1:%d" % _host.local_port()
	under_session(nodes, client)
	return client


func _joins(client: WallwalkClient) -> void:
	await until(func() -> bool: return client.world.ops.replica({peek = true}).chunks == 9, "it joins")
	await frames(5)
