//! Pushing an entity along the ground, and over ledges.

use super::roster::Member;
use super::{Entity, Zone, ZoneEvent};
use crate::space::ACROSS_UNITS;
use crate::{Direction, Error, Mover, Place, Point, Refusal};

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
    /// It went over an edge, and was re-grounded. A character falls from there.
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
        let is_character = member.driven.is_some();
        if !is_character {
            self.world.walker(member.body, &member.mover)?.stand(member.at)?;
        } else if member.stranded || self.roster.waiting.contains(&id) {
            return Err(if member.stranded { Refusal::NoSurface } else { Refusal::Unloaded }.into());
        }
        let mut pushed = Pushed { at: member.at, tiles: 0, stopped: None };
        while pushed.tiles < tiles && pushed.stopped.is_none() {
            pushed.stopped =
                if is_character { self.push_character(id, direction) } else { self.push_one(id, direction) }?;
            pushed.tiles += u32::from(matches!(pushed.stopped, None | Some(Obstacle::Ledge)));
        }
        Ok(Pushed { at: self.member(id)?.at, ..pushed })
    }

    fn push_character(&mut self, id: u64, direction: Direction) -> Result<Option<Obstacle>, Error> {
        let (before, (x, y)) = (self.member(id)?.entity(id), direction.offset());
        let (walker, mut character) =
            (self.world.walker(before.body, Mover::ANIMAL)?, before.character.ok_or(Refusal::Gone)?);
        let was_held = character.is_held();
        let Ok(slid) = walker.slide(character.feet, Point::new(x * ACROSS_UNITS, y * ACROSS_UNITS, 0)) else {
            return Ok(Some(Obstacle::Wall));
        };
        character.feet = slid.to;
        let character = walker.settle(character)?;
        if let Some(body) = self.body_in_the_way(&walker, &before, &character) {
            return Ok(Some(Obstacle::Body(body)));
        }
        let after = Entity { at: walker.place_of(&character), character: Some(character), ..before };
        self.roster.put_whole(after);
        if after.at != before.at {
            self.tell(ZoneEvent::Moved { entity: id, from: before.at, to: after.at });
        }
        self.tell_landing(&before, &after);
        Ok(slid.met.map(|_| Obstacle::Wall).or((was_held && !character.is_held()).then_some(Obstacle::Ledge)))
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
                let Some(footing) = footing.filter(|to| to.at != from) else {
                    return Ok(Some(Obstacle::Wall));
                };
                self.land(Entity { stranded: false, ..member.entity(id) }, footing);
                Ok(Some(Obstacle::Ledge))
            }
            _ => Ok(Some(Obstacle::Wall)),
        }
    }
}
