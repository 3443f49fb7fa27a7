extends SceneTree
## Times optimal paths on the Moving AI map that is its argument. Prints the mean nanoseconds a path for Wallwalk,
## for AStar3D, and for the faster of AStarGrid2D with and without jumping.

const QUERIES := 40
const ROUNDS := 2

var _open: Array[PackedByteArray] = []
var _size: Vector2i
# Each as [start, goal, published length].
var _queries: Array[Array] = []


func _initialize() -> void:
	var path := OS.get_cmdline_user_args()[0]
	for line in FileAccess.get_file_as_string(path).split("\n", false).slice(4):
		_open.append(
			Array(line.strip_edges().split()).map(func(tile: String) -> int: return int(tile == "."))
		)
	_size = Vector2i(_open[0].size(), _open.size())
	var lines := FileAccess.get_file_as_string(path + ".scen").split("\n", false).slice(1)
	for index in QUERIES:
		var row := lines[int((index + 0.5) * lines.size() / QUERIES)].split("\t")
		_queries.append(
			[Vector2i(int(row[4]), int(row[5])), Vector2i(int(row[6]), int(row[7])), float(row[8])]
		)
	print(_time(_ours()), " ", _time(_graph()), " ", minf(_time(_grid(false)), _time(_grid(true), false)))
	quit()


# The best of some rounds, after one that warms up and checks each length.
func _time(search: Callable, must_be_optimal: bool = true) -> float:
	for query in _queries:
		var points: Variant = search.call(query[0], query[1])
		var length := 0.0
		for index in range(1, points.size()):
			length += points[index].distance_to(points[index - 1])
		if must_be_optimal and absf(length - query[2]) > 0.01:
			push_error("%s has the length %f" % [query, length])
	var best := INF
	for _round in ROUNDS:
		var start := Time.get_ticks_usec()
		for query in _queries:
			search.call(query[0], query[1])
		best = minf(best, (Time.get_ticks_usec() - start) * 1000.0 / QUERIES)
	return best


func _ours() -> Callable:
	var world := WallwalkWorld.new()
	world.terrain.flat(0.0, Vector2i.ZERO, _size - Vector2i.ONE)
	for y in _size.y:
		for x in _size.x:
			if not _open[y][x]:
				world.insert("pillar", Vector3i(x, 0, y))
	var walker := world.walker()
	return func(from: Vector2i, to: Vector2i) -> PackedVector3Array:
		return walker.path(Vector3(from.x, 0, from.y), Vector3(to.x, 0, to.y))


func _graph() -> Callable:
	var graph := AStar3D.new()
	var width := _size.x
	graph.reserve_space(width * _size.y)
	for y in _size.y:
		for x in width:
			if not _open[y][x]:
				continue
			graph.add_point(y * width + x, Vector3(x, 0, y))
			for by: Vector2i in [Vector2i(-1, 0), Vector2i(-1, -1), Vector2i(0, -1), Vector2i(1, -1)]:
				if _is_open(x + by.x, y + by.y) and _is_open(x + by.x, y) and _is_open(x, y + by.y):
					graph.connect_points(y * width + x, (y + by.y) * width + x + by.x)
	return func(from: Vector2i, to: Vector2i) -> PackedVector3Array:
		return graph.get_point_path(from.y * width + from.x, to.y * width + to.x)


func _grid(jumps: bool) -> Callable:
	var grid := AStarGrid2D.new()
	grid.region = Rect2i(Vector2i.ZERO, _size)
	grid.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	grid.default_estimate_heuristic = AStarGrid2D.HEURISTIC_OCTILE
	grid.default_compute_heuristic = AStarGrid2D.HEURISTIC_OCTILE
	grid.jumping_enabled = jumps
	grid.update()
	for y in _size.y:
		for x in _size.x:
			grid.set_point_solid(Vector2i(x, y), not _open[y][x])
	return func(from: Vector2i, to: Vector2i) -> PackedVector2Array: return grid.get_point_path(from, to)


func _is_open(x: int, y: int) -> bool:
	return Rect2i(Vector2i.ZERO, _size).has_point(Vector2i(x, y)) and _open[y][x] == 1
