//! One chunk's columns as bytes, for messages, saves, pages and the store.
//!
//! Unlike a host's chunk, this keeps which columns are loaded, which voxels were never handed over, and each block's
//! matter. The runs come first, then [`END`], and then the strata of the columns that have runs.

mod runs;
mod strata;

use alloc::vec::Vec;

pub(crate) use runs::{END, encode_runs};

use super::{BlockRun, Column, Run, Stratum, split};
use crate::Error;
use crate::store::{COLUMNS, Columns};

/// Appends the columns that are not empty.
pub(crate) fn encode<'a>(column_at: impl Fn(usize) -> Column<'a>, out: &mut Vec<u8>) {
    out.extend(encode_runs(|column| column_at(column).runs));
    out.push(END);
    let written = (0..COLUMNS).map(column_at).filter(|column| !column.runs.is_empty());
    strata::encode_strata(&written.map(|column| column.strata).collect::<Vec<_>>(), out);
}

/// [`encode`] for columns of blocks.
pub(crate) fn encode_blocks(blocks: &Columns<BlockRun>, out: &mut Vec<u8>) {
    let mut parts: Vec<(Vec<Run>, Vec<Stratum>)> = alloc::vec![Default::default(); COLUMNS];
    for (column, (runs, strata)) in parts.iter_mut().enumerate() {
        split(blocks.get(column), runs, strata);
    }
    encode(|column| Column { runs: &parts[column].0, strata: &parts[column].1, ..Column::default() }, out);
}

/// Takes what [`encode`] wrote off the front of `bytes`.
pub(crate) fn decode(bytes: &mut &[u8]) -> Result<Columns<BlockRun>, Error> {
    let (runs, _) = runs::decode_runs(bytes)?;
    let written = (0..COLUMNS).filter(|&column| !runs.get(column).is_empty()).count();
    let mut all = strata::decode_strata(bytes, written)?.into_iter();
    Ok(Columns::build(0, |column, out| {
        let runs = runs.get(column);
        if let Some(strata) = (!runs.is_empty()).then(|| all.next()).flatten() {
            out.extend(Column { runs, strata: &strata, ..Column::default() }.blocks());
        }
    }))
}

/// Takes runs that have no strata off the front of `bytes`, and says whether [`END`] followed them.
pub(crate) fn decode_plain(bytes: &mut &[u8]) -> Result<(Columns<BlockRun>, bool), Error> {
    let (runs, has_more) = runs::decode_runs(bytes)?;
    let blocks = |column| Column { runs: runs.get(column), ..Column::default() }.blocks();
    Ok((Columns::build(0, |column, out| out.extend(blocks(column))), has_more))
}
