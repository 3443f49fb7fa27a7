//! Rays and arcs that stop at entities too.

use super::{Entity, Zone};
use crate::sight::{Hit, RayOptions, Segment, StopAt, distance, distance_squared, legs};
use crate::space::ACROSS_UNITS;
use crate::{Error, Point, Refusal, VoxelBox};

/// What a shot met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Struck {
    /// A piece or terrain.
    World(Hit),
    /// This entity.
    Entity(u64),
}

/// Where a shot ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shot {
    /// What it met.
    pub struck: Struck,
    /// Where.
    pub point: Point,
    /// The number of the leg that met it, from 0.
    pub leg: usize,
    /// How far it had flown, in 1/256 m.
    pub distance: u64,
}

impl Zone {
    /// [`World::arc`](crate::World::arc), stopping at the entities that `hits` accepts too. Two points make a ray.
    ///
    /// A body is a box of its height and [radius](crate::Body::radius). A shot leaves the bodies that it starts
    /// in, so nobody shoots themselves. Of two that are met at one point, the lower id is hit.
    pub fn shoot(
        &self,
        joints: &[Point],
        stop_at: StopAt,
        hits: impl Fn(u64) -> bool,
    ) -> Result<Option<Shot>, Error> {
        let mut flown = 0;
        for (leg, from, to) in legs(joints)? {
            let cast = |to| self.world.raycast(from, to, RayOptions::leg(stop_at));
            // What lies behind a body does not matter, loaded or not.
            let body = self.first_body(from, to, &hits)?;
            let wall = match (cast(to), body) {
                (Err(Refusal::Unloaded), Some((_, point))) => cast(point)?,
                (wall, _) => wall?,
            };
            let met = [
                wall.map(|hit| (Struck::World(hit), hit.point)),
                body.map(|(id, at)| (Struck::Entity(id), at)),
            ];
            if let Some((struck, point)) =
                met.into_iter().flatten().min_by_key(|it| distance_squared(from, it.1))
            {
                return Ok(Some(Shot {
                    struck,
                    point,
                    leg,
                    distance: flown + u64::from(distance(from, point)),
                }));
            }
            flown += u64::from(distance(from, to));
        }
        Ok(None)
    }

    fn first_body(
        &self,
        from: Point,
        to: Point,
        hits: impl Fn(u64) -> bool,
    ) -> Result<Option<(u64, Point)>, Error> {
        let (segment, area) = (Segment::new(from, to, true)?, VoxelBox::new(from.voxel(), to.voxel()));
        let meets = |entity: Entity| Some((entity.id, segment.way_in(self.box_of(&entity))?));
        // A box may be wider than its tiles, and its far faces may lie in the next voxels.
        let wider = |body: &crate::Body| (body.radius() - i32::from(body.width) * ACROSS_UNITS / 2).max(0);
        let by = 1 + self.world.bodies().iter().map(wider).max().unwrap_or(0) / ACROSS_UNITS;
        let near = self
            .entities_in(VoxelBox { min: area.min.offset(-by, -by, -1), max: area.max.offset(by, by, 0) });
        let met = near.into_iter().filter_map(meets).filter(|&(id, _)| hits(id));
        Ok(met.min_by_key(|&(_, point)| distance_squared(from, point)))
    }
}
