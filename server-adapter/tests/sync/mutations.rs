//! Seeded mutations of good input, and every input that a fuzzer has ever failed on.

use std::fs;
use std::panic::catch_unwind;
use std::path::Path;

use fastrand::Rng;

use crate::decoders::DECODERS;

const MUTATIONS: u64 = 3000;

fn mutate(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let start = rng.usize(..=bytes.len());
    let range = start..bytes.len().min(start + rng.usize(..3));
    let with: Vec<u8> = match rng.u8(..8) {
        0 => return bytes.truncate(start),
        // The extremes of 32-bit and 64-bit varints.
        1 => vec![0xfe | rng.u8(..2), 0xff, 0xff, 0xff, 0x0f],
        2 => [[0xff; 9].as_slice(), &[1]].concat(),
        3 => bytes.iter().copied().skip(rng.usize(..=bytes.len())).take(rng.usize(..24)).collect(),
        4 => range.clone().map(|_| rng.u8(..)).collect(),
        5 => range.clone().map(|_| rng.u8(..8)).collect(),
        _ => bytes[range.clone()].iter().map(|byte| byte ^ 1 << rng.u8(..8)).collect(),
    };
    bytes.splice(range, with);
}

#[test]
fn no_mutation_of_good_input_breaks_a_decoder() {
    for (name, check, seeds) in DECODERS {
        let seeds = seeds();
        seeds.iter().for_each(|seed| check(seed));
        for number in 0..MUTATIONS {
            let mut rng = Rng::with_seed(number);
            let mut bytes = seeds[if rng.bool() { 0 } else { rng.usize(..seeds.len()) }].clone();
            (0..rng.u8(1..4)).for_each(|_| mutate(&mut bytes, &mut rng));
            assert!(catch_unwind(|| check(&bytes)).is_ok(), "{name}, mutation {number}: {bytes:?}");
        }
    }
}

#[test]
fn what_the_fuzzers_found_stays_fixed() {
    let Ok(found) = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/sync/found")) else {
        return;
    };
    for path in found.map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_string_lossy();
        let (_, check, _) = DECODERS.into_iter().find(|decoder| name.starts_with(decoder.0)).unwrap();
        let bytes = fs::read(&path).unwrap();
        assert!(catch_unwind(|| check(&bytes)).is_ok(), "{name}");
    }
}
