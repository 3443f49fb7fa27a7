//! Finds the surfaces of one column. A column's surfaces depend on no other column.

use alloc::vec::Vec;

use super::Body;
use crate::overlay::{Part, Span, span};
use crate::pieces::Blocks;
use crate::space::HEIGHT_UNITS;
use crate::store::Columns;
use crate::terrain::{Column, Matter, Run, runs};

/// A chunk's surfaces for one body, rising in each column.
pub(crate) type Table = Columns<Stand>;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Traits: u8 {
        const BUILT = 1;
        const LANDING = 1 << 1;
        /// The top of a hatch, with nothing else solid in its voxel.
        const HATCH = 1 << 2;
        /// A ladder joins it to the next surface down.
        const LINKED = 1 << 3;
        /// The top of a fill, with ladder cells that lead nowhere between it and the next surface down.
        const COVERS_LADDER = 1 << 4;
        /// The top of water, for a body that swims.
        const AFLOAT = 1 << 5;
    }
}

/// A surface as the table stores it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stand {
    pub height: i32,
    pub ceiling: i32,
    /// The sides closed by walls that are not doors.
    pub walls: u8,
    /// The sides with a door, which is asked at query time.
    pub doors: u8,
    pub traits: Traits,
}

impl Stand {
    /// The ceiling of a surface with nothing above it. Differences of heights cannot overflow from here.
    pub(crate) const SKY: i32 = i32::MAX / 2;

    #[inline]
    fn new(height: i32, ceiling: i32, traits: Traits) -> Self {
        Self { height, ceiling, walls: 0, doors: 0, traits }
    }

    #[inline]
    pub(crate) fn is(self, traits: Traits) -> bool {
        self.traits.intersects(traits)
    }

    /// The z of the voxel whose top it is.
    #[inline]
    pub(crate) fn voxel(self) -> i32 {
        (self.height - 1).div_euclid(HEIGHT_UNITS)
    }
}

/// What is uppermost in a mass. Of two with the same top, the later in this list wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Crown {
    Unknown,
    Lava,
    Terrain,
    Fill,
}

/// Voxels that all hold something solid or lava, or may for all that is known.
#[derive(Clone, Copy, Debug)]
struct Mass {
    first: i32,
    last: i32,
    top: i32,
    crown: Crown,
}

/// Scratch space for scanning, kept between columns.
#[derive(Default)]
pub(crate) struct Scanner {
    masses: Vec<Mass>,
    stands: Vec<Stand>,
}

impl Scanner {
    /// The surfaces of a column.
    pub(crate) fn column(&mut self, body: &Body, terrain: Column<'_>, cells: &[Span]) -> &[Stand] {
        let mut stands = core::mem::take(&mut self.stands);
        stands.clear();
        self.scan(body, terrain, cells, &mut stands);
        self.stands = stands;
        &self.stands
    }

    /// The surfaces of a column that had `old`, and in which only walls have changed, in the voxels `low..=high`.
    pub(crate) fn with_new_walls(
        &mut self,
        body: &Body,
        old: &[Stand],
        cells: &[Span],
        (low, high): (i32, i32),
    ) -> &[Stand] {
        self.stands.clear();
        self.stands.extend_from_slice(old);
        let feet = low * HEIGHT_UNITS - body.height..(high + 1) * HEIGHT_UNITS;
        for stand in self.stands.iter_mut().filter(|stand| feet.contains(&stand.height)) {
            mark_borders(stand, body, cells);
        }
        &self.stands
    }

    /// Appends the surfaces of a column to `out`. An unloaded column has none.
    #[inline]
    pub(crate) fn scan(&mut self, body: &Body, terrain: Column<'_>, cells: &[Span], out: &mut Vec<Stand>) {
        match (terrain.runs, cells) {
            ([], _) => {}
            // Most of any world is bare ground under open sky.
            ([ground] | [ground, Run { matter: Matter::Air, .. }], [])
                if ground.is_solid() && !terrain.has_holes() =>
            {
                out.push(Stand::new(ground.top(), Stand::SKY, Traits::empty()));
            }
            _ => self.scan_in_full(body, terrain, cells, out),
        }
    }

