//! Mobs and their searches in a save.

use alloc::sync::Arc;
use alloc::vec::Vec;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::crowding::MAX_SHUNNED;
use super::job::{Answer, Job};
use super::memory::Memory;
use super::mob::Mob;
use super::plan::Plan;
use super::searches::{Question, Searches};
use crate::path::Costs;
use crate::world::SAVE;
use crate::zone::MAX_SEARCH_DELAY;
use crate::{BodyId, Error, Zone};

#[derive(Serialize, Deserialize)]
pub(in crate::zone) struct SavedMobs {
    costs: Vec<Costs>,
    /// Each with its id, and the number of its prices.
    mobs: Vec<(u64, usize, Mob)>,
    requests: u64,
    waiting: Vec<(u64, u64)>,
    /// A search sees a world that may be gone, so it is run to its end.
    searches: Vec<(Question, Arc<Answer>)>,
    memory: Memory,
}

impl SavedMobs {
    pub(in crate::zone) fn of(zone: &Zone) -> Self {
        let (mut costs, mut numbers) = (Vec::new(), HashMap::new());
        let mobs = zone.roster.iter().filter_map(|(id, _)| {
            let mob = zone.mobs.0.get(&id)?;
            let number = *numbers.entry(&mob.costs).or_insert(costs.len());
            costs.extend((number == costs.len()).then(|| mob.costs.clone()));
            Some((id, number, mob.clone()))
        });
        let Searches { waiting, under_way, requests, memory } = &zone.searches;
        let answered = |(question, job): &(Question, Job)| Some((question.clone(), job.answer(u64::MAX)?));
        let (mobs, searches) = (mobs.collect(), under_way.iter().filter_map(answered).collect());
        let mut memory = memory.clone();
        memory.listen(&zone.world, zone.clock + 1);
        Self { costs, mobs, requests: *requests, waiting: waiting.clone(), searches, memory }
    }

    /// Puts them in a zone that has the save's entities and clock, given its id for each of the save's bodies.
    pub(in crate::zone) fn restore(
        self,
        zone: &mut Zone,
        body: impl Fn(BodyId) -> Result<BodyId, Error>,
    ) -> Result<(), Error> {
        let Self { costs, mobs, requests, waiting, searches, mut memory } = self;
        for (id, number, mut mob) in mobs {
            mob.orders.check()?;
            mob.plan.iter().try_for_each(Plan::check)?;
            mob.shunned.truncate(MAX_SHUNNED);
            mob.shunned.iter().try_for_each(|(_, at)| at.checked().map(drop))?;
            let costs = costs.get(number).filter(|_| zone.roster.get(id).is_some());
            mob.costs =
                costs.ok_or_else(|| Error::format("a mob's entity or prices are not listed"))?.clone();
            zone.mobs.0.insert(id, mob);
        }
        let mut under_way = Vec::new();
        for (mut question, answer) in searches {
            answer.plans.iter().flatten().try_for_each(Plan::check)?;
            question.options.body = body(question.options.body)?;
            question.due = question.due.map(|due| due.min(zone.clock + u64::from(MAX_SEARCH_DELAY)));
            under_way.push((question, answer));
        }
        memory
            .regions
            .iter_mut()
            .try_for_each(|(inmate, ..)| body(inmate.body).map(|id| inmate.body = id))?;
        let learnt = under_way.iter().filter_map(|(_, answer)| answer.learnt.as_ref());
        let mut regions = memory.regions.iter().map(|known| &known.1).chain(learnt);
        if !regions.all(|region| region.is_in_world())
            || !memory.changed.keys().all(|chunk| chunk.is_in_world())
        {
            return Err(Error::format("its mobs remember ground that is past the world's limits"));
        }
        let under_way =
            under_way.into_iter().map(|(question, answer)| (question, Job::ended(answer))).collect();
        zone.searches = Searches { waiting, under_way, requests: SAVE.count(requests)?, memory };
        Ok(())
    }
}

impl Searches {
    /// These searches of a save, in the world that it has become.
    pub(in crate::zone) fn resumed(self, world: &crate::World) -> Self {
        Self { memory: self.memory.abreast_of(world), ..self }
    }
}
