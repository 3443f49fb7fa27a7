//! What a zone adds to its world's save. The types are the format's own, so that it outlasts changes to the zone's.

use alloc::sync::Arc;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::plan::{MAX_TURNS, Mob, Plan, Request};
use super::roster::Member;
use super::searches::Question;
use super::{Claim, ClaimId, MAX_ENTITIES, MAX_SEARCH_DELAY, Orders, Rules, Zone, entities};
use crate::path::{Goal, Path, PathOptions, Price, SavedPath};
use crate::store::put;
use crate::world::SAVE;
use crate::{BodyId, Error, Mover, PieceId, Place, Stamp, VoxelBox};

#[derive(Serialize, Deserialize)]
struct SavedZone {
    clock: u64,
    /// `must_see` and `keep_apart`; the delay, the period and the number of searches.
    rules: ([bool; 2], [u32; 3]),
    last_claim: u64,
    claims: Vec<(ClaimId, VoxelBox, u64)>,
    entities: Vec<SavedEntity>,
    requests: u64,
    /// The mobs that wait for a search to start, and their requests' numbers.
    queue: Vec<(u64, u64)>,
    searches: Vec<SavedSearch>,
}

#[derive(Serialize, Deserialize)]
struct SavedEntity {
    id: u64,
    at: Place,
    walker: SavedWalker,
    stranded: bool,
    is_new: bool,
    mob: Option<SavedMob>,
}

/// A body's number in the save, the groups, and whether it opens doors.
#[derive(Serialize, Deserialize)]
struct SavedWalker(BodyId, Vec<u64>, bool);

#[derive(Serialize, Deserialize)]
struct SavedMob {
    goal: Goal,
    break_price: Option<Price>,
    /// Damage, the ticks of a step and of a blow, and the budget.
    numbers: [u32; 4],
    /// In a crowd, idle, outdated, alone, and whether the world has changed since its last search.
    flags: [bool; 5],
    /// When it was ordered, when its last search started, and when it acts next.
    ticks: [u64; 3],
    struck_at: Option<u64>,
    stuck_at: Option<Place>,
    turns: u8,
    request: Option<(u64, bool)>,
    /// The path, its goal, the step, the piece that is being struck, and whether it is unused.
    plan: Option<(SavedPath, Goal, usize, Option<PieceId>, bool)>,
}

/// A search that has started, with its answer for each mob.
#[derive(Serialize, Deserialize)]
struct SavedSearch {
    goal: Goal,
    walker: SavedWalker,
    break_price: Option<Price>,
    budget: u32,
    is_crowd: bool,
    due: u64,
    /// Each one's id, its request's number, its place and its path.
    mobs: Vec<(u64, u64, Place, Option<SavedPath>)>,
}

impl Zone {
    /// [`World::save`](crate::World::save), with the rules, claims, entities, their orders and their searches.
    ///
    /// ```
    /// use wallwalk_core::prelude::*;
    /// let ground = TerrainBox::flat(Tile::new(0, 0), Tile::new(31, 31), 255)?;
    /// let mut zone = Zone::new(World::new(Catalogue::builtin()));
    /// zone.world_mut().load(&ground)?;
    /// zone.spawn(7, Spawn::new(Place::new(4, 4, 255)))?;
    ///
    /// let mut again = Zone::new(World::new(Catalogue::builtin()));
    /// again.restore(&zone.save())?;
    /// again.world_mut().load(&ground)?;
    /// assert_eq!(again.hash(), zone.hash());
    /// # Ok::<(), Error>(())
    /// ```
    pub fn save(&self) -> Vec<u8> {
        self.save_with(&[])
    }

