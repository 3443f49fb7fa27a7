//! The project's tasks: test, golden, demo, bench, dist.

use std::process::ExitCode;

use clap::Parser;
use xtask::{bench, dist, generate, godot, golden, test, tools, web};

/// Builds, checks and measures Wallwalk on every target.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run every lint and test, and the golden files on every target.
    Test(test::Args),
    /// Replay scenarios on every target and compare the answers.
    Golden(golden::Args),
    /// Write the bindings and the page of operations from core's schema.
    Generate,
    /// Measure Wallwalk against its targets and its peers.
    Bench(bench::Args),
    /// Build the viewer, start a server and print its address.
    Demo(web::DemoArgs),
    /// Build the Godot addon and play its demo.
    Godot(godot::DemoArgs),
    /// Make the packages, in target/dist.
    Dist(dist::Args),
    /// Find or fetch the outside tools, and say where each is.
    Tools {
        /// Also those that `--cross` needs.
        #[arg(long)]
        cross: bool,
    },
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Test(args) => test::run(&args),
        Task::Golden(args) => golden::run(&args),
        Task::Generate => generate::run(),
        Task::Bench(args) => bench::run(&args),
        Task::Demo(args) => web::demo(&args),
        Task::Godot(args) => godot::demo(&args),
        Task::Dist(args) => dist::run(&args),
        Task::Tools { cross } => tools::list(cross),
    };
    tools::tell_left_out();
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
