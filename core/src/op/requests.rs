//! A client's request as a game's hooks see it.

use super::Answer;
use super::prelude::*;
use crate::sync::Request;
use crate::{Catalogue, Door, MaterialId};

answers! {
    /// What a client asks for.
    #[serde(tag = "do", rename_all = "snake_case")]
    pub(super) enum Asked {
        /// To build a piece of a `kind` and a `material`, for the player unless `owner` is one of its groups.
        Place { kind: String, at: Voxel, turns: Turns, material: String, owner: Option<Owner> },
        /// To take a piece away.
        Remove { piece: PieceKey },
        /// To turn a piece.
        Rotate { piece: PieceKey, turns: Turns },
        /// To make a piece of another `material`.
        Upgrade { piece: PieceKey, material: String },
        /// To mend a piece fully.
        Repair { piece: PieceKey },
        /// To open, close, lock or unlock a door or a hatch.
        Door { piece: PieceKey, open: bool, access: Access },
        /// To take a step.
        Step { dir: Direction },
        /// To move the player's character for a tick.
        Input { toward: Toward, jump: bool, climb: f64 },
    }
}

/// A request with the keys of the operation `request`, or `None` if it names a kind or a material that is not there.
pub fn request_answer(request: &Request, catalogue: &Catalogue) -> Option<Answer> {
    let name = |material: MaterialId| Some(catalogue.materials().get(material.index())?.name.clone());
    Some(Answer::of(&match *request {
        Request::Place { kind, origin, turns, material, owner } => {
            let kind = catalogue.kinds().get(kind.index())?;
            let material = name(material.unwrap_or(kind.material))?;
            Asked::Place { kind: kind.name.clone(), at: origin, turns, material, owner: owner.map(Owner) }
        }
        Request::Remove { piece } => Asked::Remove { piece: piece.into() },
        Request::Rotate { piece, turns } => Asked::Rotate { piece: piece.into(), turns },
        Request::Upgrade { piece, material } => {
            Asked::Upgrade { piece: piece.into(), material: name(material)? }
        }
        Request::Repair { piece } => Asked::Repair { piece: piece.into() },
        Request::Door { piece, door: Door { open, access } } => {
            Asked::Door { piece: piece.into(), open, access }
        }
        Request::Step { direction } => Asked::Step { dir: direction },
        Request::Input { input } => {
            let [east, north] = input.direction();
            Asked::Input {
                toward: Toward([east, north, 0.0]),
                jump: input.jump,
                climb: input.climb.signum().into(),
            }
        }
    }))
}
