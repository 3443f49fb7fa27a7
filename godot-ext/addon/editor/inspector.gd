@tool
extends EditorInspectorPlugin
## Puts a panel above the properties of a catalogue or a kind.

const CataloguePanel := preload("catalogue_panel.gd")
const KindPanel := preload("kind_panel.gd")


func _can_handle(object: Object) -> bool:
	return (object is WallwalkCatalogue or object is WallwalkKind) and object.get_script().is_tool()


func _parse_begin(object: Object) -> void:
	if object is WallwalkKind:
		add_custom_control(KindPanel.new(object))
	else:
		add_custom_control(CataloguePanel.new(object))
