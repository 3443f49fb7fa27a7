//! A zone as operations that a person can read and change. Mobs plan anew in it, and its ticks count from 0.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use wallwalk_core::files::MAX_BYTES;
use wallwalk_core::op::{MAX_ENTRIES, SCENARIO_VERSION};
use wallwalk_core::path::{Costs, Goal};
use wallwalk_core::space::{ACROSS_UNITS, HEIGHT_UNITS, across_to_metres, height_to_metres};
use wallwalk_core::terrain::{Matter, Palette};
use wallwalk_core::zone::Orders;
use wallwalk_core::{Block, Body, FULL_STABILITY, Piece, Place, VoxelBox, World, Zone};

use super::Args;
use crate::input::some_chunk_files;

/// The tiles of level ground round all that the zone holds.
const MARGIN: i32 = 16;

pub fn write(zone: &Zone, args: &Args, path: &Path) -> Result<()> {
    let world = zone.world();
    let (ground, edits) = (ground(zone, args)?, edits(world));
    ensure!(
        edits.is_empty() || !ground.is_empty(),
        "its terrain edits need the ground that they were made on: give --terrain, --seed or --flat"
    );
    let mut entries = set_up(zone);
    entries.extend(ground.into_iter().chain(edits).chain(world.pieces().map(|it| piece(world, &it))));
    entries
        .extend(zone.claims().map(
            |(_, it)| json!({"op": "claim", "from": it.area.min, "to": it.area.max, "owner": it.owner, "kept": (!it.kept).then_some(false)}),
        ));
    entries.extend(entities(zone));
    entries.extend(zone.profiles().filter(|(_, it)| it.banned || !it.bytes.is_empty()).map(|(player, it)| {
        json!({"op": "profile", "player": player, "banned": it.banned, "bytes": STANDARD.encode(&it.bytes)})
    }));

    let mut head = json!({"version": SCENARIO_VERSION, "terrain": {}});
    if let Some(pieces) = &args.pieces {
        head["pieces"] = std::path::absolute(pieces)?.to_string_lossy().into();
    }
    let (head, lines) = (head.to_string(), entries.iter().map(line).collect::<Vec<_>>());
    let text = format!("{},\"do\":[\n{}\n]}}\n", &head[..head.len() - 1], lines.join(",\n"));
    ensure!(
        lines.len() <= MAX_ENTRIES && text.len() <= MAX_BYTES,
        "it would be past a scenario's limit of {MAX_ENTRIES} entries or {} MiB",
        MAX_BYTES >> 20
    );
    Ok(File::create_new(path)?.write_all(text.as_bytes())?)
}

/// An entry with its `op` first, and without what is null.
fn line(entry: &Value) -> String {
    let keys =
        entry.as_object().into_iter().flatten().filter(|(key, value)| *key != "op" && !value.is_null());
    let keys: Vec<_> = keys.map(|(key, value)| format!(",\"{key}\":{value}")).collect();
    format!("{{\"op\":{}{}}}", entry["op"], keys.concat())
}

fn set_up(zone: &Zone) -> Vec<Value> {
    let world = zone.world();
    let (mut settings, mut rules, mut palette) = (json!(world.settings()), json!(zone.rules()), json!({}));
    (settings["op"], rules["op"], palette["op"]) = ("settings".into(), "rules".into(), "palette".into());
    for matter in Matter::ALL.into_iter().filter(|&matter| matter != Matter::Solid) {
        palette[matter.name()] =
            world.palette().entries().filter(|it| it.1 == matter).map(|it| it.0).collect();
    }
    let palette = (*world.palette() != Palette::default()).then_some(palette);
    [settings, rules].into_iter().chain(palette).chain(world.bodies().iter().skip(1).map(body)).collect()
}

fn body(body: &Body) -> Value {
    // Half a unit more, so that rounding down gives the step again.
    let slope = ((f64::from(body.terrain_step) + 0.5) / f64::from(HEIGHT_UNITS)).atan().to_degrees();
    let [height, built_step, wade, drop, gravity, jump] =
        [body.height, body.built_step, body.wade, body.drop, body.gravity, body.jump].map(height_to_metres);
    let [radius, speed] = [body.radius, body.speed].map(|units| units.map(across_to_metres));
    json!({
        "op": "body", "height": height, "width": body.width, "slope": slope, "built_step": built_step, "wade": wade,
        "drop": drop, "climbs": body.climbs, "swims": body.swims, "solid": body.solid, "free": body.free,
        "radius": radius, "speed": speed, "gravity": gravity, "jump": jump,
    })
}

