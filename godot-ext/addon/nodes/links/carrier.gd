extends RefCounted
## Carries messages over a [MultiplayerPeer], beside the game's own RPCs if it uses that peer too.
##
## Each message names its link, so that what is left of an old link cannot end a new one over the same peer.

## A message has come from the peer with an id.
signal received(from: int, link: int, message: PackedByteArray)

# It tells ours from the bytes that the game sends.
const _MARK := 0x6B6C7777
const _HEAD_BYTES := 8

## What the messages go through.
var api: SceneMultiplayer
## Whether that is its own, and not the scene tree's.
var is_private: bool
## The peer.
var peer: MultiplayerPeer


## The API of the [param user]'s branch of the tree is shared, if that has this peer.
func _init(over: MultiplayerPeer, user: Node) -> void:
	var shared: MultiplayerAPI = Engine.get_main_loop().get_multiplayer()
	shared = user.multiplayer if user != null and user.is_inside_tree() else shared
	peer = over
	is_private = not (shared is SceneMultiplayer and shared.multiplayer_peer == peer)
	api = SceneMultiplayer.new() if is_private else shared
	if is_private:
		api.root_path = ^"/root"
		api.server_relay = false
		if peer.get_connection_status() != MultiplayerPeer.CONNECTION_DISCONNECTED:
			api.multiplayer_peer = peer
	api.peer_packet.connect(_on_packet)


## Reads the peer, unless the scene tree does.
func poll() -> void:
	if is_private and is_live():
		api.poll()


## Whether the peer is connected, or on its way.
func is_live() -> bool:
	return (
		api.multiplayer_peer == peer
		and peer.get_connection_status() != MultiplayerPeer.CONNECTION_DISCONNECTED
	)


## Whether the peer with an id can be sent to.
func reaches(to: int) -> bool:
	return is_live() and to in api.get_peers()


## Sends a message, if it can.
func send(to: int, link: int, message: PackedByteArray) -> void:
	if reaches(to):
		api.send_bytes(PackedInt32Array([_MARK, link]).to_byte_array() + message, to)


func _on_packet(from: int, packet: PackedByteArray) -> void:
	if packet.size() > _HEAD_BYTES and packet.decode_s32(0) == _MARK:
		received.emit(from, packet.decode_s32(4), packet.slice(_HEAD_BYTES))
