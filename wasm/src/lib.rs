//! Core's raw face for JavaScript. Users call the typed layer in `ts/`, which hides all of this.

mod direct;
mod draw;
mod fault;

use serde_json::{Value, json};
use wallwalk_core::build::BuildingsTable;
use wallwalk_core::op::{Answer, Op, Scenario, Session, apply};
use wallwalk_core::{BodyId, Catalogue, ChunkAddress, Error, Mover, Refusal};
use wasm_bindgen::prelude::*;

use fault::Fault;

/// A session, and the body and mover that its direct calls use.
#[wasm_bindgen]
#[derive(Clone)]
pub struct RawWorld {
    session: Session,
    body: BodyId,
    mover: Mover,
}

#[wasm_bindgen]
impl RawWorld {
    /// An empty world with the catalogue in the JSON file `name`, or the built-in one.
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str, catalogue: Option<Vec<u8>>) -> Result<RawWorld, Fault> {
        let catalogue = match catalogue {
            Some(json) => Catalogue::read(name, &json)?,
            None => Catalogue::builtin(),
        };
        Ok(Self { session: Session::new(catalogue), body: BodyId::DEFAULT, mover: Mover::default() })
    }

    /// A copy that shares memory with this world until one of them changes.
    pub fn copy(&self) -> RawWorld {
        self.clone()
    }

    /// Runs an operation, on `bytes` if it reads any, and gives its answer as JSON.
    pub fn apply(&mut self, op: &str, bytes: Option<Vec<u8>>) -> Result<String, Fault> {
        Ok(self.answer(op, bytes)?.to_json())
    }

    /// Runs a scenario's entry, and gives its answer and what that misses of `expect`.
    pub fn run(&mut self, op: &str, bytes: Option<Vec<u8>>, expect: &str) -> Result<String, Fault> {
        let expect = serde_json::from_str::<Value>(expect).unwrap_or_default();
        let expect = expect.as_object().cloned().unwrap_or_default();
        let answer = match self.answer(op, bytes) {
            Err(error) if expect.contains_key("error") => Answer::from_error(&error),
            outcome => outcome?,
        };
        Ok(json!({"misses": answer.misses(&expect), "answer": Value::from(answer)}).to_string())
    }

    /// Queues a message from the server.
    pub fn receive(&mut self, message: &[u8]) -> Result<(), Fault> {
        Ok(self.session.receive(message)?)
    }

    /// Applies what the server has sent, and gives the message to send it, if there is one.
    pub fn update(&mut self, now: f64) -> Option<Vec<u8>> {
        self.session.update(now as u64)
    }

    /// The names of the blueprints that are on offer.
    pub fn offers(&self) -> Vec<String> {
        self.session.zone().offers().iter().map(|offer| offer.name().into()).collect()
    }

    fn answer(&mut self, op: &str, bytes: Option<Vec<u8>>) -> Result<Answer, Error> {
        let mut op = Op::from_json(op)?;
        if let Some(bytes) = bytes {
            op.supply(bytes);
        }
        apply(&mut self.session, &op)
    }
}

/// A scenario, with its set-up as operations.
#[wasm_bindgen(js_name = readScenario)]
pub fn read_scenario(name: &str, bytes: &[u8]) -> Result<String, Fault> {
    let scenario = Scenario::read(name, bytes)?;
    // Written one at a time: as values, a million entries would fill the module's memory.
    let entries = scenario.entries.into_iter();
    let entries: Vec<_> =
        entries.map(|entry| json!({"op": entry.op.to_value(), "expect": entry.expect}).to_string()).collect();
    let setup: Value = scenario.setup.iter().map(Op::to_value).collect();
    let Scenario { about, pieces, chunks, .. } = scenario;
    let rest = json!({"about": about, "pieces": pieces, "chunks": chunks, "setup": setup}).to_string();
    Ok(format!(r#"{{"entries":[{}],{}"#, entries.join(","), &rest[1..]))
}

/// The row that each building of a table is in.
#[wasm_bindgen(js_name = tableRows)]
pub fn table_rows(name: &str, bytes: &[u8]) -> Result<Vec<usize>, Fault> {
    Ok(BuildingsTable::read(name, bytes)?.row_numbers().collect())
}

/// The words that the typed layer needs, as JSON. Refusals are in the order of their numbers.
#[wasm_bindgen]
pub fn words() -> String {
    let refusals: Value = Refusal::ALL.iter().map(|why| Value::from([why.name(), why.explain()])).collect();
    json!({"operations": Op::NAMES, "refusals": refusals}).to_string()
}

/// The address in a file name such as `4_0_-1.rle`.
#[wasm_bindgen(js_name = chunkAddress)]
pub fn chunk_address(file_name: &str) -> Option<Vec<i32>> {
    ChunkAddress::from_file_name(file_name).map(|address| vec![address.x, address.y, address.z])
}

/// Whether a piece is one that the server has yet to confirm.
#[wasm_bindgen(js_name = isPredicted)]
pub fn is_predicted(id: u64) -> bool {
    wallwalk_core::sync::is_predicted(wallwalk_core::PieceId::from_key(id))
}
