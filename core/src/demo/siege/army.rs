//! The mobs of both sides: their orders, and what they see.

use alloc::vec;
use alloc::vec::Vec;

use super::{Dice, Siege, Tally, fights};
use crate::demo::Castle;
use crate::path::{Costs, Goal, Price};
use crate::sight::Stance;
use crate::space::HEIGHT_UNITS;
use crate::zone::{Activity, Orders, Spawn};
use crate::{Body, BodyId, Error, Mover, Place, World, Zone};

/// Each mob has its turn once in so many ticks.
const TURN: usize = 10;
/// It looks for its nearest few enemies within this many tiles, out of a sample of them.
const SIGHT_RANGE: u32 = 32;
const NEAREST: usize = 3;
const SAMPLE: usize = 64;
/// A defender's way is short, and one that is cut off must not flood the map.
const PATROL_BUDGET: u32 = 20_000;

/// Attackers would rather not stand within this many tiles of the gate, where the archers are.
const KILLING_GROUND: i32 = 3;

/// A mob's part in the siege.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename_all = "snake_case"))]
pub enum Role {
    /// An attacker that would rather break through a wall than walk far.
    Breacher,
    /// An attacker that goes over the walls by ladder, swims, and breaks little. It shoves defenders that it meets.
    Climber,
    /// An attacker 2 m wide and 3 m tall, which goes far to find a gate, and knocks defenders aside.
    Ogre,
    /// It patrols through the garrison's doors, and follows an attacker that it sees to shoot at it.
    Defender,
}

impl Role {
    /// The word that operations use, such as `ogre`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Breacher => "breacher",
            Self::Climber => "climber",
            Self::Ogre => "ogre",
            Self::Defender => "defender",
        }
    }

    /// Of 20 mobs, 4 defend, 4 climb, 1 is an ogre and 11 breach. The first four are one of each.
    pub(super) const fn of(index: usize) -> Self {
        match (index % 5, index % 20) {
            (1, _) => Self::Defender,
            (2, _) => Self::Climber,
            (_, 3) => Self::Ogre,
            _ => Self::Breacher,
        }
    }
}

/// The bodies, all solid, and a place where any mob can stand.
#[derive(Clone, Copy)]
pub(super) struct Camp {
    ogre: BodyId,
    soldier: BodyId,
    climber: BodyId,
    camp: Place,
}

impl Camp {
    pub(super) fn pitch(world: &mut World, castle: &Castle) -> Result<Self, Error> {
        let solid = Body { solid: true, ..Body::default() };
        let ogre = world.register_body(Body { width: 2, height: 3 * HEIGHT_UNITS, ..solid })?;
        let (soldier, climber) =
            (world.register_body(solid)?, world.register_body(Body { swims: true, ..solid })?);
        let walker = world.walker(ogre, Mover::ANYONE)?;
        let camp = castle.outside.iter().find_map(|&place| walker.stand(place).ok());
        let camp =
            camp.ok_or_else(|| Error::invalid("the attackers have no open ground round the castle"))?;
        Ok(Self { ogre, soldier, climber, camp })
    }
}

#[derive(Clone, Debug)]
pub(super) struct Army {
    /// Each mob as it stood at its last turn.
    stances: Vec<Stance>,
    /// The attackers' numbers, and the defenders'.
    sides: [Vec<usize>; 2],
    posts: Vec<Place>,
    /// The orders of breachers, climbers and ogres.
    assaults: [(Orders, Costs); 3],
    pub sightings: Vec<(u64, u64)>,
}

impl Army {
    pub(super) fn muster(
        zone: &mut Zone,
        castle: &Castle,
        Camp { ogre, soldier, climber, camp }: Camp,
        mobs: usize,
        dice: &mut Dice,
    ) -> Result<Self, Error> {
        let assault = |metres_per_hp: f64, damage, step_ticks| {
            // Beside it, since the floor of that one place may be shot away.
            let orders = Orders::new(Goal::Beside(castle.goal)).breaking(Price::per_hp(metres_per_hp)?);
            Ok::<_, Error>(Orders { damage, step_ticks, ..orders })
        };
        let corner = |by: i32| castle.gate.tile().offset(by, by);
        let wary = Costs::default().area(corner(-KILLING_GROUND), corner(KILLING_GROUND), 2.0)?;
        let assaults = [
            (assault(0.02, 40, 5)?, wary.clone()),
            (assault(0.5, 50, 4)?, wary),
            (assault(0.5, 150, 8)?, Costs::default()),
        ];
        let landmarks = [castle.gate, castle.goal, castle.keep_top];
        let posts = landmarks.iter().chain(&castle.courtyard).chain(&castle.wall_walk).copied().collect();
        let mut army =
            Self { stances: Vec::new(), sides: Default::default(), posts, assaults, sightings: Vec::new() };
        for index in 0..mobs {
            let role = Role::of(index);
            let (body, groups) = match role {
                Role::Breacher => (soldier, vec![]),
                Role::Climber => (climber, vec![]),
                Role::Ogre => (ogre, vec![]),
                Role::Defender => (soldier, vec![Siege::GARRISON]),
            };
            let spawn = |body, at| Spawn { body, groups: groups.clone(), ..Spawn::new(at) };
            let mut put = |at| zone.spawn(id(index), spawn(body, at));
            let in_courtyard = castle.courtyard.first().filter(|_| index == 1).and_then(|&at| put(at).ok());
            let placed = in_courtyard.or_else(|| army.with_room(castle, role, dice, put));
            // An army may be larger than its ground. Those who find no room are not solid.
            let stance = match placed {
                Some(at) => Stance::new(body, at),
                None => zone.spawn(id(index), spawn(BodyId::DEFAULT, camp))?.into(),
            };
            army.stances.push(stance);
            army.sides[usize::from(role == Role::Defender)].push(index);
            // The first defender sallies from the courtyard through the gates.
            army.send(zone, index, (index == 1).then_some(castle.gate), dice);
        }
        Ok(army)
    }

