//! The topic `godot` of `cargo xtask bench`.

use anyhow::{Result, anyhow};

use super::engine::Project;
use super::{csharp, tests};
use crate::bench::Figure;
use crate::shell::{self, Run, cargo};

pub fn measure() -> Result<Vec<Figure>> {
    let project = Project::of_checkout()?;
    let program = csharp::Program::of_checkout("bench", "godot-ext/bench/csharp", csharp::Setup::Release)?;
    let steps = project.folder.join("steps.json");
    let [rust] =
        numbers(&cargo("run --release --package wallwalk-godot --example steps").arg(&steps).read()?)?;
    let [csharp] = numbers(&program.command()?.arg(&steps).read()?)?;
    let [gdscript, trivial] = numbers(&project.script("bench/steps.gd", &[steps.as_os_str()])?)?;
    let mut figures = vec![
        Figure::time("a trivial untyped call from GDScript", trivial),
        Figure::time("a step from GDScript", gdscript).at_most(3.0 * trivial),
        Figure::time("the same step from Rust", rust),
        Figure::time("the same step from C#", csharp),
    ];
    figures.extend(tests::pictures(&project)?.into_iter().map(|(what, count)| {
        let is_bounded = what.ends_with("from 200 m");
        let figure = Figure::count(what, count);
        if is_bounded { figure.at_most(200.0) } else { figure }
    }));

    let Some(data) = shell::outside_data("the paths from GDScript")? else { return Ok(figures) };
    for map in shell::files(&data.join("maps"), "map")? {
        let [ours, graph, grid] = numbers(&project.script("bench/paths.gd", &[map.as_os_str()])?)?;
        let against = |peer| {
            Figure::time(format!("a path on {} from GDScript, against {peer}", shell::stem(&map)), ours)
        };
        figures.extend([against("AStar3D").against(graph, 8.0), against("AStarGrid2D").against(grid, 2.0)]);
    }
    Ok(figures)
}

fn numbers<const COUNT: usize>(output: &str) -> Result<[f64; COUNT]> {
    let found: Vec<f64> = output.split_whitespace().map_while(|word| word.parse().ok()).collect();
    found.try_into().map_err(|_| anyhow!("the benchmark was to print {COUNT} numbers, not {output}"))
}
