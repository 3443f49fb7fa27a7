//! The kinds and materials that a world is built from.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::{Kind, KindId, Material, MaterialId};
use crate::Error;
use crate::names;
use crate::space::Turns;

/// The kinds and materials that a world is built from. It never changes, and a clone shares its data.
///
/// ```
/// use wallwalk_core::pieces::Catalogue;
///
/// let catalogue = Catalogue::builtin();
/// let (wall, stone) = (catalogue.kind_id("LOW_WALL")?, catalogue.material_id("stone")?);
/// assert_eq!(catalogue.full_hp(wall, stone), 600);
///
/// let error = catalogue.kind_id("lader").unwrap_err();
/// assert_eq!(error.to_string(), "unknown kind `lader`: did you mean `ladder`?");
/// # Ok::<(), wallwalk_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Catalogue {
    kinds: Arc<[Kind]>,
    materials: Arc<[Material]>,
    /// Sorted by name, because bindings look a kind up at every placement.
    by_name: Arc<[KindId]>,
    fingerprint: u64,
    /// Whether any material decays, and whether any lists its upgrades.
    decays: bool,
    has_chains: bool,
}

impl Catalogue {
    /// The caller has checked the limits, the names and each kind's material.
    pub(crate) fn new(materials: Vec<Material>, kinds: Vec<Kind>) -> Self {
        let mut by_name: Vec<_> = (0..kinds.len() as u16).map(KindId::from_index).collect();
        by_name.sort_by(|a, b| names::compare(&kinds[a.index()].name, &kinds[b.index()].name));
        let fingerprint = fingerprint(&materials, &kinds);
        Self {
            decays: materials.iter().any(|material| material.decay > 0),
            has_chains: materials.iter().any(|material| !material.upgrades.is_empty()),
            kinds: kinds.into(),
            materials: materials.into(),
            by_name: by_name.into(),
            fingerprint,
        }
    }

    /// The id of a kind, in any letter case and with `-` and `_` alike. Fails, with the likely word, if unknown.
    pub fn kind_id(&self, name: &str) -> Result<KindId, Error> {
        match self.by_name.binary_search_by(|id| names::compare(&self.kinds[id.index()].name, name)) {
            Ok(found) => Ok(self.by_name[found]),
            Err(_) => Err(names::unknown("kind", name, self.kinds.iter().map(|kind| kind.name.as_str()))),
        }
    }

    /// The id of a material, matched as kinds are. Fails, with the likely word, if unknown.
    pub fn material_id(&self, name: &str) -> Result<MaterialId, Error> {
        find_material(&self.materials, name)
    }

    /// A kind. Fails if the id is past the end of this catalogue.
    #[inline]
    pub fn kind(&self, id: KindId) -> Result<&Kind, Error> {
        self.kinds.get(id.index()).ok_or_else(|| no_such("kind", id.index(), self.kinds.len()))
    }

    /// A material. Fails if the id is past the end of this catalogue.
    #[inline]
    pub fn material(&self, id: MaterialId) -> Result<&Material, Error> {
        self.materials.get(id.index()).ok_or_else(|| no_such("material", id.index(), self.materials.len()))
    }

    /// Every kind, in the order of its id, which is the order of the file.
    #[inline]
    pub fn kinds(&self) -> &[Kind] {
        &self.kinds
    }

    /// Every material, in the order of its id, which is the order of the file.
    #[inline]
    pub fn materials(&self) -> &[Material] {
        &self.materials
    }

    /// A number that two catalogues share when their ids, names and rules agree, however they were written.
    ///
    /// It is the same on every target. It detects a mistake, not a forgery.
    pub const fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// The kind's HP times the material's toughness, rounded, and at least 1. An unknown id gives 1.
    pub fn full_hp(&self, kind: KindId, material: MaterialId) -> u32 {
        let hp = self.kinds.get(kind.index()).map_or(0, |kind| kind.hp);
        let toughness = self.materials.get(material.index()).map_or(0, |material| material.toughness);
        let units = u64::from(Material::TOUGHNESS_UNITS);
        ((u64::from(hp) * u64::from(toughness) + units / 2) / units).max(1) as u32
    }

