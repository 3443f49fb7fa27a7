//! Adding, finding and moving entities.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::footing::SEARCH_RADIUS;
use super::roster::{Driven, Member};
use super::solids::Bulk;
use super::{Zone, ZoneEvent};
use crate::sight::Stance;
use crate::space::ACROSS_UNITS;
use crate::walk::{Character, ROUGH_HEIGHT};
use crate::{BodyId, Direction, Error, Mover, Place, Point, Refusal, VoxelBox};

/// The most entities in one zone.
pub const MAX_ENTITIES: usize = 1 << 20;
/// The most groups that one entity is in.
pub const MAX_GROUPS: usize = 256;
/// The most places in one claimed path.
pub const MAX_CLAIMED_STEPS: usize = 1 << 16;

/// Someone who stands in a zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entity {
    /// The game's own id. It is also the owner of what the entity builds.
    pub id: u64,
    /// Its exact place. That of a character is the surface that it stands on, or else its tile and height.
    pub at: Place,
    /// Its measures.
    pub body: BodyId,
    /// It has lost its footing and has nowhere to go, so `at` is no surface.
    pub stranded: bool,
    /// Exactly where and how it moves, if its body is [`free`](crate::Body::free).
    pub character: Option<Character>,
}

impl Entity {
    /// Its body and place, for questions of sight.
    pub const fn stance(&self) -> Stance {
        match self.character {
            Some(character) => Stance::free(self.body, character.feet),
            None => Stance::new(self.body, self.at),
        }
    }
}

/// An entity to be added.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spawn {
    /// Where it stands; the height may be rough.
    pub at: Place,
    /// By default [`BodyId::DEFAULT`].
    pub body: BodyId,
    /// The owners, beside itself, whose doors, pieces and claims count as its own.
    pub groups: Vec<u64>,
    /// Whether it opens doors, as it does by default.
    pub opens_doors: bool,
    /// Where its ground has not come, it waits at its place and is not refused. Off by default.
    pub wait: bool,
}

impl Spawn {
    /// An entity of the default body, in no group.
    pub const fn new(at: Place) -> Self {
        Self { at, body: BodyId::DEFAULT, groups: Vec::new(), opens_doors: true, wait: false }
    }
}

/// How far a claimed path was true.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Walked {
    /// How many steps were taken.
    pub steps: usize,
    /// Where the entity stands now.
    pub at: Place,
    /// Why the next step was not, if there was one.
    pub refused: Option<Refusal>,
}

impl Zone {
    /// Adds an entity and returns its exact place. One that [waits](Spawn::wait) is re-grounded when its terrain comes.
    ///
    /// Refused as `taken` if the id is in use, or as `unloaded`, `no_surface` or `occupied`. Fails for an unknown
    /// body and past [`MAX_ENTITIES`] or [`MAX_GROUPS`].
    pub fn spawn(&mut self, id: u64, spawn: Spawn) -> Result<Place, Error> {
        self.reground();
        let Spawn { at, body, groups, opens_doors, wait } = spawn;
        if self.roster.len() >= MAX_ENTITIES {
            return Err(Error::limit(format_args!("the zone is at its limit of {MAX_ENTITIES} entities")));
        }
        let mover = Mover { id: Some(id), groups: checked(groups)?, opens_doors };
        if self.roster.get(id).is_some() {
            return Err(Refusal::Taken.into());
        }
        let stood = self.world.walker(body, &mover)?.stand(at.checked()?);
        let is_new = wait && stood == Err(Refusal::Unloaded);
        let member = Member { is_new, ..self.new_member(if is_new { at } else { stood? }, body, mover) };
        let entity = if is_new { member.entity(id) } else { self.standing(id, &member, member.at)? };
        self.vacant(id, &member, entity.at)?;
        self.roster.add(id, member.placed_as(entity));
        self.roster.waiting.extend(is_new.then_some(id));
        Ok(entity.at)
    }

    /// Adds or replaces an entity exactly as a server states it, with no check: its terrain may be absent.
    pub(crate) fn state_entity(&mut self, entity: Entity, groups: Vec<u64>, opens_doors: bool) {
        self.roster.remove(entity.id);
        let mover = Mover { id: Some(entity.id), groups, opens_doors };
        self.roster.add(entity.id, self.new_member(entity.at, entity.body, mover).placed_as(entity));
    }

    /// Takes an entity away. Its pieces and claims stay. Refused as `gone`.
    pub fn despawn(&mut self, id: u64) -> Result<Entity, Error> {
        self.reground();
        let entity = self.entity(id).ok_or(Refusal::Gone)?;
        self.roster.remove(id);
        self.mobs.remove(id);
        Ok(entity)
    }

