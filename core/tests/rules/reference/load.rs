//! Load as it is written: joints between every two pieces, and a plain maximum flow from nothing.

use std::collections::VecDeque;

use wallwalk_core::{DamageState, Piece, Side};

use super::{Reference, cells_of};

/// A slab, another fill or a ladder, or a wall: in quarter metres across and height units up.
#[derive(Clone, Copy, PartialEq)]
struct Part {
    x: [i32; 2],
    y: [i32; 2],
    z: [i32; 2],
    slab: bool,
}

impl Part {
    fn is_wall(self) -> bool {
        self.x[0] == self.x[1] || self.y[0] == self.y[1]
    }
}

/// Capacities from each piece to each other, with the source and the ground after them.
#[derive(Clone)]
pub struct Flow {
    room: Vec<Vec<u64>>,
}

impl Reference<'_> {
    fn parts(&self, piece: &Piece) -> Vec<Part> {
        let mut parts: Vec<Part> = Vec::new();
        for (at, cell) in cells_of(self.world.catalogue(), &piece.into()) {
            let (x, y, base) = ([4 * at.x, 4 * at.x + 4], [4 * at.y, 4 * at.y + 4], 255 * at.z);
            let top = if cell.ladder { 255 } else { i32::from(cell.fill) };
            let inside =
                (top > 0).then_some(Part { x, y, z: [base, base + top], slab: self.kind(piece).is_slab() });
            let wall = |side, x, y| {
                cell.wall(side).map(|band| Part {
                    x,
                    y,
                    z: [band.low, band.high].map(|it| base + i32::from(it)),
                    slab: false,
                })
            };
            for part in [inside, wall(Side::East, [x[1]; 2], y), wall(Side::North, x, [y[1]; 2])]
                .into_iter()
                .flatten()
            {
                match parts
                    .iter_mut()
                    .find(|below| (below.x, below.y, below.z[1]) == (part.x, part.y, part.z[0]))
                {
                    Some(below) => below.z[1] = part.z[1],
                    None => parts.push(part),
                }
            }
        }
        parts
    }

    pub fn weight(&self, piece: &Piece) -> u64 {
        let is_ladder = self.kind(piece).cells(piece.turns)[0].ladder;
        let sixteenths = |part: &Part| {
            if is_ladder {
                1
            } else if part.is_wall() {
                4
            } else {
                16
            }
        };
        let volume: i32 =
            self.parts(piece).iter().map(|part| sixteenths(part) * (part.z[1] - part.z[0])).sum();
        let density = self.world.catalogue().material(piece.material).unwrap().bearing.weight;
        (volume as u64 * 1000 / (16 * 255) * u64::from(density) / 1000).max(1)
    }

    fn strength(&self, held: &Piece, holder: &Piece) -> u64 {
        let strengths = [held, holder].map(|piece| {
            let it = self.world.catalogue().material(piece.material).unwrap().bearing;
            [it.down_strength, it.side_strength, it.hang_strength].map(|whole| match piece.state() {
                DamageState::Damaged if self.world.settings().damage_weakens => whole * 4 / 5,
                DamageState::Critical if self.world.settings().damage_weakens => whole / 2,
                _ => whole,
            })
        });
        let [down, side, hang] = [0, 1, 2].map(|way| u64::from(strengths[0][way].min(strengths[1][way])));
        let mut carried = 0;
        for (own, other) in self
            .parts(held)
            .into_iter()
            .flat_map(|own| self.parts(holder).into_iter().map(move |it| (own, it)))
        {
            let shared = |a: [i32; 2], b: [i32; 2]| a[1].min(b[1]) - a[0].max(b[0]);
            let [x, y, z] = [shared(own.x, other.x), shared(own.y, other.y), shared(own.z, other.z)];
            if x.min(y).min(z) < 0 {
                continue;
            }
            let across =
                |a: [i32; 2], b: [i32; 2]| if a[0] == a[1] || b[0] == b[1] { 1 } else { shared(a, b) };
            let plan = (across(own.x, other.x) * across(own.y, other.y) * 255) as u64;
            let width = x.max(y).max((own.is_wall() || other.is_wall()).into());
            carried += if z == 0 {
                plan * if own.z[0] == other.z[1] { down } else { hang }
            } else if plan > 0 && other.slab && !own.slab {
                plan * down
            } else {
                (4 * width * z) as u64 * side
            };
        }
        if self.may_hold(holder, self.kind(held)) { carried / (16 * 255) } else { 0 }
    }

    /// The network of the pieces that have stability, with each weight times ten and divided by `tenths`.
    pub fn network(&self, tenths: u64) -> Flow {
        let (count, stabilities) = (self.pieces.len(), self.stabilities());
        let standing = || self.pieces.iter().enumerate().filter(|&(index, _)| stabilities[index] > 0);
        let mut room = vec![vec![0; count + 2]; count + 2];
        for (index, piece) in standing() {
            if piece.anchored || self.is_grounded(&piece.into()) {
                room[index][count + 1] = u64::MAX / 4;
                continue;
            }
            room[count][index] = self.weight(piece) * 10 / tenths;
            for (other, holder) in standing().filter(|&(other, _)| other != index) {
                room[index][other] = self.strength(piece, holder);
            }
        }
        Flow { room }
    }
}

impl Flow {
    pub fn holds(&self, held: usize, holder: usize) -> bool {
        self.room[held][holder] > 0
    }

    /// Sends all that it can from the source to the ground. Gives how much, and what the source then still leads to.
    pub fn fill(&mut self) -> (u64, Vec<bool>) {
        let (source, ground, mut total) = (self.room.len() - 2, self.room.len() - 1, 0);
        loop {
            let (mut before, mut waiting) = (vec![None; self.room.len()], VecDeque::from([source]));
            while let Some(node) = waiting.pop_front() {
                for next in (0..self.room.len()).filter(|&next| next != source) {
                    if self.room[node][next] > 0 && before[next].is_none() {
                        before[next] = Some(node);
                        waiting.push_back(next);
                    }
                }
            }
            if before[ground].is_none() {
                return (total, before[..source].iter().map(Option::is_some).collect());
            }
            let path: Vec<usize> = std::iter::successors(Some(ground), |&node| before[node]).collect();
            let flow = path.windows(2).map(|step| self.room[step[1]][step[0]]).min().unwrap();
            for step in path.windows(2) {
                self.room[step[1]][step[0]] -= flow;
                self.room[step[0]][step[1]] += flow;
            }
            total += flow;
        }
    }

    /// How much more could flow from one piece of a filled network.
    pub fn spare(mut self, piece: usize) -> u64 {
        let source = self.room.len() - 2;
        self.room[source][piece] += u64::MAX / 8;
        self.fill().0
    }
}
