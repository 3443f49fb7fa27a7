@tool
extends VBoxContainer
## A kind's cells drawn over its mesh, with its error and the button that proposes cells.

const Preview := preload("kind_preview.gd")
const Widgets := preload("widgets.gd")

var _kind: WallwalkKind
var _preview := Preview.new()
var _verdict: Label
var _propose: Button
var _is_stale := true


func _init(kind: WallwalkKind) -> void:
	name = "WallwalkKindPanel"
	_kind = kind
	add_child(_preview)
	_verdict = Widgets.label(self, "Verdict")
	_propose = Widgets.button(self, "Propose cells from the mesh", _propose_cells)
	kind.changed.connect(_on_changed)


func _process(_delta: float) -> void:
	if not _is_stale:
		return
	_is_stale = false
	# Which materials there are is for its catalogue to say.
	var alone := WallwalkCatalogue.new()
	alone.includes_built_in = false
	alone.kinds = [_kind.duplicate()]
	alone.kinds[0].material = "wood"
	var file := alone._read()
	_preview.show_kind(_kind.fitted_mesh(), null if file.error else file.world)
	_propose.disabled = _kind.mesh == null
	var note := "" if _kind.cells else "Built in. A rule that is left at its default is the built-in one."
	Widgets.say(_verdict, alone.error() if file.error else note, file.error != "")


func _propose_cells() -> void:
	var cause: String = Widgets.record(
		"Propose cells", _kind, [&"cells", &"mesh_transform"], _kind.propose_cells
	)
	if cause:
		Widgets.say(_verdict, cause, true)


func _on_changed() -> void:
	_is_stale = true
