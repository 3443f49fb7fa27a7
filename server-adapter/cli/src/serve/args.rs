//! The settings of `wallwalk serve`.

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use anyhow::{Context, Result};
use wallwalk_core::sync::Rates;
use wallwalk_core::zone::Rules;
use wallwalk_core::{Settings, Tile};
use wallwalk_server::host::{HostOptions, MAX_VIEW};
use wallwalk_server::store::StoreOptions;

use crate::token::SecretArgs;

/// Serve a world over WebSocket.
#[derive(clap::Args)]
pub struct Args {
    /// A YAML or JSON file with any of these settings, under the names of their flags; a flag goes before it
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Keep pieces, claims and terrain edits in this SQLite file, or at this postgres:// URL; without it nothing is kept
    #[arg(long, value_name = "FILE")]
    pub db: Option<PathBuf>,
    /// The zone to run in a PostgreSQL database, or to stand by for
    #[arg(long, value_name = "NAME", requires = "db")]
    pub zone: Option<String>,
    /// The WebSocket at which other zones' players reach this process [default: by --listen]
    #[arg(long, value_name = "URL", requires = "zone")]
    pub advertise: Option<String>,
    /// A folder of X_Y_Z.rle chunks, in place of the generated ground and its castle
    #[arg(long, value_name = "DIR")]
    pub terrain: Option<PathBuf>,
    /// Open the store although it was made on other terrain, and expect this terrain from now on
    #[arg(long, requires = "db")]
    accept_terrain: bool,
    /// The piece catalogue, in place of the built-in one
    #[arg(long, value_name = "FILE")]
    pub pieces: Option<PathBuf>,
    /// A folder to serve at / [default: `viewer` beside this program, if it is there]
    #[arg(long, value_name = "DIR")]
    pub web: Option<PathBuf>,
    /// Any address but loopback needs a secret; port 0 takes a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7878", value_parser = address)]
    pub listen: SocketAddr,
    #[command(flatten)]
    pub secret: SecretArgs,
    /// Let pages of this origin join too, such as https://game.example; may be repeated
    #[arg(long = "origin", value_name = "URL")]
    pub origins: Vec<String>,
    /// Have mobs besiege the castle
    #[arg(long)]
    pub siege: bool,
    /// The seed of the generated ground, the castle and the siege
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// The tile where players appear [default: outside the castle, or the middle of the terrain]
    #[arg(long, value_name = "X,Y", value_parser = tile, allow_hyphen_values = true)]
    pub spawn: Option<Tile>,
    /// How many chunks of 32 m a player sees each way
    #[arg(long, value_name = "CHUNKS", default_value_t = HostOptions::default().view)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_VIEW)))]
    pub view: u32,
    /// The most players at once
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = clap::value_parser!(u16).range(1..))]
    pub max_players: u16,
    /// Players move freely, by inputs, and not by tile steps
    #[arg(long)]
    pub free: bool,
    /// How fast a player may go [default: 5 with --free, and otherwise 15 steps a second]
    #[arg(long, value_name = "M/S")]
    pub speed: Option<f64>,
    /// A builder must see the spot
    #[arg(long)]
    pub must_see: bool,
    /// A piece may not touch another owner's
    #[arg(long)]
    pub keep_apart: bool,
    /// What players may do besides building
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub allow: Vec<Allowed>,
    /// Let players build this blueprint: a file, or house, tower or castle; may be repeated
    #[arg(long = "blueprint", value_name = "FILE")]
    pub blueprints: Vec<PathBuf>,
    /// The HP that an attack takes
    #[arg(long, value_name = "HP", default_value_t = Rules::default().attack_damage)]
    attack_damage: u32,
    /// How far a player reaches
    #[arg(long, value_name = "TILES", default_value_t = Rules::default().reach)]
    reach: u32,
    /// The most pieces of one owner
    #[arg(long, value_name = "N", default_value_t = Rules::default().max_pieces)]
    max_pieces: u32,
    /// The most claims of one owner
    #[arg(long, value_name = "N", default_value_t = Rules::default().max_claims)]
    max_claims: u32,
    /// The longest side of a player's claim
    #[arg(long, value_name = "TILES", default_value_t = Rules::default().claim_side)]
    claim_side: u32,
    /// Requests a second, such as placements=8; also removals, changes, steps, attacks, digs and messages
    #[arg(long, value_name = "SORT=N", value_delimiter = ',')]
    rates: Vec<String>,
    /// Nobody may shut a stranger in
    #[arg(long)]
    no_trapping: bool,
    /// Fire does not spread into a claim
    #[arg(long)]
    claims_stop_fire: bool,
    /// Pieces have weight, and what cannot be carried falls
    #[arg(long)]
    load: bool,
    /// From one round of decay to the next, if the catalogue's materials decay; 0 for none
    #[arg(long, value_name = "TICKS", default_value_t = Settings::default().decay_period)]
    decay_period: u32,
    /// How many of the players' latest deeds the store keeps
    #[arg(long, value_name = "N", default_value_t = StoreOptions::default().history)]
    history: u32,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Allowed {
    Attack,
    Dig,
    Claim,
}

impl Args {
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        (settings.load, settings.decay_period) = (self.load, self.decay_period);
        settings
    }

    pub fn rules(&self) -> Rules {
        let mut rules = Rules::default();
        (rules.must_see, rules.keep_apart, rules.reach) = (self.must_see, self.keep_apart, self.reach);
        [rules.attack, rules.dig, rules.claim] =
            [Allowed::Attack, Allowed::Dig, Allowed::Claim].map(|it| self.allow.contains(&it));
        (rules.max_pieces, rules.max_claims, rules.claim_side) =
            (self.max_pieces, self.max_claims, self.claim_side);
        (rules.attack_damage, rules.no_trapping, rules.claims_stop_fire) =
            (self.attack_damage, self.no_trapping, self.claims_stop_fire);
        rules
    }

    pub fn store_options(&self) -> StoreOptions {
        let mut options = StoreOptions::default();
        (options.accept_terrain, options.history) = (self.accept_terrain, self.history);
        options.terrain_name = match &self.terrain {
            Some(folder) => format!("--terrain {}", folder.display()),
            None => format!("--seed {}", self.seed),
        };
        options
    }

    pub fn rates(&self) -> Result<Rates> {
        let mut rates = serde_json::to_value(Rates::default())?;
        for given in &self.rates {
            let wrong = || {
                format!(
                    "--rates {given}: give a sort of request and a whole number up to 65,535, such as placements=8"
                )
            };
            let (sort, rate) = given.split_once('=').with_context(wrong)?;
            *rates.get_mut(sort.trim().to_lowercase()).with_context(wrong)? =
                rate.trim().parse::<u16>().with_context(wrong)?.into();
        }
        Ok(serde_json::from_value(rates)?)
    }
}

fn address(text: &str) -> Result<SocketAddr, String> {
    let wanted = "give an address and a port, such as 127.0.0.1:7878";
    text.to_socket_addrs().map_err(|cause| format!("{cause}: {wanted}"))?.min().ok_or(wanted.into())
}

pub fn tile(text: &str) -> Result<Tile, String> {
    let numbers = text.split_once(',').and_then(|(x, y)| x.trim().parse().ok().zip(y.trim().parse().ok()));
    let (x, y) = numbers.ok_or("give two whole numbers, such as 16,-40")?;
    Tile::new(x, y).checked().map_err(|cause| cause.to_string())
}
