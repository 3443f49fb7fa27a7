//! `wallwalk terrain`: turns a height-map picture into a folder of chunks.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use image::{ImageBuffer, ImageReader, Limits, Luma};
use indicatif::{ProgressBar, ProgressStyle};
use wallwalk_core::space::{HEIGHT_UNITS, height_from_metres};
use wallwalk_core::terrain::{ChunkSize, HeightMap, Matter, Palette};
use wallwalk_core::{Block, Tile, Voxel, VoxelBox};

use crate::input::chunk_files;
use crate::output::written;

/// The most pixels along a side of the picture.
const MAX_SIDE: u32 = 16_385;
/// The most memory that the picture is read into.
const MAX_PICTURE_BYTES: u64 = 3 << 30;
/// The most files written.
const MAX_CHUNKS: usize = 1 << 21;

type Picture = ImageBuffer<Luma<u16>, Vec<u16>>;

/// Turn a height-map picture into a folder of chunks.
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    /// A PNG, TIFF, JPEG or BMP of 8 or 16 bits. A pixel is a tile, north is up, and the lower left corner is 0,0
    picture: PathBuf,
    /// The folder for the X_Y_Z.rle files, which must have none yet
    folder: PathBuf,
    /// The height of black
    #[arg(long, value_name = "METRES", default_value_t = 1.0)]
    low: f64,
    /// The height of white
    #[arg(long, value_name = "METRES", default_value_t = 64.0)]
    high: f64,
    /// Water stands up to this height wherever the ground is lower
    #[arg(long, value_name = "METRES")]
    water: Option<f64>,
    /// The block id of the ground
    #[arg(long, value_name = "ID", default_value_t = 2, value_parser = solid_id)]
    id: u32,
    /// The block id of each column's top voxel [default: that of the ground]
    #[arg(long, value_name = "ID", value_parser = solid_id)]
    top_id: Option<u32>,
}

fn solid_id(text: &str) -> Result<u32, String> {
    let id = text.parse().map_err(|cause| format!("{cause}"))?;
    match Palette::default().matter(id) {
        Matter::Solid => Ok(id),
        other => Err(format!("in a chunk that is {}", other.name())),
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let height = |flag: &str, metres| height_from_metres(metres).with_context(|| format!("--{flag}"));
    let (low, high) = (height("low", args.low)?, height("high", args.high)?);
    let mut map = HeightMap::new(Block::SOLID.with_id(args.id));
    map.water_level = args.water.map(|metres| height("water", metres)).transpose()?;
    let picture = read(&args.picture).with_context(|| format!("cannot read {}", args.picture.display()))?;
    let height_of =
        |&Luma([grey]): &Luma<u16>| low + (f64::from(high - low) * f64::from(grey) / 65_535.0).round() as i32;
    let (least, most) = picture
        .pixels()
        .map(height_of)
        .fold((i32::MAX, i32::MIN), |ends, it| (ends.0.min(it), ends.1.max(it)));

    // From a voxel of ground under the lowest column to one of air over the highest, which tells that it ends there.
    let (width, length) = (picture.width() as i32, picture.height() as i32);
    let sky = (most.max(map.water_level.unwrap_or(most)) - 1).div_euclid(HEIGHT_UNITS) + 1;
    let bed = (least - 1).div_euclid(HEIGHT_UNITS);
    let area = VoxelBox::new(Voxel::new(0, 0, bed), Voxel::new(width - 1, length - 1, sky));
    let chunks = ChunkSize::default().covering(area)?;
    ensure!(chunks.clone().nth(MAX_CHUNKS).is_none(), "that is past the limit of {MAX_CHUNKS} chunks");
    let chunks: Vec<_> = chunks.collect::<Result<_, _>>()?;

    let folder = &args.folder;
    fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    ensure!(
        chunk_files(folder)?.is_empty(),
        "{} holds chunks already: name another folder",
        folder.display()
    );
    // It draws on standard error, and only if that is a terminal.
    let style = ProgressStyle::with_template("{wide_bar} chunk {pos}/{len}, {eta} left")?;
    let bar = ProgressBar::new(chunks.len() as u64).with_style(style);
    let top = Block::SOLID.with_id(args.top_id.unwrap_or(args.id));
    for &(address, bounds) in bar.wrap_iter(chunks.iter()) {
        let pixel = |Tile { x, y }| picture.get_pixel_checked(x as u32, (length - 1 - y) as u32);
        let terrain = map.within(bounds, |tile| pixel(tile).map(|pixel| (height_of(pixel), top)))?;
        let path = folder.join(format!("{address}.rle"));
        fs::write(&path, terrain.encode()?).with_context(|| format!("cannot write {}", path.display()))?;
    }
    bar.finish_and_clear();
    let [least, most] = [least, most].map(wallwalk_core::space::height_to_metres);
    let (count, folder) = (chunks.len(), folder.display());
    written(writeln!(
        io::stdout(),
        "{count} chunks in {folder}: {width} × {length} m, from {least:.1} to {most:.1} m high"
    ))?;
    Ok(ExitCode::SUCCESS)
}

fn read(path: &Path) -> Result<Picture> {
    let (mut reader, mut limits) = (ImageReader::open(path)?.with_guessed_format()?, Limits::default());
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
    limits.max_alloc = Some(MAX_PICTURE_BYTES);
    reader.limits(limits);
    match reader.decode() {
        Err(image::ImageError::Limits(_)) => {
            anyhow::bail!("it is past the limit of {MAX_SIDE} pixels a side")
        }
        picture => Ok(picture?.into_luma16()),
    }
}
