class_name WallwalkTerrain
extends WallwalkFacet
## A world's terrain: [member WallwalkWorld.terrain].
##
## A chunk's address counts chunks from zero, with Y up. The origin plays no part in it.


## Loads a box of any size from one block id a voxel. [param occupancy], if given, fills each from 1 to 255.
func load_box(
	from: Vector3i,
	to: Vector3i,
	blocks: PackedInt32Array,
	order := Wallwalk.AxisOrder.YXZ,
	occupancy: PackedByteArray = []
) -> WallwalkVerdict:
	var filled := {occupancy = occupancy} if occupancy else {}
	return _world.ops.load_box(from, to, blocks, filled.merged({order = order}))
