//! The tables, and telling a store from any other file.

use rusqlite::Connection;

use super::Failure;
use super::file::damaged;

/// The version of the tables that this release writes, kept as SQLite's `user_version`.
pub const SCHEMA_VERSION: i32 = 5;

/// SQLite's `application_id`: "WWLK".
const APPLICATION: i32 = 0x5757_4c4b;

/// SQLite's integers are signed, so ids and owners are stored with the same 64 bits.
const TABLES: &str = "
    CREATE TABLE counters (next_piece INTEGER NOT NULL, next_claim INTEGER NOT NULL) STRICT;
    INSERT INTO counters VALUES (1, 1);
    CREATE TABLE pieces (
        placed INTEGER PRIMARY KEY, id INTEGER NOT NULL UNIQUE, kind TEXT NOT NULL, material TEXT NOT NULL,
        x INTEGER NOT NULL, y INTEGER NOT NULL, z INTEGER NOT NULL, turns INTEGER NOT NULL,
        owner INTEGER, hp INTEGER NOT NULL, version INTEGER NOT NULL,
        grounded INTEGER NOT NULL, anchored INTEGER NOT NULL, protected INTEGER NOT NULL,
        burning INTEGER NOT NULL, open INTEGER NOT NULL, owner_only INTEGER NOT NULL, stability INTEGER
    ) STRICT;
    CREATE TABLE claims (
        id INTEGER PRIMARY KEY, owner INTEGER NOT NULL,
        min_x INTEGER NOT NULL, min_y INTEGER NOT NULL, min_z INTEGER NOT NULL,
        max_x INTEGER NOT NULL, max_y INTEGER NOT NULL, max_z INTEGER NOT NULL
    ) STRICT;
    CREATE TABLE terrain (x INTEGER NOT NULL, y INTEGER NOT NULL, columns BLOB NOT NULL, PRIMARY KEY (x, y)) STRICT;
    CREATE TABLE ground (
        x INTEGER NOT NULL, y INTEGER NOT NULL, checksum INTEGER NOT NULL, PRIMARY KEY (x, y)
    ) STRICT, WITHOUT ROWID;
    CREATE TABLE ground_name (name TEXT NOT NULL) STRICT;
    INSERT INTO ground_name VALUES ('');
";

/// From version 4 on. A row of the history begins as one of `pieces` does, and its `time` is in seconds since 1970.
const TABLES_OF_PLAYERS: &str = "
    CREATE TABLE players (
        id INTEGER PRIMARY KEY, bytes BLOB NOT NULL, banned INTEGER NOT NULL, lock INTEGER,
        x INTEGER, y INTEGER, height INTEGER, next_piece INTEGER
    ) STRICT;
    CREATE TABLE history (
        number INTEGER PRIMARY KEY, id INTEGER, kind TEXT, material TEXT, x INTEGER, y INTEGER, z INTEGER,
        turns INTEGER, owner INTEGER, hp INTEGER, version INTEGER, grounded INTEGER, anchored INTEGER,
        protected INTEGER, burning INTEGER, open INTEGER, owner_only INTEGER, stability INTEGER,
        time INTEGER NOT NULL, player INTEGER NOT NULL, act TEXT NOT NULL, amount INTEGER NOT NULL,
        min_x INTEGER NOT NULL, min_y INTEGER NOT NULL, min_z INTEGER NOT NULL,
        max_x INTEGER NOT NULL, max_y INTEGER NOT NULL, max_z INTEGER NOT NULL, undone INTEGER NOT NULL
    ) STRICT;
    CREATE INDEX history_by_player ON history (player);
    CREATE INDEX history_by_piece ON history (id);
";

/// From version 5 on.
const COLUMNS_OF_SITES_AND_UPKEEP: &str = "
    ALTER TABLE pieces ADD COLUMN ticks_left INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE pieces ADD COLUMN scaffolded INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE history ADD COLUMN ticks_left INTEGER;
    ALTER TABLE history ADD COLUMN scaffolded INTEGER;
    ALTER TABLE claims ADD COLUMN kept INTEGER NOT NULL DEFAULT 1;
";

/// Whether the file is new. Fails unless it is that, or a store that this release reads.
pub(crate) fn is_new(connection: &Connection) -> Result<bool, Failure> {
    let number = |query: &str| connection.query_row(query, [], |row| row.get::<_, i32>(0));
    let (application, version) = (number("PRAGMA application_id")?, number("PRAGMA user_version")?);
    let is_new = (application, version, number("SELECT count(*) FROM sqlite_schema")?) == (0, 0, 0);
    if !is_new && application != APPLICATION {
        return Err(match connection.table_exists(None, "ground_name")? {
            true => damaged("its header marks it as a file of some other program"),
            false => "it is a SQLite file of some other program".into(),
        });
    }
    if !is_new && !(1..=SCHEMA_VERSION).contains(&version) {
        return Err(format!(
            "its schema is version {version}, and this release reads up to version {SCHEMA_VERSION}"
        )
        .into());
    }
    Ok(is_new)
}

pub(crate) fn create(connection: &Connection) -> rusqlite::Result<()> {
    connection.execute_batch(TABLES)?;
    connection.execute_batch(TABLES_OF_PLAYERS)?;
    connection.execute_batch(COLUMNS_OF_SITES_AND_UPKEEP)?;
    connection.pragma_update(None, "application_id", APPLICATION)
}

/// Brings a store to this release's version. Earlier ones lack some tables and columns, and their rows of terrain read as
/// they are.
pub(crate) fn upgrade(connection: &Connection) -> rusqlite::Result<()> {
    if version(connection)? == SCHEMA_VERSION {
        return Ok(());
    }
    if !connection.column_exists(None, "pieces", "stability")? {
        connection.execute_batch("ALTER TABLE pieces ADD COLUMN stability INTEGER")?;
    }
    if !connection.table_exists(None, "players")? {
        connection.execute_batch(TABLES_OF_PLAYERS)?;
    }
    if !connection.column_exists(None, "claims", "kept")? {
        connection.execute_batch(COLUMNS_OF_SITES_AND_UPKEEP)?;
    }
    connection.pragma_update(None, "user_version", SCHEMA_VERSION)
}

pub(crate) fn version(connection: &Connection) -> rusqlite::Result<i32> {
    connection.pragma_query_value(None, "user_version", |row| row.get(0))
}
