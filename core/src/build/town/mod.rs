//! Towns: a table of buildings turned into ordinary pieces.

mod interior;
mod plot;
mod shell;
mod streets;
pub(crate) mod table;

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Display};

use plot::Plot;
use shell::Materials;
use streets::Streets;
pub use table::{BuildingsTable, MAX_BUILDING_LENGTH, MAX_BUILDINGS, MAX_STOREYS, MAX_TOWN_AREA};

use crate::{Error, PieceId, Place, Tile, World};

/// How far a floor is raised for a door to meet the ground, in metres.
const MOST_RAISED: i32 = 3;

/// How a town is built.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TownOptions {
    /// Its pieces take no damage, and players may not remove them.
    pub protected: bool,
    /// The owner of every piece. Doors are public all the same.
    pub owner: Option<u64>,
    /// The material for a word of the `wall` and `roof` columns, and for `floor`: upper floors, stairs and doors.
    ///
    /// By default `timber`, `plaster` and `floor` are wood, `tile` is stone, and any other word names a material.
    pub materials: BTreeMap<String, String>,
}

/// A town that stands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Town {
    /// How many pieces were built.
    pub pieces: usize,
    /// One for each row of the table.
    pub buildings: Vec<Result<Building, Unbuilt>>,
}

/// One building of a town.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Building {
    /// The ground at the foot of its doorsteps.
    pub street: Place,
    /// A place near the middle of each storey, rising.
    pub storeys: Vec<Place>,
    /// Its door.
    pub door: PieceId,
    /// Its pieces. A shared wall belongs to the earlier building.
    pub pieces: Vec<PieceId>,
    /// The tiles that it covers, sorted.
    pub tiles: Vec<Tile>,
}

/// Why a row of the table became no building.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Unbuilt {
    /// Some of the ground under it or beside its walls is not loaded.
    Unloaded,
    /// Pieces already stand on its ground.
    Taken,
    /// It covers fewer than four connected tiles.
    TooSmall,
    /// Earlier rows leave it fewer than four connected tiles.
    Overlapped,
    /// Terrain leaves no room on one of its storeys.
    Buried,
    /// No spot on its walls can be reached from open ground.
    NoStreet,
    /// Its materials cannot carry it, even with pillars.
    Weak,
}

impl Unbuilt {
    /// The word that scenarios and bindings use, such as `no_street`.
    pub const fn name(self) -> &'static str {
        self.words().0
    }

    /// The reason as a phrase to show a level's author.
    pub const fn explain(self) -> &'static str {
        self.words().1
    }

    const fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Unloaded => ("unloaded", "some of its ground is not loaded"),
            Self::Taken => ("taken", "pieces already stand on its ground"),
            Self::TooSmall => ("too_small", "it covers fewer than four connected tiles"),
            Self::Overlapped => ("overlapped", "earlier rows leave it fewer than four connected tiles"),
            Self::Buried => ("buried", "terrain leaves no room on one of its storeys"),
            Self::NoStreet => ("no_street", "no spot on its walls can be reached from open ground"),
            Self::Weak => ("weak", "its materials cannot carry it, even with pillars"),
        }
    }
}

impl Display for Unbuilt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name(), self.explain())
    }
}

/// Why the work on a building stopped: a reason for its row, or an error for the whole town.
enum Stop {
    Unbuilt(Unbuilt),
    Failed(Error),
}

impl From<Unbuilt> for Stop {
    fn from(why: Unbuilt) -> Self {
        Self::Unbuilt(why)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        match error.refusal() {
            Some(crate::Refusal::Unloaded) => Unbuilt::Unloaded.into(),
            Some(_) => Unbuilt::Taken.into(),
            None => Self::Failed(error),
        }
    }
}

impl Town {
    /// Builds every row that can be built, each all or nothing. The same table on the same ground gives the same
    /// pieces on every target.
    ///
    /// Fails, changing nothing, for a word that names no material, for a catalogue in which nothing plays a part,
    /// and past the world's limits.
    ///
    /// ```
    /// # #[cfg(feature = "csv")] {
    /// use wallwalk_core::build::{BuildingsTable, Town, TownOptions};
    /// # use wallwalk_core::{Catalogue, TerrainBox, Tile, World};
    /// # let mut world = World::new(Catalogue::builtin());
    /// # world.load(&TerrainBox::flat(Tile::new(-32, -32), Tile::new(31, 31), 255)?)?;
    ///
    /// let table = "x,y,floor_z,length,width,bearing_deg,storeys,wall,roof,door_dx,door_dy\n\
    ///              0,0,1,12,8,30,2,timber,thatch,0,-1";
    /// let table = BuildingsTable::read("town.csv", table.as_bytes())?;
    /// let town = Town::build(&mut world, &table, &TownOptions::default())?;
    /// assert_eq!(town.buildings[0].as_ref().map(|inn| inn.storeys.len()), Ok(2));
    /// # }
    /// # Ok::<(), wallwalk_core::Error>(())
    /// ```
    pub fn build(world: &mut World, table: &BuildingsTable, options: &TownOptions) -> Result<Self, Error> {
        shell::check_kinds(world.catalogue())?;
        let materials = table.rows.iter().map(|row| {
            Materials::of(row, options, world.catalogue()).map_err(|cause| table.error(row.number, cause))
        });
        let materials = materials.collect::<Result<Vec<_>, _>>()?;
        // Every plot is known before the first door is chosen, so that none opens on a later building.
        let mut streets = Streets::new(world.clone());
        let plots: Vec<_> = table.rows.iter().map(|row| Plot::claim(row, world, &mut streets)).collect();

        world.all_or_nothing(|world| {
            let (before, mut buildings) = (world.piece_count(), Vec::with_capacity(plots.len()));
            for (plot, materials) in plots.into_iter().zip(&materials) {
                let built = plot
                    .map_err(Stop::from)
                    .and_then(|plot| build(world, plot, materials, options, &mut streets));
                buildings.push(match built {
                    Ok(building) => Ok(building),
                    Err(Stop::Unbuilt(why)) => Err(why),
                    Err(Stop::Failed(error)) => return Err(error),
                });
            }
            Ok(Self { pieces: world.piece_count() - before, buildings })
        })
    }
}

fn build(
    world: &mut World,
    mut plot: Plot<'_>,
    materials: &Materials,
    options: &TownOptions,
    streets: &mut Streets,
) -> Result<Building, Stop> {
    let mut why = Unbuilt::NoStreet;
    for _ in 0..=MOST_RAISED {
        let hall = interior::hall(world, &plot);
        if let Some(entrance) = streets.entrance(world, &plot, &hall) {
            match interior::Interior::plan(world, &plot, hall, entrance.tile) {
                Some(interior) => {
                    let design =
                        shell::Design { plot: &plot, entrance: &entrance, interior, materials, options };
                    let building = design.build(world, streets)?;
                    streets.keep(entrance);
                    return Ok(building);
                }
                None => why = Unbuilt::Buried,
            }
        } else if hall.is_empty() {
            why = Unbuilt::Buried;
        }
        plot.z += 1;
    }
    Err(why.into())
}
