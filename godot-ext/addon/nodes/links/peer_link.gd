extends "link.gd"
## A link over a [MultiplayerPeer].

const Carrier := preload("carrier.gd")
const _USUAL_PORT := 7878

var _carrier: Carrier
var _number := Crypto.new().generate_random_bytes(4).decode_s32(0)
var _messages: Array[PackedByteArray] = []
var _owns_peer := false


func _init(carrier: Carrier) -> void:
	_carrier = carrier
	_carrier.received.connect(_on_received)


## A link over a new ENet peer, to [code]ADDRESS[/code] or [code]ADDRESS:PORT[/code].
static func to_address(address: String) -> RefCounted:
	var parts := RegEx.create_from_string(r"^(?:\[(.+)\]|([^:/]+))(?::(\d{1,5}))?/?$").search(
		address.strip_edges()
	)
	var port := parts.get_string(3).to_int() if parts != null and parts.get_string(3) else _USUAL_PORT
	var peer := ENetMultiplayerPeer.new()
	var failure := ERR_INVALID_PARAMETER
	if parts != null and port > 0 and port <= 0xFFFF:
		var found := IP.resolve_hostname(parts.get_string(1) + parts.get_string(2))
		failure = peer.create_client(found, port) if found else ERR_CANT_RESOLVE
	var link := new(Carrier.new(peer, null))
	link.error = failure
	link._owns_peer = true
	return link


func poll() -> Array[PackedByteArray]:
	_carrier.poll()
	var messages := _messages
	_messages = []
	return messages


func state() -> State:
	if not _carrier.is_live():
		return State.CLOSED
	return State.OPEN if _carrier.reaches(MultiplayerPeer.TARGET_PEER_SERVER) else State.OPENING


func send(message: PackedByteArray) -> void:
	_carrier.send(MultiplayerPeer.TARGET_PEER_SERVER, _number, message)


func close() -> void:
	_carrier.received.disconnect(_on_received)
	if _owns_peer:
		_carrier.peer.close()


func _on_received(from: int, link: int, message: PackedByteArray) -> void:
	if from == MultiplayerPeer.TARGET_PEER_SERVER and link == _number:
		_messages.append(message)
