//! The table in docs/maintaining/architecture.md is true: a module of core names only those in its own row and above.

use regex_lite::Regex;
use xtask::shell;

#[test]
fn a_module_uses_only_those_above_it() {
    let (page, core) =
        (shell::root().join("docs/maintaining/architecture.md"), shell::root().join("core/src"));
    let (page, lib) = (shell::read(&page).unwrap(), shell::read(&core.join("lib.rs")).unwrap());
    let table = page.split("## Inside core").nth(1).unwrap().split("\n## ").next().unwrap();
    let rows: Vec<_> = table.lines().filter_map(|line| line.strip_prefix("| `")?.split('|').next()).collect();
    let row_of = |module: &str| rows.iter().position(|row| row.split('`').any(|name| name == module));

    // A name that the crate's root hands on counts as its module.
    let (word, handed_on) =
        (Regex::new(r"\w+").unwrap(), Regex::new(r"(?m)^pub use (\w+)::([^;]+);").unwrap());
    let module_of = |name: &str| {
        let found =
            handed_on.captures_iter(&lib).find(|it| word.find_iter(&it[2]).any(|it| it.as_str() == name));
        found.map_or(name.to_owned(), |it| it[1].to_owned())
    };
    let used = Regex::new(r"crate::(?:\{([^;]*)\}|(\w+))").unwrap();
    let (comment, inner) = (Regex::new("//.*").unwrap(), Regex::new(r"::(\{[^}]*\}|\w+)| as \w+").unwrap());
    let mut faults = Vec::new();
    for file in shell::files_under(&core).unwrap().iter().filter(|file| !file.ends_with("lib.rs")) {
        let own = shell::stem(file.strip_prefix(&core).unwrap().iter().next().unwrap().as_ref());
        let row = row_of(&own).unwrap_or_else(|| panic!("`{own}` is not in the table"));
        let source = shell::read(file).unwrap();
        let code = comment.replace_all(source.split("#[cfg(test)]\nmod").next().unwrap(), "");
        for names in used.captures_iter(&code).filter_map(|it| it.get(1).or(it.get(2))) {
            for name in word.find_iter(&inner.replace_all(names.as_str(), "")).map(|it| it.as_str()) {
                if row_of(&module_of(name)).is_none_or(|other| other > row) {
                    faults.push(format!("{} uses `{name}`", file.display()));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
