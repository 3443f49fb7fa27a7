//! Joining boxes.

use alloc::vec::Vec;

/// A box's least and greatest corner. It may be flat.
pub(crate) type Corners = [[i32; 3]; 2];

/// Joins boxes that meet face to face, up first and then across.
pub(crate) fn merged(parts: impl Iterator<Item = Corners>) -> Vec<Corners> {
    let mut parts: Vec<Corners> = parts.collect();
    for axis in [2, 1, 0] {
        let section = |part: &Corners| [1, 2].map(|step| part.map(|corner| corner[(axis + step) % 3]));
        parts.sort_by_key(|part| (section(part), part[0][axis], part[1][axis]));
        parts.dedup_by(|next, last| {
            let is_thick = |part: &Corners| part[0][axis] < part[1][axis];
            let meets = section(next) == section(last)
                && next[0][axis] == last[1][axis]
                && is_thick(next)
                && is_thick(last);
            if meets {
                last[1][axis] = next[1][axis];
            }
            meets
        });
    }
    parts
}
