//! The program of peers/embree.cpp.

use std::cell::RefCell;

use wallwalk_bench::Peer;
use wallwalk_core::pieces::Blocks;
use wallwalk_core::{Point, Side, Voxel, World};

use crate::scene::Line;

/// Every way in which Embree takes many rays: the width of a packet, and whether they are said to be coherent.
pub const PACKETS: [(u8, bool); 7] =
    [(1, false), (4, false), (4, true), (8, false), (8, true), (16, false), (16, true)];

pub struct Embree(RefCell<Peer>);

impl Embree {
    /// Gives it a world's pieces, and sets of rays, which are known by their numbers from then on.
    pub fn start(world: &World, sets: &[&[Line]]) -> Self {
        let mut peer = Peer::start("embree", &["embree4"]);
        let text =
            |&(a, b): &Line| [a, b].map(|end| end.metres().map(|it| it.to_string()).join(" ")).join(" ");
        boxes(world).iter().for_each(|corners| peer.tell(&format!("box {}", text(corners))));
        peer.tell("build");
        for (set, lines) in sets.iter().enumerate() {
            lines.iter().for_each(|line| peer.tell(&format!("ray {set} {}", text(line))));
        }
        Self(RefCell::new(peer))
    }

    /// The part of a ray that lies before its first hit.
    pub fn first_hit(&self, set: usize, number: usize) -> Option<f64> {
        Some(self.0.borrow_mut().ask(&format!("first {set} {number}"))).filter(|&part| part >= 0.0)
    }

    /// A round for `time_in_turn`: the mean time of a ray of one set, for its `nearest` hit or for any.
    pub fn each(&self, set: usize, nearest: bool, (width, coherent): (u8, bool)) -> impl FnMut() -> f64 {
        let command = format!("time {set} {} {width} {}", u8::from(nearest), u8::from(coherent));
        move || self.0.borrow_mut().ask(&command)
    }

    pub fn stop(self) {
        self.0.into_inner().stop();
    }
}

/// The pieces that block sight, each as few boxes as will make it. A wall is one flat box. The peer has no terrain.
fn boxes(world: &World) -> Vec<Line> {
    let mut all = Vec::new();
    for piece in world.pieces().filter(|piece| !piece.door.is_some_and(|door| door.open)) {
        let kind = world.catalogue().kind(piece.kind).unwrap();
        let mut own: Vec<[[i32; 2]; 3]> = Vec::new();
        for cell in kind.cells(piece.turns).iter().filter(|_| kind.blocks.contains(Blocks::SIGHT)) {
            let Voxel { x, y, z } = piece.origin.offset(cell.offset.x, cell.offset.y, cell.offset.z);
            let up = |low: u8, high: u8| [low, high].map(|part| z * 255 + i32::from(part));
            own.extend((cell.fill > 0).then(|| [[x, x + 1], [y, y + 1], up(0, cell.fill)]));
            own.extend(cell.wall(Side::West).map(|band| [[x, x], [y, y + 1], up(band.low, band.high)]));
            own.extend(cell.wall(Side::South).map(|band| [[x, x + 1], [y, y], up(band.low, band.high)]));
        }
        for axis in [2, 1, 0] {
            own.sort_unstable_by_key(|sides| [1, 2, 0].map(|turn| sides[(axis + turn) % 3]));
            own.dedup_by(|next, kept| {
                let joins = (0..3)
                    .all(|at| if at == axis { kept[at][1] == next[at][0] } else { kept[at] == next[at] });
                kept[axis][1] = if joins { next[axis][1] } else { kept[axis][1] };
                joins
            });
        }
        let corner = |[x, y, z]: [[i32; 2]; 3], end: usize| Point::new(x[end] * 256, y[end] * 256, z[end]);
        all.extend(own.into_iter().map(|sides| (corner(sides, 0), corner(sides, 1))));
    }
    all
}
