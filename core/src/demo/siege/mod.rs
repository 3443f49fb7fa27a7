//! The seeded siege: a castle that is battered and rebuilt while mobs attack and defend it.
//!
//! ```
//! use wallwalk_core::demo::siege::{Siege, SiegeOptions};
//! use wallwalk_core::{Catalogue, World, Zone};
//!
//! let mut zone = Zone::new(World::new(Catalogue::builtin()));
//! let mut siege = Siege::new(&mut zone, SiegeOptions::default())?;
//! for _ in 0..20 {
//!     siege.act(&mut zone);
//!     zone.tick();
//!     let _events = zone.take_events();
//! }
//! assert_eq!(siege.tally().destroyed, 10);
//! # Ok::<(), wallwalk_core::Error>(())
//! ```

mod army;
mod fights;
mod ladders;
mod works;

use alloc::vec::Vec;

pub use army::Role;

use super::{Castle, CastleOptions, Ground};
use crate::space::CHUNK_SIZE;
use crate::zone::Rules;
use crate::{Error, Point, Tile, VoxelBox, World, Zone};
use army::Army;
use works::Works;

/// Ticks in a second of the siege's time.
pub const TICKS_PER_SECOND: u32 = 20;
/// The most mobs in a siege.
pub const MAX_MOBS: usize = 100_000;
/// The most pieces that a siege destroys in a second.
pub const MAX_DESTROY_PER_SECOND: u32 = 1_000_000;

/// Half a second, in which a worker can finish the flow field of a large town. One snapshot is alive at a time.
const SEARCH_DELAY: u32 = 10;

/// The tiles between the sites that are tried for the castle.
const SHIFT: i32 = 16;

/// What siege to stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SiegeOptions {
    /// The size of the castle, as [`CastleOptions::pieces`]; 2,000 by default. The attackers add their ladders.
    pub pieces: usize,
    /// Attackers and defenders together; 60 by default.
    pub mobs: usize,
    /// How many pieces the bombardment destroys in a second; 10 by default.
    pub destroy_per_second: u32,
    /// The same seed gives the same siege on every target; 1 by default.
    pub seed: u64,
    /// A wooden building is set alight every 10 seconds, and it rains every 30. Off by default.
    pub fire: bool,
}

impl Default for SiegeOptions {
    fn default() -> Self {
        Self { pieces: 2000, mobs: 60, destroy_per_second: 10, seed: 1, fire: false }
    }
}

/// What has happened in a siege so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// Pieces that the bombardment destroyed.
    pub destroyed: u64,
    /// Pieces that went in any other way: to mobs, fire, players or collapse.
    pub lost: u64,
    /// Pieces that the defenders built again.
    pub rebuilt: u64,
    /// Times that an attacker reached its goal in the keep. It then starts again from outside.
    pub arrived: u64,
    /// Times that a mob looked for an enemy.
    pub looks: u64,
    /// Times that it saw one.
    pub sightings: u64,
    /// Arrows that defenders have shot.
    pub arrows: u64,
    /// How often an arrow or a shove has moved a mob.
    pub pushes: u64,
}

/// The two sides' commanders. The zone does the walking and breaking; the siege gives orders, shoots and rebuilds.
#[derive(Clone, Debug)]
pub struct Siege {
    options: SiegeOptions,
    castle: Castle,
    works: Works,
    army: Army,
    dice: Dice,
    ticks: u64,
    tally: Tally,
}

impl Siege {
    /// The id of the first mob. The others follow it.
    pub const FIRST_MOB: u64 = 1 << 40;
    /// The group that owns the castle, and that the defenders are in.
    pub const GARRISON: u64 = Self::FIRST_MOB - 1;

    /// Builds the castle near the middle of the loaded terrain, or on generated ground if there is none, and spawns
    /// the mobs. It also sets the zone's rules for searches.
    ///
    /// Fails, changing nothing, if the catalogue cannot build the castle, if it cannot stand there, if a mob's id is
    /// in use, and past [`MAX_MOBS`], [`MAX_DESTROY_PER_SECOND`] or the castle's limit.
    pub fn new(zone: &mut Zone, options: SiegeOptions) -> Result<Self, Error> {
        check(zone, &options)?;
        let (camp, castle) = zone.world_mut().all_or_nothing(|world| {
            let castle = build(world, &options)?;
            ladders::raise(world, &castle)?;
            Ok::<_, Error>((army::Camp::pitch(world, &castle)?, castle))
        })?;
        let searches_per_tick = zone.rules().searches_per_tick.max(options.mobs as u32 / 64);
        zone.set_rules(Rules {
            search_delay: SEARCH_DELAY,
            search_period: SEARCH_DELAY,
            searches_per_tick,
            ..zone.rules()
        })?;
        let mut dice = Dice { seed: options.seed, thrown: 0 };
        let army = Army::muster(zone, &castle, camp, options.mobs, &mut dice)?;
        let works = Works::survey(zone.world(), &castle, &options);
        zone.world().chunks().into_iter().for_each(|chunk| zone.world().warm(chunk));
        Ok(Self { options, castle, works, army, dice, ticks: 0, tally: Tally::default() })
    }

