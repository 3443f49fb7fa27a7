extends Node3D
## Click to walk, build a house, and knock it down: alone, or on a server with [code]-- --server=URL[/code].

const Hud := preload("hud.gd")
const Orbit := preload("orbit.gd")
const PLAY := preload("play.tscn")
const REACH := 200.0

var session: WallwalkSession
var player: WallwalkPredictor
var ghost: WallwalkGhost
var pieces: WallwalkPieceView
var terrain: WallwalkTerrainView
var debug: WallwalkDebugView

@onready var camera: Orbit = $Camera
@onready var hud: Hud = $Hud


func _ready() -> void:
	hud.tool_chosen.connect(_on_tool_chosen)
	hud.join_asked.connect(join)
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--server="):
			join(argument.trim_prefix("--server="))
			return
	play_alone()


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseButton and event.pressed and event.button_index == MOUSE_BUTTON_LEFT:
		var from := camera.project_ray_origin(event.position)
		var to := from + camera.project_ray_normal(event.position) * REACH
		var hit := session.world.senses.raycast(from, to, Wallwalk.StopAt.ANY)
		if hit != null and session.player != Wallwalk.NOBODY:
			_use_tool(hit)
	elif event is InputEventKey and event.pressed and not event.echo:
		if event.keycode == KEY_C:
			pieces.colouring = (1 - pieces.colouring) as WallwalkPieceView.Colouring
		elif event.keycode == KEY_V:
			debug.visible = not debug.visible


func play_alone() -> void:
	_start(WallwalkSession.new())
	session.world.terrain.generate_demo()
	var castle := session.world.plans.demo_castle()
	# The castle is player 1's, so this player may pass its gates and take it apart.
	session.spawn_player(session.world.walker().nearest(castle.gate + Vector3(0, 0, -6)))
	hud.say("Playing alone.")


func join(url: String) -> void:
	var client := WallwalkClient.new()
	client.url = url
	client.player_ready.connect(hud.say.bind("Joined %s." % url))
	client.rolled_back.connect(func(_request: int, why: Wallwalk.Refusal) -> void: _on_refused(why))
	client.closed.connect(func(reason: String) -> void: hud.say("Not connected: %s" % reason))
	hud.say("Joining %s…" % url)
	_start(client)


func _start(next: WallwalkSession) -> void:
	if session != null:
		session.queue_free()
	session = next
	var play := PLAY.instantiate()
	player = play.get_node("Player")
	ghost = play.get_node("Ghost")
	pieces = play.get_node("Pieces")
	terrain = play.get_node("Terrain")
	debug = play.get_node("Debug")
	session.add_child(play)
	add_child(session)
	camera.target = player
	player.blocked.connect(_on_refused)
	ghost.refused.connect(_on_refused)
	ghost.placed.connect(hud.say.bind("").unbind(1))
	_on_tool_chosen(hud.tool)


func _use_tool(hit: WallwalkSenses.Hit) -> void:
	hud.say("")
	var piece := session.world.piece(hit.piece)
	if hud.tool == Hud.WALK:
		var goal := session.world.walker().nearest(hit.outside, 2)
		if not goal.is_finite() or not player.walk_to(goal):
			hud.say("There is no way there.")
	elif hud.tool == Hud.KNOCK_OUT and piece != null:
		_on_refused(session.request_remove(piece.id).why)
	elif hud.tool == Hud.USE_DOOR and piece != null:
		_on_refused(session.request_door(piece.id, not piece.open, piece.access).why)


func _on_tool_chosen(tool: String) -> void:
	ghost.kind = tool if tool in Hud.KINDS else ""


func _on_refused(why: Wallwalk.Refusal) -> void:
	if why != Wallwalk.Refusal.NONE:
		hud.say("No: %s." % Wallwalk.explain(why))
