//! Each language's public signatures. A line that goes from a snapshot is a break: see docs/maintaining/extending.md.

use std::collections::BTreeSet;

use regex_lite::Regex;
use xtask::shell;

#[test]
fn gdscript() {
    insta::assert_snapshot!(of_files(&["godot-ext/addon"], "gd", indented));
}

#[test]
fn csharp() {
    insta::assert_snapshot!(of_files(&["godot-ext/addon/csharp"], "cs", |text| braced(text, "public ")));
}

#[test]
fn java() {
    insta::assert_snapshot!(of_files(&["server-adapter/jvm/java/main"], "java", |text| braced(
        text, "public "
    )));
}

#[test]
fn typescript() {
    insta::assert_snapshot!(of_files(&["wasm/ts"], "ts", |text| braced(text, "export ")));
}

#[test]
fn rust() {
    insta::assert_snapshot!(of_files(&["core/src", "server-adapter/src"], "rs", |text| braced(text, "pub ")));
}

fn of_files(folders: &[&str], extension: &str, read: impl Fn(&str) -> Vec<String>) -> String {
    let files = folders.iter().flat_map(|folder| shell::files_under(&shell::root().join(folder)).unwrap());
    let sources = files.filter(|file| file.extension().is_some_and(|found| found == extension));
    let own = sources.filter(|file| !file.parent().unwrap().ends_with("raw"));
    let lines: BTreeSet<_> = own.flat_map(|file| read(&shell::read(&file).unwrap())).collect();
    lines.into_iter().collect::<Vec<_>>().join("\n")
}

fn one_line(text: &str) -> String {
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    words.replace("( ", "(").replace(", )", ")").replace(" )", ")")
}

/// GDScript's classes and their members, but for those that begin with `_`.
fn indented(source: &str) -> Vec<String> {
    let code = Regex::new(r"#.*").unwrap().replace_all(source, "");
    let member = r"(?m)^(\t?)(?:@\w+(?:\(.*\))? )?((?:static )?(\w+) (\w+)(?:\((?:[^()]|\([^()]*\))*\).*| \{[^}]*\}|.*))$";
    let (mut found, mut outer, mut inner) = (Vec::new(), String::new(), String::new());
    for parts in Regex::new(member).unwrap().captures_iter(&code) {
        let (is_inside, word, name) = (!parts[1].is_empty(), &parts[3], &parts[4]);
        match word {
            "class_name" => outer = name.into(),
            _ if !is_inside => inner = if word == "class" { format!(".{name}") } else { String::new() },
            _ => {}
        }
        let is_member = ["signal", "func", "var", "const", "enum"].contains(&word) && !name.starts_with('_');
        if is_member && !outer.is_empty() && is_inside != inner.is_empty() {
            found.push(format!("{outer}{inner}: {}", one_line(&parts[2])));
        }
    }
    found
}

/// The declarations that begin with `public`, and all that is in such an enum or interface.
fn braced(source: &str, public: &str) -> Vec<String> {
    let noise =
        Regex::new(r#"(?s)/\*.*?\*/|//[^\n]*|'\\?.'|("(?:[^"\\]|\\.)*")|#\[[^\]]*\]+|@Override"#).unwrap();
    let code = noise.replace_all(source, |found: &regex_lite::Captures<'_>| {
        found.get(1).map_or(String::new(), |text| text.as_str().replace(['{', '}', '(', ')', ';'], ""))
    });
    let kind =
        Regex::new(r"\b(class|record|struct|enum|interface|trait|impl)(?:<.*?>)? (?:struct )?(\w+)").unwrap();
    // Each open brace: the type's name, and whether its members are public without saying so.
    let (mut scopes, mut found) = (Vec::<(String, bool)>::new(), Vec::new());
    let (mut start, mut depth) = (0, 0);
    for (at, letter) in code.char_indices() {
        let text = code[start..at].trim_start();
        let is_type = text.starts_with("export type") || text.starts_with("pub use");
        let ends_field = letter == ',' && text.starts_with("pub ") && !text.contains(['(', '<', '{']);
        match letter {
            '(' | '[' => depth += 1,
            ')' | ']' => depth -= 1,
            '{' | '}' if is_type => depth += if letter == '{' { 1 } else { -1 },
            _ if depth == 0 && (ends_field || "{};".contains(letter)) => {
                let text = one_line(text.split(if is_type { "\0" } else { "=>" }).next().unwrap());
                let is_open = scopes.last().is_some_and(|scope| scope.1);
                let is_public = text.starts_with(public) || is_open && !text.starts_with(['#', '<']);
                if is_public && !text.is_empty() {
                    let owners: Vec<_> = scopes.iter().map(|scope| scope.0.as_str()).collect();
                    found.push(format!("{}: {text}", owners.join(".")));
                }
                if letter == '{' {
                    let (word, name) =
                        kind.captures(&text).map_or(("", ""), |parts| parts.extract().1.into());
                    scopes.push((name.into(), is_public && ["enum", "interface", "trait"].contains(&word)));
                } else if letter == '}' {
                    scopes.pop();
                }
                start = at + 1;
            }
            _ => {}
        }
    }
    found
}
