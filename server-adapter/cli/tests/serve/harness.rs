//! A server process, and players on WebSockets.

use std::fs;
use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use tungstenite::client::IntoClientRequest;
use tungstenite::{Error, HandshakeError, Message, WebSocket};
use wallwalk_core::sync::{Farewell, Notice, Replica, ReplicaOptions, Request, Status};
use wallwalk_core::{Catalogue, TerrainBox, Turns, Voxel, VoxelBox, World, Zone};

/// Only a hang takes this long.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub fn wallwalk(folder: &Path, line: &str) -> Command {
    let mut command = wallwalk_testkit::program(env!("CARGO_BIN_EXE_wallwalk"));
    command.current_dir(folder).args(line.split_whitespace()).env_remove("WALLWALK_SECRET");
    command
}

/// Checks that `wallwalk serve` does not start, and that it gives this cause.
#[track_caller]
pub fn assert_refused(folder: &Path, flags: &str, cause: &str) {
    let mut command = wallwalk(folder, &format!("serve {flags}"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    if child.stdout.take().unwrap().read(&mut [0]).unwrap() > 0 {
        child.kill().unwrap();
    }
    let output = child.wait_with_output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(2) && errors.contains(cause), "{flags}: {errors}");
}

/// A folder whose `ground` has one chunk, 64 m square and 1 m high.
pub fn folder_with_ground() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let ground =
        TerrainBox::from_heights(VoxelBox::new(Voxel::new(0, 0, 0), Voxel::new(63, 63, 15)), None, |_| 255);
    fs::create_dir(folder.path().join("ground")).unwrap();
    fs::write(folder.path().join("ground/0_0_0.rle"), ground.unwrap().encode().unwrap()).unwrap();
    folder
}

pub struct Server {
    child: Child,
    pub address: String,
}

impl Server {
    pub fn start(folder: &Path, flags: &str) -> Self {
        let mut command = wallwalk(folder, &format!("serve --listen 127.0.0.1:0 {flags}"));
        command.stderr(Stdio::piped());
        Self::of(command)
    }

    pub fn of(mut command: Command) -> Self {
        // A console of its own, so that `terminate` reaches it alone.
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(
            &mut command,
            windows_sys::Win32::System::Threading::CREATE_NO_WINDOW,
        );
        let mut server =
            Self { child: command.stdout(Stdio::piped()).spawn().unwrap(), address: String::new() };
        // Printed from here, the log shows only if the test fails.
        if let Some(log) = server.child.stderr.take() {
            std::thread::spawn(|| {
                BufReader::new(log).lines().map_while(Result::ok).for_each(|line| eprintln!("{line}"))
            });
        }
        let mut lines = BufReader::new(server.child.stdout.take().unwrap()).lines();
        let address = |line: String| Some(line.split_once("listening on http://")?.1.to_owned());
        server.address = lines.find_map(|line| address(line.unwrap())).expect("it did not start");
        // A server that is a test ends if it cannot say that it has been running for long.
        std::thread::spawn(|| lines.map_while(Result::ok).for_each(drop));
        server
    }

    pub fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).and(stream.set_nodelay(true)).unwrap();
        stream
    }

    /// The status, and the whole answer.
    pub fn get(&self, path: &str) -> (u16, String) {
        self.ask(&format!("GET {path}"), "")
    }

    /// The same for any method and path, with a bearer's token.
    pub fn ask(&self, line: &str, token: &str) -> (u16, String) {
        let (mut stream, mut answer) = (self.connect(), String::new());
        let head = format!("Host: {}\r\nAuthorization: Bearer {token}\r\nConnection: close", self.address);
        write!(stream, "{line} HTTP/1.1\r\n{head}\r\n\r\n").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        (answer[9..12].parse().unwrap(), answer)
    }

    /// A socket, or the status that refused it.
    pub fn socket(&self, origin: Option<&str>) -> Result<WebSocket<TcpStream>, u16> {
        let mut request = format!("ws://{}/ws", self.address).into_client_request().unwrap();
        request
            .headers_mut()
            .extend(origin.map(|origin| (tungstenite::http::header::ORIGIN, origin.parse().unwrap())));
        match tungstenite::client(request, self.connect()) {
            Ok((socket, _)) => Ok(socket),
            Err(HandshakeError::Failure(Error::Http(answer))) => Err(answer.status().as_u16()),
            Err(other) => panic!("{other}"),
        }
    }

    #[cfg(unix)]
    pub fn terminate(&self) {
        self.signal("TERM");
    }

    #[cfg(windows)]
    pub fn terminate(&self) {
        let mut helper = wallwalk_testkit::own_program();
        helper.args(["--ignored", "press_ctrl_c"]).env("SERVER", self.child.id().to_string());
        assert!(String::from_utf8(helper.output().unwrap().stdout).unwrap().contains("1 passed"));
    }

    /// Sends it with the shell's own `kill`.
    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        let line = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
    }

    pub fn wait(&mut self) -> ExitStatus {
        self.child.wait().unwrap()
    }
}

