//! Characters and their inputs, as operations give and take them.

use super::prelude::*;
use crate::walk::{self, Gait, Input, Met};

answers! {
    /// An entity that moves freely.
    pub(super) struct Character {
        /// The middle of its feet.
        feet: Position,
        /// Whether something holds it up, other than a ladder's rungs.
        grounded: bool,
        gait: Gait,
    }

    /// What stopped a body that moves freely.
    #[serde(rename_all = "snake_case")]
    pub(super) enum Obstruction {
        /// Solid ground.
        Terrain,
        /// A piece.
        Piece,
        /// Water that is too deep for it.
        Water,
        /// Lava.
        Lava,
        /// Terrain that has not come.
        Unloaded,
    }
}

impl From<walk::Character> for Character {
    fn from(walk::Character { feet, grounded, gait, .. }: walk::Character) -> Self {
        Self { feet: feet.into(), grounded, gait }
    }
}

impl From<Met> for Obstruction {
    fn from(met: Met) -> Self {
        match met {
            Met::Terrain => Self::Terrain,
            Met::Piece(_) => Self::Piece,
            Met::Water => Self::Water,
            Met::Lava => Self::Lava,
            Met::Unloaded => Self::Unloaded,
        }
    }
}

pub(super) fn input(toward: Option<Toward>, jump: Option<bool>, climb: Option<f64>) -> Result<Input, Error> {
    let [east, north, _] = toward.map_or([0.0; 3], |toward| toward.0);
    let climb = climb.map_or(0, |climb| i8::from(climb > 0.0) - i8::from(climb < 0.0));
    Ok(Input::toward(east, north)?.jumping(jump.unwrap_or(false)).climbing(climb))
}

/// The height of a fall, in metres.
pub(super) fn fell(units: u32) -> f64 {
    Height::from_units(units.try_into().unwrap_or(i32::MAX)).0
}
