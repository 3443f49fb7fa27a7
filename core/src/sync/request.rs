//! What a player may ask for. The server and the replica carry a request out by the same code.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::build::Site;
use crate::build::ghost::Row;
use crate::walk::{Input, Stride};
use crate::zone::{Claim, ClaimId, MAX_ROW};
use crate::{
    Block, Direction, Door, Error, KindId, MaterialId, PieceId, Place, Placement, Refusal, Tile, Turns,
    Voxel, Zone,
};

/// Something that a player asks of the server. It cannot say who or where the player is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's summary names its fields")]
pub enum Request {
    /// Builds a piece, by default of the kind's own material. It is the player's own unless `owner` names one
    /// of the player's groups.
    Place { kind: KindId, origin: Voxel, turns: Turns, material: Option<MaterialId>, owner: Option<u64> },
    /// Takes a piece away.
    Remove { piece: PieceId },
    /// Gives a piece these turns about its origin.
    Rotate { piece: PieceId, turns: Turns },
    /// Makes a piece of another material.
    Upgrade { piece: PieceId, material: MaterialId },
    /// Mends a piece to its full HP.
    Repair { piece: PieceId },
    /// Opens, closes, locks or unlocks a door or hatch.
    Door { piece: PieceId, door: Door },
    /// Takes one step.
    Step { direction: Direction },
    /// Moves the player's character for one tick.
    Input { input: Input },
    /// Strikes a piece, by as many HP as the game says. The damage is not predicted.
    Attack { piece: PieceId },
    /// Digs out a voxel of terrain.
    Dig { at: Voxel },
    /// Claims whole columns, for the player unless `owner` names one of the player's groups.
    Claim { from: Tile, to: Tile, owner: Option<u64> },
    /// Lifts a claim.
    Unclaim { claim: ClaimId },
    /// Builds all of `count` pieces or none, each so many voxels `apart` from the last. Otherwise it is as `Place`.
    Row {
        kind: KindId,
        origin: Voxel,
        turns: Turns,
        material: Option<MaterialId>,
        owner: Option<u64>,
        apart: [i8; 3],
        count: u8,
    },
    /// Builds one of the zone's [offers](Zone::offers) with its footings, at a tile, and on the ground unless it has a `z`.
    Blueprint { offer: u8, tile: Tile, z: Option<i32>, turns: Turns, mirrored: bool, owner: Option<u64> },
    /// Carries a message of the game's own: see [`Replica::say`](super::Replica::say).
    Message,
}

/// What a request did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's summary names its fields")]
pub enum Outcome {
    /// A piece stands, with a stability in thousandths.
    Placed { piece: PieceId, stability: u16 },
    /// A piece was changed or taken away.
    Changed { piece: PieceId },
    /// The player is at this place now.
    Stepped { at: Place },
    /// The player's character has made this stride.
    Strode { stride: Stride },
    /// A piece has this many HP left.
    Struck { piece: PieceId, hp: u32 },
    /// This block was at a voxel.
    Dug { at: Voxel, block: Block },
    /// A claim was made.
    Claimed { id: ClaimId, claim: Claim },
    /// A claim was lifted.
    Unclaimed { id: ClaimId, claim: Claim },
    /// A row or a blueprint stands, as so many pieces with their ids in a row from the `first`.
    Built { first: PieceId, count: u32 },
    /// A message is the game's to read.
    Said,
}

impl Outcome {
    /// The piece that was placed, changed or struck, or the first of several.
    pub const fn piece(self) -> Option<PieceId> {
        match self {
            Self::Placed { piece, .. }
            | Self::Changed { piece }
            | Self::Struck { piece, .. }
            | Self::Built { first: piece, .. } => Some(piece),
            _ => None,
        }
    }

    /// The first of the new pieces, and how many there are.
    pub const fn placed(self) -> Option<(PieceId, u32)> {
        match self {
            Self::Placed { piece, .. } => Some((piece, 1)),
            Self::Built { first, count } => Some((first, count)),
            _ => None,
        }
    }
}

impl Request {
    /// A request to build a piece of the kind's own material, as the player's own.
    pub const fn place(kind: KindId, origin: Voxel, turns: Turns) -> Self {
        Self::Place { kind, origin, turns, material: None, owner: None }
    }

    /// The standing piece that it would change.
    pub fn piece(mut self) -> Option<PieceId> {
        self.piece_mut().copied()
    }

    /// This request with its piece under the id that `rename` gives, where it gives one.
    #[must_use]
    pub fn renamed(mut self, rename: impl FnOnce(PieceId) -> Option<PieceId>) -> Self {
        if let Some(piece) = self.piece_mut() {
            *piece = rename(*piece).unwrap_or(*piece);
        }
        self
    }

    /// Whether it moves the player.
    pub const fn is_move(self) -> bool {
        matches!(self, Self::Step { .. } | Self::Input { .. })
    }

    /// Whether it is a row or a blueprint.
    pub(super) const fn is_many(self) -> bool {
        matches!(self, Self::Row { .. } | Self::Blueprint { .. })
    }

    fn piece_mut(&mut self) -> Option<&mut PieceId> {
        match self {
            Self::Remove { piece }
            | Self::Rotate { piece, .. }
            | Self::Upgrade { piece, .. }
            | Self::Repair { piece }
            | Self::Attack { piece }
            | Self::Door { piece, .. } => Some(piece),
            _ => None,
        }
    }

