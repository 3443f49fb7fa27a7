//! The ground, the castle and the spawn of a server, and its store laid over them.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use wallwalk_core::demo::siege::{Siege, SiegeOptions};
use wallwalk_core::demo::{Castle, CastleOptions, Ground};
use wallwalk_core::space::CHUNK_SIZE;
use wallwalk_core::{BodyId, Mover, Piece, Place, Tile, World, Zone};
use wallwalk_server::store::{Store, StoreOptions};

use super::Args;
use crate::input::{blueprint, catalogue_or_builtin, load_chunks};

/// The world that a server starts with.
pub struct Stage {
    pub zone: Zone,
    pub spawn: Place,
    pub siege: Option<Siege>,
    pub store: Option<Store>,
}

pub fn stage(args: &Args) -> Result<Stage> {
    let mut world = World::new(catalogue_or_builtin(args.pieces.as_deref())?);
    let mut castle = CastleOptions::default();
    // By default it is player 1's.
    (castle.seed, castle.owner) = (args.seed, Siege::GARRISON);
    match &args.terrain {
        Some(folder) => load_chunks(&mut world, folder)?,
        None => Ground::for_castle(args.seed, castle.pieces).load(&mut world)?,
    }
    let mut zone = Zone::new(world);
    zone.set_rules(args.rules())?;
    for name in &args.blueprints {
        zone.offer(blueprint(name)?)?;
    }

    let (mut siege, mut bounds) = (None, None);
    if args.siege {
        let mut options = SiegeOptions::default();
        options.seed = args.seed;
        let staged = Siege::new(&mut zone, options).context("cannot stage the siege")?;
        (bounds, siege) = (Some(staged.bounds()), Some(staged));
    } else if args.terrain.is_none() {
        let mut world = zone.world().clone();
        match Castle::build(&mut world, &castle) {
            Ok(built) => (*zone.world_mut(), bounds) = (world, Some(built.bounds)),
            Err(cause) => tracing::warn!("there is no castle: {cause}"),
        }
    }
    // South of the gate, and far enough from the wall for building.
    let outside = bounds.map(|bounds| Tile::new(bounds.min.x.midpoint(bounds.max.x), bounds.min.y - 8));
    let world = zone.world();
    let spawn = match args.spawn {
        Some(tile) => {
            top(world, tile).with_context(|| format!("there is nowhere to stand at {},{}", tile.x, tile.y))?
        }
        None => outside
            .and_then(|tile| top(world, tile))
            .or_else(|| middle(world))
            .context("the terrain has nowhere to stand")?,
    };
    let store = args.db.as_deref().map(|file| open_store(file, &mut zone, args)).transpose()?;
    Ok(Stage { zone, spawn, siege, store })
}

/// Lets the store decide what stands.
fn open_store(file: &Path, zone: &mut Zone, args: &Args) -> Result<Store> {
    let mut options = StoreOptions::default();
    (options.accept_terrain, options.history) = (args.accept_terrain, args.history);
    options.terrain_name = match &args.terrain {
        Some(folder) => format!("--terrain {}", folder.display()),
        None => format!("--seed {}", args.seed),
    };
    let staged = zone.world().snapshot();
    let store = match Store::open_with(file, zone, &options) {
        Err(error) if error.is_other_terrain() => {
            bail!(
                "{error}. Start on that terrain, or keep the store's pieces on this one with --accept-terrain"
            )
        }
        opened => opened?,
    };
    // The siege knows its pieces by their ids, and would shoot at whatever has one of them now.
    let spot = |piece: Piece| (piece.kind, piece.origin, piece.owner);
    let is_another = |piece: Piece| zone.world().piece(piece.id).is_some_and(|now| spot(now) != spot(piece));
    ensure!(
        !args.siege || !staged.pieces().any(is_another),
        "the store {} was made without this siege: leave out --siege, or give the --seed of its own siege, or a new --db",
        file.display()
    );
    Ok(store)
}

/// The highest place in a column.
fn top(world: &World, tile: Tile) -> Option<Place> {
    let surfaces = world.walker(BodyId::DEFAULT, Mover::ANYONE).ok()?.surfaces(tile).ok()?;
    let highest = surfaces.last()?;
    Some(Place::new(tile.x, tile.y, highest.height))
}

/// A place to stand in the chunk that is nearest the middle of the terrain and has one.
fn middle(world: &World) -> Option<Place> {
    let mut chunks = world.chunks();
    let centre = chunks.iter().fold([0, 0], |[x, y], chunk| [x + i64::from(chunk.x), y + i64::from(chunk.y)]);
    let [x, y] = centre.map(|sum| sum.checked_div(chunks.len() as i64).unwrap_or(0));
    chunks.sort_by_key(|chunk| (i64::from(chunk.x) - x).pow(2) + (i64::from(chunk.y) - y).pow(2));
    let along = || (0..CHUNK_SIZE).map(|step| (step + CHUNK_SIZE / 2) % CHUNK_SIZE);
    let tiles = |corner: Tile| along().flat_map(move |y| along().map(move |x| corner.offset(x, y)));
    chunks.into_iter().flat_map(|chunk| tiles(chunk.corner())).find_map(|tile| top(world, tile))
}
