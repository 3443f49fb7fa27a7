//! The blueprints that entities may build.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::Zone;
use crate::build::blueprint::Setback;
use crate::build::{Blueprint, Built, Objection, Site};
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
        blueprint.resolve(self.world.catalogue(), Voxel::default(), &Site::at(Voxel::default()))?;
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

    /// [`Blueprint::place`], for an entity that has the site's tile in reach. Its pieces take their materials' time.
    ///
    /// Each piece, footings included, is then refused as [`place`](Self::place) would refuse it but for reach. With
    /// `must_see` the entity need see only one of them. [`check_build`](Self::check_build) names the piece.
    pub fn build(&mut self, blueprint: &Blueprint, site: &Site, by: u64) -> Result<Built, Error> {
        self.reground();
        let (built, trial) = self.admit_blueprint(blueprint, site, by).map_err(|Setback(error, _)| error)?;
        self.world.keep_trial(trial);
        Ok(built)
    }

    /// [`Blueprint::check`], with the verdict of [`build`](Self::build) if it is for an entity.
    ///
    /// In a replica's zone it is also refused as `rate_limited`, while a request would be.
    pub fn check_build(
        &self,
        blueprint: &Blueprint,
        site: &Site,
        by: Option<u64>,
    ) -> Result<Result<Built, Objection>, Error> {
        blueprint.judge(&self.world, site, self.try_blueprint(blueprint, site, by).map(|(built, _)| built))
    }

    /// What would be built, and a copy of the world in which it stands.
    pub(super) fn try_blueprint(
        &self,
        blueprint: &Blueprint,
        site: &Site,
        by: Option<u64>,
    ) -> Result<(Built, World), Setback> {
        self.from_host.admit(by, blueprint.piece_count())?;
        let Some(by) = by else {
            let mut trial = self.world.clone();
            return Ok((blueprint.raise(&mut trial, site)?, trial));
        };
        self.admit_blueprint(blueprint, site, by)
    }

    fn admit_blueprint(
        &self,
        blueprint: &Blueprint,
        site: &Site,
        by: u64,
    ) -> Result<(Built, World), Setback> {
        let site = Site { takes_time: true, ..site.owned_by(site.owner.unwrap_or(by)) };
        let level = self.member(by)?.at.height.div_euclid(crate::space::HEIGHT_UNITS);
        self.eye_in_reach(by, Voxel::new(site.tile.x, site.tile.y, site.z.unwrap_or(level)).checked()?)?;
        let mut trial = self.world.clone();
        let built = blueprint.raise(&mut trial, &site)?;
        let eye = self.eye_in_reach(by, built.origin)?;
        let pieces: Vec<_> =
            built.pieces.iter().filter_map(|&id| trial.piece(id)).map(|it| Placement::from(&it)).collect();

        let mut is_seen = !self.rules.must_see;
        for piece in &pieces {
            let shape = self.shape_of(piece)?;
            self.admit_owner(piece, by, pieces.len())?;
            self.admit_claims(shape, piece.origin, by, None)
                .and_then(|()| self.admit_barriers(shape, piece.origin, (by, eye), None))
                .map_err(|why| Setback(why.into(), Some(*piece)))?;
            is_seen = is_seen || self.sees_site(eye, shape, piece.origin, None);
        }
        if !is_seen {
            return Err(Refusal::Unseen.into());
        }
        let build = |world: &mut World| {
            world.clone_from(&trial);
            Ok(())
        };
        self.admit_bodies(&pieces, Some(by), build)
            .map_err(|error| Setback(error, pieces.iter().copied().find(|piece| self.is_occupied(piece))))?;
        Ok((built, trial))
    }

    #[cfg(feature = "sync")]
    pub(crate) fn shared_offers(&self) -> Offers {
        self.offers.clone()
    }
}
