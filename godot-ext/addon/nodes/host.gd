@tool
@icon("../icons/host.svg")
class_name WallwalkHost
extends WallwalkSession
## A session that plays alone until it is told to serve, and then takes [WallwalkClient]s over any [MultiplayerPeer].
##
## Its own player's requests go through [member allow], [member damage] and [signal request_done] as its guests' do, so
## a game's costs are written once. While it serves, it goes on ticking when the tree is paused.

## A guest has joined.
signal player_joined(player: int)
## A guest has left. [param why] is a word such as [code]left[/code] or [code]lost[/code].
signal player_left(player: int, why: String)
## A request has been carried out. Charge for it here.
signal request_done(player: int, request: WallwalkAnswers.Asked, ruled: WallwalkAnswers.Ruled)
## A guest has sent a message of the game's own.
signal heard(player: int, bytes: PackedByteArray)

const Carrier := preload("links/carrier.gd")
const Switchboard := preload("links/switchboard.gd")
const _LINGER_MSEC := 500

## Guests first appear near this node. By default, near where the host's own player stands when it starts to serve.
## They get [member WallwalkSession.player_body].
@export var guest_spawn: Node3D
## The owners whose doors, claims and pieces a guest may use.
@export var guest_groups := PackedInt64Array()
## The most guests at once.
@export_range(1, 256) var max_guests := 32
## More options of [method WallwalkOps.host], such as [code]view[/code] and [code]rates[/code].
@export var options := {}

## Takes a token, and gives the options of [method WallwalkOps.host_answer]. Without it, everyone is a guest.
var admit: Callable
## Takes a player and a [WallwalkAnswers.Asked], and says whether it may go to the rules.
var allow: Callable
## Takes a player and a piece, and gives the HP that the attack takes.
var damage: Callable

var _hosting: WallwalkHosting
# It is kept after a stop, since it knows who is connected to the game's peer.
var _carrier: Carrier
var _switchboard: Switchboard
var _own_peer: ENetMultiplayerPeer
# ENet drops what it has not read when the other end closes, so the guests get time to read why they were sent away.
var _closing: ENetMultiplayerPeer
var _closes_at := 0


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		stop()
	elif what == NOTIFICATION_PROCESS and Time.get_ticks_msec() > _closes_at:
		_closing = null


## Serves over ENet, for clients whose address is [code]enet://ADDRESS:PORT[/code]. With the [param address]
## [code]"*"[/code], other machines can join. Port 0 takes any that is free.
func listen(port: int = 7878, address: String = "127.0.0.1") -> Error:
	stop()
	_closing = null
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip(address)
	# With room to tell some more that it is full.
	var error := peer.create_server(port, max_guests + 8)
	error = serve(peer) if error == OK else error
	_own_peer = peer if error == OK else null
	return error


## The port that it listens on, or 0.
func local_port() -> int:
	return _own_peer.host.get_local_port() if _own_peer != null else 0


## Serves over any peer that is a server, such as [code]multiplayer.multiplayer_peer[/code], whose RPCs go on working.
func serve(peer: MultiplayerPeer) -> Error:
	stop()
	var is_server := peer != null and peer.get_connection_status() == MultiplayerPeer.CONNECTION_CONNECTED
	if not is_server or peer.get_unique_id() != MultiplayerPeer.TARGET_PEER_SERVER:
		world._report("serve needs a MultiplayerPeer that has been started as a server")
		return ERR_INVALID_PARAMETER
	if guest_spawn == null and player_entity() == null:
		world._report("guests have nowhere to appear: set guest_spawn, or call spawn_player first")
		return ERR_UNCONFIGURED
	var at := guest_spawn.global_position if guest_spawn != null else player_entity().at
	var hosting := WallwalkHosting.new(
		world, at, options.merged({body = _body_number(), max_players = max_guests})
	)
	if not hosting.is_hosting():
		return ERR_INVALID_PARAMETER
	_hosting = hosting
	_carrier = _carrier if _carrier != null and _carrier.peer == peer else Carrier.new(peer, self)
	_switchboard = Switchboard.new(_carrier, world)
	hosting.message_ready.connect(_switchboard.send)
	hosting.admit = _admit
	hosting.allow = _allows
	hosting.damage = _damage
	for relayed: StringName in [&"player_joined", &"player_left", &"request_done", &"heard"]:
		hosting.connect(relayed, Signal(self, relayed).emit)
	Engine.get_main_loop().process_frame.connect(_keep_serving)
	return OK


## Sends every guest away, and plays on alone.
func stop() -> void:
	var hosting := _hosting
	if hosting == null:
		return
	_hosting = null
	Engine.get_main_loop().process_frame.disconnect(_keep_serving)
	hosting.stop()
	_switchboard = null
	if _own_peer != null:
		_own_peer.host.flush()
		_carrier = null
		_closing = _own_peer
		_closes_at = Time.get_ticks_msec() + _LINGER_MSEC
		_own_peer = null


## Whether it takes guests.
func is_serving() -> bool:
	return _hosting != null


## Sends a guest a message of the game's own, of up to 64 KB.
func say(guest: int, bytes: PackedByteArray) -> WallwalkVerdict:
	return world.ops.host_say(guest, {bytes = bytes})


## Stops serving first.
func start_over() -> void:
	stop()
	super()


func _request(what: String, keys: Dictionary) -> WallwalkVerdict:
	if player == Wallwalk.NOBODY:
		return super(what, keys)
	var op := keys.merged({op = "act", do = what, by = player}, true)
	var answer := world._ask(op.merged({peek = true}))
	if answer.has("asked"):
		var asked := WallwalkAnswers.Asked._read(answer.asked, world)
		if not _allows(player, asked):
			return WallwalkVerdict.new({why = "vetoed"}, world)
		answer = world._ask(op.merged({damage = _damage(player, keys.piece)}) if what == "attack" else op)
		if answer.get("ok"):
			answer.piece = keys.get("piece", answer.get("id"))
			request_done.emit(player, asked, WallwalkAnswers.Ruled.new(answer, world))
	return WallwalkVerdict.new(answer, world)


func _tick() -> void:
	if _hosting == null:
		super()
	else:
		_hosting.tick()


func _keep_serving() -> void:
	_switchboard.poll()
	if not (is_inside_tree() and can_process()):
		_advance(Engine.get_main_loop().root.get_process_delta_time())


func _admit(token: String) -> Variant:
	var given: Variant = admit.call(token) if admit.is_valid() else {}
	return given.merged({groups = guest_groups}) if given is Dictionary else given


func _allows(who: int, request: WallwalkAnswers.Asked) -> bool:
	return not allow.is_valid() or allow.call(who, request) == true


func _damage(who: int, piece: int) -> int:
	return damage.call(who, piece) if damage.is_valid() else world.zone.rules().attack_damage
