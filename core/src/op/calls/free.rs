//! Free movement.

use crate::ChunkPos;
use crate::op::characters::{self, Character, Obstruction};
use crate::op::costs::Costs;
use crate::op::prelude::*;
use crate::path::PathOptions;
use crate::sight::Face;

arguments! {
    /// Moves a body's box from a point: along walls, and up and down steps. Nothing pulls it down but `by`.
    pub struct SlideOp {
        /// The middle of its feet.
        from: Position,
        /// How far, in metres.
        by: Toward,
        body: Option<BodyRef>,
        mover: Option<Mover>,
    }

    /// Moves a character, which is an entity of a `free` body, by one tick's input.
    pub struct InputOp {
        id: Id,
        /// Where it walks, with height left out. A length of 1 or more is its whole speed.
        toward: Option<Toward>,
        /// Whether it jumps, or lets go of a ladder.
        jump: Option<bool>,
        /// 1 to go up the ladder in its tile, and -1 to go down.
        climb: Option<f64>,
    }

    /// Pulls a path taut, into points that a body can slide straight between.
    pub struct StraightenOp {
        /// The path.
        steps: Vec<Feet>,
        body: Option<BodyRef>,
        mover: Option<Mover>,
        costs: Option<Costs>,
    }

    /// Lists the boxes of a chunk's pieces that stop movement, for a physics engine. An open door has none.
    pub struct CollisionBoxesOp {
        /// The chunk of 32 by 32 columns.
        chunk: ChunkPos,
        /// How thick a wall is made, in metres: 0.1 by default.
        thickness: Option<f64>,
    }

    /// Tells the versions of some chunks' collision boxes. It is cheap enough for each frame.
    pub struct CollisionVersionsOp {
        /// The chunks.
        chunks: Vec<ChunkPos>,
    }
}

answers! {
    /// How a slide went.
    pub struct Slid {
        /// The middle of the feet.
        to: Position,
        /// Whether something holds it up there.
        grounded: bool,
        /// The first thing that stopped it on the level, or else what stopped it rising.
        met: Option<Obstruction>,
        /// The side of that which it met.
        face: Option<Face>,
        /// The piece, if that was one.
        piece: Option<PieceKey>,
        /// The piece that it stands on.
        on: Option<PieceKey>,
        /// The first shut door that let it in.
        door: Option<PieceKey>,
    }

    /// What an input did.
    pub struct Stride {
        #[serde(flatten)]
        character: Character,
        /// If it has landed or caught a ladder, from how high, in metres.
        fell: Option<f64>,
        /// What stopped it.
        met: Option<Obstruction>,
        /// The piece, if that was one.
        piece: Option<PieceKey>,
    }

    /// A path that is pulled taut.
    pub struct Waypoints {
        /// The middle of the feet at its start, at each corner and at its end.
        points: Vec<Position>,
    }

    /// What stops movement in a chunk.
    pub struct CollisionBoxes {
        /// It changes when the boxes do, and is 0 where no piece stops movement.
        version: u64,
        /// The boxes, by piece. One that spans chunks is cut at their border.
        boxes: Vec<CollisionBox>,
    }

    /// A part of a piece that stops movement.
    struct CollisionBox {
        piece: PieceKey,
        /// Its least corner.
        from: Position,
        /// Its greatest corner.
        to: Position,
    }

    /// The versions of some chunks' collision boxes.
    pub struct CollisionVersions {
        /// One for each chunk.
        versions: Vec<u64>,
    }
}

impl Operation for SlideOp {
    type Answer = Slid;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Slid, Error> {
        let [x, y, z] = self.by.0;
        let (from, by) = (self.from.point()?, crate::Point::displacement(x, y, z)?);
        let slid = cx.walk(&self.body, &self.mover, |walker| walker.slide(from, by))?;
        let [piece, on, door] = slid.pieces().map(|piece| piece.map(PieceKey::from));
        Ok(Slid {
            to: slid.to.into(),
            grounded: slid.grounded,
            met: slid.met.map(|(met, _)| met.into()),
            face: slid.met.map(|(_, face)| face),
            piece,
            on,
            door,
        })
    }
}

impl Operation for InputOp {
    type Answer = Stride;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Stride, Error> {
        let input = characters::input(self.toward, self.jump, self.climb)?;
        let stride = cx.zone.or_denied()?.input(self.id.0, input)?;
        Ok(Stride {
            character: stride.character.into(),
            fell: stride.landed.map(characters::fell),
            met: stride.met.map(|(met, _)| met.into()),
            piece: stride.met.and_then(|(met, _)| met.piece()).map(Into::into),
        })
    }
}

impl Operation for StraightenOp {
    type Answer = Waypoints;
    const FORM: Form = Form::Plain;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Waypoints, Error> {
        let (body, mover, costs) =
            (cx.body(&self.body)?, Mover::or_anyone(&self.mover), Costs::or_none(&self.costs)?);
        let options = PathOptions { body, mover, costs, ..Default::default() };
        Ok(Waypoints { points: each(&cx.world().straighten(&Feet::places(&self.steps)?, &options)?) })
    }
}

impl Operation for CollisionBoxesOp {
    type Answer = CollisionBoxes;
    const FORM: Form = Form::Plain;

    fn apply(&self, cx: &mut Context<'_>) -> Result<CollisionBoxes, Error> {
        let thickness = self.thickness.unwrap_or(0.1);
        if !(0.0..=1.0).contains(&thickness) {
            return Err(Error::invalid(format_args!(
                "a wall's thickness must be from 0 to 1 m, not {thickness}"
            )));
        }
        let half = crate::space::across_from_metres(thickness / 2.0)?;
        let thickened = |crate::world::CollisionBox { piece, mut min, mut max }| {
            for (low, high) in [(&mut min.x, &mut max.x), (&mut min.y, &mut max.y)] {
                if low == high {
                    (*low, *high) = (*low - half, *high + half);
                }
            }
            CollisionBox { piece: piece.into(), from: min.into(), to: max.into() }
        };
        let boxes = cx.world().collision_boxes(self.chunk).into_iter().map(thickened).collect();
        Ok(CollisionBoxes { version: cx.world().collision_version(self.chunk), boxes })
    }
}

impl Operation for CollisionVersionsOp {
    type Answer = CollisionVersions;
    const FORM: Form = Form::Plain;

    fn apply(&self, cx: &mut Context<'_>) -> Result<CollisionVersions, Error> {
        Ok(CollisionVersions {
            versions: self.chunks.iter().map(|&chunk| cx.world().collision_version(chunk)).collect(),
        })
    }
}
