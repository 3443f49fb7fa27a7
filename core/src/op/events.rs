//! A world's events as answers.

use super::{Answer, values};
use crate::{Catalogue, Cause, Event, PieceId, VoxelBox};

/// An event as an object whose key `event` names it. `piece` is an id, and `record` the last record of a piece
/// that is gone.
pub(super) fn world_event(event: &Event, catalogue: &Catalogue) -> Answer {
    let named = |name: &str| Answer::new().with("event", name);
    let of = |name: &str, piece: PieceId| named(name).with("piece", piece.key());
    let gone =
        |name: &str, piece: &crate::Piece| of(name, piece.id).with("record", values::piece(piece, catalogue));
    let over = |name: &str, area: VoxelBox| {
        named(name).with("from", values::voxel(area.min)).with("to", values::voxel(area.max))
    };
    match *event {
        Event::Placed { piece } => of("placed", piece),
        Event::Removed { ref piece } => gone("removed", piece),
        Event::Damaged { piece, amount, hp, cause } => {
            caused(of("damaged", piece).with("amount", amount).with("hp", hp), cause)
        }
        Event::Repaired { piece, hp } => of("repaired", piece).with("hp", hp),
        Event::StateChanged { piece, state } => of("state_changed", piece).with("state", values::word(state)),
        Event::Upgraded { piece, material } => {
            of("upgraded", piece).with("material", catalogue.materials()[material.index()].name.as_str())
        }
        Event::Destroyed { ref piece, cause } => caused(gone("destroyed", piece), cause),
        Event::Collapsed { ref piece } => gone("collapsed", piece),
        Event::StabilityChanged { piece, stability } => {
            of("stability_changed", piece).with("stability", values::stability(stability))
        }
        Event::DoorChanged { piece, door } => {
            of("door_changed", piece).with("open", door.open).with("access", values::word(door.access))
        }
        Event::Ignited { piece } => of("ignited", piece),
        Event::PutOut { piece } => of("put_out", piece),
        Event::Changed { piece } => of("changed", piece),
        Event::TerrainChanged { area } => over("terrain_changed", area),
        Event::Unloaded { area } => over("unloaded", area),
        Event::Reset => named("reset"),
    }
}

fn caused(answer: Answer, cause: Cause) -> Answer {
    let (name, by) = match cause {
        Cause::Attack(by) => ("attack", by),
        Cause::Blast => ("blast", None),
        Cause::Fire => ("fire", None),
        Cause::Debris(piece) => ("debris", Some(piece.key())),
    };
    answer.with("cause", name).with("by", by)
}
