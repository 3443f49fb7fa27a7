//! Taking back what a player has done.

use alloc::vec::Vec;

use super::{Act, Deed};
use crate::zone::{Claim, ClaimId};
use crate::{Error, Insertion, Refusal, Zone};

/// Takes back some deeds, which must come latest first, as one change.
///
/// What was built goes, and what was removed, destroyed or felled stands again under its old id. Repairs stay. It gives
/// the indices of the deeds that stay, because someone has built or claimed there since, or the ground is not loaded.
pub fn undo(zone: &mut Zone, deeds: impl IntoIterator<Item = Deed>) -> Vec<usize> {
    let outer = zone.world_mut().begin_batch();
    let mut stays =
        |deed: &Deed| take_back(zone, deed).is_err_and(|error| error.refusal() != Some(Refusal::Gone));
    let left =
        deeds.into_iter().enumerate().filter(|(_, deed)| stays(deed)).map(|(index, _)| index).collect();
    zone.world_mut().end_batch(outer);
    left
}

fn take_back(zone: &mut Zone, deed: &Deed) -> Result<(), Error> {
    let Some((id, was)) = deed.piece.and_then(|was| Some((was.id?, was))) else {
        return match deed.act {
            Act::Claimed => zone.unclaim(ClaimId::from_key(deed.amount)).map(drop),
            Act::Unclaimed => zone.claim(Claim::new(deed.area, deed.amount)).map(drop),
            Act::Dug => zone.world_mut().edit_terrain(deed.area, deed.block()),
            _ => Err(Error::invalid("the deed has no piece")),
        };
    };
    let world = zone.world_mut();
    let now = world.piece(id).map(|piece| Insertion::from(&piece));
    let back = match (deed.act, now) {
        (Act::Built, _) => return world.remove(id).map(drop),
        (Act::Struck, _) => return world.repair(id, deed.amount.try_into().unwrap_or(u32::MAX)).map(drop),
        (Act::Door, _) => return world.set_door(id, was.door),
        (Act::Removed | Act::Destroyed | Act::Felled, None) => was,
        // An upgrade may be refused, and it mends the piece.
        (Act::Upgraded, Some(now)) => {
            world.remove(id)?;
            Insertion {
                door: now.door,
                version: now.version,
                placement: crate::Placement { material: was.placement.material, ..now.placement },
                ..was
            }
        }
        _ => return Ok(()),
    };
    world.insert(&Insertion { version: back.version.wrapping_add(1), grounded: false, ..back }).map(drop)
}
