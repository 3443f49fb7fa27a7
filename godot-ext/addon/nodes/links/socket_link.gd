extends "link.gd"
## A link over a WebSocket.

# Room for all that a server sends between two frames, however long a frame takes.
const _BUFFER_BYTES := 1 << 23

var _socket := WebSocketPeer.new()
var _has_opened := false


func _init(url: String) -> void:
	_socket.inbound_buffer_size = _BUFFER_BYTES
	error = _socket.connect_to_url(url)


func poll() -> Array[PackedByteArray]:
	var messages: Array[PackedByteArray] = []
	_socket.poll()
	while _socket.get_available_packet_count() > 0:
		messages.append(_socket.get_packet())
	if not _has_opened and state() == State.OPEN:
		_has_opened = true
		_socket.set_no_delay(true)
	return messages


func state() -> State:
	match _socket.get_ready_state():
		WebSocketPeer.STATE_OPEN:
			return State.OPEN
		WebSocketPeer.STATE_CLOSED:
			return State.CLOSED
	return State.OPENING


func send(message: PackedByteArray) -> void:
	_socket.send(message)


func close() -> void:
	_socket.close()
