class_name WallwalkClient
extends WallwalkSession
## A session that plays on [code]wallwalk serve[/code].
##
## Its world shows each request at once, and undoes it if the server says no. The server runs the ticks. Its
## [member WallwalkSession.catalogue] must be the server's. While it is paused it keeps the link and follows the
## server, and the world's signals wait.

## The server did as asked. For a placement, [param piece] is the id that the piece has from now on.
signal confirmed(request: int, piece: int)
## A request has been undone.
signal rolled_back(request: int, why: Wallwalk.Refusal)
## The server cannot save and confirms nothing for now, or can again.
signal stall_changed(stalled: bool)
## The link is gone, or could not be made. Call [method join] to try again.
signal closed(reason: String)

# Room for all that a server sends between two frames, however long a frame takes.
const _BUFFER_BYTES := 1 << 23

## The server's WebSocket.
@export var url := "ws://127.0.0.1:7878/ws"
## Who the player is, as the game signed it. A server with no secret needs none.
@export var token := ""
## Whether to join as soon as the node is ready.
@export var join_on_ready := true
## The most bytes of terrain to decode in one frame.
@export var terrain_budget := 16384

var _socket: WebSocketPeer
var _replica: WallwalkReplica


func _ready() -> void:
	if join_on_ready:
		join()


func _process(_delta: float) -> void:
	if _socket != null:
		_exchange()
	if _can_play():
		world.emit_events()


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _socket != null:
		_hang_up()


## Connects to [member url]. [signal WallwalkSession.player_ready] or [signal closed] follows.
func join() -> void:
	leave()
	if not _can_play():
		closed.emit.call_deferred("catalogue: %s" % world.last_error)
		return
	_replica = WallwalkReplica.new(world, token, terrain_budget)
	_replica.joined.connect(_on_joined)
	_replica.confirmed.connect(confirmed.emit)
	_replica.rolled_back.connect(rolled_back.emit)
	_replica.stall_changed.connect(stall_changed.emit)
	_replica.closed.connect(_on_closed)
	_socket = WebSocketPeer.new()
	_socket.inbound_buffer_size = _BUFFER_BYTES
	var frame: Signal = Engine.get_main_loop().process_frame
	if not frame.is_connected(_keep_link):
		frame.connect(_keep_link)
	var error := _socket.connect_to_url(url)
	if error != OK:
		_on_closed.call_deferred("cannot connect to %s" % url, error_string(error))


## Says goodbye and closes the link. Unconfirmed requests are rolled back, and the rest of the world stays.
func leave() -> void:
	if _socket != null:
		_hang_up()
		_replica.update()


## Asks the server: see [method WallwalkSession.request_step].
func request_step(direction: Wallwalk.Direction) -> WallwalkVerdict:
	return _replica.step(direction) if _is_joined() else _not_joined()


## Asks the server: see [method WallwalkSession.request_place].
func request_place(kind: String, at: Vector3i, yaw: float = 0.0, options: Dictionary = {}) -> WallwalkVerdict:
	return _replica.place(kind, at, yaw, options) if _is_joined() else _not_joined()


## Asks the server: see [method WallwalkSession.request_remove].
func request_remove(id: int) -> WallwalkVerdict:
	return _replica.remove(id) if _is_joined() else _not_joined()


## Asks the server: see [method WallwalkSession.request_rotate].
func request_rotate(id: int, yaw: float) -> WallwalkVerdict:
	return _replica.rotate(id, yaw) if _is_joined() else _not_joined()


## Asks the server: see [method WallwalkSession.request_upgrade].
func request_upgrade(id: int, material: String) -> WallwalkVerdict:
	return _replica.upgrade(id, material) if _is_joined() else _not_joined()


## Asks the server: see [method WallwalkSession.request_repair].
func request_repair(id: int) -> WallwalkVerdict:
	return _replica.repair(id) if _is_joined() else _not_joined()


## Asks the server: see [method WallwalkSession.request_door].
func request_door(id: int, open: bool, access: Wallwalk.Access) -> WallwalkVerdict:
	return _replica.set_door(id, open, access) if _is_joined() else _not_joined()


# The tree's frames go on while this node is paused, disabled or out of the tree.
func _keep_link() -> void:
	if _socket != null and not (is_inside_tree() and can_process()):
		_exchange()


func _exchange() -> void:
	var socket := _socket
	socket.poll()
	while socket.get_available_packet_count() > 0:
		_replica.receive(socket.get_packet())
	if socket.get_ready_state() != WebSocketPeer.STATE_CONNECTING:
		_send(_replica.update())
	# The update may have closed it already, with the server's own reason.
	if socket == _socket and socket.get_ready_state() == WebSocketPeer.STATE_CLOSED:
		_on_closed("no link to %s" % url, socket.get_close_reason())


func _hang_up() -> void:
	_replica.closed.disconnect(_on_closed)
	_send(_replica.leave())
	_socket.close()
	_socket = null
	player = Wallwalk.NOBODY


func _send(message: PackedByteArray) -> void:
	if message and _socket != null and _socket.get_ready_state() == WebSocketPeer.STATE_OPEN:
		_socket.send(message)


func _is_joined() -> bool:
	return player != Wallwalk.NOBODY


func _not_joined() -> WallwalkVerdict:
	return WallwalkVerdict.new({why = "unloaded"}, world)


func _on_joined(id: int) -> void:
	if _socket.get_ready_state() == WebSocketPeer.STATE_OPEN:
		_socket.set_no_delay(true)
	player = id
	player_ready.emit()


func _on_closed(why: String, detail: String) -> void:
	if _socket == null:
		return
	leave()
	closed.emit("%s: %s" % [why, detail] if detail else why)
