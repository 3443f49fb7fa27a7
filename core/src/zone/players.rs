//! What a zone keeps of players while they are away.

use alloc::sync::Arc;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::Zone;
use crate::store::Sharded;
use crate::{Error, PieceId, Place};

/// The most bytes that a game keeps for one player.
pub const MAX_PLAYER_BYTES: usize = 1 << 16;
/// The most profiles in one zone.
pub const MAX_PROFILES: usize = 1 << 20;

/// What is kept of a player, in saves and in the same transaction of a store as every change.
// Its fields are part of the save format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Profile {
    /// The game's own, such as a kit.
    pub bytes: Vec<u8>,
    /// A host does not let the player in.
    pub banned: bool,
    /// Where a host last saw the player, and the id that the next piece would have got then.
    pub left: Option<(Place, PieceId)>,
    /// For a guest, what tells its credential from any other. The credential cannot be worked out from it.
    pub lock: Option<u64>,
}

pub(super) type Profiles = Sharded<Arc<Profile>>;

impl Zone {
    /// What is kept of a player, if anything.
    pub fn profile(&self, player: u64) -> Option<&Profile> {
        self.profiles.get(player).map(|profile| &**profile)
    }

    /// Every profile, in an order that depends only on the ids.
    pub fn profiles(&self) -> impl Iterator<Item = (u64, &Profile)> {
        self.profiles.iter().map(|(id, profile)| (id, &**profile))
    }

    /// Replaces a player's profile. An empty one takes no room.
    ///
    /// Fails past [`MAX_PLAYER_BYTES`]. At [`MAX_PROFILES`], those who are away and have no bytes, ban, piece or claim
    /// are forgotten; it fails if there are none.
    pub fn set_profile(&mut self, player: u64, profile: Profile) -> Result<(), Error> {
        profile.left.map(|(at, _)| at.checked()).transpose()?;
        if profile.bytes.len() > MAX_PLAYER_BYTES {
            return Err(Error::limit(format_args!(
                "{} bytes are past the limit of {MAX_PLAYER_BYTES} for one player",
                profile.bytes.len()
            )));
        }
        if profile == Profile::default() {
            self.profiles.remove(player);
        } else if self.profile(player) != Some(&profile) {
            if self.profiles.len() >= MAX_PROFILES && self.profile(player).is_none() {
                self.forget_passers_by()?;
            }
            self.profiles.insert(player, Arc::new(profile));
        }
        Ok(())
    }

    /// Changes a part of a player's profile. Fails as [`set_profile`](Self::set_profile) does.
    pub fn edit_profile(&mut self, player: u64, edit: impl FnOnce(&mut Profile)) -> Result<(), Error> {
        let mut profile = self.profile(player).cloned().unwrap_or_default();
        edit(&mut profile);
        self.set_profile(player, profile)
    }

    /// The game's own bytes for a player; none at first.
    pub fn player_bytes(&self, player: u64) -> &[u8] {
        self.profile(player).map_or(&[], |profile| &profile.bytes)
    }

    /// Replaces those. Fails as [`set_profile`](Self::set_profile) does.
    pub fn set_player_bytes(&mut self, player: u64, bytes: impl Into<Vec<u8>>) -> Result<(), Error> {
        self.edit_profile(player, |profile| profile.bytes = bytes.into())
    }

    #[cfg(feature = "sync")]
    pub(crate) fn shared_profiles(&self) -> Profiles {
        self.profiles.clone()
    }

    fn forget_passers_by(&mut self) -> Result<(), Error> {
        let has_nothing = |&(id, profile): &(u64, &Profile)| {
            let is_away = profile.bytes.is_empty() && !profile.banned && self.roster.get(id).is_none();
            is_away && self.pieces_owned(id) == 0 && self.claims.owned.get(id).is_none()
        };
        let ids: Vec<_> = self.profiles().filter(has_nothing).map(|(id, _)| id).collect();
        if ids.is_empty() {
            return Err(Error::limit(format_args!(
                "the zone is at its limit of {MAX_PROFILES} players' profiles"
            )));
        }
        ids.into_iter().for_each(|id| _ = self.profiles.remove(id));
        Ok(())
    }
}
