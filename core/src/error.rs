//! Why a call did not do what was asked: the rules said no, or the input was bad.

use alloc::string::{String, ToString};
use core::fmt::{self, Display};

use serde::{Deserialize, Serialize};

/// A "no" from the rules. Nothing has changed.
///
/// The numbers are stable: bindings and the network carry them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[repr(u8)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Refusal {
    /// The answer needs a column whose terrain is not loaded.
    Unloaded = 1,
    /// Another piece holds a slot or the id that is needed.
    Taken,
    /// Solid terrain reaches the top of every cell of the piece.
    Buried,
    /// The piece is not grounded and touches nothing that may hold it.
    Unsupported,
    /// The piece's stability would be below its material's minimum.
    Weak,
    /// A claim or an owner forbids it.
    Denied,
    /// It is out of the builder's reach.
    TooFar,
    /// A fill would enter a body, a wall would cut one, or two solid bodies would share a place.
    Occupied,
    /// The body has nowhere to stand there.
    NoSurface,
    /// Something is in the way.
    Blocked,
    /// The piece or entity is gone, or never was.
    Gone,
    /// What was to be changed has changed since the caller saw it.
    Stale,
    /// The piece is marked as not to be damaged or removed by players.
    Protected,
    /// The piece is neither a door nor a hatch.
    NotADoor,
    /// The piece's material has no burn rate, or it is under water.
    CannotBurn,
    /// Another's piece is in the way, or the builder cannot see the spot.
    Unseen,
    /// Too many requests in too short a time.
    RateLimited,
    /// The game's own hook said no.
    Vetoed,
    /// A coordinate is past the world's limits.
    OutOfRange,
    /// The body is not registered with this world.
    UnknownBody,
    /// The owner has as many pieces or claims as one may have, or the claim is larger than one may be.
    TooMany,
    /// It would shut a stranger in.
    Traps,
    /// It is in another zone, or would reach into one or lean on a piece of one.
    Border,
    /// The joints under the piece would not carry its weight, or what it carries.
    TooHeavy,
    /// The piece is a site that is still rising.
    Unfinished,
    /// The catalogue does not list that material among the upgrades of the piece's own.
    NotAnUpgrade,
}

impl Refusal {
    /// Every reason, in the order of its number.
    pub const ALL: &'static [Self] = &[
        Self::Unloaded,
        Self::Taken,
        Self::Buried,
        Self::Unsupported,
        Self::Weak,
        Self::Denied,
        Self::TooFar,
        Self::Occupied,
        Self::NoSurface,
        Self::Blocked,
        Self::Gone,
        Self::Stale,
        Self::Protected,
        Self::NotADoor,
        Self::CannotBurn,
        Self::Unseen,
        Self::RateLimited,
        Self::Vetoed,
        Self::OutOfRange,
        Self::UnknownBody,
        Self::TooMany,
        Self::Traps,
        Self::Border,
        Self::TooHeavy,
        Self::Unfinished,
        Self::NotAnUpgrade,
    ];

    /// The word that scenarios and bindings use, such as `no_surface`.
    pub const fn name(self) -> &'static str {
        self.words().0
    }

    /// The reason as a phrase to show a player.
    pub const fn explain(self) -> &'static str {
        self.words().1
    }

    const fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Unloaded => ("unloaded", "the terrain there is not loaded"),
            Self::Taken => ("taken", "another piece is already there"),
            Self::Buried => ("buried", "it would be under the ground"),
            Self::Unsupported => ("unsupported", "nothing would hold it"),
            Self::Weak => ("weak", "it would be too far from its support"),
            Self::Denied => ("denied", "it belongs to someone else"),
            Self::TooFar => ("too_far", "it is out of reach"),
            Self::Occupied => ("occupied", "someone is standing there"),
            Self::NoSurface => ("no_surface", "there is nowhere to stand there"),
            Self::Blocked => ("blocked", "something is in the way"),
            Self::Gone => ("gone", "the id is stale: that is gone, or never was"),
            Self::Stale => ("stale", "it has changed in the meantime"),
            Self::Protected => ("protected", "players may not damage or remove it"),
            Self::NotADoor => ("not_a_door", "it is not a door or a hatch"),
            Self::CannotBurn => ("cannot_burn", "its material cannot burn, or it is under water"),
            Self::Unseen => ("unseen", "another's piece is in the way, or the builder cannot see the spot"),
            Self::RateLimited => ("rate_limited", "too many requests at once"),
            Self::Vetoed => ("vetoed", "the game does not allow it"),
            Self::OutOfRange => ("out_of_range", "a coordinate is out of range"),
            Self::UnknownBody => ("unknown_body", "that body is not registered"),
            Self::TooMany => ("too_many", "it is more than one owner may have"),
            Self::Traps => ("traps", "it would shut someone else in"),
            Self::Border => ("border", "it is at or over the border of this zone"),
            Self::TooHeavy => ("too_heavy", "the building would not carry the weight"),
            Self::Unfinished => ("unfinished", "it is still being built"),
            Self::NotAnUpgrade => ("not_an_upgrade", "its material cannot become that one"),
        }
    }
}

impl Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name(), self.explain())
    }
}

impl core::error::Error for Refusal {}

/// Why a call failed. The world is as it was, and the message names the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input was good, and the rules said no.
    #[error("{0}")]
    Refused(Refusal),
    /// An argument makes no sense: NaN, out of range, or an unknown name.
    #[error("{0}")]
    Invalid(String),
    /// The job is larger than a stated limit.
    #[error("{0}")]
    Limit(String),
    /// A file or a message is damaged, or of a version that this release cannot read.
    #[error("{0}")]
    Format(String),
}

impl Error {
    /// The rules' reason, if this is a refusal and not bad input.
    pub const fn refusal(&self) -> Option<Refusal> {
        match self {
            Self::Refused(why) => Some(*why),
            _ => None,
        }
    }

    #[cold]
    pub(crate) fn invalid(cause: impl Display) -> Self {
        Self::Invalid(cause.to_string())
    }

    #[cold]
    pub(crate) fn limit(cause: impl Display) -> Self {
        Self::Limit(cause.to_string())
    }

    #[cold]
    pub(crate) fn format(cause: impl Display) -> Self {
        Self::Format(cause.to_string())
    }
}

impl From<Refusal> for Error {
    /// The two reasons that stand for bad input become [`Error::Invalid`].
    fn from(why: Refusal) -> Self {
        match why {
            Refusal::OutOfRange | Refusal::UnknownBody => Self::invalid(why.explain()),
            _ => Self::Refused(why),
        }
    }
}
