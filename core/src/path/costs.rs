//! Prices for ground: what a step costs for each metre, by the place that it ends on.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::space::HEIGHT_UNITS;
use crate::terrain::{Matter, runs};
use crate::walk::moves::Area;
use crate::walk::{Stand, Traits};
use crate::{Error, Tile, Walker};

/// The most block ids that have a price.
pub const MAX_PRICED_BLOCKS: usize = 4096;
/// The most areas that have a price.
pub const MAX_PRICED_AREAS: usize = 256;

/// How many times its length a step costs, in thousandths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "u32")]
pub(crate) struct Factor(u32);

impl Factor {
    pub(crate) const PLAIN: Self = Self(1000);
    const LEAST: Self = Self(10);
    const MOST: Self = Self(1_000_000);

    fn new(price: f64) -> Result<Self, Error> {
        if !(Self::LEAST.price()..=Self::MOST.price()).contains(&price) {
            return Err(Error::invalid(format_args!("a price must be from 0.01 to 1000, not {price:?}")));
        }
        Ok(Self((price * f64::from(Self::PLAIN.0) + 0.5) as u32))
    }

    fn price(self) -> f64 {
        f64::from(self.0) / f64::from(Self::PLAIN.0)
    }

    fn times(self, other: Self) -> Self {
        Self(self.of(other.0.into()).clamp(Self::LEAST.0.into(), Self::MOST.0.into()) as u32)
    }

    /// The cost of a length at this price, rounded up.
    #[inline]
    pub(super) fn of(self, length: u64) -> u64 {
        (length * u64::from(self.0)).div_ceil(Self::PLAIN.0.into())
    }
}

impl Default for Factor {
    fn default() -> Self {
        Self::PLAIN
    }
}

impl TryFrom<u32> for Factor {
    type Error = Error;

    fn try_from(thousandths: u32) -> Result<Self, Error> {
        Self::new(Self(thousandths).price())
    }
}

/// Prices for ground. A step costs its length times the price of the place that it ends on.
///
/// A place's prices are multiplied, and the product is kept between 0.01 and 1,000. A clone is cheap.
///
/// ```
/// use wallwalk_core::path::{Costs, PathOptions};
/// use wallwalk_core::prelude::*;
///
/// let mut world = World::new(Catalogue::builtin());
/// world.load(&TerrainBox::flat(Tile::new(0, 0), Tile::new(31, 0), 0)?)?;
/// let (road, marsh) = (17, (Tile::new(4, 0), Tile::new(6, 0)));
/// let mut options = PathOptions::default();
/// options.costs = Costs::default().block(road, 0.5)?.area(marsh.0, marsh.1, 3.0)?;
/// assert_eq!(world.path(Place::new(0, 0, 0), Place::new(10, 0, 0), &options)?.metres(), 16.0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Prices", into = "Prices")]
pub struct Costs(Option<Arc<Prices>>);

/// Its fields are part of the save format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Prices {
    blocks: BTreeMap<u32, Factor>,
    areas: Vec<(Tile, Tile, Factor)>,
    climb: Factor,
    lava: Factor,
}

impl Costs {
    /// With a price for standing on terrain of one block id. Fails past [`MAX_PRICED_BLOCKS`], and as every price
    /// does: unless it is from 0.01 to 1,000.
    pub fn block(self, id: u32, price: f64) -> Result<Self, Error> {
        self.with(price, |prices, factor| _ = prices.blocks.insert(id, factor))
    }

    /// With a price for the columns between two tiles, at every height. Where areas overlap, the last counts.
    /// Fails past [`MAX_PRICED_AREAS`], and for a tile past the world's limits.
    pub fn area(self, from: Tile, to: Tile, price: f64) -> Result<Self, Error> {
        let Area { min, max } = Area::of_tile(from.checked()?).union(Area::of_tile(to.checked()?));
        self.with(price, |prices, factor| prices.areas.push((min, max, factor)))
    }

    /// With a price for climbing a ladder, on top of that of the place where the climb ends.
    pub fn climb(self, price: f64) -> Result<Self, Error> {
        self.with(price, |prices, factor| prices.climb = factor)
    }

    /// With a price for standing next to lava: in a column round the body, from a metre under its feet to its head.
    pub fn lava(self, price: f64) -> Result<Self, Error> {
        self.with(price, |prices, factor| prices.lava = factor)
    }

    /// Each block id that has a price, rising.
    pub fn blocks(&self) -> impl Iterator<Item = (u32, f64)> {
        self.0.iter().flat_map(|prices| &prices.blocks).map(|(&id, factor)| (id, factor.price()))
    }

    /// Each area's least and greatest tile, and its price.
    pub fn areas(&self) -> impl Iterator<Item = (Tile, Tile, f64)> {
        self.0.iter().flat_map(|prices| &prices.areas).map(|&(min, max, factor)| (min, max, factor.price()))
    }

