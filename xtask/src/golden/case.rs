//! A scenario file, flattened to the list of ops that a replayer is given.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use wallwalk_core::ChunkAddress;

use crate::shell;

/// One scenario of a job.
pub struct Case {
    pub name: String,
    pub pieces: Option<PathBuf>,
    pub steps: Vec<Step>,
}

/// One op, with what its file says about it.
pub struct Step {
    /// Where the op comes from, such as `do[3]`.
    pub place: String,
    pub op: Value,
    pub expect: Map<String, Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Scenario {
    #[serde(rename = "about")]
    _about: Option<String>,
    #[serde(rename = "version")]
    _version: Option<Value>,
    pieces: Option<PathBuf>,
    terrain: Option<Map<String, Value>>,
    #[serde(default)]
    bodies: std::collections::BTreeMap<String, Map<String, Value>>,
    collapse_budget: Option<Value>,
    #[serde(rename = "do")]
    ops: Vec<Map<String, Value>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Terrain {
    flat: Option<Value>,
    from: Option<Value>,
    to: Option<Value>,
    chunks: Option<PathBuf>,
}

impl Step {
    pub fn new(place: &str, op: Value) -> Self {
        Self { place: place.to_owned(), op, expect: Map::new() }
    }
}

impl Case {
    /// Reads a JSON or YAML scenario.
    pub fn read(path: &Path) -> Result<Self> {
        let text = shell::read(path)?;
        let text = text.trim_start_matches('\u{feff}');
        Self::parse(&std::path::absolute(path)?, text).with_context(|| path.display().to_string())
    }

    fn parse(path: &Path, text: &str) -> Result<Self> {
        let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
        let scenario: Scenario = if is_json { serde_json::from_str(text)? } else { from_yaml(text)? };
        let beside = |file: &Path| {
            let file = path.with_file_name("").join(file);
            ensure!(file.exists(), "{} does not exist", file.display());
            Ok(file)
        };

        let mut steps = Vec::new();
        if let Some(budget) = scenario.collapse_budget {
            steps.push(Step::new("collapse_budget", json!({"op": "settings", "collapse_budget": budget})));
        }
        for (name, mut body) in scenario.bodies {
            body.extend([("op".to_owned(), "body".into()), ("name".to_owned(), name.into())]);
            steps.push(Step::new("bodies", body.into()));
        }
        let usual = Terrain { flat: Some(json!(1)), ..Terrain::default() };
        let is_left_empty = |keys: &Map<_, _>| !keys.is_empty() && keys.values().all(Value::is_null);
        ensure!(!scenario.terrain.as_ref().is_some_and(is_left_empty), "the keys of `terrain` are empty");
        let Terrain { flat, from, to, chunks } =
            scenario.terrain.map_or(Ok(usual), |keys| serde_json::from_value(keys.into()))?;
        let is_flat = flat.is_some() || from.is_some() || to.is_some();
        if let Some(folder) = chunks {
            ensure!(!is_flat, "terrain has both `flat` and `chunks`");
            for file in shell::files(&beside(&folder)?, "rle")? {
                let Some(at) = file.file_name().and_then(|name| ChunkAddress::from_file_name(name.to_str()?))
                else {
                    continue;
                };
                steps.push(Step::new(
                    "terrain",
                    json!({"op": "load_chunk", "at": at, "bytes": base64(&file)?}),
                ));
            }
        } else if is_flat {
            let (from, to) = (from.unwrap_or(json!([-32, -32])), to.unwrap_or(json!([31, 31])));
            let op = json!({"op": "flat", "height": flat.unwrap_or(json!(1)), "from": from, "to": to});
            steps.push(Step::new("terrain", op));
        }
        for (index, mut op) in scenario.ops.into_iter().enumerate() {
            let place = format!("do[{index}]");
            op.remove("about");
            let expect = serde_json::from_value(op.remove("expect").unwrap_or(json!({})))
                .with_context(|| format!("{place}: `expect`"))?;
            // Core is not told the path, which would put this machine's folders into blessed error messages.
            if let Some(Value::String(file)) = op.get("file") {
                op.insert("bytes".into(), base64(&beside(Path::new(file)).context(place.clone())?)?.into());
                op.remove("file");
            }
            steps.push(Step { place, op: op.into(), expect });
        }
        steps.push(Step::new("the end", json!({"op": "hash"})));
        let pieces = scenario.pieces.as_deref().map(beside).transpose()?;
        Ok(Self { name: shell::stem(path), pieces, steps })
    }

    /// Its ops. A replayer never sees what is expected of it.
    pub fn ops(&self) -> Value {
        self.steps.iter().map(|step| step.op.clone()).collect()
    }
}

fn base64(file: &Path) -> Result<String> {
    Ok(STANDARD.encode(std::fs::read(file).with_context(|| format!("cannot read {}", file.display()))?))
}

fn from_yaml(text: &str) -> Result<Scenario> {
    // YAML 1.1 would read the direction `n` as false.
    Ok(serde_saphyr::from_str_with_options(text, serde_saphyr::options! { strict_booleans: true })?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn set_up_comes_first_the_hash_last_and_expect_is_withheld() -> Result<()> {
        let text = "bodies: {ogre: {height: 3}}\ndo:\n- {op: step, dir: n, expect: {ok: true}}";
        let ops = json!([
            {"op": "body", "name": "ogre", "height": 3},
            {"op": "flat", "height": 1, "from": [-32, -32], "to": [31, 31]},
            {"op": "step", "dir": "n"},
            {"op": "hash"},
        ]);
        let case = Case::parse(Path::new("/a.yml"), text)?;
        assert_eq!(case.ops(), ops);
        Ok(())
    }

    #[test]
    fn empty_terrain_loads_none_and_only_chunk_files_are_loaded() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let [chunk, other] =
            ["1_-2_0.rle", "._1_-2_0.rle"].map(|name| folder.path().join("ground").join(name));
        shell::write(&chunk, "a").and(shell::write(&other, ""))?;
        let ops = |terrain: &str| {
            let case = Case::parse(&folder.path().join("a.yml"), &format!("terrain: {terrain}\ndo: []"))?;
            anyhow::Ok(case.ops())
        };
        assert_eq!(ops("{}")?, json!([{"op": "hash"}]));
        let load = json!({"op": "load_chunk", "at": [1, -2, 0], "bytes": "YQ=="});
        assert_eq!(ops("{chunks: ground}")?, json!([load, {"op": "hash"}]));
        Ok(())
    }
}