    fn scan_in_full(&mut self, body: &Body, column: Column<'_>, cells: &[Span], out: &mut Vec<Stand>) {
        self.gather_masses(column, cells);
        let (terrain, start) = (column.runs, out.len());
        let mut offer = |stand: Stand| {
            if stand.ceiling - stand.height >= body.height
                && water_over(terrain, stand.height, body) <= body.wade
            {
                out.push(stand);
            }
        };
        for (index, mass) in self.masses.iter().enumerate().filter(|(_, mass)| mass.crown >= Crown::Terrain) {
            let ceiling = self.masses.get(index + 1).map_or(Stand::SKY, |above| above.first * HEIGHT_UNITS);
            offer(Stand::new(
                mass.top,
                ceiling,
                if mass.crown == Crown::Fill { Traits::BUILT } else { Traits::empty() },
            ));
        }
        let mut has_landings = false;
        for z in cells.iter().filter(|span| span.part() == Part::LadderTop).map(|span| span.last()) {
            if solid_top(terrain, cells, z).is_none() && column.knows(z, z) {
                let above = self.masses.get(self.masses.partition_point(|mass| mass.last <= z));
                let ceiling = above.map_or(Stand::SKY, |above| above.first.max(z + 1) * HEIGHT_UNITS);
                offer(Stand::new((z + 1) * HEIGHT_UNITS, ceiling, Traits::BUILT | Traits::LANDING));
                has_landings = true;
            }
        }
        if has_landings {
            out[start..].sort_by_key(|stand| stand.height);
        }
        if body.swims {
            self.float(body, terrain, out, start);
        }
        if cells.is_empty() {
            return;
        }
        let stands = &mut out[start..];
        let (mut below, mut above) = (None, cells);
        let (has_walls, has_doors, has_ladders) =
            cells.iter().fold((false, false, false), |(walls, doors, ladders), span| {
                (walls | (span.edge() != 0), doors | span.is_door(), ladders | span.is_ladder())
            });
        for stand in stands {
            if has_walls {
                above = &above[above.iter().take_while(|span| span.top() <= stand.height).count()..];
                mark_borders(stand, body, above);
            }
            if has_doors && is_hatch(*stand, terrain, cells) {
                stand.traits |= Traits::HATCH;
            }
            if stand.is(Traits::LANDING | Traits::HATCH)
                && below.is_some_and(|below| is_ladder(cells, below, *stand))
            {
                stand.traits |= Traits::LINKED;
            } else if has_ladders
                && body.uses_ladders()
                && below.is_some_and(|below| covers_ladder(cells, below, *stand))
            {
                stand.traits |= Traits::COVERS_LADDER;
            }
            below = Some(*stand);
        }
    }

    /// Puts the top of each deep water among the surfaces from `start` on, in place of those under it. Water is
    /// deep if the body cannot wade in it, or could not step from its bed to the top of the water beside.
    #[cold]
    fn float(&self, body: &Body, terrain: &[Run], out: &mut Vec<Stand>, start: usize) {
        let is_water = |run: &Run| run.matter == Matter::Water;
        for water in
            terrain.chunk_by(|low, high| is_water(low) && is_water(high) && low.last() + 1 == high.first())
        {
            let top = water[water.len() - 1].top();
            if !is_water(&water[0]) {
                continue;
            }
            let (below, above) =
                self.masses.split_at(self.masses.partition_point(|mass| mass.first * HEIGHT_UNITS < top));
            let bed = below.last().map_or(-Stand::SKY, |mass| mass.top);
            let ceiling = above.first().map_or(Stand::SKY, |mass| mass.first * HEIGHT_UNITS);
            let first_over =
                |height: i32| start + out[start..].partition_point(|stand| stand.height <= height);
            let under = first_over((bed - 1).max(water[0].bottom() - body.height))..first_over(top);
            let wades =
                |stand: &Stand| top - stand.height <= body.wade.min(body.step_limit(stand.is(Traits::BUILT)));
            if bed < top && ceiling - top >= body.height && !out[under.clone()].iter().any(wades) {
                out.splice(under, [Stand::new(top, ceiling, Traits::AFLOAT)]);
            }
        }
    }

