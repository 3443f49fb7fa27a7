//! The strata of a chunk's columns: for each row of columns that have the same, their number and how many they are.
//!
//! A number that has not come yet is followed by its list, written as its difference from the last list written.

use alloc::vec::Vec;

use crate::Error;
use crate::space::MAX_HEIGHT;
use crate::store::{put, take};
use crate::terrain::strata::Lists;
use crate::terrain::{Matter, Stratum};

/// A longer list is written out for each column, so that a few bytes cannot stand for many megabytes.
const MAX_SHARED: usize = 32;

/// What a list's first strata are written against.
const NONE: Stratum = Stratum { id: 0, last: 0, matter: Matter::Air, fill: 0 };

pub(super) fn encode_strata(columns: &[&[Stratum]], out: &mut Vec<u8>) {
    let (mut lists, mut before) = (Lists::default(), &[][..]);
    for row in columns.chunk_by(|a, b| a == b && a.len() <= MAX_SHARED) {
        let (list, new) = (row[0], lists.last() + 1);
        let number = if list.len() > MAX_SHARED { new } else { lists.number(list) };
        put(out, &(number, row.len() as u16));
        if number == new {
            put(out, &(list.len() as u32));
            for (index, stratum) in list.iter().enumerate() {
                let other = before.get(index).unwrap_or(&NONE);
                let is_other = *stratum != Stratum { last: stratum.last, ..*other };
                put(out, &((i32::from(stratum.last) - i32::from(other.last)) << 1 | i32::from(is_other)));
                if is_other {
                    put(out, &(stratum.id, stratum.matter, stratum.fill));
                }
            }
            before = list;
        }
    }
}

/// Reads the strata of so many columns.
pub(super) fn decode_strata(bytes: &mut &[u8], count: usize) -> Result<Vec<Vec<Stratum>>, Error> {
    let (mut columns, mut lists, mut before) = (Vec::with_capacity(count), Lists::default(), Vec::new());
    while columns.len() < count {
        let (number, row): (u32, u16) = take(bytes)?;
        let list = if number > lists.last() {
            before = decode_list(bytes, &before)?;
            if before.len() <= MAX_SHARED {
                lists.number(&before);
            }
            &before
        } else {
            lists.get(number)
        };
        let most = if list.len() > MAX_SHARED { 1 } else { count - columns.len() };
        if !(1..=most).contains(&row.into()) {
            return Err(Error::format("its block ids are for other columns than it has"));
        }
        columns.extend(core::iter::repeat_n(list.to_vec(), row.into()));
    }
    Ok(columns)
}

fn decode_list(bytes: &mut &[u8], before: &[Stratum]) -> Result<Vec<Stratum>, Error> {
    let (mut list, mut lowest) = (Vec::new(), -MAX_HEIGHT);
    for index in 0..take::<u32>(bytes)? as usize {
        let (mut stratum, code) = (*before.get(index).unwrap_or(&NONE), take::<i32>(bytes)?);
        if code & 1 == 1 {
            (stratum.id, stratum.matter, stratum.fill) = take(bytes)?;
        }
        let last = i32::from(stratum.last) + (code >> 1);
        if !(lowest..=MAX_HEIGHT).contains(&last) {
            return Err(Error::format("a stratum of its terrain is out of range"));
        }
        list.push(Stratum { last: last as i16, ..stratum });
        lowest = last + 1;
    }
    Ok(list)
}