    /// Gives the mobs whose turn it is new orders if they need them, and has them look round.
    pub(super) fn command(
        &mut self,
        zone: &mut Zone,
        castle: &Castle,
        now: u64,
        dice: &mut Dice,
        tally: &mut Tally,
    ) {
        self.sightings.clear();
        for index in ((now % TURN as u64) as usize..self.stances.len()).step_by(TURN) {
            // The game may have taken it away.
            let Some((mob, activity)) = zone.entity(id(index)).zip(zone.activity(id(index))) else {
                continue;
            };
            self.stances[index] = mob.stance();
            let attacks = Role::of(index) != Role::Defender;
            let quarry = fights::quarry(zone, mob.id);
            if mob.stranded || matches!(activity, Activity::Idle | Activity::Stuck) {
                tally.arrived += u64::from(attacks && activity == Activity::Idle);
                if (attacks && quarry.is_none()) || mob.stranded {
                    let moved = self.with_room(castle, Role::of(index), dice, |at| zone.teleport(mob.id, at));
                    self.stances[index].at = moved.unwrap_or(mob.at);
                }
                self.send(zone, index, None, dice);
            }
            // The first defender keeps to its rounds.
            let seen = self.look(zone, index, dice, tally).filter(|_| index != 1);
            if fights::take_turn(zone, mob.id, Role::of(index), seen, tally) == fights::After::GoesBack {
                self.send(zone, index, None, dice);
            }
        }
    }

    /// Tries to `put` a mob where its side starts, a few times, and an attacker further out each time.
    fn with_room(
        &self,
        castle: &Castle,
        role: Role,
        dice: &mut Dice,
        mut put: impl FnMut(Place) -> Result<Place, Error>,
    ) -> Option<Place> {
        let starts = match role {
            Role::Defender => &self.posts[1..],
            Role::Ogre => &castle.outside[..castle.outside.len().div_ceil(8)],
            Role::Breacher | Role::Climber => &castle.outside[..],
        };
        (0..16).find_map(|tries| {
            let (at, out) = (dice.pick(starts)?, if role == Role::Defender { 0 } else { tries });
            let away = |own: i32, centre: i32| own + (own - centre).signum() * out;
            put(Place { x: away(at.x, castle.goal.x), y: away(at.y, castle.goal.y), ..at }).ok()
        })
    }

    fn send(&self, zone: &mut Zone, index: usize, post: Option<Place>, dice: &mut Dice) {
        let at = self.stances[index].at;
        let (orders, costs) = match Role::of(index) {
            Role::Breacher => self.assaults[0].clone(),
            Role::Climber => self.assaults[1].clone(),
            Role::Ogre => self.assaults[2].clone(),
            Role::Defender => {
                // The nearest of a few, so that a patrol stays in its own part of a large town.
                let choices = (0..=self.posts.len() / 64).filter_map(|_| dice.pick(&self.posts));
                let post = post.or(choices.min_by_key(|&post| apart(at, post))).unwrap_or(at);
                (Orders { budget: PATROL_BUDGET, step_ticks: 7, ..Orders::new(post) }, Costs::default())
            }
        };
        // The mob is in the zone and the orders are sound, so neither call fails.
        let _ = zone.halt(id(index)).and_then(|()| zone.order_with_costs(id(index), orders, costs));
    }

    /// Notes the enemies that a mob sees, and gives the nearest.
    fn look(&mut self, zone: &Zone, index: usize, dice: &mut Dice, tally: &mut Tally) -> Option<u64> {
        let known = self.sightings.len();
        let (own, enemies) =
            (self.stances[index], &self.sides[usize::from(Role::of(index) != Role::Defender)]);
        let stride = enemies.len().div_ceil(SAMPLE).max(1);
        let mut near: heapless::Vec<(u32, usize), SAMPLE> =
            (enemies.iter().skip(dice.below(stride)).step_by(stride))
                .map(|&enemy| (apart(own.at, self.stances[enemy].at), enemy))
                .filter(|&(distance, _)| distance <= SIGHT_RANGE)
                .collect();
        near.sort_unstable();
        for enemy in near.iter().take(NEAREST).filter_map(|&(_, enemy)| zone.entity(id(enemy))) {
            tally.looks += 1;
            if zone.world().body_sight(own, enemy.stance()) == Ok(true) {
                tally.sightings += 1;
                self.sightings.push((id(index), enemy.id));
            }
        }
        self.sightings.get(known).map(|&(_, enemy)| enemy)
    }
}

fn id(index: usize) -> u64 {
    Siege::FIRST_MOB + index as u64
}

/// The steps between two places on open ground.
pub(super) fn apart(a: Place, b: Place) -> u32 {
    a.x.abs_diff(b.x).max(a.y.abs_diff(b.y))
}