    /// The most HP that a piece has while it has so many ticks left to rise: from a tenth of its full HP up to all.
    pub fn site_hp(&self, kind: KindId, material: MaterialId, ticks_left: u32) -> u32 {
        let full = self.full_hp(kind, material);
        if ticks_left == 0 {
            return full;
        }
        let ticks = self.materials.get(material.index()).map_or(0, |material| material.build_ticks);
        let to_come = u64::from(full - full.div_ceil(10)) * u64::from(ticks_left.min(ticks));
        full - (to_come / u64::from(ticks.max(1))) as u32
    }

    /// Whether a piece of one material may be upgraded to another.
    pub fn may_upgrade(&self, from: MaterialId, to: MaterialId) -> bool {
        !self.has_chains || self.material(from).is_ok_and(|from| from.upgrades.contains(&to))
    }

    #[inline]
    pub(crate) fn decays(&self) -> bool {
        self.decays
    }

    /// The kind that says that it plays a built-in one's part.
    pub(crate) fn player_of(&self, part: &str) -> Option<KindId> {
        let plays = |kind: &Kind| kind.plays.iter().any(|played| names::same(played, part));
        self.kinds.iter().position(plays).map(|index| KindId::from_index(index as u16))
    }
}

pub(crate) fn find_material(materials: &[Material], name: &str) -> Result<MaterialId, Error> {
    let all = || materials.iter().map(|material| material.name.as_str());
    match all().position(|known| names::same(known, name)) {
        Some(index) => Ok(MaterialId::from_index(index as u16)),
        None => Err(names::unknown("material", name, all())),
    }
}

#[cold]
fn no_such(what: &str, index: usize, count: usize) -> Error {
    Error::invalid(format_args!("there is no {what} number {index}: the catalogue has {count}"))
}

/// Saves and handshakes carry this number, so what goes into it and in which order must not change.
fn fingerprint(materials: &[Material], kinds: &[Kind]) -> u64 {
    let mut hash = Fnv(0xcbf2_9ce4_8422_2325);
    hash.add([materials.len() as u32, kinds.len() as u32]);
    for material in materials {
        hash.name(&material.name);
        hash.add([material.toughness, material.burn_rate]);
        hash.add([material.vertical_loss, material.horizontal_loss, material.min_stability].map(u32::from));
    }
    for kind in kinds {
        let cells = kind.cells(Turns::default());
        hash.name(&kind.name);
        hash.add([kind.material.index() as u32, kind.hp, cells.len() as u32]);
        hash.add([kind.light.into(), kind.door.into(), kind.blocks.bits().into()]);
        for cell in cells {
            hash.add([cell.offset.x, cell.offset.y, cell.offset.z].map(i32::cast_unsigned));
            hash.add([cell.fill.into(), cell.ladder.into()]);
            hash.add(
                cell.walls.map(|wall| wall.map_or(0, |band| u32::from(band.low) << 8 | u32::from(band.high))),
            );
        }
    }
    // What version 1 of the format cannot say counts only where it is said.
    for (index, material) in (0..).zip(materials).filter(|(_, material)| material.has_newer_rules()) {
        hash.add([index, material.build_ticks, material.decay, material.upgrades.len() as u32]);
        hash.add(material.bearing.numbers());
        hash.add(material.upgrades.iter().map(|id| id.index() as u32));
    }
    for (index, kind) in (0..).zip(kinds) {
        for part in &kind.plays {
            hash.add([index]);
            hash.name(part);
        }
    }
    hash.0
}

/// 64-bit FNV-1a over little-endian words.
struct Fnv(u64);

impl Fnv {
    fn add(&mut self, words: impl IntoIterator<Item = u32>) {
        for byte in words.into_iter().flat_map(u32::to_le_bytes) {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        }
    }

    fn name(&mut self, name: &str) {
        self.add(names::folded(name).map(u32::from).chain([u32::MAX]));
    }
}
