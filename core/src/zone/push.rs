//! Pushing an entity along the ground, and over ledges.

use super::roster::Member;
use super::{Zone, ZoneEvent};
use crate::{Direction, Error, Mover, Place, Refusal};

/// The most tiles in one push.
pub const MAX_PUSH: u32 = 256;

/// What ended a push early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacle {
    /// A piece, a shut door, terrain, or the end of the loaded ground.
    Wall,
    /// This entity: both bodies are solid.
    Body(u64),
    /// It went over an edge, and was re-grounded.
    Ledge,
}

/// How a push went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pushed {
    /// Where the entity is now.
    pub at: Place,
    /// How many tiles it was moved.
    pub tiles: u32,
    /// `None` if it went all the way, and on its feet.
    pub stopped: Option<Obstacle>,
}

impl Zone {
    /// Moves an entity up to so many tiles in a level direction, as a blow or a blast does. It opens no door.
    ///
    /// Refused as `gone`, or as `no_surface` for one that has no footing. Fails for up and down, and past [`MAX_PUSH`].
    pub fn push(&mut self, id: u64, direction: Direction, tiles: u32) -> Result<Pushed, Error> {
        if direction.offset() == (0, 0) {
            return Err(Error::invalid("a push is level: it cannot go up or down"));
        }
        if tiles > MAX_PUSH {
            return Err(Error::limit(format_args!(
                "a push of {tiles} tiles is past the limit of {MAX_PUSH}"
            )));
        }
        self.reground();
        let member = self.member(id)?;
        self.world.walker(member.body, &member.mover)?.stand(member.at)?;
        let mut pushed = Pushed { at: member.at, tiles: 0, stopped: None };
        while pushed.tiles < tiles && pushed.stopped.is_none() {
            pushed.stopped = self.push_one(id, direction)?;
            pushed.tiles += u32::from(matches!(pushed.stopped, None | Some(Obstacle::Ledge)));
        }
        Ok(Pushed { at: self.member(id)?.at, ..pushed })
    }

    fn push_one(&mut self, id: u64, direction: Direction) -> Result<Option<Obstacle>, Error> {
        let (member, solids) = (self.member(id)?, &self.roster.solids);
        let (walker, from) = (self.world.walker(member.body, Mover::ANIMAL)?, member.at);
        let (body, (x, y)) = (walker.body, direction.offset());
        let in_the_way = |at| solids.in_the_way(id, member.bulk, at).map(Obstacle::Body);
        let air = Place::new(from.x + x, from.y + y, from.height);
        match walker.step(from, direction) {
            Ok(to) if from.height - to.height <= body.highest_step() => {
                if let Some(body) = in_the_way(to) {
                    return Ok(Some(body));
                }
                self.roster.put(id, to, false);
                self.tell(ZoneEvent::Moved { entity: id, from, to });
                Ok(None)
            }
            Ok(_) | Err(Refusal::Blocked) if walker.has_room_to_fly(from, (x, y)) => {
                if let Some(body) = in_the_way(air) {
                    return Ok(Some(body));
                }
                // Where there is nowhere to land, it looks for footing from the bottom, and not from the edge.
                let bed = Some(walker.sink(air)).filter(|&bed| in_the_way(bed).is_none());
                let at = if walker.ground(air).is_ok() { air } else { bed.unwrap_or(air) };
                let footing = self.footing(id, &Member { at, ..member.clone() }, solids);
                let Some(footing) = footing.filter(|&(to, _)| to != from) else {
                    return Ok(Some(Obstacle::Wall));
                };
                self.land(id, (from, false), footing);
                Ok(Some(Obstacle::Ledge))
            }
            _ => Ok(Some(Obstacle::Wall)),
        }
    }
}
