//! The buildings table, in integers.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::Error;

/// The most rows in a table.
pub const MAX_BUILDINGS: usize = 20_000;
/// The greatest length and width of a building, in metres.
pub const MAX_BUILDING_LENGTH: i32 = 128;
/// The most storeys of a building.
pub const MAX_STOREYS: usize = 16;
/// The most floor in a table, over all rows and storeys, in square metres.
pub const MAX_TOWN_AREA: u32 = 4_000_000;

/// The fine units in a metre, which outlines are worked out in.
pub(crate) const FINE: i64 = 1 << 16;
/// The length of a direction.
pub(crate) const UNIT: i64 = 1 << 24;

/// One building, in integers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Row {
    /// Its line in the file.
    pub number: usize,
    pub centre: (i64, i64),
    pub floor: Option<i32>,
    pub length: i64,
    pub width: i64,
    pub bearing: (i64, i64),
    pub storeys: usize,
    pub door: (i64, i64),
    pub wall: String,
    pub roof: String,
}

/// A table of buildings, one a row. See [`Town::build`](super::Town::build).
#[derive(Clone, Debug)]
pub struct BuildingsTable {
    pub(crate) name: String,
    pub(crate) rows: Vec<Row>,
}

impl BuildingsTable {
    /// How many buildings it lists.
    pub fn building_count(&self) -> usize {
        self.rows.len()
    }

    /// The row of the file that each building is in, as errors count them.
    pub fn row_numbers(&self) -> impl Iterator<Item = usize> {
        self.rows.iter().map(|row| row.number)
    }

    /// `cause`, with this file's name in front and, unless it is 0, a row.
    pub(crate) fn error(&self, row: usize, cause: Error) -> Error {
        let place = if row > 0 { format!(", row {row}") } else { String::new() };
        let message = format!("{}{place}: {cause}", self.name);
        if matches!(cause, Error::Limit(_)) { Error::Limit(message) } else { Error::Format(message) }
    }
}
