//! From bytes, as editors and spreadsheets save them, to plain text.

use alloc::borrow::Cow;
use alloc::string::String;

use super::MAX_BYTES;
use crate::Error;

/// Windows-1252 from 0x80 to 0x9F. Elsewhere it agrees with Unicode. A NUL marks a byte that it does not use.
const WINDOWS_1252: &str = "€\0‚ƒ„…†‡ˆ‰Š‹Œ\0Ž\0\0‘’“”•–—˜™š›œ\0žŸ";

/// A file's text, with no byte order mark and with `\n` at the end of lines. Clean UTF-8 is not copied.
///
/// Takes UTF-8 and UTF-16 of either byte order, with or without a mark, and Western text in Windows-1252.
/// Fails past [`MAX_BYTES`], and for binary data, damaged text and other encodings.
///
/// ```
/// assert_eq!(wallwalk_core::files::text(b"\xEF\xBB\xBFa\r\nb")?, "a\nb");
/// # Ok::<(), wallwalk_core::Error>(())
/// ```
pub fn text(bytes: &[u8]) -> Result<Cow<'_, str>, Error> {
    if bytes.len() > MAX_BYTES {
        return Err(Error::limit(format_args!(
            "the file is too large: the limit is {} MiB",
            MAX_BYTES >> 20
        )));
    }
    let text = match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
            return Err(Error::format("the text is in UTF-32: save the file as UTF-8"));
        }
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => utf16(bytes, u16::from_le_bytes)?.into(),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => utf16(bytes, u16::from_be_bytes)?.into(),
        _ => match str::from_utf8(bytes) {
            Ok(text) => text.into(),
            Err(error) => Cow::Owned(western(bytes).ok_or_else(|| not_utf8(bytes, error.valid_up_to()))?),
        },
    };
    if text.contains('\0') {
        return Err(binary());
    }
    Ok(match text {
        Cow::Borrowed(text) if !text.contains('\r') => unmarked(text).into(),
        text => unmarked(&text).replace("\r\n", "\n").replace('\r', "\n").into(),
    })
}

/// Some tools add a byte order mark at every save, and DOS tools end a file with Ctrl-Z.
fn unmarked(text: &str) -> &str {
    text.trim_start_matches('\u{FEFF}').trim_end_matches('\u{1A}')
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Error> {
    let (pairs, odd) = bytes.as_chunks();
    match char::decode_utf16(pairs.iter().copied().map(unit)).collect() {
        Ok(text) if odd.is_empty() => Ok(text),
        _ => Err(Error::format("the file starts as UTF-16 text, but is damaged or cut short")),
    }
}

/// Reads Windows-1252, unless the bytes are more likely damaged UTF-8 or another code page.
fn western(bytes: &[u8]) -> Option<String> {
    let partly_utf8 = bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii());
    // Accents stand among ASCII letters, while other scripts fill whole words with high bytes.
    let other_script = bytes.windows(4).any(|run| run.iter().all(|byte| !byte.is_ascii()));
    if partly_utf8 || other_script {
        return None;
    }
    let letter = |&byte: &u8| match byte {
        0x80..=0x9F => WINDOWS_1252.chars().nth(usize::from(byte - 0x80)).filter(|&letter| letter != '\0'),
        _ => Some(char::from(byte)),
    };
    bytes.iter().map(letter).collect()
}

fn not_utf8(bytes: &[u8], valid: usize) -> Error {
    if bytes.contains(&0) {
        return binary();
    }
    let line = 1 + bytes[..valid].iter().filter(|&&byte| byte == b'\n').count();
    Error::format(format_args!("line {line} is not valid UTF-8: save the file as UTF-8"))
}

fn binary() -> Error {
    Error::format("this is not a text file: it holds NUL bytes")
}
