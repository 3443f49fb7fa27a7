//! A chunk's summary of what may stop a ray.

use crate::overlay::Span;
use crate::terrain::Run;

#[derive(Clone, Debug)]
pub(crate) struct Bits;

impl Bits {
    /// Takes in a changed column. False means that it cannot, and must be built anew.
    pub fn rescan(&mut self, _column: usize, _terrain: &[Run], _cells: &[Span]) -> bool {
        false
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>()
    }
}
