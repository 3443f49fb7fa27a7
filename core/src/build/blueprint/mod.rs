//! Blueprints: named lists of pieces that are placed as one.

mod capture;
mod cast;
mod doorsteps;
mod footings;
pub(crate) mod shipped;
mod site;
pub(crate) mod sketch;
mod works;

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

pub(crate) use cast::Cast;
pub use doorsteps::MAX_DOORSTEPS;
pub(crate) use doorsteps::{Flight, Threshold};
pub use footings::MAX_FOOTING_DEPTH;
pub(crate) use footings::floor_above;
pub use site::Site;
use sketch::Part;
pub(crate) use works::{Buried, Works};

use crate::names;
use crate::space::{HEIGHT_UNITS, MAX_HEIGHT};
use crate::terrain::Matter;
use crate::{Catalogue, Error, Insertion, PieceId, Place, Placement, Refusal, Voxel, World};

/// The version of the blueprint format that this release writes, and the newest that it reads.
pub const BLUEPRINT_VERSION: u32 = 1;
/// The most pieces in one blueprint.
pub const MAX_BLUEPRINT_PIECES: usize = 250_000;

/// A named list of pieces, with kinds and materials by name. Its layer z = 0 is the ground floor.
///
/// ```
/// use wallwalk_core::build::{Blueprint, Site};
/// use wallwalk_core::{Catalogue, TerrainBox, Tile, World};
///
/// let mut world = World::new(Catalogue::builtin());
/// world.load(&TerrainBox::flat(Tile::new(-16, -16), Tile::new(15, 15), 200)?)?;
/// let house = Blueprint::shipped("house")?.place(&mut world, &Site::on_ground(Tile::new(0, 0)))?;
/// assert_eq!(house.spots["top"].metres().floor(), 4.0);
/// # Ok::<(), wallwalk_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blueprint {
    pub(crate) name: String,
    pub(crate) parts: Vec<Part>,
    pub(crate) spots: BTreeMap<String, Place>,
}

/// A blueprint that now stands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Built {
    /// Where its origin came to lie.
    pub origin: Voxel,
    /// Its pieces in the blueprint's order, then the footings.
    pub pieces: Vec<PieceId>,
    /// The places on the ground that its ground-floor doors lead to. Empty without footings.
    pub entrances: Vec<Place>,
    /// The places that the blueprint names.
    pub spots: BTreeMap<String, Place>,
}

/// Why a blueprint cannot be built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Objection {
    /// What placing it is refused as.
    pub why: Refusal,
    /// The first piece that this is true of, as it would lie. `None` if it is about the site as a whole.
    pub piece: Option<Placement>,
    /// That piece's place in the blueprint's list, from 0. `None` for a footing.
    pub index: Option<usize>,
}

/// An error, and the piece that it is about.
pub(crate) struct Setback(pub Error, pub Option<Placement>);

impl<T: Into<Error>> From<T> for Setback {
    fn from(error: T) -> Self {
        Self(error.into(), None)
    }
}