    /// Puts an entity anywhere that it can stand, and returns the exact place.
    ///
    /// Refused as `gone`, `unloaded`, `no_surface` or `occupied`.
    pub fn teleport(&mut self, id: u64, to: Place) -> Result<Place, Error> {
        self.reground();
        let member = self.member(id)?;
        let at = self.world.walker(member.body, &member.mover)?.stand(to.checked()?)?;
        let entity = self.standing(id, member, at)?;
        self.put_for_game(id, self.vacant(id, member, entity.at)?);
        self.roster.put_whole(entity);
        Ok(entity.at)
    }

    /// Checks a step from where an entity stands, and takes it.
    ///
    /// Refused as `gone`, as `denied` for a character, as [`World::step`] is, or as `occupied`.
    ///
    /// [`World::step`]: crate::World::step
    #[inline]
    pub fn step(&mut self, id: u64, direction: Direction) -> Result<Place, Refusal> {
        self.reground();
        let member = self.tile_walker(id)?;
        let (from, to) = (member.at, self.world.step(member.body, &member.mover, member.at, direction)?);
        self.put_for_game(id, self.vacant(id, member, to)?);
        self.tell_doors(id, from, to);
        Ok(to)
    }

    /// Checks a path that a client claims, and moves the entity along it as far as it is true.
    ///
    /// Heights may be rough, and the path may start with the entity's own place. A place that is not one step from
    /// the last is `blocked`. Refused as `gone`, and as `denied` for a character. Fails past
    /// [`MAX_CLAIMED_STEPS`].
    pub fn walk(&mut self, id: u64, path: &[Place]) -> Result<Walked, Error> {
        if path.len() > MAX_CLAIMED_STEPS {
            return Err(Error::limit(format_args!(
                "a path of {} places is past the limit of {MAX_CLAIMED_STEPS}",
                path.len()
            )));
        }
        self.reground();
        let mut walked = Walked { steps: 0, at: self.tile_walker(id)?.at, refused: None };
        let known = usize::from(path.first().is_some_and(|&first| means(first, walked.at)));
        for &claimed in &path[known..] {
            let direction = claimed.checked().ok().and_then(|to| Direction::between(walked.at, to));
            let member = self.member(id)?;
            let step = |way| self.world.step(member.body, &member.mover, walked.at, way);
            let reached = direction.ok_or(Refusal::Blocked).and_then(step);
            let meant = reached.and_then(|to| means(claimed, to).then_some(to).ok_or(Refusal::Blocked));
            let to = match meant.and_then(|to| self.vacant(id, member, to)) {
                Ok(to) => to,
                Err(why) => return Ok(Walked { refused: Some(why), ..walked }),
            };
            self.put_for_game(id, to);
            self.tell_doors(id, walked.at, to);
            (walked.steps, walked.at) = (walked.steps + 1, to);
        }
        Ok(walked)
    }

    /// Replaces an entity's groups. Refused as `gone`. Fails past [`MAX_GROUPS`].
    pub fn set_groups(&mut self, id: u64, groups: Vec<u64>) -> Result<(), Error> {
        self.reground();
        let groups = checked(groups)?;
        self.roster.mover_mut(id).ok_or(Refusal::Gone)?.groups = groups;
        self.mobs.note_new_keys(id);
        // A wide body may be standing in a gate that is no longer its own.
        self.reground_one(id);
        Ok(())
    }

    /// An entity; `None` if it is gone or never was.
    pub fn entity(&self, id: u64) -> Option<Entity> {
        self.roster.get(id).map(|member| self.present(id, member))
    }

    /// How many entities there are.
    pub fn entity_count(&self) -> usize {
        self.roster.len()
    }

