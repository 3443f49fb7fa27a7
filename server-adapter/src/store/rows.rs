//! A store's tables as rows of plain values, whichever engine keeps them. The SQLite schema is their one description.

use std::sync::LazyLock;

use rusqlite::Connection;
use rusqlite::types::{FromSql, ValueRef};

use super::{Failure, schema};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Table {
    Counters,
    Pieces,
    Claims,
    Terrain,
    Ground,
    GroundName,
    Players,
    History,
}

pub(crate) struct Column {
    pub name: String,
    /// `INTEGER`, `TEXT` or `BLOB`.
    #[cfg(feature = "postgres")]
    pub kind: String,
    /// In SQL.
    #[cfg(feature = "postgres")]
    pub default: Option<String>,
}

impl Table {
    pub const ALL: [Self; 8] = [
        Self::Counters,
        Self::Pieces,
        Self::Claims,
        Self::Terrain,
        Self::Ground,
        Self::GroundName,
        Self::Players,
        Self::History,
    ];

    pub fn name(self) -> &'static str {
        ["counters", "pieces", "claims", "terrain", "ground", "ground_name", "players", "history"]
            [self as usize]
    }

    /// The columns that tell its rows apart. With none, it has one row.
    pub fn key(self) -> &'static [&'static str] {
        match self {
            Self::Counters | Self::GroundName => &[],
            Self::Pieces | Self::Claims | Self::Players => &["id"],
            Self::Terrain | Self::Ground => &["x", "y"],
            Self::History => &["number"],
        }
    }

    /// Whether the engine numbers its rows, in the first column, in the order that they are first put.
    pub fn is_numbered(self) -> bool {
        matches!(self, Self::Pieces | Self::History)
    }

    pub fn columns(self) -> &'static [Column] {
        static COLUMNS: LazyLock<Vec<Vec<Column>>> =
            LazyLock::new(|| describe().expect("the schema is valid, and a few pages fit in memory"));
        &COLUMNS[self as usize]
    }

    /// Where in a row a column is. Past its end for a name that it lacks.
    pub fn column(self, name: &str) -> usize {
        self.columns().iter().position(|column| column.name == name).unwrap_or(usize::MAX)
    }

    /// The columns that a put changes in a row that is there already.
    pub fn changeable(self) -> impl Iterator<Item = &'static str> {
        let names = self.columns().iter().skip(self.is_numbered().into()).map(|column| &*column.name);
        names.filter(move |name| !self.key().contains(name))
    }
}

fn describe() -> rusqlite::Result<Vec<Vec<Column>>> {
    let connection = Connection::open_in_memory()?;
    schema::create(&connection)?;
    schema::upgrade(&connection)?;
    let mut query =
        connection.prepare("SELECT name, type, dflt_value FROM pragma_table_info(?) ORDER BY cid")?;
    let column = |row: &rusqlite::Row<'_>| {
        Ok(Column {
            name: row.get(0)?,
            #[cfg(feature = "postgres")]
            kind: row.get(1)?,
            #[cfg(feature = "postgres")]
            default: row.get(2)?,
        })
    };
    Table::ALL.iter().map(|table| query.query_map([table.name()], column)?.collect()).collect()
}

pub(crate) struct Row<'a>(pub &'a [ValueRef<'a>]);

impl<'a> Row<'a> {
    pub fn get_ref(&self, column: usize) -> Result<ValueRef<'a>, Failure> {
        Ok(*self.0.get(column).ok_or("a row lacks a column")?)
    }

    pub fn get<T: FromSql>(&self, column: usize) -> Result<T, Failure> {
        Ok(T::column_result(self.get_ref(column)?).map_err(|cause| format!("column {column}: {cause}"))?)
    }
}

/// What a column can hold.
pub(crate) trait Cell {
    fn value(&self) -> ValueRef<'_>;
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Cell for $type {
            fn value(&self) -> ValueRef<'_> {
                ValueRef::Integer((*self).into())
            }
        }
    )*};
}
integers!(bool, u8, u16, u32, i32, i64);

impl Cell for str {
    fn value(&self) -> ValueRef<'_> {
        self.into()
    }
}

impl Cell for [u8] {
    fn value(&self) -> ValueRef<'_> {
        self.into()
    }
}

impl<T: Cell + ?Sized> Cell for &T {
    fn value(&self) -> ValueRef<'_> {
        T::value(self)
    }
}

impl<T: Cell> Cell for Option<T> {
    fn value(&self) -> ValueRef<'_> {
        self.as_ref().map_or(ValueRef::Null, T::value)
    }
}

pub(crate) const NULL: Option<i64> = None;

/// A row to [`put`](Sink::put), of values that are each a [`Cell`] or dereference to one.
macro_rules! row {
    ($($cell:expr),* $(,)?) => {
        &[$($cell.value()),*]
    };
}
pub(crate) use row;

pub(crate) type Take<'a> = &'a mut dyn FnMut(&Row<'_>) -> Result<(), Failure>;

/// Where rows come from.
pub(crate) trait Source {
    /// Runs a query that both engines read alike, whose parameters are `?1` and so on.
    fn query(&self, query: &str, values: &[i64], take: Take<'_>) -> Result<(), Failure>;

    /// An early store lacks some.
    fn has(&self, table: Table) -> Result<bool, Failure>;
}

/// Where rows go. The caller holds a transaction.
pub(crate) trait Sink {
    /// Adds a row, or changes the one with its key. A number that the engine gives is null here.
    fn put(&mut self, table: Table, row: &[ValueRef<'_>]) -> Result<(), Failure>;

    fn delete(&mut self, table: Table, key: &[i64]) -> Result<(), Failure>;

    fn mark_undone(&mut self, deeds: &[i64]) -> Result<(), Failure>;

    /// Drops all but the latest so many deeds.
    fn keep_deeds(&mut self, count: u32) -> Result<(), Failure>;
}