    /// The prices for climbing, and for standing next to lava.
    pub fn climb_and_lava(&self) -> (f64, f64) {
        self.prices().map_or((1.0, 1.0), |prices| (prices.climb.price(), prices.lava.price()))
    }

    /// These, with an area at the highest price. It does not count towards the limit.
    #[cfg(feature = "zones")]
    pub(crate) fn shunning(&self, area: Area) -> Self {
        let mut prices = Prices::from(self.clone());
        prices.areas.push((area.min, area.max, Factor::MOST));
        Self(Some(Arc::new(prices)))
    }

    /// The price of a place that a body stands on.
    #[inline]
    pub(crate) fn at(&self, walker: &Walker<'_>, at: crate::Place) -> Factor {
        let stand = || walker.near(at.tile()).and_then(|near| walker.find(near, at));
        self.prices().map_or(Factor::PLAIN, |prices| {
            stand().map_or(Factor::MOST, |it| prices.of(walker, at.tile(), it))
        })
    }

    /// No place is cheaper.
    #[cfg(feature = "zones")]
    pub(crate) fn least(&self) -> Factor {
        self.prices().map_or(Factor::PLAIN, Prices::least)
    }

    #[inline]
    pub(super) fn prices(&self) -> Option<&Prices> {
        self.0.as_deref()
    }

    fn with(self, price: f64, change: impl FnOnce(&mut Prices, Factor)) -> Result<Self, Error> {
        let mut prices = Prices::from(self);
        change(&mut prices, Factor::new(price)?);
        prices.try_into()
    }
}

impl From<Costs> for Prices {
    fn from(costs: Costs) -> Self {
        costs.0.map(Arc::unwrap_or_clone).unwrap_or_default()
    }
}

impl TryFrom<Prices> for Costs {
    type Error = Error;

    fn try_from(prices: Prices) -> Result<Self, Error> {
        if prices.blocks.len() > MAX_PRICED_BLOCKS || prices.areas.len() > MAX_PRICED_AREAS {
            return Err(Error::limit(format_args!(
                "at most {MAX_PRICED_BLOCKS} block ids and {MAX_PRICED_AREAS} areas can have a price"
            )));
        }
        Ok(Self((prices != Prices::default()).then(|| Arc::new(prices))))
    }
}

impl Prices {
    /// The price of a surface.
    pub(super) fn of(&self, walker: &Walker<'_>, tile: Tile, stand: Stand) -> Factor {
        let block = (!self.blocks.is_empty() && !stand.is(Traits::BUILT))
            .then(|| self.blocks.get(&walker.grid.column(tile).block(stand.voxel()).id()).copied());
        let price = block.flatten().unwrap_or_default().times(self.of_area(tile));
        if self.lava != Factor::PLAIN && is_by_lava(walker, tile, stand) {
            price.times(self.lava)
        } else {
            price
        }
    }

    /// The same for a column's surface of some level, which it looks up only if the price depends on it.
    #[inline]
    pub(super) fn of_level(&self, walker: &Walker<'_>, tile: Tile, level: usize) -> Factor {
        if self.blocks.is_empty() && self.lava == Factor::PLAIN {
            self.of_area(tile)
        } else {
            self.of(walker, tile, walker.stands(tile)[level])
        }
    }

    #[inline]
    fn of_area(&self, tile: Tile) -> Factor {
        let area = self.areas.iter().rev().find(|&&(min, max, _)| Area { min, max }.contains(tile));
        area.map_or(Factor::PLAIN, |area| area.2)
    }

    /// The price of a ladder that ends on a surface.
    pub(super) fn of_climb(&self, walker: &Walker<'_>, tile: Tile, stand: Stand) -> Factor {
        self.of(walker, tile, stand).times(self.climb)
    }

    /// No surface is cheaper.
    pub(super) fn least(&self) -> Factor {
        let block = self.blocks.values().copied().fold(Factor::PLAIN, Factor::min);
        let area = self.areas.iter().map(|area| area.2).fold(Factor::PLAIN, Factor::min);
        block.times(area).times(self.lava.min(Factor::PLAIN))
    }
}

fn is_by_lava(walker: &Walker<'_>, tile: Tile, stand: Stand) -> bool {
    let (low, high) = (stand.height - HEIGHT_UNITS, stand.height + walker.body.height);
    let (voxel, mut cursor) = (|height: i32| height.div_euclid(HEIGHT_UNITS), walker.grid.cursor());
    Area::of_tile(tile).grown(1, walker.body.width.into()).tiles().any(|tile| {
        runs::within(cursor.terrain(tile), voxel(low - 1), voxel(high - 1))
            .any(|run| run.matter == Matter::Lava && run.top() >= low)
    })
}