    /// Every entity, by id.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.roster.iter().map(|(id, member)| self.present(id, member))
    }

    /// The entities whose bodies reach into a box, by id.
    pub fn entities_in(&self, area: VoxelBox) -> Vec<Entity> {
        let (area, mut ids) = (VoxelBox::new(area.min, area.max), Vec::new());
        let adrift = if self.is_grounded() { 0 } else { SEARCH_RADIUS };
        let adrift = adrift + self.overhang();
        self.roster.gather(area, self.widest() - 1 + adrift, adrift, &mut ids);
        ids.sort_unstable();
        let near = ids.into_iter().filter_map(|id| self.entity(id));
        near.filter(|entity| self.bounds(entity).overlaps(area)).collect()
    }

    /// An entity as doors see it.
    pub fn mover(&self, id: u64) -> Option<&Mover> {
        self.roster.get(id).map(|member| &member.mover)
    }

    /// Where an entity looks from: the middle of its body, at 7/8 of its height.
    pub fn eye(&self, id: u64) -> Option<Point> {
        self.world.eye(self.entity(id)?.stance()).ok()
    }

    #[inline]
    pub(super) fn member(&self, id: u64) -> Result<&Member, Refusal> {
        self.roster.get(id).ok_or(Refusal::Gone)
    }

    pub(super) fn new_member(&self, at: Place, body: BodyId, mover: Mover) -> Member {
        let measures = self.measures(body);
        let driven =
            || Box::new(Driven { character: Character::standing(measures.feet(at)), falls_after: 0 });
        let (bulk, driven) = (Bulk::of(&measures), measures.free.then(driven));
        Member { at, body, bulk, mover, stranded: false, is_new: false, driven }
    }

    /// Refused as `gone`, and as `denied` for a character.
    #[inline]
    pub(super) fn tile_walker(&self, id: u64) -> Result<&Member, Refusal> {
        Some(self.member(id)?).filter(|member| member.driven.is_none()).ok_or(Refusal::Denied)
    }

    /// A member as it would stand at a place. A character is refused if its box has no room there.
    pub(super) fn standing(&self, id: u64, member: &Member, at: Place) -> Result<Entity, Refusal> {
        let mut entity = Entity { at, stranded: false, ..member.entity(id) };
        if let Some(character) = &mut entity.character {
            let walker = self.world.walker(member.body, &member.mover)?;
            *character = walker.settle(Character::standing(walker.feet(at)))?;
            entity.at = walker.place_of(character);
        }
        Ok(entity)
    }

    /// The place, unless another solid body keeps this one from it.
    #[inline]
    fn vacant(&self, id: u64, member: &Member, at: Place) -> Result<Place, Refusal> {
        self.roster.solids.in_the_way(id, member.bulk, at).map_or(Ok(at), |_| Err(Refusal::Occupied))
    }

    #[inline]
    fn put_for_game(&mut self, id: u64, at: Place) {
        self.roster.put(id, at, false);
        self.mobs.release(id);
    }

    /// Tells of the shut doors that an entity has gone through in one step.
    #[inline]
    pub(crate) fn tell_doors(&mut self, entity: u64, from: Place, to: Place) {
        let Some(member) = self.roster.get(entity).filter(|member| member.mover.opens_doors) else { return };
        let walker = self.world.walker(member.body, &member.mover);
        for door in walker.map(|walker| walker.doors_passed(from, to)).unwrap_or_default() {
            self.tell(ZoneEvent::DoorPassed { entity, piece: self.world.records.get(door).id });
        }
    }

    /// The width of the widest registered body.
    pub(super) fn widest(&self) -> i32 {
        self.world.bodies().iter().map(|body| i32::from(body.width)).max().unwrap_or(1)
    }

    /// How many tiles the box of a character may reach beyond its place.
    pub(super) fn overhang(&self) -> i32 {
        let free = self.world.bodies().iter().filter(|body| body.free);
        free.map(|body| 2 + body.radius() / ACROSS_UNITS).max().unwrap_or(0)
    }

    pub(super) fn measures(&self, body: BodyId) -> crate::Body {
        self.world.bodies().get(body.index()).copied().unwrap_or_default()
    }

    /// The least and the greatest corner of an entity's box.
    pub(super) fn box_of(&self, entity: &Entity) -> (Point, Point) {
        self.box_round(entity, self.measures(entity.body).radius())
    }

    /// Those of the room that it takes up: a character's box, and a tile walker's whole tiles.
    pub(super) fn room_of(&self, entity: &Entity) -> (Point, Point) {
        let half = i32::from(self.measures(entity.body).width) * ACROSS_UNITS / 2;
        if entity.character.is_some() { self.box_of(entity) } else { self.box_round(entity, half) }
    }

    fn box_round(&self, entity: &Entity, radius: i32) -> (Point, Point) {
        let body = self.measures(entity.body);
        let Point { x, y, z } =
            entity.character.map_or_else(|| body.feet(entity.at), |character| character.feet);
        (Point::new(x - radius, y - radius, z), Point::new(x + radius, y + radius, z + body.height))
    }

    /// The voxels that a body reaches into.
    pub(super) fn bounds(&self, entity: &Entity) -> VoxelBox {
        let (low, high) = self.room_of(entity);
        VoxelBox { min: low.voxel(), max: Point::new(high.x - 1, high.y - 1, high.z - 1).voxel() }
    }
}

/// Whether a rough place stands for an exact one.
pub(super) fn means(rough: Place, exact: Place) -> bool {
    rough.tile() == exact.tile() && rough.height.abs_diff(exact.height) <= ROUGH_HEIGHT as u32
}

pub(super) fn checked(groups: Vec<u64>) -> Result<Vec<u64>, Error> {
    if groups.len() > MAX_GROUPS {
        return Err(Error::limit(format_args!("{} groups are past the limit of {MAX_GROUPS}", groups.len())));
    }
    Ok(groups)
}
