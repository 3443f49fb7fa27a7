//! What a save or a page is wrapped in: four letters, the version (u16), the body's length (u64) and its CRC-32
//! (u32), all little-endian.

use alloc::vec::Vec;
use core::cmp::Ordering;
use core::fmt::Display;

use crate::Error;

const HEADER_BYTES: usize = 18;

#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub name: &'static str,
    pub magic: [u8; 4],
    /// The one that this release writes. It reads every one up to it.
    pub version: u16,
}

impl Frame {
    pub(in crate::world) fn write(self, write_body: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
        let mut out = alloc::vec![0; HEADER_BYTES];
        write_body(&mut out);
        let (header, body) = out.split_at_mut(HEADER_BYTES);
        header[..4].copy_from_slice(&self.magic);
        header[4..6].copy_from_slice(&self.version.to_le_bytes());
        header[6..14].copy_from_slice(&(body.len() as u64).to_le_bytes());
        header[14..].copy_from_slice(&crc32fast::hash(body).to_le_bytes());
        out
    }

    /// The version and the body, if the header and the checksum are right.
    pub(in crate::world) fn read(self, bytes: &[u8]) -> Result<(u16, &[u8]), Error> {
        let (Self { name, magic, version: own }, truncated) = (self, || self.damaged("it is truncated"));
        if !bytes.starts_with(&magic[..bytes.len().min(4)]) {
            return Err(Error::format(format_args!("this is not a Wallwalk {name}")));
        }
        let (version, rest) =
            bytes.get(4..).and_then(|rest| rest.split_first_chunk()).ok_or_else(truncated)?;
        let version = u16::from_le_bytes(*version);
        if version == 0 {
            return Err(self.damaged("its version is 0"));
        } else if version > own {
            return Err(Error::format(format_args!(
                "the {name} is of version {version}, from a newer release; this one reads up to version {own}"
            )));
        }
        let (length, rest) = rest.split_first_chunk().ok_or_else(truncated)?;
        let (checksum, body) = rest.split_first_chunk().ok_or_else(truncated)?;
        match u64::from_le_bytes(*length).cmp(&(body.len() as u64)) {
            Ordering::Greater => Err(truncated()),
            Ordering::Less => Err(self.damaged("it is longer than its header says")),
            _ if crc32fast::hash(body) != u32::from_le_bytes(*checksum) => {
                Err(self.damaged("its checksum does not match"))
            }
            _ => Ok((version, body)),
        }
    }

    pub(crate) fn damaged(self, cause: impl Display) -> Error {
        Error::format(format_args!("the {} is damaged: {cause}", self.name))
    }

    /// Takes a value off the front of a body.
    pub(crate) fn take<'a, T: serde::Deserialize<'a>>(self, body: &mut &'a [u8]) -> Result<T, Error> {
        crate::store::take(body).map_err(|cause| self.damaged(cause))
    }

    /// Fails unless a body has been read to its end.
    pub(crate) fn end(self, body: &[u8]) -> Result<(), Error> {
        if body.is_empty() { Ok(()) } else { Err(self.damaged("there are bytes after its end")) }
    }

    /// A tick, an id or a serial number, which must leave room to count on from it.
    pub(crate) fn count(self, count: u64) -> Result<u64, Error> {
        if count <= 1 << 62 { Ok(count) } else { Err(self.damaged("a count in it is out of range")) }
    }
}
