//! The demo castle, and the walled town that brings it to a wanted number of pieces.

mod layout;

use alloc::vec::Vec;
use core::fmt::Display;

pub(super) use layout::Layout;
use layout::{FIELD, PLOT, extent};

use super::{Ground, scatter};
use crate::build::blueprint::Works;
use crate::build::blueprint::shipped::{self, CASTLE, WALK};
use crate::build::blueprint::sketch::{FLOOR, Sketch, WOOD};
use crate::build::{Built, Site};
use crate::space::HEIGHT_UNITS;
use crate::{Catalogue, Error, PieceId, Place, Refusal, Side, Tile, Turns, Voxel, VoxelBox, World};

/// The most pieces in a demo castle.
pub const MAX_CASTLE_PIECES: usize = 2_000_000;

/// So many pieces are made up with crates rather than with a house beyond the plan.
const CRATES: usize = 180;
/// A castle this large has a town and its wall, and so every kind that a larger one has.
const TRIAL_PIECES: usize = 10_000;

/// What castle to build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CastleOptions {
    /// How many pieces; 2,000 by default. The castle alone has nearly that many, and is never cut down.
    pub pieces: usize,
    /// Chooses the houses; 1 by default.
    pub seed: u64,
    /// The middle of the courtyard; (0, 0) by default.
    pub centre: Tile,
    /// The owner of every piece, and so of the gates and the towers' doors; 1 by default.
    pub owner: u64,
}

impl Default for CastleOptions {
    fn default() -> Self {
        Self { pieces: 2000, seed: 1, centre: Tile::default(), owner: 1 }
    }
}

/// A castle that stands, and where things are in it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Castle {
    /// How many pieces were built.
    pub pieces: usize,
    /// The box round them.
    pub bounds: VoxelBox,
    /// The gates from the outermost to the keep's. They face south, and are closed and for the owner only.
    /// A body 2 m wide and 3 m tall fits through each.
    pub gates: Vec<PieceId>,
    /// The ground in front of the outermost gate.
    pub gate: Place,
    /// The middle of the keep's hall.
    pub goal: Place,
    /// The middle of the keep's roof.
    pub keep_top: Place,
    /// Open ground in the castle's courtyard.
    pub courtyard: Vec<Place>,
    /// Places on the wall walks, the castle's first.
    pub wall_walk: Vec<Place>,
    /// Dry, open ground in a ring round everything, nearest to the gate first.
    pub outside: Vec<Place>,
    /// A wooden wall of each building that has one.
    pub wooden: Vec<PieceId>,
}

pub(crate) fn check_size(pieces: usize) -> Result<usize, Error> {
    if pieces > MAX_CASTLE_PIECES {
        return Err(Error::limit(format_args!(
            "a castle of {pieces} pieces is past the limit of {MAX_CASTLE_PIECES}"
        )));
    }
    Ok(pieces)
}

/// Fails if the catalogue is why a castle was not built: it cannot build it even on the ground that is made for it.
pub(super) fn check_catalogue(catalogue: &Catalogue, options: &CastleOptions) -> Result<(), Error> {
    if catalogue.fingerprint() == crate::pieces::builtin::catalogue().fingerprint() {
        return Ok(());
    }
    let pieces = options.pieces.min(TRIAL_PIECES);
    let mut world = World::new(catalogue.clone());
    Ground::for_castle(options.seed, pieces).load(&mut world)?;
    let Err(cause) =
        Castle::raise(&mut world, &CastleOptions { pieces, centre: Tile::default(), ..*options })
    else {
        return Ok(());
    };
    let how: &dyn Display = match cause {
        Error::Refused(_) => &"its kinds or materials differ from them in shape or strength",
        _ => &cause,
    };
    Err(Error::invalid(format_args!(
        "this catalogue cannot build the castle, which needs the built-in kinds and materials: {how}"
    )))
}

impl Castle {
    /// Builds the castle on the ground that is loaded, all or nothing, from the built-in kinds.
    ///
    /// Refused as a [`Blueprint`](crate::build::Blueprint) is if the castle itself cannot stand there. Fails if
    /// the catalogue cannot build it, if the ground has no room for so many pieces, and past [`MAX_CASTLE_PIECES`].
    pub fn build(world: &mut World, options: &CastleOptions) -> Result<Self, Error> {
        Self::raise(world, options)
            .or_else(|cause| check_catalogue(world.catalogue(), options).and(Err(cause)))
    }

