//! Unsigned LEB128 of at most five bytes, as chunks and patches write their numbers.

use alloc::vec::Vec;

/// Why a number could not be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Unreadable {
    #[error("it is truncated")]
    Truncated,
    #[error("a number is longer than five bytes or 32 bits")]
    TooLong,
}

/// Takes one number off the front of `bytes`.
#[inline]
pub(super) fn read(bytes: &mut &[u8]) -> Result<u32, Unreadable> {
    let mut value = 0_u64;
    for shift in [0, 7, 14, 21, 28] {
        let (&byte, rest) = bytes.split_first().ok_or(Unreadable::Truncated)?;
        *bytes = rest;
        value |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return u32::try_from(value).map_err(|_| Unreadable::TooLong);
        }
    }
    Err(Unreadable::TooLong)
}

/// A number below 256 and the bytes after it, if that is what comes first and two bytes are left.
#[inline(always)]
pub(super) fn read_byte(bytes: &[u8]) -> Option<(u8, &[u8])> {
    let &[low, high] = bytes.first_chunk()?;
    let is_long = low >> 7;
    let high = high & is_long.wrapping_neg();
    (high < 2).then(|| (low & 0x7f | high << 7, &bytes[1 + usize::from(is_long)..]))
}

/// The bytes after `prefix` and `number`, if those come first, the number takes one or two bytes, and four are left.
#[inline(always)]
pub(super) fn skip(bytes: &[u8], prefix: [u8; 2], number: u32) -> Option<&[u8]> {
    let is_long = u32::from(number > 0x7f);
    let code = number & 0x7f | is_long << 7 | number >> 7 << 8;
    let expected = u32::from(u16::from_le_bytes(prefix)) | code << 16;
    let difference = (u32::from_le_bytes(*bytes.first_chunk()?) ^ expected) << (8 - 8 * is_long);
    (difference | number >> 14 == 0).then(|| &bytes[3 + is_long as usize..])
}

/// Takes a value and a run length off the front of `bytes`.
#[inline(always)]
pub(super) fn read_pair(bytes: &mut &[u8]) -> Result<(u32, u32), Unreadable> {
    // Nearly every number is one or two bytes, and which of the two is too irregular to branch on.
    if let Some(word) = bytes.first_chunk::<4>().map(|word| u32::from_le_bytes(*word)) {
        let value_is_long = word >> 7 & 1;
        let rest = word >> (8 + 8 * value_is_long);
        let run_is_long = rest >> 7 & 1;
        if (word >> 15 & value_is_long) | (rest >> 15 & run_is_long) == 0 {
            *bytes = &bytes[(2 + value_is_long + run_is_long) as usize..];
            let short =
                |word: u32, is_long: u32| (word & 0x7f) | (word >> 1 & 0x3f80 & is_long.wrapping_neg());
            return Ok((short(word, value_is_long), short(rest, run_is_long)));
        }
    }
    Ok((read(bytes)?, read(bytes)?))
}

pub(super) fn write(out: &mut Vec<u8>, mut value: u32) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}
