//! A peer in C++, which answers one command a line.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

/// A running program from the folder `peers`.
#[derive(Debug)]
pub struct Peer {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Peer {
    /// Compiles `peers/NAME.cpp` only now, so that the other benchmarks build without its libraries, and starts it.
    ///
    /// `cargo xtask bench` finds those, and gives their prefix in `WALLWALK_PEER`.
    pub fn start(name: &str, libraries: &[&str]) -> Self {
        let prefix = std::env::var_os("WALLWALK_PEER").map_or("/usr".into(), PathBuf::from);
        let program = std::env::current_exe().unwrap().with_file_name(format!("{name}-peer"));
        let compiled = Command::new(std::env::var_os("CXX").unwrap_or("c++".into()))
            .args(["-O2", "-std=c++17", "-Wall", "-Wextra"])
            .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("peers/{name}.cpp")))
            .args(
                ["include", "include/recastnavigation"].map(|at| format!("-I{}", prefix.join(at).display())),
            )
            .args(["-L", "-Wl,-rpath,"].map(|flag| format!("{flag}{}", prefix.join("lib").display())))
            .args(libraries.iter().map(|library| format!("-l{library}")))
            .arg("-o")
            .arg(&program)
            .status();
        assert!(compiled.is_ok_and(|status| status.success()), "this needs {libraries:?} and a C++ compiler");
        let mut process = Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { answers: BufReader::new(process.stdout.take().unwrap()), process }
    }

    /// Gives a command that has no answer.
    pub fn tell(&mut self, command: &str) {
        writeln!(self.process.stdin.as_mut().unwrap(), "{command}").unwrap();
    }

    /// Gives a command whose answer is a number.
    pub fn ask(&mut self, command: &str) -> f64 {
        self.tell(command);
        let mut line = String::new();
        self.answers.read_line(&mut line).unwrap();
        line.trim().parse().expect("the peer has stopped")
    }

    /// Ends its input, and checks that it ends well.
    pub fn stop(mut self) {
        assert!(self.process.wait().unwrap().success());
    }
}
