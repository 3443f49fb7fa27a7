//! `cargo xtask demo`: the viewer, served with a live world.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::build;
use crate::dist::Profile;

/// A world in which a player can try every tool of the viewer.
const DEFAULT_OPTIONS: &str = "--siege --free --allow attack,dig --blueprint house --blueprint tower";

/// The options of `cargo xtask demo`.
#[derive(clap::Args)]
pub struct DemoArgs {
    /// Options for `wallwalk serve` in place of the demo's own, such as `--listen 127.0.0.1:8000` or `--terrain DIR`.
    #[arg(allow_hyphen_values = true, value_name = "SERVE OPTIONS")]
    serve: Vec<String>,
}

/// Builds the viewer, starts a server and prints its address.
pub fn demo(args: &DemoArgs) -> Result<()> {
    eprintln!("Building the viewer and the server. The first build takes a few minutes.");
    let site = build::site()?;
    let mut serve = Command::new(Profile::Release.command()?);
    serve.args(["serve", "--web"]).arg(site).args(&args.serve).stdout(Stdio::piped());
    if args.serve.is_empty() {
        serve.args(DEFAULT_OPTIONS.split(' '));
    }
    let mut server = serve.spawn().context("cannot start `wallwalk serve`")?;
    for line in server
        .stdout
        .take()
        .into_iter()
        .flat_map(|out| BufReader::new(out).lines())
        .map_while(std::io::Result::ok)
    {
        match line.strip_prefix("listening on ") {
            Some(address) => println!(
                "The viewer:      {address}/\nThe live world:  {address}/?scene=live\nPress Ctrl-C to stop."
            ),
            None => println!("{line}"),
        }
    }
    let status = server.wait()?;
    ensure!(status.success(), "`wallwalk serve` failed ({status})");
    Ok(())
}
