//! One session with the database, which prepares each statement once.

use std::collections::HashMap;
use std::error::Error;
use std::time::Duration;

use postgres::fallible_iterator::FallibleIterator;
use postgres::types::{FromSql, ToSql};
use postgres::{Client, Row, Statement};

use super::Database;
use crate::store::Failure;

/// A long answer is fetched, and a long write sent, in parts of this many rows. So a standby sees it go on.
pub(super) const ROWS_AT_ONCE: usize = 5000;

/// Every statement here is meant for an index, and is planned once, perhaps while its table is still empty.
const SETTINGS: &str = "
    SET search_path = wallwalk; SET enable_seqscan = off; SET jit = off; SET plan_cache_mode = force_generic_plan;
    SET default_transaction_isolation = 'read committed'; SET client_min_messages = warning;
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";

pub(super) type Values<'a> = &'a [&'a (dyn ToSql + Sync)];

/// The database has not done what was asked, and may do it later.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct Unavailable(String);

impl Unavailable {
    pub fn new(cause: &str) -> Self {
        Self(cause.into())
    }
}

impl From<postgres::Error> for Unavailable {
    fn from(error: postgres::Error) -> Self {
        let Some(refusal) = error.as_db_error() else {
            let causes = std::iter::successors(Some(&error as &dyn Error), |&it| it.source());
            let mut words = causes.map(ToString::to_string).collect::<Vec<_>>().join(": ");
            if words.contains("TLS") {
                words +=
                    ". Give its issuer with `?sslrootcert=FILE`, or on a private network `?sslmode=disable`";
            }
            return Self(words);
        };
        Self(refusal.message().into())
    }
}

pub(super) struct Link {
    client: Client,
    statements: HashMap<String, Statement>,
    in_transaction: bool,
}

impl Link {
    pub fn new(database: &Database) -> Result<Self, Unavailable> {
        let mut link =
            Self { client: database.connect()?, statements: HashMap::new(), in_transaction: false };
        link.script(SETTINGS).map(|()| link)
    }

    /// Runs statements that have no values.
    pub fn script(&mut self, statements: &str) -> Result<(), Unavailable> {
        Ok(self.client.batch_execute(statements)?)
    }

    pub fn query(&mut self, statement: &str, values: Values<'_>) -> Result<Vec<Row>, Unavailable> {
        let prepared = self.prepare(statement)?;
        Ok(self.client.query(&prepared, values)?)
    }

    /// The first column of the first row, if there is one.
    pub fn value<T: for<'a> FromSql<'a>>(
        &mut self,
        statement: &str,
        values: Values<'_>,
    ) -> Result<Option<T>, Unavailable> {
        Ok(self.query(statement, values)?.first().map(|row| row.try_get(0)).transpose()?)
    }

    /// Gives the number of rows that it changed.
    pub fn execute(&mut self, statement: &str, values: Values<'_>) -> Result<u64, Unavailable> {
        let prepared = self.prepare(statement)?;
        Ok(self.client.execute(&prepared, values)?)
    }

    /// Starts a query whose rows [`fetch`](Self::fetch) gives. The caller holds a transaction.
    pub fn declare(&mut self, query: &str, values: Values<'_>) -> Result<(), Unavailable> {
        self.script("CLOSE ALL")?;
        self.execute(&format!("DECLARE rest NO SCROLL CURSOR FOR {query}"), values).map(drop)
    }

    /// The next rows; none at the end.
    pub fn fetch(&mut self) -> Result<Vec<Row>, Unavailable> {
        Ok(self.client.query(&format!("FETCH {ROWS_AT_ONCE} FROM rest"), &[])?)
    }

    /// Begins a transaction, unless one is open.
    pub fn begin(&mut self) -> Result<(), Unavailable> {
        if std::mem::replace(&mut self.in_transaction, true) { Ok(()) } else { self.script("BEGIN") }
    }

    /// Begins one that sees a single moment.
    pub fn begin_reading(&mut self) -> Result<(), Unavailable> {
        self.in_transaction = true;
        self.script("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
    }

    pub fn in_transaction(&self) -> bool {
        self.in_transaction
    }

    pub fn commit(&mut self) -> Result<(), Unavailable> {
        if std::mem::take(&mut self.in_transaction) { self.script("COMMIT") } else { Ok(()) }
    }

    /// After a failure. If this fails too, the session is gone.
    pub fn roll_back(&mut self) -> Result<(), Unavailable> {
        self.in_transaction = false;
        self.script("ROLLBACK")
    }

    /// Whether a notification has come, or does within so long.
    pub fn is_notified(&mut self, within: Duration) -> Result<bool, Unavailable> {
        let mut notifications = self.client.notifications();
        let first = if within.is_zero() { None } else { notifications.timeout_iter(within).next()? };
        Ok(notifications.iter().count()? > 0 || first.is_some())
    }

    fn prepare(&mut self, statement: &str) -> Result<Statement, Unavailable> {
        if !self.statements.contains_key(statement) {
            self.statements.insert(statement.into(), self.client.prepare(statement)?);
        }
        Ok(self.statements[statement].clone())
    }
}

/// A column of a row, which fails if the table is not as this release made it.
pub(super) fn get<'a, T: FromSql<'a>>(row: &'a Row, column: usize) -> Result<T, Failure> {
    Ok(row.try_get(column).map_err(|cause| Unavailable::from(cause).0)?)
}
