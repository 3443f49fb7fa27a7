//! Reading a catalogue file: its version, materials and kinds.

mod cells;
mod write;

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::HashSet;

use self::cells::Totals;
use crate::Error;
use crate::files::{Fault, Field, read_fields};
use crate::names;
use crate::pieces::limits::{
    MAX_BUILD_TICKS, MAX_HP, MAX_KINDS, MAX_MATERIALS, MAX_STRENGTH, MAX_TOUGHNESS, MAX_WEIGHT,
};
use crate::pieces::{Bearing, Blocks, Catalogue, Kind, Material, builtin, find_material};
use crate::space::Turns;

/// The newest version of the format.
pub(super) const VERSION: u32 = 2;
/// The keys of a [`Bearing`], in the order of its numbers.
pub(super) const BEARING: [&str; 4] = ["weight", "down-strength", "side-strength", "hang-strength"];
/// The words of `blocks`, in the order of their bits.
pub(super) const BLOCKS: [&str; 3] = ["movement", "sight", "water"];

impl Catalogue {
    /// Reads a catalogue from JSON, or with the `files` feature from YAML. `name` is the file's, for errors.
    ///
    /// Fails, with the name, the line and where one is near the likely word, for anything that
    /// [`files::read`](crate::files::read) refuses, an unknown key or word, a value out of range, a kind that is
    /// empty or contradicts itself, a name given twice, a newer `version`, and past the [`limits`](super::limits).
    ///
    /// ```
    /// use wallwalk_core::pieces::Catalogue;
    ///
    /// let file = br#"{"pieces": [{"kind": "plank", "cells": [{"x": [0, 2], "fill": 0.25}]}]}"#;
    /// assert!(Catalogue::read("mine.json", file)?.kinds()[0].is_slab());
    ///
    /// let file = br#"{"pieces": [{"kind": "plank", "cells": [{"fil": 0.25}]}]}"#;
    /// assert_eq!(
    ///     Catalogue::read("mine.json", file).unwrap_err().to_string(),
    ///     "mine.json, line 1: kind `plank`: unknown key `fil`: did you mean `fill`?"
    /// );
    /// # Ok::<(), wallwalk_core::Error>(())
    /// ```
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        read_fields(name, bytes, ("catalogue", VERSION), catalogue)
    }
}

fn catalogue(root: Field) -> Result<Catalogue, Fault> {
    let [_, listed, pieces] = root.map("a catalogue", ["version", "materials", "pieces"])?;
    let mut materials = named_list(listed, ("material", "name"), MAX_MATERIALS, material)?;
    for (index, entry) in listed.items().enumerate() {
        let names = entry.peek("upgrades").into_iter().flat_map(Field::items);
        let find = |name: Field| find_material(&materials, &name.name()?).map_err(|cause| name.blame(cause));
        let upgrades: BTreeSet<_> = names.map(find).collect::<Result<_, _>>()?;
        materials[index].upgrades.extend(upgrades);
    }
    if materials.is_empty() {
        materials.push(builtin::wood());
    }
    let (mut totals, mut played) = (Totals::default(), BTreeSet::new());
    let kinds = named_list(pieces, ("kind", "kind"), MAX_KINDS, |entry| {
        kind(entry, &materials, &mut totals, &mut played)
    })?;
    if kinds.is_empty() {
        return Err(pieces.fault("the catalogue is empty: `pieces` must list at least one kind"));
    }
    Ok(Catalogue::new(materials, kinds))
}

