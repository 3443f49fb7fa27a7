//! Plain-text tables.

use std::io::{self, Write};

/// Prints `rows` on standard output with their columns lined up.
pub fn print(rows: &[Vec<String>]) {
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max().unwrap_or(0)
    };
    for row in rows {
        let cells = row.iter().enumerate().map(|(column, cell)| format!("{cell:0$}", width(column)));
        // `println!` would panic once a reader such as `head` has left.
        let _ = writeln!(io::stdout(), "{}", cells.collect::<Vec<_>>().join("  ").trim_end());
    }
}