    /// Becomes the zone of a save, as [`World::restore`](crate::World::restore) does and with its errors.
    ///
    /// A save of a world alone, as all of version 1 are, leaves the entities, claims and rules as they are.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.restore_with(bytes, |_, _| Ok(()))
    }

    /// A save with the bytes of a layer over the zone.
    pub(crate) fn save_with(&self, above: &[u8]) -> Vec<u8> {
        let mut own = Vec::new();
        put(&mut own, &self.saved());
        self.world.save_with(&[&own, above])
    }

    /// Has `read_above` read those bytes, given this zone's id for each of the save's bodies, before anything changes.
    pub(crate) fn restore_with<T>(
        &mut self,
        bytes: &[u8],
        read_above: impl FnOnce(&[u8], &[BodyId]) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.reground();
        let restored = self.world.read_save(bytes)?;
        let above = read_above(restored.layers.get(1).copied().unwrap_or_default(), &restored.bodies)?;
        let Some(mut own) = restored.layers.first().copied() else {
            self.world.resume(restored);
            return Ok(above);
        };
        let saved: SavedZone = SAVE.take(&mut own)?;
        SAVE.end(own)?;
        let mut next = Self::new(self.world.clone());
        next.claims.last = self.claims.last;
        next.take_in(saved, &restored.bodies).map_err(|cause| SAVE.damaged(cause))?;

        self.world.resume(restored);
        let news = self.world.journal.news();
        next.mobs
            .values_mut()
            .filter(|mob| mob.planned.1 != Stamp::NONE)
            .for_each(|mob| mob.planned.1 = news);
        let Self { rules, roster, claims, mobs, searches, clock, .. } = next;
        (self.rules, self.roster, self.claims) = (rules, roster, claims);
        (self.mobs, self.searches, self.clock, self.seen) = (mobs, searches, clock, Stamp::NONE);
        self.reground();
        Ok(above)
    }

    fn saved(&self) -> SavedZone {
        let Rules { must_see, keep_apart, search_delay, search_period, searches_per_tick } = self.rules;
        let entity = |(id, member): (u64, &Member)| {
            let super::Entity { at, stranded, .. } = self.present(id, member);
            let mob = self.mobs.get(&id).map(|mob| SavedMob::of(mob, self.world.journal.news()));
            let (walker, is_new) = (SavedWalker::of(member.body, &member.mover), member.is_new);
            SavedEntity { id, at, walker, stranded, is_new, mob }
        };
        SavedZone {
            clock: self.clock,
            rules: ([must_see, keep_apart], [search_delay, search_period, searches_per_tick]),
            last_claim: self.claims.last,
            claims: self.claims().map(|(id, claim)| (id, claim.area, claim.owner)).collect(),
            entities: self.roster.iter().map(entity).collect(),
            requests: self.searches.requests,
            queue: self.searches.waiting.clone(),
            searches: self
                .searches
                .answered()
                .map(|(question, paths)| SavedSearch::of(question, paths))
                .collect(),
        }
    }

    /// Fills an empty zone.
    fn take_in(&mut self, saved: SavedZone, bodies: &[BodyId]) -> Result<(), Error> {
        let ([must_see, keep_apart], [search_delay, search_period, searches_per_tick]) = saved.rules;
        self.set_rules(Rules { must_see, keep_apart, search_delay, search_period, searches_per_tick })?;
        self.clock = SAVE.count(saved.clock)?;
        self.claims.last = self.claims.last.max(saved.last_claim);
        for (id, area, owner) in saved.claims {
            self.replace_claim(id, Claim::new(area, owner))?;
        }
        for SavedEntity { id, at, walker, stranded, is_new, mob } in saved.entities {
            if self.roster.get(id).is_some() || self.roster.len() >= MAX_ENTITIES {
                return Err(Error::format("it has an entity twice, or too many"));
            }
            let (body, mover) = walker.restore(Some(id), bodies)?;
            self.roster.add(id, Member { at: at.checked()?, body, mover, stranded, is_new });
            if let Some(mob) = mob {
                self.mobs.insert(id, mob.restore(self.clock, self.world.stamp())?);
            }
        }
        (self.searches.requests, self.searches.waiting) = (SAVE.count(saved.requests)?, saved.queue);
        for SavedSearch { goal, walker, break_price, budget, is_crowd, due, mobs } in saved.searches {
            let (body, mover) = walker.restore(None, bodies)?;
            let question = Question {
                goal: goal.checked()?,
                options: PathOptions { body, mover, break_price, budget, partial: true },
                mobs: mobs.iter().map(|&(id, number, at, _)| (id, number, at)).collect(),
                is_crowd,
                due: due.min(self.clock + u64::from(MAX_SEARCH_DELAY)),
            };
            let paths = mobs.into_iter().map(|(.., path)| path.map(|path| followed(path, 0)).transpose());
            self.searches.push_answered(question, paths.collect::<Result<_, _>>()?);
        }
        Ok(())
    }
}

