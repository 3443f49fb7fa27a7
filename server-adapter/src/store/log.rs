//! What SQLite does not tell of its write-ahead log: it takes damage there for the log's end, and says nothing.
//!
//! The format is at <https://sqlite.org/fileformat.html#the_write_ahead_log>. SQLite holds no lock on this file,
//! so reading it drops none.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::Path;

/// The first four bytes, but for the last bit.
const MAGIC: u32 = 0x377f_0682;
const HEADER_BYTES: u64 = 32;
const FRAME_HEADER_BYTES: u64 = 24;

#[derive(Default)]
pub(super) struct Log {
    has_bad_header: bool,
    frames: Vec<Frame>,
}

struct Frame {
    page: u32,
    /// It ends a transaction, and was written since the log last started over.
    commits: bool,
}

impl Log {
    /// A log that is not there is empty.
    pub fn read(path: &Path, page_size: u64) -> io::Result<Self> {
        let mut file = match File::open(path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            opened => opened?,
        };
        let stride = FRAME_HEADER_BYTES + page_size;
        let count = file.metadata()?.len().saturating_sub(HEADER_BYTES) / stride;
        if count == 0 {
            return Ok(Self::default());
        }
        let [magic, _, _, _, salts @ ..] = words(&mut file, 0)?;
        let frame = |index| {
            let [page, size_after, salt_1, salt_2, ..] = words(&mut file, HEADER_BYTES + index * stride)?;
            Ok(Frame { page, commits: size_after != 0 && [salt_1, salt_2] == salts })
        };
        let frames = (0..count).map(frame).collect::<io::Result<_>>()?;
        Ok(Self { has_bad_header: magic & !1 != MAGIC, frames })
    }

    /// Whether something durable lies past the frames that SQLite recovered. A loss of power can tear the last
    /// transaction, but each is synced before the next begins.
    pub fn is_broken_after(&self, recovered: usize) -> bool {
        self.has_bad_header || self.frames.iter().skip(recovered).filter(|frame| frame.commits).count() > 1
    }

    /// The pages in the frames that SQLite recovered.
    pub fn pages(&self, recovered: usize) -> BTreeSet<u64> {
        self.frames.iter().take(recovered).map(|frame| frame.page.into()).collect()
    }
}

fn words(file: &mut File, offset: u64) -> io::Result<[u32; 6]> {
    let mut bytes = [[0; 4]; 6];
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(bytes.as_flattened_mut())?;
    Ok(bytes.map(u32::from_be_bytes))
}