impl Blueprint {
    /// The names that [`shipped`](Self::shipped) takes.
    pub const SHIPPED: &'static [&'static str] = &["house", "tower", "castle"];

    /// A blueprint that comes with the library, made of the built-in kinds. Fails for an unknown name.
    pub fn shipped(name: &str) -> Result<Self, Error> {
        match Self::SHIPPED.iter().position(|known| names::same(known, name)) {
            Some(index) => Ok([shipped::house, shipped::tower, shipped::castle][index]()),
            None => Err(names::unknown("blueprint", name, Self::SHIPPED.iter().copied())),
        }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many pieces it lists. Footings come on top.
    pub fn piece_count(&self) -> usize {
        self.parts.len()
    }

    /// Builds all of it or nothing, whatever the order of its pieces.
    ///
    /// Refused, for the first that applies to any piece, as `unloaded`, `taken` or `buried`; as `blocked` if no
    /// doorsteps can reach a ground-floor door; and as `weak`, `unsupported` or `too_heavy`.
    /// [`check`](Self::check) names the piece. Fails for a kind, a material or a mirror image that the world's catalogue
    /// lacks, and past the world's limits.
    pub fn place(&self, world: &mut World, site: &Site) -> Result<Built, Error> {
        self.raise(world, site).map_err(|Setback(error, _)| error)
    }

    /// What [`place`](Self::place) would build, or why not and because of which piece. It changes nothing, and fails as
    /// that does.
    pub fn check(&self, world: &World, site: &Site) -> Result<Result<Built, Objection>, Error> {
        self.judge(world, site, self.raise(&mut world.clone(), site))
    }

    /// Tells a refusal from bad input, and finds its piece in the list.
    pub(crate) fn judge(
        &self,
        world: &World,
        site: &Site,
        outcome: Result<Built, Setback>,
    ) -> Result<Result<Built, Objection>, Error> {
        let (why, piece) = match outcome {
            Ok(built) => return Ok(Ok(built)),
            Err(Setback(Error::Refused(why), piece)) => (why, piece),
            Err(Setback(error, _)) => return Err(error),
        };
        let lie = |it: &Placement| (it.kind, it.origin, it.turns);
        let index = piece.and_then(|piece| {
            let (_, listed) = self.lay_out(world, site).ok()?;
            // Of two that are alike, it is the second whose place is taken.
            listed.iter().rposition(|it| lie(&it.placement) == lie(&piece))
        });
        Ok(Err(Objection { why, piece, index }))
    }

    pub(crate) fn raise(&self, world: &mut World, site: &Site) -> Result<Built, Setback> {
        let (origin, pieces) = self.lay_out(world, site)?;
        world.add_or_nothing(|world| {
            let mut works = Works::new(world, site.owner, site.protected);
            (works.anchored, works.takes_time) = (site.anchored, site.takes_time);
            // What levelled the ground where a blueprint was captured may lie under the ground here.
            let buried = match (site.footings, site.z) {
                (false, _) => Buried::Refused,
                (true, Some(_)) => Buried::KeptBelow(origin.z),
                (true, None) => Buried::KeptBelow(origin.z + 1),
            };
            let mut build = || {
                works.lay(&pieces, buried)?;
                let mut entrances = Vec::new();
                if site.footings {
                    works.underpin(origin.z)?;
                    entrances = works.add_doorsteps(origin.z)?;
                }
                works.verdict()?;
                Ok(entrances)
            };
            let entrances = build().map_err(|error| Setback(error, works.culprit))?;
            let spot = |(name, spot): (&String, &Place)| {
                let (x, y) = site.turns.apply(if site.mirrored { -spot.x } else { spot.x }, spot.y);
                (name.clone(), Place::new(origin.x + x, origin.y + y, origin.z * HEIGHT_UNITS + spot.height))
            };
            Ok(Built { origin, pieces: works.ids, entrances, spots: self.spots.iter().map(spot).collect() })
        })
    }

    /// Where its origin and its own pieces come to lie at a site.
    pub(crate) fn lay_out(&self, world: &World, site: &Site) -> Result<(Voxel, Vec<Insertion>), Error> {
        let corner = Voxel::new(site.tile.x, site.tile.y, site.z.unwrap_or(0)).checked()?;
        let mut pieces = self.resolve(world.catalogue(), corner, site)?;
        let lift = if site.z.is_some() { 0 } else { ground_floor(world, &pieces)? };
        pieces.iter_mut().for_each(|piece| piece.placement.origin.z += lift);
        Ok((corner.offset(0, 0, lift), pieces))
    }

    /// Its pieces, mirrored and turned about an origin as a site says.
    pub(crate) fn resolve(
        &self,
        catalogue: &Catalogue,
        origin: Voxel,
        site: &Site,
    ) -> Result<Vec<Insertion>, Error> {
        let put = |mut piece: Insertion| {
            let Placement { origin: at, turns, .. } = &mut piece.placement;
            let (x, y) = site.turns.apply(at.x, at.y);
            (*at, *turns) = (origin.offset(x, y, at.z).checked()?, turns.then(site.turns));
            Ok(piece)
        };
        let mut cast = Cast::new(catalogue);
        let resolve = |(index, part): (usize, _)| {
            cast.list(part, site.mirrored).and_then(put).map_err(|cause| {
                let name = names::quoted(&self.name);
                Error::invalid(format_args!("blueprint {name}, piece {}: {cause}", index + 1))
            })
        };
        self.parts.iter().enumerate().map(resolve).collect()
    }
}

pub(crate) fn check_size(pieces: usize) -> Result<(), Error> {
    match pieces {
        0 => Err(Error::invalid("a blueprint needs at least one piece")),
        1..=MAX_BLUEPRINT_PIECES => Ok(()),
        _ => Err(Error::limit(format_args!(
            "{pieces} pieces are past a blueprint's limit of {MAX_BLUEPRINT_PIECES}"
        ))),
    }
}

/// The z at which the ground floor of pieces that are laid out round z = 0 clears the ground and any water.
fn ground_floor(world: &World, pieces: &[Insertion]) -> Result<i32, Error> {
    let columns = || {
        pieces.iter().flat_map(|Insertion { placement, .. }| {
            let (shape, origin) = (world.shapes.get(placement.kind, placement.turns), placement.origin);
            let tile = move |x, y| origin.tile().offset(x, y);
            shape.columns.iter().map(move |own| (tile(own.x, own.y), origin.z + own.spans[0].first()))
        })
    };
    let lowest = columns().map(|(_, z)| z).min().unwrap_or(0).max(0);
    let (mut highest, mut cursor) = (None, world.grid.cursor());
    for (tile, _) in columns().filter(|&(_, z)| z <= lowest) {
        let terrain = cursor.column(tile.checked()?);
        if !terrain.knows_its_top() {
            return Err(Refusal::Unloaded.into());
        }
        highest =
            highest.max(terrain.runs.iter().rfind(|run| run.matter != Matter::Air).map(|run| run.top()));
    }
    Ok((floor_above(highest.ok_or(Refusal::Unsupported)?) - lowest).clamp(-MAX_HEIGHT, MAX_HEIGHT))
}
