//! Load, sites and upkeep.

use crate::op::prelude::*;
use crate::zone::ClaimId;

arguments! {
    /// Tells how near pieces are to coming down under the setting `load`, or to dropping what they hold.
    pub struct StrainsOp {
        /// Which: by default all, earliest placed first.
        pieces: Option<Vec<PieceRef>>,
    }

    /// Has a site rise at once, as when someone works on it.
    pub struct HurryOp {
        piece: PieceRef,
        /// By how many ticks: by default, until it is finished.
        ticks: Option<u32>,
    }

    /// Says whether a claim's upkeep is paid. If it is not, its owner keeps the rights, but the pieces in it decay.
    pub struct KeepClaimOp {
        claim: ClaimKey,
        /// Whether it is: true by default.
        kept: Option<bool>,
    }
}

answers! {
    /// The strain on some pieces.
    pub struct Strains {
        /// The pieces.
        ids: Vec<PieceKey>,
        /// For each, from 0 to 1 in tenths. At 0.5 it would give way if everything weighed twice as much.
        strains: Vec<f64>,
    }

    /// How far a site has risen.
    pub struct Hurried {
        /// How many ticks it has left; 0 if it is finished.
        ticks_left: u32,
    }
}

impl Operation for StrainsOp {
    type Answer = Strains;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Strains, Error> {
        let ids: Vec<_> = match &self.pieces {
            Some(pieces) => pieces.iter().map(|piece| cx.piece(piece)).collect::<Result<_, _>>()?,
            None => cx.world().pieces().map(|piece| piece.id).collect(),
        };
        Ok(Strains {
            strains: cx.world().strains(&ids)?.into_iter().map(fraction).collect(),
            ids: each(&ids),
        })
    }
}

impl Operation for HurryOp {
    type Answer = Hurried;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Hurried, Error> {
        let id = cx.piece(&self.piece)?;
        Ok(Hurried {
            ticks_left: cx.zone.or_denied()?.world_mut().hurry(id, self.ticks.unwrap_or(u32::MAX))?,
        })
    }
}

impl Operation for KeepClaimOp {
    type Answer = Done;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Done, Error> {
        cx.zone
            .or_denied()?
            .keep_claim(ClaimId::from_key(self.claim.0), self.kept.unwrap_or(true))
            .map(|()| Done {})
    }
}
