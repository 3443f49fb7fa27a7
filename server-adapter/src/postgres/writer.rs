//! Rows to PostgreSQL: one statement for each table, with an array for each column.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use postgres::types::ToSql;
use rusqlite::types::{FromSql, ValueRef};

use super::link::{Link, ROWS_AT_ONCE};
use super::schema::{self, type_of};
use crate::store::Failure;
use crate::store::rows::{Cell, Sink, Table, row};

/// That a piece is gone is kept for so many revisions, which take at least 8 minutes.
pub(super) const GONE_FOR: i64 = 10_000;
/// Pieces are numbered by their revision, and then by so many bits within it.
const PLACING_BITS: u32 = 24;

enum Cells {
    Integers(Vec<Option<i64>>),
    Texts(Vec<Option<String>>),
    Blobs(Vec<Option<Vec<u8>>>),
}

/// The changes of one revision of a zone. It begins a transaction once it has something to send.
pub(super) struct Writer<'a> {
    pub link: &'a mut Link,
    zone: i32,
    revision: i64,
    /// By the key's columns but its last.
    deletes: BTreeMap<(Table, Vec<i64>), Vec<i64>>,
    puts: BTreeMap<Table, Vec<Cells>>,
    rows: usize,
    last_placed: i64,
    last_deed: Option<i64>,
    /// Whether neighbours have something to read.
    pub has_built: bool,
}

fn put_statement(table: Table) -> String {
    let array = |(index, column)| format!("${}::{}[]", index + 3, type_of(column));
    let arrays: Vec<_> = table.columns().iter().enumerate().map(array).collect();
    let changes: String =
        table.changeable().map(|name| format!(", \"{name}\" = excluded.\"{name}\"")).collect();
    format!(
        "INSERT INTO {} (zone, revision, {}) SELECT $1, $2, * FROM unnest({})
         ON CONFLICT ({}) DO UPDATE SET revision = $2{changes}",
        table.name(),
        schema::columns(table),
        arrays.join(", "),
        schema::key(table),
    )
}

impl<'a> Writer<'a> {
    pub fn new(link: &'a mut Link, zone: i32, revision: i64) -> Self {
        let (deletes, puts, last_placed) = (BTreeMap::new(), BTreeMap::new(), revision << PLACING_BITS);
        Self { link, zone, revision, deletes, puts, rows: 0, last_placed, last_deed: None, has_built: false }
    }

    /// Sends what waits. What is deleted goes first, since a piece that was turned is deleted and then put.
    pub fn flush(&mut self) -> Result<(), Failure> {
        static PUTS: LazyLock<[String; Table::ALL.len()]> = LazyLock::new(|| Table::ALL.map(put_statement));
        if std::mem::take(&mut self.rows) > 0 {
            self.link.begin()?;
        }
        for ((table, first), last) in std::mem::take(&mut self.deletes) {
            self.send_deletes(table, &first, &last)?;
        }
        for (table, columns) in std::mem::take(&mut self.puts) {
            let arrays = columns.iter().map(|cells| match cells {
                Cells::Integers(all) => all as &(dyn ToSql + Sync),
                Cells::Texts(all) => all,
                Cells::Blobs(all) => all,
            });
            let values: Vec<_> =
                [&self.zone as &(dyn ToSql + Sync), &self.revision].into_iter().chain(arrays).collect();
            self.link.execute(&PUTS[table as usize], &values)?;
        }
        Ok(())
    }

    fn send_deletes(&mut self, table: Table, first: &[i64], last: &[i64]) -> Result<(), Failure> {
        let (zone, name, key) = (self.zone, table.name(), table.key());
        match (table, first) {
            (Table::Pieces, _) => self.link.execute(
                "WITH deleted AS (DELETE FROM pieces WHERE zone = $1 AND id = ANY($2)),
                 forgotten AS (DELETE FROM gone WHERE zone = $1 AND revision < $4)
                 INSERT INTO gone SELECT $1, $3, unnest($2::bigint[]) ON CONFLICT DO NOTHING",
                &[&zone, &last, &self.revision, &(self.revision - GONE_FOR)],
            ),
            (_, [first]) => self.link.execute(
                &format!("DELETE FROM {name} WHERE zone = $1 AND {} = $2 AND {} = ANY($3)", key[0], key[1]),
                &[&zone, first, &last],
            ),
            _ => self.link.execute(
                &format!("DELETE FROM {name} WHERE zone = $1 AND {} = ANY($2)", key[0]),
                &[&zone, &last],
            ),
        }?;
        Ok(())
    }

    fn next_number(&mut self, table: Table) -> Result<i64, Failure> {
        let last = match (table, self.last_deed) {
            (Table::Pieces, _) => &mut self.last_placed,
            (_, Some(last)) => self.last_deed.insert(last),
            (_, None) => {
                let query = "SELECT number FROM history WHERE zone = $1 ORDER BY number DESC LIMIT 1";
                self.last_deed.insert(self.link.value(query, &[&self.zone])?.unwrap_or(0))
            }
        };
        *last += 1;
        Ok(*last)
    }

    fn count(&mut self, table: Table) -> Result<(), Failure> {
        self.has_built |= matches!(table, Table::Pieces | Table::Terrain);
        self.rows += 1;
        if self.rows >= ROWS_AT_ONCE { self.flush() } else { Ok(()) }
    }
}

impl Sink for Writer<'_> {
    fn put(&mut self, table: Table, row: &[ValueRef<'_>]) -> Result<(), Failure> {
        let mut number = table.is_numbered().then(|| self.next_number(table)).transpose()?;
        let empty = |column| match type_of(column) {
            "text" => Cells::Texts(Vec::new()),
            "bytea" => Cells::Blobs(Vec::new()),
            _ => Cells::Integers(Vec::new()),
        };
        if table.key().is_empty() {
            self.puts.remove(&table);
        }
        let columns = self.puts.entry(table).or_insert_with(|| table.columns().iter().map(empty).collect());
        if row.len() != columns.len() {
            return Err(format!("a row of `{}` has {} columns", table.name(), row.len()).into());
        }
        for (cells, given) in columns.iter_mut().zip(row) {
            let value = number.take().map_or(*given, ValueRef::Integer);
            match cells {
                Cells::Integers(all) => all.push(FromSql::column_result(value)?),
                Cells::Texts(all) => all.push(FromSql::column_result(value)?),
                Cells::Blobs(all) => all.push(FromSql::column_result(value)?),
            }
        }
        self.count(table)
    }

    fn delete(&mut self, table: Table, key: &[i64]) -> Result<(), Failure> {
        if let (Table::Terrain, [x, y]) = (table, key) {
            return self.put(table, row![x, y, b""]);
        }
        let (&last, first) = key.split_last().ok_or("a row has no key")?;
        self.deletes.entry((table, first.into())).or_default().push(last);
        self.count(table)
    }

    fn mark_undone(&mut self, deeds: &[i64]) -> Result<(), Failure> {
        self.link.begin()?;
        self.link.execute(
            "UPDATE history SET undone = 1 WHERE zone = $1 AND number = ANY($2)",
            &[&self.zone, &deeds],
        )?;
        Ok(())
    }

    fn keep_deeds(&mut self, count: u32) -> Result<(), Failure> {
        if let Some(last) = self.last_deed.map(|last| last - i64::from(count)).filter(|&last| last > 0) {
            self.flush()?;
            self.link
                .execute("DELETE FROM history WHERE zone = $1 AND number <= $2", &[&self.zone, &last])?;
        }
        Ok(())
    }
}
