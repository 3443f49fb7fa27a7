//! What an operator does to a running server. Each command has a thread of its own, and borrows the host between ticks.

#[cfg(feature = "store")]
pub(super) mod store;

use std::sync::{Mutex, PoisonError, mpsc};

use serde::Deserialize;
use serde_json::{Value, json};
use wallwalk_core::build::{Blueprint, Site};
use wallwalk_core::zone::{Claim, ClaimId};
use wallwalk_core::{Place, Tile, Turns};

use crate::host::Host;
#[cfg(feature = "postgres")]
use crate::postgres::Whereabouts;

pub(super) type Job = Box<dyn FnOnce(&mut Host) + Send>;
type Failure = Box<dyn std::error::Error + Send + Sync>;

/// The body of a `POST /admin`.
#[derive(Debug, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
enum Command {
    Players,
    Kick {
        player: u64,
        reason: String,
    },
    Ban {
        player: u64,
        banned: bool,
    },
    Bans,
    Claims,
    Claim {
        from: Tile,
        to: Tile,
        owner: u64,
    },
    Unclaim {
        claim: u64,
    },
    Import {
        blueprint: String,
        at: Tile,
        z: Option<i32>,
        turns: i32,
        owner: Option<u64>,
        protected: bool,
    },
    #[cfg(feature = "store")]
    #[serde(untagged)]
    OfStore(store::Command),
}

pub(super) struct Admin {
    /// Its lock keeps commands apart.
    pub jobs: Mutex<mpsc::Sender<Job>>,
    #[cfg(feature = "store")]
    pub keeper: Option<store::Keeper>,
}

/// The way to the thread that ticks.
struct Line<'a>(&'a mpsc::Sender<Job>);

impl Line<'_> {
    fn ask<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Host) -> T + Send + 'static,
    ) -> Result<T, Failure> {
        let (reply, answer) = mpsc::channel();
        _ = self.0.send(Box::new(move |host| _ = reply.send(job(host))));
        Ok(answer.recv().map_err(|_| "the server is stopping, or stands by")?)
    }

    /// Makes a change, and returns once it is durable. None is made while the zone stands still.
    fn change(
        &self,
        job: impl FnOnce(&mut Host) -> Result<Value, Failure> + Send + 'static,
    ) -> Result<Vec<Value>, Failure> {
        let (answer, save) = self.ask(|host| {
            if let Some(fault) = host.fault() {
                return Err(fault.into());
            }
            let answer = job(host)?;
            host.save();
            Ok::<_, Failure>((answer, host.saves().0))
        })??;
        loop {
            match self.ask(|host| (host.saves().1, host.fault().map(str::to_owned)))? {
                (durable, _) if durable >= save => return Ok(vec![answer]),
                (_, Some(fault)) => return Err(format!("it is done, but not saved yet: {fault}").into()),
                _ => {}
            }
        }
    }
}

impl Admin {
    /// Carries a command out, logs it, and gives the rows of its answer.
    pub(super) fn run(&self, body: &[u8]) -> Result<Vec<Value>, Failure> {
        let mut command: Value = serde_json::from_slice(body)?;
        let parsed = Command::deserialize(&command)?;
        let answer = self.obey(parsed, &Line(&self.jobs.lock().unwrap_or_else(PoisonError::into_inner)));
        command.as_object_mut().map(|keys| keys.remove("blueprint"));
        match &answer {
            Ok(_) => tracing::info!("admin {command}"),
            Err(cause) => tracing::info!(cause = cause.to_string(), "admin failed {command}"),
        }
        answer
    }

    fn obey(&self, command: Command, line: &Line<'_>) -> Result<Vec<Value>, Failure> {
        match command {
            Command::Players => {
                line.ask(|host| host.players().map(|(_, player)| player_row(host, player)).collect())
            }
            Command::Kick { player, reason } => line.ask(move |host| {
                let seat = host.players().find(|seat| seat.1 == player);
                host.kick(seat.ok_or_else(|| format!("player {player} is not here"))?.0, &reason);
                Ok(vec![json!({ "kicked": player })])
            })?,
            Command::Ban { player, banned } => {
                while !line.ask(move |host| is_home(host, player))?? {}
                line.change(move |host| {
                    is_home(host, player)?.then_some(()).ok_or("the player has just left the zone")?;
                    host.ban(player, banned)?;
                    Ok(json!({ "player": player, "banned": banned }))
                })
            }
            Command::Bans => line.ask(|host| {
                let banned = host.zone().profiles().filter(|(_, profile)| profile.banned);
                banned.map(|(player, _)| player_row(host, player)).collect()
            }),
            Command::Claims => line.ask(|host| host.zone().claims().map(claim_row).collect()),
            Command::Claim { from, to, owner } => line.change(move |host| {
                let claim = Claim::columns(from, to, owner);
                Ok(claim_row((host.zone_mut().claim(claim)?, claim)))
            }),
            Command::Unclaim { claim } => line.change(move |host| {
                let id = ClaimId::from_key(claim);
                Ok(claim_row((id, host.zone_mut().unclaim(id)?)))
            }),
            Command::Import { blueprint, at, z, turns, owner, protected } => {
                let (blueprint, mut site) =
                    (Blueprint::read("blueprint.json", blueprint.as_bytes())?, Site::on_ground(at));
                (site.z, site.turns, site.owner, site.protected) = (z, Turns::new(turns), owner, protected);
                line.change(move |host| {
                    let built = blueprint.place(host.zone_mut().world_mut(), &site)?;
                    Ok(json!({ "at": built.origin, "pieces": built.pieces.len() }))
                })
            }
            #[cfg(feature = "store")]
            Command::OfStore(command) => {
                self.keeper.as_ref().ok_or("the server has no store")?.obey(command, line)
            }
        }
    }
}

/// Whether the zone has a player's profile, or else is fetching it. Fails if another zone has it.
#[cfg_attr(not(feature = "postgres"), allow(unused_variables))]
fn is_home(host: &mut Host, player: u64) -> Result<bool, Failure> {
    #[cfg(feature = "postgres")]
    match host.frontier().map_or(Whereabouts::Here, |frontier| frontier.find(player)) {
        Whereabouts::Here => {}
        Whereabouts::Elsewhere(zone) => return Err(format!("player {player} is in the zone {zone}").into()),
        Whereabouts::Unknown => return host.fault().map_or(Ok(false), |fault| Err(fault.into())),
    }
    Ok(true)
}

fn player_row(host: &Host, player: u64) -> Value {
    let zone = host.zone();
    let left = || Some(zone.profile(player)?.left?.0);
    let at =
        zone.entity(player).map(|entity| entity.at).or_else(left).map(|at: Place| (at.x, at.y, at.metres()));
    json!({ "player": player, "at": at, "pieces": zone.pieces_owned(player) })
}

fn claim_row((id, Claim { area, owner, .. }): (ClaimId, Claim)) -> Value {
    json!({ "claim": id.key(), "from": area.min.tile(), "to": area.max.tile(), "owner": owner })
}
