//! What a body can lay hands on from where it stands.

use crate::overlay::{Flags, Part, Slot, Span};
use crate::space::{HEIGHT_UNITS, Side};
use crate::walk::moves::Area;
use crate::{Mover, Place, Tile, Walker};

/// A body with its feet at a height, which need not be a surface.
#[derive(Clone, Copy)]
pub(super) struct Arm<'a> {
    /// Its mover opens nothing: a shut door stops a blow, whoever has its key.
    walker: Walker<'a>,
    at: Place,
    head: i32,
}

impl<'a> Arm<'a> {
    pub(super) fn new(walker: &Walker<'a>, at: Place) -> Self {
        Self { walker: Walker { mover: Mover::ANIMAL, ..*walker }, at, head: at.height + walker.body.height }
    }

    /// Whether a piece is at hand: a wall or fill level with the body, or what is under or a metre over it.
    pub(super) fn touches(&self, piece: Slot) -> bool {
        self.is_in_own_columns(piece, self.head)
            || self.beside(piece).any(|(tile, side, span)| {
                self.is_bare_beside(tile.beside(side), span)
                    && self.wall(tile, side, self.at.height).is_none()
            })
    }

    /// Whether it touches a piece, or would from a ladder or from a step up or down.
    pub(super) fn reaches(&self, piece: Slot) -> bool {
        self.is_in_own_columns(piece, self.head_on_ladder())
            || self.walls_before(piece).any(|wall| wall.is_none())
    }

    /// What to strike so that some pieces go: the first that it reaches, or else a wall that is before one.
    pub(super) fn aim(&self, mut pieces: impl Iterator<Item = Slot> + Clone) -> Option<Slot> {
        let walls = pieces.clone().flat_map(|piece| self.walls_before(piece)).flatten();
        let mut walls = walls.filter(|&wall| !self.walker.records.get(wall).is(Flags::PROTECTED));
        pieces.find(|&piece| self.reaches(piece)).or_else(|| walls.find(|&wall| self.reaches(wall)))
    }

    /// Whether the body would be inside a piece, or at it if it is a wall.
    pub(super) fn overlaps(&self, piece: Slot) -> bool {
        self.tiles().any(|tile| self.spans(tile, piece).any(|span| self.is_level(span)))
    }

    fn is_in_own_columns(&self, piece: Slot, head: i32) -> bool {
        self.tiles().any(|tile| {
            self.spans(tile, piece).any(|span| match span.part() {
                Part::Wall(_) => self.is_level(span),
                _ if span.bottom() < self.head => span.top() >= self.at.height,
                _ => {
                    span.bottom() <= head + HEIGHT_UNITS
                        && self.is_clear(tile, span, self.head, span.bottom())
                }
            })
        })
    }

    /// For each fill of a piece that is near enough in a column beside the body: the wall between, if any.
    fn walls_before(&self, piece: Slot) -> impl Iterator<Item = Option<Slot>> {
        self.beside(piece).filter_map(|(tile, side, span)| {
            let feet = self.footing_by(tile, side, span)?;
            Some(self.wall(tile, side, self.at.height).or_else(|| self.wall(tile, side, feet)))
        })
    }

    /// The height, within a step of its feet, from which the body has open air to a fill in the next column.
    fn footing_by(&self, tile: Tile, side: Side, span: Span) -> Option<i32> {
        let (body, feet, next) = (self.walker.body, self.at.height, tile.beside(side));
        let step = body.highest_step();
        if self.is_level(span) {
            self.is_bare_beside(next, span).then_some(feet)
        } else if span.top() <= feet {
            (feet - span.top() <= step && self.is_clear(next, span, span.top(), feet)).then_some(span.top())
        } else {
            let under = self.shields(next, span).filter(|&(bottom, _)| bottom <= span.bottom());
            let floor = under.map(|(_, top)| top).fold(feet, i32::max);
            let is_near = floor - feet <= step && span.bottom() <= floor + body.height + HEIGHT_UNITS;
            let is_open =
                floor < span.top() && (floor < self.head || self.is_clear(tile, span, self.head, floor));
            (is_near && is_open).then_some(floor)
        }
    }

    /// How high its head is at the top of the ladder that it stands at.
    fn head_on_ladder(&self) -> i32 {
        let body = self.walker.body;
        let rungs = self.walker.grid.cells(self.at.tile()).iter().filter(|span| span.is_ladder());
        let climbed = rungs.filter(|_| body.uses_ladders()).fold(self.at.height, |feet, span| {
            if span.bottom() < feet + HEIGHT_UNITS { feet.max(span.top()) } else { feet }
        });
        climbed + body.height
    }

    /// Whether some of a fill shows between the body's feet and its head.
    fn is_bare_beside(&self, tile: Tile, span: Span) -> bool {
        let (low, high) = (span.bottom().max(self.at.height), span.top().min(self.head));
        low < high && !self.shields(tile, span).any(|(bottom, top)| bottom <= low && top >= high)
    }

    /// Whether nothing shields a span from just above `low` to just above `high`.
    fn is_clear(&self, tile: Tile, span: Span, low: i32, high: i32) -> bool {
        !self.shields(tile, span).any(|(bottom, top)| bottom <= high && top > low)
    }

    /// The bottom and top of the ground and of other pieces' fills in a span's column. A pillar that stands in a
    /// slab's own voxel is on top of it, so it hides none of it.
    fn shields(&self, tile: Tile, span: Span) -> impl Iterator<Item = (i32, i32)> {
        let grid = self.walker.grid;
        let stands_on_it = move |other: &Span| span.part() == Part::Slab && other.first() == span.first();
        let fills = grid.cells(tile).iter().filter(move |other| other.is_solid() && !stands_on_it(other));
        let fills = fills.filter(move |other| other.slot() != span.slot());
        let ground = grid.terrain(tile).iter().filter(|run| run.is_solid());
        ground.map(|run| (run.bottom(), run.top())).chain(fills.map(|other| (other.bottom(), other.top())))
    }

    /// A piece's fills in the columns beside the body, each with the border that leads there.
    fn beside(&self, piece: Slot) -> impl Iterator<Item = (Tile, Side, Span)> {
        let borders = self.tiles().flat_map(|tile| Side::ALL.map(|side| (tile, side)));
        borders.flat_map(move |(tile, side)| {
            let fills = self.spans(tile.beside(side), piece).filter(|span| span.is_filled());
            fills.map(move |span| (tile, side, span))
        })
    }

    fn wall(&self, tile: Tile, side: Side, feet: i32) -> Option<Slot> {
        self.walker.barriers(tile, feet, side).next()
    }

    fn is_level(&self, span: Span) -> bool {
        span.bottom() < self.head && span.top() > self.at.height
    }

    fn spans(&self, tile: Tile, piece: Slot) -> impl Iterator<Item = Span> {
        self.walker.grid.cells(tile).iter().copied().filter(move |span| span.slot() == piece)
    }

    fn tiles(&self) -> impl Iterator<Item = Tile> {
        Area::of_body(self.at.tile(), self.walker.body.width).tiles()
    }
}
