//! The tables. Those of a zone are the SQLite store's, each with the zone's number and the revision of its last write.

use super::link::Link;
use super::lock;
use crate::store::rows::{Column, Table};
use crate::store::{Failure, SCHEMA_VERSION};

/// Each zone counts its ids in a block of its own, of 2 to this power.
const BLOCK_BITS: u32 = 36;
/// The ids of later blocks would not be exact in JSON.
const BLOCKS: i64 = 1 << 15;

const TABLES: &str = "
    CREATE SCHEMA IF NOT EXISTS wallwalk;
    CREATE TABLE world (version integer NOT NULL, next_block bigint NOT NULL);
    INSERT INTO world VALUES (0, 1);
    CREATE TABLE zones (
        zone integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY, name text NOT NULL UNIQUE,
        min_x integer, min_y integer, max_x integer, max_y integer,
        epoch bigint NOT NULL DEFAULT 0, revision bigint NOT NULL DEFAULT 0, built bigint NOT NULL DEFAULT 0
    ) WITH (fillfactor = 20);
    CREATE TABLE processes (
        pid integer PRIMARY KEY, zone integer NOT NULL, address text NOT NULL, admin text NOT NULL, token text,
        since timestamptz NOT NULL DEFAULT now()
    );
    CREATE TABLE homes (id bigint PRIMARY KEY, zone integer NOT NULL);
    CREATE INDEX ON homes (zone);
    CREATE TABLE visas (zone integer, id bigint, visa text NOT NULL, sent timestamptz, PRIMARY KEY (zone, id));
    CREATE TABLE gone (zone integer, revision bigint, id bigint, PRIMARY KEY (zone, revision, id));
    CREATE UNLOGGED TABLE beats (zone integer PRIMARY KEY, beat bigint NOT NULL, entities bytea NOT NULL)
        WITH (fillfactor = 10, toast_tuple_target = 8160);
    ALTER TABLE beats ALTER entities SET STORAGE MAIN;
";

const INDEXES: &str = "
    CREATE INDEX IF NOT EXISTS pieces_by_revision ON pieces (zone, revision);
    CREATE INDEX IF NOT EXISTS terrain_by_revision ON terrain (zone, revision);
    CREATE INDEX IF NOT EXISTS history_by_player ON history (zone, player);
    CREATE INDEX IF NOT EXISTS history_by_piece ON history (zone, id);
";

pub(super) fn type_of(column: &Column) -> &'static str {
    match &*column.kind {
        "TEXT" => "text",
        "BLOB" => "bytea",
        _ => "bigint",
    }
}

/// The columns that a table has in SQLite too, for a statement.
pub(super) fn columns(table: Table) -> String {
    table.columns().iter().map(|column| format!("\"{}\"", column.name)).collect::<Vec<_>>().join(", ")
}

pub(super) fn key(table: Table) -> String {
    [&["zone"], table.key()].concat().join(", ")
}

/// The version of the tables; `None` if there are none. Fails for a later release's.
pub(super) fn version(link: &mut Link) -> Result<Option<i32>, Failure> {
    let exists = "SELECT 1 FROM pg_tables WHERE schemaname = 'wallwalk' AND tablename = 'world'";
    if link.value::<i32>(exists, &[])?.is_none() {
        return Ok(None);
    }
    match link
        .value("SELECT version FROM wallwalk.world", &[])?
        .ok_or("its table `wallwalk.world` is empty")?
    {
        version @ ..=SCHEMA_VERSION => Ok(Some(version)),
        version => Err(format!(
            "its schema is version {version}, and this release reads up to version {SCHEMA_VERSION}"
        )
        .into()),
    }
}

/// Makes the tables, or brings them to this release's version.
pub(super) fn prepare(link: &mut Link) -> Result<(), Failure> {
    if version(link)? == Some(SCHEMA_VERSION) {
        return Ok(());
    }
    lock::begin_alone(link)?;
    match version(link)? {
        Some(SCHEMA_VERSION) => return Ok(link.commit()?),
        Some(_)
            if link.value::<i32>(&format!("SELECT pid FROM {} LIMIT 1", lock::HOLDERS), &[])?.is_some() =>
        {
            return Err("an earlier release runs some of its zones: stop them all first".into());
        }
        Some(_) => {}
        // An operator may have made the schema, for a role that may not make one.
        None => match link.value::<i32>("SELECT 1 FROM pg_namespace WHERE nspname = 'wallwalk'", &[])? {
            Some(_) => link.script(TABLES.split_once(';').map_or("", |it| it.1))?,
            None => link.script(TABLES)?,
        },
    }
    for table in Table::ALL {
        let name = table.name();
        let add = |column: &Column| {
            let default = column.default.as_deref().unwrap_or("NULL");
            format!("ADD IF NOT EXISTS \"{}\" {} DEFAULT {default}", column.name, type_of(column))
        };
        link.script(&format!(
            "CREATE TABLE IF NOT EXISTS {name} (zone integer NOT NULL, revision bigint NOT NULL);
             ALTER TABLE {name} {}; CREATE UNIQUE INDEX IF NOT EXISTS {name}_key ON {name} ({})",
            table.columns().iter().map(add).collect::<Vec<_>>().join(", "),
            key(table),
        ))?;
    }
    link.script(INDEXES)?;
    link.execute("UPDATE world SET version = $1", &[&SCHEMA_VERSION])?;
    Ok(link.commit()?)
}

/// The first of a block of ids that no zone has had, and that lies above an id.
pub(super) fn take_ids(link: &mut Link, above: u64) -> Result<u64, Failure> {
    let take = "UPDATE world SET next_block = greatest(next_block, $1) + 1 RETURNING next_block - 1";
    let block: Option<i64> = link.value(take, &[&((above >> BLOCK_BITS).cast_signed() + 1)])?;
    let block = block.filter(|&block| block < BLOCKS).ok_or("the world has no ids left for another zone")?;
    Ok(block.cast_unsigned() << BLOCK_BITS)
}
