//! Names as people type them: in any letter case, with `-` and `_` alike, and sometimes misspelt.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Ordering;

use crate::Error;

/// Characters in the name of a kind or a material.
pub const MAX_NAME: usize = 64;
/// An error lists the choices only while a person can still take them in.
const MOST_CHOICES_SHOWN: usize = 24;

/// The characters that a name is compared by.
pub(crate) fn folded(name: &str) -> impl Iterator<Item = char> + '_ {
    // By way of upper case, so that letters with two lower-case forms, such as sigma, meet.
    name.chars()
        .flat_map(char::to_uppercase)
        .flat_map(char::to_lowercase)
        .map(|c| if c == '_' { '-' } else { c })
}

/// The order of two names, ignoring letter case and the difference between `-` and `_`.
pub(crate) fn compare(a: &str, b: &str) -> Ordering {
    if a.is_ascii() && b.is_ascii() {
        let fold = |byte: u8| if byte == b'_' { b'-' } else { byte.to_ascii_lowercase() };
        a.bytes().map(fold).cmp(b.bytes().map(fold))
    } else {
        folded(a).cmp(folded(b))
    }
}

/// Whether two spellings are the same name.
pub(crate) fn same(a: &str, b: &str) -> bool {
    compare(a, b).is_eq()
}

/// The choice that `word` is probably a misspelling of, if one is near.
pub(crate) fn likely<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: Vec<char> = folded(word).take(2 * MAX_NAME).collect();
    let score = |choice: &'a str| {
        let letters: Vec<char> = folded(choice).collect();
        let edits = edits(&word, &letters);
        let (shorter, longer) = (word.len().min(letters.len()), word.len().max(letters.len()));
        let near = edits <= (longer + 1) / 3 && edits < shorter;
        // With this many edits, all were insertions: `wall` in `structure-wall`.
        let within = shorter >= 4 && edits == longer - shorter;
        (near || within).then_some((edits, choice))
    };
    choices.into_iter().filter_map(score).min_by_key(|&(edits, _)| edits).map(|(_, choice)| choice)
}

/// The error for a `word` that is none of the `choices`. `what` is a noun such as "kind".
#[cold]
pub(crate) fn unknown<'a>(what: &str, word: &str, choices: impl IntoIterator<Item = &'a str>) -> Error {
    let choices: Vec<&str> = choices.into_iter().collect();
    let hint = match likely(word, choices.iter().copied()) {
        Some(choice) => format!(": did you mean {}?", quoted(choice)),
        None if (1..=MOST_CHOICES_SHOWN).contains(&choices.len()) => {
            format!(
                ": expected one of {}",
                choices.iter().map(|choice| quoted(choice)).collect::<Vec<_>>().join(", ")
            )
        }
        None => String::new(),
    };
    Error::invalid(format_args!("unknown {what} {}{hint}", quoted(word)))
}

/// A word from outside, fit for a message: in backticks, cut short, with control characters as text.
pub(crate) fn quoted(word: &str) -> String {
    let mut shown = String::from("`");
    let mut letters = word.chars();
    for letter in letters.by_ref().take(MAX_NAME) {
        match letter {
            '\'' | '"' | '\\' => shown.push(letter),
            _ => shown.extend(letter.escape_debug()),
        }
    }
    shown + if letters.next().is_some() { "…`" } else { "`" }
}

/// How many letters must be added, dropped, changed or swapped with a neighbour to turn `a` into `b`.
fn edits(a: &[char], b: &[char]) -> usize {
    let mut row: Vec<usize> = (0..=b.len()).collect();
    let (mut last, mut before_last) = (row.clone(), row.clone());
    for i in 0..a.len() {
        core::mem::swap(&mut before_last, &mut last);
        core::mem::swap(&mut last, &mut row);
        row[0] = i + 1;
        for j in 0..b.len() {
            row[j + 1] = (last[j] + usize::from(a[i] != b[j])).min(last[j + 1] + 1).min(row[j] + 1);
            if i > 0 && j > 0 && a[i] == b[j - 1] && a[i - 1] == b[j] {
                row[j + 1] = row[j + 1].min(before_last[j - 1] + 1);
            }
        }
    }
    row[b.len()]
}