impl Drop for Server {
    /// Sends SIGKILL.
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Run as a process, because it must leave its console for the server's.
#[cfg(windows)]
#[test]
#[ignore = "a helper"]
fn press_ctrl_c() {
    use windows_sys::Win32::System::Console::*;
    let Ok(server) = std::env::var("SERVER") else { return };
    // SAFETY: these take only numbers. With no handler, this process ignores Ctrl-C.
    unsafe {
        FreeConsole();
        assert!(AttachConsole(server.parse().unwrap()) != 0 && SetConsoleCtrlHandler(None, 1) != 0);
        assert!(GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0) != 0);
    }
}

pub struct Player {
    pub socket: WebSocket<TcpStream>,
    pub replica: Replica,
    pub shown: Zone,
    pub notices: Vec<Notice>,
    /// The socket has ended, and all that came before has been read.
    pub is_cut_off: bool,
    start: Instant,
}

impl Player {
    pub fn connect(server: &Server, token: &str, catalogue: Catalogue) -> Self {
        let (socket, mut options) = (server.socket(None).unwrap(), ReplicaOptions::default());
        socket.get_ref().set_nonblocking(true).unwrap();
        options.token = token.into();
        let (replica, shown) = (Replica::new(&catalogue, options).unwrap(), Zone::new(World::new(catalogue)));
        Self { socket, replica, shown, notices: Vec::new(), is_cut_off: false, start: Instant::now() }
    }

    /// A player who holds the nine nearest chunks.
    pub fn join(server: &Server, token: &str) -> Self {
        let mut player = Self::connect(server, token, Catalogue::builtin());
        player.until(|player| player.replica.chunks().len() >= 9);
        player
    }

    /// One frame.
    pub fn update(&mut self) {
        while !self.is_cut_off {
            match self.socket.read() {
                Ok(Message::Binary(bytes)) => self.replica.receive(&bytes).unwrap(),
                Ok(_) => {}
                Err(Error::Io(cause)) if cause.kind() == ErrorKind::WouldBlock => break,
                Err(_) => self.is_cut_off = true,
            }
        }
        if let Some(bytes) = self.replica.update(&mut self.shown, self.start.elapsed().as_millis() as u64) {
            // If it fails, reading will too.
            let _ = self.socket.send(Message::binary(bytes));
        }
        self.notices.extend(self.replica.take_notices());
    }

    #[track_caller]
    pub fn until(&mut self, mut condition: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !condition(self) {
            assert!(!self.is_cut_off && start.elapsed() < PATIENCE, "it never happened: {:?}", self.notices);
            std::thread::sleep(Duration::from_millis(5));
            self.update();
        }
    }

    /// Reads all that a killed server has sent. Wine 8 now and then leaves such a socket open.
    pub fn read_to_end(&mut self) {
        let start = Instant::now();
        self.until(|player| player.is_cut_off || cfg!(windows) && start.elapsed().as_secs() >= 2);
    }

    /// Builds a block two tiles east, and waits until it is confirmed.
    pub fn build(&mut self) -> wallwalk_core::Piece {
        let at = self.shown.entity(self.replica.player().unwrap()).unwrap().at;
        let kind = self.shown.world().catalogue().kind_id("block").unwrap();
        let mut tries = (-2..3).map(|up| Voxel::new(at.x + 2, at.y, at.height.div_euclid(255) + up));
        assert!(tries.any(|origin| {
            self.replica.request(&mut self.shown, Request::place(kind, origin, Turns::new(0))).is_ok()
        }));
        self.until(|player| matches!(player.notices.last(), Some(Notice::Confirmed { .. })));
        let Some(Notice::Confirmed { piece: Some(piece), .. }) = self.notices.pop() else { unreachable!() };
        self.shown.world().piece(piece).unwrap()
    }

    pub fn farewell(&mut self) -> (Farewell, String) {
        self.until(|player| player.replica.status() == Status::Closed);
        let Some(Notice::Closed { why, detail }) = self.notices.pop() else { unreachable!() };
        (why, detail)
    }
}
