//! Which of a catalogue's kinds a part comes to: its own, one that plays it, smaller ones, or a mirror image.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use super::sketch::Part;
use crate::pieces::{Kind, Likeness, builtin};
use crate::{Catalogue, Error, Insertion, KindId, Placement, Turns, Voxel, VoxelBox, names};

/// What is drawn in place of a built-in kind that nothing plays: the kind of each of its rows, at each origin in a box.
const STAND_INS: [(&str, &str, [i32; 3], [i32; 3]); 13] = [
    ("wall", "narrow-wall", [0, 0, 0], [0, 1, 0]),
    ("narrow-wall", "parapet", [0, 0, 0], [0, 0, 2]),
    ("low-wall", "parapet", [0, 0, 0], [0, 1, 1]),
    ("fence", "parapet", [0, 0, 0], [0, 1, 0]),
    ("window", "wall", [0, 0, 0], [0, 0, 0]),
    ("narrow-window", "narrow-wall", [0, 0, 0], [0, 0, 0]),
    ("floor", "tile", [0, 0, 0], [1, 1, 0]),
    ("roof", "floor", [0, 0, 0], [0, 0, 0]),
    ("small-roof", "tile", [0, 0, 0], [0, 0, 0]),
    ("pillar", "block", [0, 0, 0], [0, 0, 2]),
    ("foundation", "block", [0, 0, -2], [1, 1, -1]),
    ("steps", "tile", [0, 0, 0], [0, 0, 0]),
    ("steps", "block", [1, 0, 0], [1, 0, 0]),
];

/// A kind, and how it lies from the origin of what it stands for.
type Actor = (KindId, Likeness);

/// Remembers what it has found, since a list has the same few kinds many times.
pub(crate) struct Cast<'a> {
    catalogue: &'a Catalogue,
    drawn: BTreeMap<(&'a str, u8), Vec<Actor>>,
    listed: BTreeMap<(&'a str, u8), Actor>,
}

impl<'a> Cast<'a> {
    pub(crate) fn new(catalogue: &'a Catalogue) -> Self {
        Self { catalogue, drawn: BTreeMap::new(), listed: BTreeMap::new() }
    }

    /// Appends the pieces for a part of a footing or a town.
    pub(crate) fn draw(&mut self, part: &'a Part, out: &mut Vec<Insertion>) -> Result<(), Error> {
        let key = (&*part.kind, part.turns.count());
        if !self.drawn.contains_key(&key) {
            self.drawn.insert(key, self.actors(&part.kind, part.turns, false)?);
        }
        for &actor in &self.drawn[&key] {
            out.push(self.piece(part, part.at, actor)?);
        }
        Ok(())
    }

    /// Fails unless the catalogue can make a built-in kind in its very shape.
    pub(crate) fn check(&self, part: &str) -> Result<(), Error> {
        self.actors(part, Turns::default(), true).map(drop)
    }

    /// The one piece for a part of a blueprint. Either all that a cast is asked for are `mirrored`, or none.
    pub(crate) fn list(&mut self, part: &'a Part, mirrored: bool) -> Result<Insertion, Error> {
        let key = (&*part.kind, part.turns.count());
        if !self.listed.contains_key(&key) {
            let own = match self.catalogue.kind_id(&part.kind) {
                Ok(kind) => (kind, Likeness { turns: part.turns, shift: Voxel::default() }),
                Err(unknown) => self
                    .catalogue
                    .player_of(&part.kind)
                    .and_then(|it| self.like(it, &part.kind, part.turns))
                    .ok_or(unknown)?,
            };
            self.listed.insert(key, if mirrored { self.mirror_image(own)? } else { own });
        }
        let at = part.at.checked()?;
        self.piece(part, if mirrored { Voxel { x: -at.x, ..at } } else { at }, self.listed[&key])
    }

    fn piece(
        &self,
        part: &Part,
        at: Voxel,
        (kind, Likeness { turns, shift }): Actor,
    ) -> Result<Insertion, Error> {
        let material = part.material.as_deref().map(|name| self.catalogue.material_id(name)).transpose()?;
        let placement =
            Placement { turns, material, ..Placement::new(kind, at.offset(shift.x, shift.y, shift.z)) };
        Ok(Insertion { door: part.door, ..placement.into() })
    }

    /// How a kind takes up the cells of a built-in one.
    fn like(&self, kind: KindId, part: &str, turns: Turns) -> Option<Actor> {
        let part = builtin::catalogue().kind(builtin::catalogue().kind_id(part).ok()?).ok()?;
        Some((kind, self.catalogue.kinds()[kind.index()].likeness_to(part, turns)?))
    }

    /// Unless it must be `exact`, a kind of the part's own name is taken whatever its shape.
    fn actors(&self, part: &str, turns: Turns, exact: bool) -> Result<Vec<Actor>, Error> {
        let lacking = || {
            Error::invalid(format_args!(
                "the catalogue needs the kind `{part}` in its built-in shape, or a kind that `plays` it"
            ))
        };
        if let Some(kind) = self.catalogue.player_of(part).or(self.catalogue.kind_id(part).ok()) {
            let as_it_is = (!exact).then_some((kind, Likeness { turns, shift: Voxel::default() }));
            return Ok(vec![self.like(kind, part, turns).or(as_it_is).ok_or_else(lacking)?]);
        }
        let mut all = Vec::new();
        for &(_, other, from, to) in STAND_INS.iter().filter(|it| it.0 == part) {
            let actors = self.actors(other, turns, exact)?;
            for tile in VoxelBox::new(from.into(), to.into()).tiles() {
                let (x, y) = turns.apply(tile.x, tile.y);
                for z in from[2]..=to[2] {
                    let moved =
                        |&(kind, it): &Actor| (kind, Likeness { shift: it.shift.offset(x, y, z), ..it });
                    all.extend(actors.iter().map(moved));
                }
            }
        }
        if all.is_empty() { Err(lacking()) } else { Ok(all) }
    }

    /// The kind itself if it is symmetric, and otherwise the first that is its other hand.
    fn mirror_image(&self, (id, Likeness { turns, shift }): Actor) -> Result<Actor, Error> {
        let kinds = self.catalogue.kinds();
        let (own, rules) =
            (&kinds[id.index()], |kind: &Kind| (kind.door, kind.light, kind.blocks, kind.material));
        // What faced east faces west, and what faced north or south still does.
        let (image, wished) = (own.mirror_image(turns), Turns::new(2 - i32::from(turns.count())));
        let others = (0..kinds.len() as u16).map(KindId::from_index);
        let found = [id]
            .into_iter()
            .chain(others)
            .filter(|it| rules(&kinds[it.index()]) == rules(own))
            .find_map(|it| {
                let likeness = kinds[it.index()].likeness(&image, wished)?;
                Some((it, Likeness { shift: likeness.shift.offset(-shift.x, shift.y, shift.z), ..likeness }))
            });
        found.ok_or_else(|| {
            Error::invalid(format_args!(
                "the catalogue has no mirror image of the kind {}",
                names::quoted(&own.name)
            ))
        })
    }
}
