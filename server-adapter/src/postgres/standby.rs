//! A process for a zone: it waits for its turn, runs the zone, and waits again if it loses it.

use std::net::{IpAddr, SocketAddr};
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use wallwalk_core::sync::is_address;
use wallwalk_core::{Territory, Zone};

use super::atlas::{Atlas, Process};
use super::desk::Ended;
use super::link::{Link, Unavailable};
use super::transfer::ZoneArchive;
use super::watch::{Outlook, watch};
use super::{Database, DatabaseError, define, schema};
use crate::host::Host;
use crate::net::{Running, Served, Server};
use crate::store::{Failure, History, StoreOptions, lock};

/// How often a standby sees to its sockets.
const ATTEND_EVERY: Duration = Duration::from_millis(20);
/// A process that could not open the zone leaves it to the others for this long.
const STAND_BACK_FOR: Duration = Duration::from_secs(1);

/// One of a zone's processes, of which one at a time runs it.
#[derive(Clone, Debug)]
pub struct Standby {
    /// What it expects of its terrain, and how much history it keeps.
    pub store: StoreOptions,
    /// The WebSocket at which players reach this process, such as `wss://east-2.game.example/ws`. By default it is the
    /// address that the server listens on, or if that is every address, the one that the database sees.
    pub advertise: Option<String>,
    pub(super) database: Database,
    pub(super) name: String,
    pub(super) zone: i32,
    pub(super) territory: Option<Territory>,
    seen_as: Option<IpAddr>,
}

impl Standby {
    /// Finds a zone in a database, and adds it if it is new. The tables are made if they are not there.
    ///
    /// Fails if the database cannot be reached or is a later release's, and for a name that is none.
    pub fn new(database: &Database, name: &str) -> Result<Self, DatabaseError> {
        let find = || {
            let mut link = Link::new(database)?;
            schema::prepare(&mut link)?;
            let (zone, territory) = define::find_or_add(&mut link, name)?;
            let seen_as = link.value("SELECT inet_client_addr()", &[])?.flatten();
            let (store, database, name) = (StoreOptions::default(), database.clone(), name.into());
            Ok(Self { store, advertise: None, database, name, zone, territory, seen_as })
        };
        find().map_err(|cause| DatabaseError::new(format_args!("cannot use {database}"), cause))
    }

    /// The zone's chunks, if they are defined. It needs the terrain of those, and of `view` + 1 more on each side.
    pub fn territory(&self) -> Option<Territory> {
        self.territory
    }

    /// Fails if a zone's terrain is not what the database expects. A standby should not find that out only when it is needed.
    pub fn check(&self, zone: &Zone) -> Result<(), DatabaseError> {
        let mut world = zone.world().clone();
        world.set_territory(self.territory);
        self.database.with_link(|link| self.check_ground(&Mutex::new(link), &world).map(drop))
    }

    /// Serves the zone whenever it is this process's turn, until a signal or the game stops it.
    ///
    /// Each turn starts from a copy of `zone`, which must have its terrain, and lets the database decide what stands, as
    /// [`Store::open`](crate::store::Store::open) does. `host` makes a host of that, and gives it with what
    /// [`Server::run`] would call after each tick. Between turns `/healthz` is 503, and clients are sent to the
    /// process that runs the zone.
    ///
    /// Fails as `Store::open`, `host` and `Server::run` do. A database that is away is waited for.
    pub fn run<F: FnMut(&mut Host, Served) -> ControlFlow<()>>(
        &self,
        mut server: Server,
        zone: &Zone,
        mut host: impl FnMut(Zone) -> Result<(Host, F), Box<dyn std::error::Error + Send + Sync>>,
    ) -> Result<(), DatabaseError> {
        let failed =
            |cause| DatabaseError::new(format_args!("the zone {} in {}", self.name, self.database), cause);
        let (mut zone, process) = (zone.clone(), self.process(&mut server).map_err(failed)?);
        zone.world_mut().set_territory(self.territory);
        let archive = Arc::new(ZoneArchive { database: self.database.clone(), zone: self.zone });
        let history =
            History { archive, catalogue: zone.world().catalogue().clone(), staged: Arc::default() };
        server.set_history(history.clone());

        let mut running = server.start(zone.world().catalogue(), Some("standby: it has just started".into()));
        let mut turns = || {
            while let Some(link) = self.stand_by(&mut running, &process)? {
                running.set_fault("standby: it is taking the zone over".into());
                match self.open(link, (&process, &history), zone.clone(), &mut host) {
                    Ok((host, after_tick)) => match serve(&mut running, host, after_tick)? {
                        Some(why) => tracing::warn!("this process no longer runs the zone: {why}"),
                        None => break,
                    },
                    Err(cause) if cause.is::<Unavailable>() || cause.is::<Ended>() => {
                        tracing::warn!("cannot take the zone over: {cause}");
                        thread::sleep(STAND_BACK_FOR);
                    }
                    Err(cause) => return Err(cause),
                }
            }
            Ok(())
        };
        let outcome = turns();
        running.shut_down();
        outcome.map_err(failed)
    }