    /// Merges terrain and fills into masses that share no voxel.
    fn gather_masses(&mut self, terrain: Column<'_>, cells: &[Span]) {
        let masses = &mut self.masses;
        masses.clear();
        let mut add = |mass: Mass| match masses.last_mut() {
            Some(below) if mass.first <= below.last => {
                if (mass.top, mass.crown) > (below.top, below.crown) {
                    *below = Mass { first: below.first, ..mass };
                }
            }
            _ => masses.push(mass),
        };
        let fill = |span: &Span| Mass {
            first: span.first(),
            last: span.last(),
            top: span.top(),
            crown: Crown::Fill,
        };
        let mut fills = cells.iter().filter(|span| span.is_solid()).peekable();
        let mut add_terrain = |mass: Mass| {
            while let Some(span) = fills.next_if(|span| span.first() < mass.first) {
                add(fill(span));
            }
            add(mass);
        };
        let unknown =
            |(first, last)| Mass { first, last, top: (last + 1) * HEIGHT_UNITS, crown: Crown::Unknown };
        let mut unknown = terrain.unknown().map(unknown).peekable();
        for run in terrain.runs {
            unknown.next_if(|mass| mass.first < run.first()).into_iter().for_each(&mut add_terrain);
            let crown = match run.matter {
                Matter::Solid | Matter::Clear => Crown::Terrain,
                Matter::Lava => Crown::Lava,
                Matter::Air | Matter::Cover | Matter::Water => continue,
            };
            add_terrain(Mass { first: run.first(), last: run.last(), top: run.top(), crown });
        }
        unknown.for_each(add_terrain);
        fills.map(fill).for_each(add);
    }
}

/// The highest of a voxel's solid terrain and movement-blocking fills.
pub(super) fn solid_top(terrain: &[Run], cells: &[Span], z: i32) -> Option<i32> {
    let ground = runs::within(terrain, z, z).filter(|run| run.is_solid()).map(Run::top);
    let fills = span::within(cells, z, z).filter(|span| span.is_solid()).map(Span::top);
    ground.chain(fills).max().map(|top| top.min((z + 1) * HEIGHT_UNITS))
}

/// The spans that reach into the heights that a body takes up when it stands at `feet`.
#[inline]
pub(super) fn beside_body(cells: &[Span], feet: i32, body: &Body) -> impl Iterator<Item = Span> {
    let head = feet + body.height;
    span::within(cells, feet.div_euclid(HEIGHT_UNITS), (head - 1).div_euclid(HEIGHT_UNITS))
        .filter(move |span| span.bottom() < head && span.top() > feet && span.blocks(Blocks::MOVEMENT))
}

/// The water above `feet` in the voxels that the body reaches into.
pub(super) fn water_over(terrain: &[Run], feet: i32, body: &Body) -> i32 {
    let last = (feet + body.height - 1).div_euclid(HEIGHT_UNITS);
    runs::within(terrain, feet.div_euclid(HEIGHT_UNITS), last)
        .filter(|run| run.matter == Matter::Water)
        .map(|run| (run.top().min((last + 1) * HEIGHT_UNITS) - run.bottom().max(feet)).max(0))
        .sum()
}

/// Sets a surface's exit masks.
#[inline]
fn mark_borders(stand: &mut Stand, body: &Body, cells: &[Span]) {
    (stand.walls, stand.doors) =
        beside_body(cells, stand.height, body).fold((0, 0), |(walls, doors), span| {
            let door = span.edge() * u8::from(span.is_door());
            (walls | span.edge() ^ door, doors | door)
        });
}

/// Whether a surface is the top of a hatch, with nothing else solid in its voxel.
fn is_hatch(stand: Stand, terrain: &[Run], cells: &[Span]) -> bool {
    let z = stand.voxel();
    let mut fills = span::within(cells, z, z).filter(|span| span.is_solid());
    stand.traits == Traits::BUILT
        && fills.next().is_some_and(|span| span.is_door() && span.part() == Part::Slab)
        && fills.next().is_none()
        && runs::block_at(terrain, z).solid() == 0
}

/// Whether the upper of two surfaces is the top of a fill, with a ladder cell in some voxel between them.
fn covers_ladder(cells: &[Span], lower: Stand, upper: Stand) -> bool {
    let (low, high) = (lower.voxel() + 1, upper.voxel() - 1);
    upper.is(Traits::BUILT)
        && !upper.is(Traits::LANDING)
        && low <= high
        && span::within(cells, low, high).any(Span::is_ladder)
}

/// Whether every voxel between two surfaces is a ladder cell with nothing solid or lava in it.
fn is_ladder(cells: &[Span], lower: Stand, upper: Stand) -> bool {
    let (low, high) = (lower.voxel() + 1, upper.voxel() - 1);
    let rungs: i32 = span::within(cells, low, high)
        .filter(|span| span.is_ladder())
        .map(|span| (span.last().min(high) - span.first().max(low) + 1).max(0))
        .sum();
    rungs == high - low + 1 && lower.ceiling >= upper.voxel() * HEIGHT_UNITS
}
