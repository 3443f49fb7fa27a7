//! Numbers as spreadsheets write them, with either decimal mark and with digits in groups.

use alloc::string::String;

use crate::Error;
use crate::files::decimal;
use crate::names::quoted;

/// A cell without its unit, spaces and apostrophes, and with a plain minus sign.
fn bare(cell: &str) -> String {
    let cell = cell.trim_end_matches(['m', '°']);
    let letters = cell.chars().filter(|&letter| !letter.is_whitespace() && !matches!(letter, '\'' | '’'));
    letters.map(|letter| if matches!(letter, '−' | '–') { '-' } else { letter }).collect()
}

/// Whether the digits before a decimal mark are in groups of three, parted by `mark`.
fn is_grouped(whole: &str, mark: impl Fn(char) -> bool) -> bool {
    let mut groups = whole.trim_start_matches(['+', '-', '−', '–']).split(mark);
    groups.next().is_some_and(|first| (1..=3).contains(&first.len()) && !first.starts_with('0'))
        && groups.all(|group| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit()))
}

/// The decimal mark that a cell shows beyond doubt. `1,234` shows none.
pub(super) fn decimal_mark(cell: &str) -> Option<char> {
    let bare = bare(cell);
    let last = bare.chars().rfind(|letter| matches!(letter, '.' | ','))?;
    if !is_grouped(&bare, |letter| letter == last) {
        Some(last)
    } else {
        (bare.matches(last).count() > 1).then_some(other(last))
    }
}

const fn other(mark: char) -> char {
    if mark == '.' { ',' } else { '.' }
}

/// Reads a cell. `usual` is the decimal mark of the table, if it has one.
pub(super) fn number(cell: &str, usual: Option<char>) -> Result<f64, Error> {
    let (bare, wrong) = (bare(cell), || Error::format(format_args!("{} is not a number", quoted(cell))));
    let Some(mark) = decimal_mark(cell).or(usual).or((!bare.contains(['.', ','])).then_some('.')) else {
        return Err(Error::format(format_args!(
            "{} could have decimals or thousands: write it without the mark, or with another number of decimals",
            quoted(cell)
        )));
    };
    let whole = cell
        .trim_end_matches(['m', '°'])
        .trim()
        .trim_start_matches('\'')
        .split(mark)
        .next()
        .unwrap_or_default();
    let parts =
        |letter: char| letter == other(mark) || letter.is_whitespace() || matches!(letter, '\'' | '’');
    if whole.contains(parts) && !is_grouped(whole, parts) {
        return Err(wrong());
    }
    let plain = bare.replace(other(mark), "").replace(mark, ".");
    decimal(&plain).ok_or_else(wrong)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_reads_the_same_however_it_is_written() {
        let ways = [
            "-77471.5",
            "-77471,5",
            "-77,471.5",
            "-77.471,5",
            "−77\u{202f}471,5",
            "-77'471.50 m",
            "-7,74715E+04",
        ];
        for cell in ways {
            assert_eq!(number(cell, None), Ok(-77471.5), "{cell}");
        }
        assert_eq!(number("1.234.567", None), Ok(1_234_567.0));
        assert_eq!(number("0,125", None), Ok(0.125));
    }

    #[test]
    fn one_mark_before_three_digits_follows_the_rest_of_the_table() {
        assert_eq!((number("1,234", Some(',')), number("1,234", Some('.'))), (Ok(1.234), Ok(1234.0)));
        assert!(number("1,234", None).is_err());
    }

    #[test]
    fn what_is_no_number_is_refused() {
        for cell in ["", "-", "NaN", "inf", "1e999", "12 5", "1.2.3", "1,23.4", "3 storeys", "#VALUE!"] {
            assert!(number(cell, Some('.')).is_err(), "{cell}");
        }
    }
}
