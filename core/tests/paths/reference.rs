//! A plain Dijkstra over `step`, and the rule of breaking read from the catalogue's cells.

use std::collections::{BTreeMap, BTreeSet};

use wallwalk_core::path::{Costs, Path, PathOptions};
use wallwalk_core::pieces::Blocks;
use wallwalk_core::{
    Access, Block, Direction, Door, Piece, PieceId, Place, Side, Tile, Voxel, VoxelBox, World,
};

pub struct Reference<'a> {
    world: &'a World,
    options: &'a PathOptions,
    /// The same world with no walls and every hatch open. Walls make no surfaces, so it has the same ones.
    breached: World,
}

pub fn step_cost(from: Place, to: Place) -> u64 {
    match (from.x != to.x, from.y != to.y) {
        (true, true) => 3363,
        (false, false) => (f64::from(from.height.abs_diff(to.height)) / 255.0 * 2.0 * 2378.0).round() as u64,
        _ => 2378,
    }
}

impl<'a> Reference<'a> {
    pub fn new(world: &'a World, options: &'a PathOptions) -> Self {
        let mut breached = world.clone();
        for piece in world.pieces().filter(|_| options.break_price.is_some()) {
            if world.catalogue().kind(piece.kind).unwrap().cells(piece.turns)[0].edges() != 0 {
                breached.remove(piece.id).unwrap();
            } else if piece.door.is_some() {
                breached.set_door(piece.id, Door { open: true, ..Door::default() }).unwrap();
            }
        }
        Self { world, options, breached }
    }

    /// The least cost of every place that can be reached. Only a narrow body may break things here.
    pub fn costs(&self, from: Place) -> BTreeMap<Place, u64> {
        let (mut costs, mut waiting) = (BTreeMap::new(), BTreeSet::from([(0, from)]));
        while let Some((cost, place)) = waiting.pop_first() {
            if costs.contains_key(&place) {
                continue;
            }
            costs.insert(place, cost);
            for direction in Direction::ALL {
                let plain = self.step(self.world, place, direction).map(|to| (to, 0));
                for (to, toll) in plain
                    .into_iter()
                    .chain(self.breach(place, direction))
                    .chain(self.through_slabs(place, direction))
                {
                    waiting.insert((cost + self.priced(place, to) + toll, to));
                }
            }
        }
        costs
    }

    /// A step's length times the prices of the place that it ends on.
    fn priced(&self, from: Place, to: Place) -> u64 {
        if self.options.costs == Costs::default() {
            return step_cost(from, to);
        }
        let (costs, body) = (&self.options.costs, self.world.bodies()[self.options.body.index()]);
        let block = |x, y, z| self.world.block(Voxel::new(x, y, z));
        let under = voxel_under(to.height);
        let ground = block(to.x, to.y, under).filter(|it| under * 255 + i32::from(it.solid()) == to.height);
        let is_built = self.in_column(to).any(|piece| {
            self.world.catalogue().kind(piece.kind).unwrap().cells(piece.turns).iter().any(|cell| {
                let at = piece.origin.offset(cell.offset.x, cell.offset.y, cell.offset.z);
                cell.fill > 0 && at.tile() == to.tile() && at.z * 255 + i32::from(cell.fill) == to.height
            })
        });
        let by_block = costs.blocks().find(|&(id, _)| !is_built && ground.is_some_and(|it| it.id() == id));
        let is_in = |min: Tile, max: Tile| (min.x..=max.x).contains(&to.x) && (min.y..=max.y).contains(&to.y);
        let by_area = costs.areas().filter(|&(min, max, _)| is_in(min, max)).last();
        let round = -1..=i32::from(body.width);
        let is_by_lava =
            round.clone().flat_map(|x| round.clone().map(move |y| (to.x + x, to.y + y))).any(|(x, y)| {
                (voxel_under(to.height - 255)..=voxel_under(to.height + body.height))
                    .any(|z| block(x, y, z) == Some(Block::LAVA))
            });
        let (climb, lava) = costs.climb_and_lava();
        let prices = [
            by_block.map(|it| it.1),
            by_area.map(|it| it.2),
            is_by_lava.then_some(lava),
            (from.tile() == to.tile()).then_some(climb),
        ];
        (step_cost(from, to) as f64 * prices.into_iter().flatten().product::<f64>()).ceil() as u64
    }

