//! Pulling a path of tile steps into straight legs.

use alloc::vec::Vec;

use super::PathOptions;
use super::costs::Factor;
use crate::space::ACROSS_UNITS;
use crate::walk::{MAX_SLIDE, Sweep};
use crate::{Direction, Error, Place, Point, Walker, World};

/// The most places in a path that is pulled taut.
pub const MAX_TAUT_STEPS: usize = 1 << 16;
/// A leg keeps this far from what it passes, where a tile step does, so that whoever follows it need not be exact.
const MARGIN: i32 = ACROSS_UNITS / 16;

impl World {
    /// The middles of some of a path's places, such that the body can [`slide`](Walker::slide) straight from each to
    /// the next. Of the options it reads the body, the mover and the costs: no leg cuts across dearer ground.
    ///
    /// Both ends of a ladder, a drop or a breach are kept, since no slide follows those. Fails for an unknown body,
    /// past the world's limits and past [`MAX_TAUT_STEPS`].
    ///
    /// ```
    /// use wallwalk_core::prelude::*;
    /// let mut world = World::new(Catalogue::builtin());
    /// world.load(&TerrainBox::flat(Tile::new(0, 0), Tile::new(31, 31), 255)?)?;
    /// let options = PathOptions::default();
    /// let path = world.path(Place::new(1, 1, 255), Place::new(20, 8, 255), &options)?;
    /// let points = world.straighten(&path.steps, &options)?;
    /// assert_eq!(points, [Point::from_metres(1.5, 1.5, 1.0)?, Point::from_metres(20.5, 8.5, 1.0)?]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn straighten(&self, steps: &[Place], options: &PathOptions) -> Result<Vec<Point>, Error> {
        if steps.len() > MAX_TAUT_STEPS {
            return Err(Error::limit(format_args!(
                "a path of {} places is past the limit of {MAX_TAUT_STEPS}",
                steps.len()
            )));
        }
        let walker = self.walker(options.body, &options.mover)?;
        let exact = |&rough: &Place| Ok(walker.stand(rough.checked()?).unwrap_or(rough));
        let steps = steps.iter().map(exact).collect::<Result<Vec<_>, Error>>()?;
        let steps = round_tight_corners(&walker, &steps);
        let line = Line { walker, options, steps: &steps };
        let mut corners = Vec::from_iter(steps.first().map(|_| 0));
        while let Some(&last) = corners.last().filter(|&&last| last + 1 < steps.len()) {
            corners.push(line.furthest_from(last));
        }
        for corner in 1..corners.len().saturating_sub(1) {
            corners[corner] = line.tightened(corners[corner - 1], corners[corner], corners[corner + 1]);
        }
        let mut kept: Vec<usize> = Vec::with_capacity(corners.len());
        for corner in corners {
            if matches!(kept[..], [.., before, _] if line.is_straight(before, corner)) {
                kept.pop();
            }
            kept.push(corner);
        }
        Ok(kept.into_iter().map(|index| line.point(index)).collect())
    }
}

/// The path with two side steps for each diagonal that has no headroom for a box on all four of its tiles.
fn round_tight_corners(walker: &Walker<'_>, steps: &[Place]) -> Vec<Place> {
    let detour = |from: Place, to: Place| {
        Direction::between(from, to).filter(|_| from.x != to.x && from.y != to.y)?;
        let (start, end) = (walker.feet(from), walker.feet(to));
        let slid = walker.slide(start, Point::new(end.x - start.x, end.y - start.y, 0)).ok()?;
        let side = if to.x > from.x { Direction::East } else { Direction::West };
        walker.step(from, side).ok().filter(|_| slid.to != end)
    };
    let rest = steps.windows(2).flat_map(|step| detour(step[0], step[1]).into_iter().chain([step[1]]));
    steps.first().copied().into_iter().chain(rest).collect()
}

/// A path, whose places go by their numbers.
struct Line<'a> {
    walker: Walker<'a>,
    options: &'a PathOptions,
    steps: &'a [Place],
}

impl Line<'_> {
    fn point(&self, index: usize) -> Point {
        self.walker.feet(self.steps[index])
    }

    /// A far place that a leg reaches, found by doubling and then halving. The next place always counts.
    fn furthest_from(&self, from: usize) -> usize {
        let last = (self.steps.len() - 1).min(from + MAX_SLIDE as usize);
        let (mut good, mut bad) = (from + 1, last + 1);
        while good + 1 < bad {
            let next = if bad > last { (2 * good - from).min(last) } else { good.midpoint(bad) };
            *(if self.is_straight(from, next) { &mut good } else { &mut bad }) = next;
        }
        good
    }

    /// Takes a corner back along the path, for as long as that makes its two legs shorter.
    fn tightened(&self, from: usize, mut corner: usize, to: usize) -> usize {
        let length = |via: usize| self.length(from, via) + self.length(via, to);
        let mut stride = (corner - from).next_power_of_two();
        while stride > 0 {
            let via = corner.saturating_sub(stride);
            if via > from
                && length(via) < length(corner)
                && self.is_straight(via, to)
                && self.is_straight(from, via)
            {
                corner = via;
            }
            stride /= 2;
        }
        corner
    }

    fn length(&self, from: usize, to: usize) -> u128 {
        let (from, to) = (self.point(from), self.point(to));
        (u128::from(from.x.abs_diff(to.x)).pow(2) + u128::from(from.y.abs_diff(to.y)).pow(2)).isqrt()
    }

    /// Whether the body gets from one place to another, with room to spare and with its middle over the ground.
    fn is_straight(&self, first: usize, last: usize) -> bool {
        let (from, to, body) = (self.point(first), self.point(last), self.walker.body);
        let is_near = from.x.abs_diff(to.x).max(from.y.abs_diff(to.y)) <= (MAX_SLIDE * ACROSS_UNITS) as u32;
        if !is_near || last - first > MAX_SLIDE as usize {
            return false;
        }
        let price = |at: Place| self.options.costs.at(&self.walker, at);
        let dearest = self.steps[first + 1..=last].iter().map(|&at| price(at)).max().unwrap_or(Factor::PLAIN);
        let is_no_dearer = |sweep: &Sweep<'_>| {
            let at = self.walker.place_of(&crate::walk::Character::standing(sweep.at));
            at == self.steps[first] || price(at) <= dearest
        };
        let arrives = |radius: i32, is_priced: bool| {
            Sweep::exactly_at(self.walker, radius, from).is_ok_and(|mut sweep| {
                let goes_on =
                    |it: &Sweep<'_>| it.met.is_none() && it.is_grounded() && (!is_priced || is_no_dearer(it));
                // The middle of a wide body may be over lower ground than its rim.
                let slack = if radius == 1 { i32::from(body.width - 1) * body.highest_step() } else { 0 };
                sweep.slide(Point::new(0, 0, -slack));
                sweep.glide([to.x - from.x, to.y - from.y], true, goes_on)
                    && (0..=slack).contains(&(to.z - sweep.at.z))
            })
        };
        let roomy = (body.radius() + MARGIN).min(i32::from(body.width) * ACROSS_UNITS / 2).max(body.radius());
        arrives(roomy, false)
            && arrives(body.radius(), false)
            && arrives(1, self.options.costs.prices().is_some())
    }
}
