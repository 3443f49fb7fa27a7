//! A world that knows its entities: who stands where, who may build what, and mobs that walk and break in.

mod admission;
mod barriers;
#[cfg(feature = "blueprints")]
mod blueprints;
mod building;
mod characters;
mod claim_index;
mod claims;
mod entities;
mod events;
mod footing;
mod locality;
mod mirrored;
mod mobs;
mod players;
mod preview;
mod push;
mod replication;
mod rights;
mod roster;
mod rules;
mod save;
mod shots;
mod solids;
mod traps;
mod wrecking;

#[cfg(feature = "blueprints")]
pub use blueprints::{MAX_OFFERED_PIECES, MAX_OFFERS};
pub use building::MAX_ROW;
pub use claims::{Claim, ClaimId, MAX_CLAIM_SIDE, MAX_CLAIMS};
pub use entities::{Entity, MAX_CLAIMED_STEPS, MAX_ENTITIES, MAX_GROUPS, Spawn, Walked};
pub use events::ZoneEvent;
pub use mobs::{Activity, MobSearch, Orders};
pub use players::{MAX_PLAYER_BYTES, MAX_PROFILES, Profile};
#[cfg(feature = "blueprints")]
pub use preview::BlueprintAim;
pub use preview::{Preview, WayOnto};
pub use push::{MAX_PUSH, Obstacle, Pushed};
pub use rules::{MAX_REACH, MAX_SEARCH_DELAY, MIN_SEARCH_WORK, Rules};
pub use shots::{Shot, Struck};

use crate::store::Digest;
use crate::{BodyId, Stamp, Ticked, World};

/// A world with the entities that stand in it, each under the game's own id.
///
/// ```
/// use wallwalk_core::zone::Spawn;
/// use wallwalk_core::{Catalogue, Place, Placement, Refusal, TerrainBox, Tile, Voxel, World, Zone};
///
/// let mut zone = Zone::new(World::new(Catalogue::builtin()));
/// zone.world_mut().load(&TerrainBox::flat(Tile::new(0, 0), Tile::new(31, 31), 255)?)?;
/// let player = 7;
/// zone.spawn(player, Spawn::new(Place::from_metres(4, 4, 1.0)?))?;
///
/// let block = zone.world().catalogue().kind_id("block")?;
/// let mut build = |x| zone.place(&Placement::new(block, Voxel::new(x, 4, 1)), Some(player));
/// assert_eq!(build(4), Err(Refusal::Occupied.into()));
/// assert_eq!(build(20), Err(Refusal::TooFar.into()));
/// assert!(build(5).is_ok());
/// # Ok::<(), wallwalk_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Zone {
    world: World,
    rules: Rules,
    roster: roster::Roster,
    claims: claims::Claims,
    profiles: players::Profiles,
    #[cfg(feature = "blueprints")]
    offers: blueprints::Offers,
    /// What only a replica's server knows.
    pub(crate) from_host: replication::FromHost,
    told: events::Told,
    mobs: mobs::Mobs,
    searches: mobs::Searches,
    /// Mobs keep time by the zone's own ticks, since restoring the world alone sets the world's.
    clock: u64,
    /// The state of the world that the roster's places are true of.
    seen: Stamp,
    forecast: footing::Forecast,
}

impl Zone {
    /// A zone with no entities.
    pub fn new(world: World) -> Self {
        Self {
            seen: world.stamp(),
            forecast: footing::Forecast::new(),
            searches: mobs::Searches::new(&world),
            world,
            rules: Rules::default(),
            roster: roster::Roster::default(),
            claims: claims::Claims::default(),
            profiles: Default::default(),
            #[cfg(feature = "blueprints")]
            offers: Default::default(),
            from_host: Default::default(),
            told: events::Told::default(),
            mobs: mobs::Mobs::default(),
            clock: 0,
        }
    }

    /// The world, to ask questions of.
    #[inline]
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, to change as the game sees fit. Whoever loses their footing by it is re-grounded.
    #[inline]
    pub fn world_mut(&mut self) -> &mut World {
        self.reground();
        &mut self.world
    }

    /// Runs one tick: the world's, then mobs get the paths that are due and act, then new searches start.
    pub fn tick(&mut self) -> Ticked {
        self.run_tick(None)
    }

    /// [`tick`](Self::tick), handing each search that is given work to `start` so that another thread can run it.
    ///
    /// The zone's state is the same whether, where and when they are run.
    pub fn tick_with(&mut self, mut start: impl FnMut(MobSearch)) -> Ticked {
        self.run_tick(Some(&mut start))
    }

    fn run_tick(&mut self, start: Option<&mut dyn FnMut(MobSearch)>) -> Ticked {
        self.clock += 1;
        self.reground();
        let (claims, stops) = (&self.claims, self.rules.claims_stop_fire);
        let ticked = self.world.tick_where(
            &|world, from, to| !stops || claims.lets_fire_pass(world, from, to),
            &|world, record| claims.keep(world.shapes.of(record), record.origin),
        );
        self.reground();
        self.reground_crowded_out();
        self.drop_the_idle();
        self.run_mobs(start);
        ticked
    }

    /// [`World::hash`], with every entity and claim mixed in. Without any, the two are equal.
    pub fn hash(&self) -> u64 {
        if self.roster.is_empty() && self.claims().next().is_none() {
            return self.world.hash();
        }
        let mut digest = Digest::new();
        digest.add(self.world.hash());
        for Entity { id, at, body, stranded, character } in self.entities() {
            digest.add(id).add_pair(at.x, at.y);
            digest.add_pair(at.height, stranded.into());
            // Not its number, which depends on what was registered before a save was restored.
            if body != BodyId::DEFAULT {
                self.measures(body).add_to(&mut digest);
            }
            character.inspect(|character| character.add_to(&mut digest));
        }
        for (id, Claim { area, owner, kept }) in self.claims() {
            digest.add(id.key()).add(owner).add_pair(area.min.x, area.max.x);
            digest.add_pair(area.min.y, area.max.y).add_pair(area.min.z, area.max.z);
            if !kept {
                digest.add(id.key());
            }
        }
        digest.finish()
    }
}
