//! Mobs against mobs. Nobody is hurt: an arrow or a shove only pushes, and that may be off a wall.

use super::army::apart;
use super::{Role, Tally};
use crate::path::Goal;
use crate::sight::{LEGS_PER_SECOND, StopAt, flight};
use crate::space::{ACROSS_UNITS, HEIGHT_UNITS};
use crate::zone::{Activity, Orders, Struck};
use crate::{Direction, Place, Point, Zone};

/// In tiles: how far a defender shoots, and how far off it and a climber take up a chase and keep to it.
const BOWSHOT: u32 = 12;
const DEFENDER_CHASES: u32 = 16;
const CLIMBER_CHASES: u32 = 3;
/// A chase is short, and must not flood the map.
const CHASE_BUDGET: u32 = 2000;
const GRAVITY: i32 = 10 * HEIGHT_UNITS;

#[derive(PartialEq)]
pub(super) enum After {
    GoesOn,
    /// Its chase has ended, and it needs its usual orders.
    GoesBack,
}

/// Whom a mob follows.
pub(super) fn quarry(zone: &Zone, id: u64) -> Option<u64> {
    if let Goal::Entity { id, .. } = zone.orders(id)?.goal { Some(id) } else { None }
}

/// Has a mob take up a chase after the enemy that it has `seen`, strike whom it has caught, or leave off.
pub(super) fn take_turn(zone: &mut Zone, id: u64, role: Role, seen: Option<u64>, tally: &mut Tally) -> After {
    let quarry = quarry(zone, id);
    let Some((own, enemy)) = zone.entity(id).zip(quarry.or(seen).and_then(|enemy| zone.entity(enemy))) else {
        return After::GoesOn;
    };
    let (gap, is_there) = (apart(own.at, enemy.at), zone.activity(id) == Some(Activity::InRange));
    let is_level = own.at.height.abs_diff(enemy.at.height) <= HEIGHT_UNITS as u32;
    let chase = |zone: &mut Zone, range: Option<u32>, step_ticks| {
        let goal = Goal::Entity { id: enemy.id, range: range.map(|tiles| tiles * ACROSS_UNITS as u32) };
        // Both are in the zone and the orders are sound, so this does not fail.
        let _ = zone.order(id, Orders { step_ticks, budget: CHASE_BUDGET, ..Orders::new(goal) });
    };
    match role {
        Role::Defender if is_there => _ = shoot(zone, id, enemy.id, tally),
        Role::Defender if gap <= DEFENDER_CHASES => chase(zone, Some(BOWSHOT), 7),
        Role::Climber if is_there => {
            shove(zone, own.at, enemy.id, 2, tally);
            return After::GoesBack;
        }
        Role::Climber
            if gap <= CLIMBER_CHASES && is_level && zone.activity(id) != Some(Activity::Waiting) =>
        {
            chase(zone, None, 4);
        }
        Role::Ogre if gap <= 2 && is_level => shove(zone, own.at, enemy.id, 4, tally),
        _ if quarry.is_some() => return After::GoesBack,
        _ => {}
    }
    After::GoesOn
}

/// Looses an arrow that comes down on a target's head half a second later, unless something is in its way.
fn shoot(zone: &mut Zone, id: u64, target: u64, tally: &mut Tally) -> Option<()> {
    let (from, to) = (zone.eye(id)?, zone.eye(target)?);
    let velocity = Point::new(2 * (to.x - from.x), 2 * (to.y - from.y), 2 * (to.z - from.z) + GRAVITY / 4);
    let joints = flight(from, velocity, GRAVITY, LEGS_PER_SECOND / 2).ok()?;
    tally.arrows += 1;
    // One in four hits hard enough to knock someone back.
    if let Struck::Entity(struck) = zone.shoot(&joints, StopAt::Movement, |_| true).ok()??.struck
        && tally.arrows.is_multiple_of(4)
    {
        shove(zone, zone.entity(id)?.at, struck, 1, tally);
    }
    Some(())
}

/// Pushes an entity away from a place.
fn shove(zone: &mut Zone, from: Place, id: u64, tiles: u32, tally: &mut Tally) {
    let away = |at: Place| Place {
        x: from.x + (at.x - from.x).signum(),
        y: from.y + (at.y - from.y).signum(),
        ..from
    };
    let way = zone.entity(id).and_then(|entity| Direction::between(from, away(entity.at)));
    tally.pushes += u64::from(way.is_some_and(|way| zone.push(id, way, tiles).is_ok_and(|it| it.tiles > 0)));
}
