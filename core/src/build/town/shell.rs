//! The pieces of one building: walls, floors, stairs and roof, and the pillars that they turn out to need.

use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Reverse;

use hashbrown::HashSet;

use super::interior::{Climb, Interior};
use super::plot::Plot;
use super::streets::{Entrance, Streets};
use super::table::Row;
use super::{Building, Stop, TownOptions, Unbuilt};
use crate::build::blueprint::sketch::{Panel, STONE, STOREY, Sketch, Tiles, WOOD, next, stairwell};
use crate::build::blueprint::{Cast, Works};
use crate::names;
use crate::overlay::{Flags, Record, span};
use crate::pieces::builtin;
use crate::{BodyId, Catalogue, Direction, Error, FULL_STABILITY, Mover, Place, Side, Tile, VoxelBox, World};

/// Metres of blank wall between two windows.
const PIER: i32 = 2;
/// A roof is made flatter rather than given a pillar for fewer tiles than this.
const TILES_A_PILLAR: usize = 20;
/// How far from a piece that falls each try at a pillar looks, in tiles.
const TRIES: [i32; 6] = [4, 2, 1, 1, 2, 3];
/// The furthest that a pillar is counted on to carry, in tiles.
const LONGEST_SPAN: i32 = 5;

/// Fails unless the catalogue can make the built-in kinds that towns are drawn with.
pub(super) fn check_kinds(catalogue: &Catalogue) -> Result<(), Error> {
    let parts = builtin::catalogue().kinds().iter().map(|kind| kind.name.as_str());
    parts.filter(|part| !["gate", "beam", "ramp"].contains(part)).try_for_each(|part| {
        Cast::new(catalogue).check(part).map_err(|cause| Error::invalid(format_args!("for a town, {cause}")))
    })
}

/// The names of a building's materials.
pub(super) struct Materials {
    wall: String,
    roof: String,
    floor: String,
    /// For pillars where the wall's own cannot carry the building.
    stone: Option<String>,
}

impl Materials {
    pub(super) fn of(row: &Row, options: &TownOptions, catalogue: &Catalogue) -> Result<Self, Error> {
        const USUAL: [(&str, &str); 4] =
            [("timber", WOOD), ("plaster", WOOD), ("tile", STONE), ("floor", WOOD)];
        let chosen = || options.materials.iter().map(|(word, material)| (word.as_str(), material.as_str()));
        let own =
            || catalogue.materials().iter().map(|material| (material.name.as_str(), material.name.as_str()));
        let material = |column: &str, word: &str| {
            let words = || chosen().chain(USUAL).chain(own());
            match words().find(|(known, _)| names::same(known, word)) {
                Some((_, material)) => catalogue.material_id(material).map(|_| String::from(material)),
                None => Err(names::unknown(
                    column,
                    word,
                    words().map(|(word, _)| word).filter(|&word| word != "floor"),
                )),
            }
        };
        Ok(Self {
            wall: material("wall", &row.wall)?,
            roof: material("roof", &row.roof)?,
            floor: material("floor", "floor")?,
            stone: material("wall", STONE).ok(),
        })
    }
}

/// All that is decided about a building before its first piece.
pub(super) struct Design<'a> {
    pub plot: &'a Plot<'a>,
    pub entrance: &'a Entrance,
    pub interior: Interior,
    pub materials: &'a Materials,
    pub options: &'a TownOptions,
}

