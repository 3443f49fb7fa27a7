//! Entities as they travel from one zone to another, where bodies have other ids.

use alloc::vec::Vec;

use super::{PROTOCOL_VERSION, damaged, put, take};
use crate::walk::Character;
use crate::zone::Entity;
use crate::{Body, Error, Place, World};

/// Writes some entities of a world, with the measures of their bodies, for [`decode_entities`].
pub fn encode_entities(world: &World, entities: impl IntoIterator<Item = Entity>) -> Vec<u8> {
    let mut out = Vec::new();
    put(&mut out, &(PROTOCOL_VERSION, world.bodies()));
    for Entity { id, at, body, stranded, character } in entities {
        put(&mut out, &(id, at, body.index() as u8, stranded, character));
    }
    out
}

/// Reads them, and registers their bodies. Fails for damaged bytes, another version's, and past the limit of bodies.
pub fn decode_entities(world: &mut World, mut bytes: &[u8]) -> Result<Vec<Entity>, Error> {
    if take::<u32>(&mut bytes)? != PROTOCOL_VERSION {
        return Err(Error::format("the entities are in another version of the protocol"));
    }
    let (bodies, mut entities): (Vec<Body>, _) = (take(&mut bytes)?, Vec::new());
    while !bytes.is_empty() {
        let (id, at, body, stranded, character): (u64, Place, u8, bool, Option<Character>) =
            take(&mut bytes)?;
        let body = bodies.get(usize::from(body)).ok_or_else(|| damaged("a body in it is not listed"))?;
        entities.push(Entity { id, at, body: world.register_body(*body)?, stranded, character });
    }
    Ok(entities)
}
