//! One piece.

use crate::op::prelude::*;
use crate::{Catalogue, Cause, Door, FULL_STABILITY, Insertion, PieceId, Placement, Statement};

/// Declares arguments that state a piece, and those that follow.
macro_rules! placing {
    ($($(#[$doc:meta])* $name:ident { $($more:tt)* })+) => {$(
        arguments! {
            $(#[$doc])*
            pub struct $name {
                /// Its kind in the catalogue.
                kind: Name,
                /// The voxel of its origin cell.
                at: Voxel,
                /// Its quarter turns, of which one takes east to south. Give this or `yaw`.
                turns: Option<Turns>,
                /// Its turn in radians, rounded to quarter turns.
                yaw: Option<f64>,
                /// What it is made of: by default, its kind's own material.
                material: Option<Name>,
                owner: Option<Owner>,
                /// Whether it stands whatever is under it. That is for a level's author, never a player.
                anchored: Option<bool>,
                /// Whether it takes no damage, and players may not remove it.
                protected: Option<bool>,
                $($more)*
            }
        }

        impl $name {
            fn placement(&self, catalogue: &Catalogue) -> Result<Placement, Error> {
                Ok(Placement {
                    kind: catalogue.kind_id(&self.kind.0)?,
                    origin: self.at,
                    turns: turns(self.turns, self.yaw)?,
                    material: Name::material(&self.material, catalogue)?,
                    owner: self.owner.map(|owner| owner.0),
                    anchored: self.anchored.unwrap_or(false),
                    protected: self.protected.unwrap_or(false),
                    id: Option::<PieceKey>::from(self.id).map(|id| PieceId::from_key(id.0)),
                })
            }
        }
    )+};
}

placing! {
    /// Builds a piece by the rules.
    PlaceOp {
        by: Option<By>,
        /// A name to call it by in later operations.
        r#as: Option<String>,
        /// The game's own id for it.
        id: Option<PieceKey>,
    }

    /// Gives the verdict that placing a piece would, and changes nothing.
    CheckOp {
        by: Option<By>,
        /// The game's own id for it.
        id: Option<PieceKey>,
    }
}

/// Declares arguments that state a piece's record, and those that follow.
macro_rules! inserting {
    ($($(#[$doc:meta])* $name:ident { $($id:tt)* } { $($more:tt)* })+) => {$(
        placing! {
            $(#[$doc])*
            $name {
                $($id)*
                /// Whether terrain holds it, until its ground is known.
                grounded: Option<bool>,
                /// The HP left: by default, all.
                hp: Option<u32>,
                /// Whether a door or a hatch stands open.
                open: Option<bool>,
                access: Option<Access>,
                /// From 0 to 1, for a piece that another zone holds up. It passes that on, and never falls here.
                stability: Option<f64>,
                /// The count of the changes of its material, turn and door: 0 by default.
                version: Option<u32>,
                $($more)*
                /// How many ticks it has left to rise, if it is a site.
                ticks_left: Option<u32>,
                /// Whether it came with a blueprint that took time to rise.
                scaffolded: Option<bool>,
            }
        }

        impl $name {
            /// The piece that it states, for a binding that imports in bulk. Fails for an unknown name.
            pub fn insertion(&self, catalogue: &Catalogue) -> Result<Insertion, Error> {
                Ok(Insertion {
                    grounded: self.grounded.unwrap_or(false),
                    hp: self.hp,
                    ticks_left: self.ticks_left.unwrap_or(0),
                    scaffolded: self.scaffolded.unwrap_or(false),
                    door: Door { open: self.open.unwrap_or(false), access: self.access.unwrap_or_default() },
                    stability: self.stability.map(thousandths).transpose()?,
                    version: self.version.unwrap_or(0),
                    ..self.placement(catalogue)?.into()
                })
            }
        }
    )+};
}

fn thousandths(stability: f64) -> Result<u16, Error> {
    if !(0.0..=1.0).contains(&stability) {
        return Err(Error::invalid(format_args!("a stated stability must be from 0 to 1, not {stability}")));
    }
    Ok((stability * f64::from(FULL_STABILITY) + 0.5) as u16)
}

inserting! {
    /// Puts in a piece as a server or a database states it, even before its terrain, unless it is `taken`.
    InsertOp {
        /// The game's own id for it.
        id: Option<PieceKey>,
    } {
        /// A name to call it by in later operations.
        r#as: Option<String>,
    }

    /// States a piece's whole record, whether or not it is there. An older statement is `stale`, or else `gone`.
    StateOp {
        id: PieceKey,
    } {
        /// Whether it is on fire.
        burning: Option<bool>,
        /// Any count that rises with each change of the piece, such as the server's tick: by default, its `version`.
        sequence: Option<u64>,
    }
}

arguments! {
    /// States that a piece is gone, whether or not it is there, so that a late statement does not bring it back.
    pub struct StateGoneOp {
        id: PieceKey,
        /// A statement with a higher one than this brings it back: by default, none does.
        sequence: Option<u64>,
    }

    /// Takes a piece away. What it held is doomed, and falls in the coming ticks.
    pub struct RemoveOp { piece: PieceRef, by: Option<By> }

    /// Turns a piece about its origin cell. It keeps its id.
    pub struct RotateOp {
        piece: PieceRef,
        /// Its quarter turns, of which one takes east to south. Give this or `yaw`.
        turns: Option<Turns>,
        /// Its turn in radians, rounded to quarter turns.
        yaw: Option<f64>,
        by: Option<By>,
    }

    /// Takes HP from a piece. At 0 it is destroyed at once.
    pub struct DamageOp {
        piece: PieceRef,
        /// How much.
        hp: u32,
        /// The attacker, which the events name.
        by: Option<By>,
    }

    /// Gives HP back, up to the full amount. A site gets no more than it has risen to.
    pub struct RepairOp {
        piece: PieceRef,
        /// How much: by default, all.
        hp: Option<u32>,
        by: Option<By>,
    }

    /// Makes a piece of another material, at full HP. It is `weak` or `too_heavy` if it could not stand so.
    pub struct UpgradeOp {
        piece: PieceRef,
        /// Its new material.
        material: Name,
        by: Option<By>,
    }

    /// Opens, closes, locks or unlocks a door or a hatch. What is not given stays.
    pub struct DoorOp {
        piece: PieceRef,
        /// Whether it stands open.
        open: Option<bool>,
        access: Option<Access>,
        by: Option<By>,
    }

    /// Keeps a piece from damage and from players, or stops doing so.
    pub struct ProtectOp {
        piece: PieceRef,
        /// Whether it is kept so: true by default.
        protected: Option<bool>,
    }

    /// Reads a piece's record.
    pub struct PieceOp { piece: PieceRef }
}

answers! {
    /// A piece that was built.
    pub struct Placed {
        id: PieceKey,
        /// Its stability, from 0 to 1.
        stability: f64,
    }

    /// A piece that was put in.
    pub struct Inserted { id: PieceKey }

    /// A piece that was stated.
    pub struct Stated {
        /// Whether it stands. If not, it waits for a piece that is in its way to go.
        standing: bool,
    }

    /// How firmly a piece stands.
    pub struct Stability {
        /// Its stability, from 0 to 1.
        stability: f64,
    }

    /// How whole a piece is.
    pub struct Health {
        /// The HP that it has now.
        hp: u32,
    }

    /// A piece's record, if it stands.
    #[serde(untagged)]
    pub enum Standing {
        Stands {
            /// Whether the piece stands.
            standing: Always<true>,
            #[serde(flatten)]
            record: Piece,
            /// With the setting `load`: what it weighs, in kilograms.
            #[serde(skip_serializing_if = "Option::is_none")]
            weight: Option<f64>,
            /// With that setting: how many more kilograms it could take. The ground takes any load, so one on it has none.
            #[serde(skip_serializing_if = "Option::is_none")]
            spare_load: Option<f64>,
        },
        Gone { standing: Always<false>, why: Refusal },
    }
}

impl Operation for PlaceOp {
    type Answer = Placed;
    const IN_BATCH: bool = true;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Placed, Error> {
        let placement = self.placement(cx.world().catalogue())?;
        cx.memory.reserve_name(self.r#as.as_ref());
        let placed = cx.zone.or_denied()?.place(&placement, self.by.map(|by| by.0))?;
        cx.memory.name_piece(self.r#as.as_ref(), placed.id);
        Ok(Placed { id: placed.id.into(), stability: fraction(placed.stability) })
    }
}

impl Operation for CheckOp {
    type Answer = Stability;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Stability, Error> {
        let stability = cx.zone.check(&self.placement(cx.world().catalogue())?, self.by.map(|by| by.0))?;
        Ok(Stability { stability: fraction(stability) })
    }
}

impl Operation for InsertOp {
    type Answer = Inserted;
    const IN_BATCH: bool = true;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Inserted, Error> {
        let insertion = self.insertion(cx.world().catalogue())?;
        cx.memory.reserve_name(self.r#as.as_ref());
        let id = cx.zone.or_denied()?.world_mut().insert(&insertion)?;
        cx.memory.name_piece(self.r#as.as_ref(), id);
        Ok(Inserted { id: id.into() })
    }
}

impl Operation for StateOp {
    type Answer = Stated;
    const IN_BATCH: bool = true;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Stated, Error> {
        let plain = Statement::from(self.insertion(cx.world().catalogue())?);
        let (burning, sequence) = (self.burning.unwrap_or(false), self.sequence.unwrap_or(plain.sequence));
        Ok(Stated {
            standing: cx.zone.or_denied()?.world_mut().state(&Statement { burning, sequence, ..plain })?,
        })
    }
}

impl Operation for StateGoneOp {
    type Answer = Done;
    const IN_BATCH: bool = true;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Done, Error> {
        let world = cx.zone.or_denied()?.world_mut();
        world.state_gone(PieceId::from_key(self.id.0), self.sequence).map(|()| Done {})
    }
}

impl Operation for RemoveOp {
    type Answer = Done;
    const IN_BATCH: bool = true;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Done, Error> {
        let id = cx.piece(&self.piece)?;
        cx.zone.or_denied()?.remove(id, self.by.map(|by| by.0)).map(|_| Done {})
    }
}

impl Operation for RotateOp {
    type Answer = Stability;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Stability, Error> {
        if self.turns.is_none() && self.yaw.is_none() {
            return Err(Error::invalid("rotate: missing field `turns` or `yaw`"));
        }
        let (turns, id) = (turns(self.turns, self.yaw)?, cx.piece(&self.piece)?);
        Ok(Stability { stability: fraction(cx.zone.or_denied()?.rotate(id, turns, self.by.map(|by| by.0))?) })
    }
}

impl Operation for DamageOp {
    type Answer = Health;
    const IN_BATCH: bool = true;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Health, Error> {
        let (id, cause) = (cx.piece(&self.piece)?, Cause::Attack(self.by.map(|by| by.0)));
        Ok(Health { hp: cx.zone.or_denied()?.world_mut().damage(id, self.hp, cause)? })
    }
}

impl Operation for RepairOp {
    type Answer = Health;
    const IN_BATCH: bool = true;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Health, Error> {
        let (id, by) = (cx.piece(&self.piece)?, self.by.map(|by| by.0));
        Ok(Health { hp: cx.zone.or_denied()?.repair(id, self.hp.unwrap_or(u32::MAX), by)? })
    }
}

impl Operation for UpgradeOp {
    type Answer = Stability;
    const IN_BATCH: bool = true;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Stability, Error> {
        let material = cx.world().catalogue().material_id(&self.material.0)?;
        let (id, by) = (cx.piece(&self.piece)?, self.by.map(|by| by.0));
        Ok(Stability { stability: fraction(cx.zone.or_denied()?.upgrade(id, material, by)?) })
    }
}

impl Operation for DoorOp {
    type Answer = Done;
    const IN_BATCH: bool = true;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Done, Error> {
        let id = cx.piece(&self.piece)?;
        let now = cx.world().piece(id).ok_or(Refusal::Gone)?.door.unwrap_or_default();
        let door = Door { open: self.open.unwrap_or(now.open), access: self.access.unwrap_or(now.access) };
        cx.zone.or_denied()?.set_door(id, door, self.by.map(|by| by.0)).map(|_| Done {})
    }
}

impl Operation for ProtectOp {
    type Answer = Done;
    const IN_BATCH: bool = true;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Done, Error> {
        let id = cx.piece(&self.piece)?;
        cx.zone.or_denied()?.world_mut().set_protected(id, self.protected.unwrap_or(true)).map(|()| Done {})
    }
}

impl Operation for PieceOp {
    type Answer = Standing;
    const FORM: Form = Form::Plain;

    fn apply(&self, cx: &mut Context<'_>) -> Result<Standing, Error> {
        let piece = cx.world().piece(cx.piece(&self.piece)?).ok_or(Refusal::Gone)?;
        let load = cx.world().settings().load.then(|| cx.world().load_of(piece.id)).transpose()?;
        Ok(Standing::Stands {
            standing: Always,
            record: Piece::new(&piece, cx.world().catalogue()),
            weight: load.map(|load| load.weight as f64),
            spare_load: load.and_then(|load| load.spare).map(|spare| spare as f64),
        })
    }

    fn refused(&self, why: Refusal) -> Option<Standing> {
        Some(Standing::Gone { standing: Always, why })
    }
}
