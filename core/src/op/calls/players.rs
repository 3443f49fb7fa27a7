//! What is kept of a player, and what one does besides building.

use crate::op::prelude::*;

arguments! {
    /// Reads what is kept of a player, and changes what is given: the game's own bytes, of up to 64 KB, and a ban.
    pub struct ProfileOp {
        player: Id,
        /// Whether a host keeps the player out.
        banned: Option<bool>,
        #[serde(skip_deserializing, flatten)]
        data: Data,
    }

    /// Has an entity strike a piece that it can get at.
    pub struct AttackOp {
        piece: PieceRef,
        /// The entity that strikes.
        by: Id,
        /// The HP to take: by default the rules' `attack_damage`.
        hp: Option<u32>,
    }

    /// Has an entity dig out a voxel that it can get at.
    pub struct DigOp {
        /// The voxel.
        at: Voxel,
        /// The entity that digs.
        by: Id,
    }
}

answers! {
    /// What is kept of a player.
    pub struct Profile {
        /// The game's own.
        bytes: Bytes,
        /// Whether a host keeps the player out.
        banned: bool,
        /// Where a host last saw the player.
        at: Option<Feet>,
        /// How many pieces the player owns.
        pieces: u32,
    }

    /// What a blow did.
    pub struct Attacked {
        /// The HP that the piece has left.
        hp: u32,
    }
}

impl Operation for ProfileOp {
    type Answer = Profile;
    reads_data!();

    fn apply(&self, cx: &mut Context<'_>) -> Result<Profile, Error> {
        let player = self.player.0;
        if self.data.is_given() {
            cx.zone.or_denied()?.set_player_bytes(player, self.data.bytes()?)?;
        }
        if let Some(banned) = self.banned {
            cx.memory.hosting.ban(cx.zone.or_denied()?, player, banned)?;
        }
        let crate::zone::Profile { bytes, banned, left, .. } =
            cx.zone.profile(player).cloned().unwrap_or_default();
        Ok(Profile {
            bytes: Bytes(bytes),
            banned,
            at: left.map(|(at, _)| at.into()),
            pieces: cx.zone.pieces_owned(player),
        })
    }
}

impl Operation for AttackOp {
    type Answer = Attacked;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Attacked, Error> {
        let (piece, hp) = (cx.piece(&self.piece)?, self.hp.unwrap_or(cx.zone.rules().attack_damage));
        Ok(Attacked { hp: cx.zone.or_denied()?.attack(piece, hp, self.by.0)? })
    }
}

impl Operation for DigOp {
    type Answer = Done;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Done, Error> {
        cx.zone.or_denied()?.dig(self.at, self.by.0).map(|_| Done {})
    }
}
