//! A real `wallwalk serve` for the tests of the clients and the packages.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};

/// Runs on a free port of the loopback address until it is dropped.
pub struct Server {
    child: Child,
    pub address: String,
}

impl Server {
    /// Starts the command that was built for this system.
    pub fn start(program: &Path) -> Result<Self> {
        Self::of(Command::new(program))
    }

    /// Starts it in the temporary folder, where it can find nothing of the checkout by chance.
    pub fn of(mut wallwalk: Command) -> Result<Self> {
        let child = wallwalk
            .current_dir(std::env::temp_dir())
            .args(["serve", "--listen", "127.0.0.1:0"])
            .env_remove("WALLWALK_SECRET")
            .stdout(Stdio::piped())
            .spawn()
            .context("cannot start `wallwalk serve`")?;
        let mut server = Self { child, address: String::new() };
        let mut line = String::new();
        BufReader::new(server.child.stdout.as_mut().context("the server has no output")?)
            .read_line(&mut line)?;
        let (_, address) =
            line.split_once("http://").context("`wallwalk serve` did not say where it listens")?;
        server.address = address.trim().to_owned();
        Ok(server)
    }

    /// Where a client joins.
    pub fn url(&self) -> String {
        format!("ws://{}/ws", self.address)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
