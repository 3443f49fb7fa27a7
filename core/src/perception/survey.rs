//! Every observer against every target, in one call.

use alloc::vec::Vec;

use super::{Observer, Perception, Target};
use crate::sight::Figure;
use crate::{Error, Refusal, World};

/// The most pairs within range of each other in one survey.
pub const MAX_SURVEY_PAIRS: usize = 1 << 22;

/// Who sees whom: pairs of an observer's and a target's place in their lists, sorted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Survey {
    /// The pairs in which the observer sees the target.
    pub seen: Vec<[u32; 2]>,
    /// The pairs whose answer needs a column that is not loaded.
    pub unloaded: Vec<[u32; 2]>,
}

impl Perception {
    /// [`sees`](Self::sees) for every observer and every target. Pairs that are far apart cost next to nothing.
    ///
    /// Fails, naming it, for an observer or target with an unknown body or past the world's limits, and past
    /// [`MAX_SURVEY_PAIRS`].
    pub fn survey(
        &mut self,
        world: &World,
        observers: &[Observer],
        targets: &[Target],
    ) -> Result<Survey, Error> {
        let figures = |what: &str, stances: &mut dyn Iterator<Item = _>| -> Result<Vec<Figure>, Error> {
            let named =
                |index, why: Refusal| Error::invalid(format_args!("{what} {index}: {}", why.explain()));
            stances
                .enumerate()
                .map(|(index, stance)| world.figure(stance).map_err(|why| named(index, why)))
                .collect()
        };
        let looking = figures("observer", &mut observers.iter().map(|observer| observer.stance))?;
        let standing = figures("target", &mut targets.iter().map(|target| target.stance))?;
        let pairs = covered_pairs(observers, &looking, &standing)?;

        self.catch_up(world);
        let mut survey = Survey::default();
        for pair in pairs {
            let [observer, target] = pair.map(|index| index as usize);
            let ids = [observers[observer].id, targets[target].id];
            match self.look_up(world, ids, [looking[observer], standing[target]]) {
                Ok(true) => survey.seen.push(pair),
                Ok(false) => {}
                Err(Refusal::Unloaded) => survey.unloaded.push(pair),
                Err(why) => return Err(why.into()),
            }
        }
        Ok(survey)
    }
}

/// The pairs in which the target is within the observer's range and cone, sorted.
fn covered_pairs(
    observers: &[Observer],
    looking: &[Figure],
    standing: &[Figure],
) -> Result<Vec<[u32; 2]>, Error> {
    let mut by_x: Vec<(i32, i32, u32)> =
        standing.iter().zip(0..).map(|(figure, index)| (figure.feet.x, figure.feet.y, index)).collect();
    by_x.sort_unstable();
    let (mut pairs, mut near) = (Vec::new(), alloc::vec![0; standing.len()]);
    for ((observer, &own), index) in observers.iter().zip(looking).zip(0..) {
        let first =
            by_x.partition_point(|target| target.0 < own.feet.x.saturating_sub_unsigned(observer.range));
        let end =
            by_x.partition_point(|target| target.0 <= own.feet.x.saturating_add_unsigned(observer.range));
        // Written so that nothing branches on where a target happens to be.
        let mut count = 0;
        for &(_, y, target) in &by_x[first..end] {
            near[count] = target;
            count += usize::from(y.abs_diff(own.feet.y) <= observer.range);
        }
        near[..count].sort_unstable();
        let covered = near[..count].iter().filter(|&&target| observer.covers(own, standing[target as usize]));
        pairs.extend(covered.map(|&target| [index, target]));
        if pairs.len() > MAX_SURVEY_PAIRS {
            return Err(Error::limit(format_args!(
                "the survey is past the limit of {MAX_SURVEY_PAIRS} pairs in range"
            )));
        }
    }
    Ok(pairs)
}
