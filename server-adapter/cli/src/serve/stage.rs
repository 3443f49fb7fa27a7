//! The ground, the castle and the spawn of a server.

use anyhow::{Context, Result, ensure};
use wallwalk_core::demo::siege::{Siege, SiegeOptions};
use wallwalk_core::demo::{Castle, CastleOptions, Ground};
use wallwalk_core::space::CHUNK_SIZE;
use wallwalk_core::{BodyId, Mover, Piece, Place, Territory, Tile, World, Zone};

use super::Args;
use crate::input::{blueprint, catalogue_or_builtin, load_chunks_in};

/// The world that a server starts with.
pub struct Stage {
    pub zone: Zone,
    pub spawn: Place,
    pub siege: Option<Siege>,
}

/// A zone with a territory gets only the terrain that its players can see.
pub fn stage(args: &Args, territory: Option<Territory>) -> Result<Stage> {
    ensure!(
        !args.siege || territory.is_none(),
        "--siege needs a zone that has all its terrain, and this one is defined"
    );
    let mut world = World::new(catalogue_or_builtin(args.pieces.as_deref())?);
    world.set_settings(args.settings());
    let mut castle = CastleOptions::default();
    // By default it is player 1's.
    (castle.seed, castle.owner) = (args.seed, Siege::GARRISON);
    match &args.terrain {
        Some(folder) => {
            load_chunks_in(&mut world, folder, territory.map(|own| own.grown(args.view as u8 + 1)))?
        }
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
    zone.world_mut().set_territory(territory);
    let world = zone.world();
    let spawn = match args.spawn {
        // Its own zone knows how high it is.
        Some(tile) if !world.owns(tile) => Place::new(tile.x, tile.y, 0),
        Some(tile) => {
            top(world, tile).with_context(|| format!("there is nowhere to stand at {},{}", tile.x, tile.y))?
        }
        None => outside
            .filter(|&tile| world.owns(tile))
            .and_then(|tile| top(world, tile))
            .or_else(|| middle(world))
            .context(territory.map_or(
                "the terrain has nowhere to stand",
                |_| "the terrain has nowhere to stand in the zone's chunks",
            ))?,
    };
    Ok(Stage { zone, spawn, siege })
}

/// The siege knows its pieces by their ids, and would shoot at whatever a store has under one of them.
pub fn check_siege(staged: &World, stored: &World) -> Result<()> {
    let spot = |piece: Piece| (piece.kind, piece.origin, piece.owner);
    let is_another = |piece: Piece| stored.piece(piece.id).is_some_and(|now| spot(now) != spot(piece));
    ensure!(
        !staged.pieces().any(is_another),
        "the store was made without this siege: leave out --siege, or give the --seed of its own siege, or a new --db"
    );
    Ok(())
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
    chunks.retain(|chunk| world.owns(chunk.corner()));
    let centre = chunks.iter().fold([0, 0], |[x, y], chunk| [x + i64::from(chunk.x), y + i64::from(chunk.y)]);
    let [x, y] = centre.map(|sum| sum.checked_div(chunks.len() as i64).unwrap_or(0));
    chunks.sort_by_key(|chunk| (i64::from(chunk.x) - x).pow(2) + (i64::from(chunk.y) - y).pow(2));
    let along = || (0..CHUNK_SIZE).map(|step| (step + CHUNK_SIZE / 2) % CHUNK_SIZE);
    let tiles = |corner: Tile| along().flat_map(move |y| along().map(move |x| corner.offset(x, y)));
    chunks.into_iter().flat_map(|chunk| tiles(chunk.corner())).find_map(|tile| top(world, tile))
}
