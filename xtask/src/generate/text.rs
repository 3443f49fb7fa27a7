//! Names, comments and line breaks.

const WIDTH: usize = 120;

/// `load_chunk` as `LoadChunk`.
pub fn pascal(name: &str) -> String {
    each(name.split('_'), "", |word| word[..1].to_uppercase() + &word[1..])
}

/// `load_chunk` as `loadChunk`.
pub fn camel(name: &str) -> String {
    name[..1].to_lowercase() + &pascal(name)[1..]
}

/// `LoadChunk` as `load_chunk`.
pub fn snake(name: &str) -> String {
    let letter = |it: char| if it.is_uppercase() { format!("_{}", it.to_lowercase()) } else { it.into() };
    each(name.chars(), "", letter).trim_start_matches('_').into()
}

/// What `write` makes of each item, with `between` between them.
pub fn each<T>(items: impl IntoIterator<Item = T>, between: &str, write: impl FnMut(T) -> String) -> String {
    items.into_iter().map(write).collect::<Vec<_>>().join(between)
}

pub fn indent(text: &str, by: &str) -> String {
    each(text.lines(), "", |line| if line.is_empty() { "\n".into() } else { format!("{by}{line}\n") })
}

/// A doc comment's `code`, between a language's own marks.
pub fn marked(doc: &str, open: &str, close: &str) -> String {
    let part =
        |(at, part): (usize, &str)| if at % 2 == 1 { format!("{open}{part}{close}") } else { part.into() };
    each(doc.split('`').enumerate(), "", part)
}

/// Each letter that is not in quotes, with its offset and how many brackets are open after it.
pub fn depths(code: &str) -> impl Iterator<Item = (usize, char, usize)> {
    let (mut depth, mut is_quoted) = (0, false);
    code.char_indices().filter_map(move |(at, letter)| {
        is_quoted ^= letter == '"';
        if !is_quoted {
            depth += isize::from("([{".contains(letter)) - isize::from(")]}".contains(letter));
        }
        (!is_quoted).then_some((at, letter, depth.max(0) as usize))
    })
}

/// Breaks the lines that are too long. One of code goes on `deeper`.
pub fn fit(text: &str, deeper: &str) -> String {
    each(text.lines(), "", |line| {
        let code = line.trim_start();
        let margin = &line[..line.len() - code.len()];
        let comment = ["## ", "/// ", "* "].into_iter().find(|mark| code.starts_with(mark));
        match (comment, code.strip_prefix("/** ").and_then(|doc| doc.strip_suffix(" */"))) {
            _ if width(line) <= WIDTH => format!("{line}\n"),
            (Some(mark), _) => wrap(&code[mark.len()..], &format!("{margin}{mark}")),
            (_, Some(doc)) => format!("{margin}/**\n{}{margin} */\n", wrap(doc, &format!("{margin} * "))),
            _ => fit_code(code, margin, &format!("{margin}{deeper}")),
        }
    })
}

pub fn wrap(text: &str, margin: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if width(line) + width(word) < WIDTH => *line += &format!(" {word}"),
            _ => lines.push(format!("{margin}{word}")),
        }
    }
    each(lines, "", |line| line + "\n")
}

/// Breaks as far out of the brackets as it can, and of those places at the last.
fn fit_code(code: &str, margin: &str, deeper: &str) -> String {
    let places: Vec<_> = depths(code)
        .filter_map(|(at, letter, depth)| match letter {
            ',' if code[at..].starts_with(", ") => Some((at + 1, depth * 2)),
            '.' if code[..at].ends_with(')') && margin.starts_with(' ') => Some((at, depth * 2)),
            '|' if code[..at].ends_with(' ') => Some((at, depth * 2)),
            '>' if code[..at].ends_with('=') => Some((at + 1, depth * 2)),
            '(' | '[' if !code[at + 1..].starts_with([')', ']']) => Some((at + 1, depth * 2 + 1)),
            _ => None,
        })
        .collect();
    let (mut text, mut start, mut margin) = (String::new(), 0, margin);
    while width(margin) + width(&code[start..]) > WIDTH {
        let room = start + 30..start + WIDTH - width(margin);
        let within = places.iter().rev().filter(|place| room.contains(&place.0));
        let Some(&(end, _)) = within.min_by_key(|place| place.1) else { break };
        text += &format!("{margin}{}\n", code[start..end].trim());
        (start, margin) = (end, deeper);
    }
    format!("{text}{margin}{}\n", code[start..].trim())
}

fn width(text: &str) -> usize {
    text.chars().map(|letter| if letter == '\t' { 4 } else { 1 }).sum()
}

/// Whether `word` is among `words`, which have a space between them.
pub fn has_word(words: &str, word: &str) -> bool {
    words.split(' ').any(|it| it == word)
}
