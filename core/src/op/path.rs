//! Operations of paths.

use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::values::{self, BodyRef, PieceRef, PlaceArg, PointArg};
use super::{Answer, Context, Operation};
use crate::path::{self, DEFAULT_BUDGET, Goal, Outcome, Path, PathOptions, Price};
use crate::{Error, Mover, Place};

/// The most searches that are under way at once.
const MAX_SEARCHES: usize = 4096;

/// What these operations keep between calls.
#[derive(Clone, Debug, Default)]
pub(super) struct State {
    searches: HashMap<String, path::Search>,
}

/// The goal that the keys of an operation give, if any do.
pub(super) fn goal(
    cx: &Context<'_>,
    to: Option<PlaceArg>,
    beside: Option<PlaceArg>,
    piece: &Option<PieceRef>,
    see: Option<PointArg>,
    range: Option<f64>,
) -> Result<Option<Goal>, Error> {
    Ok(Some(match (to, beside, piece, see, range) {
        (None, None, None, None, None) => return Ok(None),
        (Some(to), None, None, None, None) => Goal::Place(to.place()?),
        (None, Some(beside), None, None, None) => Goal::Beside(beside.place()?),
        (None, None, Some(piece), None, None) => Goal::Piece(cx.piece(piece)?),
        (None, None, None, Some(see), Some(range)) => {
            Goal::Sight { point: see.point()?, range: values::distance("range", range)? }
        }
        _ => return Err(one_goal()),
    }))
}

fn one_goal() -> Error {
    Error::invalid("give one goal: `to`, `beside`, `piece`, or `see` with `range`")
}

fn options(
    cx: &Context<'_>,
    (body, mover): (&Option<BodyRef>, &Option<Mover>),
    price: Option<f64>,
    budget: Option<u32>,
) -> Result<PathOptions, Error> {
    Ok(PathOptions {
        body: cx.body(body)?,
        mover: mover.clone().unwrap_or_default(),
        break_price: price.map(Price::per_hp).transpose()?,
        budget: budget.unwrap_or(DEFAULT_BUDGET),
        partial: false,
    })
}

/// Declares an operation with a goal. Serde's `flatten` would let unknown keys through.
macro_rules! with_goal {
    ($name:ident { $($fields:tt)* }) => {
        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            $($fields)*
            to: Option<PlaceArg>,
            beside: Option<PlaceArg>,
            piece: Option<PieceRef>,
            see: Option<PointArg>,
            range: Option<f64>,
            body: Option<BodyRef>,
            mover: Option<Mover>,
            #[serde(rename = "break")]
            price: Option<f64>,
            budget: Option<u32>,
        }

        impl $name {
            fn request(&self, cx: &Context<'_>, partial: Option<bool>) -> Result<(Goal, PathOptions), Error> {
                let mut options = options(cx, (&self.body, &self.mover), self.price, self.budget)?;
                options.partial = partial.unwrap_or(false);
                let goal = goal(cx, self.to, self.beside, &self.piece, self.see, self.range)?;
                Ok((goal.ok_or_else(one_goal)?, options))
            }
        }
    };
}

