//! Reading what the neighbours have near the border. A zone asks only for its own neighbours' rows, by their keys.

use wallwalk_core::{Catalogue, ChunkPos, Insertion, PieceId, Territory};

use super::desk::{Ended, News};
use super::link::{Link, get};
use super::writer::GONE_FOR;
use super::{reader, schema};
use crate::store::rows::Table;
use crate::store::{Failure, read};

/// A piece's cells are at most this many chunks from its origin.
const PIECE_REACH: u8 = 2;

/// How the neighbours' pieces and edits have changed.
#[derive(Default)]
pub(super) struct Changed {
    pub gone: Vec<PieceId>,
    pub pieces: Vec<Insertion>,
    pub edits: Vec<(ChunkPos, Vec<u8>)>,
}

pub(super) struct Strip {
    /// The zone's territory with the strip round it.
    reach: Territory,
    zones: Vec<i32>,
    /// Of each of those, the last revision and the last beat that were read.
    revisions: Vec<i64>,
    beats: Vec<i64>,
    catalogue: Catalogue,
}

impl Strip {
    pub fn new(reach: Territory, zones: Vec<i32>, catalogue: Catalogue) -> Self {
        Self { reach, revisions: vec![0; zones.len()], beats: vec![0; zones.len()], zones, catalogue }
    }

    pub fn start_over(&mut self) {
        self.revisions.fill(0);
    }

    pub fn read(&mut self, link: &mut Link, news: &mut Vec<News>) -> Result<(), Failure> {
        let heads = "SELECT built, beat, entities, place, revision FROM unnest($1::integer[], $2::bigint[]) WITH ORDINALITY AS known(near, seen, place)
            CROSS JOIN LATERAL (SELECT built, revision FROM zones WHERE zone = near OFFSET 0) AS own
            LEFT JOIN LATERAL (SELECT beat, entities FROM beats WHERE zone = near AND beat <> seen OFFSET 0) AS new ON true";
        let mut behind = Vec::new();
        for row in link.query(heads, &[&self.zones, &self.beats])? {
            let index = get::<i64>(&row, 3)? as usize - 1;
            match get::<i64>(&row, 0)? > self.revisions[index] {
                true => behind.push(index),
                false => self.revisions[index] = self.revisions[index].max(get(&row, 4)?),
            }
            if let Some(beat) = get(&row, 1)? {
                self.beats[index] = beat;
                news.push(News::Entities(self.zones[index], get(&row, 2)?));
            }
        }
        if !behind.is_empty() {
            news.push(News::Strip(self.catch_up(link, &behind)?));
        }
        Ok(())
    }

    fn catch_up(&mut self, link: &mut Link, behind: &[usize]) -> Result<Changed, Failure> {
        let zones: Vec<_> = behind.iter().map(|&index| self.zones[index]).collect();
        let seen: Vec<_> = behind.iter().map(|&index| self.revisions[index]).collect();
        let since = |table: &str, columns: &str, rest: &str| {
            format!(
                "SELECT found.* FROM unnest($1::integer[], $2::bigint[]) AS known(near, seen), LATERAL (
                    SELECT {columns} FROM {table} WHERE zone = near AND revision > seen AND {rest} OFFSET 0) AS found"
            )
        };
        let (inside, mut changed) = ("x BETWEEN $3 AND $4 AND y BETWEEN $5 AND $6", Changed::default());
        link.begin_reading()?;
        let heads = link.query(
            "SELECT (SELECT revision FROM zones WHERE zone = near) FROM unnest($1::integer[]) AS near",
            &[&zones],
        )?;
        for row in link.query(&since("gone", "id", "seen > 0"), &[&zones, &seen])? {
            changed.gone.push(PieceId::from_key(get::<i64>(&row, 0)?.cast_unsigned()));
        }

        let tiles = self.reach.grown(PIECE_REACH).columns();
        let [west, east, south, north] = [tiles.min.x, tiles.max.x, tiles.min.y, tiles.max.y].map(i64::from);
        let query = since("pieces", &schema::columns(Table::Pieces), inside);
        reader::take_all(&link.query(&query, &[&zones, &seen, &west, &east, &south, &north])?, &mut |row| {
            let id = PieceId::from_key(read::unsigned(row, 1)?);
            match read::insertion(id, (Table::Pieces, row), &self.catalogue) {
                Ok(piece) => changed.pieces.push(piece),
                Err(cause) => tracing::error!("a neighbour's piece {id} is left out: {cause}"),
            }
            Ok(())
        })?;

        let Territory { min, max, .. } = self.reach;
        let [west, east, south, north] = [min.x, max.x, min.y, max.y].map(i64::from);
        let query = since("terrain", "x::integer, y::integer, columns", inside);
        for row in link.query(&query, &[&zones, &seen, &west, &east, &south, &north])? {
            changed.edits.push((ChunkPos::new(get(&row, 0)?, get(&row, 1)?), get(&row, 2)?));
        }
        link.commit()?;

        for (&index, head) in behind.iter().zip(&heads) {
            let (seen, now) = (self.revisions[index], get::<Option<i64>>(head, 0)?.unwrap_or(0));
            if seen > 0 && now - seen > GONE_FOR {
                return Err(Ended("it has lost track of a neighbour").into());
            }
            self.revisions[index] = now;
        }
        Ok(changed)
    }
}
