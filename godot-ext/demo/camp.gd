@tool
extends WallwalkHost
## The game's own rules, which only the host runs: the shared stock, the days, the raids and the save.

signal told(state: Dictionary)

const RAIDER := preload("art/raider.tres")
const SAVE := "user://camp.save"
const DAY_SECONDS := 150.0
const DUSK := 0.65
const FIRST_RAIDER := 1000

## All that guests are told. The clock counts days, and a day ends at dawn.
var state := {clock = 0.1, timber = 40, stone = 0, hearth = 1.0}
var hearth: int


func _ready() -> void:
	if Engine.is_editor_hint():
		return
	hearth = $Layout.pieces_of(0)[0]
	world.zone.rules({attack = true, dig = true, attack_damage = 40})
	allow = func(_player: int, request: WallwalkAnswers.Asked) -> bool: return can_pay(price_of(request))
	request_done.connect(_on_done.unbind(1))
	heard.connect(func(guest: int, _bytes: PackedByteArray) -> void: swing(guest))
	world.piece_destroyed.connect(_on_destroyed)
	ticking.connect(_on_ticking)
	spawn_player(world.walker().nearest(Vector3(world.piece(hearth).at) + Vector3(2, 0, 2)))


## Only what has a cost in the catalogue can be built.
static func timber_for(listed: WallwalkCatalogue, pieces: PackedStringArray) -> int:
	var total := 0
	for kind in pieces:
		total += listed.kind(kind).data.cost if listed.kind(kind) != null else 1_000_000
	return total


func price_of(request: WallwalkAnswers.Asked) -> Dictionary:
	if request.do in ["place", "row"] and request.material in ["wood", "thatch"]:
		return {timber = timber_for(kinds, [request.kind]) * (request.count if request.do == "row" else 1)}
	if request.do == "upgrade" and request.material == "stone":
		return {stone = 2}
	return {timber = {place = INF, row = INF, upgrade = INF, repair = 1}.get(request.do, 0)}


func can_pay(price: Dictionary) -> bool:
	return price.keys().all(func(stock: String) -> bool: return state[stock] >= price[stock])


## A player drives off one raider that is within reach and in sight.
func swing(by: int) -> void:
	var at := world.zone.entity(by).at + Vector3.UP
	for raider in raiders():
		if raider.at.distance_to(at) < 3.0 and world.sight(at, raider.at + Vector3.UP):
			world.zone.despawn(raider.id)
			return


func raiders() -> Array[WallwalkZone.Entity]:
	var body := RAIDER.number_in(world)
	return world.zone.entities().filter(func(it: WallwalkZone.Entity) -> bool: return it.body == body)


func save_game() -> bool:
	var file := FileAccess.open(SAVE + ".new", FileAccess.WRITE)
	var is_written := file != null and file.store_var([state, world.save()])
	file = null
	return is_written and DirAccess.rename_absolute(SAVE + ".new", SAVE) == OK


func load_game() -> bool:
	var file := FileAccess.open(SAVE, FileAccess.READ)
	var saved: Variant = file.get_var() if file != null else null
	if saved is not Array or is_serving() or not world.restore(saved[1]).ok:
		return false
	state = saved[0]
	# Friends who were here then have gone home.
	for entity in world.zone.entities():
		if entity.character != null and entity.id != player:
			world.zone.despawn(entity.id)
	return true


func _on_ticking() -> void:
	var before: float = state.clock
	var left := world.piece(hearth)
	state.hearth = left.hp / float(left.full_hp) if left != null else 0.0
	state.clock += 1.0 / (ticks_per_second * DAY_SECONDS) if left != null else 0.0
	if floori(state.clock - DUSK) > floori(before - DUSK):
		_raid(4 + 3 * floori(state.clock))
	elif floori(state.clock) > floori(before):
		for raider in raiders():
			world.zone.despawn(raider.id)
	told.emit(state)
	for entity in world.zone.entities() if is_serving() else []:
		if entity.character != null and entity.id != player:
			say(entity.id, var_to_bytes(state))


func _raid(count: int) -> void:
	var body := RAIDER.number_in(world)
	for index in count:
		var at := world.walker(body).nearest(Vector3(26, 8, 0).rotated(Vector3.UP, TAU * index / count))
		if at.is_finite() and world.zone.spawn(FIRST_RAIDER + index, at, body, [], false).ok:
			world.zone.order(FIRST_RAIDER + index, WallwalkGoal.piece(hearth), {"break": 0.1, "damage": 5})


func _on_done(_player: int, request: WallwalkAnswers.Asked) -> void:
	var price := price_of(request)
	for stock: String in price:
		state[stock] -= price[stock]
	state.stone += int(request.do == "dig")


func _on_destroyed(piece: WallwalkPiece, _cause: Wallwalk.Cause, by: int) -> void:
	var is_by_player := world.zone.entity(by) != null and world.zone.entity(by).character != null
	state.timber += 15 if piece.kind == "pillar" and is_by_player else 0