    /// [`build`](Self::build), without finding out whether a failure is the catalogue's.
    pub(super) fn raise(world: &mut World, options: &CastleOptions) -> Result<Self, Error> {
        let wanted = Layout::new(check_size(options.pieces)?, i32::MAX).reach;
        let room = room(world, options.centre.checked()?, wanted + 4 * FIELD);
        let layout = Layout::new(options.pieces, room);
        world.all_or_nothing(|world| {
            let before = world.piece_count();
            let site = Site::on_ground(options.centre).owned_by(options.owner);
            let inner = shipped::castle().place(world, &site)?;
            if layout.reach > room && options.pieces > CastleOptions::default().pieces {
                return Err(no_room(options));
            }
            let mut castle = Self {
                pieces: 0,
                bounds: VoxelBox::new(inner.origin, inner.origin),
                gates: Vec::new(),
                gate: inner.spots["gate"],
                goal: inner.spots["keep"],
                keep_top: inner.spots["top"],
                courtyard: Vec::new(),
                wall_walk: Vec::new(),
                outside: Vec::new(),
                wooden: Vec::new(),
            };
            castle.note_wall(world, &inner, CASTLE);
            if let Some(half) = layout.wall {
                let mut sketch = Sketch::default();
                sketch.ring_wall(half);
                let outer = sketch.finish("town wall", &[]).place(world, &site)?;
                castle.note_wall(world, &outer, half);
            }
            let total = before + options.pieces;
            castle.add_houses(world, options, &layout, room, total)?;
            castle.add_crates(world, options, total)?;
            castle.pieces = world.piece_count() - before;
            castle.find_open_ground(world, options.centre);
            Ok(castle)
        })
    }

    /// Takes in what a blueprint built.
    fn note(&mut self, world: &World, ids: &[PieceId]) {
        let catalogue = world.catalogue();
        let wooden_wall = (catalogue.kind_id("wall").ok(), catalogue.material_id(WOOD).ok());
        let mut last_wooden: Option<Voxel> = None;
        for piece in ids.iter().filter_map(|&id| world.piece(id)) {
            self.bounds = self.bounds.union(world.shapes.get(piece.kind, piece.turns).bounds(piece.origin));
            let is_apart = last_wooden.is_none_or(|last| (last.x - piece.origin.x).abs() > PLOT.0);
            if (Some(piece.kind), Some(piece.material)) == wooden_wall && is_apart {
                self.wooden.push(piece.id);
                last_wooden = Some(piece.origin);
            }
        }
    }

    /// Takes in a ring wall that lies outside all so far.
    fn note_wall(&mut self, world: &World, built: &Built, half: i32) {
        self.note(world, &built.pieces);
        let (gate, origin) = (world.catalogue().kind_id("gate").ok(), built.origin);
        let is_gate = |id: &PieceId| world.piece(*id).map(|piece| piece.kind) == gate;
        self.gates.splice(..0, built.pieces.iter().copied().filter(is_gate));
        self.gate = built.entrances.iter().copied().min_by_key(|place| place.y).unwrap_or(self.gate);
        let height = (origin.z + WALK) * HEIGHT_UNITS + FLOOR;
        let walk = ring(origin.tile(), half - 1, 3).map(|tile| Place::new(tile.x, tile.y, height));
        let is_open = |place: &Place| {
            world.grid.cells(place.tile()).iter().all(|span| span.edge() != 0 || span.top() <= height)
        };
        self.wall_walk.extend(walk.filter(is_open));
    }