impl Design<'_> {
    /// Builds it with the steepest roof that stands.
    pub(super) fn build(&self, world: &mut World, streets: &Streets) -> Result<Building, Stop> {
        let Materials { wall, stone, .. } = self.materials;
        let (mut body, tiers) = (Sketch::default(), self.plot.tiers());
        self.floors(&mut body);
        self.walls(&mut body, world, streets);
        for pillars in [wall].into_iter().chain(stone.iter().filter(|stone| !names::same(stone, wall))) {
            for count in (0..=tiers.len()).rev() {
                match world.add_or_nothing(|world| self.attempt(world, &body, &tiers[..count], pillars)) {
                    Err(Stop::Unbuilt(Unbuilt::Weak)) => {}
                    outcome => return outcome,
                }
            }
        }
        Err(Unbuilt::Weak.into())
    }

    fn attempt(
        &self,
        world: &mut World,
        body: &Sketch,
        tiers: &[Tiles],
        pillars: &str,
    ) -> Result<Building, Stop> {
        let span = self.span(world.catalogue(), pillars, tiers.len()).ok_or(Unbuilt::Weak)?;
        let (plot, mut roof) = (self.plot, Sketch::default());
        let materials = [self.materials.roof.as_str(), self.rafters(world.catalogue())];
        roof.roof(plot.tiles.clone(), plot.lattice, tiers, plot.storey(plot.row.storeys), materials);
        let mut works = Works::new(world, self.options.owner, self.options.protected);
        works.draw(body)?;
        works.underpin(plot.z)?;
        works.build_flight(&self.entrance.flight)?;
        works.draw(&roof)?;
        let most = if tiers.is_empty() { usize::MAX } else { plot.tiles.len() / TILES_A_PILLAR };
        let interior = self.prop_up(&mut works, pillars, span, most)?;
        works.verdict().map_err(|_| Unbuilt::Weak)?;

        let door =
            works.records().find(|piece| piece.is(Flags::DOOR) && bounds(works.world, piece).min.z == plot.z);
        let door = door.filter(|_| self.can_enter(works.world)).ok_or(Unbuilt::NoStreet)?.id;
        Ok(Building {
            street: self.entrance.flight.foot,
            storeys: interior.places(plot),
            door,
            pieces: works.ids,
            tiles: plot.tiles.iter().copied().collect(),
        })
    }

    /// About how far a pillar carries the roof, in tiles; `None` if not even what is right above it.
    fn span(&self, catalogue: &Catalogue, pillars: &str, tiers: usize) -> Option<i32> {
        let material = |name| catalogue.material(catalogue.material_id(name).ok()?).ok();
        let (pillars, rafters, roof) =
            (material(pillars)?, material(self.rafters(catalogue))?, material(&self.materials.roof)?);
        let stack = [(pillars, self.plot.row.storeys - 1), (rafters, tiers), (roof, 1)];
        let lost: usize =
            stack.iter().map(|(material, count)| usize::from(material.vertical_loss) * count).sum();
        let spare = usize::from(FULL_STABILITY).checked_sub(lost + usize::from(roof.min_stability))?;
        let pieces = spare / usize::from(roof.horizontal_loss.max(1));
        Some((2 * pieces as i32 + 1).min(LONGEST_SPAN))
    }

    /// What the hidden layers of the roof are made of: whichever carries a stack further.
    fn rafters(&self, catalogue: &Catalogue) -> &str {
        let loss = |name: &&str| {
            catalogue.material_id(name).and_then(|id| catalogue.material(id)).map_or(0, |it| it.vertical_loss)
        };
        core::cmp::min_by_key(self.materials.roof.as_str(), self.materials.floor.as_str(), loss)
    }

    fn floors(&self, sketch: &mut Sketch) {
        let (plot, Materials { wall, floor, .. }) = (self.plot, self.materials);
        sketch.floor(plot.tiles.clone(), plot.lattice, plot.z, wall);
        for (storey, &climb) in self.interior.climbs.iter().enumerate() {
            let (z, mut tiles) = (plot.storey(storey), plot.tiles.clone());
            match climb {
                Climb::Stairs(foot, up) => {
                    sketch.put("stairs", foot, z, up, floor);
                    stairwell(foot, up).for_each(|tile| _ = tiles.remove(&tile));
                }
                Climb::Ladder(tile) => {
                    sketch.stand("ladder", tile, z, floor);
                    sketch.stand("hatch", tile, z + STOREY, floor);
                    tiles.remove(&tile);
                }
            }
            sketch.floor(tiles, plot.lattice, z + STOREY, floor);
        }
    }

    fn walls(&self, sketch: &mut Sketch, world: &World, streets: &Streets) {
        let (plot, material) = (self.plot, self.materials.wall.as_str());
        for side in Side::ALL {
            let mut borders: Vec<Tile> =
                plot.tiles.iter().copied().filter(|tile| !plot.tiles.contains(&tile.beside(side))).collect();
            borders.sort_by_key(|tile| if matches!(side, Side::East | Side::West) { tile.y } else { tile.x });
            for z in (0..plot.row.storeys).map(|storey| plot.storey(storey)) {
                let mut open: Tiles = borders.iter().copied().collect();
                if (z, side) == (plot.z, self.entrance.side) {
                    open.remove(&self.entrance.tile);
                    sketch.face("door", Panel::narrow(self.entrance.tile, side), z, &self.materials.floor);
                }
                // Which metres a neighbour's wall holds already, and whether there is a neighbour.
                let state = |tile: Tile| {
                    let is_held =
                        |z| span::within(world.grid.cells(tile), z, z).any(|span| span.edge() == side.bit());
                    ([z, z + 1, z + 2].map(is_held), streets.is_plot(tile.beside(side)))
                };
                let mut blank = PIER / 2;
                for &tile in &borders {
                    if !open.remove(&tile) {
                        continue;
                    }
                    let (own @ (held, is_shared), other) = (state(tile), next(tile, side, 1));
                    let panel = Panel { tile, side, wide: state(other) == own && open.remove(&other) };
                    if blank >= PIER && !is_shared && held == [false; 3] {
                        sketch.window(panel, z, material);
                        blank = 0;
                        continue;
                    }
                    blank += 1 + i32::from(panel.wide);
                    let mut low = z;
                    for stretch in held.chunk_by(|a, b| a == b) {
                        let high = low + stretch.len() as i32;
                        if !stretch[0] {
                            sketch.wall(panel, low..high, false, material);
                        }
                        low = high;
                    }
                }
            }
        }
    }

    /// Adds pillars through every storey for as long as something would fall, but no more than `most`.
    fn prop_up(
        &self,
        works: &mut Works<'_>,
        material: &str,
        span: i32,
        most: usize,
    ) -> Result<Interior, Stop> {
        let mut interior = self.interior.clone();
        works.world.settle_now();
        let doomed = works.records().filter(|piece| piece.told_stability() == 0);
        // A game's own kind may have its origin outside its cells.
        let tile_of = |piece: &Record| {
            let (VoxelBox { min, max }, origin) = (bounds(works.world, piece), piece.origin);
            Tile::new(origin.x.clamp(min.x, max.x), origin.y.clamp(min.y, max.y))
        };
        let mut doomed: Vec<_> = doomed.map(|piece| (tile_of(piece), piece.id)).collect();
        doomed.sort_unstable();
        let mut count = 0;
        while let Some(&first) = doomed.first() {
            let mut tries = TRIES.into_iter();
            while doomed.first() == Some(&first) {
                let reach = tries.next().filter(|_| count < most).ok_or(Unbuilt::Weak)?.min(span);
                // The list is sorted by x, so its head holds all that a pillar near the first could carry.
                let near = doomed
                    .iter()
                    .map(|&(tile, _)| tile)
                    .take_while(|tile| tile.x <= first.0.x + reach + span);
                let near: HashSet<Tile> = near.collect();
                let spots = around(first.0, reach)
                    .filter(|&tile| self.plot.tiles.contains(&tile) && interior.takes_pillar(tile));
                let carried =
                    |tile: &Tile| Reverse(around(*tile, span).filter(|tile| near.contains(tile)).count());
                let Some(tile) = spots.min_by_key(carried) else { continue };

                let mut pillar = Sketch::default();
                (0..self.plot.row.storeys)
                    .for_each(|storey| pillar.stand("pillar", tile, self.plot.storey(storey), material));
                works.draw(&pillar)?;
                works.world.settle_now();
                interior.add_pillar(tile);
                count += 1;
                let records = &works.world.records;
                doomed.retain(|&(_, id)| {
                    records.find(id).is_some_and(|slot| records.get(slot).told_stability() == 0)
                });
            }
        }
        Ok(interior)
    }

    /// Walks up the doorsteps, which lava or an overhang may have spoilt.
    fn can_enter(&self, world: &World) -> bool {
        let Entrance { tile, flight, .. } = self.entrance;
        let mut way =
            flight.steps.iter().rev().copied().chain([Place::new(tile.x, tile.y, self.plot.floor(0))]);
        let step = |from, to| {
            world
                .step(BodyId::DEFAULT, Mover::ANYONE, from, Direction::between(from, to)?)
                .ok()
                .filter(|&at| at == to)
        };
        way.try_fold(flight.foot, step).is_some()
    }
}

fn bounds(world: &World, piece: &Record) -> VoxelBox {
    world.shapes.of(piece).bounds(piece.origin)
}

/// The tiles within so many side steps.
fn around(centre: Tile, reach: i32) -> impl Iterator<Item = Tile> {
    (-reach..=reach).flat_map(move |x| (x.abs() - reach..=reach - x.abs()).map(move |y| centre.offset(x, y)))
}
