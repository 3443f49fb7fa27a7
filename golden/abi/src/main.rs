//! Replays a golden job through the C functions of the addon's library, on a system that has no Godot to load it.

use std::path::PathBuf;
use std::{env, fs, ptr, slice};

use anyhow::{Context, Result, bail, ensure};
use libloading::Library;
use serde_json::{Value, json};

type Create = unsafe extern "C" fn(*const u8, i32, *const u8, i32, *mut u64) -> i32;
type Apply = unsafe extern "C" fn(u64, *const u8, i32, *const u8, i32) -> i32;
type Text = unsafe extern "C" fn(*mut i32) -> *const u8;

struct Addon {
    create: Create,
    apply: Apply,
    text: Text,
}

impl Addon {
    fn load(path: &PathBuf) -> Result<Self> {
        // SAFETY: these are the signatures in godot-ext/src/abi, and the library is never unloaded.
        unsafe {
            let library = Box::leak(Box::new(Library::new(path)?));
            Ok(Self {
                create: *library.get(b"wallwalk_create")?,
                apply: *library.get(b"wallwalk_apply")?,
                text: *library.get(b"wallwalk_text")?,
            })
        }
    }

    fn create(&self, catalogue: Option<&str>) -> Result<u64> {
        let bytes = catalogue.map(fs::read).transpose()?.unwrap_or_default();
        let (name, length) = catalogue.map_or((ptr::null(), 0), |name| (name.as_ptr(), name.len() as i32));
        let mut world = 0;
        // SAFETY: each pointer is valid for its count.
        let status = unsafe { (self.create)(name, length, bytes.as_ptr(), bytes.len() as i32, &mut world) };
        ensure!(status == 0, "cannot make a world: {}", self.text());
        Ok(world)
    }

    fn apply(&self, world: u64, op: &str) -> String {
        // SAFETY: the text is valid for its length, and no bytes are supplied.
        match unsafe { (self.apply)(world, op.as_ptr(), op.len() as i32, ptr::null(), -1) } {
            0 => self.text(),
            _ => json!({"error": self.text()}).to_string(),
        }
    }

    fn text(&self) -> String {
        let mut length = 0;
        // SAFETY: the text lasts until this thread's next call.
        let bytes = unsafe { slice::from_raw_parts((self.text)(&mut length), length as usize) };
        String::from_utf8_lossy(bytes).into_owned()
    }
}

fn main() -> Result<()> {
    let [library, job, out] = &env::args_os().skip(1).map(PathBuf::from).collect::<Vec<_>>()[..] else {
        bail!("give the library, the job, and the file for the answers");
    };
    let addon = Addon::load(library).with_context(|| format!("cannot load {}", library.display()))?;
    let (job, mut lines): (Value, _) = (serde_json::from_slice(&fs::read(job)?)?, Vec::new());
    for scenario in job["scenarios"].as_array().context("the job has no scenarios")? {
        lines.push(json!({"scenario": scenario["name"]}).to_string());
        let world = addon.create(scenario["pieces"].as_str())?;
        let ops = scenario["ops"].as_array().context("a scenario has no ops")?;
        lines.extend(ops.iter().map(|op| addon.apply(world, &op.to_string())));
    }
    Ok(fs::write(out, lines.join("\n"))?)
}
