//! Rows from PostgreSQL, as the queries of the SQLite store ask for them.

use std::sync::Mutex;

use postgres::types::{ToSql, Type};
use rusqlite::types::ValueRef;

use super::link::{Link, get};
use super::schema;
use crate::store::rows::{Row, Source, Table, Take};
use crate::store::{Failure, lock};

/// The rows of some zones, as if they were one store's.
pub(super) struct Reader<'a, 'b> {
    /// It is not held while rows are taken.
    pub link: &'a Mutex<&'b mut Link>,
    pub zones: &'a [i32],
}

impl Source for Reader<'_, '_> {
    fn query(&self, query: &str, values: &[i64], take: Take<'_>) -> Result<(), Failure> {
        let zones = self.zones.iter().map(i32::to_string).collect::<Vec<_>>().join(", ");
        let view = |table: Table| {
            // A chunk that has lost its edits keeps its row, for the neighbours to see.
            let kept = if table == Table::Terrain { "AND columns <> ''" } else { "" };
            let (name, columns) = (table.name(), schema::columns(table));
            format!(
                "{name} AS NOT MATERIALIZED (SELECT {columns} FROM wallwalk.{name} WHERE zone IN ({zones}) {kept})"
            )
        };
        let views = Table::ALL.into_iter().filter(|table| query.contains(table.name())).map(view);
        let query = format!("WITH {} {}", views.collect::<Vec<_>>().join(", "), query.replace('?', "$"));
        each_row(
            self.link,
            &query,
            &values.iter().map(|value| value as &(dyn ToSql + Sync)).collect::<Vec<_>>(),
            take,
        )
    }

    fn has(&self, _: Table) -> Result<bool, Failure> {
        Ok(true)
    }
}

/// Runs a query whose columns are all as SQLite has them. In a transaction its rows come a part at a time.
fn each_row(
    link: &Mutex<&mut Link>,
    query: &str,
    values: super::link::Values<'_>,
    take: Take<'_>,
) -> Result<(), Failure> {
    if !lock(link).in_transaction() {
        let rows = lock(link).query(query, values)?;
        return take_all(&rows, take);
    }
    lock(link).declare(query, values)?;
    loop {
        let rows = lock(link).fetch()?;
        take_all(&rows, take)?;
        if rows.len() < super::link::ROWS_AT_ONCE {
            return Ok(());
        }
    }
}

pub(super) fn take_all(rows: &[postgres::Row], take: Take<'_>) -> Result<(), Failure> {
    let mut values = Vec::new();
    for row in rows {
        values.clear();
        for (index, column) in row.columns().iter().enumerate() {
            let value = match *column.type_() {
                Type::TEXT => get::<Option<&str>>(row, index)?.map(ValueRef::from),
                Type::BYTEA => get::<Option<&[u8]>>(row, index)?.map(ValueRef::Blob),
                _ => get::<Option<i64>>(row, index)?.map(ValueRef::Integer),
            };
            values.push(value.unwrap_or(ValueRef::Null));
        }
        take(&Row(&values))?;
    }
    Ok(())
}