    /// One tick of war, to be called before each of the zone's. It takes no events.
    pub fn act(&mut self, zone: &mut Zone) {
        let shots_by =
            |tick: u64| tick * u64::from(self.options.destroy_per_second) / u64::from(TICKS_PER_SECOND);
        let shots = shots_by(self.ticks + 1) - shots_by(self.ticks);
        self.works.batter(zone, self.ticks, shots, &mut self.dice, &mut self.tally);
        if self.options.fire {
            self.works.burn(zone, self.ticks, &mut self.dice);
        }
        self.army.command(zone, &self.castle, self.ticks, &mut self.dice, &mut self.tally);
        self.ticks += 1;
    }

    /// A mob's part in the siege; `None` for any other entity.
    pub fn role(&self, id: u64) -> Option<Role> {
        let index = id.checked_sub(Self::FIRST_MOB).filter(|&index| index < self.options.mobs as u64)?;
        Some(Role::of(index as usize))
    }

    /// The castle as it was first built. A piece that has been rebuilt has another id.
    pub fn castle(&self) -> &Castle {
        &self.castle
    }

    /// The box round the castle.
    pub fn bounds(&self) -> VoxelBox {
        self.castle.bounds
    }

    /// What has happened so far.
    pub fn tally(&self) -> Tally {
        self.tally
    }

    /// Who saw whom in the last call of [`act`](Self::act). Each mob looks twice a second.
    pub fn sightings(&self) -> &[(u64, u64)] {
        &self.army.sightings
    }

    /// Where its shots landed.
    pub fn hits(&self) -> &[Point] {
        &self.works.hits
    }
}

fn check(zone: &Zone, options: &SiegeOptions) -> Result<(), Error> {
    let &SiegeOptions { mobs, destroy_per_second: rate, .. } = options;
    super::check_size(options.pieces)?;
    if mobs > MAX_MOBS.min(crate::zone::MAX_ENTITIES - zone.entity_count()) {
        return Err(Error::limit(format_args!("{mobs} mobs are past the limit of {MAX_MOBS}")));
    }
    if rate > MAX_DESTROY_PER_SECOND {
        return Err(Error::limit(format_args!(
            "destroying {rate} pieces a second is past the limit of {MAX_DESTROY_PER_SECOND}"
        )));
    }
    match (Siege::FIRST_MOB..).take(mobs).find(|&id| zone.entity(id).is_some()) {
        Some(id) => Err(Error::invalid(format_args!("the siege needs the entity id {id}, which is in use"))),
        None => Ok(()),
    }
}

fn build(world: &mut World, &SiegeOptions { pieces, seed, .. }: &SiegeOptions) -> Result<Castle, Error> {
    if world.chunks().is_empty() {
        Ground::for_castle(seed, pieces).load(world)?;
    }
    let corners: Vec<Tile> = world.chunks().into_iter().map(|chunk| chunk.corner()).collect();
    let middle = |of: fn(&Tile) -> i32| {
        let ends = corners.iter().map(of).min().zip(corners.iter().map(of).max());
        ends.map_or(0, |(least, most)| least.midpoint(most + CHUNK_SIZE))
    };
    let centre = Tile::new(middle(|tile| tile.x), middle(|tile| tile.y));
    let options = CastleOptions { pieces, seed, centre, owner: Siege::GARRISON };
    let catalogue = world.catalogue().clone();
    let mut build_at = |centre: Tile| Castle::raise(world, &CastleOptions { centre, ..options });
    let built = build_at(centre).or_else(|cause| {
        super::castle::check_catalogue(&catalogue, &options)?;
        // The middle may be a cliff or a lake of lava.
        let mut shifts: Vec<(i32, i32)> = (-3..=3).flat_map(|x| (-3..=3).map(move |y| (x, y))).collect();
        shifts.sort_by_key(|&(x, y)| x * x + y * y);
        let others = shifts[1..].iter().filter(|_| cause.refusal().is_some());
        let found =
            others.map(|&(x, y)| centre.offset(x * SHIFT, y * SHIFT)).find_map(|site| build_at(site).ok());
        found.ok_or(cause)
    });
    built.map_err(|cause| match cause.refusal() {
        Some(why) => Error::invalid(format_args!(
            "the castle cannot stand round ({}, {}): {}. It needs open, dry ground that is level enough for steps \
             to lead down from each of its doors",
            centre.x,
            centre.y,
            why.explain()
        )),
        None => cause,
    })
}

/// Seeded randomness.
#[derive(Clone, Debug)]
struct Dice {
    seed: u64,
    thrown: u64,
}

impl Dice {
    /// A number in `0..sides`, the same at any pointer width.
    fn below(&mut self, sides: usize) -> usize {
        self.thrown += 1;
        let luck = super::scatter(self.seed, (self.thrown >> 32) as i32, self.thrown as i32);
        ((u64::from(luck) * sides as u64) >> 32) as usize
    }

    fn pick<T: Copy>(&mut self, from: &[T]) -> Option<T> {
        from.get(self.below(from.len())).copied()
    }
}
