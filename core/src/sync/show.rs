//! Putting a new prediction in the place of the one shown, with the events that lead from one to the other.

use super::wire::{Blow, Removal};
use super::{Changes, Checkpoint, PieceChange};
use crate::zone::ZoneEvent;
use crate::{Cause, Event, Piece, PieceId, Zone};

/// `removals` says how pieces went, and `blows` who struck them. Both are sorted by piece.
pub(super) fn show(shown: &mut Zone, next: Zone, removals: &[(PieceId, Removal)], blows: &[Blow]) {
    let checkpoints = (Checkpoint::of(shown), Checkpoint::of(&next));
    let Changes { pieces, terrain, unclaimed, claimed, .. } =
        Changes::between(&checkpoints.0, &checkpoints.1);
    let before = shown.adopt(next);
    let world = shown.world_mut();
    for chunk in terrain {
        let area = chunk.columns();
        let is_loaded = world.grid.chunk(chunk).is_some_and(|chunk| chunk.has_terrain());
        world.journal.changed(area);
        world.journal.tell(if is_loaded { Event::TerrainChanged { area } } else { Event::Unloaded { area } });
    }
    for PieceChange { before: old, after: new } in pieces {
        let (owner, Some(piece)) = (if new.is_some() { &*world } else { before.world() }, new.or(old)) else {
            continue;
        };
        if old.map(|old| (old.door, old.owner, old.protected))
            != new.map(|new| (new.door, new.owner, new.protected))
        {
            let area = owner.shapes.get(piece.kind, piece.turns).bounds(piece.origin);
            world.journal.changed(area);
        }
        let (mut hp, mut last) = (old.map_or(0, |old| old.hp), None);
        let own = blows[blows.partition_point(|blow| blow.piece < piece.id)..].iter();
        for &Blow { piece, by, amount } in own.take_while(|blow| blow.piece == piece.id) {
            if let Some(left) = hp.checked_sub(amount) {
                (hp, last) = (left, Some(by));
                world.journal.tell(Event::Damaged { piece, amount, hp, cause: Cause::Attack(last) });
            }
        }
        match (old, new) {
            (Some(old), Some(new)) => world.journal.tell_rest(&old, hp, &new),
            (None, _) => world.journal.tell(Event::Placed { piece: piece.id }),
            (_, None) => {
                let found = removals.binary_search_by_key(&piece.id, |removal| removal.0);
                let how = found.map_or(Removal::Taken, |index| removals[index].1);
                world.journal.tell(going(piece, how, last.filter(|_| hp == 0)));
            }
        }
    }
    for old in before.entities() {
        let Some(new) = shown.entity(old.id) else { continue };
        if new.at != old.at {
            shown.tell(ZoneEvent::Moved { entity: old.id, from: old.at, to: new.at });
            shown.tell_doors(old.id, old.at, new.at);
        }
        shown.tell_landing(&old, &new);
    }
    unclaimed.into_iter().for_each(|(id, claim)| shown.tell(ZoneEvent::Unclaimed { id, claim }));
    claimed.into_iter().for_each(|(id, claim)| shown.tell(ZoneEvent::Claimed { id, claim }));
}

fn going(piece: Piece, how: Removal, by: Option<u64>) -> Event {
    let cause = match how {
        Removal::Taken => return Event::Removed { piece },
        Removal::Collapsed => return Event::Collapsed { piece },
        Removal::Broken => Cause::Attack(by),
        Removal::Blasted => Cause::Blast,
        Removal::Burnt => Cause::Fire,
        Removal::Decayed => Cause::Decay,
    };
    Event::Destroyed { piece: Piece { hp: 0, ..piece }, cause }
}