/// Reads entries that each have a different name under `key`, and says in an error which entry is wrong.
fn named_list<T>(
    list: Field,
    (what, key): (&str, &'static str),
    limit: usize,
    mut read: impl FnMut(Field) -> Result<T, Fault>,
) -> Result<Vec<T>, Fault> {
    if list.is_map() && list.peek(key).is_none() {
        return Err(list.expected(format_args!("a list whose entries each have a `{key}`")));
    }
    let count = list.items().len();
    if count > limit {
        return Err(list.blame(Error::limit(format_args!("there are {count} {what}s: the limit is {limit}"))));
    }
    let mut seen = HashSet::new();
    let read_entry = |entry: Field| {
        let Some(name) = entry.peek(key).and_then(|name| name.name().ok()) else { return read(entry) };
        let label = format!("{what} {}", names::quoted(&name));
        if !seen.insert(names::folded(&name).collect::<String>()) {
            let alike = "names match in any letter case, with `-` and `_` alike";
            return Err(entry.fault(format_args!("the {label} is given twice ({alike})")));
        }
        read(entry).map_err(|Fault { at, cause }| match cause {
            Error::Limit(cause) => Fault { at, cause: Error::limit(format_args!("{label}: {cause}")) },
            cause => Fault { at, cause: Error::format(format_args!("{label}: {cause}")) },
        })
    };
    list.items().map(read_entry).collect()
}

fn material(entry: Field) -> Result<Material, Fault> {
    let keys = [
        "name",
        "toughness",
        "vertical-loss",
        "horizontal-loss",
        "min-stability",
        "burn-rate",
        "build-ticks",
        "decay",
        "upgrades",
        BEARING[0],
        BEARING[1],
        BEARING[2],
        BEARING[3],
    ];
    let [
        name,
        toughness,
        vertical,
        horizontal,
        minimum,
        burn_rate,
        build_ticks,
        decay,
        _,
        weight,
        down,
        side,
        hang,
    ] = entry.map("a material", keys)?;
    let (name, strength) = (name.name()?, |field| whole(field, 0, MAX_STRENGTH));
    let usual = Bearing::usual(&name);
    let thousandths = |field: Field| field.scaled(1, 1000).map(|units| units as u16);
    let units = Material::TOUGHNESS_UNITS;
    Ok(Material {
        name: name.into(),
        toughness: match toughness.or(units, |field| field.scaled(MAX_TOUGHNESS, units))? {
            0 => return Err(toughness.expected("at least 0.000001")),
            toughness => toughness,
        },
        vertical_loss: thousandths(vertical)?,
        horizontal_loss: thousandths(horizontal)?,
        min_stability: thousandths(minimum)?,
        burn_rate: burn_rate.or(0, |field| whole(field, 0, MAX_HP))?,
        bearing: Bearing {
            weight: weight.or(usual.weight, |field| whole(field, 1, MAX_WEIGHT))?,
            down_strength: down.or(usual.down_strength, strength)?,
            side_strength: side.or(usual.side_strength, strength)?,
            hang_strength: hang.or(usual.hang_strength, strength)?,
        },
        build_ticks: build_ticks.or(0, |field| whole(field, 0, MAX_BUILD_TICKS))?,
        decay: decay.or(0, |field| whole(field, 0, MAX_HP))?,
        // They may name later materials.
        upgrades: Vec::new(),
    })
}

fn kind(
    entry: Field,
    materials: &[Material],
    totals: &mut Totals,
    played: &mut BTreeSet<String>,
) -> Result<Kind, Fault> {
    let [name, material, hp, light, door, blocks, plays, cells] =
        entry.map("a piece", ["kind", "material", "hp", "light", "door", "blocks", "plays", "cells"])?;
    let name = name.name()?;
    let material = match material.given() {
        Some(field) => find_material(materials, &field.name()?).map_err(|cause| field.blame(cause))?,
        None => find_material(materials, "wood").map_err(|_| {
            material.fault("`material` is missing, and the default, wood, is not in `materials`")
        })?,
    };
    let mut kind = Kind::new(&name, material, &cells::read(cells, totals)?);
    kind.hp = hp.or(Kind::DEFAULT_HP, |field| whole(field, 1, MAX_HP))?;
    kind.light = light.flag()?;
    kind.door = door.flag()?;
    kind.blocks = blocks.or(Blocks::all(), |list| {
        let bit = |word: Field| word.choice("thing to block", &BLOCKS).map(|index| 1 << index);
        list.items().map(|word| bit(word).map(Blocks::from_bits_truncate)).collect()
    })?;
    if kind.door && !kind.is_slab() && kind.cells(Turns::default()).iter().all(|cell| cell.edges() == 0) {
        return Err(door.fault("a `door` must have walls, or be a slab: one layer with one fill below 1"));
    }
    kind.plays = plays.items().map(|part| part_played(part, &kind, played)).collect::<Result<_, _>>()?;
    kind.plays.sort_unstable();
    Ok(kind)
}

/// The name of the built-in kind that a field names, if this kind may play its part.
fn part_played(field: Field, kind: &Kind, played: &mut BTreeSet<String>) -> Result<String, Fault> {
    let builtin = builtin::catalogue();
    let part = builtin
        .kind_id(&field.name()?)
        .and_then(|id| builtin.kind(id))
        .map_err(|cause| field.blame(cause))?;
    let name = &part.name;
    if kind.likeness_to(part, Turns::default()).is_none() {
        let opens = if part.door { "be a `door`" } else { "be no `door`" };
        return Err(field.fault(format_args!(
            "to play `{name}` it must have the cells of that built-in kind, at any turn and origin, and {opens}"
        )));
    } else if !played.insert(name.clone()) {
        return Err(field.fault(format_args!("the part of `{name}` is given twice")));
    }
    Ok(name.clone())
}

fn whole(field: Field, least: i32, most: u32) -> Result<u32, Fault> {
    field.whole(least, most.cast_signed()).map(i32::cast_unsigned)
}
