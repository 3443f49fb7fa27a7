//! From bytes, as editors and spreadsheets save them, to plain text.

use alloc::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::MAX_BYTES;
use crate::Error;

/// A file's text, with no byte order mark and with `\n` at the end of lines. Clean UTF-8 is not copied.
///
/// Takes UTF-8, UTF-16 and the code pages that browsers do. Fails past [`MAX_BYTES`], and for binary data or
/// damaged text.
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
    let (text, encoding, is_damaged) = unmarked_encoding(bytes).decode(bytes);
    if text.contains('\0') {
        return Err(Error::format("this is not a text file, or it is in UTF-32: save it as UTF-8"));
    } else if is_damaged {
        let name = encoding.name();
        return Err(Error::format(format_args!(
            "the file starts as {name} text, but is damaged or cut short"
        )));
    }
    Ok(match text {
        Cow::Borrowed(text) if !text.contains('\r') => trimmed(text).into(),
        text => trimmed(&text).replace("\r\n", "\n").replace('\r', "\n").into(),
    })
}

/// The encoding of a file that has no byte order mark.
fn unmarked_encoding(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        // YAML's own rule (section 5.2). The detector does not know UTF-16.
        [1..=0x7F, 0, ..] => UTF_16LE,
        [0, 1..=0x7F, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            // The hint of a Western country: a few accents that several code pages could explain are Windows-1252.
            detector.guess(Some(b"fr"), Utf8Detection::Deny)
        }
    }
}

/// Some tools add a byte order mark at every save, and DOS tools end a file with Ctrl-Z.
fn trimmed(text: &str) -> &str {
    text.trim_start_matches('\u{FEFF}').trim_end_matches('\u{1A}')
}
