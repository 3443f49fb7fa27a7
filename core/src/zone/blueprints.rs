//! The blueprints that entities may build.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::Zone;
use crate::build::{Blueprint, Built, Site};
use crate::{Error, Placement, Refusal, Voxel, World, names};

/// The most blueprints that a zone offers.
pub const MAX_OFFERS: usize = 256;
/// The most pieces in all of those.
pub const MAX_OFFERED_PIECES: usize = 1 << 14;

pub(super) type Offers = Arc<Vec<Blueprint>>;

impl Zone {
    /// Lets clients ask for a blueprint, and gives the number to ask by. It replaces one of the same name. Offers are not
    /// saved. Fails past [`MAX_OFFERS`] and [`MAX_OFFERED_PIECES`], and for a kind or material that the catalogue lacks.
    pub fn offer(&mut self, blueprint: Blueprint) -> Result<u8, Error> {
        let number = self.offered(blueprint.name()).map_or(self.offers.len(), usize::from);
        let others = self.offers.iter().enumerate().filter(|it| it.0 != number).map(|it| it.1.piece_count());
        if number >= MAX_OFFERS || others.sum::<usize>() + blueprint.piece_count() > MAX_OFFERED_PIECES {
            return Err(Error::limit(format_args!(
                "blueprint {} is past the limit of {MAX_OFFERS} offers, or of {MAX_OFFERED_PIECES} pieces in all",
                names::quoted(blueprint.name())
            )));
        }
        blueprint.resolve(self.world.catalogue(), Voxel::default(), Default::default())?;
        let offers = Arc::make_mut(&mut self.offers);
        offers.splice(number..offers.len().min(number + 1), [blueprint]);
        Ok(number as u8)
    }

    /// The offers, by their numbers.
    pub fn offers(&self) -> &[Blueprint] {
        &self.offers
    }

    /// The number of the offer with a name.
    pub fn offered(&self, name: &str) -> Option<u8> {
        self.offers.iter().position(|offer| names::same(offer.name(), name)).map(|number| number as u8)
    }

    /// [`Blueprint::place`], for an entity that has the site's tile in reach.
    ///
    /// Each piece, footings included, is then refused as [`place`](Self::place) would refuse it but for reach. With
    /// `must_see` the entity need see only one of them.
    pub fn build(&mut self, blueprint: &Blueprint, site: &Site, by: u64) -> Result<Built, Error> {
        self.reground();
        let site = site.owned_by(site.owner.unwrap_or(by));
        let level = self.member(by)?.at.height.div_euclid(crate::space::HEIGHT_UNITS);
        self.eye_in_reach(by, Voxel::new(site.tile.x, site.tile.y, site.z.unwrap_or(level)).checked()?)?;
        let mut trial = self.world.clone();
        let built = blueprint.place(&mut trial, &site)?;
        let eye = self.eye_in_reach(by, built.origin)?;
        let pieces: Vec<_> =
            built.pieces.iter().filter_map(|&id| trial.piece(id)).map(|it| Placement::from(&it)).collect();
        drop(trial);

        let mut is_seen = !self.rules.must_see;
        for piece in &pieces {
            let shape = self.shape_of(piece)?;
            self.admit_owner(piece, by, pieces.len())?;
            self.admit_claims(shape, piece.origin, by, None)?;
            self.admit_barriers(shape, piece.origin, (by, eye), None)?;
            is_seen = is_seen || self.sees_site(eye, shape, piece.origin, None);
        }
        if !is_seen {
            return Err(Refusal::Unseen.into());
        }
        let build = |world: &mut World| blueprint.place(world, &site);
        self.admit_bodies(&pieces, Some(by), build)?;
        build(&mut self.world)
    }

    #[cfg(feature = "sync")]
    pub(crate) fn shared_offers(&self) -> Offers {
        self.offers.clone()
    }
}
