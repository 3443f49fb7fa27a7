//! Terrain, placing, stability, walking and the elements, against a slow reading of the rules.

mod blocks;
mod codecs;
mod elements;
mod load;
mod meshes;
mod no_losses;
mod paging;
mod properties;
mod real_terrain;
mod reference;
mod saves;
mod scene;
mod sites;
mod slides;
mod statements;
