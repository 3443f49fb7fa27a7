//! Whether a change would shut a stranger in.

use alloc::collections::BinaryHeap;

use hashbrown::HashSet;

use super::{Entity, Zone};
use crate::{Direction, Error, Mover, Place, Refusal, VoxelBox, World};

/// One who can walk this many tiles east, north, west or south is not shut in.
const WAY_OUT: i32 = 32;
/// Nor is one who has this many places to walk to.
const ROOMY: usize = 4096;

impl Zone {
    /// Under [`Rules::no_trapping`](super::Rules::no_trapping), refused as `traps` if an entity's change in a box would
    /// take a stranger's last way out. Mobs do not count, and a replica leaves it to its server, which knows who is who.
    pub(super) fn spare_strangers<T>(
        &self,
        by: Option<u64>,
        area: VoxelBox,
        change: impl FnOnce(&mut World) -> Result<T, Error>,
    ) -> Result<(), Error> {
        let Some(by) = by.filter(|_| self.rules.no_trapping && self.world.derives_support()) else {
            return Ok(());
        };
        let own = &self.member(by)?.mover;
        let round = VoxelBox::new(
            area.min.offset(-WAY_OUT, -WAY_OUT, -WAY_OUT),
            area.max.offset(WAY_OUT, WAY_OUT, WAY_OUT),
        );
        let stranger = |entity: Entity| {
            let member = self.roster.get(entity.id)?;
            let is_friend = entity.id == by || member.mover.groups.iter().any(|&group| own.acts_for(group));
            let is_mob = self.orders(entity.id).is_some();
            (!is_friend && !is_mob).then(|| (Entity { at: self.surface_of(member), ..entity }, &member.mover))
        };
        let mut strangers = self.entities_in(round).into_iter().filter_map(stranger).peekable();
        if strangers.peek().is_none() {
            return Ok(());
        }
        let mut trial = self.world.clone();
        change(&mut trial)?;
        let is_trapped = |(it, mover): (Entity, &Mover)| {
            !has_way_out(&trial, &it, mover) && has_way_out(&self.world, &it, mover)
        };
        if strangers.any(is_trapped) { Err(Refusal::Traps.into()) } else { Ok(()) }
    }
}

/// It goes on from the furthest place so far, so on open ground it looks at little more than a line.
fn has_way_out(world: &World, entity: &Entity, mover: &Mover) -> bool {
    let Ok(walker) = world.walker(entity.body, mover) else { return true };
    let Ok(start) = walker.stand(entity.at).or_else(|_| walker.ground(entity.at)) else { return false };
    let distance = |at: Place| (at.x - start.x).abs().max((at.y - start.y).abs());
    let (mut seen, mut waiting) = (HashSet::<Place>::from([start]), BinaryHeap::from([(0, start)]));
    while let Some((far, at)) = waiting.pop() {
        if far >= WAY_OUT || seen.len() >= ROOMY {
            return true;
        }
        for way in [
            Direction::East,
            Direction::North,
            Direction::West,
            Direction::South,
            Direction::Up,
            Direction::Down,
        ] {
            match walker.step(at, way) {
                Ok(to) if seen.insert(to) => waiting.push((distance(to), to)),
                Err(Refusal::Unloaded) => return true,
                _ => {}
            }
        }
    }
    false
}