    fn step(&self, world: &World, from: Place, direction: Direction) -> Option<Place> {
        world.step(self.options.body, &self.options.mover, from, direction).ok()
    }

    /// The step that is no drop. The same body with a drop of 0 is registered on the spot.
    fn level_step(&self, world: &World, from: Place, direction: Direction) -> Option<Place> {
        let to = self.step(world, from, direction)?;
        if to.height >= from.height {
            return Some(to);
        }
        let (mut world, mut body) = (world.clone(), world.bodies()[self.options.body.index()]);
        body.drop = 0;
        let body = world.register_body(body).unwrap();
        world.step(body, &self.options.mover, from, direction).ok()
    }

    /// A climb to the next surface up or down, by taking away the slabs between and trying it.
    fn through_slabs(&self, from: Place, direction: Direction) -> Option<(Place, u64)> {
        let price = self.options.break_price.filter(|_| direction.offset() == (0, 0))?;
        let walker = self.world.walker(self.options.body, &self.options.mover).unwrap();
        let heights = walker.surfaces(from.tile()).unwrap().map(|surface| surface.height);
        let height = match direction {
            Direction::Up => heights.filter(|&height| height > from.height).min(),
            _ => heights.filter(|&height| height < from.height).max(),
        }?;
        let (to, low, high) = (Place { height, ..from }, height.min(from.height), height.max(from.height));
        let (mut fills, mut has_ladder) = (Vec::new(), false);
        for piece in self.in_column(from) {
            let kind = self.world.catalogue().kind(piece.kind).unwrap();
            for cell in kind.cells(piece.turns) {
                let at = piece.origin.offset(cell.offset.x, cell.offset.y, cell.offset.z);
                let top = at.z * 255 + i32::from(cell.fill);
                if at.tile() == from.tile() {
                    has_ladder |= cell.ladder && voxel_under(low) < at.z && at.z < voxel_under(high);
                    fills.extend(
                        (cell.fill > 0 && low < top && top <= high).then_some((piece, kind.is_slab())),
                    );
                }
            }
        }
        let ids: Vec<_> = fills.iter().map(|(piece, _)| piece.id).collect();
        let allowed = has_ladder
            && !fills.is_empty()
            && fills.iter().all(|&(piece, is_slab)| is_slab && !piece.protected)
            && self.step(&self.breached, from, direction).is_none()
            && climbs_without(self.world, self.options, &ids, from, to);
        allowed.then(|| (to, fills.iter().map(|(piece, _)| price.of(piece.hp)).sum()))
    }

    fn in_column(&self, at: Place) -> impl Iterator<Item = Piece> {
        let column = VoxelBox::new(Voxel::new(at.x, at.y, -20), Voxel::new(at.x, at.y, 40));
        self.world.pieces_in(column).unwrap().into_iter().map(|id| self.world.piece(id).unwrap())
    }

