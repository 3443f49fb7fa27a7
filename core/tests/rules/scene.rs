//! Random rough ground and random edits on it, which can be played anywhere and at any turn.

use proptest::collection::vec;
use proptest::prelude::*;
use wallwalk_core::terrain::Matter;
use wallwalk_core::{
    Access, Block, Body, BodyId, Catalogue, Cause, Direction, Door, KindId, MaterialId, Mover, PieceId,
    Place, Placement, TerrainBox, Tile, Turns, Voxel, VoxelBox, World,
};

/// The loaded columns run from −REACH to REACH, so they cross four chunks.
pub const REACH: i32 = 4;
pub const BOTTOM: i32 = -4;
const TOP: i32 = 7;
const SIDE: usize = 2 * REACH as usize + 1;

#[derive(Clone, Debug)]
pub enum Edit {
    Place(Placement),
    Insert(Placement),
    Remove(usize),
    Damage(usize, u32),
    Repair(usize),
    Upgrade(usize, MaterialId),
    Door(usize, Door),
    Terrain(Voxel, Voxel, Block),
    Tick,
}

#[derive(Clone, Debug)]
pub struct Scene {
    heights: Vec<i32>,
    weakens: bool,
    pub edits: Vec<Edit>,
}

/// Where a scene is played: turned about the origin, then moved.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame {
    pub offset: Voxel,
    pub turns: Turns,
}

impl Frame {
    pub fn voxel(self, at: Voxel) -> Voxel {
        let (x, y) = self.turns.apply(at.x, at.y);
        self.offset.offset(x, y, at.z)
    }

    fn placement(self, mut placement: Placement) -> Placement {
        (placement.origin, placement.turns) =
            (self.voxel(placement.origin), placement.turns.then(self.turns));
        placement
    }
}

pub fn area() -> VoxelBox {
    VoxelBox::new(Voxel::new(-REACH, -REACH, BOTTOM), Voxel::new(REACH, REACH, TOP))
}

pub fn voxel() -> impl Strategy<Value = Voxel> {
    (-REACH..=REACH, -REACH..=REACH, prop_oneof![3 => -2..2, 2 => 2..6])
        .prop_map(|(x, y, z)| Voxel::new(x, y, z))
}

fn placement() -> impl Strategy<Value = Placement> {
    let kinds = Catalogue::builtin().kinds().len() as u16;
    (0..kinds, voxel(), 0..4, 0..4_u16, 7..9_u64, 0..30).prop_map(
        |(kind, at, turns, material, owner, anchored)| {
            let placement = Placement::new(KindId::from_index(kind), at).turned(Turns::new(turns));
            let placement = placement.made_of(MaterialId::from_index(material)).owned_by(owner);
            if anchored == 0 { placement.anchor() } else { placement }
        },
    )
}

fn edit() -> impl Strategy<Value = Edit> {
    let piece = || 0..1000_usize;
    let matter =
        prop::sample::select(&[Matter::Air, Matter::Air, Matter::Solid, Matter::Water, Matter::Lava]);
    let block =
        (matter, prop_oneof![Just(255), 1..=255_u8]).prop_map(|(matter, fill)| Block::new(matter, fill));
    prop_oneof![
        16 => placement().prop_map(Edit::Place),
        3 => placement().prop_map(Edit::Insert),
        2 => piece().prop_map(Edit::Remove),
        3 => (piece(), 1..300_u32).prop_map(|(piece, hp)| Edit::Damage(piece, hp)),
        1 => piece().prop_map(Edit::Repair),
        1 => (piece(), 0..4_u16).prop_map(|(piece, material)| Edit::Upgrade(piece, MaterialId::from_index(material))),
        2 => (piece(), any::<(bool, bool)>()).prop_map(|(piece, (open, locked))| {
            Edit::Door(piece, Door { open, access: if locked { Access::Owner } else { Access::Public } })
        }),
        3 => (voxel(), 0..2, -2..2, block).prop_map(|(at, across, up, block)| Edit::Terrain(at, at.offset(across, across, up), block)),
        1 => Just(Edit::Tick),
    ]
}