with_goal!(Find { from: PlaceArg, partial: Option<bool>, });
with_goal!(Begin { from: PlaceArg, partial: Option<bool>, #[serde(rename = "as")] name: String, });
with_goal!(Flow { from: Vec<PlaceArg>, });

fn describe(cx: &Context<'_>, path: &Path) -> Answer {
    let answer = Answer::new().with("found", path.is_found()).with("outcome", path.outcome.name());
    if path.outcome == Outcome::Unreachable {
        return answer;
    }
    let answer = answer
        .with("cost", path::cost_to_metres(path.cost))
        .with("steps", values::places(&path.steps))
        .with("breaks", cx.memory.labels(path.breaks.iter().map(|broken| broken.piece)))
        .with_list("break_steps", path.breaks.iter().map(|broken| broken.step));
    match path.attack {
        Some(piece) => answer.with("attack", cx.memory.label(piece)),
        None => answer,
    }
}

impl Operation for Find {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let from = self.from.place()?;
        let (goal, options) = self.request(cx, self.partial)?;
        Ok(describe(cx, &cx.world().path(from, goal, &options)?))
    }

    fn refused(&self) -> Answer {
        Answer::new().with("found", false)
    }
}

impl Operation for Begin {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let from = self.from.place()?;
        let (goal, options) = self.request(cx, self.partial)?;
        let search = cx.world().search(from, goal, &options)?;
        let searches = &mut cx.memory.path.searches;
        if searches.len() == MAX_SEARCHES && !searches.contains_key(&self.name) {
            return Err(Error::limit(format_args!(
                "{MAX_SEARCHES} searches are under way, which is the limit"
            )));
        }
        searches.insert(self.name.clone(), search);
        Ok(Answer::ok())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Advance {
    search: String,
    work: u32,
}

impl Operation for Advance {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let searches = &mut cx.memory.path.searches;
        let search = searches.get_mut(&self.search).ok_or(crate::Refusal::Gone)?;
        let Some(path) = search.advance(self.work) else { return Ok(Answer::new().with("done", false)) };
        searches.remove(&self.search);
        Ok(describe(cx, &path).with("done", true))
    }

    /// A loop that waits for `done` must end.
    fn refused(&self) -> Answer {
        Answer::new().with("done", true).with("found", false)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cancel {
    search: String,
}

impl Operation for Cancel {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        cx.memory.path.searches.remove(&self.search).ok_or(crate::Refusal::Gone)?;
        Ok(Answer::ok())
    }
}

impl Operation for Flow {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let starts = PlaceArg::places(&self.from)?;
        let (goal, options) = self.request(cx, None)?;
        let field = cx.world().flow_field(goal, &starts, &options)?;
        Ok(Answer::new()
            .with("complete", field.is_complete())
            .with_list("costs", starts.iter().map(|&at| field.cost(at).map(path::cost_to_metres)))
            .with_list("next", starts.iter().map(|&at| field.next(at).map(values::place))))
    }

    fn refused(&self) -> Answer {
        let nulls = || values::list(self.from.iter().map(|_| Value::Null));
        Answer::new().with("complete", false).with("costs", nulls()).with("next", nulls())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Check {
    steps: Vec<PlaceArg>,
    breaks: Option<Vec<PieceRef>>,
    body: Option<BodyRef>,
    mover: Option<Mover>,
}

impl Operation for Check {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let options = options(cx, (&self.body, &self.mover), None, None)?;
        let named = self.breaks.as_deref().unwrap_or_default();
        let breaks: Vec<_> = named.iter().filter_map(|piece| cx.piece(piece).ok()).collect();
        Ok(match cx.world().check_path(&PlaceArg::places(&self.steps)?, &breaks, &options)? {
            Some(step) => Answer::new().with("ok", false).with("step", step),
            None => Answer::ok(),
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Nearest {
    at: PlaceArg,
    radius: Option<u32>,
    body: Option<BodyRef>,
    mover: Option<Mover>,
}

impl Operation for Nearest {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let to = cx.walker(&self.body, &self.mover)?.nearest(self.at.place()?, self.radius.unwrap_or(8))?;
        Ok(Answer::new().with("to", values::place(to)))
    }

    fn refused(&self) -> Answer {
        Answer::new().with("to", ())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reachable {
    from: PlaceArg,
    cost: f64,
    body: Option<BodyRef>,
    mover: Option<Mover>,
    #[serde(rename = "break")]
    price: Option<f64>,
    budget: Option<u32>,
}

impl Reachable {
    fn answer(places: &[(Place, u64)], complete: bool) -> Answer {
        Answer::new()
            .with("complete", complete)
            .with("count", places.len())
            .with_list("places", places.iter().map(|&(place, _)| values::place(place)))
            .with_list("costs", places.iter().map(|&(_, cost)| path::cost_to_metres(cost)))
    }
}

impl Operation for Reachable {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let options = options(cx, (&self.body, &self.mover), self.price, self.budget)?;
        let reach = cx.world().reachable(self.from.place()?, path::cost_from_metres(self.cost)?, &options)?;
        Ok(Self::answer(&reach.places, reach.complete))
    }

    fn refused(&self) -> Answer {
        Self::answer(&[], false)
    }
}
