//! What a zone remembers for its mobs: when the world last changed, and the regions that no step leads out of.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::path::{PathOptions, Region, Remembered};
use crate::walk::MAX_BODY_WIDTH;
use crate::walk::moves::Area;
use crate::{BodyId, ChunkPos, Mover, Stamp, World};

const MOST_REGIONS: usize = 16;
/// With more changed chunks than this, all regions are forgotten.
const MOST_CHANGED: usize = 4096;

/// Whom a region holds in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Inmate {
    pub body: BodyId,
    mover: Mover,
    breaks: bool,
}

impl From<&PathOptions> for Inmate {
    fn from(options: &PathOptions) -> Self {
        Self { body: options.body, mover: options.mover.clone(), breaks: options.break_price.is_some() }
    }
}

/// Its fields are part of the save format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Memory {
    /// The state of the world that it has heard of, and the world's news then.
    #[serde(skip)]
    heard: Option<(Stamp, Stamp)>,
    /// The tick of the last change.
    pub news_at: u64,
    /// Each with the tick at whose end it was true, the last learnt first.
    pub regions: Vec<(Inmate, Arc<Region>, u64)>,
    /// The tick of each chunk's last change, from `forgot_at` on.
    pub changed: BTreeMap<ChunkPos, u64>,
    forgot_at: u64,
}

impl Memory {
    pub(super) fn new(world: &World) -> Self {
        let empty =
            Self { heard: None, news_at: 0, regions: Vec::new(), changed: BTreeMap::new(), forgot_at: 0 };
        empty.abreast_of(world)
    }

    /// Itself, with no news to hear of a world.
    pub(super) fn abreast_of(self, world: &World) -> Self {
        Self { heard: Some((world.stamp(), world.journal.news())), ..self }
    }

    pub(super) fn listen(&mut self, world: &World, now: u64) {
        let news = world.journal.news();
        let Some((heard, _)) = self.heard.replace((world.stamp(), news)).filter(|old| old.1 != news) else {
            return;
        };
        self.news_at = now;
        let changes = world.journal.news_since(heard).filter(|_| heard.number() < news.number());
        let is_noted = changes.is_some_and(|changes| {
            changes.flat_map(|area| Area::from(area).affected(MAX_BODY_WIDTH).chunks()).all(|chunk| {
                self.changed.insert(chunk, now);
                self.changed.len() <= MOST_CHANGED
            })
        });
        if !is_noted {
            (self.regions, self.changed, self.forgot_at) = (Vec::new(), BTreeMap::new(), now);
        }
    }

    pub(super) fn regions_for(&self, options: &PathOptions) -> Vec<Remembered> {
        let inmate = Inmate::from(options);
        let remembered = |(_, region, as_of): &(Inmate, Arc<Region>, u64)| Remembered {
            region: region.clone(),
            changed: self.changed.iter().filter(|&(_, tick)| tick > as_of).map(|(&chunk, _)| chunk).collect(),
        };
        self.regions.iter().filter(|known| known.0 == inmate).map(remembered).collect()
    }

    /// Keeps a region in place of older ones that it meets. True if it met none.
    pub(super) fn learn(&mut self, inmate: Inmate, region: &Arc<Region>, as_of: u64) -> bool {
        let meets = |known: &(Inmate, Arc<Region>, u64)| known.0 == inmate && known.1.meets(region);
        if as_of < self.forgot_at || self.regions.iter().any(|known| known.2 > as_of && meets(known)) {
            return false;
        }
        let is_new = self.regions.extract_if(.., |known| meets(known)).count() == 0;
        self.regions.insert(0, (inmate, region.clone(), as_of));
        self.regions.truncate(MOST_REGIONS);
        is_new
    }
}
