//! What a Java `World` points to, and the calls that a zone and a snapshot share.

use std::sync::{Mutex, PoisonError};

use jni::objects::JByteArray;
use wallwalk_core::op::{Answer, Op, Session, apply};
use wallwalk_core::{Error, Refusal, Snapshot, World, Zone};

use crate::bridge::{self, Failure, Result};
use crate::zone::Live;

pub enum Holder {
    Zone(Box<Live>),
    Snapshot(Frozen),
}

pub struct Frozen {
    snapshot: Snapshot,
    /// Operations need a session of their own. These are clones that share the snapshot's memory.
    idle: Mutex<Vec<Session>>,
}

// Java moves a zone between threads, and shares a snapshot among them.
const _: fn() = || {
    fn crosses_threads<Moved: Send, Shared: Sync>() {}
    crosses_threads::<Holder, Frozen>();
};

impl Holder {
    pub fn snapshot(snapshot: Snapshot) -> Box<Self> {
        Box::new(Self::Snapshot(Frozen { snapshot, idle: Mutex::default() }))
    }

    #[inline]
    pub fn world(&self) -> &World {
        match self {
            Self::Zone(live) => live.zone().world(),
            Self::Snapshot(frozen) => &frozen.snapshot,
        }
    }

    #[inline]
    pub fn live(&mut self) -> Result<&mut Live> {
        match self {
            Self::Zone(live) => Ok(live),
            Self::Snapshot(_) => Err(Failure::State("a snapshot cannot change".into())),
        }
    }
}

impl Frozen {
    /// Runs an operation that changes nothing.
    fn ask(&self, op: &Op) -> std::result::Result<Answer, Error> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let mut session = spare.unwrap_or_else(|| Zone::new(World::clone(&self.snapshot)).into());
        let answer = apply(&mut session, op);
        idle().push(session);
        answer
    }
}

natives! {
    fn snapshot(zone: &mut Holder) -> Option<Box<Holder>> {
        Ok(Some(Holder::snapshot(zone.live()?.zone().snapshot())))
    }

    fn freeWorld(world: Box<Holder>) -> () {
        drop(world);
        Ok(())
    }

    fn ask(env, snapshot: &Holder, op: JByteArray<'java>) -> JByteArray<'java> {
        let Holder::Snapshot(frozen) = snapshot else { return Err(Failure::State("not a snapshot".into())) };
        let answer = frozen.ask(&Op::from_json(&bridge::text(env, &op)?)?)?;
        bridge::to_json(env, &answer)
    }

    fn save(env, world: &Holder) -> JByteArray<'java> {
        let save = match world {
            Holder::Zone(live) => live.save(),
            Holder::Snapshot(frozen) => frozen.snapshot.save(),
        };
        Ok(env.byte_array_from_slice(&save)?)
    }

    fn pieceCount(world: &Holder) -> i32 {
        Ok(world.world().piece_count() as i32)
    }

    fn refusals(env) -> JByteArray<'java> {
        let words: Vec<_> = Refusal::ALL.iter().map(|why| [why.name(), why.explain()]).collect();
        bridge::to_json(env, &words)
    }
}
