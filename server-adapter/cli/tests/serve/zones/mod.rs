//! A world of many zones, on a PostgreSQL server that each test starts for itself.

mod borders;
mod chaos;
mod crossing;
mod moving;
mod secrets;
mod standby;
mod traveller;

use std::fs;
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::Value;
use wallwalk_core::{TerrainBox, Voxel, VoxelBox};
use wallwalk_testkit::Postgres;

use crate::harness::{PATIENCE, Server};

/// A database, and a folder whose `ground` is 128 m square round the origin, 1 m high, and can be dug.
struct Site {
    postgres: Postgres,
    folder: tempfile::TempDir,
}

impl Site {
    fn new() -> Option<Self> {
        let (postgres, folder) = (Postgres::start()?, tempfile::tempdir().unwrap());
        fs::create_dir(folder.path().join("ground")).unwrap();
        for (x, y, z) in (0..8).map(|bits| (bits % 2 - 1, bits / 2 % 2 - 1, bits / 4 - 1)) {
            let corner = Voxel::new(64 * x, 64 * y, 16 * z);
            let ground =
                TerrainBox::from_heights(VoxelBox::new(corner, corner.offset(63, 63, 15)), None, |_| 255);
            fs::write(
                folder.path().join(format!("ground/{x}_{y}_{z}.rle")),
                ground.unwrap().encode().unwrap(),
            )
            .unwrap();
        }
        Some(Self { postgres, folder })
    }

    /// With the zones `west` and `east`, whose border is at x = 0.
    fn with_two_zones() -> Option<Self> {
        Self::new().inspect(|site| {
            site.admin("define west -2,-2 -1,1").unwrap();
            site.admin("define east 0,-2 1,1").unwrap();
        })
    }

    fn admin(&self, line: &str) -> Result<Vec<Value>, String> {
        crate::admin::admin(self.folder.path(), &format!("--db {} {line}", self.postgres.url()))
    }

    fn flags(&self, zone: &str) -> String {
        format!(
            "--db {} --zone {zone} --terrain ground --view 1 --allow attack,dig,claim",
            self.postgres.url()
        )
    }

    fn serve(&self, zone: &str, flags: &str) -> Server {
        Server::start(self.folder.path(), &format!("{} {flags}", self.flags(zone)))
    }

    /// A process that has the zone.
    fn run(&self, zone: &str, flags: &str) -> Server {
        let server = self.serve(zone, flags);
        wait_for(|| is_healthy(&server));
        server
    }

    fn sql(&self) -> postgres::Client {
        postgres::Client::connect(&self.postgres.url(), postgres::NoTls).unwrap()
    }
}

fn is_healthy(server: &Server) -> bool {
    server.get("/healthz").0 == 200
}

#[track_caller]
fn wait_for(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "it never happened");
        sleep(Duration::from_millis(20));
    }
}
