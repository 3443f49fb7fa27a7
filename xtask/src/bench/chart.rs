//! The chart of the performance page, drawn from that page's own table, so that the two cannot differ.

use std::fmt::Write;

use anyhow::{Result, ensure};

use crate::shell;

/// Where the chart goes.
pub const FILE: &str = "docs/images/performance.svg";

const ROW: usize = 24;
/// The x of a ratio of 1, and the width of a factor of ten.
const EVEN: f64 = 620.0;
const DECADE: f64 = 110.0;

/// A bar for each row of the page that has a peer, on a logarithmic scale.
pub fn draw() -> Result<String> {
    let page = shell::read(&shell::root().join("docs/performance.md"))?;
    let bars: Vec<_> = page.lines().filter_map(bar).collect();
    ensure!(!bars.is_empty(), "the performance page has no row with a ratio");
    let (x, bottom) = (|ratio: f64| EVEN + DECADE * ratio.log10(), ROW * (bars.len() + 2));
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 920 {}' font-family='sans-serif' font-size='13'>\n\
         <rect width='100%' height='100%' fill='#fff'/>\n\
         <text x='{}' y='20' text-anchor='end'>The peer is faster</text>\n\
         <text x='{}' y='20'>Wallwalk is faster</text>\n",
        bottom + ROW,
        EVEN - 8.0,
        EVEN + 8.0,
    );
    for ratio in [0.1, 1.0, 10.0, 100.0] {
        let (at, label) = (x(ratio), bottom + 14);
        writeln!(svg, "<path d='M{at:.0} 30V{bottom}' stroke='#ccc'/>")?;
        writeln!(svg, "<text x='{at:.0}' y='{label}' text-anchor='middle' fill='#555'>{ratio}×</text>")?;
    }
    for (top, (label, ratio)) in (ROW + ROW / 2..).step_by(ROW).zip(bars) {
        let (left, right, line) = (x(ratio.min(1.0)), x(ratio.max(1.0)), top + 13);
        let (width, colour) = (right - left, if ratio < 1.0 { "#d55e00" } else { "#0072b2" });
        writeln!(svg, "<text x='480' y='{line}' text-anchor='end'>{label}</text>")?;
        writeln!(svg, "<rect x='{left:.0}' y='{top}' width='{width:.0}' height='17' fill='{colour}'/>")?;
        writeln!(svg, "<text x='{:.0}' y='{line}'>{ratio}×</text>", right + 6.0)?;
    }
    Ok(svg + "</svg>\n")
}

/// The label and the ratio of a row `| work | ours | peer | 2.5× | target |`.
fn bar(line: &str) -> Option<(String, f64)> {
    let cells: Vec<_> = line.split('|').map(str::trim).collect();
    let ["", work, _, peer, ratio, _, ""] = cells[..] else { return None };
    let label = format!("{work}: {peer}").replace('`', "").replace('&', "&amp;").replace('<', "&lt;");
    Some((label, ratio.strip_suffix('×')?.parse().ok()?))
}
