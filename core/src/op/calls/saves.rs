//! Saves and pages.

use crate::ChunkPos;
use crate::op::prelude::*;

arguments! {
    /// Saves the whole zone, versioned and checksummed: all but the ground that the game loads.
    pub struct SaveOp {}

    /// Becomes the zone of a save: by default, the last. A damaged or newer one changes nothing.
    pub struct RestoreOp {
        #[serde(skip_deserializing, flatten)]
        data: Data,
    }

    /// Unloads a chunk, and gives its pieces and terrain edits as bytes. What they held elsewhere stands meanwhile.
    pub struct PageOutOp {
        /// A chunk of 32 by 32 tiles.
        chunk: ChunkPos,
    }

    /// Takes a chunk's page back. Call it for each chunk before its ground, with no bytes if it has no page.
    pub struct PageInOp {
        /// A chunk of 32 by 32 tiles.
        chunk: ChunkPos,
        #[serde(skip_deserializing, flatten)]
        data: Data,
    }
}

answers! {
    /// A save.
    pub struct Saved {
        /// The save.
        bytes: Bytes,
    }

    /// A save that was restored.
    pub struct Restored {
        /// How many pieces stand.
        pieces: usize,
    }

    /// A chunk's pieces and terrain edits.
    pub struct Page {
        /// The page, which is empty if the chunk had none of either.
        bytes: Bytes,
    }
}

impl Operation for SaveOp {
    type Answer = Saved;
    const FORM: Form = Form::Granted;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Saved, Error> {
        let bytes = cx.memory.save(&cx.zone);
        Ok(Saved { bytes: Bytes(cx.memory.saved.insert(bytes).clone()) })
    }
}

impl Operation for RestoreOp {
    type Answer = Restored;
    reads_data!();

    fn apply(&self, cx: &mut Context<'_>) -> Result<Restored, Error> {
        let last = (!self.data.is_given()).then(|| cx.memory.saved.clone()).flatten();
        let bytes = last.as_deref().map_or_else(|| self.data.bytes(), Ok)?;
        cx.memory.restore(cx.zone.or_error()?, bytes)?;
        Ok(Restored { pieces: cx.world().piece_count() })
    }
}

impl Operation for PageOutOp {
    type Answer = Page;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Page, Error> {
        Ok(Page { bytes: Bytes(cx.zone.or_error()?.world_mut().page_out(self.chunk)?) })
    }
}

impl Operation for PageInOp {
    type Answer = Done;
    reads_data!();

    fn apply(&self, cx: &mut Context<'_>) -> Result<Done, Error> {
        cx.zone.or_error()?.world_mut().page_in(self.chunk, self.data.bytes()?).map(|()| Done {})
    }
}
