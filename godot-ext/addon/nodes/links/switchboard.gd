extends RefCounted
## Joins the peers of a [MultiplayerPeer] to the connections of a host.

const Carrier := preload("carrier.gd")
# On a peer of the host's own, one that has no connection is dropped after this long, to free its place.
const _IDLE_MSEC := 5000

var _carrier: Carrier
var _ops: WallwalkOps
# By the peer's id: its link's number, and its connection while that is open.
var _links: Dictionary[int, int] = {}
var _clients: Dictionary[int, int] = {}
var _peers: Dictionary[int, int] = {}
var _idle_since: Dictionary[int, int] = {}


func _init(carrier: Carrier, world: WallwalkWorld) -> void:
	_carrier = carrier
	_ops = world.ops
	carrier.received.connect(_on_received)
	carrier.api.peer_disconnected.connect(_on_disconnected)


## Hands the host what has come.
func poll() -> void:
	_carrier.poll()
	for peer in (
		_carrier.api.get_peers() if _carrier.is_private and _carrier.is_live() else PackedInt32Array()
	):
		if _clients.has(peer):
			_idle_since.erase(peer)
		elif Time.get_ticks_msec() - _idle_since.get_or_add(peer, Time.get_ticks_msec()) > _IDLE_MSEC:
			_carrier.api.disconnect_peer(peer)
			_on_disconnected(peer)


## For [signal WallwalkHosting.message_ready].
func send(client: int, message: PackedByteArray, is_last: bool) -> void:
	if _peers.has(client):
		_carrier.send(_peers[client], _links[_peers[client]], message)
		if is_last:
			_clients.erase(_peers[client])
			_peers.erase(client)


func _on_received(peer: int, link: int, message: PackedByteArray) -> void:
	if _links.get(peer) != link:
		_on_disconnected(peer)
		_links[peer] = link
		_clients[peer] = _ops.host_connect().client
		_peers[_clients[peer]] = peer
	if _clients.has(peer):
		_ops.host_receive(_clients[peer], {bytes = message})


func _on_disconnected(peer: int) -> void:
	if _clients.has(peer):
		_ops.host_disconnect(_clients[peer])
		_peers.erase(_clients[peer])
	for table: Dictionary in [_links, _clients, _idle_since]:
		table.erase(peer)
