//! Every relative link in the Markdown leads to a file and a heading, and every page that a source file names exists.

use std::path::{Path, PathBuf};

use regex_lite::Regex;
use xtask::shell::{self, Run};
use xtask::tools::GIT;

/// Each text file that Git keeps or would keep, with its contents.
fn text_files() -> Vec<(PathBuf, String)> {
    let mut git = GIT.command().unwrap();
    let names =
        git.current_dir(shell::root()).args(["ls-files", "-co", "--exclude-standard"]).read().unwrap();
    let paths = names.lines().map(|name| shell::root().join(name));
    paths.filter_map(|path| Some((path.clone(), shell::read(&path).ok()?))).collect()
}

/// The lines that are outside fenced blocks.
fn prose(markdown: &str) -> impl Iterator<Item = &str> {
    let mut is_fenced = false;
    markdown.lines().filter(move |line| {
        is_fenced ^= line.trim_start().starts_with("```");
        !is_fenced
    })
}

/// What GitHub calls a heading in a link.
fn anchor(heading: &str) -> String {
    let mut anchor = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    anchor.retain(|it| it.is_alphanumeric() || "-_".contains(it));
    anchor
}

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let (file, heading) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
    let has_heading = |text: String| prose(&text).any(|it| it.starts_with('#') && anchor(it) == heading);
    target.exists() && (heading.is_empty() || shell::read(&target).is_ok_and(has_heading))
}

#[test]
fn every_link_and_every_named_page_exists() {
    let link = Regex::new(r"\]\(([^):\s]+)\)").unwrap();
    let named = Regex::new(r"\bdocs/[\w/-]+\.md(#[\w-]+)?").unwrap();
    let (mut checked, mut faults) = (0, Vec::new());
    let mut check = |file: &Path, from: &Path, link: &str| {
        checked += 1;
        if !leads_somewhere(from, link) {
            faults.push(format!("{}: {link}", file.display()));
        }
    };
    for (file, text) in text_files() {
        if file.extension().is_some_and(|it| it == "md") {
            prose(&text).flat_map(|it| link.captures_iter(it)).for_each(|it| check(&file, &file, &it[1]));
        }
        named.find_iter(&text).for_each(|it| check(&file, &shell::root().join("README.md"), it.as_str()));
    }
    assert!(checked > 100, "only {checked} links were found");
    assert!(faults.is_empty(), "{faults:#?}");
}
