//! Runs libFuzzer on the decoder that `WALLWALK_DECODER` names. Start it with the script `run`.

#![no_main]

#[path = "../../../server-adapter/tests/sync/decoders.rs"]
mod decoders;

use std::sync::LazyLock;
use std::{env, fs};

static DECODER: LazyLock<decoders::Decoder> = LazyLock::new(|| {
    let name = env::var("WALLWALK_DECODER").expect("WALLWALK_DECODER must name a decoder");
    decoders::DECODERS.into_iter().find(|decoder| decoder.0 == name).expect("there is no such decoder")
});

libfuzzer_sys::fuzz_target!(
    init: {
        let (name, _, seeds) = *DECODER;
        for (index, seed) in seeds().into_iter().enumerate() {
            fs::write(format!("target/corpus/{name}/seed-{index}"), seed).expect("cannot write the corpus");
        }
    },
    |bytes: &[u8]| (DECODER.1)(bytes)
);
