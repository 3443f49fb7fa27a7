class_name WallwalkPlans
extends WallwalkFacet
## Blueprints, towns, and the demo castle and its siege: [member WallwalkWorld.plans].
##
## A blueprint is the name of a shipped one ([code]house[/code], [code]tower[/code], [code]castle[/code]) or of
## one that was captured, or the path of a JSON or YAML file. Its [code]options[/code] may hold
## [code]owner[/code], [code]protected[/code], and [code]footings[/code], which is on unless it is false.


## Places a blueprint with its origin at a voxel.
func place(blueprint: String, at: Vector3i, yaw: float = 0.0, options: Dictionary = {}) -> Built:
	return _build(blueprint, at, options.merged({yaw = yaw}))


## Places a blueprint on the ground at a tile, with the foundations and doorsteps that the ground needs.
func place_on_ground(blueprint: String, tile: Vector2i, yaw: float = 0.0, options: Dictionary = {}) -> Built:
	return _build(blueprint, tile, options.merged({yaw = yaw}))


## Builds a town from the buildings table at [param path]. [param options] may hold [code]owner[/code],
## [code]protected[/code], and [code]materials[/code], from the table's words to the catalogue's.
func town(path: String, options: Dictionary = {}) -> Array[Building]:
	var file: Variant = _file(path)
	if file == null:
		return []
	return _world.ops.town(options.merged(file)).buildings


func _build(blueprint: String, at: Variant, options: Dictionary) -> Built:
	var is_path := blueprint.contains("/") or blueprint.get_extension().to_lower() in ["json", "yml", "yaml"]
	var source: Variant = _file(blueprint) if is_path else {name = blueprint}
	if source == null:
		return Built.new({why = "invalid"}, _world)
	return _world.ops.blueprint(at, options.merged(source))
