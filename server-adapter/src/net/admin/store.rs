//! The operator's commands that need a store.

use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use serde::Deserialize;
use serde_json::{Value, json};
use wallwalk_core::space::MAX_HEIGHT;
use wallwalk_core::sync::host::undo;
use wallwalk_core::{Tile, Voxel, VoxelBox};

use super::{Failure, Line};
use crate::store::{History, Record};

#[derive(Debug, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Command {
    History { at: Tile, z: Option<i32>, radius: u16, most: u32 },
    Undo { player: u64, since: u32 },
    Backup { file: PathBuf },
}

pub(in crate::net) struct Keeper {
    pub history: History,
    /// The folder of pages.
    pub web: Option<PathBuf>,
}

impl Keeper {
    pub(super) fn obey(&self, command: Command, line: &Line<'_>) -> Result<Vec<Value>, Failure> {
        let history = &self.history;
        // What has happened until now is to be in the file.
        line.change(|_| Ok(Value::Null))?;
        match command {
            Command::History { at, z, radius, most } => {
                let (at, radius) = (Voxel::new(at.x, at.y, z.unwrap_or(0)).checked()?, i32::from(radius));
                let up = if z.is_some() { radius } else { MAX_HEIGHT };
                let area = VoxelBox::new(at.offset(-radius, -radius, -up), at.offset(radius, radius, up));
                let (records, catalogue) =
                    (history.at(area, most)?, line.ask(|host| host.zone().world().catalogue().clone())?);
                let row = |Record { deed, time, undone, .. }| {
                    let piece =
                        deed.piece.map(|it| (it.id, &catalogue.kinds()[it.placement.kind.index()].name));
                    json!({
                        "time": humantime::format_rfc3339_seconds(time).to_string(),
                        "player": deed.player,
                        "did": deed.act.name(),
                        "piece": piece.and_then(|it| it.0),
                        "kind": piece.map(|it| it.1),
                        "from": deed.area.min,
                        "to": deed.area.max,
                        "undone": undone,
                    })
                };
                Ok(records.into_iter().map(row).collect())
            }
            Command::Undo { player, since } => {
                let records = history.to_undo(player, UNIX_EPOCH + Duration::from_secs(since.into()))?;
                let history = history.clone();
                line.change(move |host| {
                    let stays = undo(host.zone_mut(), records.iter().map(|it| it.deed));
                    let undone: Vec<_> = (0..)
                        .zip(records)
                        .filter(|it| stays.binary_search(&it.0).is_err())
                        .map(|it| it.1)
                        .collect();
                    history.mark_undone(&undone);
                    Ok(json!({ "undone": undone.len(), "in_the_way": stays.len() }))
                })
            }
            Command::Backup { file } => {
                let folder = std::path::absolute(&file)?.parent().map(Path::canonicalize).transpose();
                let folder = folder.map_err(|cause| format!("the folder of {}: {cause}", file.display()))?;
                let web = self.web.as_deref().and_then(|web| web.canonicalize().ok());
                if folder.zip(web).is_some_and(|(folder, web)| folder.starts_with(web)) {
                    return Err("anyone could fetch a backup that is in the folder of pages".into());
                }
                history.back_up(&file)?;
                Ok(vec![json!({ "file": file })])
            }
        }
    }
}
