@tool
extends RefCounted
## One piece as it is drawn.

const Look := preload("look.gd")
const Region := preload("region.gd")

var id: int
var region: Region
var look: Look
## What it was last drawn from.
var numbers: PackedInt32Array
## Its origin, counted from zero.
var voxel: Vector3i
## Where it is in its region.
var where: Transform3D
## A roof's turn about its middle.
var spin := Transform3D.IDENTITY
## Whether it is a roof.
var is_roof := false
## Whether the rules have it open.
var is_open := false
## How far its leaf has swung, from 0 to 1.
var openness := 0.0
## The instance of its scene, if it has one.
var node: Node3D

var _leaf: Node3D
var _leaf_shut: Transform3D
# The materials that the scene came with, as [override, overlay].
var _own: Dictionary = {}


## Takes another look, or with null is no longer drawn. A scene stays for as long as the look has the same one.
func wear(next: Look) -> void:
	if look == next:
		return
	for part in look.parts if look != null else []:
		region.drop(id, part)
	var scene := next.scene if next != null else null
	var seen := next.scene_seen if next != null else Look.Seen.ALWAYS
	if (scene != null or node != null) and (look == null or look.scene != scene or look.scene_seen != seen):
		_instantiate(scene, seen)
	look = next
	for shown: Variant in _own if look != null else {}:
		if is_instance_valid(shown):
			shown.material_override = look.override if look.override != null else _own[shown][0]
			shown.material_overlay = look.overlay if look.overlay != null else _own[shown][1]


## Puts its parts and its scene where they now are.
func pose() -> void:
	var swing := look.swing(openness) if openness > 0.0 else Transform3D.IDENTITY
	# A shade of its own, by where it is, tells a piece from its neighbours.
	var colour := look.colour.darkened(0.015 * posmod(voxel.x * 3 + voxel.y * 7 + voxel.z * 11, 5))
	for part in look.parts:
		var placed := where * (swing if part.is_leaf else spin) * part.local
		region.batch_for(part).put(id, placed, colour if part.is_plain else Color.WHITE, look.marks)
	if not is_instance_valid(node):
		return
	var has_leaf := is_instance_valid(_leaf) or look.parts.any(func(it: Look.Part) -> bool: return it.is_leaf)
	node.transform = where if has_leaf else where * swing
	if is_instance_valid(_leaf):
		_leaf.transform = _leaf_shut * Transform3D(look.turn(openness))


func _instantiate(scene: PackedScene, seen: Look.Seen) -> void:
	if is_instance_valid(node):
		node.hide()
		node.queue_free()
	node = null
	_leaf = null
	_own = {}
	if scene == null:
		return
	# The scene's root keeps its own transform, under a node that is placed as a mesh would be.
	node = Node3D.new()
	node.transform = where
	node.add_child(scene.instantiate())
	node.get_child(0).set_meta(&"piece", id)
	_leaf = node.find_child("Leaf", true, false) as Node3D
	_leaf_shut = _leaf.transform if _leaf != null else Transform3D.IDENTITY
	for shown: GeometryInstance3D in node.find_children("*", "MeshInstance3D", true, false):
		_own[shown] = [shown.material_override, shown.material_overlay]
	region.layers[seen].add_child(node)
