class_name WallwalkElements
extends WallwalkFacet
## Water, shelter and fire: [member WallwalkWorld.elements].
