//! The bombardment, and the defenders' rebuilding.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use hashbrown::HashMap;

use super::{Dice, SiegeOptions, TICKS_PER_SECOND, Tally};
use crate::demo::Castle;
use crate::space::{ACROSS_UNITS, HEIGHT_UNITS};
use crate::{Cause, Door, Piece, PieceId, Placement, Point, Refusal, Stamp, VoxelBox, World, Zone};

/// One shot in so many also cracks a second piece.
const CRACKS: usize = 4;
/// The most tries to find a piece that still stands.
const AIMS: usize = 32;
const SECOND: u64 = TICKS_PER_SECOND as u64;

/// One piece of the castle's plan.
#[derive(Clone, Debug)]
struct Part {
    placement: Placement,
    door: Option<Door>,
    standing: Option<PieceId>,
    /// Another part with the same bounds.
    twin: Option<u32>,
}

#[derive(Clone, Debug)]
pub(super) struct Works {
    parts: Vec<Part>,
    /// The game takes the events, so a loss is found by the area that it changed.
    by_bounds: HashMap<VoxelBox, u32>,
    seen: Stamp,
    /// The parts that are down, each with the tick at which it is next tried.
    missing: VecDeque<(u64, u32)>,
    /// The ticks that rebuilding takes.
    delay: u64,
    wooden: Vec<u32>,
    pub hits: Vec<Point>,
}

impl Works {
    pub(super) fn survey(world: &World, castle: &Castle, options: &SiegeOptions) -> Self {
        let (mut parts, mut by_bounds, mut wooden) = (Vec::new(), HashMap::new(), Vec::new());
        let mut kindling = castle.wooden.clone();
        kindling.sort_unstable();
        for piece in world.pieces().filter(|piece| piece.owner == Some(super::Siege::GARRISON)) {
            let index = parts.len() as u32;
            let twin = world.piece_bounds(piece.id).and_then(|bounds| by_bounds.insert(bounds, index));
            parts.push(Part { placement: (&piece).into(), door: piece.door, standing: Some(piece.id), twin });
            wooden.extend(kindling.binary_search(&piece.id).ok().map(|_| index));
        }
        // About one piece in twenty is down at any time.
        let delay = (parts.len() as u64 / u64::from(options.destroy_per_second.max(1))).clamp(1, 10 * SECOND);
        Self {
            parts,
            by_bounds,
            seen: world.stamp(),
            missing: VecDeque::new(),
            delay,
            wooden,
            hits: Vec::new(),
        }
    }

    pub(super) fn batter(
        &mut self,
        zone: &mut Zone,
        now: u64,
        shots: u64,
        dice: &mut Dice,
        tally: &mut Tally,
    ) {
        tally.lost += self.find_losses(zone.world(), now);
        self.hits.clear();
        zone.world_mut().batch(|world| (0..shots).for_each(|_| self.shoot(world, now, dice)));
        tally.destroyed += self.hits.len() as u64;
        // Beside what is shot there is what falls with it, and some tries come too early.
        for _ in 0..4 * shots + 4 {
            let Some((_, index)) = self.missing.pop_front_if(|&mut (due, _)| due <= now) else { break };
            if self.rebuild(zone, index as usize) {
                tally.rebuilt += 1;
            } else {
                self.missing.push_back((now + self.delay, index));
            }
        }
        self.seen = zone.world().stamp();
    }

    pub(super) fn burn(&self, zone: &mut Zone, now: u64, dice: &mut Dice) {
        if now % (30 * SECOND) == 29 * SECOND {
            zone.world_mut().rain();
        } else if now.is_multiple_of(10 * SECOND)
            && let Some(piece) = dice.pick(&self.wooden).and_then(|index| self.parts[index as usize].standing)
        {
            // A player may have made it of stone since.
            let _ = zone.world_mut().ignite(piece);
        }
    }

    /// Notes the parts that have gone since the last tick, and returns how many.
    fn find_losses(&mut self, world: &World, now: u64) -> u64 {
        let twins =
            |first: Option<u32>| core::iter::successors(first, |&index| self.parts[index as usize].twin);
        let mut suspects: Vec<u32> = match world.changes_since(self.seen) {
            Some(changes) => changes.flat_map(|area| twins(self.by_bounds.get(&area).copied())).collect(),
            None => (0..self.parts.len() as u32).collect(),
        };
        suspects.sort_unstable();
        let before = self.missing.len();
        for index in suspects {
            let Part { placement, standing, .. } = &mut self.parts[index as usize];
            // After a save was loaded, the id may be someone else's piece.
            let is_it = |piece: Piece| {
                (piece.kind, piece.origin, piece.owner) == (placement.kind, placement.origin, placement.owner)
            };
            if standing.take_if(|id| !world.piece(*id).is_some_and(is_it)).is_some() {
                self.missing.push_back((now + self.delay, index));
            }
        }
        (self.missing.len() - before) as u64
    }

    fn aim(&self, dice: &mut Dice) -> Option<(usize, PieceId)> {
        (0..AIMS).find_map(|_| {
            let index = dice.below(self.parts.len());
            Some((index, self.parts.get(index)?.standing?))
        })
    }

    fn shoot(&mut self, world: &mut World, now: u64, dice: &mut Dice) {
        let Some((index, piece)) = self.aim(dice) else { return };
        if world.damage(piece, u32::MAX, Cause::Attack(None)).is_ok() {
            let (part, middle) = (&mut self.parts[index], |at: i32, units: i32| at * units + units / 2);
            let at = part.placement.origin;
            part.standing = None;
            self.missing.push_back((now + self.delay, index as u32));
            self.hits.push(Point::new(
                middle(at.x, ACROSS_UNITS),
                middle(at.y, ACROSS_UNITS),
                middle(at.z, HEIGHT_UNITS),
            ));
        }
        if dice.below(CRACKS) == 0
            && let Some(cracked) = self.aim(dice).and_then(|(_, id)| world.piece(id))
        {
            let _ = world.damage(cracked.id, cracked.hp / 2, Cause::Attack(None));
        }
    }

    fn rebuild(&mut self, zone: &mut Zone, index: usize) -> bool {
        let part = &mut self.parts[index];
        part.standing = match zone.place(&part.placement, None) {
            Ok(placed) => Some(placed.id),
            // A blueprint may sink a piece that a builder could not.
            Err(cause) if cause.refusal() == Some(Refusal::Buried) => {
                zone.world_mut().insert(&part.placement.into()).ok()
            }
            // After a store or a save was loaded, the part may stand already, under another id.
            Err(cause) if cause.refusal() == Some(Refusal::Taken) => {
                let (world, Placement { kind, origin, turns, .. }) = (zone.world(), part.placement);
                let near = world.pieces_in(world.shapes.get(kind, turns).bounds(origin)).unwrap_or_default();
                near.into_iter().find(|&id| {
                    world.piece(id).is_some_and(|piece| Placement::from(&piece) == part.placement)
                })
            }
            Err(_) => None,
        };
        if let Some((piece, door)) = part.standing.zip(part.door) {
            // It was a door when it was surveyed, so this is not refused.
            let _ = zone.world_mut().set_door(piece, door);
        }
        part.standing.is_some()
    }
}
