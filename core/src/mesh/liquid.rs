//! The open faces of water and lava.

use alloc::vec::Vec;

use super::terrain::{Patch, check_size};
use super::{Mesh, UP, metres};
use crate::Error;
use crate::space::{HEIGHT_UNITS, Side};
use crate::terrain::{Column, Matter, Run, runs};

pub(super) fn mesh(patch: &Patch<'_>, matter: Matter) -> Result<Mesh, Error> {
    let (mut mesh, mut levels) = (Mesh::default(), Vec::new());
    for (x, y) in patch.own() {
        let column = patch.column(x, y);
        levels.clear();
        levels.extend(tops(patch.blocks(x, y), matter));
        // A bank is smoothed, so the sheet reaches one tile into it to leave no gap.
        for index in 0..9 {
            for (level, id) in tops(patch.blocks(x + index % 3 - 1, y + index / 3 - 1), matter) {
                let z = (level - 1).div_euclid(HEIGHT_UNITS);
                let place = levels.partition_point(|&(other, _)| other < level - HEIGHT_UNITS);
                if runs::block_at(column, z).solid() > 0
                    && levels.get(place).is_none_or(|&(other, _)| other > level + HEIGHT_UNITS)
                {
                    levels.insert(place, (level, id));
                }
            }
        }
        for &(level, id) in &levels {
            let corners = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)];
            mesh.quad(corners.map(|(x, y)| [x as f32, y as f32, corner(patch, matter, x, y, level)]), UP);
            mesh.name_vertices(id);
        }
        for run in column.iter().filter(|run| run.matter == matter) {
            sides(&mut mesh, patch, x, y, *run);
            mesh.name_vertices(patch.blocks(x, y).block(run.last()).id());
        }
        check_size(&mesh)?;
    }
    Ok(mesh)
}

/// The heights at which a liquid has air above it, rising, and its block id there.
fn tops(column: Column<'_>, matter: Matter) -> impl Iterator<Item = (i32, u32)> {
    let is_open = move |run: &&Run| runs::block_at(column.runs, run.last() + 1).matter() == Matter::Air;
    let open = column.runs.iter().filter(move |run| run.matter == matter).filter(is_open);
    open.map(move |run| (run.top(), column.block(run.last()).id()))
}

/// The mean level of the four columns at a corner, so that a river slopes and does not step.
fn corner(patch: &Patch<'_>, matter: Matter, x: i32, y: i32, level: i32) -> f32 {
    let z = level.div_euclid(HEIGHT_UNITS);
    let near = (0..4).filter_map(|index| {
        let runs = runs::within(patch.column(x - index % 2, y - index / 2), z - 2, z + 1);
        runs.filter(|run| run.matter == matter && (run.top() - level).abs() <= HEIGHT_UNITS).last()
    });
    let (sum, count) = near.fold((0, 0), |(sum, count), run| (sum + run.top(), count + 1));
    metres(sum.checked_div(count).unwrap_or(level))
}

/// The faces of a run that stand beside air, as at a waterfall.
fn sides(mesh: &mut Mesh, patch: &Patch<'_>, x: i32, y: i32, run: Run) {
    for side in Side::ALL {
        let beside = patch.column(x + side.offset().0, y + side.offset().1);
        let under =
            runs::within(beside, run.first(), run.last()).filter(|other| other.matter != Matter::Air).last();
        let slopes = under.is_some_and(|under| run.top() - under.top() <= HEIGHT_UNITS);
        if !beside.is_empty() && !slopes {
            let bottom = under.map_or(run.bottom(), Run::top);
            let (x, y) = (x as f32, y as f32);
            mesh.side([x, y, metres(bottom)], [x + 1.0, y + 1.0, metres(run.top())], side);
        }
    }
}
