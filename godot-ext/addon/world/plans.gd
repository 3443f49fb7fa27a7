class_name WallwalkPlans
extends WallwalkFacet
## Blueprints, towns, and the demo castle and its siege: [member WallwalkWorld.plans].
##
## A blueprint is the name of a shipped one ([code]house[/code], [code]tower[/code], [code]castle[/code]) or of
## one that was captured, or the path of a JSON or YAML file. Its [code]options[/code] may hold
## [code]owner[/code], [code]protected[/code], and [code]footings[/code], which is on unless it is false.


## A blueprint that was placed, whole or not at all.
class Built:
	## Whether it was.
	var ok: bool
	## Why not.
	var why: Wallwalk.Refusal
	## Where its origin went.
	var at: Vector3i
	## Its pieces, footings included.
	var ids: PackedInt64Array
	## A place outside each of its doors.
	var entrances: PackedVector3Array
	## The places that the blueprint names.
	var spots: Dictionary[String, Vector3]


## One row of a town's table.
class Building:
	## Why it was not built; empty if it was.
	var reason: String
	## The place outside its door.
	var street: Vector3
	## A place on each storey.
	var storeys: PackedVector3Array
	## Its door.
	var door: int


## The demo castle.
class Castle:
	## Its gates, outermost first.
	var gates: PackedInt64Array
	## A place just outside the outermost.
	var gate: Vector3
	## A place in the keep.
	var goal: Vector3
	## A place on top of the keep.
	var keep_top: Vector3
	## Open ground inside the inner wall.
	var courtyard: PackedVector3Array
	## Places on the walls.
	var wall_walk: PackedVector3Array
	## A ring of open ground round it all.
	var outside: PackedVector3Array


## The demo siege, as it was staged.
class Siege:
	## The castle's least voxel.
	var from: Vector3i
	## Its greatest voxel.
	var to: Vector3i
	## How many pieces stand.
	var pieces: int
	## How many mobs there are.
	var mobs: int


## Places a blueprint with its origin at a voxel.
func place(blueprint: String, at: Vector3i, yaw: float = 0.0, options: Dictionary = {}) -> Built:
	return _build(blueprint, options.merged({at = at, yaw = yaw}))


## Places a blueprint on the ground at a tile, with the foundations and doorsteps that the ground needs.
func place_on_ground(blueprint: String, tile: Vector2i, yaw: float = 0.0, options: Dictionary = {}) -> Built:
	return _build(blueprint, options.merged({at = tile, yaw = yaw}))


## Makes a blueprint of the pieces between two voxels, to be placed by [param name]. Returns it as JSON.
func capture(name: String, from: Vector3i, to: Vector3i) -> String:
	return _world.apply({op = "capture", name = name, from = from, to = to}).get("text", "")


## Builds a town from the buildings table at [param path]. [param options] may hold [code]owner[/code],
## [code]protected[/code], and [code]materials[/code], from the table's words to the catalogue's.
func town(path: String, options: Dictionary = {}) -> Array[Building]:
	var buildings: Array[Building] = []
	var file: Variant = _file(path)
	if file == null:
		return buildings
	for row: Dictionary in _world.apply(options.merged(file).merged({op = "town"})).get("buildings", []):
		var building := Building.new()
		building.reason = row.get("reason", "")
		building.street = _world.place_from_rules(row.get("street"))
		building.storeys = _world._places_from_rules(row.get("storeys", []))
		building.door = _world.id_from_rules(row.get("door"))
		buildings.append(building)
	return buildings


## Builds the demo castle on whatever ground is loaded round a tile. Null if it cannot stand there.
func demo_castle(pieces: int = 2000, tile := Vector2i.ZERO, random_seed: int = 1) -> Castle:
	var answer := _world.apply({op = "demo_castle", pieces = pieces, at = tile, seed = random_seed})
	if not answer.get("ok", false):
		return null
	var castle := Castle.new()
	castle.gates = _world._ids_from_rules(answer.gates)
	castle.gate = _world.place_from_rules(answer.gate)
	castle.goal = _world.place_from_rules(answer.goal)
	castle.keep_top = _world.place_from_rules(answer.keep_top)
	castle.courtyard = _world._places_from_rules(answer.courtyard)
	castle.wall_walk = _world._places_from_rules(answer.wall_walk)
	castle.outside = _world._places_from_rules(answer.outside)
	return castle


## Stages the demo siege: ground, a castle and its besiegers. Null if it cannot stand there. [param options] may hold
## [code]pieces[/code], [code]mobs[/code], [code]destroy_per_second[/code], [code]seed[/code] and [code]fire[/code].
func siege(options: Dictionary = {}) -> Siege:
	var answer := _world.apply(options.merged({op = "siege"}))
	if not answer.get("ok", false):
		return null
	var staged := Siege.new()
	staged.from = _world.voxel_from_rules(answer.from)
	staged.to = _world.voxel_from_rules(answer.to)
	staged.pieces = answer.pieces
	staged.mobs = answer.mobs
	return staged


## Runs ticks of the siege, in place of [method WallwalkWorld.tick]. Returns the counts so far: [code]destroyed[/code],
## [code]lost[/code], [code]rebuilt[/code], [code]arrived[/code], [code]looks[/code], [code]sightings[/code], and the
## [code]pieces[/code] that stand.
func siege_tick(count: int = 1) -> Dictionary:
	return _world.apply({op = "siege_tick", n = count})


func _build(blueprint: String, op: Dictionary) -> Built:
	var is_path := blueprint.contains("/") or blueprint.get_extension().to_lower() in ["json", "yml", "yaml"]
	var source: Variant = _file(blueprint) if is_path else {name = blueprint}
	var answer := {} if source == null else _world.apply(op.merged(source).merged({op = "blueprint"}))
	var built := Built.new()
	built.ok = answer.get("ok", false)
	built.why = _world.why as Wallwalk.Refusal
	built.at = _world.voxel_from_rules(answer.get("at"))
	built.ids = _world._ids_from_rules(answer.get("ids", []))
	built.entrances = _world._places_from_rules(answer.get("entrances", []))
	for spot: String in answer.get("spots", {}):
		built.spots[spot] = _world.place_from_rules(answer.spots[spot])
	return built
