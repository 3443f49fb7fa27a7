class_name WallwalkTerrain
extends WallwalkFacet
## A world's terrain: [member WallwalkWorld.terrain].
##
## A chunk's address counts chunks from zero, with Y up. The origin plays no part in it.

# The most columns in one box.
const _MOST_SAMPLES := 1 << 22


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


## Loads a height map, a tile for each pixel, with its first at the tile [param from]. Black is at the height
## [param level], and full red is [param relief] higher. The options are those of [method load_heights], and
## [code]bands[/code]: the block id of the top voxel from each height up.
func load_image(
	image: Image, from: Vector2i, level: float, relief: float, options: Dictionary = {}
) -> WallwalkVerdict:
	if image == null or image.is_empty():
		return _refuse("there is no image to load the terrain from")
	var plain: Image = image.duplicate()
	plain.decompress()
	var shade := func(tile: Vector2i) -> float: return plain.get_pixelv(tile - from).r
	return _load_shades(shade, from, from + plain.get_size() - Vector2i.ONE, level, relief, options)


## Loads the tiles between two from noise, which runs from the height [param level] to [param relief] above that.
## It is read in metres from the world's zero, so areas that are loaded apart meet. The options are those of
## [method load_image].
func load_noise(
	noise: Noise, from: Vector2i, to: Vector2i, level: float, relief: float, options: Dictionary = {}
) -> WallwalkVerdict:
	if noise == null:
		return _refuse("there is no noise to load the terrain from")
	var origin := Vector2i(_world.origin.x, _world.origin.z)
	var shade := func(tile: Vector2i) -> float: return noise.get_noise_2dv(tile + origin) / 2.0 + 0.5
	return _load_shades(shade, from.min(to), from.max(to), level, relief, options)


## Loads the voxels whose middles are in the cells of a [GridMap], and air round them. [param ids] gives an item's block
## id, which by default is 4 more than its number, and so solid. The map may be moved, but not turned or scaled.
func load_grid_map(map: GridMap, ids: Dictionary = {}) -> WallwalkVerdict:
	if map == null or map.get_used_cells().is_empty():
		return _refuse("there is no GridMap with cells to load the terrain from")
	var placed := map.global_transform if map.is_inside_tree() else map.transform
	if not placed.basis.is_equal_approx(Basis.IDENTITY):
		return _refuse("the GridMap %s is turned or scaled" % map.name)
	var cells := map.get_used_cells()
	var corner := func(cell: Vector3i) -> Vector3i:
		return Vector3i((placed * (Vector3(cell) * map.cell_size)).round())
	var from: Vector3i = corner.call(
		cells.reduce(func(a: Vector3i, b: Vector3i) -> Vector3i: return a.min(b))
	)
	var most: Vector3i = cells.reduce(func(a: Vector3i, b: Vector3i) -> Vector3i: return a.max(b))
	var size: Vector3i = corner.call(most + Vector3i.ONE) - from
	if size.x * size.y * size.z > _MOST_SAMPLES * 4:
		return _refuse("the GridMap spans %s voxels, past the limit of %d" % [size, _MOST_SAMPLES * 4])
	var blocks := PackedInt32Array()
	blocks.resize(size.x * size.y * size.z)
	for cell in cells:
		var id: int = ids.get(map.get_cell_item(cell), map.get_cell_item(cell) + 4)
		var low: Vector3i = corner.call(cell) - from
		var high: Vector3i = corner.call(cell + Vector3i.ONE) - from
		for z in range(low.z, high.z):
			for x in range(low.x, high.x):
				for y in range(low.y, high.y):
					blocks[(z * size.x + x) * size.y + y] = id
	return load_box(from, from + size - Vector3i.ONE, blocks)


func _load_shades(
	shade: Callable, from: Vector2i, to: Vector2i, level: float, relief: float, options: Dictionary
) -> WallwalkVerdict:
	var size := to - from + Vector2i.ONE
	if size.x * size.y > _MOST_SAMPLES:
		return _refuse("%d by %d tiles are past the limit of %d at once" % [size.x, size.y, _MOST_SAMPLES])
	var rest := options.duplicate()
	var bands: Dictionary = rest.get("bands", {})
	var floors := PackedFloat64Array(bands.keys())
	floors.sort()
	var ids := [rest.get("id", 2)]
	ids.resize(floors.size() + 1)
	for height: Variant in bands:
		ids[floors.bsearch(height, false)] = bands[height]
	var heights := PackedFloat64Array()
	var tops := PackedInt32Array()
	for z in range(from.y, to.y + 1):
		for x in range(from.x, to.x + 1):
			heights.append(level + relief * shade.call(Vector2i(x, z)))
			if bands:
				tops.append(ids[floors.bsearch(heights[-1], false)])
	rest.erase("bands")
	return load_heights(from, to, heights, rest.merged({tops = tops} if bands else {}))


func _refuse(cause: String) -> WallwalkVerdict:
	_world._report(cause)
	return WallwalkVerdict.new({why = "invalid"}, _world)
