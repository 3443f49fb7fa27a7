//! The runs of a chunk's columns, each written as its difference from the one before. A run is a tag byte and the
//! numbers that the tag announces.

use alloc::vec::Vec;

use crate::Error;
use crate::space::{HEIGHT_UNITS, MAX_HEIGHT};
use crate::store::{COLUMNS, put, take};
use crate::terrain::{Block, Matter, Run, runs};

/// The two lowest bits of a tag.
const MATTERS: [Matter; 4] = [Matter::Air, Matter::Water, Matter::Solid, Matter::Lava];
/// A number follows: how far the run begins from where it was expected.
const BEGINS_ELSEWHERE: u8 = 1 << 2;
/// A number follows: how far its top is from that of the same run in the column before.
const OTHER_TOP: u8 = 1 << 3;
const MORE_RUNS: u8 = 1 << 4;
/// In place of a column: the lower six bits count columns, less one, that are left out or are like the last.
const SKIP: u8 = 0x40;
const REPEAT: u8 = 0x80;
const COUNT: u8 = 0x3f;
/// In place of a column: something else follows.
pub(crate) const END: u8 = 0xc0;
/// Only short columns repeat, so that a few bytes cannot stand for many megabytes.
const MAX_REPEATED_RUNS: usize = 16;

/// Writes the columns that are not empty.
pub(crate) fn encode_runs<'a>(runs_of: impl Fn(usize) -> &'a [Run]) -> Vec<u8> {
    let (mut out, mut before, mut counting) = (Vec::new(), &[][..], false);
    let end = (0..COLUMNS).rfind(|&column| !runs_of(column).is_empty()).map_or(0, |last| last + 1);
    for column in (0..end).map(runs_of) {
        if column.is_empty() || (column == before && column.len() <= MAX_REPEATED_RUNS) {
            let tag = if column.is_empty() { SKIP } else { REPEAT };
            match out.last_mut() {
                Some(count) if counting && (tag..tag | COUNT).contains(count) => *count += 1,
                _ => out.push(tag),
            }
            counting = true;
            continue;
        }
        let mut expected = before.first().map_or(0, |run| run.first());
        for (index, run) in column.iter().enumerate() {
            let head = out.len();
            out.push(run.matter as u8 | if index + 1 < column.len() { MORE_RUNS } else { 0 });
            let rise = run.top() - before.get(index).map_or(0, |run| run.top());
            for (bit, number) in [(BEGINS_ELSEWHERE, run.first() - expected), (OTHER_TOP, rise)] {
                if number != 0 {
                    out[head] |= bit;
                    put(&mut out, &number);
                }
            }
            expected = run.last() + 1;
        }
        (before, counting) = (column, false);
    }
    out
}

/// Columns as they were read.
pub(super) struct Decoded {
    runs: Vec<Run>,
    /// Where each column's runs end.
    ends: Vec<usize>,
}

impl Decoded {
    pub(super) fn get(&self, column: usize) -> &[Run] {
        let start = column.checked_sub(1).and_then(|before| self.ends.get(before)).map_or(0, |&end| end);
        self.ends.get(column).map_or(&[], |&end| &self.runs[start..end])
    }
}

/// Reads columns up to the end of the bytes or to [`END`], and says whether it was that.
pub(super) fn decode_runs(bytes: &mut &[u8]) -> Result<(Decoded, bool), Error> {
    let (mut runs, mut ends) = (Vec::new(), Vec::with_capacity(COLUMNS));
    let mut before = 0..0;
    while let Some((&tag, rest)) = bytes.split_first() {
        if tag < SKIP {
            let start = runs.len();
            decode_column(bytes, &mut runs, before)?;
            before = start..runs.len();
            ends.push(runs.len());
        } else {
            *bytes = rest;
            if tag == END {
                return Ok((Decoded { runs, ends }, true));
            }
            let repeated = match tag & !COUNT {
                SKIP => 0..0,
                REPEAT if before.len() <= MAX_REPEATED_RUNS => before.clone(),
                _ => return Err(Error::format("its terrain has an unknown tag")),
            };
            for _ in 0..=tag & COUNT {
                runs.extend_from_within(repeated.clone());
                ends.push(runs.len());
            }
        }
        if ends.len() > COLUMNS {
            return Err(Error::format("its terrain has more columns than a chunk"));
        }
    }
    Ok((Decoded { runs, ends }, false))
}

fn decode_column(
    bytes: &mut &[u8],
    runs: &mut Vec<Run>,
    before: core::ops::Range<usize>,
) -> Result<(), Error> {
    let (start, mut lowest) = (runs.len(), -MAX_HEIGHT);
    let mut expected = runs[before.clone()].first().map_or(0, |run| run.first());
    for index in 0.. {
        let tag: u8 = take(bytes)?;
        let mut number = |bit: u8| if tag & bit == 0 { Ok(0) } else { take::<i32>(bytes) };
        let first = expected.saturating_add(number(BEGINS_ELSEWHERE)?);
        let top =
            runs[before.clone()].get(index).map_or(0, |run| run.top()).saturating_add(number(OTHER_TOP)?);
        let last = top.saturating_sub(1).div_euclid(HEIGHT_UNITS);
        if tag >= MORE_RUNS << 1 || first < lowest || last < first || last > MAX_HEIGHT {
            return Err(Error::format("a run of its terrain is out of range"));
        }
        let matter = MATTERS[usize::from(tag & 3)];
        if last > first {
            runs::push_blocks(runs, start, first, last - 1, Block::new(matter, u8::MAX));
        }
        runs::push_blocks(runs, start, last, last, Block::new(matter, (top - last * HEIGHT_UNITS) as u8));
        (lowest, expected) = (last + 1, last + 1);
        if tag & MORE_RUNS == 0 {
            break;
        }
    }
    Ok(())
}