    /// Refused as `vetoed` if the zone's rules do not allow its sort, and as `out_of_range` if it names what there is not.
    /// A game may index its own tables by what passes this.
    pub(super) fn vet(self, zone: &Zone) -> Result<(), Refusal> {
        let (rules, catalogue) = (zone.rules(), zone.world().catalogue());
        let is_material = |material| catalogue.material(material).is_ok();
        let is_piece = |kind, origin: Voxel, material: Option<MaterialId>| {
            origin.checked().and(catalogue.kind(kind)).is_ok() && material.is_none_or(is_material)
        };
        let (is_allowed, makes_sense) = match self {
            Self::Place { kind, origin, material, .. } => (true, is_piece(kind, origin, material)),
            Self::Row { kind, origin, material, count, .. } => {
                (true, is_piece(kind, origin, material) && (1..=MAX_ROW).contains(&count.into()))
            }
            Self::Blueprint { offer, tile, z, .. } => (
                true,
                usize::from(offer) < zone.offers().len()
                    && Voxel::new(tile.x, tile.y, z.unwrap_or(0)).checked().is_ok(),
            ),
            Self::Upgrade { material, .. } => (true, is_material(material)),
            Self::Attack { .. } => (rules.attack, true),
            Self::Dig { at } => (rules.dig, at.checked().is_ok()),
            Self::Claim { from, to, .. } => (rules.claim, from.checked().and(to.checked()).is_ok()),
            Self::Unclaim { .. } => (rules.claim, true),
            _ => (true, true),
        };
        if !is_allowed { Err(Refusal::Vetoed) } else { makes_sense.then_some(()).ok_or(Refusal::OutOfRange) }
    }

    /// Carries it out for a player who saw its piece at `version`, by the zone's rules for that entity.
    ///
    /// Refused as `vetoed` for an attack, digging or a claim that the zone's rules do not allow; as `stale` if a piece
    /// that it would change is at another version; and otherwise as the zone's own call is.
    pub fn perform(self, zone: &mut Zone, player: u64, version: u32) -> Result<Outcome, Error> {
        self.perform_with(zone, player, version, zone.rules().attack_damage)
    }

    /// [`perform`](Self::perform), where an attack takes so many HP.
    pub(crate) fn perform_with(
        self,
        zone: &mut Zone,
        player: u64,
        version: u32,
        damage: u32,
    ) -> Result<Outcome, Error> {
        if self.vet(zone) == Err(Refusal::Vetoed) {
            return Err(Refusal::Vetoed.into());
        } else if let Some(piece) = self.piece().filter(|_| !matches!(self, Self::Attack { .. }))
            && zone.world().piece(piece).ok_or(Refusal::Gone)?.version != version
        {
            return Err(Refusal::Stale.into());
        }
        let by = Some(player);
        let piece = match self {
            Self::Step { direction } => return Ok(Outcome::Stepped { at: zone.step(player, direction)? }),
            // A link delivers inputs in bunches, so the zone waits up to a second before it lets the player fall.
            Self::Input { input } => {
                return Ok(Outcome::Strode {
                    stride: zone.input_with_slack(player, input, zone.rules().ticks_per_second)?,
                });
            }
            Self::Place { kind, origin, turns, material, owner } => {
                let placement = Placement { turns, material, owner, ..Placement::new(kind, origin) };
                let placed = zone.place(&placement, by)?;
                return Ok(Outcome::Placed { piece: placed.id, stability: placed.stability });
            }
            Self::Row { kind, origin, turns, material, owner, apart, count } => {
                let first = Placement { turns, material, owner, ..Placement::new(kind, origin.checked()?) };
                let row = Row { first, apart, count: count.into() };
                let placed = zone.place_all(&row.pieces().collect::<Vec<_>>(), by)?;
                let first =
                    placed.first().ok_or_else(|| Error::invalid("a row needs at least one piece"))?.id;
                return Ok(Outcome::Built { first, count: count.into() });
            }
            Self::Blueprint { offer, tile, z, turns, mirrored, owner } => {
                let (offers, site) =
                    (zone.shared_offers(), Site { z, turns, mirrored, owner, ..Site::on_ground(tile) });
                let pieces =
                    zone.build(offers.get(usize::from(offer)).ok_or(Refusal::Gone)?, &site, player)?.pieces;
                let first = pieces.iter().copied().min_by_key(|id| id.key()).ok_or(Refusal::Gone)?;
                return Ok(Outcome::Built { first, count: pieces.len() as u32 });
            }
            Self::Attack { piece } => {
                return Ok(Outcome::Struck { piece, hp: zone.attack(piece, damage, player)? });
            }
            Self::Dig { at } => return Ok(Outcome::Dug { at, block: zone.dig(at, player)? }),
            Self::Claim { from, to, owner } => {
                let claim = Claim::columns(from, to, owner.unwrap_or(player));
                return Ok(Outcome::Claimed { id: zone.claim_by(claim, player)?, claim });
            }
            Self::Unclaim { claim: id } => {
                return Ok(Outcome::Unclaimed { id, claim: zone.unclaim_by(id, player)? });
            }
            Self::Message => return Ok(Outcome::Said),
            Self::Remove { piece } => zone.remove(piece, by).map(|_| piece),
            Self::Rotate { piece, turns } => zone.rotate(piece, turns, by).map(|_| piece),
            Self::Upgrade { piece, material } => zone.upgrade(piece, material, by).map(|_| piece),
            Self::Repair { piece } => zone.repair(piece, u32::MAX, by).map(|_| piece),
            Self::Door { piece, door } => zone.set_door(piece, door, by).map(|()| piece),
        }?;
        Ok(Outcome::Changed { piece })
    }
}