    fn process(&self, server: &mut Server) -> Result<Process, Failure> {
        let mut own: SocketAddr = server.address();
        if own.ip().is_unspecified() {
            own.set_ip(self.seen_as.unwrap_or(std::net::Ipv4Addr::LOCALHOST.into()));
        }
        let address = self.advertise.clone().unwrap_or_else(|| format!("ws://{own}/ws"));
        if !is_address(&address) {
            return Err(format!(
                "`{address}` is no WebSocket to advertise, such as wss://east.game.example/ws"
            )
            .into());
        }
        Ok(Process { zone: self.zone, address, admin: format!("http://{own}"), token: server.admin_token()? })
    }

    /// Gives a session that holds the zone's lock; `None` if the server is stopped first.
    fn stand_by(&self, running: &mut Running, process: &Process) -> Result<Option<Link>, Failure> {
        let (outlook, (won, wins)) = (Arc::new(Mutex::new(Outlook::default())), mpsc::channel());
        let (database, own, weak) = (self.database.clone(), process.clone(), Arc::downgrade(&outlook));
        thread::Builder::new()
            .name("wallwalk-standby".into())
            .spawn(move || watch(&database, &own, &weak, &won))?;
        let (mut known, mut has_said) = (Arc::default(), false);
        metrics::gauge!("wallwalk_standby").set(1);
        while !running.is_stopping() {
            let Outlook { atlas, is_running, fault } = lock(&outlook).clone();
            allow_origins(running, &mut known, &atlas);
            if is_running && !std::mem::replace(&mut has_said, true) {
                tracing::info!("another process runs the zone {}, and this one stands by", self.name);
            }
            running.set_fault(format!(
                "standby: {}",
                fault.as_deref().unwrap_or("another process runs the zone")
            ));
            running.stand_by(is_running.then(|| atlas.addresses(self.zone)));
            match wins.recv_timeout(ATTEND_EVERY) {
                Ok(link) => {
                    metrics::gauge!("wallwalk_standby").set(0);
                    return Ok(Some(link));
                }
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                Err(_) => return Err("the thread that waits for it has ended".into()),
            }
        }
        Ok(None)
    }
}

/// A page that one of the world's processes has served follows its player to the others.
fn allow_origins(running: &Running, known: &mut Arc<Atlas>, atlas: &Arc<Atlas>) {
    if !Arc::ptr_eq(&std::mem::replace(known, atlas.clone()), atlas) {
        running.set_peers(atlas.0.values().flat_map(|zone| &zone.addresses).map(String::as_str));
    }
}

/// Runs one turn, and says why it ended unless the server is to stop.
fn serve(
    running: &mut Running,
    mut host: Host,
    mut after_tick: impl FnMut(&mut Host, Served) -> ControlFlow<()>,
) -> Result<Option<Ended>, Failure> {
    let (mut known, mut ended) = (Arc::default(), None);
    running.tick(&mut host, |running, host, served| {
        host.frontier().inspect(|frontier| allow_origins(running, &mut known, frontier.atlas()));
        ended = host.frontier().and_then(|frontier| frontier.ended());
        if ended.is_some() { ControlFlow::Break(()) } else { after_tick(host, served) }
    });
    match ended {
        Some(_) => running.hang_up(&mut host),
        None => running.stop(&mut host)?,
    }
    Ok(ended)
}
