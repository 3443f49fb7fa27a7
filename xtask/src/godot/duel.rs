//! A host in Node serves a client in Godot, and the other way round.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::engine::Project;
use crate::web;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// One end, which is killed if it is dropped before it has ended.
struct End {
    child: std::process::Child,
    lines: mpsc::Receiver<String>,
}

impl End {
    fn start(command: &mut Command) -> Result<Self> {
        let mut child = command.stdout(Stdio::piped()).spawn()?;
        let (output, (sender, lines)) = (child.stdout.take().context("no output")?, mpsc::channel());
        thread::spawn(move || {
            BufReader::new(output).lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        Ok(Self { child, lines })
    }

    /// The rest of the next line that begins with a word.
    fn says(&self, word: &str) -> Result<String> {
        let mut lines = std::iter::from_fn(|| self.lines.recv_timeout(PATIENCE).ok());
        lines
            .find_map(|line| Some(line.strip_prefix(word)?.to_owned()))
            .with_context(|| format!("it never said `{word}`"))
    }
}

impl Drop for End {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn test(project: &Project) -> Result<()> {
    let node = || web::script("tests/support/duel.js");
    let godot = || {
        let mut godot = project.headless()?;
        godot.args(["--max-fps", "60", "--script", "tests/duel.gd", "--"]);
        anyhow::Ok(godot)
    };
    let hash = |output: String| output.lines().find_map(|line| Some(line.strip_prefix("hash ")?.to_owned()));

    let host = End::start(&mut node()?)?;
    let joined = hash(project.watch(godot()?.arg(host.says("port ")?))?).context("Godot gave no hash")?;
    let hosted = host.says("hash ")?;
    ensure!(
        joined == hosted && hosted.ends_with("pieces 4"),
        "Node hosts {hosted}, and Godot shows {joined}"
    );

    let host = End::start(godot()?.env("GODOT_SILENCE_ROOT_WARNING", "1"))?;
    let joined = End::start(node()?.arg(host.says("port ")?))?.says("hash ")?;
    let hosted = host.says("hash ")?;
    ensure!(
        joined == hosted && hosted.ends_with("pieces 4"),
        "Godot hosts {hosted}, and Node shows {joined}"
    );
    Ok(())
}
