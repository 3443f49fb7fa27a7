//! Rows to and from SQLite.

use std::sync::LazyLock;

use rusqlite::types::ValueRef;
use rusqlite::{Connection, params_from_iter};

use super::Failure;
use super::rows::{Row, Sink, Source, Table, Take};

impl Source for Connection {
    fn query(&self, query: &str, values: &[i64], take: Take<'_>) -> Result<(), Failure> {
        let mut statement = self.prepare(query)?;
        let count = statement.column_count();
        let mut rows = statement.query(params_from_iter(values))?;
        while let Some(row) = rows.next()? {
            take(&Row(&(0..count).map(|column| row.get_ref(column)).collect::<Result<Vec<_>, _>>()?))?;
        }
        Ok(())
    }

    fn has(&self, table: Table) -> Result<bool, Failure> {
        Ok(self.table_exists(None, table.name())?)
    }
}

fn put_statement(table: Table) -> String {
    let (name, key) = (table.name(), table.key().join(", "));
    let set = |value: fn(&str) -> String| {
        table
            .changeable()
            .map(|column| format!("{column} = {}", value(column)))
            .collect::<Vec<_>>()
            .join(", ")
    };
    if key.is_empty() {
        return format!("UPDATE {name} SET {}", set(|_| "?".into()));
    }
    let (values, changes) = (vec!["?"; table.columns().len()].join(", "), set(|it| format!("excluded.{it}")));
    format!("INSERT INTO {name} VALUES ({values}) ON CONFLICT ({key}) DO UPDATE SET {changes}")
}

impl Sink for &Connection {
    fn put(&mut self, table: Table, row: &[ValueRef<'_>]) -> Result<(), Failure> {
        static STATEMENTS: LazyLock<[String; Table::ALL.len()]> =
            LazyLock::new(|| Table::ALL.map(put_statement));
        Ok(self.prepare_cached(&STATEMENTS[table as usize])?.execute(params_from_iter(row)).map(drop)?)
    }

    fn delete(&mut self, table: Table, key: &[i64]) -> Result<(), Failure> {
        let statement = format!("DELETE FROM {} WHERE {} = ?", table.name(), table.key().join(" = ? AND "));
        Ok(self.prepare_cached(&statement)?.execute(params_from_iter(key)).map(drop)?)
    }

    fn mark_undone(&mut self, deeds: &[i64]) -> Result<(), Failure> {
        let mut mark = self.prepare_cached("UPDATE history SET undone = 1 WHERE number = ?")?;
        Ok(deeds.iter().try_for_each(|number| mark.execute([number]).map(drop))?)
    }

    fn keep_deeds(&mut self, count: u32) -> Result<(), Failure> {
        let prune = "DELETE FROM history WHERE number <= (SELECT max(number) FROM history) - ?";
        Ok(self.prepare_cached(prune)?.execute([count]).map(drop)?)
    }
}
