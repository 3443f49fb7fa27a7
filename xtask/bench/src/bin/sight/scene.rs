//! The demo castle, and random lines through it.

use wallwalk_core::demo::Castle;
use wallwalk_core::sight::StopAt;
use wallwalk_core::{BodyId, Mover, Place, Point, World};
use wallwalk_testkit::Dice;

/// Rays of each kind: too many for a processor to learn their branches.
pub const RAYS: usize = 4000;

pub type Line = (Point, Point);

pub struct Scene {
    pub world: World,
    pub castle: Castle,
    /// Everywhere in the castle and its town that a body can stand.
    pub places: Vec<Place>,
    dice: Dice,
}

impl Scene {
    pub fn new(world: World, castle: Castle) -> Self {
        let walker = world.walker(BodyId::DEFAULT, Mover::ANYONE).unwrap();
        let column = |tile: wallwalk_core::Tile| {
            walker.surfaces(tile).unwrap().map(move |surface| Place::new(tile.x, tile.y, surface.height))
        };
        let places = castle.bounds.tiles().flat_map(column).collect();
        Self { world, castle, places, dice: Dice(1) }
    }

    pub fn name(&self, what: &str) -> String {
        format!("{what}, {} pieces", self.castle.pieces)
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.dice.roll(0..limit as i32) as usize
    }

    pub fn places_where(&self, wanted: impl Fn(Place) -> bool) -> Vec<Place> {
        self.places.iter().copied().filter(|&place| wanted(place)).collect()
    }

    pub fn is_indoors(&self, place: Place) -> bool {
        let eye = self.world.eye(place.into()).unwrap();
        self.world.sight(eye, Point { z: eye.z + 50 * 255, ..eye }) == Ok(false)
    }

    /// A point anywhere over one of some places, at a height above it.
    fn point_over(&mut self, places: &[Place], height: i32) -> Point {
        let place = places[self.below(places.len())];
        let [x, y] = [place.x, place.y].map(|tile| tile * 256 + 16 + self.below(224) as i32);
        Point::new(x, y, place.height + height)
    }

    /// Lines of 30 m between two sets of places, which are all clear or all blocked by a piece.
    pub fn lines(&mut self, [from, to]: [&[Place]; 2], heights: [i32; 2], clear: bool) -> Vec<Line> {
        let mut lines = Vec::new();
        while lines.len() < RAYS {
            let (from, to) = (self.point_over(from, heights[0]), self.point_over(to, heights[1]));
            let is_wanted = || match self.world.raycast(from, to, StopAt::Sight) {
                Ok(hit) => hit.map_or(clear, |hit| !clear && hit.piece.is_some() && hit.face.is_some()),
                Err(_) => false,
            };
            if (distance(from, to) - 30.0).abs() < 0.5 && is_wanted() {
                lines.push((from, to));
            }
        }
        lines
    }
}

/// In metres.
pub fn distance(a: Point, b: Point) -> f64 {
    a.metres().into_iter().zip(b.metres()).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt()
}
