//! The ids that pieces have until the server confirms them, and those that they then get.

use alloc::collections::VecDeque;

use super::MAX_PENDING;
use crate::PieceId;

/// Above every id that a world counts out, and low enough to stay exact in JSON.
const FIRST_PREDICTED: u64 = 3 << 51;
/// The last request's number. Above it lie the ids of rows and blueprints, in blocks that are used in turn.
pub(super) const LAST_REQUEST: u32 = (1 << 31) - 1;
const BLOCK: u32 = 1 << 19;

/// The id that the piece of a placing request has until the server confirms it.
pub const fn predicted_id(request: u32) -> PieceId {
    PieceId::from_key(FIRST_PREDICTED + request as u64)
}

/// Whether this is the id of a piece that the server has not confirmed.
pub const fn is_predicted(id: PieceId) -> bool {
    id.key().wrapping_sub(FIRST_PREDICTED) <= u32::MAX as u64
}

/// The predicted id of the first piece that the request with a number builds.
pub(super) const fn first_predicted(number: u32, is_many: bool) -> PieceId {
    predicted_id(if is_many { number.wrapping_mul(BLOCK) | (LAST_REQUEST + 1) } else { number })
}

/// Of the latest requests that built something: the first predicted id, the first true one, and how many there are.
#[derive(Clone, Debug, Default)]
pub(super) struct Renames(VecDeque<(PieceId, PieceId, u32)>);

impl Renames {
    pub(super) fn add(&mut self, number: u32, is_many: bool, placed: Option<(PieceId, u32)>) {
        if let Some((first, count)) = placed {
            self.0.truncate(MAX_PENDING - 1);
            self.0.push_front((first_predicted(number, is_many), first, count));
        }
    }

    pub(super) fn true_id(&self, id: PieceId) -> Option<PieceId> {
        self.0.iter().take_while(|_| is_predicted(id)).find_map(|&(predicted, first, count)| {
            let nth = id.key().checked_sub(predicted.key()).filter(|&nth| nth < count.into())?;
            Some(PieceId::from_key(first.key().wrapping_add(nth)))
        })
    }
}
