//! The calls on entities and claims that have no operation.

use jni::objects::{JByteArray, JIntArray};
use serde_json::{Value, json};
use wallwalk_core::zone::{Claim, ClaimId};
use wallwalk_core::{Error, PieceId};

use crate::bridge::{self, number_or_refusal};
use crate::facts::area;
use crate::world::Holder;

natives! {
    fn entityCount(zone: &mut Holder) -> i32 {
        Ok(zone.live()?.zone().entity_count() as i32)
    }

    fn mover(env, zone: &mut Holder, id: u64) -> JByteArray<'java> {
        bridge::to_json(env, &zone.live()?.zone().mover(id))
    }

    fn mayChange(zone: &mut Holder, piece: u64, by: u64) -> f64 {
        number_or_refusal(zone.live()?.zone().may_change(PieceId::from_key(piece), Some(by)).map(|()| 0.0))
    }

    fn insertClaim(env, zone: &mut Holder, id: u64, corners: JIntArray<'java>, owner: u64, lapsed: bool) -> f64 {
        let mut claim = Claim::new(area(env, &corners)?, owner);
        claim.kept = !lapsed;
        let zone = zone.live()?.zone_or_denied().map_err(Error::from);
        match zone.and_then(|zone| zone.insert_claim(ClaimId::from_key(id), claim)) {
            Ok(()) => Ok(0.0),
            Err(error) => number_or_refusal(Err(bridge::refusal(error)?)),
        }
    }

    fn claimsIn(env, zone: &mut Holder, corners: JIntArray<'java>) -> JByteArray<'java> {
        let claims = zone.live()?.zone().claims_in(area(env, &corners)?).into_iter();
        let claims = claims.map(|(id, Claim { area, owner, kept, .. })| {
            json!({"claim": id.key(), "from": area.min, "to": area.max, "owner": owner, "lapsed": !kept})
        });
        bridge::to_json(env, &claims.collect::<Value>())
    }

    fn skipIds(zone: &mut Holder, piece: u64, claim: u64) -> bool {
        zone.live()?.zone_mut()?.skip_ids(PieceId::from_key(piece), ClaimId::from_key(claim));
        Ok(true)
    }
}
