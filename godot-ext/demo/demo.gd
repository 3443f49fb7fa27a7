extends Node3D
## Keep the hearth alight through the night: alone, as a host, or on the one at [code]-- --server=URL[/code].

const Camp := preload("camp.gd")
const Hud := preload("hud.gd")

## The light, from one dawn to the next.
@export var daylight: Gradient

var session: WallwalkSession
var ghost: WallwalkGhost
var pieces: WallwalkPieceView
var state := {}
var _client: WallwalkClient

@onready var hud: Hud = $Hud
@onready var camp: Camp = $Camp


func _ready() -> void:
	camp.told.connect(_show)
	_play(camp)
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--server="):
			join(argument.trim_prefix("--server="))


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseButton and event.pressed and event.button_index == MOUSE_BUTTON_LEFT:
		var camera := get_viewport().get_camera_3d()
		var toward := camera.project_ray_normal(event.position)
		var from := pieces.below_hidden(camera.project_ray_origin(event.position), toward)
		var hit := session.world.senses.raycast(from, from + toward * 80.0, Wallwalk.StopAt.ANY)
		if hit != null and session.player != Wallwalk.NOBODY and ghost.kind.is_empty():
			_use_tool(hit, session.world.piece(hit.piece))
	elif event is InputEventKey and event.pressed and event.keycode in [KEY_F5, KEY_F9] and camp != null:
		var is_done := camp.save_game() if event.keycode == KEY_F5 else camp.load_game()
		hud.say(("Saving " if event.keycode == KEY_F5 else "Loading ") + ("done." if is_done else "failed."))


func host() -> void:
	var error := camp.listen(hud.port, hud.address) if camp != null else ERR_UNAVAILABLE
	hud.say("Cannot host: %s." % error_string(error) if error else "Hosting on port %d." % camp.local_port())


## The game goes on as it was until the host has let the player in.
func join(url: String = "") -> void:
	if _client != null and _client != session:
		_client.free()
	_client = WallwalkClient.new()
	_client.url = url.strip_edges() if url else $Hud/Friends/Address.text.strip_edges()
	_client.kinds = session.kinds
	_client.player_ready.connect(_move_in, CONNECT_ONE_SHOT)
	_client.closed.connect(hud.say)
	_client.rolled_back.connect(func(_request: int, why: Wallwalk.Refusal) -> void: _on_refused(why))
	_client.heard.connect(func(bytes: PackedByteArray) -> void: _show(bytes_to_var(bytes)))
	$Hud/Friends/Address.release_focus()
	add_child(_client)


func _move_in() -> void:
	session.free()
	camp = null
	state = {}
	_client.add_child(preload("play.tscn").instantiate())
	_client.get_node("Play/Orbit").rotation.y = PI if _client.player_entity().at.z < -8.0 else 0.0
	$Hud/Stock.text = "Visiting"
	hud.say("Joined.")
	_play(_client)


func _play(next: WallwalkSession) -> void:
	session = next
	ghost = session.get_node("Play/Ghost")
	pieces = session.get_node("Play/Pieces")
	ghost.veto = func(kinds: PackedStringArray) -> String:
		return "not enough timber" if Camp.timber_for(session.kinds, kinds) > state.get("timber", INF) else ""
	ghost.refused.connect(_on_refused)
	hud.offer(session.kinds, ghost)


func _show(news: Dictionary) -> void:
	state = news
	var hour := fposmod(state.clock, 1.0)
	var light := daylight.sample(hour)
	$Sun.rotation = Vector3(-0.5 - 0.4 * absf(sin(PI * hour / Camp.DUSK)), 1.4 - TAU * hour, 0.0)
	$Sun.light_color = light
	$Sky.environment.ambient_light_color = light.lerp(Color(0.45, 0.55, 0.9), 0.35)
	$Sky.environment.fog_light_color = light * Color(0.75, 0.85, 0.95)
	hud.show_state(state, hour >= Camp.DUSK)


func _use_tool(hit: WallwalkSenses.Hit, piece: WallwalkPiece) -> void:
	if hud.tool == "strike" and camp != null:
		camp.swing(camp.player)
	elif hud.tool == "strike":
		session.replica.say([1])
	if hud.tool == "dig" and piece == null:
		_on_refused(session.request_dig(hit.voxel).why)
	elif piece != null and hud.tool == "strike":
		_on_refused(session.request_attack(piece.id).why)
	elif piece != null and hud.tool == "stone":
		_on_refused(session.request_upgrade(piece.id, "stone").why)
	elif piece != null and piece.is_door and piece.hp == piece.full_hp:
		_on_refused(session.request_door(piece.id, not piece.open, piece.access).why)
	elif piece != null and piece.hp < piece.full_hp:
		_on_refused(session.request_repair(piece.id).why)


func _on_refused(why: Wallwalk.Refusal) -> void:
	var cause := "there is too little in stock" if why == Wallwalk.Refusal.VETOED else Wallwalk.explain(why)
	hud.say("No: %s." % cause if why != Wallwalk.Refusal.NONE else "")
