//! Making a blueprint of what stands in a box.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::sketch::Part;
use super::{Blueprint, check_size, floor_above};
use crate::overlay::Span;
use crate::space::HEIGHT_UNITS;
use crate::terrain::{Matter, runs};
use crate::{Error, Piece, Tile, VoxelBox, World};

impl Blueprint {
    /// The pieces with a cell in a box, with their materials and the state of their doors.
    ///
    /// The origin is the box's least x and y, at the level where the pieces meet the ground. Fails if the box holds
    /// no piece or more than [`MAX_BLUEPRINT_PIECES`](super::MAX_BLUEPRINT_PIECES), and past the world's limits.
    pub fn capture(world: &World, name: &str, area: VoxelBox) -> Result<Self, Error> {
        let (area, catalogue) = (area.checked()?, world.catalogue());
        let ids = world.pieces_in(area)?;
        check_size(ids.len())?;
        let pieces: Vec<_> = ids.into_iter().filter_map(|id| world.piece(id)).collect();
        let ground_floor = ground_floor(world, &pieces);
        let parts = pieces.iter().map(|piece| Part {
            kind: catalogue.kinds()[piece.kind.index()].name.clone().into(),
            at: piece.origin.offset(-area.min.x, -area.min.y, -ground_floor),
            turns: piece.turns,
            material: Some(catalogue.materials()[piece.material.index()].name.clone()),
            door: piece.door.unwrap_or_default(),
        });
        Ok(Self { name: name.trim().into(), parts: parts.collect(), spots: BTreeMap::new() })
    }
}

/// The layer that is to lie on level ground. Only what makes up for a slope comes to be under it: neither a room, nor
/// the legs of a tower or a bridge.
fn ground_floor(world: &World, pieces: &[Piece]) -> i32 {
    let spans =
        || pieces.iter().flat_map(|piece| world.shapes.get(piece.kind, piece.turns).spans_at(piece.origin));
    let grounds = || spans().filter_map(|(tile, span)| ground_met(world, tile, span));
    let lowest_cell = spans().map(|(_, span)| span.first()).min().unwrap_or(0);
    let foot = grounds().map(|(solid, _)| floor_above(solid)).min().unwrap_or(lowest_cell).max(lowest_cell);

    let walls = || spans().map(|(_, span)| span).filter(|span| span.edge() != 0);
    let lowest_wall = walls().map(Span::first).min();
    let highest_ground = grounds().map(|(_, surface)| floor_above(surface)).max();
    let Some(level) = lowest_wall.zip(highest_ground).map(|(wall, ground)| wall.min(ground)) else {
        return foot;
    };
    let has_door = walls().any(|wall| wall.is_door() && wall.first() == level);
    let is_on_legs = spans().any(|(tile, span)| {
        span.is_filled() && span.first() <= level && has_room_under(world, tile, span.first())
    });
    if is_on_legs && !has_door { foot } else { level.max(foot) }
}

/// The top of the solid terrain that a span is in or on, and that of any water or lava over it.
fn ground_met(world: &World, tile: Tile, span: Span) -> Option<(i32, i32)> {
    let terrain = world.grid.terrain(tile);
    let solid = runs::within(terrain, span.first() - 1, span.last()).find(|run| run.is_solid())?;
    let over = runs::within(terrain, solid.last() + 1, solid.last() + 1).next();
    let liquid = over.filter(|run| matches!(run.matter, Matter::Water | Matter::Lava));
    Some((solid.top(), liquid.unwrap_or(solid).top()))
}

/// Whether the voxel below this one has neither ground nor a fill in it.
fn has_room_under(world: &World, tile: Tile, z: i32) -> bool {
    super::footings::Ground::under(world, tile, z).is_some_and(|ground| ground.top <= (z - 1) * HEIGHT_UNITS)
}
