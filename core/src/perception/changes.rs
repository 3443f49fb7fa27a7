//! A world's recent changes, filed by where they happened, so that a pair need look only at those near it.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use crate::sight::{Figure, Segment};
use crate::space::{Tile, VoxelBox};
use crate::{Stamp, World};

/// A square is 16 tiles wide.
const SQUARE_SHIFT: u32 = 4;
/// Squares this many apart share a list, which costs a look and never an answer.
const SQUARES: i32 = 32;
/// The most notes kept. A pair that has not been asked about since the oldest is looked at anew.
const MAX_NOTES: usize = 8192;
/// Past this many notes, casting the rays again is quicker than reading on.
const MAX_READ: usize = 64;

/// A change in one square.
#[derive(Clone, Copy, Debug)]
struct Note {
    area: VoxelBox,
    /// The number of the square's note before this one. Notes count from 1.
    earlier: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Changes {
    stamp: Option<Stamp>,
    notes: VecDeque<Note>,
    count: u64,
    /// The number of each square's latest note.
    latest: Vec<u64>,
}

/// The lists of the squares that the tiles `min..=max` lie in.
#[inline]
fn squares(min: Tile, max: Tile) -> impl Iterator<Item = usize> {
    let between = |min: i32, max: i32| {
        let first = min >> SQUARE_SHIFT;
        (first..((max >> SQUARE_SHIFT) + 1).min(first + SQUARES)).map(|square| square.rem_euclid(SQUARES))
    };
    between(min.y, max.y).flat_map(move |y| between(min.x, max.x).map(move |x| (y * SQUARES + x) as usize))
}

impl Changes {
    /// Notes what has changed since the last call. False means that anything may have.
    #[inline]
    pub(super) fn follow(&mut self, world: &World) -> bool {
        let known = self.stamp.replace(world.stamp());
        known == self.stamp || known.is_some_and(|known| self.note_since(world, known))
    }

    fn note_since(&mut self, world: &World, known: Stamp) -> bool {
        let Some(areas) = world.changes_since(known) else { return false };
        self.latest.resize((SQUARES * SQUARES) as usize, 0);
        for area in areas {
            // A line on the border of a tile touches the one before it too.
            for square in squares(area.min.tile(), area.max.tile().offset(1, 1)) {
                if self.notes.len() == MAX_NOTES {
                    self.notes.pop_front();
                }
                self.count += 1;
                let earlier = core::mem::replace(&mut self.latest[square], self.count);
                self.notes.push_back(Note { area, earlier });
            }
        }
        true
    }

    /// How many notes there have been.
    #[inline]
    pub(super) fn count(&self) -> u64 {
        self.count
    }

    /// Whether a change after the first `known` notes may touch a line between two figures.
    #[inline]
    pub(super) fn lie_between(&self, figures: [Figure; 2], known: u64) -> bool {
        known != self.count && self.search(figures, known)
    }

    fn search(&self, [a, b]: [Figure; 2], known: u64) -> bool {
        let corner = |a: Figure, b: Figure| VoxelBox::new(a.feet.voxel(), b.eye().voxel());
        let bounds = corner(a, b).union(corner(b, a));
        let near = VoxelBox { min: bounds.min.offset(-1, -1, -1), ..bounds };
        let touches = |area: VoxelBox| {
            let line_touches =
                |(from, to)| Segment::new(from, to, false).map_or(true, |line| line.touches_area(area));
            area.overlaps(near) && a.lines_to(b).into_iter().any(line_touches)
        };
        let (forgotten, mut read) = (self.count - self.notes.len() as u64, 0);
        squares(bounds.min.tile(), bounds.max.tile()).any(|square| {
            let mut number = self.latest[square];
            while number > known {
                read += 1;
                if number <= forgotten || read > MAX_READ {
                    return true;
                }
                let note = &self.notes[(number - forgotten - 1) as usize];
                if touches(note.area) {
                    return true;
                }
                number = note.earlier;
            }
            false
        })
    }

    pub(super) fn bytes(&self) -> usize {
        self.notes.capacity() * size_of::<Note>() + self.latest.capacity() * size_of::<u64>()
    }
}
