//! Which zone has each player, and what lets a player in there without a token.

use std::collections::{BTreeMap, HashSet};
use std::sync::Mutex;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use wallwalk_core::zone::Profile;
use wallwalk_core::{Body, Place};

use super::link::{Link, get};
use super::reader::Reader;
use super::writer::Writer;
use crate::store::rows::Source;
use crate::store::{Failure, read, write};

/// A permit is good for this long after its player was last in a zone.
pub(super) const PERMIT_LASTS: Duration = Duration::from_secs(300);
/// The visas that no hand-over has left waiting for longer.
const VISAS: &str = "(SELECT * FROM visas WHERE sent IS NULL OR sent > now() - interval '300 s') AS visas";
const _: () = assert!(PERMIT_LASTS.as_secs() == 300);

/// Who the game has admitted, for the holder of a permit.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Visa {
    /// The permit's.
    pub lock: u64,
    pub spawn: Place,
    pub body: Body,
    pub groups: Vec<u64>,
    pub opens_doors: bool,
    /// From a hand-over until the player has a seat, the encoded entity.
    pub arrival: Option<Vec<u8>>,
}

/// What goes into a save beside the zone's state, in order.
pub(super) enum Move {
    /// The zone has taken in the profile of a player whose home it is.
    Arrived(u64),
    Visa(u64, Option<Visa>),
    Left {
        player: u64,
        to: i32,
        profile: Option<Profile>,
        visa: Option<Visa>,
    },
}

/// Where a player is.
pub(super) enum Found {
    Nowhere,
    Here(Option<Profile>, Option<Visa>),
    /// With the locks of the player's permit and guest's credential.
    Elsewhere(i32, [Option<u64>; 2]),
}

/// One that another release cannot read is as good as expired.
fn visa(row: &postgres::Row, column: usize) -> Result<Option<Visa>, Failure> {
    Ok(get::<Option<&str>>(row, column)?.and_then(|text| serde_json::from_str(text).ok()))
}

pub(super) fn residents(link: &mut Link, zone: i32) -> Result<HashSet<u64>, Failure> {
    let rows = link.query("SELECT id FROM homes WHERE zone = $1", &[&zone])?;
    rows.iter().map(|row| get(row, 0).map(i64::cast_unsigned)).collect()
}

pub(super) fn visas(link: &mut Link, zone: i32) -> Result<Vec<(u64, Visa)>, Failure> {
    let mut all = Vec::new();
    for row in link.query(&format!("SELECT id, visa FROM {VISAS} WHERE zone = $1"), &[&zone])? {
        all.extend(Some(get::<i64>(&row, 0)?.cast_unsigned()).zip(visa(&row, 1)?));
    }
    Ok(all)
}

/// Finds some players. Each that is marked, and has no home yet, gets this zone for one.
pub(super) fn look_up(
    link: &mut Link,
    zone: i32,
    players: &BTreeMap<u64, bool>,
) -> Result<BTreeMap<u64, Found>, Failure> {
    let ids = |only_marked: bool| -> Vec<_> {
        players.iter().filter(|it| *it.1 || !only_marked).map(|it| it.0.cast_signed()).collect()
    };
    if !ids(true).is_empty() {
        // An insertion would wait for another zone that is changing the row.
        let settle = "INSERT INTO homes SELECT new, $1 FROM unnest($2::bigint[]) AS new
            WHERE NOT EXISTS (SELECT FROM homes WHERE id = new) ON CONFLICT DO NOTHING";
        link.execute(settle, &[&zone, &ids(true)])?;
    }
    let query = format!(
        "SELECT id, zone, (SELECT visa FROM {VISAS} WHERE zone = homes.zone AND id = homes.id),
         (SELECT lock FROM players WHERE zone = homes.zone AND id = homes.id) FROM homes WHERE id = ANY($1)"
    );
    let mut found: BTreeMap<_, _> = players.keys().map(|&id| (id, Found::Nowhere)).collect();
    for row in link.query(&query, &[&ids(false)])? {
        let (id, home, visa): (i64, i32, _) = (get(&row, 0)?, get(&row, 1)?, visa(&row, 2)?);
        let place = if home == zone {
            let (mut profile, reader) = (None, Reader { link: &Mutex::new(link), zones: &[zone] });
            let mut take =
                |row: &crate::store::rows::Row<'_>| read::profile(row).map(|it| profile = Some(it));
            reader.query("SELECT * FROM players WHERE id = ?1", &[id], &mut take)?;
            Found::Here(profile, visa)
        } else {
            Found::Elsewhere(
                home,
                [visa.map(|it| it.lock), get::<Option<i64>>(&row, 3)?.map(i64::cast_unsigned)],
            )
        };
        found.insert(id.cast_unsigned(), place);
    }
    Ok(found)
}

/// Writes some moves, after the zone's own rows.
pub(super) fn write(link: &mut Link, zone: i32, moves: &[Move]) -> Result<(), Failure> {
    for one in moves {
        match one {
            Move::Arrived(_) => {}
            Move::Visa(player, visa) => write_visa(link, (zone, player.cast_signed()), visa.as_ref())?,
            Move::Left { player, to, profile, visa } => {
                let id = player.cast_signed();
                link.begin()?;
                let moved = link.execute(
                    "WITH profile AS (DELETE FROM players WHERE zone = $1 AND id = $2),
                     visa AS (DELETE FROM visas WHERE zone = $1 AND id = $2)
                     UPDATE homes SET zone = $3 WHERE id = $2 AND zone = $1",
                    &[&zone, &id, to],
                )?;
                if moved != 1 {
                    return Err(format!("player {player} is not this zone's to hand over").into());
                }
                let mut theirs = Writer::new(link, *to, 0);
                write::player(&mut theirs, *player, profile.as_ref())?;
                theirs.flush()?;
                write_visa(link, (*to, id), visa.as_ref())?;
            }
        }
    }
    Ok(())
}

fn write_visa(link: &mut Link, (zone, id): (i32, i64), visa: Option<&Visa>) -> Result<(), Failure> {
    link.begin()?;
    match visa {
        None => link.execute("DELETE FROM visas WHERE zone = $1 AND id = $2", &[&zone, &id])?,
        Some(visa) => link.execute(
            "INSERT INTO visas VALUES ($1, $2, $3, CASE WHEN $4 THEN now() END)
             ON CONFLICT (zone, id) DO UPDATE SET visa = $3, sent = excluded.sent",
            &[&zone, &id, &serde_json::to_string(visa)?, &visa.arrival.is_some()],
        )?,
    };
    Ok(())
}
