class_name WallwalkZone
extends WallwalkFacet
## Entities, their orders, and claims: [member WallwalkWorld.zone].
##
## An entity is a body at a place, under the game's own id. The zone checks its steps, keeps pieces out of it,
## and re-grounds it when it loses its footing.
