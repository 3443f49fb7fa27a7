class_name WallwalkHosting
extends RefCounted
## Makes a world the server of others, over WebSocket or any other transport.
##
## Call [method poll] each frame. It runs the world's ticks, so a [WallwalkSession]'s own must be 0 a second. What
## players may do is in the zone's rules.

## A player has joined.
signal player_joined(player: int)
## A player has left. [param why] is a word such as [code]left[/code] or [code]lost[/code].
signal player_left(player: int, why: String)
## A request has been carried out. Charge the kit here, and keep it with [method WallwalkOps.profile].
signal request_done(player: int, request: WallwalkAnswers.Asked, ruled: WallwalkAnswers.Ruled)
## A player has sent a message of the game's own.
signal heard(player: int, bytes: PackedByteArray)
## For a transport of your own: send this to a client of [method WallwalkOps.host_connect], and then close if asked.
signal message_ready(client: int, bytes: PackedByteArray, close: bool)

# After a long frame it is better to run late than to catch up with more than this.
const _MOST_BEHIND_USEC := 1_000_000
const _BUFFER_BYTES := 1 << 21
const _MAX_SOCKETS := 512
const _LINGER_MSEC := 1000

## Takes a token, and gives the options of [method WallwalkOps.host_answer]. Without it, everyone is a guest.
var admit: Callable
## Takes a player and a [WallwalkAnswers.Asked], and says whether it may go to the rules. Look for the kit here.
var allow: Callable
## Takes a player and a piece, and gives the HP that the attack takes.
var damage: Callable

var _world: WallwalkWorld
var _server := TCPServer.new()
var _sockets: Dictionary[int, WebSocketPeer]
# When each socket that has had its last message is dropped.
var _closing: Dictionary[WebSocketPeer, int]
var _period := 0
var _due := 0


## Starts to host. Players first appear [param at] a place. The options are those of [method WallwalkOps.host].
func _init(world: WallwalkWorld, at: Vector3, options: Dictionary = {}) -> void:
	_world = world
	var random := Crypto.new().generate_random_bytes(32).hex_encode()
	if world.ops.host(at, random, options.merged({ask = true}, true)).ok:
		_period = floori(1e6 / world.ops.rules().ticks_per_second)
		_due = Time.get_ticks_usec()


## Takes [WallwalkClient]s at [code]ws://ADDRESS:PORT[/code]. With the address [code]"*"[/code], other machines can
## join.
func listen(port: int = 7878, address: String = "127.0.0.1") -> Error:
	return _server.listen(port, address)


## Whether it has started, and not stopped.
func is_hosting() -> bool:
	return _period > 0


## The port that it listens on.
func local_port() -> int:
	return _server.get_local_port()


## Reads the sockets, and runs the ticks that are due.
func poll() -> void:
	_read_sockets()
	_due = maxi(_due, Time.get_ticks_usec() - _MOST_BEHIND_USEC)
	while _period > 0 and _due <= Time.get_ticks_usec():
		_due += _period
		tick()


## Answers what has come, and runs one tick. [method poll] calls it by the clock.
func tick() -> void:
	var question := _world.ops.host_ask().question
	while question != null:
		_answer(question)
		question = _world.ops.host_ask().question if _period > 0 else null
	if _period > 0:
		_deliver(_world.ops.host_tick())


## Sends a player a message of the game's own, of up to 64 KB.
func say(player: int, bytes: PackedByteArray) -> WallwalkVerdict:
	return _world.ops.host_say(player, {bytes = bytes})


## Sends every client away, and stops.
func stop() -> void:
	if _period > 0:
		_period = 0
		_server.stop()
		_deliver(_world.ops.host_stop())


func _read_sockets() -> void:
	while _server.is_listening() and _server.is_connection_available() and _sockets.size() < _MAX_SOCKETS:
		var stream := _server.take_connection()
		var socket := WebSocketPeer.new()
		socket.outbound_buffer_size = _BUFFER_BYTES
		if stream != null and socket.accept_stream(stream) == OK:
			stream.set_no_delay(true)
			_sockets[_world.ops.host_connect().client] = socket
	for client: int in _sockets.keys():
		var socket := _sockets[client]
		socket.poll()
		while socket.get_available_packet_count() > 0:
			_world.ops.host_receive(client, {bytes = socket.get_packet()})
		if socket.get_ready_state() == WebSocketPeer.STATE_CLOSED:
			_sockets.erase(client)
			_world.ops.host_disconnect(client)
	# Godot's sockets drop what they have not read when the other end closes, so the client is left to close.
	for socket: WebSocketPeer in _closing.keys():
		socket.poll()
		if Time.get_ticks_msec() >= _closing[socket]:
			_closing.erase(socket)


func _answer(question: WallwalkAnswers.Question) -> void:
	var options := {}
	if question is WallwalkAnswers.HelloQuestion and admit.is_valid():
		var given: Variant = admit.call(question.token)
		options = given if given is Dictionary else {allow = false}
	elif question is WallwalkAnswers.SaidQuestion:
		heard.emit(question.player, question.bytes)
	elif question is WallwalkAnswers.WishQuestion:
		options.allow = not allow.is_valid() or allow.call(question.player, question.request) == true
		if options.allow and damage.is_valid() and question.request is WallwalkAnswers.AttackAsked:
			options.damage = damage.call(question.player, question.request.piece)
	if _period == 0:
		return
	var ruled := _world.ops.host_answer(options)
	if ruled.ok and question is WallwalkAnswers.WishQuestion:
		request_done.emit(question.player, question.request, ruled)
	elif not ruled.ok and ruled.why == Wallwalk.Refusal.NONE:
		# The options were bad input, and the question is still open.
		_world.ops.host_answer({allow = false})


func _deliver(hosted: WallwalkAnswers.Hosted) -> void:
	for packet in hosted.send:
		var socket: WebSocketPeer = _sockets.get(packet.client)
		if socket == null:
			message_ready.emit(packet.client, packet.bytes, packet.close)
			continue
		var has_room := socket.get_current_outbound_buffered_amount() + packet.bytes.size() < _BUFFER_BYTES
		if has_room and socket.get_ready_state() == WebSocketPeer.STATE_OPEN:
			socket.send(packet.bytes)
		if packet.close:
			_sockets.erase(packet.client)
			_closing[socket] = Time.get_ticks_msec() + _LINGER_MSEC
	for news in hosted.news:
		if news is WallwalkAnswers.SeatedHostNews:
			player_joined.emit(news.player)
		elif news is WallwalkAnswers.EndedHostNews and news.player != Wallwalk.NOBODY:
			player_left.emit(news.player, news.why)
