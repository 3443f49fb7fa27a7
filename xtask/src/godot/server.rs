//! A real `wallwalk serve` for the clients' tests.

use std::env::consts::EXE_SUFFIX;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};

use crate::shell::{self, Run, cargo};

/// Runs on a free port of the loopback address until it is dropped.
pub struct Server {
    child: Child,
    pub url: String,
}

impl Server {
    pub fn start() -> Result<Self> {
        cargo("build --package wallwalk").run()?;
        let child = Command::new(shell::target_dir().join(format!("debug/wallwalk{EXE_SUFFIX}")))
            .args(["serve", "--listen", "127.0.0.1:0"])
            .env_remove("WALLWALK_SECRET")
            .stdout(Stdio::piped())
            .spawn()
            .context("cannot start `wallwalk serve`")?;
        let mut server = Self { child, url: String::new() };
        let mut line = String::new();
        BufReader::new(server.child.stdout.as_mut().context("the server has no output")?)
            .read_line(&mut line)?;
        let (_, address) =
            line.split_once("http://").context("`wallwalk serve` did not say where it listens")?;
        server.url = format!("ws://{}/ws", address.trim());
        Ok(server)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
