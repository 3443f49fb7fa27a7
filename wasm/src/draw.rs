//! Geometry and colours to draw.

use serde_json::{Value, json};
use wallwalk_core::demo::siege::Role;
use wallwalk_core::mesh::{self, Mesh};
use wallwalk_core::space::{height_from_metres, height_to_metres};
use wallwalk_core::{ChunkPos, Error, FULL_STABILITY, Refusal, Tile, Voxel, VoxelBox};
use wallwalk_wasm_hot::place;
use wasm_bindgen::prelude::*;

use crate::direct::{integers, rows};
use crate::{Fault, RawWorld};

/// One mesh or several, which JavaScript copies out and then frees.
#[wasm_bindgen]
pub struct RawMeshes(Vec<Mesh>);

#[wasm_bindgen]
impl RawMeshes {
    /// Three numbers a vertex.
    pub fn positions(&self, index: usize) -> Vec<f32> {
        self.0[index].positions.as_flattened().to_vec()
    }

    /// Three numbers a vertex.
    pub fn normals(&self, index: usize) -> Vec<f32> {
        self.0[index].normals.as_flattened().to_vec()
    }

    /// In terrain, one block id a vertex.
    pub fn ids(&self, index: usize) -> Vec<u32> {
        self.0[index].ids.clone()
    }

    /// Three vertices a triangle.
    pub fn indices(&self, index: usize) -> Vec<u32> {
        self.0[index].indices.clone()
    }
}

#[wasm_bindgen]
impl RawWorld {
    /// The x and y of every chunk that holds terrain or pieces.
    pub fn chunks(&self) -> Vec<i32> {
        self.session.world().chunks().into_iter().flat_map(|chunk| [chunk.x, chunk.y]).collect()
    }

    /// Every entity with its body's measures and its role in the siege, as JSON.
    pub fn figures(&self) -> String {
        let bodies = self.session.world().bodies();
        let figures = self.session.zone().entities().filter_map(|entity| {
            let body = bodies.get(entity.body.index())?;
            let role = self.session.memory().siege().and_then(|siege| siege.role(entity.id)).map(Role::name);
            let at: [Value; 3] = [entity.at.x.into(), entity.at.y.into(), entity.at.metres().into()];
            let height = height_to_metres(body.height);
            let (id, feet) = (entity.id, entity.character.map(|character| character.feet.metres()));
            Some(json!({"id": id, "at": at, "feet": feet, "width": body.width, "height": height, "role": role}))
        });
        figures.collect::<Value>().to_string()
    }

    /// A kind, unturned.
    #[wasm_bindgen(js_name = pieceMesh)]
    pub fn piece_mesh(&self, kind: &str) -> Result<RawMeshes, Fault> {
        let catalogue = self.session.world().catalogue();
        Ok(RawMeshes(vec![mesh::piece(catalogue.kind(catalogue.kind_id(kind)?)?)]))
    }

    /// A chunk's ground, water, lava, clear terrain and cover.
    #[wasm_bindgen(js_name = terrainMesh)]
    pub fn terrain_mesh(&self, chunk: &[f64]) -> Result<RawMeshes, Fault> {
        let [x, y] = integers(chunk)?;
        let terrain = mesh::terrain(self.session.world(), ChunkPos::new(x, y))?;
        Ok(RawMeshes(vec![terrain.ground, terrain.water, terrain.lava, terrain.clear, terrain.cover]))
    }

    /// Changes when `terrain_mesh` would give another mesh.
    #[wasm_bindgen(js_name = terrainVersion)]
    pub fn terrain_version(&self, chunk: &[f64]) -> Result<u64, Fault> {
        let [x, y] = integers(chunk)?;
        Ok(mesh::terrain_version(self.session.world(), ChunkPos::new(x, y)))
    }

    /// The natural surfaces, the built ones and the closed borders in a box, for the chosen body.
    #[wasm_bindgen(js_name = surfaceMesh)]
    pub fn surface_mesh(&self, corners: &[f64]) -> Result<RawMeshes, Fault> {
        let [x0, y0, z0, x1, y1, z1] = integers(corners)?;
        let area = VoxelBox::new(Voxel::new(x0, y0, z0), Voxel::new(x1, y1, z1));
        let surfaces = mesh::surfaces(&self.walker()?, area)?;
        Ok(RawMeshes(vec![surfaces.natural, surfaces.built, surfaces.exits]))
    }

    /// A ribbon along places, for the chosen body, relative to the first one's tile.
    #[wasm_bindgen(js_name = pathMesh)]
    pub fn path_mesh(&self, places: &[f64]) -> Result<RawMeshes, Fault> {
        let steps: Option<Vec<_>> =
            rows(places, "place")?.iter().map(|&[x, y, height]| place(x, y, height)).collect();
        let steps = steps
            .ok_or_else(|| Error::Invalid("a place needs a whole x and y, and a height in range".into()))?;
        let body = self.session.world().bodies().get(self.body.index()).ok_or(Refusal::UnknownBody)?;
        let origin = steps.first().map_or(Tile::new(0, 0), |step| step.tile());
        Ok(RawMeshes(vec![mesh::path(&steps, body.width, origin)]))
    }

    /// The top of a flood, relative to the tile that it starts from.
    #[wasm_bindgen(js_name = floodMesh)]
    pub fn flood_mesh(&self, from: &[f64], level: f64, budget: u32) -> Result<RawMeshes, Fault> {
        let from = Voxel::from(integers(from)?);
        let flood = self.session.world().flood(from, height_from_metres(level)?, budget)?;
        Ok(RawMeshes(vec![mesh::flood(&flood, from.tile())]))
    }
}

/// The colour of a stability from 0 to 1.
#[wasm_bindgen(js_name = stabilityColour)]
pub fn stability_colour(stability: f64) -> Vec<f32> {
    mesh::stability_colour((stability.clamp(0.0, 1.0) * f64::from(FULL_STABILITY)).round() as u16).to_vec()
}

/// The colour of a strain from 0 to 1.
#[wasm_bindgen(js_name = strainColour)]
pub fn strain_colour(strain: f64) -> Vec<f32> {
    mesh::strain_colour((strain.clamp(0.0, 1.0) * f64::from(FULL_STABILITY)).round() as u16).to_vec()
}

/// The colour of a material.
#[wasm_bindgen(js_name = materialColour)]
pub fn material_colour(name: &str) -> Vec<f32> {
    mesh::material_colour(name).to_vec()
}
