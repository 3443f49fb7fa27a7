@tool
@icon("../icons/material.svg")
class_name WallwalkMaterial
extends Resource
## What pieces are made of, in a [WallwalkCatalogue]: how strong it is, how far it carries and whether it burns.

## It matches in any letter case, with [code]-[/code] and [code]_[/code] alike.
@export var name := "":
	set(value):
		name = value
		resource_name = value
		emit_changed()
## A piece's full HP is its kind's times this.
@export_range(0.000001, 1000.0, 0.000001, "exp") var toughness := 1.0:
	set(value):
		toughness = value
		emit_changed()
## The stability lost when held from above or below.
@export_range(0.0, 1.0, 0.001) var vertical_loss := 0.125:
	set(value):
		vertical_loss = value
		emit_changed()
## The stability lost when held from the side.
@export_range(0.0, 1.0, 0.001) var horizontal_loss := 0.2:
	set(value):
		horizontal_loss = value
		emit_changed()
## Below this stability a piece cannot be placed, and falls.
@export_range(0.0, 1.0, 0.001) var min_stability := 0.1:
	set(value):
		min_stability = value
		emit_changed()
## The HP lost to fire every 20th tick. At 0 it cannot burn.
@export_range(0, 1000, 1, "or_greater") var burn_rate := 0:
	set(value):
		burn_rate = value
		emit_changed()


# The name is stored once.
func _validate_property(property: Dictionary) -> void:
	if property.name == "resource_name":
		property.usage = PROPERTY_USAGE_NONE


static func _from_entry(entry: Dictionary) -> WallwalkMaterial:
	var material := WallwalkMaterial.new()
	for key: String in entry:
		material.set(key.replace("-", "_"), entry[key])
	return material


func _to_entry() -> Dictionary:
	return {
		"name": name,
		"toughness": toughness,
		"vertical-loss": vertical_loss,
		"horizontal-loss": horizontal_loss,
		"min-stability": min_stability,
		"burn-rate": burn_rate,
	}
