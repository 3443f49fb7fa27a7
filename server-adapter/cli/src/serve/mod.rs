//! `wallwalk serve`: a world that players join over WebSocket.

mod args;
mod config;
mod stage;

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use wallwalk_core::space::across_from_metres;
use wallwalk_core::{Body, BodyId, Place, Zone};
use wallwalk_server::ZoneOptions;
use wallwalk_server::host::{Game, Guests, Host, HostOptions, Player};
use wallwalk_server::net::{Secret, Server, ServerOptions};

pub use args::{Args, tile};
pub use config::with_config;
use stage::{Stage, stage};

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
    (options.secret, options.admin_file) = (secret.clone(), args.db.as_deref().map(admin_file));
    options.private = args.secret.file().into_iter().chain(args.config.clone()).collect();
    let (mut server, rates) = (Server::bind(options)?, args.rates()?);

    let Stage { mut zone, spawn, mut siege, store } = stage(args)?;
    let mut body = Body::default();
    (body.free, body.speed) = (args.free, args.speed.map(across_from_metres).transpose()?);
    let body = zone.world_mut().register_body(body)?;
    let mut options = HostOptions::default();
    (options.view, options.max_players, options.rates) = (args.view, args.max_players.into(), rates);
    let zone = wallwalk_server::Zone::new(zone, ZoneOptions::default())?;
    let mut host = Host::new(zone, Gate { secret, spawn, body }, options)?;
    match store {
        Some(store) => {
            server.set_history(store.history());
            host = host.stored_in(store);
        }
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

/// The file beside a store by which `wallwalk admin` finds its server.
pub fn admin_file(store: &Path) -> PathBuf {
    let mut name = store.as_os_str().to_owned();
    name.push("-admin");
    name.into()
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
                (player.spawn.groups, player.returns) = (pass.groups, pass.at.is_none());
                player
            }
        };
        player.spawn.body = self.body;
        Ok(player)
    }
}
