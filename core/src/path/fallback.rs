//! Lesser goals for when the real one cannot be reached, best first: a fill to dig through, a piece that holds
//! the goal up, and the nearest place.

use alloc::vec;
use alloc::vec::Vec;

use hashbrown::HashSet;

use super::dig::Dig;
use super::flood::Flood;
use super::goal::Target;
use super::graph::Graph;
use super::region::{Nearest, Region};
use super::rules::{Rules, SurfaceKey};
use crate::overlay::{Flags, Slot};
use crate::walk::Spiral;
use crate::{PieceId, Place};

/// The most pieces looked at for one that holds the goal up.
const MAX_HOLDERS: usize = 4096;
/// How far from the goal the nearest place is looked for. Past it there may be nothing but unloaded land.
const SPIRAL_RADIUS: i32 = 256;

/// What the races so far have shown.
pub(super) struct Known<'a> {
    pub graph: &'a Graph,
    /// Cannot be reached. Of no use once there is an `inside`, since its last flood was cut short.
    pub outside: &'a Flood,
    /// All that can be reached.
    pub inside: Option<&'a Region>,
}

impl Known<'_> {
    pub(super) fn rules_out(&self, spot: SurfaceKey) -> bool {
        match self.inside {
            Some(inside) => !inside.holds(spot),
            None => self.outside.holds(self.graph, spot),
        }
    }
}

pub(super) enum Offer {
    /// One unit of work was done; ask again.
    Later,
    /// A page of a region was looked through; ask again.
    AfterPage,
    /// A goal to try, and the piece to attack from there.
    Goal(Target, Option<PieceId>),
    /// Nothing near the goal can be reached; ask again once all that can be has been noted.
    Survey,
    Nothing,
}

#[derive(Clone, Debug)]
pub(super) struct Fallback {
    start: Place,
    goal: Target,
    dig: Option<Dig>,
    holders: Option<Holders>,
    spiral: Option<Spiral>,
    nearest: Option<Nearest>,
}

impl Fallback {
    pub(super) fn new(rules: &Rules<'_>, start: Place, goal: Target, partial: bool) -> Self {
        Self {
            start,
            goal,
            dig: rules.breaks().then(|| Dig::new(start, goal)),
            holders: rules.breaks().then(|| Holders::new(rules, goal.centre)),
            spiral: partial.then(|| Spiral::new(goal.centre, start, i32::MAX)),
            nearest: None,
        }
    }

    /// Whether its next offer comes from the search for a tunnel, whose work is far slower than any other.
    pub(super) fn is_digging(&self) -> bool {
        self.dig.is_some()
    }

    pub(super) fn next(&mut self, rules: &Rules<'_>, known: &Known<'_>) -> Offer {
        if let Some(dig) = &mut self.dig {
            match dig.next(rules, known) {
                Offer::Nothing => self.dig = None,
                offer => return offer,
            }
        }
        if let Some(holders) = &mut self.holders {
            match holders.next(rules, known) {
                Offer::Nothing => self.holders = None,
                offer => return offer,
            }
        }
        let Some(spiral) = &mut self.spiral else { return Offer::Nothing };
        if let Some(inside) = known.inside {
            let nearest =
                self.nearest.get_or_insert_with(|| Nearest::new(inside, self.goal.centre, self.start));
            if nearest.advance(rules, inside) {
                return Offer::AfterPage;
            }
            self.spiral = None;
            return Offer::Goal(Target::place(rules, nearest.best), None);
        }
        let Some(place) = spiral.pop() else {
            if spiral.ring() > SPIRAL_RADIUS {
                return Offer::Survey;
            }
            spiral.look(&rules.walker, |tile, level, _| !known.rules_out(SurfaceKey { tile, level }));
            return Offer::Later;
        };
        if rules.walker.stand(place).is_err() || rules.spot(place).is_none_or(|spot| known.rules_out(spot)) {
            return Offer::Later;
        }
        Offer::Goal(Target::place(rules, place), None)
    }
}

/// The pieces that a place rests on, by how many touches away they are.
#[derive(Clone, Debug)]
struct Holders {
    pieces: Vec<Slot>,
    seen: HashSet<Slot>,
    next: usize,
}

impl Holders {
    fn new(rules: &Rules<'_>, place: Place) -> Self {
        // The highest piece at or under the place, if no terrain lies between.
        let feet = rules.walker.locate(place).map_or(place.height, |(_, stand)| stand.height);
        let grid = &rules.world.grid;
        let ground = grid.terrain(place.tile()).iter().filter(|run| run.is_solid() && run.top() <= feet);
        let ground = ground.map(|run| run.top()).max();
        let under = grid.cells(place.tile()).iter().filter(|span| span.edge() == 0 && span.top() <= feet);
        let under = under.max_by_key(|span| span.top()).filter(|span| Some(span.top()) > ground);
        let pieces = under.map_or(Vec::new(), |span| vec![span.slot()]);
        Self { seen: pieces.iter().copied().collect(), pieces, next: 0 }
    }

    /// Offers the grounded ones.
    fn next(&mut self, rules: &Rules<'_>, known: &Known<'_>) -> Offer {
        let Some(&slot) = self.pieces.get(self.next).filter(|_| self.next < MAX_HOLDERS) else {
            return Offer::Nothing;
        };
        self.next += 1;
        let (world, mut touches) = (rules.world, Vec::new());
        world.support().neighbours(&world.records, slot, &mut touches);
        touches.sort_by_key(|touch| world.records.get(touch.slot).serial);
        self.pieces.extend(touches.iter().map(|touch| touch.slot).filter(|&slot| self.seen.insert(slot)));
        let record = world.records.get(slot);
        if !record.is_root() || record.is(Flags::PROTECTED) {
            return Offer::Later;
        }
        let target = Target::piece(rules, slot);
        let mut spots = (0..).map_while(|column| target.spots(rules, column)).flatten();
        if spots.any(|spot| !known.rules_out(spot)) {
            Offer::Goal(target, Some(record.id))
        } else {
            Offer::Later
        }
    }
}
