//! Events as answers.

use serde::{Deserialize, Serialize};

use super::{Answer, Context, Operation, values};
use crate::space::height_to_metres;
use crate::zone::{Claim, ClaimId};
use crate::{Catalogue, Cause, Error, Event, PieceId, Place, VoxelBox, ZoneEvent};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Take {}

impl Operation for Take {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let events = cx.zone.unguarded().take_events();
        let answers = events.iter().map(|event| event_answer(event, cx.world().catalogue()));
        Ok(Answer::new().with_list("events", answers))
    }
}

/// An event as the operation `events` lists it: an object whose key `event` names it.
pub fn event_answer(event: &ZoneEvent, catalogue: &Catalogue) -> Answer {
    let of = |name: &str, entity: u64| Answer::new().with("event", name).with("entity", entity);
    let moved = |name: &str, entity: u64, from: Place, to: Place| {
        of(name, entity).with("from", values::place(from)).with("to", values::place(to))
    };
    match *event {
        ZoneEvent::World(ref event) => world_event(event, catalogue),
        ZoneEvent::Regrounded { entity, from, to, fell } => {
            moved("regrounded", entity, from, to).with("fell", height_to_metres(fell as i32))
        }
        ZoneEvent::Stranded { entity, at } => of("stranded", entity).with("at", values::place(at)),
        ZoneEvent::Claimed { id, claim } => claim_answer(id, claim).with("event", "claimed"),
        ZoneEvent::Unclaimed { id, claim } => claim_answer(id, claim).with("event", "unclaimed"),
        ZoneEvent::Moved { entity, from, to } => moved("moved", entity, from, to),
        ZoneEvent::Arrived { entity, at } => of("arrived", entity).with("at", values::place(at)),
        ZoneEvent::Stuck { entity, at } => of("stuck", entity).with("at", values::place(at)),
    }
}

pub(super) fn claim_answer(id: ClaimId, Claim { area, owner }: Claim) -> Answer {
    Answer::new()
        .with("claim", id.key())
        .with("from", values::voxel(area.min))
        .with("to", values::voxel(area.max))
        .with("owner", owner)
}

/// An event as an object whose key `event` names it. `piece` is an id, and `record` the last record of a piece
/// that is gone.
fn world_event(event: &Event, catalogue: &Catalogue) -> Answer {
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
