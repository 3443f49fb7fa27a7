//! `wallwalk admin`: an operator's commands, sent to a server that is running.

mod world;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use wallwalk_core::Tile;
use wallwalk_server::net::Scope;

use crate::output::written;
use crate::serve::{admin_file, tile};
use crate::token::SecretArgs;

/// As long as a server keeps a connection.
const ANSWER_WITHIN: Duration = Duration::from_secs(120);

/// Look after a server that is running, or a database's zones. Each answer is a line of JSON.
#[derive(clap::Args)]
pub struct Args {
    /// The store of a server on this machine, which then needs no secret; or the postgres:// URL of a world
    #[arg(long, value_name = "FILE", required_unless_present = "server", conflicts_with = "server")]
    db: Option<PathBuf>,
    /// The address of any server whose secret you have, such as 10.0.0.5:7878
    #[arg(long, value_name = "ADDR")]
    server: Option<String>,
    /// Only this zone of a database [default: those that the command concerns]
    #[arg(long, value_name = "NAME", global = true)]
    zone: Option<String>,
    #[command(flatten)]
    secret: SecretArgs,
    #[command(subcommand)]
    command: Order,
}

#[derive(clap::Subcommand)]
enum Order {
    #[command(flatten)]
    OfServer(Command),
    #[command(flatten)]
    OfWorld(world::Command),
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the players who are there
    Players,
    /// Send a player away
    Kick {
        player: u64,
        /// For the player to read
        #[arg(default_value = "an operator has sent you away")]
        reason: String,
    },
    /// Keep a player out
    Ban { player: u64 },
    /// Let a player in again
    Unban { player: u64 },
    /// List the players who are kept out
    Bans,
    /// List the claims
    Claims,
    /// Give an owner the columns between two tiles
    Claim {
        owner: u64,
        #[arg(value_name = "X,Y", value_parser = tile, allow_hyphen_values = true)]
        from: Tile,
        #[arg(value_name = "X,Y", value_parser = tile, allow_hyphen_values = true)]
        to: Tile,
    },
    /// Lift a claim
    Unclaim { claim: u64 },
    /// Build a blueprint: a file, or house, tower or castle
    Import {
        blueprint: PathBuf,
        #[command(flatten)]
        spot: Spot,
        /// Quarter turns
        #[arg(long, default_value_t = 0, allow_negative_numbers = true)]
        turns: i32,
        /// Whose it is [default: nobody's, so anyone may take it down]
        #[arg(long, value_name = "ID")]
        owner: Option<u64>,
        /// It takes no damage, and players may not remove it
        #[arg(long)]
        protected: bool,
    },
    /// Say who has touched a place, latest first
    History {
        #[command(flatten)]
        spot: Spot,
        /// How many metres round it count
        #[arg(long, default_value_t = 1)]
        radius: u16,
        /// The most lines
        #[arg(long, default_value_t = 100)]
        most: u32,
    },
    /// Take back what a player has built, changed, broken, dug and claimed
    Undo {
        player: u64,
        /// How long ago, such as 90min or 2days, or a time in UTC, such as "2027-01-31 18:00:00"
        #[arg(long, value_name = "TIME", value_parser = time)]
        since: u64,
    },
    /// Have the server write a copy of its store, to a new file on its own machine
    Backup { file: PathBuf },
}

#[derive(clap::Args)]
struct Spot {
    #[arg(value_name = "X,Y", value_parser = tile, allow_hyphen_values = true)]
    at: Tile,
    /// The voxel's height, if it is not any, or that of the ground
    #[arg(long, allow_negative_numbers = true)]
    z: Option<i32>,
}

/// In seconds since 1970.
fn time(text: &str) -> Result<u64, &'static str> {
    let ago =
        humantime::parse_duration(text).map(|ago| SystemTime::now().checked_sub(ago).unwrap_or(UNIX_EPOCH));
    let time = ago.or_else(|_| humantime::parse_rfc3339_weak(text));
    let time =
        time.map_err(|_| "give how long ago, such as 90min, or a time in UTC, such as 2027-01-31T18:00:00")?;
    Ok(time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs()))
}

