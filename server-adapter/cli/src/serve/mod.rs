//! `wallwalk serve`: a world that players join over WebSocket.

mod stage;

use std::io::{self, Write};
use std::net::{SocketAddr, ToSocketAddrs};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use wallwalk_core::space::across_from_metres;
use wallwalk_core::{Body, BodyId, Place, Tile, Zone};
use wallwalk_server::ZoneOptions;
use wallwalk_server::host::{Game, Guests, Host, HostOptions, MAX_VIEW, Player};
use wallwalk_server::net::{Secret, Server, ServerOptions};

use crate::token::SecretArgs;
use stage::{Stage, stage};

/// Serve a world over WebSocket.
#[derive(clap::Args)]
pub struct Args {
    /// Keep pieces, claims and terrain edits in this SQLite file; without it nothing is kept
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,
    /// A folder of X_Y_Z.rle chunks, in place of the generated ground and its castle
    #[arg(long, value_name = "DIR")]
    terrain: Option<PathBuf>,
    /// Open the store although it was made on other terrain, and expect this terrain from now on
    #[arg(long, requires = "db")]
    accept_terrain: bool,
    /// The piece catalogue, in place of the built-in one
    #[arg(long, value_name = "FILE")]
    pieces: Option<PathBuf>,
    /// A folder to serve at / [default: `viewer` beside this program, if it is there]
    #[arg(long, value_name = "DIR")]
    web: Option<PathBuf>,
    /// Any address but loopback needs a secret; port 0 takes a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7878", value_parser = address)]
    listen: SocketAddr,
    #[command(flatten)]
    secret: SecretArgs,
    /// Let pages of this origin join too, such as https://game.example; may be repeated
    #[arg(long = "origin", value_name = "URL")]
    origins: Vec<String>,
    /// Have mobs besiege the castle
    #[arg(long)]
    siege: bool,
    /// The seed of the generated ground, the castle and the siege
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The tile where players appear [default: outside the castle, or the middle of the terrain]
    #[arg(long, value_name = "X,Y", value_parser = tile, allow_hyphen_values = true)]
    spawn: Option<Tile>,
    /// How many chunks of 32 m a player sees each way
    #[arg(long, value_name = "CHUNKS", default_value_t = HostOptions::default().view)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_VIEW)))]
    view: u32,
    /// The most players at once
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = clap::value_parser!(u16).range(1..))]
    max_players: u16,
    /// Players move freely, by inputs, and not by tile steps
    #[arg(long)]
    free: bool,
    /// How fast a player may go [default: 5 with --free, and otherwise 15 steps a second]
    #[arg(long, value_name = "M/S")]
    speed: Option<f64>,
    /// A builder must see the spot
    #[arg(long)]
    must_see: bool,
    /// A piece may not touch another owner's
    #[arg(long)]
    keep_apart: bool,
}

fn address(text: &str) -> Result<SocketAddr, String> {
    let wanted = "give an address and a port, such as 127.0.0.1:7878";
    text.to_socket_addrs().map_err(|cause| format!("{cause}: {wanted}"))?.min().ok_or(wanted.into())
}

fn tile(text: &str) -> Result<Tile, String> {
    let numbers = text.split_once(',').and_then(|(x, y)| x.trim().parse().ok().zip(y.trim().parse().ok()));
    let (x, y) = numbers.ok_or("give two whole numbers, such as 16,-40")?;
    Tile::new(x, y).checked().map_err(|cause| cause.to_string())
}

pub fn run(args: &Args) -> Result<ExitCode> {
    tracing_subscriber::fmt().with_writer(io::stderr).with_target(false).log_internal_errors(false).init();
    let secret = args.secret.read()?;
    ensure!(
        secret.is_some() || args.listen.ip().to_canonical().is_loopback(),
        "to listen on {}, set a secret with WALLWALK_SECRET or --secret-file: without one, anyone can join as anyone",
        args.listen
    );
    let mut options = ServerOptions::default();
    (options.listen, options.web, options.origins) = (args.listen, web_folder(args)?, args.origins.clone());
    options.max_sockets = args.max_players.saturating_add(256);
    let server = Server::bind(options)?;

    let Stage { mut zone, spawn, mut siege, store } = stage(args)?;
    let mut body = Body::default();
    (body.free, body.speed) = (args.free, args.speed.map(across_from_metres).transpose()?);
    let body = zone.world_mut().register_body(body)?;
    let mut options = HostOptions::default();
    (options.view, options.max_players) = (args.view, args.max_players.into());
    let zone = wallwalk_server::Zone::new(zone, ZoneOptions::default())?;
    let mut host = Host::new(zone, Gate { secret, spawn, body }, options)?;
    match store {
        Some(store) => host = host.stored_in(store),
        None => tracing::warn!("there is no store, so nothing will be kept: give one with --db FILE"),
    }

    server.stop_on_signals()?;
    // Whoever started the server may have closed the pipe, which is no reason to stop.
    let _ = writeln!(io::stdout(), "listening on http://{}", server.address());
    server.run(&mut host, |host, served| {
        if let Some(siege) = siege.as_mut().filter(|_| served.tick.report.is_some()) {
            siege.act(host.zone_mut());
        }
        ControlFlow::Continue(())
    })?;
    tracing::info!("stopped");
    Ok(ExitCode::SUCCESS)
}

fn web_folder(args: &Args) -> Result<Option<PathBuf>> {
    let Some(folder) = &args.web else {
        let program = std::env::current_exe().and_then(std::fs::canonicalize);
        let beside = program.ok().map(|program| program.with_file_name("viewer"));
        return Ok(beside.filter(|folder| folder.join("index.html").is_file()));
    };
    ensure!(folder.is_dir(), "--web {} is not a folder", folder.display());
    Ok(Some(folder.clone()))
}

/// With a secret, a player is whoever the signed token says. Without one, players are believed.
struct Gate {
    secret: Option<Secret>,
    spawn: Place,
    body: BodyId,
}

impl Game for Gate {
    fn admit(&mut self, zone: &Zone, token: &str) -> Result<Player, String> {
        let mut player = match &self.secret {
            None => Guests::at(self.spawn).admit(zone, token)?,
            Some(secret) => {
                let pass = secret.verify(token).map_err(|cause| cause.to_string())?;
                let mut player = Player::new(pass.player, pass.at.unwrap_or(self.spawn));
                player.spawn.groups = pass.groups;
                player
            }
        };
        player.spawn.body = self.body;
        Ok(player)
    }
}
