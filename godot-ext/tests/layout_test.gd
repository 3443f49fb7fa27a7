extends "suite.gd"
## WallwalkLayout in a running game.

const WALL := {kind = "wall", at = Vector3i(0, 1, 0)}
const FLOOR := {kind = "floor", at = Vector3i(0, 4, 0)}


func test_it_builds_in_any_order_and_again_at_each_start() -> void:
	var layout := laid_out(
		WallwalkSession.new(), [FLOOR, WALL, {blueprint = "house", at = Vector2i(8, 0), turns = 1}]
	)
	var world := layout.session.world
	var count := world.pieces().size()
	equal(count, 2 + layout.pieces_of(2).size())
	equal(world.piece(layout.pieces_of(0)[0]).kind, "floor")
	equal([layout.item_of(layout.pieces_of(2)[-1]), layout.item_of(Wallwalk.NOBODY)], [2, -1])
	world.remove(layout.pieces_of(1)[0])
	layout.protected = true
	layout.session.start_over()
	equal(world.pieces().size(), count)
	check(
		Array(world.pieces()).all(func(id: int) -> bool: return world.piece(id).protected),
		"all are protected"
	)


func test_a_client_builds_nothing() -> void:
	var client := WallwalkClient.new()
	client.join_on_ready = false
	var layout := laid_out(client, [WALL.merged({anchored = true})])
	equal([client.world.pieces().size(), layout.problems().size()], [0, 0])


func test_bad_items_are_named_with_their_causes() -> void:
	var layout := laid_out(WallwalkSession.new(), [])
	var causes := {
		"nothing would hold it": FLOOR,
		"did you mean `wall`?": {kind = "wal", at = Vector3i.UP},
		"`at`": {kind = "wall"},
		"`kind`": {},
		"cannot read res://none.yml": {blueprint = "res://none.yml", at = Vector2i.ZERO},
		"did you mean `house`?": {blueprint = "hous", at = Vector2i.ZERO},
		"here": {blueprint = "house", at = "here"},
	}
	# One by one, since filling the world would also print them as a warning.
	for index in causes.size():
		check(not layout._build(index, causes.values()[index]), "it is refused")
		var cause := layout.problems()[index].get_slice("could not be placed: ", 1)
		check(cause.contains(causes.keys()[index]), layout.problems()[index])
	equal(layout.session.world.pieces().size(), 0)


func laid_out(its_session: WallwalkSession, items: Array[Dictionary]) -> WallwalkLayout:
	var layout := WallwalkLayout.new()
	layout.items = items
	its_session.add_child(layout)
	its_session.add_child(WallwalkGround.new())
	root.add_child(its_session)
	return layout