pub fn scene() -> impl Strategy<Value = Scene> {
    let heights =
        prop_oneof![vec(Just(0), SIDE * SIDE), vec(-70..70, SIDE * SIDE), vec(-400..300, SIDE * SIDE)];
    (heights, any::<bool>(), vec(edit(), 0..90)).prop_map(|(heights, weakens, edits)| Scene {
        heights,
        weakens,
        edits,
    })
}

pub fn bodies() -> [Body; 4] {
    let mut bodies = [Body::default(); 4];
    (bodies[1].height, bodies[1].drop, bodies[1].wade) = (200, 600, 40);
    (bodies[2].height, bodies[2].built_step, bodies[2].terrain_step, bodies[2].climbs) =
        (700, 255, 147, false);
    (bodies[3].height, bodies[3].width) = (400, 2);
    bodies
}

pub fn movers() -> [Mover; 3] {
    [Mover::ANYONE.clone(), Mover::ANIMAL.clone(), Mover::new(7)]
}

/// Registers the bodies and has every table built, so that from here on edits must keep them up to date.
pub fn warm(world: &mut World, frame: Frame) {
    for body in bodies() {
        let body = world.register_body(body).unwrap();
        let walker = world.walker(body, Mover::ANYONE).unwrap();
        let tiles = area().tiles().map(|tile| frame.voxel(Voxel::new(tile.x, tile.y, 0)).tile());
        for tile in tiles {
            let _ = (walker.surfaces(tile), walker.step(Place::new(tile.x, tile.y, 0), Direction::North));
        }
    }
}

/// Each body, as `warm` registers it.
pub fn body_ids() -> impl Iterator<Item = (BodyId, Body)> {
    (0..).map(BodyId::from_index).zip(bodies())
}

impl Scene {
    pub fn ground(&self, frame: Frame) -> World {
        self.ground_for(Catalogue::builtin(), frame)
    }

    pub fn ground_for(&self, catalogue: Catalogue, frame: Frame) -> World {
        let mut world = World::new(catalogue);
        let mut settings = world.settings();
        (settings.damage_weakens, settings.collapse_budget) = (self.weakens, 2);
        world.set_settings(settings);
        for (Tile { x, y }, height) in area().tiles().zip(&self.heights) {
            let column =
                VoxelBox::new(frame.voxel(Voxel::new(x, y, BOTTOM)), frame.voxel(Voxel::new(x, y, TOP)));
            world
                .load(&TerrainBox::from_heights(column, None, |_| height + 255 * frame.offset.z).unwrap())
                .unwrap();
        }
        warm(&mut world, frame);
        world
    }

    pub fn play(&self, frame: Frame) -> World {
        let mut world = self.ground(frame);
        self.edits.iter().for_each(|edit| edit.apply(&mut world, frame));
        world
    }
}

impl Edit {
    pub fn apply(&self, world: &mut World, frame: Frame) {
        let pick = |index: usize, doors: bool| {
            let ids: Vec<_> =
                world.pieces().filter(|piece| !doors || piece.door.is_some()).map(|piece| piece.id).collect();
            ids.get(index % ids.len().max(1)).copied().unwrap_or(PieceId::from_key(0))
        };
        let result = match *self {
            Self::Place(placement) => world.place(&frame.placement(placement)).map(drop),
            Self::Insert(placement) => world.insert(&frame.placement(placement).into()).map(drop),
            Self::Remove(piece) => world.remove(pick(piece, false)).map(drop),
            Self::Damage(piece, hp) => world.damage(pick(piece, false), hp, Cause::Blast).map(drop),
            Self::Repair(piece) => world.repair(pick(piece, false), 100).map(drop),
            Self::Upgrade(piece, material) => world.upgrade(pick(piece, false), material).map(drop),
            Self::Door(piece, door) => world.set_door(pick(piece, true), door),
            Self::Terrain(from, to, block) => {
                world.edit_terrain(VoxelBox::new(frame.voxel(from), frame.voxel(to)), block)
            }
            Self::Tick => {
                world.tick();
                Ok(())
            }
        };
        assert!(result.as_ref().err().is_none_or(|error| error.refusal().is_some()), "{result:?}");
    }
}
