@tool
extends RefCounted
## Makes and keeps the look of each kind, material and condition: from the game's art, or else from the cells.

const Art := preload("art.gd")
const Look := preload("look.gd")
const _MARKS := preload("marks.gdshader")
const _GRAINS: Array[String] = ["thatch", "wood", "stone", "metal"]
const _PREDICTED := Color(1.0, 1.0, 1.0, 0.35)
const _SITE := Color(0.55, 0.8, 1.0, 0.6)

## The catalogue's kinds.
var kinds: Array[Dictionary]

var _world: WallwalkWorld
var _art: Art
var _materials: Array[Dictionary]
var _looks: Dictionary[Array, Look] = {}
# By (kind, the shape of a roof or -1).
var _cells: Dictionary[Vector2i, Array] = {}
var _overlays: Dictionary[Array, ShaderMaterial] = {}
var _batches: Dictionary[Array, int] = {}
var _plain := ShaderMaterial.new()
var _box := BoxMesh.new()


func _init(world: WallwalkWorld, art: Art) -> void:
	_world = world
	_art = art
	kinds = world.kinds()
	_materials = world.materials()
	_plain.shader = preload("plain.gdshader")


## The one mesh that stands for a kind: the game's, or else its cells.
func mesh_of(kind: int, material: int, state: int) -> Mesh:
	material = material if material >= 0 else _own_material(kind)
	var own := _art.at(_art.find(kind, material, state, Art.Role.WHOLE)) as Mesh
	return own if own != null else _cells_of(kind, -1)[0]


## [param flags] are those of [method WallwalkMeshes.looks]. [param stability] is in 50ths, or -1 not to show it.
func look_of(kind: int, material: int, state: int, flags: int, roof: int, stability: int) -> Look:
	var key := [kind, material, state, flags & ~WallwalkMeshes.OPEN, roof, stability]
	if not _looks.has(key):
		var look := Look.new()
		look.middle = _cells_of(kind, -1)[0].get_aabb().get_center()
		_paint(look, kind, material, state, flags, stability)
		_shape(look, kind, material, state, roof)
		_looks[key] = look
	return _looks[key]


func _paint(look: Look, kind: int, material: int, state: int, flags: int, stability: int) -> void:
	var material_name: String = _materials[material].name
	var found := _art.find(kind, material, state, Art.Role.WHOLE)
	var is_burning := flags & WallwalkMeshes.BURNING != 0
	var tint := Color(0, 0, 0, 0)
	look.colour = WallwalkMeshes.material_colour(material_name)
	look.marks = Color(state, is_burning, _GRAINS.find(material_name.to_lower()) + 1, 0)
	look.override = _art.materials.get(material) if found.y < 0 else null
	if stability >= 0:
		look.colour = WallwalkMeshes.stability_colour(stability / 50.0)
		look.marks = Color(0, 0, 0, 0)
		tint = Color(WallwalkMeshes.stability_colour(ceili(stability / 5.0) / 10.0), 0.85)
	elif flags & WallwalkMeshes.PREDICTED:
		look.colour = look.colour.lightened(_PREDICTED.a)
		tint = _PREDICTED
	elif flags & WallwalkMeshes.SITE:
		look.colour = look.colour.lerp(Color(_SITE, 1.0), _SITE.a)
		tint = _SITE
	elif found.y < 0 and look.override == null and material != _own_material(kind):
		tint = Color(look.colour, 0.65)
	# Art that is made for a state shows it by itself.
	var key := [tint, state if found.z < 0 else 0, is_burning]
	if tint.a > 0.0 or key[1] > 0 or is_burning:
		if not _overlays.has(key):
			_overlays[key] = ShaderMaterial.new()
			_overlays[key].shader = _MARKS
			for index in key.size():
				_overlays[key].set_shader_parameter(["tint", "state", "is_burning"][index], key[index])
		look.overlay = _overlays[key]


func _shape(look: Look, kind: int, material: int, state: int, roof: int) -> void:
	var own := Art.Role.values().map(
		func(role: Art.Role) -> Resource: return _art.at(_art.find(kind, material, state, role))
	)
	var whole: Resource = own[Art.Role.WHOLE]
	look.is_sloped = roof >= 0 and whole == null and own[Art.Role.FAR] == null
	var cells := _cells_of(kind, roof if look.is_sloped else -1)
	var seen := Look.Seen.NEAR
	if own[Art.Role.FAR] != null:
		_add(look, own[Art.Role.FAR], Look.Seen.FAR, false)
	elif whole != null or own[Art.Role.LEAF] != null or look.override != null:
		seen = Look.Seen.ALWAYS
	else:
		_add_box(look, cells[0])
	look.scene = whole as PackedScene
	look.scene_seen = seen
	if not kinds[kind].door:
		if look.scene == null:
			_add(look, whole if whole != null else cells[0], seen, whole == null)
		return
	# With only one mesh, a door is all leaf.
	var is_framed: bool = own[Art.Role.LEAF] != null or whole == null
	var leaf: Mesh = (own[Art.Role.LEAF] if is_framed else whole) as Mesh
	look.leaf = (leaf if leaf != null else cells[2]).get_aabb()
	if is_framed and look.scene == null:
		_add(look, whole if whole != null else cells[1], seen, whole == null)
	if leaf != null or look.scene == null:
		_add(look, leaf if leaf != null else cells[2], seen, leaf == null).is_leaf = true


func _add(look: Look, mesh: Mesh, seen: Look.Seen, is_cells: bool) -> Look.Part:
	var part := Look.Part.new()
	part.mesh = mesh
	part.seen = seen
	part.is_plain = is_cells and look.override == null
	part.override = _plain if part.is_plain else look.override
	part.overlay = null if part.is_plain else look.overlay
	part.batch = _batches.get_or_add([mesh, part.override, part.overlay, seen], _batches.size())
	if mesh.get_surface_count() > 0:
		look.parts.append(part)
	return part


# From far off every kind is one box, so that a region takes one draw call.
func _add_box(look: Look, cells: Mesh) -> void:
	var box := cells.get_aabb()
	_add(look, _box, Look.Seen.FAR, true).local = Transform3D(Basis.from_scale(box.size), box.get_center())


func _own_material(kind: int) -> int:
	return WallwalkMeshes._index_of(_world, kinds[kind].material, true)


# The whole, and after it a door's frame and leaf.
func _cells_of(kind: int, roof: int) -> Array:
	var key := Vector2i(kind, roof)
	if not _cells.has(key):
		var kind_name: String = kinds[kind].name
		var whole := (
			WallwalkMeshes.piece(_world, kind_name)
			if roof < 0
			else WallwalkMeshes.roof(_world, kind_name, roof)
		)
		_cells[key] = [whole]
		if kinds[kind].door:
			_cells[key].append_array(WallwalkMeshes.door(_world, kind_name))
	return _cells[key]
