class_name WallwalkReplica
extends RefCounted
## Keeps a world equal to a server's, over any transport. [WallwalkClient] adds a WebSocket to it.
##
## A request shows in the world at once, and is then confirmed or rolled back. One that the rules refuse here
## is not sent. Give each message to [method receive], and call [method update] each frame.

## The server let us in as this entity.
signal joined(player: int)
## The server did as asked. For a placement, [param piece] is the id that the piece has from now on.
signal confirmed(request: int, piece: int)
## A request has been undone.
signal rolled_back(request: int, why: Wallwalk.Refusal)
## The player is not where it was shown.
signal corrected(from: Vector3, to: Vector3)
## The server cannot save and confirms nothing for now, or can again.
signal stall_changed(stalled: bool)
## It is over. [param why] is a word such as [code]catalogue[/code] or [code]token[/code].
signal closed(why: String, detail: String)

## The player's entity, or [constant Wallwalk.NOBODY] until it has joined.
var player := Wallwalk.NOBODY

var _world: WallwalkWorld


## Starts to join. The world's terrain, pieces and entities will be replaced with the server's.
## At most [param terrain_budget] bytes of terrain are decoded in one [method update].
func _init(world: WallwalkWorld, token: String = "", terrain_budget: int = 16384) -> void:
	_world = world
	_world.apply({op = "join", token = token, terrain_budget = terrain_budget})


## Takes one binary message from the server.
func receive(message: PackedByteArray) -> void:
	_world.apply({op = "receive", bytes = message})


## Applies what has come and emits the signals. Returns a message to send, unless it is empty.
func update(now_msec: int = Time.get_ticks_msec()) -> PackedByteArray:
	var outgoing := _message(_world.apply({op = "update", now = now_msec}))
	for notice: Dictionary in _world.apply({op = "replica"}).get("notices", []):
		_emit(notice)
	return outgoing


## Stops, and undoes what is unconfirmed. Returns a goodbye to send, unless it is empty.
## Call it when the link is lost, too. The next [method update] emits the signals.
func leave() -> PackedByteArray:
	return _message(_world.apply({op = "leave"}))


## Asks to build a piece. [param options] may hold [code]material[/code], and a group as [code]owner[/code].
func place(kind: String, at: Vector3i, yaw: float = 0.0, options: Dictionary = {}) -> WallwalkVerdict:
	return _request(options.merged({do = "place", kind = kind, at = at, yaw = yaw}))


## Asks to take a piece away.
func remove(id: int) -> WallwalkVerdict:
	return _request({do = "remove", piece = id})


## Asks to turn a piece to face [param yaw].
func rotate(id: int, yaw: float) -> WallwalkVerdict:
	return _request({do = "rotate", piece = id, turns = WallwalkCore.turns_from_yaw(yaw)})


## Asks to make a piece of another material.
func upgrade(id: int, material: String) -> WallwalkVerdict:
	return _request({do = "upgrade", piece = id, material = material})


## Asks to mend a piece.
func repair(id: int) -> WallwalkVerdict:
	return _request({do = "repair", piece = id})


## Asks to open or close a door or a hatch, and says who passes while it is closed.
func set_door(id: int, open: bool, access: Wallwalk.Access) -> WallwalkVerdict:
	return _request({do = "door", piece = id, open = open, access = Wallwalk._word(Wallwalk.Access, access)})


## Asks to take one step.
func step(direction: Wallwalk.Direction) -> WallwalkVerdict:
	return _request({do = "step", dir = Wallwalk._word(Wallwalk.Direction, direction)})


func _request(op: Dictionary) -> WallwalkVerdict:
	return _world._change(op.merged({op = "request"}))


func _message(answer: Dictionary) -> PackedByteArray:
	return PackedByteArray() if answer.get("send") == null else Marshalls.base64_to_raw(answer.send)


func _emit(notice: Dictionary) -> void:
	match notice.notice:
		"joined":
			player = notice.player
			joined.emit(player)
		"confirmed":
			confirmed.emit(notice.request, _world.id_from_rules(notice.piece))
		"rolled_back":
			rolled_back.emit(notice.request, Wallwalk._value_of(Wallwalk.Refusal, notice.why))
		"corrected":
			corrected.emit(_world.place_from_rules(notice.from), _world.place_from_rules(notice.to))
		"stalled", "resumed":
			stall_changed.emit(notice.notice == "stalled")
		"closed":
			closed.emit(notice.why, str(notice.get("detail", "")))
