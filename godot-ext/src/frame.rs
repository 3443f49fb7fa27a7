//! The one place where the game's frame meets that of the rules.
//!
//! The game has Y up and counts from an origin of its choice, because a 32-bit float cannot hold 1/256 m far
//! from zero. The rules have z up and count from zero. Godot's (X, Y, Z) is (x, z, y), with no change of sign.

use wallwalk_core::{Error, Place, Point, Voxel};

/// Swaps Y up for z up, or back: for directions, and for offsets inside a mesh.
#[inline]
pub fn swap<T>([x, y, z]: [T; 3]) -> [T; 3] {
    [x, z, y]
}

/// Where the game's zero is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame {
    /// In the rules' order.
    origin: [f64; 3],
}

impl Frame {
    /// Fails for an origin past the world's limits.
    pub fn at(origin: [i32; 3]) -> Result<Self, Error> {
        let origin = Voxel::from(swap(origin)).checked()?;
        Ok(Self { origin: <[i32; 3]>::from(origin).map(f64::from) })
    }

    pub fn origin(&self) -> [i32; 3] {
        swap(self.origin).map(|metres| metres as i32)
    }

    /// The game's metres as the rules' metres.
    #[inline]
    pub fn inward(&self, game: [f64; 3]) -> [f64; 3] {
        let [x, y, z] = swap(game);
        [x + self.origin[0], y + self.origin[1], z + self.origin[2]]
    }

    /// The rules' metres as the game's metres.
    #[inline]
    pub fn outward(&self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        swap([x - self.origin[0], y - self.origin[1], z - self.origin[2]])
    }

    #[inline]
    pub fn point(&self, game: [f64; 3]) -> Result<Point, Error> {
        let [x, y, z] = self.inward(game);
        Point::from_metres(x, y, z)
    }

    /// The voxel that a point is in.
    pub fn voxel(&self, game: [f64; 3]) -> Result<Voxel, Error> {
        self.point(game).map(Point::voxel)
    }

    /// The place of feet anywhere on a tile.
    #[inline]
    pub fn place(&self, feet: [f64; 3]) -> Result<Place, Error> {
        let [x, y, height] = self.inward(feet);
        Place::from_metres(tile(x)?, tile(y)?, height)
    }

    /// The middle of a place's tile, at the height of its feet.
    #[inline]
    pub fn feet(&self, place: Place) -> [f64; 3] {
        self.outward([f64::from(place.x) + 0.5, f64::from(place.y) + 0.5, place.metres()])
    }
}

#[inline]
fn tile(metres: f64) -> Result<i32, Error> {
    if metres.is_finite() {
        // A cast and a correction give `floor` without a call into libm.
        let whole = metres as i32;
        Ok(whole.saturating_sub(i32::from(f64::from(whole) > metres)))
    } else {
        wallwalk_core::space::across_from_metres(metres)
    }
}
