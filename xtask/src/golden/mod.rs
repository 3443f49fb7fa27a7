//! `cargo xtask golden`: proves that every target gives the same answers. See golden/README.md.

mod blessed;
mod case;
mod compare;
mod emulated;
mod native;
mod replay;
#[cfg(test)]
mod tests;
mod typed;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde_json::Value;

use crate::generate::schema::Api;
use crate::{godot, jvm, shell, table, tools, web};
use case::Case;
use compare::Precision;
pub use replay::Target;
use typed::Call;

/// One wrong answer tends to spoil those after it, so only a file's first few are shown.
const SHOWN: usize = 3;

/// What to replay, and where.
#[derive(clap::Args, Default)]
pub struct Args {
    /// Scenarios to replay in place of the golden files. Each target must equal the native run.
    pub files: Vec<PathBuf>,
    /// Rewrite the golden files' answers from the native run.
    #[arg(long, conflicts_with = "files")]
    pub bless: bool,
    /// Replay only on this target, beside the native one. May be repeated.
    #[arg(long = "target", value_name = "NAME")]
    pub targets: Vec<String>,
    /// Also replay as a Windows program under Wine, and on ARM Linux under QEMU.
    #[arg(long)]
    pub cross: bool,
}

/// Replays the scenarios, prints a table of target by file, and fails on any difference.
pub fn run(args: &Args) -> Result<()> {
    let mut all = [vec![native::TARGET], godot::targets(), web::targets(), jvm::targets()].concat();
    all.extend(emulated::TARGETS.into_iter().filter(|_| args.cross));
    let mut others = shell::choose(all, &args.targets, |target| target.name)?;
    others.retain(|target| target.name != native::TARGET.name);
    check(args, native::TARGET, &others, &shell::root().join("golden"), &shell::target_dir().join("golden"))
}

/// Replays the golden files on the targets that `--cross` adds.
pub fn run_emulated() -> Result<()> {
    let targets = emulated::TARGETS.map(|target| target.name.to_owned()).to_vec();
    run(&Args { targets, cross: true, ..Args::default() })
}

fn check(args: &Args, native: Target, others: &[Target], golden: &Path, scratch: &Path) -> Result<()> {
    let is_golden = args.files.is_empty();
    let cases = if is_golden {
        blessed::cases(golden)?
    } else {
        args.files.iter().map(|file| Case::read(file)).collect::<Result<_>>()?
    };
    let mut report = Report::new(&cases);

    let reference = native.run(&cases, |index| cases[index].ops(), scratch)?;
    if reference.answers.iter().all(Vec::is_empty) {
        reference.outcome?;
    } else if let Err(error) = reference.outcome {
        report.faults.push(format!("{}: {error:#}", native.name));
    }
    let mut column = Vec::new();
    for (case, answers) in cases.iter().zip(&reference.answers) {
        let mut faults = compare::misses(case, answers);
        // Answers that break their own file's `expect` are never blessed.
        if is_golden && faults.is_empty() {
            if args.bless {
                blessed::write(golden, case, answers)?;
            }
            faults = match blessed::read(golden, case) {
                Ok(stored) => compare::differences(case, "blessed", &stored, answers, Precision::Exact),
                Err(error) => vec![format!("{error:#}")],
            };
        }
        column.push(faults);
    }
    report.add(native.name, &column);

    let api = Api::of_core();
    for target in others {
        let calls = |(case, native): (&Case, &Vec<Value>)| {
            let plain = case
                .steps
                .iter()
                .zip(native)
                .map(|(step, it)| Call { job: step.op.clone(), wanted: it.clone() });
            if target.is_typed { typed::calls(&api, case, target.narrow_floats) } else { Ok(plain.collect()) }
        };
        let calls = cases.iter().zip(&reference.answers).map(calls).collect::<Result<Vec<Vec<Call>>>>()?;
        let is_made = |name: &&String| calls.iter().flatten().any(|call| call.job["typed"]["op"] == **name);
        for name in api
            .operations
            .iter()
            .map(|op| &op.name)
            .filter(|name| is_golden && target.is_typed && !is_made(name))
        {
            report
                .faults
                .push(format!("{}: no golden scenario makes the typed call of `{name}`", target.name));
        }
        let replay = target.run(
            &cases,
            |index| calls[index].iter().map(|call| call.job.clone()).collect(),
            scratch,
        )?;
        match tools::unless_missing(&format!("golden on {}", target.name), replay.outcome) {
            Ok(true) => {}
            outcome => {
                report.faults.extend(outcome.err().map(|error| format!("{}: {error:#}", target.name)));
                if replay.answers.iter().all(Vec::is_empty) {
                    report.add_cells(target.name, std::iter::repeat("not run"));
                    continue;
                }
            }
        }
        let all = cases.iter().zip(calls.iter().zip(&replay.answers));
        let column: Vec<_> =
            all.map(|(case, (calls, got))| against_native(target, case, calls, got)).collect();
        report.add(target.name, &column);
    }
    report.finish()
}

fn against_native(target: &Target, case: &Case, calls: &[Call], got: &[Value]) -> Vec<String> {
    let near = if target.narrow_floats { Precision::Units } else { Precision::Exact };
    let wanted: Vec<_> = calls.iter().map(|call| call.wanted.clone()).collect();
    let answer =
        |(index, got): (usize, &Value)| calls.get(index).map_or(got.clone(), |call| call.answer(got, near));
    compare::differences(
        case,
        "native",
        &wanted,
        &got.iter().enumerate().map(answer).collect::<Vec<_>>(),
        near,
    )
}

/// The table of target by file, and what went wrong.
struct Report {
    rows: Vec<Vec<String>>,
    faults: Vec<String>,
}

impl Report {
    fn new(cases: &[Case]) -> Self {
        let mut rows = vec![vec!["file".to_owned(), "ops".to_owned()]];
        rows.extend(cases.iter().map(|case| vec![case.name.clone(), case.steps.len().to_string()]));
        Self { rows, faults: Vec::new() }
    }

    fn add(&mut self, target: &str, column: &[Vec<String>]) {
        for (row, faults) in self.rows[1..].iter().zip(column) {
            let file = &row[0];
            self.faults.extend(faults.iter().take(SHOWN).map(|fault| format!("{target}, {file}, {fault}")));
            if faults.len() > SHOWN {
                self.faults.push(format!("{target}, {file}: {} more", faults.len() - SHOWN));
            }
        }
        self.add_cells(target, column.iter().map(|faults| if faults.is_empty() { "ok" } else { "FAILED" }));
    }

    fn add_cells<'a>(&mut self, target: &'a str, cells: impl Iterator<Item = &'a str>) {
        for (row, cell) in self.rows.iter_mut().zip([target].into_iter().chain(cells)) {
            row.push(cell.to_owned());
        }
    }

    fn finish(self) -> Result<()> {
        table::print(&self.rows);
        if !self.faults.is_empty() {
            bail!("the replay failed\n{}", self.faults.join("\n"));
        }
        Ok(())
    }
}
