//! The examples in a README or a page of the manual, so that tests run them as they are printed.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::shell;

/// A fenced block of code.
pub struct Example {
    /// Its lines.
    pub code: String,
    /// The block fenced as `text` that comes next, if one does: what the code prints.
    pub prints: Option<String>,
}

impl Example {
    /// Every block of a Markdown file that is fenced as `language`. Fails if there is none.
    pub fn all(file: &Path, language: &str) -> Result<Vec<Self>> {
        let examples = Self::parse(&shell::read(file)?, language);
        ensure!(!examples.is_empty(), "{} has no example in {language}", file.display());
        Ok(examples)
    }

    /// The first of [`all`](Self::all).
    pub fn first(file: &Path, language: &str) -> Result<Self> {
        Ok(Self::all(file, language)?.swap_remove(0))
    }

    /// Fails unless the page shows what the example prints, and that is `output`.
    pub fn check(&self, output: &str) -> Result<()> {
        let shown = self.prints.as_ref().context("the page does not show what the example prints")?;
        ensure!(
            shown.lines().eq(output.lines()),
            "the example printed\n{output}\nbut the page shows\n{shown}"
        );
        Ok(())
    }

    fn parse(markdown: &str, language: &str) -> Vec<Self> {
        let mut lines = markdown.lines();
        let mut blocks = Vec::new();
        while let Some(fence) = lines.find_map(|line| line.strip_prefix("```")) {
            let inside = lines.by_ref().take_while(|line| !line.starts_with("```"));
            blocks.push((fence.trim(), inside.flat_map(|line| [line, "\n"]).collect::<String>()));
        }
        let prints = |index: usize| blocks.get(index + 1).filter(|next| next.0 == "text");
        let chosen = blocks.iter().enumerate().filter(|(_, block)| block.0 == language);
        chosen
            .map(|(index, block)| Self {
                code: block.1.clone(),
                prints: prints(index).map(|text| text.1.clone()),
            })
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Example;

    #[test]
    fn an_example_is_held_to_the_output_that_follows_it() {
        let page =
            "```sh\r\nls\r\n```\r\nprints\r\n```text\r\na\r\n```\r\n```sh\npwd\n```\n```json\n1\n```\n";
        let [first, second] = &Example::parse(page, "sh")[..] else { panic!("the page has two") };
        assert_eq!((&*first.code, &*second.code), ("ls\n", "pwd\n"));
        assert!(first.check("a\n").is_ok() && first.check("b\n").is_err() && second.check("").is_err());
    }
}
