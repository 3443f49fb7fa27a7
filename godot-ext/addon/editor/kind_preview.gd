@tool
extends SubViewportContainer
## A mesh under the cells of its kind, on a grid with the origin cell and the axes marked. Drag to look round.

const _COLOURS := {fill = Color(0.25, 0.7, 1.0), walls = Color(1.0, 0.6, 0.15), ladder = Color(0.5, 1.0, 0.4)}
const _FACE_ALPHA := 0.22
const _CORNER := Vector3(-0.5, 0.0, -0.5)

var _camera := Camera3D.new()
var _mesh := MeshInstance3D.new()
var _cells := MeshInstance3D.new()
var _lines := MeshInstance3D.new()
var _bounds := AABB(_CORNER, Vector3.ONE)
var _angles := Vector3(-0.4, 0.7, 0.0)


func _init() -> void:
	stretch = true
	custom_minimum_size.y = 200.0 * EditorInterface.get_editor_scale()
	tooltip_text = "Blue is a fill, orange a wall and green a ladder. The white square is the origin cell."
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	viewport.transparent_bg = true
	viewport.msaa_3d = Viewport.MSAA_4X
	add_child(viewport)
	_camera.fov = 30.0
	_camera.environment = Environment.new()
	_camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	_camera.environment.ambient_light_color = Color(0.45, 0.45, 0.45)
	var light := DirectionalLight3D.new()
	light.rotation = Vector3(-0.5, -0.4, 0.0)
	light.light_energy = 0.6
	_camera.add_child(light)
	var paint := WallwalkNode._plain_material(Color.WHITE, false)
	paint.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	paint.vertex_color_use_as_albedo = true
	paint.vertex_color_is_srgb = true
	_lines.material_override = paint
	_cells.material_override = paint.duplicate()
	_cells.material_override.no_depth_test = true
	for node: Node3D in [_camera, _mesh, _cells, _lines]:
		viewport.add_child(node)


func _gui_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion and event.button_mask & MOUSE_BUTTON_MASK_LEFT:
		_angles.x = clampf(_angles.x - event.relative.y * 0.01, -PI / 2.0, PI / 2.0)
		_angles.y -= event.relative.x * 0.01
		_look()


## Draws a mesh, and the cells of the first kind of a world. Either may be null.
func show_kind(mesh: Mesh, world: WallwalkCore) -> void:
	_mesh.mesh = mesh
	_bounds = AABB(_CORNER, Vector3(1.0, 0.0, 1.0))
	var drawn := ArrayMesh.new()
	var entries: Array = (
		WallwalkCatalogue.CatalogueFile.content_of(world).pieces[0].cells if world != null else []
	)
	if entries:
		var faces := _begin(Mesh.PRIMITIVE_TRIANGLES)
		var edges := _begin(Mesh.PRIMITIVE_LINES)
		var cube := BoxMesh.new().get_faces()
		for entry: Dictionary in entries:
			var colour: Color = _COLOURS[
				"walls" if "walls" in entry else "fill" if "fill" in entry else "ladder"
			]
			var box := _box_of(entry)
			_bounds = _bounds.merge(box)
			faces.set_color(Color(colour, _FACE_ALPHA))
			for corner in cube:
				faces.add_vertex(box.get_center() + corner * box.size)
			_outline(edges, box, colour)
		faces.commit(drawn)
		edges.commit(drawn)
	_cells.mesh = drawn
	if mesh != null:
		_bounds = _bounds.merge(mesh.get_aabb())
	_lines.mesh = _ground()
	_look()


static func _box_of(entry: Dictionary) -> AABB:
	var box := AABB(_CORNER + Vector3(entry.x, entry.z, entry.y), Vector3(1.0, entry.get("fill", 1.0), 1.0))
	if entry.has("walls"):
		var axis := Vector3.AXIS_X if entry.walls[0] == "east" else Vector3.AXIS_Z
		var band: Array = entry.get("band", [0.0, 1.0])
		box.position[axis] += 1.0
		box.size[axis] = 0.0
		box.position.y += band[0]
		box.size.y = band[1] - band[0]
	return box


func _ground() -> Mesh:
	var lines := _begin(Mesh.PRIMITIVE_LINES)
	var least := (_bounds.position - _CORNER).floor().maxf(-64.0)
	var most := (_bounds.end - _CORNER).ceil().minf(65.0)
	for x in range(least.x - 1, most.x + 1):
		for z in range(least.z - 1, most.z + 1):
			_outline(lines, AABB(_CORNER + Vector3(x, 0, z), Vector3(1, 0, 1)), Color(0.5, 0.5, 0.5, 0.2))
	_outline(lines, AABB(_CORNER, Vector3(1, 0, 1)).grow(-0.03), Color.WHITE)
	var theme_of_editor := EditorInterface.get_editor_theme()
	_outline(
		lines,
		AABB(Vector3.ZERO, Vector3(most.x + 0.5, 0, 0)),
		theme_of_editor.get_color("axis_x_color", "Editor")
	)
	_outline(
		lines,
		AABB(Vector3.ZERO, Vector3(0, 0, most.z + 0.5)),
		theme_of_editor.get_color("axis_z_color", "Editor")
	)
	return lines.commit()


func _look() -> void:
	var distance := _bounds.size.length() / 2.0 / sin(deg_to_rad(_camera.fov / 2.0))
	_camera.rotation = _angles
	_camera.position = _bounds.get_center() + _camera.basis.z * distance


static func _begin(primitive: Mesh.PrimitiveType) -> SurfaceTool:
	var surface := SurfaceTool.new()
	surface.begin(primitive)
	return surface


static func _outline(lines: SurfaceTool, box: AABB, colour: Color) -> void:
	lines.set_color(colour)
	for corner in 8:
		for bit: int in [1, 2, 4]:
			if corner & bit == 0:
				lines.add_vertex(box.get_endpoint(corner))
				lines.add_vertex(box.get_endpoint(corner | bit))