/// A path that a mob is at this step of.
fn followed(path: SavedPath, step: usize) -> Result<Arc<Path>, Error> {
    let path = Some(Path::try_from(path)?).filter(|path| step < path.steps.len());
    path.map(Arc::new).ok_or_else(|| Error::format("a mob is past the end of its path"))
}

impl SavedWalker {
    fn of(body: BodyId, mover: &Mover) -> Self {
        Self(body, mover.groups.clone(), mover.opens_doors)
    }

    fn restore(self, id: Option<u64>, bodies: &[BodyId]) -> Result<(BodyId, Mover), Error> {
        let body = *bodies.get(self.0.index()).ok_or_else(|| Error::format("a body in it is not listed"))?;
        Ok((body, Mover { id, groups: entities::checked(self.1)?, opens_doors: self.2 }))
    }
}

impl SavedMob {
    fn of(mob: &Mob, news: Stamp) -> Self {
        let Orders { goal, break_price, damage, step_ticks, attack_ticks, budget, crowd } = mob.orders;
        let plan = |it: &Plan| ((&*it.path).into(), it.goal, it.step, it.target, it.is_unused);
        Self {
            goal,
            break_price,
            numbers: [damage, step_ticks, attack_ticks, budget],
            flags: [crowd, mob.is_idle, mob.is_outdated, mob.is_alone, mob.planned.1 != news],
            ticks: [mob.ordered_at, mob.planned.0, mob.ready_at],
            struck_at: mob.struck_at,
            stuck_at: mob.stuck_at,
            turns: mob.turns,
            request: mob.request.map(|request| (request.number, request.has_started)),
            plan: mob.plan.as_ref().map(plan),
        }
    }

    /// One that has had no news gets the stamp `unchanged`.
    fn restore(self, now: u64, unchanged: Stamp) -> Result<Mob, Error> {
        let Self { goal, break_price, struck_at, stuck_at, .. } = self;
        let ([damage, step_ticks, attack_ticks, budget], [ordered_at, planned_at, ready_at]) =
            (self.numbers, self.ticks);
        let [crowd, is_idle, is_outdated, is_alone, has_news] = self.flags;
        let orders = Orders { goal, break_price, damage, step_ticks, attack_ticks, budget, crowd };
        orders.check()?;
        let plan = self.plan.map(|(path, goal, step, target, is_unused)| {
            Ok::<_, Error>(Plan {
                path: followed(path, step)?,
                goal: goal.checked()?,
                step,
                target,
                is_unused,
            })
        });
        Ok(Mob {
            orders,
            is_idle,
            plan: plan.transpose()?,
            request: self.request.map(|(number, has_started)| Request { number, has_started }),
            planned: (planned_at, if has_news { Stamp::NONE } else { unchanged }),
            ready_at,
            struck_at,
            is_outdated,
            is_alone,
            stuck_at,
            ordered_at: ordered_at.min(now),
            turns: self.turns.min(MAX_TURNS),
        })
    }
}

impl SavedSearch {
    fn of(question: &Question, paths: &[Option<Arc<Path>>]) -> Self {
        let &Question { goal, ref options, is_crowd, due, .. } = question;
        let mobs = question.mobs.iter().zip(paths);
        Self {
            goal,
            walker: SavedWalker::of(options.body, &options.mover),
            break_price: options.break_price,
            budget: options.budget,
            is_crowd,
            due,
            mobs: mobs
                .map(|(&(id, number, at), path)| (id, number, at, path.as_deref().map(Into::into)))
                .collect(),
        }
    }
}
