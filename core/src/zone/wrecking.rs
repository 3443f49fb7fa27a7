//! An entity's blows at pieces, and its digging.

use super::Zone;
use super::barriers::Barriers;
use crate::overlay::Flags;
use crate::sight::StopAt;
use crate::space::{ACROSS_UNITS, HEIGHT_UNITS};
use crate::{Block, Cause, Error, PieceId, Point, Refusal, Side, Voxel, VoxelBox, World};

impl Zone {
    /// [`World::damage`], by an entity that can get at the piece. No owner or claim forbids it.
    ///
    /// Refused as `gone`, `protected`, `too_far` or `unseen`.
    pub fn attack(&mut self, id: PieceId, hp: u32, by: u64) -> Result<u32, Error> {
        let slot = self.world.own_slot(id)?;
        if self.world.records.get(slot).is(Flags::PROTECTED) {
            return Err(Refusal::Protected.into());
        }
        self.reach_piece(by, slot)?;
        match hp {
            0 => Ok(self.world.records.get(slot).hp),
            _ => self.world_mut().damage(id, hp, Cause::Attack(Some(by))),
        }
    }

    /// Has an entity dig out a voxel, and gives the block that was there.
    ///
    /// Refused as `unloaded`; as `gone` if nothing solid is there; as `protected` for the lowest solid voxel of a column;
    /// as `denied` in another's claim; as `too_far`; as `unseen` if ground covers it on all sides or another's piece is
    /// in the way; and as `traps`.
    pub fn dig(&mut self, at: Voxel, by: u64) -> Result<Block, Error> {
        self.reground();
        let (block, mover) =
            (self.world.block(at.checked()?).ok_or(Refusal::Unloaded)?, &self.member(by)?.mover);
        let (area, top) = (VoxelBox::new(at, at), at.z * HEIGHT_UNITS + i32::from(block.solid()));
        let has_a_bed = self
            .world
            .grid
            .terrain(at.tile())
            .iter()
            .any(|run| run.is_solid() && run.bottom() < at.z * HEIGHT_UNITS);
        if block.solid() == 0 {
            return Err(Refusal::Gone.into());
        } else if !has_a_bed {
            return Err(Refusal::Protected.into());
        } else if self.claims.index.any_in(area, |owner| !mover.acts_for(owner)).is_some() {
            return Err(Refusal::Denied.into());
        }

        let eye = self.eye_in_reach(by, at)?;
        let beside = Side::ALL.map(|side| at.offset(side.offset().0, side.offset().1, 0));
        let is_under = |voxel: Voxel, fill: u8| self.world.block(voxel).is_some_and(|it| it.solid() < fill);
        let is_bare = beside.into_iter().any(|voxel| is_under(voxel, block.solid()))
            || [(-1, u8::MAX), (0, u8::MAX), (1, 1)]
                .into_iter()
                .any(|(up, fill)| is_under(at.offset(0, 0, up), fill));
        let middle = |tile: i32| tile * ACROSS_UNITS + ACROSS_UNITS / 2;
        let sees = |z: i32| {
            let hit = self.world.raycast(eye, Point::new(middle(at.x), middle(at.y), z), StopAt::Sight);
            hit.is_ok_and(|hit| hit.is_none_or(|hit| hit.voxel == at && hit.piece.is_none()))
        };
        let is_seen = !self.rules.must_see || [top - 1, at.z * HEIGHT_UNITS + 1].into_iter().any(sees);
        if !(is_bare && is_seen && Barriers::new(self, mover, eye, None).reaches((at.tile(), top - 1))) {
            return Err(Refusal::Unseen.into());
        }

        let dig = |world: &mut World| world.edit_terrain(area, Block::AIR);
        self.spare_strangers(Some(by), area, dig)?;
        dig(&mut self.world).map(|()| block)
    }
}
