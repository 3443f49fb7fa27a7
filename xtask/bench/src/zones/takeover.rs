//! How long a zone is away when its process dies or freezes.

use std::env;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::ops::ControlFlow;
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::{Duration, Instant};

use wallwalk_bench::{Figure, record};
use wallwalk_core::demo::{Castle, CastleOptions, Ground};
use wallwalk_core::{Catalogue, Place, World, Zone};
use wallwalk_server::host::{Guests, Host, HostOptions};
use wallwalk_server::net::{Server, ServerOptions};
use wallwalk_server::postgres::{Database, Standby};
use wallwalk_testkit::free_port;

/// The URL and the port of a process that is one of the two.
pub const ROLE: &str = "WALLWALK_BENCH_STANDBY";
const PIECES: usize = 200_000;

pub fn serve(role: &str) {
    let ((url, port), mut options) = (role.split_once(' ').unwrap(), ServerOptions::default());
    options.listen.set_port(port.parse().unwrap());
    let (mut world, mut castle) = (World::new(Catalogue::builtin()), CastleOptions::default());
    castle.pieces = PIECES;
    Ground::for_castle(1, PIECES).load(&mut world).unwrap();
    let standby = Standby::new(&Database::new(url).unwrap(), "town").unwrap();
    Castle::build(&mut world, &castle).unwrap();
    let host = |zone| {
        let zone = wallwalk_server::Zone::new(zone, Default::default())?;
        Ok((Host::new(zone, Guests::at(Place::new(0, 0, 0)), HostOptions::default())?, |_: &mut Host, _| {
            ControlFlow::Continue(())
        }))
    };
    standby.run(Server::bind(options).unwrap(), &Zone::new(world), host).unwrap();
}

struct Process(Child, u16);

impl Process {
    /// Waits until `/healthz` has a status.
    fn start(url: &str, status: &str) -> Self {
        let port = free_port();
        let own = Self(
            Command::new(env::current_exe().unwrap()).env(ROLE, format!("{url} {port}")).spawn().unwrap(),
            port,
        );
        own.wait_for(status);
        own
    }

    fn wait_for(&self, status: &str) {
        let health = || {
            let (mut stream, mut answer) = (TcpStream::connect(("127.0.0.1", self.1)).ok()?, String::new());
            stream
                .write_all(b"GET /healthz HTTP/1.0\r\n\r\n")
                .and_then(|()| stream.read_to_string(&mut answer))
                .ok()?;
            Some(answer)
        };
        let began = Instant::now();
        while !health().is_some_and(|answer| answer[9..].starts_with(status)) {
            assert!(began.elapsed().as_secs() < 300, "a process never came to {status}");
            sleep(Duration::from_millis(10));
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub fn measure(url: &str) {
    let mut running = Process::start(url, "200");
    for signal in ["KILL", "STOP"] {
        let standby = Process::start(url, "503");
        sleep(Duration::from_secs(2));
        let began = Instant::now();
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -{signal} {}", running.0.id())])
                .status()
                .unwrap()
                .success()
        );
        standby.wait_for("200");
        let name = format!("a standby has taken over {PIECES} pieces after SIG{signal}");
        record(Figure::time(name, began.elapsed().as_nanos() as f64));
        running = standby;
    }
}
