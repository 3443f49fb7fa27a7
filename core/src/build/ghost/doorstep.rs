//! Whether a floor can be stepped onto, and the piece that would mend it if not.
//!
//! Every answer comes from real steps in a world where the pieces stand, so it holds for any catalogue and body.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use super::outline::{axis_of, is_upper};
use crate::overlay::Shape;
use crate::pieces::{Blocks, Kind, KindId};
use crate::space::{ACROSS_UNITS, HEIGHT_UNITS, Point, Side, Tile, Turns, Voxel};
use crate::{BodyId, Direction, Mover, Place, Placement, Walker, World};

/// How high a floor may be over what is beside it for a doorstep to be offered, in metres.
pub const MAX_DOORSTEP_RISE: i32 = 2;
/// A floor that leads to this many places is taken to have a way to the ground.
const ROOMY: usize = 4096;
/// How many of the smallest kinds of stair are tried, and at how many of the nearest edges.
const KINDS_TRIED: usize = 4;
const EDGES_TRIED: usize = 16;

/// The top of some floors that stand in a world, and who is to step onto them.
pub(crate) struct Deck<'a> {
    tops: BTreeSet<Place>,
    body: BodyId,
    mover: &'a Mover,
}

/// Whether bodies are meant to stand on it, as they are not on a roof.
fn bears_bodies(kind: &Kind) -> bool {
    kind.blocks.contains(Blocks::MOVEMENT) && !kind.light
}

impl<'a> Deck<'a> {
    /// `None` unless these pieces, of kinds that the world has, are floors.
    pub(crate) fn of(world: &World, pieces: &[Placement], body: BodyId, mover: &'a Mover) -> Option<Self> {
        let kinds = world.catalogue().kinds();
        let floors = pieces
            .iter()
            .filter(|it| kinds[it.kind.index()].is_slab() && bears_bodies(&kinds[it.kind.index()]));
        let spans = floors.flat_map(|it| world.shapes.get(it.kind, it.turns).spans_at(it.origin));
        let tops = spans
            .filter(|(_, span)| span.is_filled())
            .map(|(tile, span)| Place::new(tile.x, tile.y, span.top()));
        Some(Self { tops: tops.collect(), body, mover }).filter(|deck| !deck.tops.is_empty())
    }

    /// Whether steps lead onto it from bare terrain. It walks backwards, since a drop goes only one way.
    pub(crate) fn can_be_reached(&self, world: &World) -> bool {
        let Ok(walker) = world.walker(self.body, self.mover) else { return false };
        let mut open: Vec<_> =
            self.tops.iter().copied().filter(|&top| walker.stand(top) == Ok(top)).collect();
        let mut seen: hashbrown::HashSet<_> = open.iter().copied().collect();
        let mut next = 0;
        while let Some(&to) = open.get(next) {
            for (from, is_built) in steps_to(walker, to) {
                if !is_built || seen.len() >= ROOMY {
                    return true;
                }
                open.extend(seen.insert(from).then_some(from));
            }
            next += 1;
        }
        false
    }

    /// Stairs of the catalogue with their highest step at its edge: the smallest kind first, and of those the nearest to
    /// a point. They are made as `like` is.
    pub(crate) fn doorsteps(&self, world: &World, like: Placement, near: Point) -> Vec<Placement> {
        let (edges, step) = (self.low_edges(world, near), world.bodies()[self.body.index()].built_step);
        let mut all = Vec::new();
        for kind in stairs(world) {
            for &(top, side) in &edges {
                let rising =
                    |turns| Some((turns, highest_step(world.shapes.get(kind, turns), side.opposite())?));
                let Some((turns, head)) = Turns::ALL.into_iter().find_map(rising) else { continue };
                let (tile, under) =
                    (top.tile().beside(side), (top.height - head.height).div_euclid(HEIGHT_UNITS));
                let meets = |z: &i32| (z * HEIGHT_UNITS + head.height - top.height).abs() <= step;
                let origins = (under..=under + 1)
                    .filter(meets)
                    .map(|z| Voxel::new(tile.x - head.x, tile.y - head.y, z));
                all.extend(origins.map(|origin| Placement { kind, origin, turns, id: None, ..like }));
            }
        }
        all
    }

