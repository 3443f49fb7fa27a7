class_name WallwalkReplica
extends RefCounted
## Keeps a world equal to a server's, over any transport. [WallwalkClient] adds a WebSocket to it.
##
## A request shows in the world at once, and is then confirmed or rolled back. One that the rules refuse here
## is not sent. Give each message to [method receive], and call [method update] each frame.

# generated

## The player's entity, or [constant Wallwalk.NOBODY] until it has joined.
var player := Wallwalk.NOBODY
## The token that makes a guest the same player next time, once the server has given it. Keep it as a password.
var credential := ""
## If it has closed for a reason that may pass, the milliseconds to wait before [method rejoin]. Otherwise -1.
## It is 0, though it has not closed, when the player is in another zone: drop the link then, and rejoin.
var retry_after := -1
## The WebSocket to [method rejoin] at, if a server has named one.
var address := ""

var _world: WallwalkWorld


## Starts to join. The world's terrain, pieces and entities will be replaced with the server's.
## At most [param terrain_budget] bytes of terrain are decoded in one [method update].
func _init(world: WallwalkWorld, token: String = "", terrain_budget: int = 16384) -> void:
	_world = world
	_world.ops.join({token = token, terrain_budget = terrain_budget})


## Takes one binary message from the server.
func receive(message: PackedByteArray) -> void:
	_world.ops.receive({bytes = message})


## Applies what has come and emits the signals. Returns a message to send, unless it is empty.
func update(now_msec: int = Time.get_ticks_msec()) -> PackedByteArray:
	var outgoing := _world.ops.update(now_msec).send
	var link := _world.apply({op = "replica"})
	credential = link.get("credential", "")
	retry_after = link.get("retry_after", -1)
	address = link.get("address", "")
	for notice: Dictionary in link.get("notices", []):
		player = notice.get("player", player)
		_emit(notice)
	return outgoing
