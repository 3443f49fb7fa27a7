//! An operator's commands for a world on PostgreSQL: what zones it has, and which of them another command is for.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use wallwalk_core::{ChunkPos, Territory};
use wallwalk_server::postgres::{Database, MoveIn, Moved, ZoneInfo};

use super::{Args, Spot, send, signed_token};
use crate::input::catalogue_or_builtin;
use crate::output::written;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List a database's zones, and the processes of each
    Zones,
    /// Give a zone the chunks of 32 m between two corners
    Define {
        name: String,
        #[arg(value_name = "X,Y", value_parser = chunk, allow_hyphen_values = true)]
        from: ChunkPos,
        #[arg(value_name = "X,Y", value_parser = chunk, allow_hyphen_values = true)]
        to: ChunkPos,
    },
    /// Remove a zone that is stopped and empty
    Undefine {
        name: String,
        /// Even if it is not empty: its pieces, edits and players are lost
        #[arg(long)]
        discard: bool,
    },
    /// Copy a SQLite store into the defined zones, or into the one of --zone
    MoveIn {
        file: PathBuf,
        /// The piece catalogue, in place of the built-in one
        #[arg(long, value_name = "FILE")]
        pieces: Option<PathBuf>,
        /// Discard what the zones hold
        #[arg(long)]
        replace: bool,
        /// Leave out the pieces that lie across a border, or lean on another zone's
        #[arg(long)]
        clear_borders: bool,
        /// Pieces have weight, as with `serve --load`
        #[arg(long)]
        load: bool,
    },
    /// Copy the defined zones, or the one of --zone, to a new SQLite store
    MoveOut { file: PathBuf },
}

fn chunk(text: &str) -> Result<ChunkPos, String> {
    crate::serve::tile(text).map(|pair| ChunkPos::new(pair.x, pair.y))
}

fn print(line: &Value) -> Result<()> {
    written(writeln!(io::stdout(), "{line}"))
}

pub fn run(command: &Command, database: &Database, zone: Option<&str>) -> Result<()> {
    let corners = |territory: Option<Territory>| territory.map(|it| (it.min, it.max)).unzip();
    let tell = |Moved { zones, pieces, players, left_out, .. }| {
        print(&json!({ "zones": zones, "pieces": pieces, "players": players, "left_out": left_out }))
    };
    match command {
        Command::Zones => database.zones()?.into_iter().try_for_each(|zone| {
            let ((from, to), runs) = (corners(zone.territory), zone.server.is_some());
            print(&json!({ "zone": zone.name, "from": from, "to": to, "runs": runs, "addresses": zone.addresses }))
        }),
        Command::Define { name, from, to } => {
            let territory = Territory::new(*from, *to)?;
            database.define(name, territory)?;
            print(&json!({ "zone": name, "from": territory.min, "to": territory.max }))
        }
        Command::Undefine { name, discard } => {
            database.remove(name, *discard)?;
            print(&json!({ "removed": name }))
        }
        Command::MoveIn { file, pieces, replace, clear_borders, load } => {
            let mut options = MoveIn::default();
            options.settings.load = *load;
            (options.zone, options.replace, options.clear_borders) = (zone.map(Into::into), *replace, *clear_borders);
            tell(database.move_in(file, &catalogue_or_builtin(pieces.as_deref())?, &options)?)
        }
        Command::MoveOut { file } => tell(database.move_out(file, zone)?),
    }
}

/// The zones that a command is for.
fn choose(command: &super::Command, database: &Database, named: Option<&str>) -> Result<Vec<ZoneInfo>> {
    use super::Command::*;
    let mut zones = database.zones()?;
    let only =
        |zones: &mut Vec<ZoneInfo>, name: &str| zones.retain(|zone| zone.name.eq_ignore_ascii_case(name));
    if let Some(name) = named {
        only(&mut zones, name);
        ensure!(!zones.is_empty(), "no zone is named `{name}`");
    } else if zones.len() != 1 {
        zones.retain(|zone| zone.territory.is_some());
        match *command {
            Players | Bans | Claims | Undo { .. } => {}
            Kick { player, .. } | Ban { player } | Unban { player } => match database.home_of(player)? {
                Some(home) => only(&mut zones, &home),
                None => {
                    zones = zones.into_iter().max_by_key(|zone| zone.server.is_some()).into_iter().collect()
                }
            },
            Claim { from: at, .. }
            | Import { spot: Spot { at, .. }, .. }
            | History { spot: Spot { at, .. }, .. } => {
                zones.retain(|zone| zone.territory.is_some_and(|it| it.contains(at)));
            }
            Unclaim { .. } => bail!("name the claim's zone with --zone"),
            Backup { .. } => bail!("`move-out` writes a copy of a database's world, on this machine"),
        }
        ensure!(!zones.is_empty(), "no defined zone has that: name one with --zone");
    }
    Ok(zones)
}

/// Has the process of each zone that a command concerns carry it out. One that fails does not keep it from the others.
pub fn send_to_zones(command: &super::Command, database: &Database, args: &Args) -> Result<()> {
    let (json, mut failures) = (command.to_json(false)?, Vec::new());
    for ZoneInfo { name, server, admin_token, .. } in choose(command, database, args.zone.as_deref())? {
        let ask = || {
            send(
                &json,
                (server.context("no process runs it")?, admin_token.map_or_else(|| signed_token(args), Ok)?),
            )
        };
        match ask() {
            Err(cause) => failures.push(format!("the zone {name}: {cause:#}")),
            Ok(answer) => answer.lines().try_for_each(|line| {
                let mut row: serde_json::Map<_, _> = serde_json::from_str(line)?;
                row.insert("zone".into(), json!(name));
                print(&row.into())
            })?,
        }
    }
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}
