//! Putting many pieces into a world in any order, and judging them together.

use alloc::vec::Vec;

use super::sketch::{STONE, Sketch};
use crate::overlay::Record;
use crate::support::Support;
use crate::{Access, Error, Insertion, PieceId, Place, Refusal, Turns, Voxel, World};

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
    /// The pieces laid so far.
    pub ids: Vec<PieceId>,
}

impl<'a> Works<'a> {
    pub(crate) fn new(world: &'a mut World, owner: Option<u64>, protected: bool) -> Self {
        Self { world, owner, protected, ids: Vec::new() }
    }

    /// Puts pieces in, whether they stand or not. Refused as `unloaded`, `taken` or `buried`.
    pub(crate) fn lay(&mut self, pieces: &[Insertion], buried: Buried) -> Result<(), Error> {
        let (mut kept, mut is_refused) = (Vec::with_capacity(pieces.len()), false);
        for &(mut piece) in pieces {
            let (shape, origin) =
                (self.world.shapes.get(piece.placement.kind, piece.placement.turns), piece.placement.origin);
            shape.bounds(origin).checked()?;
            let support = self.world.support();
            if !support.is_loaded(shape, origin)
                || self.world.is_in_doubt(shape, origin, support.meets_ground(shape, origin, |_| true))
            {
                return Err(Refusal::Unloaded.into());
            }
            if self.world.is_buried(shape, origin) {
                match buried {
                    Buried::LeftOut => continue,
                    Buried::KeptBelow(z) if origin.z < z => {}
                    _ => is_refused = true,
                }
            }
            (piece.placement.owner, piece.placement.protected) = (self.owner, self.protected);
            if self.owner.is_none() {
                piece.door.access = Access::Public;
            }
            kept.push(piece);
        }
        for piece in &kept {
            // Not settled yet: half a building would be doomed, and told of.
            let record = self.world.vet_insertion(piece)?;
            self.world.add(record);
            self.ids.push(record.id);
        }
        if is_refused { Err(Refusal::Buried.into()) } else { Ok(()) }
    }

    /// Puts in a sketch that is drawn in the world's coordinates, without what terrain covers.
    pub(crate) fn draw(&mut self, sketch: &Sketch) -> Result<(), Error> {
        let catalogue = self.world.catalogue();
        let pieces =
            sketch.parts.iter().map(|part| part.resolve(catalogue, Voxel::default(), Turns::default()));
        self.lay(&pieces.collect::<Result<Vec<_>, _>>()?, Buried::LeftOut)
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

    /// Settles, and refuses as `weak` or `unsupported` unless every piece stands.
    pub(crate) fn verdict(&mut self) -> Result<(), Refusal> {
        self.world.settle_now();
        self.world.predict_stabilities(&self.ids);
        let (world, mut touches, mut verdict) = (&*self.world, Vec::new(), Ok(()));
        for record in self.records().filter(|record| record.stability == 0) {
            touches.clear();
            world.support().touching(world.shapes.of(record), record.origin, None, &mut touches);
            if touches.iter().any(|touch| Support::may_hold(world.records.get(touch.slot), record)) {
                return Err(Refusal::Weak);
            }
            verdict = Err(Refusal::Unsupported);
        }
        verdict
    }
}
