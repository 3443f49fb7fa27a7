//! What operations run on: a zone, and the names that earlier operations gave.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::HashMap;

use super::guard::Guard;
use super::json::fold;
use super::values::{BodyRef, Mover, PieceRef, Ref};
use super::{Answer, Op, calls};
use crate::names;
use crate::store::put;
use crate::world::SAVE;
use crate::{BodyId, Catalogue, Error, PieceId, Refusal, Walker, World, Zone};

/// What a save holds of a [`Memory`]: the names of pieces, of bodies and of searches.
type Names = (Vec<(PieceId, String)>, Vec<(String, BodyId)>, calls::path::SavedSearches);

/// What operations remember between calls: the names of pieces and bodies, and searches under way.
#[derive(Clone, Debug, Default)]
pub struct Memory {
    /// `None` for a name whose placement was refused.
    pieces: HashMap<String, Option<PieceId>>,
    names: HashMap<PieceId, String>,
    bodies: HashMap<String, BodyId>,
    /// The last `save`, for a `restore` that brings no bytes.
    pub(super) saved: Option<Vec<u8>>,
    pub(super) sight: calls::sight::State,
    pub(super) path: calls::path::State,
    pub(super) build: calls::build::State,
    #[cfg(feature = "demo")]
    pub(super) siege: Option<crate::demo::siege::Siege>,
    pub(super) sync: calls::sync::State,
    pub(super) hosting: calls::host::State,
}

impl Memory {
    /// Runs one operation on a zone that the caller owns; see [`apply`].
    pub fn apply(&mut self, zone: &mut Zone, op: &Op) -> Result<Answer, Error> {
        op.run(&mut Context { zone: Guard::new(zone, self), memory: self })
    }

    /// The body that a `body` operation registered under a name. Fails with the likely name.
    pub fn body(&self, name: &str) -> Result<BodyId, Error> {
        let known =
            self.bodies.get(&fold(name)).copied().or((fold(name) == "default").then_some(BodyId::DEFAULT));
        known.ok_or_else(|| {
            let mut all: Vec<_> = self.bodies.keys().map(String::as_str).collect();
            all.sort_unstable();
            names::unknown("body", name, all)
        })
    }

    /// The piece that was placed `as` this name.
    pub fn piece(&self, name: &str) -> Option<PieceId> {
        *self.pieces.get(name)?
    }

    /// [`Zone::save`], with the names of the pieces that stand and of the bodies, and the searches under way.
    pub fn save(&self, zone: &Zone) -> Vec<u8> {
        let stands = |id: &PieceId| zone.world().piece(*id).is_some();
        let pieces: BTreeMap<_, _> = self.names.iter().filter(|(id, _)| stands(id)).collect();
        let (bodies, mut own): (BTreeMap<_, _>, _) = (self.bodies.iter().collect(), Vec::new());
        put(&mut own, &(pieces, bodies, self.path.saved()));
        zone.save_with(&own)
    }

    /// [`Zone::restore`], with those. Names that the save lacks stay as they are.
    pub fn restore(&mut self, zone: &mut Zone, bytes: &[u8]) -> Result<(), Error> {
        let (pieces, bodies, searches) = zone.restore_with(bytes, |mut own, ids| {
            let (pieces, bodies, searches): Names =
                if own.is_empty() { Names::default() } else { SAVE.take(&mut own)? };
            let bodies = bodies.into_iter().filter_map(|(name, body)| Some((name, *ids.get(body.index())?)));
            Ok((pieces, bodies.collect::<Vec<_>>(), self.path.restored(searches)?))
        })?;
        pieces.into_iter().for_each(|(id, name)| self.name_piece(Some(&name), id));
        self.bodies.extend(bodies);
        self.path = searches;
        Ok(())
    }

    pub(super) fn name_body(&mut self, name: &str, body: BodyId) {
        self.bodies.insert(fold(name), body);
    }

    /// Keeps a name such as `"5"` from being taken for an id, should its placement be refused.
    pub(super) fn reserve_name(&mut self, name: Option<&String>) {
        if let Some(name) = name.filter(|&name| spelt_id(name).is_some() && !self.pieces.contains_key(name)) {
            self.pieces.insert(name.clone(), None);
        }
    }

