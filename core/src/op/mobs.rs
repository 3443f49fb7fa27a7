//! Operations of mobs.

use serde::{Deserialize, Serialize};

use super::values::{PieceRef, PlaceArg, PointArg};
use super::{Answer, Context, Operation};
use crate::Error;
use crate::path::Price;
use crate::zone::Orders;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Order {
    id: u64,
    to: Option<PlaceArg>,
    beside: Option<PlaceArg>,
    piece: Option<PieceRef>,
    see: Option<PointArg>,
    range: Option<f64>,
    #[serde(rename = "break")]
    price: Option<f64>,
    damage: Option<u32>,
    step_ticks: Option<u32>,
    attack_ticks: Option<u32>,
    budget: Option<u32>,
    crowd: Option<bool>,
}

impl Operation for Order {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let Some(goal) = super::path::goal(cx, self.to, self.beside, &self.piece, self.see, self.range)?
        else {
            return cx.zone.or_denied()?.halt(self.id).map(|()| Answer::ok());
        };
        let usual = Orders::new(goal);
        let orders = Orders {
            goal,
            break_price: self.price.map(Price::per_hp).transpose()?,
            damage: self.damage.unwrap_or(usual.damage),
            step_ticks: self.step_ticks.unwrap_or(usual.step_ticks),
            attack_ticks: self.attack_ticks.unwrap_or(usual.attack_ticks),
            budget: self.budget.unwrap_or(usual.budget),
            crowd: self.crowd.unwrap_or(usual.crowd),
        };
        cx.zone.or_denied()?.order(self.id, orders).map(|()| Answer::ok())
    }
}
