@tool
extends VBoxContainer
## A catalogue's error or its fingerprint, and its ways to and from files.

const Widgets := preload("widgets.gd")
const _PROPERTIES: Array[StringName] = [&"includes_built_in", &"kinds", &"materials"]

var _catalogue: WallwalkCatalogue
var _verdict: Label
var _is_stale := true


func _init(catalogue: WallwalkCatalogue) -> void:
	name = "WallwalkCataloguePanel"
	_catalogue = catalogue
	_verdict = Widgets.label(self, "Verdict")
	var row := HFlowContainer.new()
	add_child(row)
	var built_in := MenuButton.new()
	built_in.name = "BuiltIn"
	built_in.text = "Add built-in kind"
	built_in.tooltip_text = "List a built-in kind, to give it a mesh or data."
	built_in.flat = false
	built_in.size_flags_horizontal = SIZE_EXPAND_FILL
	var names: Array = WallwalkCatalogue.CatalogueFile.built_in().pieces.keys()
	for kind: String in names:
		built_in.get_popup().add_item(kind)
	built_in.get_popup().index_pressed.connect(func(index: int) -> void: _add_built_in(names[index]))
	row.add_child(built_in)
	for asked: Array in [
		["Add MeshLibrary…", "*.tres, *.res, *.meshlib", false, _add_library],
		["Read file…", "*.yml, *.yaml, *.json", false, _read],
		["Write file…", "*.json", true, _write],
	]:
		Widgets.button(row, asked[0], _ask.bindv(asked))
	catalogue.changed.connect(_on_changed)


func _process(_delta: float) -> void:
	if _is_stale:
		_is_stale = false
		var error := _catalogue.error()
		Widgets.say(_verdict, error if error else "Fingerprint " + _catalogue.fingerprint(), error != "")


func _ask(title: String, filter: String, saves: bool, chosen: Callable) -> void:
	Widgets.ask_for_file(self, title.trim_suffix("…"), filter, saves, chosen)


func _add_built_in(kind: String) -> void:
	if _catalogue.kind(kind) != null:
		_complain("`%s` is listed already" % kind)
		return
	var kinds := _catalogue.kinds.duplicate()
	kinds.append(WallwalkKind.new())
	kinds[-1].name = kind
	Widgets.record("Add " + kind, _catalogue, _PROPERTIES, _catalogue.set.bind(&"kinds", kinds))


func _add_library(path: String) -> void:
	var library := load(path) as MeshLibrary
	if library == null:
		_complain("%s is not a MeshLibrary" % path)
		return
	var change := _catalogue.add_kinds_from.bind(library)
	var left_out: PackedStringArray = Widgets.record("Add kinds", _catalogue, _PROPERTIES, change)
	_complain("Left out:\n" + "\n".join(left_out) if left_out else "")


func _read(path: String) -> void:
	_complain(
		Widgets.record("Read " + path.get_file(), _catalogue, _PROPERTIES, _catalogue.read_file.bind(path))
	)


func _write(path: String) -> void:
	_complain(_catalogue.write_file(path))
	EditorInterface.get_resource_filesystem().update_file(path)


# It stays until the catalogue next changes.
func _complain(cause: String) -> void:
	if cause:
		_is_stale = false
		Widgets.say(_verdict, cause, true)


func _on_changed() -> void:
	_is_stale = true