    pub(super) fn name_piece(&mut self, name: Option<&String>, id: PieceId) {
        if let Some(name) = name {
            if let Some(Some(earlier)) = self.pieces.insert(name.clone(), Some(id)) {
                self.names.remove(&earlier);
            }
            self.names.insert(id, name.clone());
        }
    }

    /// Pieces for an answer: each one's name if it has one, else its id.
    pub(super) fn labels(&self, ids: impl IntoIterator<Item = PieceId>) -> Vec<PieceRef> {
        ids.into_iter().map(|id| self.label(id)).collect()
    }

    pub(super) fn label(&self, id: PieceId) -> PieceRef {
        PieceRef(self.names.get(&id).map_or(Ref::Id(id.key()), |name| Ref::Name(name.clone())))
    }
}

/// A zone and the [`Memory`] of the operations run on it. Each binding's world is one of these.
#[derive(Clone, Debug)]
pub struct Session {
    pub(super) zone: Zone,
    pub(super) memory: Memory,
}

impl Session {
    /// An empty world in which the catalogue's kinds can be built.
    pub fn new(catalogue: Catalogue) -> Self {
        Zone::new(World::new(catalogue)).into()
    }

    /// The world, for direct calls.
    #[inline]
    pub fn world(&self) -> &World {
        self.zone.world()
    }

    /// The world, for direct changes. After a `join` they do not last: see [`Memory::check_own`].
    #[inline]
    pub fn world_mut(&mut self) -> &mut World {
        self.zone.world_mut()
    }

    /// The zone, for direct calls.
    #[inline]
    pub fn zone(&self) -> &Zone {
        &self.zone
    }

    /// The zone, for direct changes. After a `join` they do not last.
    #[inline]
    pub fn zone_mut(&mut self) -> &mut Zone {
        &mut self.zone
    }

    /// The names that operations have given.
    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    /// Reads an operation and applies it. Fails as [`Op::from_json`] and [`apply`] do.
    pub fn apply_json(&mut self, json: &str) -> Result<Answer, Error> {
        apply(self, &Op::from_json(json)?)
    }
}

impl From<Zone> for Session {
    fn from(zone: Zone) -> Self {
        Self { zone, memory: Memory::default() }
    }
}

/// Runs one operation. A refusal is a negative answer with its `why`; only bad input is an error.
pub fn apply(session: &mut Session, op: &Op) -> Result<Answer, Error> {
    session.memory.apply(&mut session.zone, op)
}

/// The id in `"5"` or `"#5"`.
fn spelt_id(text: &str) -> Option<u64> {
    text.trim().trim_start_matches('#').parse().ok()
}

pub(super) struct Context<'a> {
    pub zone: Guard<'a>,
    pub memory: &'a mut Memory,
}

impl Context<'_> {
    pub(super) fn world(&self) -> &World {
        self.zone.world()
    }

    /// The id that a reference means. A name that no placement has got is `gone`.
    pub(super) fn piece(&self, piece: &PieceRef) -> Result<PieceId, Refusal> {
        match &piece.0 {
            Ref::Id(id) => Ok(PieceId::from_key(*id)),
            Ref::Name(name) => {
                let named = self.memory.pieces.get(name).copied();
                named.unwrap_or_else(|| spelt_id(name).map(PieceId::from_key)).ok_or(Refusal::Gone)
            }
        }
    }

    pub(super) fn body(&self, body: &Option<BodyRef>) -> Result<BodyId, Error> {
        match body.as_ref().map(|body| &body.0) {
            None => Ok(BodyId::DEFAULT),
            Some(Ref::Name(name)) => self
                .memory
                .body(name)
                .or_else(|unknown| self.body(&Some(BodyRef(Ref::Id(spelt_id(name).ok_or(unknown)?))))),
            Some(Ref::Id(index)) if *index < self.world().bodies().len() as u64 => {
                Ok(BodyId::from_index(*index as u8))
            }
            Some(Ref::Id(_)) => Err(Refusal::UnknownBody.into()),
        }
    }

    pub(super) fn walk<T>(
        &self,
        body: &Option<BodyRef>,
        mover: &Option<Mover>,
        ask: impl FnOnce(Walker<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        ask(self.world().walker(self.body(body)?, &Mover::or_anyone(mover))?)
    }
}
