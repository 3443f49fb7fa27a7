//! `wallwalk serve`: a world that players join over WebSocket.

mod args;
mod config;
mod stage;

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, anyhow, bail, ensure};
use wallwalk_core::space::across_from_metres;
use wallwalk_core::{Body, BodyId, Place, Zone};
use wallwalk_server::ZoneOptions;
use wallwalk_server::host::{Game, Guests, Host, HostOptions, Player};
use wallwalk_server::net::{Secret, Served, Server, ServerOptions};
use wallwalk_server::postgres::{Database, Standby};
use wallwalk_server::store::Store;

pub use args::{Args, tile};
pub use config::with_config;
use stage::{Stage, check_siege, stage};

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
    let database = args.db.as_deref().map(crate::input::database).transpose()?.flatten();
    let file = args.db.as_deref().filter(|_| database.is_none());
    (options.secret, options.admin_file) = (secret.clone(), file.map(admin_file));
    options.private = args.secret.file().into_iter().chain(args.config.clone()).collect();
    let (mut server, mut options) = (Server::bind(options)?, HostOptions::default());
    (options.view, options.max_players, options.rates) = (args.view, args.max_players.into(), args.rates()?);

    let standby = standby(args, database.as_ref())?;
    let Stage { mut zone, spawn, siege } = stage(args, standby.as_ref().and_then(Standby::territory))?;
    let mut body = Body::default();
    (body.free, body.speed) = (args.free, args.speed.map(across_from_metres).transpose()?);
    let (body, staged) =
        (zone.world_mut().register_body(body)?, siege.as_ref().map(|_| zone.world().snapshot()));
    let host = |zone: Zone| -> Result<_> {
        staged.as_ref().map_or(Ok(()), |staged| check_siege(staged, zone.world()))?;
        let (zone, mut siege) = (wallwalk_server::Zone::new(zone, ZoneOptions::default())?, siege.clone());
        let host = Host::new(zone, Gate { secret: secret.clone(), spawn, body }, options)?;
        Ok((host, move |host: &mut Host, served: Served| {
            if let Some(siege) = siege.as_mut().filter(|_| served.tick.report.is_some()) {
                siege.act(host.zone_mut());
            }
            ControlFlow::Continue(())
        }))
    };

    if let Some(standby) = standby {
        standby.check(&zone).map_err(|error| with_advice(error.is_other_terrain(), error))?;
        announce(&server)?;
        let outcome = standby.run(server, &zone, |zone| Ok(host(zone)?));
        outcome.map_err(|error| with_advice(error.is_other_terrain(), error))?;
    } else {
        let opened = file.map(|file| Store::open_with(file, &mut zone, &args.store_options())).transpose();
        let store = opened.map_err(|error| with_advice(error.is_other_terrain(), error))?;
        let (mut host, after_tick) = host(zone)?;
        match store {
            Some(store) => {
                server.set_history(store.history());
                host = host.stored_in(store);
            }
            None => tracing::warn!("there is no store, so nothing will be kept: give one with --db FILE"),
        }
        announce(&server)?;
        server.run(&mut host, after_tick)?;
    }
    tracing::info!("stopped");
    Ok(ExitCode::SUCCESS)
}

fn announce(server: &Server) -> io::Result<()> {
    server.stop_on_signals()?;
    // Whoever started the server may have closed the pipe, which is no reason to stop.
    let _ = writeln!(io::stdout(), "listening on http://{}", server.address());
    Ok(())
}

fn with_advice(is_other_terrain: bool, error: impl std::fmt::Display) -> anyhow::Error {
    let advice = ". Start on that terrain, or keep the store's pieces on this one with --accept-terrain";
    anyhow!("{error}{}", if is_other_terrain { advice } else { "" })
}

/// This process's place in a world on PostgreSQL, if it is in one.
fn standby(args: &Args, database: Option<&Database>) -> Result<Option<Standby>> {
    let (database, name) = match (database, &args.zone) {
        (Some(database), Some(name)) => (database, name),
        (Some(_), None) => bail!("a database may hold many zones: name one with --zone"),
        (None, Some(_)) => bail!("--zone needs a database, such as --db postgres://localhost/world"),
        (None, None) => return Ok(None),
    };
    let mut standby = Standby::new(database, name)?;
    (standby.store, standby.advertise) = (args.store_options(), args.advertise.clone());
    if args.advertise.is_none() && args.listen.ip().is_loopback() && args.secret.read()?.is_some() {
        tracing::warn!(
            "only clients on this machine can follow their player here: behind a proxy, give --advertise"
        );
    }
    let defined: Vec<_> = database.zones()?.into_iter().filter_map(|zone| zone.territory).collect();
    match (standby.territory(), args.spawn) {
        (None, _) if !defined.is_empty() => {
            tracing::warn!(
                "nobody has defined the zone {name}, so it is a world of its own beside the others"
            )
        }
        (Some(_), Some(tile)) if !defined.iter().any(|it| it.contains(tile)) => {
            bail!("the spawn at {},{} is in no zone", tile.x, tile.y)
        }
        _ => {}
    }
    Ok(Some(standby))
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
