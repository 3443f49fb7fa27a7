class_name WallwalkTerrain
extends WallwalkFacet
## A world's terrain: [member WallwalkWorld.terrain].
##
## A chunk's address counts chunks from zero, with Y up. The origin plays no part in it.


## Loads level ground, solid up to [param height], over the tiles from one corner to the other.
func flat(height: float, from := Vector2i(-32, -32), to := Vector2i(31, 31)) -> WallwalkVerdict:
	return _world._change({op = "flat", height = height + _world.origin.y, from = from, to = to})


## Loads an encoded chunk. [param revision] is what a later [method patch] must name.
func load_chunk(address: Vector3i, bytes: PackedByteArray, revision: int = 0) -> WallwalkVerdict:
	var at := WallwalkCore.axes_to_rules(address)
	return _world._change({op = "load_chunk", at = at, bytes = bytes, revision = revision})


## Applies an encoded patch to the chunk that is at [param revision]. Returns its new revision, or -1.
func patch(address: Vector3i, bytes: PackedByteArray, revision: int = 0) -> int:
	var at := WallwalkCore.axes_to_rules(address)
	return _world.apply({op = "patch", at = at, bytes = bytes, revision = revision}).get("revision", -1)


## Loads a box of any size from one block id a voxel. [param occupancy], if given, fills each from 1 to 255.
func load_box(
	from: Vector3i,
	to: Vector3i,
	blocks: PackedInt32Array,
	order := Wallwalk.AxisOrder.YXZ,
	occupancy: PackedByteArray = []
) -> WallwalkVerdict:
	# The rules call Y z, and Z y.
	var word := Wallwalk._word(Wallwalk.AxisOrder, order).replace("y", "Z").replace("z", "y").to_lower()
	var op := {op = "load_box", from = from, to = to, blocks = blocks, order = word}
	if not occupancy.is_empty():
		op.occupancy = occupancy
	return _world._change(op)


## Says which block ids are air, water and lava. Every other id is solid. At first they are 0, 1 and 3.
func set_palette(air: PackedInt32Array, water: PackedInt32Array, lava: PackedInt32Array) -> WallwalkVerdict:
	return _world._change({op = "palette", air = air, water = water, lava = lava})


## Sets the voxels from one corner to the other, each filled from its bottom by [param fill].
func edit(from: Vector3i, to: Vector3i, matter: Wallwalk.Matter, fill: float = 1.0) -> WallwalkVerdict:
	var word := Wallwalk._word(Wallwalk.Matter, matter)
	return _world._change({op = "terrain", from = from, to = to, block = word, fill = fill})


## Unloads the columns from one corner to the other. Their pieces stay.
func unload(from: Vector2i, to: Vector2i) -> WallwalkVerdict:
	return _world._change({op = "unload", from = from, to = to})


## What a voxel holds.
func matter_at(voxel: Vector3i) -> Wallwalk.Matter:
	var word: Variant = _world.apply({op = "block", at = voxel}).get("block")
	return Wallwalk._value_of(Wallwalk.Matter, word) as Wallwalk.Matter


## How full a voxel is, from 0 to 1.
func fill_at(voxel: Vector3i) -> float:
	return _world.apply({op = "block", at = voxel}).get("fill", 0.0)


## Loads the demo's hills and lakes, round a clearing at the world's zero for a castle of so many pieces.
func generate_demo(random_seed: int = 1, pieces: int = 2000) -> WallwalkVerdict:
	return _world._change({op = "demo_ground", seed = random_seed, pieces = pieces})
