class_name WallwalkClient
extends WallwalkSession
## A session that plays on [code]wallwalk serve[/code], or on a [WallwalkHosting].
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
## The link is gone, or could not be made. The reason begins with a word: [code]lost[/code], [code]silent[/code] for a
## server that has not answered in time, or the server's own, such as [code]kicked[/code].
signal closed(reason: String)
## It follows [signal closed] if the client will try again by itself, after so long.
signal reconnecting(seconds: float)
## The server's game has sent a message of its own.
signal heard(bytes: PackedByteArray)

# Room for all that a server sends between two frames, however long a frame takes.
const _BUFFER_BYTES := 1 << 23
# The first hello waits this long for its socket. Then the replica's clock starts, so that it can time out.
const _OPENS_WITHIN_MSEC := 2000

# Which client of this process is each guest.
static var _holders := {}

## The server's WebSocket.
@export var url := "ws://127.0.0.1:7878/ws"
## Who the player is, as the game signed it. A server with no secret needs none.
@export var token := ""
## Without a token, the player is a guest, and stays the same one by a credential that is kept in this file. A second
## client, or a copy of the game that loses its guest to another, is the file's next one. With no file, each
## [method join] is a new guest.
@export var guest_file := "user://wallwalk_guests.cfg"
## Whether to join again, after longer and longer waits, when the link ends for a reason that may pass.
@export var reconnect := true
## Whether to join as soon as the node is ready.
@export var join_on_ready := true
## The most bytes of terrain to decode in one frame.
@export var terrain_budget := 16384

## For the requests that the session has no call for. Null before the first [method join].
var replica: WallwalkReplica

var _socket: WebSocketPeer
var _guest := 1
var _retry_at := -1
var _opens_by := 0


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
	replica = WallwalkReplica.new(world, token if token else _take_guest(), terrain_budget)
	replica.joined.connect(_on_joined)
	replica.confirmed.connect(confirmed.emit)
	replica.rolled_back.connect(rolled_back.emit)
	replica.stall_changed.connect(stall_changed.emit)
	replica.heard.connect(heard.emit)
	var frame: Signal = Engine.get_main_loop().process_frame
	if not frame.is_connected(_keep_link):
		frame.connect(_keep_link)
	_open()


## Says goodbye and closes the link. Unconfirmed requests are rolled back, and the rest of the world stays.
func leave() -> void:
	_retry_at = -1
	if _socket != null:
		_hang_up()
		replica.update()


## Asks the server: see [method WallwalkSession.request_step].
func request_step(direction: Wallwalk.Direction) -> WallwalkVerdict:
	return replica.step(direction) if _is_joined() else _not_joined()


## Asks the server: see [method WallwalkSession.request_place].
func request_place(kind: String, at: Vector3i, yaw: float = 0.0, options: Dictionary = {}) -> WallwalkVerdict:
	return replica.place(kind, at, yaw, options) if _is_joined() else _not_joined()


## Asks the server: see [method WallwalkSession.request_remove].
func request_remove(id: int) -> WallwalkVerdict:
	return replica.remove(id) if _is_joined() else _not_joined()


## Asks the server: see [method WallwalkSession.request_rotate].
func request_rotate(id: int, yaw: float) -> WallwalkVerdict:
	return replica.rotate(id, yaw) if _is_joined() else _not_joined()


## Asks the server: see [method WallwalkSession.request_upgrade].
func request_upgrade(id: int, material: String) -> WallwalkVerdict:
	return replica.upgrade(id, material) if _is_joined() else _not_joined()


## Asks the server: see [method WallwalkSession.request_repair].
func request_repair(id: int) -> WallwalkVerdict:
	return replica.repair(id) if _is_joined() else _not_joined()


## Asks the server: see [method WallwalkSession.request_door].
func request_door(id: int, open: bool, access: Wallwalk.Access) -> WallwalkVerdict:
	return replica.set_door(id, open, access) if _is_joined() else _not_joined()


## Asks the server: see [method WallwalkSession.request_attack].
func request_attack(id: int) -> WallwalkVerdict:
	return replica.attack(id) if _is_joined() else _not_joined()


## Asks the server: see [method WallwalkSession.request_dig].
func request_dig(at: Vector3i) -> WallwalkVerdict:
	return replica.dig(at) if _is_joined() else _not_joined()


func _open() -> void:
	replica.closed.connect(_on_closed)
	_opens_by = Time.get_ticks_msec() + _OPENS_WITHIN_MSEC
	_socket = WebSocketPeer.new()
	_socket.inbound_buffer_size = _BUFFER_BYTES
	var error := _socket.connect_to_url(url)
	if error != OK:
		_on_closed.call_deferred("address", "cannot connect to %s: %s" % [url, error_string(error)])


func _take_guest() -> String:
	while is_instance_id_valid(_holders.get([url, guest_file, _guest], 0)):
		if _holders[[url, guest_file, _guest]] == get_instance_id():
			break
		_guest += 1
	_holders[[url, guest_file, _guest]] = get_instance_id()
	return _guests().get_value(url.md5_text(), str(_guest), "")


func _guests() -> ConfigFile:
	var guests := ConfigFile.new()
	if guest_file and FileAccess.file_exists(guest_file):
		guests.load(guest_file)
	return guests


# The tree's frames go on while this node is paused, disabled or out of the tree.
func _keep_link() -> void:
	if _retry_at >= 0 and Time.get_ticks_msec() >= _retry_at:
		_retry_at = -1
		replica.rejoin()
		_open()
	if _socket != null and not (is_inside_tree() and can_process()):
		_exchange()


func _exchange() -> void:
	var socket := _socket
	socket.poll()
	while socket.get_available_packet_count() > 0:
		replica.receive(socket.get_packet())
	if socket.get_ready_state() != WebSocketPeer.STATE_CONNECTING or Time.get_ticks_msec() > _opens_by:
		_send(replica.update())
	# The update may have closed it already, with the server's own reason.
	if socket == _socket and socket.get_ready_state() == WebSocketPeer.STATE_CLOSED:
		replica.leave(true)
		replica.update()


func _hang_up() -> void:
	replica.closed.disconnect(_on_closed)
	_send(replica.leave())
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
	if replica.credential and guest_file:
		var guests := _guests()
		guests.set_value(url.md5_text(), str(_guest), replica.credential)
		guests.save(guest_file)
	player = id
	player_ready.emit()


func _on_closed(why: String, detail: String) -> void:
	if _socket == null:
		return
	var wait := replica.retry_after
	leave()
	if why == "replaced" and replica.credential and guest_file:
		_guest += 1
		join()
		return
	_retry_at = Time.get_ticks_msec() + wait if reconnect and wait >= 0 else -1
	closed.emit("%s: %s" % [why, "no link to %s" % url if why == "lost" else detail])
	if _retry_at >= 0:
		reconnecting.emit(wait / 1000.0)