fn ground(zone: &Zone, args: &Args) -> Result<Vec<Value>> {
    let mut ground = Vec::from_iter(args.seed.map(|seed| json!({"op": "demo_ground", "seed": seed})));
    if let Some(height) = args.flat {
        let VoxelBox { min, max } = super::extent(zone).unwrap_or_default();
        let (from, to) = ([min.x - MARGIN, min.y - MARGIN], [max.x + MARGIN, max.y + MARGIN]);
        ground.push(json!({"op": "flat", "height": height, "from": from, "to": to}));
    }
    for (at, file) in args.terrain.as_deref().map(some_chunk_files).transpose()?.into_iter().flatten() {
        ground.push(
            json!({"op": "load_chunk", "at": at, "file": std::path::absolute(file)?.to_string_lossy()}),
        );
    }
    Ok(ground)
}

/// One entry for each row of columns that are edited alike.
fn edits(world: &World) -> Vec<Value> {
    let (mut rows, mut open): (Vec<(VoxelBox, Block)>, _) = (Vec::new(), BTreeMap::new());
    for (area @ VoxelBox { min, max }, block) in world.edits() {
        let row = open.remove(&(min.x, min.y, min.z, max.z)).filter(|&row: &usize| rows[row].1 == block);
        match row {
            Some(row) => rows[row].0.max = max,
            None => rows.push((area, block)),
        }
        open.insert((min.x + 1, min.y, min.z, max.z), row.unwrap_or(rows.len() - 1));
    }
    let entry = |(VoxelBox { min, max }, block): (VoxelBox, Block)| {
        let fill = height_to_metres(block.fill().into());
        json!({"op": "terrain", "from": min, "to": max, "block": block.matter(), "fill": fill, "id": block.id()})
    };
    rows.into_iter().map(entry).collect()
}

fn piece(world: &World, piece: &Piece) -> Value {
    let (catalogue, set) = (world.catalogue(), |flag: bool| flag.then_some(true));
    json!({
        "op": "state",
        "id": piece.id,
        "kind": catalogue.kinds()[piece.kind.index()].name,
        "material": catalogue.materials()[piece.material.index()].name,
        "at": piece.origin,
        "turns": piece.turns,
        "owner": piece.owner,
        "hp": (piece.hp < piece.max_hp).then_some(piece.hp),
        "ticks_left": (piece.ticks_left > 0).then_some(piece.ticks_left),
        "scaffolded": set(piece.scaffolded),
        "version": (piece.version > 0).then_some(piece.version),
        "stability": piece.foreign.then(|| f64::from(piece.stability) / f64::from(FULL_STABILITY)),
        "grounded": set(piece.grounded),
        "anchored": set(piece.anchored),
        "protected": set(piece.protected),
        "burning": set(piece.burning),
        "open": piece.door.map(|door| door.open),
        "access": piece.door.map(|door| door.access),
    })
}

fn entities(zone: &Zone) -> impl Iterator<Item = Value> {
    let spawns = zone.entities().map(|entity| {
        let mover = zone.mover(entity.id);
        json!({
            "op": "spawn", "id": entity.id, "at": feet(entity.at), "body": entity.body, "wait": true,
            "groups": mover.map(|it| &it.groups), "opens_doors": mover.map(|it| it.opens_doors),
        })
    });
    spawns.chain(zone.entities().filter_map(|it| order(zone, it.id)))
}

fn order(zone: &Zone, id: u64) -> Option<Value> {
    let (orders, metres) = (zone.orders(id)?, |range: u32| f64::from(range) / f64::from(ACROSS_UNITS));
    let Orders { damage, step_ticks, attack_ticks, budget, crowd, .. } = orders;
    let mut entry = json!({
        "op": "order", "id": id, "break": orders.break_price.map(|price| price.metres()), "damage": damage,
        "step_ticks": step_ticks, "attack_ticks": attack_ticks, "budget": budget, "crowd": crowd,
        "costs": zone.costs(id).filter(|&it| *it != Costs::default()).map(costs),
    });
    match orders.goal {
        Goal::Place(place) => entry["to"] = feet(place),
        Goal::Beside(place) => entry["beside"] = feet(place),
        Goal::Piece(piece) => entry["piece"] = json!(piece),
        Goal::Sight { point, range } => {
            (entry["see"], entry["range"]) = (json!(point.metres()), json!(metres(range)));
        }
        Goal::Entity { id, range } => {
            (entry["follow"], entry["range"]) = (json!(zone.entity(id)?.id), json!(range.map(metres)));
        }
        _ => {}
    }
    Some(entry)
}

fn costs(costs: &Costs) -> Value {
    let blocks: Value = costs.blocks().map(|(id, cost)| json!({"id": id, "cost": cost})).collect();
    let areas: Value =
        costs.areas().map(|(from, to, cost)| json!({"from": from, "to": to, "cost": cost})).collect();
    let (climb, lava) = costs.climb_and_lava();
    json!({"blocks": blocks, "areas": areas, "climb": climb, "lava": lava})
}

fn feet(place: Place) -> Value {
    json!([place.x, place.y, place.metres()])
}
