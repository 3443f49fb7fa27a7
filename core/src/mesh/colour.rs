//! Colours that every view shares, as sRGB from 0 to 1.

use crate::FULL_STABILITY;
use crate::names;

/// From the weakest to grounded. It darkens steadily from yellow to blue, so it reads without red and green.
const RAMP: [u32; 5] = [0xffe45c, 0xb5cf5a, 0x52b08c, 0x3585b0, 0x35509e];
const DOOMED: u32 = 0xe8430f;

const MATERIALS: [(&str, u32); 4] =
    [("wood", 0xa87447), ("stone", 0xb0aca3), ("thatch", 0xd6b35e), ("metal", 0x6d7b8a)];

/// The colour of a stability in thousandths. A doomed piece has a colour of its own.
pub fn stability_colour(stability: u16) -> [f32; 3] {
    if stability == 0 {
        return rgb(DOOMED);
    }
    let along =
        f32::from(stability.min(FULL_STABILITY)) / f32::from(FULL_STABILITY) * (RAMP.len() - 1) as f32;
    let stop = (along as usize).min(RAMP.len() - 2);
    let (from, to) = (rgb(RAMP[stop]), rgb(RAMP[stop + 1]));
    [0, 1, 2].map(|part| from[part] + (to[part] - from[part]) * (along - stop as f32))
}

/// The colour of a strain in thousandths, on the same scale: from blue for none, through yellow, to that of the doomed.
pub fn strain_colour(strain: u16) -> [f32; 3] {
    stability_colour(FULL_STABILITY.saturating_sub(strain))
}

/// The colour of a material. One that is not built in gets a muted colour from its name.
pub fn material_colour(name: &str) -> [f32; 3] {
    let known = MATERIALS.iter().find(|(known, _)| names::same(known, name));
    rgb(known.map_or_else(|| (crc32fast::hash(name.as_bytes()) & 0x7f7f7f) + 0x505050, |known| known.1))
}

fn rgb(colour: u32) -> [f32; 3] {
    [16, 8, 0].map(|shift| f32::from((colour >> shift) as u8) / 255.0)
}