    /// Builds houses from the middle outwards for as long as one fits within `total` pieces.
    fn add_houses(
        &mut self,
        world: &mut World,
        options: &CastleOptions,
        layout: &Layout,
        room: i32,
        total: usize,
    ) -> Result<(), Error> {
        let houses = layout.houses();
        let smallest = (0..houses.len()).min_by_key(|&index| houses[index].1.piece_count()).unwrap_or(0);
        let mut plots = layout.plots(room - FIELD);
        plots.sort_by_key(|&corner| (extent(corner).1, corner));
        for corner in plots {
            let luck = scatter(options.seed, corner.x, corner.y) as usize;
            let left = total.saturating_sub(world.piece_count());
            if left <= CRATES && extent(corner).1 > layout.reach - FIELD {
                break;
            }
            let choices = [luck % houses.len(), smallest].map(|index| &houses[index]);
            let Some((house, blueprint)) = choices.into_iter().find(|(_, plan)| plan.piece_count() < left)
            else {
                break;
            };
            let slack = (
                (luck >> 8) as i32 % (PLOT.0 - house.width + 1),
                (luck >> 16) as i32 % (PLOT.1 - house.depth + 1),
            );
            let tile = options.centre.offset(corner.x + slack.0, corner.y + slack.1);
            let site = match luck >> 28 & 3 {
                0 => Site::on_ground(tile.offset(house.width - 1, house.depth - 1)).turned(Turns::new(2)),
                _ => Site::on_ground(tile),
            };
            let built = world.add_or_nothing(|world| {
                let built = blueprint.place(world, &site.owned_by(options.owner))?;
                if built.pieces.len() > left { Err(Error::Refused(Refusal::Taken)) } else { Ok(built) }
            });
            match built {
                Ok(built) => self.note(world, &built.pieces),
                // A plot on a cliff stays empty.
                Err(Error::Refused(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Stacks crates behind the keep until the world has `total` pieces.
    fn add_crates(&mut self, world: &mut World, options: &CastleOptions, total: usize) -> Result<(), Error> {
        let (left, mut sketch) = (total.saturating_sub(world.piece_count()), Sketch::default());
        let yard = (6..16).flat_map(|x| [x, -1 - x]).flat_map(|x| (8..16).map(move |y| (x, y)));
        let stacks = yard.filter(|(x, y)| x % 3 != 0 && y % 3 != 0).map(|(x, y)| options.centre.offset(x, y));
        let stacks: Vec<Place> = stacks.filter_map(|tile| open_ground(world, tile)).collect();
        // On level ground the castle needs no footings, so more is left to the crates.
        let high = left.div_ceil(stacks.len().max(1)).clamp(3, 6) as i32;
        for ground in stacks {
            let z = ground.height.div_euclid(HEIGHT_UNITS);
            (z..z + high).for_each(|z| sketch.stand("block", ground.tile(), z, WOOD));
        }
        if sketch.parts.len() < left {
            return Err(no_room(options));
        }
        sketch.parts.truncate(left);
        let mut works = Works::new(world, Some(options.owner), false);
        works.draw(&sketch)?;
        works.verdict()?;
        let ids = works.ids;
        self.note(world, &ids);
        Ok(())
    }

    fn find_open_ground(&mut self, world: &World, centre: Tile) {
        // With room for a 2-wide body.
        let open = |tile: Tile| {
            let [own, others @ ..] =
                crate::build::blueprint::sketch::square(tile).map(|tile| open_ground(world, tile));
            own.filter(|_| others.iter().all(Option::is_some))
        };
        let yard = (-14..-5).step_by(2).flat_map(|y| (-14..14).step_by(2).map(move |x| centre.offset(x, y)));
        self.courtyard = yard.filter_map(open).collect();
        let VoxelBox { min, max } = self.bounds;
        let built = (centre.x - min.x).max(centre.y - min.y).max(max.x - centre.x).max(max.y - centre.y);
        self.outside = ring(centre, built + FIELD / 2, 2).filter_map(open).collect();
        let gate = self.gate;
        self.outside.sort_by_key(|place| (place.x - gate.x).abs() + (place.y - gate.y).abs());
    }
}

fn no_room(options: &CastleOptions) -> Error {
    Error::invalid(format_args!(
        "the loaded ground round ({}, {}) has no room for a castle of {} pieces",
        options.centre.x, options.centre.y, options.pieces
    ))
}

/// Every `step`th tile of the outermost ones in `-half..half` about a centre.
fn ring(centre: Tile, half: i32, step: usize) -> impl Iterator<Item = Tile> {
    [Side::South, Side::East, Side::North, Side::West].into_iter().flat_map(move |side| {
        (-half..half - 1).step_by(step).map(move |at| match side {
            Side::South => centre.offset(at, -half),
            Side::East => centre.offset(half - 1, at),
            Side::North => centre.offset(-1 - at, half - 1),
            Side::West => centre.offset(-half, -1 - at),
        })
    })
}

/// Half the length of the largest loaded square about a centre, up to `most`.
fn room(world: &World, centre: Tile, most: i32) -> i32 {
    (1..=most).take_while(|&half| ring(centre, half, 1).all(|tile| world.is_loaded(tile))).count() as i32
}

/// The top of a column that is dry and has nothing built in it.
fn open_ground(world: &World, tile: Tile) -> Option<Place> {
    let top = world.grid.terrain(tile).iter().rfind(|run| run.matter != crate::terrain::Matter::Air)?;
    (top.is_solid() && world.grid.cells(tile).is_empty()).then(|| Place::new(tile.x, tile.y, top.top()))
}