    /// Its outer borders that have somewhere to stand not far below, nearest first.
    fn low_edges(&self, world: &World, near: Point) -> Vec<(Place, Side)> {
        let Ok(walker) = world.walker(self.body, self.mover) else { return Vec::new() };
        let is_low = |&(top, side): &(Place, Side)| {
            let mut beyond = walker.surfaces(top.tile().beside(side)).into_iter().flatten();
            let Tile { x, y } = top.tile().beside(side);
            !self.tops.contains(&Place { x, y, ..top })
                && beyond.any(|it| (1..=MAX_DOORSTEP_RISE * HEIGHT_UNITS).contains(&(top.height - it.height)))
        };
        let borders = self.tops.iter().flat_map(|&top| Side::ALL.map(|side| (top, side)));
        let mut edges: Vec<_> = borders.filter(is_low).collect();
        edges.sort_by_key(|&(top, side)| {
            let gap = |tile: i32, at: i32| {
                (i64::from(tile * ACROSS_UNITS + ACROSS_UNITS / 2) - i64::from(at)).pow(2)
            };
            let tile = top.tile().beside(side);
            gap(tile.x, near.x) + gap(tile.y, near.y)
        });
        edges.truncate(EDGES_TRIED);
        edges
    }
}

/// The places from which one step leads to this one, and whether each is built.
fn steps_to(walker: Walker<'_>, to: Place) -> impl Iterator<Item = (Place, bool)> {
    let ways = Side::ALL.map(Direction::from).into_iter().chain([Direction::Up, Direction::Down]);
    ways.flat_map(move |way| {
        let Tile { x, y } = to.tile().offset(-way.offset().0, -way.offset().1);
        let surfaces = walker.surfaces(Tile { x, y }).into_iter().flatten();
        let places = surfaces.map(move |surface| (Place::new(x, y, surface.height), surface.built));
        places.filter(move |&(from, _)| walker.step(from, way) == Ok(to))
    })
}

/// The smallest kinds that are only fills, and rise towards one side.
fn stairs(world: &World) -> Vec<KindId> {
    let kinds = world.catalogue().kinds().iter().zip((0..=u16::MAX).map(KindId::from_index));
    let is_stair = |&(kind, id): &(&Kind, KindId)| {
        let is_only_fills =
            || kind.cells(Turns::default()).iter().all(|cell| cell.fill > 0 && cell.edges() == 0);
        let rises = |side| highest_step(world.shapes.get(id, Turns::default()), side).is_some();
        bears_bodies(kind) && !kind.door && is_only_fills() && Side::ALL.into_iter().any(rises)
    };
    let mut stairs: Vec<_> = kinds.filter(is_stair).collect();
    stairs.sort_by_key(|(kind, _)| kind.cells(Turns::default()).len());
    stairs.into_iter().take(KINDS_TRIED).map(|(_, id)| id).collect()
}

/// A place on the last step of a shape, from its origin, if each of its rows is higher than the one before towards a
/// side, or as high, and the last is higher than the first.
fn highest_step(shape: &Shape, side: Side) -> Option<Place> {
    let ahead = |top: &Place| [top.x, top.y][axis_of(side)] * if is_upper(side) { 1 } else { -1 };
    let tops = shape.columns.iter().filter_map(|it| Some(Place::new(it.x, it.y, it.spans.last()?.top())));
    let mut tops: Vec<_> = tops.collect();
    tops.sort_by_key(|top| (ahead(top), top.height));
    let (first, last) = (*tops.first()?, *tops.last()?);
    let rises =
        tops.is_sorted_by_key(|top| top.height) && first.height < last.height && ahead(&first) < ahead(&last);
    rises.then_some(last)
}