    fn breach(&self, from: Place, direction: Direction) -> Option<(Place, u64)> {
        let price = self.options.break_price?;
        let side = Side::ALL.into_iter().find(|&side| Direction::from(side) == direction);
        let is_diagonal = side.is_none() && direction.offset() != (0, 0);
        let to = self.step(&self.breached, from, direction).filter(|_| !is_diagonal)?;
        let height = self.world.bodies()[self.options.body.index()].height;
        let in_the_way = |piece: &Piece| {
            let kind = self.world.catalogue().kind(piece.kind).unwrap();
            kind.blocks.contains(Blocks::MOVEMENT)
                && kind.cells(piece.turns).iter().any(|cell| {
                    let at = piece.origin.offset(cell.offset.x, cell.offset.y, cell.offset.z);
                    let Some(side) = side else {
                        let top = at.z * 255 + i32::from(cell.fill);
                        return kind.door
                            && cell.fill > 0
                            && at.tile() == to.tile()
                            && top == to.height.max(from.height);
                    };
                    [(from, side), (to, side.opposite())].iter().any(|&(end, side)| {
                        cell.wall(side).is_some_and(|band| {
                            let (low, high) =
                                (at.z * 255 + i32::from(band.low), at.z * 255 + i32::from(band.high));
                            at.tile() == end.tile() && low < end.height + height && high > end.height
                        })
                    })
                })
        };
        let mover = &self.options.mover;
        let passes = |piece: &Piece| {
            let has_access = |door: Door| door.access == Access::Public || mover.id == piece.owner;
            piece.door.is_some_and(|door| door.open || (mover.opens_doors && has_access(door)))
        };
        let pieces: Vec<_> =
            self.in_column(from).filter(|piece| in_the_way(piece) && !passes(piece)).collect();
        let allowed = !pieces.is_empty()
            && pieces.iter().all(|piece| !piece.protected)
            && self.level_step(self.world, from, direction).is_none()
            && self.level_step(&self.breached, from, direction).is_some();
        allowed.then(|| (to, pieces.iter().map(|piece| price.of(piece.hp)).sum()))
    }
}

fn voxel_under(height: i32) -> i32 {
    (height - 1).div_euclid(255)
}

/// Whether, without some pieces, the body falls and climbs down to a place, or climbs up to the voxel under it.
fn climbs_without(world: &World, options: &PathOptions, gone: &[PieceId], from: Place, to: Place) -> bool {
    let mut world = world.clone();
    gone.iter().for_each(|&piece| _ = world.remove(piece).unwrap());
    let walker = world.walker(options.body, &options.mover).unwrap();
    let direction = Direction::between(from, to).unwrap();
    let mut places = std::iter::successors(walker.ground(from).ok(), |&at| walker.step(at, direction).ok());
    let floor = voxel_under(to.height) * 255;
    places.any(
        |at| if direction == Direction::Up { [floor, floor + 255].contains(&at.height) } else { at == to },
    )
}

/// Walks a path with `step`, clearing each named piece when it is due, and gives the cost of the walking.
pub fn walk(world: &World, path: &Path, options: &PathOptions) -> u64 {
    let mut world = world.clone();
    let pairs = path.steps.windows(2).enumerate();
    pairs
        .map(|(index, pair)| {
            let due = path.breaks.iter().filter(|broken| broken.step == index);
            let is_one_hatch = |pieces: Vec<_>| matches!(pieces[..], [Some(Piece { door: Some(_), .. })]);
            if pair[0].tile() == pair[1].tile()
                && due.clone().count() > 0
                && !is_one_hatch(due.clone().map(|broken| world.piece(broken.piece)).collect())
            {
                // They are left standing, since the path may go on over them.
                let named =
                    path.breaks.iter().filter(|broken| broken.step <= index).map(|broken| broken.piece);
                let gone: Vec<_> = named.filter(|&piece| world.piece(piece).is_some()).collect();
                assert!(climbs_without(&world, options, &gone, pair[0], pair[1]), "step {index} of {path:?}");
                return step_cost(pair[0], pair[1]);
            }
            for broken in due {
                let piece = world.piece(broken.piece).unwrap();
                assert!(!piece.protected);
                // Without a hatch its floor would be gone too, and the mover would plan again.
                if piece.door.is_some() {
                    world.set_door(piece.id, Door { open: true, ..Door::default() }).unwrap();
                } else {
                    world.remove(piece.id).unwrap();
                }
            }
            let direction = Direction::between(pair[0], pair[1]).unwrap();
            assert_eq!(
                world.step(options.body, &options.mover, pair[0], direction),
                Ok(pair[1]),
                "step {index} of {path:?}"
            );
            step_cost(pair[0], pair[1])
        })
        .sum()
}
