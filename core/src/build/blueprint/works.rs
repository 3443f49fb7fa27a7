//! Putting many pieces into a world in any order, and judging them together.

use alloc::vec::Vec;

use super::Cast;
use super::sketch::{STONE, Sketch};
use crate::overlay::Record;
use crate::support::Support;
use crate::{Access, Error, Insertion, PieceId, Place, Placement, Refusal, World};

/// What becomes of a piece that terrain covers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Buried {
    Refused,
    /// Built all the same if its origin is below this z, and refused otherwise.
    KeptBelow(i32),
    LeftOut,
}

/// One building going up. The caller runs it inside `add_or_nothing`.
pub(crate) struct Works<'a> {
    pub world: &'a mut World,
    owner: Option<u64>,
    protected: bool,
    pub anchored: bool,
    /// Whether the pieces are sites at first, if their materials take time.
    pub takes_time: bool,
    /// The pieces laid so far.
    pub ids: Vec<PieceId>,
    /// The piece that the last refusal was about.
    pub culprit: Option<Placement>,
}

impl<'a> Works<'a> {
    pub(crate) fn new(world: &'a mut World, owner: Option<u64>, protected: bool) -> Self {
        Self { world, owner, protected, anchored: false, takes_time: false, ids: Vec::new(), culprit: None }
    }

    pub(super) fn blame<E>(&mut self, piece: Placement, cause: E) -> E {
        self.culprit = Some(piece);
        cause
    }

    /// Puts pieces in, whether they stand or not. Refused as `unloaded`, `taken` or `buried`.
    pub(crate) fn lay(&mut self, pieces: &[Insertion], buried: Buried) -> Result<(), Error> {
        let (mut kept, mut first_buried) = (Vec::with_capacity(pieces.len()), None);
        let is_scaffolded =
            self.takes_time && self.world.catalogue().materials().iter().any(|it| it.build_ticks > 0);
        for &(mut piece) in pieces {
            let (shape, origin) =
                (self.world.shapes.get(piece.placement.kind, piece.placement.turns), piece.placement.origin);
            shape.bounds(origin).checked()?;
            let support = self.world.support();
            if !support.is_loaded(shape, origin)
                || self.world.is_in_doubt(shape, origin, support.meets_ground(shape, origin, |_| true))
            {
                return Err(self.blame(piece.placement, Refusal::Unloaded.into()));
            }
            if self.world.is_buried(shape, origin) {
                match buried {
                    Buried::LeftOut => continue,
                    Buried::KeptBelow(z) if origin.z < z => {}
                    _ => first_buried = first_buried.or(Some(piece.placement)),
                }
            }
            (piece.placement.owner, piece.placement.protected) = (self.owner, self.protected);
            piece.placement.anchored = self.anchored;
            if is_scaffolded {
                let catalogue = self.world.catalogue();
                let material =
                    piece.placement.material.unwrap_or(catalogue.kind(piece.placement.kind)?.material);
                (piece.ticks_left, piece.scaffolded) = (catalogue.material(material)?.build_ticks, true);
            }
            if self.owner.is_none() {
                piece.door.access = Access::Public;
            }
            kept.push(piece);
        }
        for piece in &kept {
            // Not settled yet: half a building would be doomed, and told of.
            let record =
                self.world.vet_insertion(piece).map_err(|cause| self.blame(piece.placement, cause))?;
            self.world.add(record);
            self.ids.push(record.id);
        }
        first_buried.map_or(Ok(()), |piece| Err(self.blame(piece, Refusal::Buried.into())))
    }

    /// Puts in a sketch that is drawn in the world's coordinates, without what terrain covers.
    pub(crate) fn draw(&mut self, sketch: &Sketch) -> Result<(), Error> {
        let (mut cast, mut pieces) =
            (Cast::new(self.world.catalogue()), Vec::with_capacity(sketch.parts.len()));
        sketch.parts.iter().try_for_each(|part| cast.draw(part, &mut pieces))?;
        self.lay(&pieces, Buried::LeftOut)
    }

    /// [`draw`](Self::draw) for footings, which a catalogue with no stone makes of each kind's own material.
    pub(super) fn draw_footings(&mut self, mut sketch: Sketch) -> Result<(), Error> {
        if self.world.catalogue().material_id(STONE).is_err() {
            sketch.parts.iter_mut().for_each(|part| part.material = None);
        }
        self.draw(&sketch).map_err(|error| match error {
            Error::Invalid(cause) => Error::invalid(format_args!("the footings cannot be built: {cause}")),
            other => other,
        })
    }

    /// The records of the pieces laid so far.
    pub(crate) fn records(&self) -> impl Iterator<Item = &Record> {
        let records = &self.world.records;
        self.ids.iter().filter_map(|&id| records.find(id)).map(|slot| records.get(slot))
    }

    /// Whether a place is the top of a piece that has been laid.
    pub(super) fn has_laid(&self, place: Place) -> bool {
        let (records, first) = (&self.world.records, self.records().next().map(|record| record.serial));
        let mut tops = self
            .world
            .grid
            .cells(place.tile())
            .iter()
            .filter(|span| span.is_filled() && span.top() == place.height);
        tops.any(|span| first.is_some_and(|first| records.get(span.slot()).serial >= first))
    }

    /// Settles, and refuses as `weak`, `unsupported` or `too_heavy` unless every piece stands.
    pub(crate) fn verdict(&mut self) -> Result<(), Refusal> {
        self.world.settle_now();
        self.world.predict_stabilities(&self.ids);
        let world = &*self.world;
        let is_held = |record: &&Record| {
            let mut touches = Vec::new();
            world.support().touching(world.shapes.of(record), record.origin, None, &mut touches);
            touches.iter().any(|touch| Support::may_hold(world.records.get(touch.slot), record))
        };
        let doomed = || self.records().filter(|record| record.stability == 0);
        let overloaded = || {
            let mut slots = self.ids.iter().filter_map(|&id| world.records.find(id));
            slots.find_map(|slot| {
                Some((world.records.get(slot), World::load_verdict(&world.records, slot).err()?))
            })
        };
        let weak = doomed().find(is_held).map(|record| (record, Refusal::Weak));
        let fault = weak.or_else(|| doomed().next().map(|record| (record, Refusal::Unsupported)));
        let Some((record, why)) = fault.or_else(|| world.settings.load.then(overloaded)?) else {
            return Ok(());
        };
        let piece = Placement::from(&record.piece(world.catalogue()));
        Err(self.blame(piece, why))
    }
}
