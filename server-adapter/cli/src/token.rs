//! `wallwalk token`, and the secret that it shares with `wallwalk serve`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use wallwalk_core::files;
use wallwalk_server::net::{Pass, Scope, Secret};

/// Not a flag, since any user of the machine can read a process's arguments.
const VARIABLE: &str = "WALLWALK_SECRET";

/// Sign a token with which a player joins a server that has the same secret.
#[derive(clap::Args)]
pub struct Args {
    /// The player's id
    #[arg(long, value_name = "ID", required_unless_present = "metrics")]
    player: Option<u64>,
    /// Sign one that reads /metrics instead
    #[arg(long, conflicts_with_all = ["player", "groups"])]
    metrics: bool,
    /// A group that the player is in; may be repeated
    #[arg(long = "group", value_name = "ID")]
    groups: Vec<u64>,
    /// How long the token can be used
    #[arg(long, default_value_t = 3600)]
    seconds: u64,
    #[command(flatten)]
    secret: SecretArgs,
}

#[derive(clap::Args)]
pub struct SecretArgs {
    /// A text file with the secret that tokens are signed with, of 32 bytes or more [default: $WALLWALK_SECRET]
    #[arg(long, value_name = "FILE")]
    secret_file: Option<PathBuf>,
    /// The name that a token's `aud` has; without it, a token has no `aud`
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    audience: Option<String>,
}

impl SecretArgs {
    pub fn file(&self) -> Option<PathBuf> {
        self.secret_file.clone()
    }

    /// The secret, if one is set. Space round it does not count, since editors add line ends.
    pub fn read(&self) -> Result<Option<Secret>> {
        let (name, bytes) = match (&self.secret_file, std::env::var_os(VARIABLE)) {
            (Some(file), _) => (file.display().to_string(), crate::input::read(file)?),
            (None, Some(value)) => (VARIABLE.to_owned(), value.into_encoded_bytes()),
            (None, None) if self.audience.is_some() => {
                bail!("--audience needs a secret: set {VARIABLE} or --secret-file")
            }
            (None, None) => return Ok(None),
        };
        let text = files::text(&bytes).with_context(|| name.clone())?;
        let secret = Secret::new(text.trim().as_bytes()).context(name)?;
        Ok(Some(match &self.audience {
            Some(name) => secret.with_audience(name),
            None => secret,
        }))
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let Some(secret) = args.secret.read()? else {
        bail!("there is no secret: set {VARIABLE} or --secret-file")
    };
    let for_player = |player| {
        let mut pass = Pass::new(player, args.seconds);
        pass.groups.clone_from(&args.groups);
        secret.sign(&pass)
    };
    let token = args.player.map_or_else(|| secret.sign_for(Scope::Metrics, args.seconds), for_player);
    writeln!(io::stdout(), "{token}").context("cannot write the token")?;
    Ok(ExitCode::SUCCESS)
}
