//! Writing a catalogue out: as a file that reads back the same, and as golden rows.

use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde_json::{Value, json};

use super::{BEARING, BLOCKS, VERSION};
use crate::pieces::{Band, Bearing, Catalogue, Cell, Kind, Material};
use crate::space::{Side, Turns, height_to_metres};

impl Catalogue {
    /// The catalogue as JSON that [`read`](Self::read) turns into one with the same fingerprint. It is of the
    /// oldest version that can say it all.
    ///
    /// ```
    /// use wallwalk_core::pieces::Catalogue;
    ///
    /// let server = Catalogue::builtin();
    /// let client = Catalogue::read("pieces.json", server.to_json().as_bytes())?;
    /// assert_eq!(client.fingerprint(), server.fingerprint());
    /// # Ok::<(), wallwalk_core::Error>(())
    /// ```
    pub fn to_json(&self) -> String {
        let is_newer = self.materials().iter().any(Material::has_newer_rules)
            || self.kinds().iter().any(|kind| !kind.plays.is_empty());
        let mut file = json!({ "version": if is_newer { VERSION } else { 1 } });
        file["materials"] = self.materials().iter().map(|it| material(it, self.materials())).collect();
        file["pieces"] = self.kinds().iter().map(|kind| piece(kind, self.materials())).collect();
        file.to_string()
    }

    /// The content of a golden cells file: for each kind's name, a row `[x, y, z, fill, edges]` for each of its
    /// [cells](Kind::cells), at 0 to 3 turns.
    pub fn cell_rows(&self) -> BTreeMap<&str, [Vec<[i32; 5]>; 4]> {
        self.kinds().iter().map(|kind| (&*kind.name, Turns::ALL.map(|turns| kind.cell_rows(turns)))).collect()
    }
}

fn material(material: &Material, materials: &[Material]) -> Value {
    let mut entry = json!({
        "name": material.name,
        "toughness": f64::from(material.toughness) / f64::from(Material::TOUGHNESS_UNITS),
        "vertical-loss": f64::from(material.vertical_loss) / 1000.0,
        "horizontal-loss": f64::from(material.horizontal_loss) / 1000.0,
        "min-stability": f64::from(material.min_stability) / 1000.0,
        "burn-rate": material.burn_rate,
    });
    let bearing = material.bearing.numbers().into_iter().zip(Bearing::usual(&material.name).numbers());
    let life = [("build-ticks", (material.build_ticks, 0)), ("decay", (material.decay, 0))];
    for (key, (value, default)) in BEARING.into_iter().zip(bearing).chain(life) {
        if value != default {
            entry[key] = value.into();
        }
    }
    if !material.upgrades.is_empty() {
        entry["upgrades"] = material.upgrades.iter().map(|id| &*materials[id.index()].name).collect();
    }
    entry
}

fn piece(kind: &Kind, materials: &[Material]) -> Value {
    let blocked = BLOCKS.iter().enumerate().filter(|(bit, _)| kind.blocks.bits() >> bit & 1 == 1);
    let mut piece = json!({
        "kind": kind.name,
        "material": materials[kind.material.index()].name,
        "hp": kind.hp,
        "light": kind.light,
        "door": kind.door,
    });
    piece["blocks"] = blocked.map(|(_, word)| *word).collect();
    if !kind.plays.is_empty() {
        piece["plays"] = json!(kind.plays);
    }
    piece["cells"] = kind.cells(Turns::default()).iter().flat_map(entries).collect();
    piece
}

/// One entry for a cell's fill or ladder, and one for each of its east and north walls.
/// West and south walls are the mirrors of those.
fn entries(cell: &Cell) -> impl Iterator<Item = Value> {
    let entry = |key: &str, value: Value| {
        let mut entry = json!({ "x": cell.offset.x, "y": cell.offset.y, "z": cell.offset.z });
        entry[key] = value;
        entry
    };
    let wall = |side: Side| {
        let band = cell.wall(side)?;
        let mut entry = entry("walls", json!([side]));
        if band != Band::WHOLE {
            entry["band"] = json!([metres(band.low), metres(band.high)]);
        }
        Some(entry)
    };
    let fill = (cell.fill > 0).then(|| entry("fill", metres(cell.fill).into()));
    let ladder = cell.ladder.then(|| entry("ladder", true.into()));
    [fill, ladder, wall(Side::East), wall(Side::North)].into_iter().flatten()
}

/// Three decimals are the fewest that round back to every height unit.
fn metres(units: u8) -> f64 {
    libm::round(height_to_metres(units.into()) * 1000.0) / 1000.0
}
