//! What one mob can work out at once about the ground near it, with no search.

use alloc::vec;
use alloc::vec::Vec;
use core::cell::Cell;

use hashbrown::HashSet;

use super::Round;
use crate::path::{Costs, Factor, Goal, Present};
use crate::space::{ACROSS_UNITS, HEIGHT_UNITS};
use crate::zone::entities::means;
use crate::zone::roster::Member;
use crate::{Direction, Place, Walker, Zone};

pub(super) struct Scout<'a> {
    zone: &'a Zone,
    id: u64,
    pub member: &'a Member,
    walker: Walker<'a>,
    allowance: &'a Cell<u32>,
}

impl Round<'_> {
    #[inline]
    pub(super) fn scout(&self, id: u64) -> Option<Scout<'_>> {
        let (zone, member) = (&*self.zone, self.zone.roster.get(id)?);
        let walker = zone.world.walker(member.body, &member.mover).ok()?;
        Some(Scout { zone, id, member, walker, allowance: &self.allowance })
    }
}

/// The places that a [`Scout::flood`] has come to, each with the number of the one before.
pub(super) struct Flood(Vec<(Place, usize)>);

impl Flood {
    pub(super) fn last(&self) -> (usize, Place) {
        (self.0.len() - 1, self.0[self.0.len() - 1].0)
    }
}

impl<'a> Scout<'a> {
    #[inline]
    pub(super) fn walker(&self) -> &Walker<'a> {
        &self.walker
    }

    #[inline]
    pub(super) fn step(&self, from: Place, way: Direction) -> Option<Place> {
        self.allowance.set(self.allowance.get().saturating_sub(1));
        self.walker.step(from, way).ok()
    }

    pub(super) fn has_time(&self) -> bool {
        self.allowance.get() > 0
    }

    /// Where the step towards a place of a path leads, if it is allowed and leads there.
    #[inline]
    pub(super) fn step_to(&self, from: Place, next: Place) -> Option<Place> {
        self.walker.step(from, Direction::between(from, next)?).ok().filter(|&to| means(next, to))
    }

    #[inline]
    pub(super) fn in_the_way(&self, at: Place) -> Option<u64> {
        self.zone.roster.solids.in_the_way(self.id, self.member.bulk, at)
    }

    #[inline]
    pub(super) fn is_free(&self, at: Place) -> bool {
        self.in_the_way(at).is_none()
    }

    /// Whether a place costs no more than plain ground, or than another place.
    #[inline]
    pub(super) fn is_no_dearer(&self, costs: &Costs, at: Place, than: Place) -> bool {
        let price = costs.at(&self.walker, at);
        price <= Factor::PLAIN || price <= costs.at(&self.walker, than)
    }

    pub(super) fn present(&self, at: Place) -> Option<Present<'a>> {
        Present::new(&self.zone.world, self.walker, at)
    }

    /// Whether a path to a goal could end at a place.
    #[inline]
    pub(super) fn is_at(&self, at: Place, goal: Goal) -> bool {
        let range = if let Goal::Sight { range, .. } = goal { range / ACROSS_UNITS as u32 + 1 } else { 0 };
        let gap = goal.centre().map_or(0, |centre| centre.x.abs_diff(at.x).max(centre.y.abs_diff(at.y)));
        gap <= range + u32::from(self.member.bulk.width)
            && self.present(at).is_some_and(|here| here.is_at(goal))
    }

    /// The level steps that bring it as much nearer to a place as they are long, the straightest first.
    #[inline]
    pub(super) fn ways(from: Place, toward: Place) -> impl Iterator<Item = Direction> {
        let (x, y) = (toward.x - from.x, toward.y - from.y);
        let (long, short) = (x.abs().max(y.abs()), x.abs().min(y.abs()));
        let way = |x: i32, y: i32| {
            Direction::between(from, Place::new(from.x + x.signum(), from.y + y.signum(), from.height))
        };
        let side = (long > short).then(|| if x.abs() == long { way(x, 0) } else { way(0, y) });
        let diagonal = (short > 0).then(|| way(x, y));
        if 2 * short > long { [diagonal, side] } else { [side, diagonal] }.into_iter().flatten().flatten()
    }

    /// The way toward a place with no detour, over places that it `accepts`, as far as one where it `ends`.
    pub(super) fn line(
        &self,
        (from, toward): (Place, Place),
        accepts: impl Fn(Place) -> bool,
        ends: impl Fn(Place) -> bool,
    ) -> Option<Vec<Place>> {
        let (mut steps, mut at) = (Vec::with_capacity(tiles_between(from, toward).min(32) + 1), from);
        steps.push(at);
        while !ends(at) {
            at = Self::ways(at, toward).find_map(|way| self.step(at, way).filter(|&to| accepts(to)))?;
            steps.push(at);
        }
        Some(steps)
    }

    /// The way with no detour to a place itself.
    pub(super) fn line_to(&self, from: Place, to: Place) -> Option<Vec<Place>> {
        self.line((from, to), |_| true, |at| means(to, at))
    }

    /// Goes through up to `most` places that it `accepts`, the nearest first, until one of them `gives` something.
    pub(super) fn flood<T>(
        &self,
        most: usize,
        accepts: impl Fn(Place) -> bool,
        mut gives: impl FnMut(&Flood) -> Option<T>,
    ) -> Option<T> {
        use Direction::{Down, East, North, South, Up, West};
        let (mut flood, mut seen) = (Flood(vec![(self.member.at, 0)]), HashSet::new());
        let mut next = 0;
        while let Some(&(at, _)) = flood.0.get(next).filter(|_| flood.0.len() < most) {
            let ladders = if self.walker.stands(at.tile()).len() > 1 { 2 } else { 0 };
            for &way in &[North, East, South, West, Up, Down][..4 + ladders] {
                let is_new = |&to: &Place| to != self.member.at && accepts(to) && seen.insert(to);
                if let Some(to) = self.step(at, way).filter(is_new) {
                    flood.0.push((to, next));
                    if let found @ Some(_) = gives(&flood) {
                        return found;
                    }
                }
            }
            next += 1;
        }
        None
    }

    /// The way to one of a flood's places, with its corners cut.
    pub(super) fn route(&self, flood: &Flood, mut index: usize) -> Vec<Place> {
        let mut route = vec![flood.0[index].0];
        while index > 0 {
            let (here, before) = flood.0[index];
            let further = flood.0[before].1;
            index = if self.step_to(flood.0[further].0, here).is_some() { further } else { before };
            route.push(flood.0[index].0);
        }
        route.reverse();
        route
    }
}

/// The most tiles, or metres of height, that lie between two places along one axis.
#[inline]
pub(super) fn tiles_between(a: Place, b: Place) -> usize {
    let rise = a.height.abs_diff(b.height) / HEIGHT_UNITS as u32;
    a.x.abs_diff(b.x).max(a.y.abs_diff(b.y)).max(rise) as usize
}