impl Command {
    fn to_json(&self, is_local: bool) -> Result<Value> {
        Ok(match self {
            Self::Players => json!({ "do": "players" }),
            Self::Kick { player, reason } => json!({ "do": "kick", "player": player, "reason": reason }),
            Self::Ban { player } => json!({ "do": "ban", "player": player, "banned": true }),
            Self::Unban { player } => json!({ "do": "ban", "player": player, "banned": false }),
            Self::Bans => json!({ "do": "bans" }),
            Self::Claims => json!({ "do": "claims" }),
            Self::Claim { owner, from, to } => {
                json!({ "do": "claim", "owner": owner, "from": from, "to": to })
            }
            Self::Unclaim { claim } => json!({ "do": "unclaim", "claim": claim }),
            Self::Import { blueprint, spot: Spot { at, z }, turns, owner, protected } => json!({
                "do": "import",
                "blueprint": crate::input::blueprint(blueprint)?.to_json(),
                "at": at,
                "z": z,
                "turns": turns,
                "owner": owner,
                "protected": protected,
            }),
            Self::History { spot: Spot { at, z }, radius, most } => {
                json!({ "do": "history", "at": at, "z": z, "radius": radius, "most": most })
            }
            Self::Undo { player, since } => {
                json!({ "do": "undo", "player": player, "since": since.min(&u32::MAX.into()) })
            }
            Self::Backup { file } => {
                let file = if is_local { std::path::absolute(file)? } else { file.clone() };
                json!({ "do": "backup", "file": file.to_str().context("the path is not Unicode")? })
            }
        })
    }
}

/// The URL of a server that is not found through a database, and a token that it takes.
fn find_server(args: &Args) -> Result<(String, String)> {
    ensure!(args.zone.is_none(), "--zone needs a database, such as --db postgres://localhost/world");
    let Some(store) = &args.db else {
        let address =
            args.server.as_deref().unwrap_or_default().trim_start_matches("http://").trim_end_matches('/');
        return Ok((format!("http://{address}"), signed_token(args)?));
    };
    let key = crate::input::read(&admin_file(store));
    let key: Value = serde_json::from_slice(
        &key.with_context(|| format!("no server of yours runs on {}", store.display()))?,
    )?;
    let text =
        |name: &str| key[name].as_str().map(str::to_owned).context("the server's admin file is damaged");
    Ok((text("server")?, text("token")?))
}

fn signed_token(args: &Args) -> Result<String> {
    let secret =
        args.secret.read()?.context("the server needs its secret: set WALLWALK_SECRET or --secret-file")?;
    Ok(secret.sign_for(Scope::Admin, 60))
}

/// Gives the lines of the answer.
fn send(command: &Value, (server, token): (String, String)) -> Result<String> {
    let config = ureq::config::Config::builder().http_status_as_error(false).proxy(None).max_redirects(0);
    let request =
        config.timeout_global(Some(ANSWER_WITHIN)).build().new_agent().post(format!("{server}/admin"));
    let response = request.header("authorization", format!("Bearer {token}")).send(command.to_string());
    let mut response = response.with_context(|| format!("no answer from {server}"))?;
    let text = response.body_mut().with_config().read_to_string()?;
    ensure!(response.status().is_success(), "{}", text.trim());
    Ok(text)
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let database = args.db.as_deref().map(crate::input::database).transpose()?.flatten();
    match (&args.command, database) {
        (Order::OfWorld(command), Some(database)) => world::run(command, &database, args.zone.as_deref())?,
        (Order::OfWorld(_), None) => bail!("this needs a database, such as --db postgres://localhost/world"),
        (Order::OfServer(command), Some(database)) => world::send_to_zones(command, &database, args)?,
        (Order::OfServer(command), None) => {
            let answer = send(&command.to_json(args.db.is_some())?, find_server(args)?)?;
            written(io::stdout().write_all(answer.as_bytes()))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
