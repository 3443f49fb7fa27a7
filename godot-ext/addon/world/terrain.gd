class_name WallwalkTerrain
extends WallwalkFacet
## A world's terrain: [member WallwalkWorld.terrain].
##
## A chunk's address counts chunks from zero, with Y up. The origin plays no part in it.

## The order of a dense array's axes, from the one that changes fastest to the slowest.
enum Order { YXZ, YZX, XZY, XYZ, ZXY, ZYX }

# The same orders as the rules name them.
const _ORDERS: Array[String] = ["zxy", "zyx", "xyz", "xzy", "yxz", "yzx"]


## Loads level ground, solid up to [param height], over the tiles from one corner to the other.
func flat(height: float, from := Vector2i(-32, -32), to := Vector2i(31, 31)) -> WallwalkVerdict:
	return _world.change({op = "flat", height = height + _world.origin.y, from = from, to = to})


## Loads an encoded chunk. [param revision] is what a later [method patch] must name.
func load_chunk(address: Vector3i, bytes: PackedByteArray, revision: int = 0) -> WallwalkVerdict:
	var at := WallwalkCore.axes_to_rules(address)
	return _world.change({op = "load_chunk", at = at, bytes = bytes, revision = revision})


## Applies an encoded patch to the chunk that is at [param revision]. Returns its new revision, or -1.
func patch(address: Vector3i, bytes: PackedByteArray, revision: int = 0) -> int:
	var at := WallwalkCore.axes_to_rules(address)
	return _world.apply({op = "patch", at = at, bytes = bytes, revision = revision}).get("revision", -1)


## Loads a box of any size from one block id a voxel. [param occupancy], if given, fills each from 1 to 255.
func load_box(
	from: Vector3i,
	to: Vector3i,
	blocks: PackedInt32Array,
	order: Order = Order.YXZ,
	occupancy: PackedByteArray = []
) -> WallwalkVerdict:
	var op := {op = "load_box", from = from, to = to, blocks = blocks, order = _ORDERS[order]}
	if not occupancy.is_empty():
		op.occupancy = occupancy
	return _world.change(op)


## Says which block ids are air, water and lava. Every other id is solid. At first they are 0, 1 and 3.
func set_palette(air: PackedInt32Array, water: PackedInt32Array, lava: PackedInt32Array) -> WallwalkVerdict:
	return _world.change({op = "palette", air = air, water = water, lava = lava})


## Sets the voxels from one corner to the other, each filled from its bottom by [param fill].
func edit(from: Vector3i, to: Vector3i, matter: Wallwalk.Matter, fill: float = 1.0) -> WallwalkVerdict:
	var word := Wallwalk.word(Wallwalk.Matter, matter)
	return _world.change({op = "terrain", from = from, to = to, block = word, fill = fill})


## Unloads the columns from one corner to the other. Their pieces stay.
func unload(from: Vector2i, to: Vector2i) -> WallwalkVerdict:
	return _world.change({op = "unload", from = from, to = to})


## What a voxel holds.
func matter_at(voxel: Vector3i) -> Wallwalk.Matter:
	var word: Variant = _world.apply({op = "block", at = voxel}).get("block")
	return Wallwalk.value_of(Wallwalk.Matter, word) as Wallwalk.Matter


## How full a voxel is, from 0 to 1.
func fill_at(voxel: Vector3i) -> float:
	return _world.apply({op = "block", at = voxel}).get("fill", 0.0)


## Loads the demo's hills and lakes, round a clearing at the world's zero for a castle of so many pieces.
func generate_demo(random_seed: int = 1, pieces: int = 2000) -> WallwalkVerdict:
	return _world.change({op = "demo_ground", seed = random_seed, pieces = pieces})
