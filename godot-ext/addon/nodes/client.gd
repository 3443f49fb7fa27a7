@tool
@icon("../icons/client.svg")
class_name WallwalkClient
extends WallwalkSession
## A session that plays on [code]wallwalk serve[/code], a [WallwalkHost] or a [WallwalkHosting].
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

const Carrier := preload("links/carrier.gd")
const Link := preload("links/link.gd")
const PeerLink := preload("links/peer_link.gd")
const SocketLink := preload("links/socket_link.gd")
# The first hello waits this long for its link. Then the replica's clock starts, so that it can time out.
const _OPENS_WITHIN_MSEC := 2000

# Which client of this process is each guest.
static var _holders := {}

## The server's WebSocket, or [code]enet://ADDRESS:PORT[/code] for a [WallwalkHost] that listens. In a world of many
## zones it is that of any one, and the client follows its player from there.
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

var _link: Link
# Over the game's own peer, if the link is.
var _carrier: Carrier
# Whose guest the player is. A credential goes to no other.
var _host_name := ""
var _guest := 1
var _retry_at := -1
var _opens_by := 0
var _has_asked := false


func _ready() -> void:
	if join_on_ready and replica == null and not Engine.is_editor_hint():
		join()


func _process(delta: float) -> void:
	if _link != null:
		_exchange()
	super(delta)
	# An input leaves in the frame that it was given in.
	if _link != null and _has_asked:
		_exchange()


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _link != null:
		_hang_up()


## Connects to [member url]. [signal WallwalkSession.player_ready] or [signal closed] follows.
func join() -> void:
	_carrier = null
	_host_name = url
	_start()


## Joins the [WallwalkHost] at the other end of any peer, such as [code]multiplayer.multiplayer_peer[/code], whose RPCs
## go on working. A guest stays the same one under a [param host_name], such as the friend's account, and with none is
## new each time. When the peer has disconnected, make another and call this again.
func join_over(peer: MultiplayerPeer, host_name: String = "") -> void:
	if peer == null:
		world._report("join_over needs a MultiplayerPeer")
		return
	if _carrier == null or _carrier.peer != peer:
		_carrier = Carrier.new(peer, self)
	_host_name = host_name
	_start()


## Says goodbye and closes the link. Unconfirmed requests are rolled back, and the rest of the world stays.
func leave() -> void:
	_retry_at = -1
	if _link != null:
		_hang_up()
		replica.update()


func _start() -> void:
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
	_open_link()


func _request(what: String, keys: Dictionary) -> WallwalkVerdict:
	_has_asked = true
	var op := keys.merged({op = "request", do = what}, true)
	return WallwalkVerdict.new(world._change(op) if player != Wallwalk.NOBODY else {why = "unloaded"}, world)


func _tick() -> void:
	_keep_time()


func _is_authority() -> bool:
	return Engine.is_editor_hint()


func _open_link() -> void:
	if not replica.closed.is_connected(_on_closed):
		replica.closed.connect(_on_closed)
	_opens_by = Time.get_ticks_msec() + _OPENS_WITHIN_MSEC
	if _carrier != null:
		_link = PeerLink.new(_carrier)
	elif url.begins_with("enet://"):
		_link = PeerLink.to_address(url.trim_prefix("enet://"))
	else:
		_link = SocketLink.new(_address())
	if _link.error != OK:
		_on_closed.call_deferred("address", "cannot connect to %s: %s" % [url, error_string(_link.error)])


# A token that was first sent under TLS is never sent without.
func _address() -> String:
	var named := replica.address
	return named if named.begins_with("wss://") or named and not url.begins_with("wss://") else url


func _take_guest() -> String:
	while is_instance_id_valid(_holders.get([_host_name, guest_file, _guest], 0)):
		if _holders[[_host_name, guest_file, _guest]] == get_instance_id():
			break
		_guest += 1
	_holders[[_host_name, guest_file, _guest]] = get_instance_id()
	return _guests().get_value(_host_name.md5_text(), str(_guest), "")


func _guests() -> ConfigFile:
	var guests := ConfigFile.new()
	if _keeps_guest() and FileAccess.file_exists(guest_file):
		guests.load(guest_file)
	return guests


# The tree's frames go on while this node is paused, disabled or out of the tree.
func _keep_link() -> void:
	if _retry_at >= 0 and Time.get_ticks_msec() >= _retry_at:
		_retry_at = -1
		replica.rejoin()
		_open_link()
	if _link != null and not (is_inside_tree() and can_process()):
		_exchange()


func _exchange() -> void:
	var link := _link
	_has_asked = false
	for message in link.poll():
		replica.receive(message)
	if link.state() != Link.State.OPENING or Time.get_ticks_msec() > _opens_by:
		_send(replica.update())
	# The update may have closed it already, with the server's own reason.
	if link == _link and link.state() == Link.State.CLOSED:
		replica.leave(true)
		replica.update()
	# The player is in another zone, and plays on meanwhile.
	if link == _link and replica.retry_after == 0:
		link.close()
		replica.rejoin()
		replica.retry_after = -1
		_open_link()


func _hang_up() -> void:
	replica.closed.disconnect(_on_closed)
	_send(replica.leave())
	_link.close()
	_link = null
	player = Wallwalk.NOBODY


func _send(message: PackedByteArray) -> void:
	if message and _link != null and _link.state() == Link.State.OPEN:
		_link.send(message)


func _keeps_guest() -> bool:
	return guest_file and _host_name


func _on_joined(id: int) -> void:
	if replica.credential and _keeps_guest():
		var guests := _guests()
		guests.set_value(_host_name.md5_text(), str(_guest), replica.credential)
		guests.save(guest_file)
	player = id
	_keep_time()
	player_ready.emit()


func _on_closed(why: String, detail: String) -> void:
	if _link == null:
		return
	var wait := replica.retry_after if _carrier == null or _carrier.is_live() else -1
	leave()
	if why == "replaced" and replica.credential and _keeps_guest():
		_guest += 1
		_start()
		return
	_retry_at = Time.get_ticks_msec() + wait if reconnect and wait >= 0 else -1
	closed.emit(
		(
			"%s: %s"
			% [why, "no link to %s" % (url if _carrier == null else "the host") if why == "lost" else detail]
		)
	)
	if _retry_at >= 0:
		reconnecting.emit(wait / 1000.0)
