//! What players have done to a zone, read off its events.

use alloc::vec::Vec;

use hashbrown::HashMap;

use crate::sync::wire::{Blow, Removal};
use crate::sync::{Outcome, Request};
use crate::terrain::Matter;
use crate::{Block, Cause, Error, Event, Insertion, Piece, PieceId, Voxel, VoxelBox, Zone};

/// What a player did. Turning a piece is `removed` and then `built`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Act {
    /// Built a piece.
    Built,
    /// Took it away.
    Removed,
    /// Made it of another material.
    Upgraded,
    /// Mended it.
    Repaired,
    /// Opened, closed, locked or unlocked it.
    Door,
    /// Took the `amount` of HP from it.
    Struck,
    /// Took its last HP.
    Destroyed,
    /// Took its support away.
    Felled,
    /// Dug out a voxel, whose block the `amount` stands for.
    Dug,
    /// Made the claim whose id is the `amount`.
    Claimed,
    /// Lifted a claim whose owner was the `amount`.
    Unclaimed,
}

impl Act {
    /// Every act, with the word that a store keeps for it.
    pub const WORDS: &'static [(Self, &'static str)] = &[
        (Self::Built, "built"),
        (Self::Removed, "removed"),
        (Self::Upgraded, "upgraded"),
        (Self::Repaired, "repaired"),
        (Self::Door, "door"),
        (Self::Struck, "struck"),
        (Self::Destroyed, "destroyed"),
        (Self::Felled, "felled"),
        (Self::Dug, "dug"),
        (Self::Claimed, "claimed"),
        (Self::Unclaimed, "unclaimed"),
    ];

    /// Its word, such as `built`.
    pub const fn name(self) -> &'static str {
        Self::WORDS[self as usize].1
    }
}

/// One thing that a player did, with what it takes to [`undo`](super::undo) it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deed {
    /// Who.
    pub player: u64,
    /// What.
    pub act: Act,
    /// Where.
    pub area: VoxelBox,
    /// The piece as it was before, or as it was built.
    pub piece: Option<Insertion>,
    /// As the act says, and otherwise 0.
    pub amount: u64,
}

impl Deed {
    /// The block that was dug out.
    pub(super) fn block(&self) -> Block {
        let matter = if self.amount & 1 << 8 == 0 { Matter::Solid } else { Matter::Clear };
        Block::new(matter, self.amount as u8).with_id((self.amount >> 16) as u32)
    }

    fn dug(player: u64, at: Voxel, block: Block) -> Self {
        let amount = u64::from(block.id()) << 16
            | u64::from(block.matter() == Matter::Clear) << 8
            | u64::from(block.fill());
        Self { player, act: Act::Dug, area: VoxelBox::new(at, at), piece: None, amount }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Witness {
    pub deeds: Vec<Deed>,
    /// How pieces have gone since the last news.
    pub removals: HashMap<PieceId, Removal>,
    /// The entities' blows since then.
    pub blows: Vec<Blow>,
    pub saw_reset: bool,
    /// How many of the events that wait in the world it has read.
    pub events_seen: usize,
    /// Who doomed each piece that has yet to fall, and so answers for what it falls on.
    fellers: HashMap<PieceId, u64>,
}

impl Witness {
    /// Has a request performed, and notes what came of it.
    pub(super) fn attend(
        &mut self,
        zone: &mut Zone,
        (player, request): (u64, Request),
        perform: impl FnOnce(&mut Zone) -> Result<Outcome, Error>,
    ) -> Result<Outcome, Error> {
        self.watch(zone, None);
        let before = request.piece().and_then(|id| zone.world().piece(id));
        let outcome = perform(zone)?;
        let of_land = |act, area, amount| Deed { player, act, area, piece: None, amount };
        self.deeds.extend(match outcome {
            Outcome::Dug { at, block } => Some(Deed::dug(player, at, block)),
            Outcome::Claimed { id, claim } => Some(of_land(Act::Claimed, claim.area, id.key())),
            Outcome::Unclaimed { claim, .. } => Some(of_land(Act::Unclaimed, claim.area, claim.owner)),
            _ => None,
        });
        self.watch(zone, Some((player, before)));
        Ok(outcome)
    }

    /// Reads the new events. They are `by` a player's request about a piece that was so before, or else the game's.
    pub(super) fn watch(&mut self, zone: &Zone, by: Option<(u64, Option<Piece>)>) {
        let (world, asker, before) = (zone.world(), by.map(|by| by.0), by.and_then(|by| by.1));
        // In a tick, the `doer` felled the last piece to fall, and the `wrecker` the last whose debris destroyed one.
        let (events, mut doer, mut wrecker, mut last_blow) = (world.events(), asker, None, 0);
        let seen = core::mem::replace(&mut self.events_seen, events.len());
        for &event in events.get(seen..).unwrap_or(events) {
            let (act, piece, amount) = match event {
                Event::Placed { piece } => (Act::Built, world.piece(piece), 0),
                Event::Removed { piece } => (Act::Removed, Some(piece), 0),
                Event::Upgraded { .. } => (Act::Upgraded, before, 0),
                Event::Repaired { .. } => (Act::Repaired, before, 0),
                Event::DoorChanged { .. } => (Act::Door, before, 0),
                Event::Damaged { piece, amount, hp, cause } => {
                    doer = asker.or(doer.filter(|_| matches!(cause, Cause::Debris(_))));
                    last_blow = amount;
                    if let Cause::Attack(Some(by)) = cause {
                        self.blows.push(Blow { piece, by, amount });
                    }
                    (Act::Struck, world.piece(piece).filter(|_| hp > 0), amount)
                }
                Event::Destroyed { piece, cause } => {
                    self.removals.insert(piece.id, removal(cause));
                    wrecker = doer.or(wrecker);
                    (Act::Destroyed, Some(Piece { hp: last_blow.clamp(1, piece.full_hp), ..piece }), 0)
                }
                Event::StabilityChanged { piece, stability } => {
                    let feller = asker.or(wrecker).filter(|_| stability == 0);
                    doer = feller.or(doer);
                    _ = match feller {
                        Some(player) => self.fellers.insert(piece, player),
                        None => self.fellers.remove(&piece),
                    };
                    (Act::Felled, feller.and_then(|_| world.piece(piece)), 0)
                }
                Event::Collapsed { piece } => {
                    self.removals.insert(piece.id, Removal::Collapsed);
                    doer = self.fellers.remove(&piece.id);
                    continue;
                }
                Event::Reset => {
                    self.saw_reset = true;
                    continue;
                }
                _ => continue,
            };
            if let Some((player, piece)) = doer.zip(piece) {
                let area = world.shapes.get(piece.kind, piece.turns).bounds(piece.origin);
                self.deeds.push(Deed {
                    player,
                    act,
                    area,
                    piece: Some(Insertion::from(&piece)),
                    amount: amount.into(),
                });
            }
        }
        if world.doomed.is_empty() {
            self.fellers.clear();
        }
    }
}

fn removal(cause: Cause) -> Removal {
    match cause {
        Cause::Blast => Removal::Blasted,
        Cause::Fire => Removal::Burnt,
        Cause::Decay => Removal::Decayed,
        _ => Removal::Broken,
    }
}
