//! A PostgreSQL server of a test's own, on loopback.

use std::fs::{self, File};
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};
use std::{env, thread};

/// That of the role `game`.
pub const PASSWORD: &str = "open-sesame";
/// PostgreSQL does not run as root.
const NOBODY: u32 = 65534;

/// A port that is free, and that stays so while its server is down: the system hands out only higher ones.
pub fn free_port() -> u16 {
    static TRIED: AtomicU32 = AtomicU32::new(0);
    let next =
        || (12_000 + (std::process::id() * 211 + TRIED.fetch_add(1, Ordering::Relaxed)) % 20_000) as u16;
    std::iter::repeat_with(next).find(|&port| TcpListener::bind(("127.0.0.1", port)).is_ok()).unwrap()
}

/// It runs until this is dropped.
pub struct Postgres {
    folder: tempfile::TempDir,
    programs: PathBuf,
    is_root: bool,
    port: u16,
    server: Option<Child>,
}

/// On PATH, or where Debian puts it.
fn find_programs() -> Option<PathBuf> {
    let debian =
        fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten().map(|it| it.path().join("bin"));
    let path = env::var_os("PATH").unwrap_or_default();
    // The other programs are beside the real one, and may not be beside a link to it.
    let initdb =
        env::split_paths(&path).chain(debian).find_map(|folder| folder.join("initdb").canonicalize().ok())?;
    initdb.parent().map(Into::into)
}

impl Postgres {
    /// A new server with its default settings, but for room for more sessions. Without PostgreSQL the test is skipped.
    pub fn start() -> Option<Self> {
        let Some(programs) = find_programs() else {
            crate::skip("PostgreSQL's `initdb` is not on PATH");
            return None;
        };
        let folder = tempfile::tempdir().unwrap();
        let is_root = folder.path().metadata().unwrap().uid() == 0;
        fs::write(folder.path().join("password"), PASSWORD).unwrap();
        let mut own = Self { folder, programs, is_root, port: free_port(), server: None };
        own.hand_over("");
        own.hand_over("password");
        let flags = "-D data -U game --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync";
        let made = own.command("initdb").args(flags.split(' ')).output().unwrap();
        assert!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr));
        own.resume(&[]);
        Some(own)
    }

    /// The URL of its database, with the password.
    pub fn url(&self) -> String {
        format!("postgres://game:{PASSWORD}@127.0.0.1:{}/postgres", self.port)
    }

    /// A folder that it can read.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Makes a file in that its own.
    pub fn hand_over(&self, file: &str) {
        if self.is_root {
            chown(self.folder().join(file), Some(NOBODY), Some(NOBODY)).unwrap();
        }
    }

    /// The process that all its others are children of.
    pub fn pid(&self) -> u32 {
        self.server.as_ref().expect("it is stopped").id()
    }

    /// Stops it with no checkpoint, so that the next start is one after a crash.
    pub fn crash(&mut self) {
        if let Some(mut server) = self.server.take() {
            _ = self.command("pg_ctl").args(["kill", "QUIT", &server.id().to_string()]).status();
            _ = server.wait();
        }
    }

    /// Starts it with some more settings, and waits until it answers.
    pub fn resume(&mut self, settings: &[&str]) {
        let (log, port) = (self.folder().join("log"), self.port.to_string());
        let usual = ["listen_addresses=127.0.0.1", "unix_socket_directories=", "max_connections=300"];
        let mut command = self.command("postgres");
        command
            .args(["-D", "data", "-p", &port])
            .args(usual.iter().chain(settings).flat_map(|it| ["-c", it]));
        self.server = Some(command.stderr(File::create(&log).unwrap()).spawn().unwrap());
        let start = Instant::now();
        while !self
            .command("pg_isready")
            .args(["-h", "127.0.0.1", "-U", "game", "-p", &port])
            .status()
            .unwrap()
            .success()
        {
            let has_ended = self.server.as_mut().is_some_and(|server| server.try_wait().unwrap().is_some());
            assert!(!has_ended && start.elapsed().as_secs() < 120, "{}", fs::read_to_string(&log).unwrap());
            thread::sleep(Duration::from_millis(50));
        }
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.programs.join(program));
        command.current_dir(self.folder()).stdout(Stdio::null());
        if self.is_root {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.crash();
    }
}
