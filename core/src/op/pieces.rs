//! Operations on one piece.

use alloc::string::String;

use serde::{Deserialize, Serialize};

use super::values::{self, PieceRef};
use super::{Answer, Context, Operation};
use crate::{Access, Catalogue, Cause, Door, Error, Insertion, PieceId, Placement, Refusal, Turns, Voxel};

/// Arguments that state a piece, and those that follow.
macro_rules! placing {
    ($name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty,)* }) => {
        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            kind: String,
            at: Voxel,
            turns: Option<Turns>,
            yaw: Option<f64>,
            material: Option<String>,
            owner: Option<u64>,
            anchored: Option<bool>,
            protected: Option<bool>,
            $($(#[$attribute])* $field: $type,)*
        }

        impl $name {
            fn placement(&self, catalogue: &Catalogue) -> Result<Placement, Error> {
                Ok(Placement {
                    kind: catalogue.kind_id(&self.kind)?,
                    origin: self.at,
                    turns: turns(self.turns, self.yaw)?,
                    material: self.material.as_deref().map(|name| catalogue.material_id(name)).transpose()?,
                    owner: self.owner,
                    anchored: self.anchored.unwrap_or(false),
                    protected: self.protected.unwrap_or(false),
                })
            }
        }
    };
}

pub(super) fn turns(turns: Option<Turns>, yaw: Option<f64>) -> Result<Turns, Error> {
    match (turns, yaw) {
        (Some(_), Some(_)) => Err(Error::invalid("give `turns` or `yaw`, not both")),
        (None, Some(yaw)) => Turns::from_yaw(yaw),
        (turns, None) => Ok(turns.unwrap_or_default()),
    }
}

placing!(Place {
    by: Option<u64>,
    #[serde(rename = "as")]
    name: Option<String>,
});

impl Operation for Place {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let placement = self.placement(cx.world().catalogue())?;
        cx.memory.reserve_name(self.name.as_ref());
        let placed = cx.zone.or_denied()?.place(&placement, self.by)?;
        cx.memory.name_piece(self.name.as_ref(), placed.id);
        Ok(Answer::ok().with("id", placed.id.key()).with("stability", values::stability(placed.stability)))
    }
}

placing!(Check { by: Option<u64>, });

impl Operation for Check {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let stability = cx.zone.check(&self.placement(cx.world().catalogue())?, self.by)?;
        Ok(Answer::ok().with("stability", values::stability(stability)))
    }
}

placing!(Insert {
    id: Option<u64>,
    grounded: Option<bool>,
    hp: Option<u32>,
    open: Option<bool>,
    access: Option<Access>,
    #[serde(rename = "as")]
    name: Option<String>,
});

impl Insert {
    /// The piece that it states, for a binding that imports in bulk. Fails for an unknown name.
    pub fn insertion(&self, catalogue: &Catalogue) -> Result<Insertion, Error> {
        Ok(Insertion {
            id: self.id.map(PieceId::from_key),
            grounded: self.grounded.unwrap_or(false),
            hp: self.hp,
            door: Door { open: self.open.unwrap_or(false), access: self.access.unwrap_or_default() },
            ..self.placement(catalogue)?.into()
        })
    }
}

impl Operation for Insert {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let insertion = self.insertion(cx.world().catalogue())?;
        cx.memory.reserve_name(self.name.as_ref());
        let id = cx.zone.or_denied()?.world_mut().insert(&insertion)?;
        cx.memory.name_piece(self.name.as_ref(), id);
        Ok(Answer::ok().with("id", id.key()))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Remove {
    piece: PieceRef,
    by: Option<u64>,
}

impl Operation for Remove {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let id = cx.piece(&self.piece)?;
        cx.zone.or_denied()?.remove(id, self.by).map(|_| Answer::ok())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Damage {
    piece: PieceRef,
    hp: u32,
    by: Option<u64>,
}

impl Operation for Damage {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let id = cx.piece(&self.piece)?;
        Ok(Answer::ok()
            .with("hp", cx.zone.or_denied()?.world_mut().damage(id, self.hp, Cause::Attack(self.by))?))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Repair {
    piece: PieceRef,
    hp: Option<u32>,
    by: Option<u64>,
}

impl Operation for Repair {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let id = cx.piece(&self.piece)?;
        Ok(Answer::ok().with("hp", cx.zone.or_denied()?.repair(id, self.hp.unwrap_or(u32::MAX), self.by)?))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Upgrade {
    piece: PieceRef,
    material: String,
    by: Option<u64>,
}

impl Operation for Upgrade {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let material = cx.world().catalogue().material_id(&self.material)?;
        let id = cx.piece(&self.piece)?;
        Ok(Answer::ok()
            .with("stability", values::stability(cx.zone.or_denied()?.upgrade(id, material, self.by)?)))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SetDoor {
    piece: PieceRef,
    open: Option<bool>,
    access: Option<Access>,
    by: Option<u64>,
}

impl Operation for SetDoor {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let id = cx.piece(&self.piece)?;
        let now = cx.world().piece(id).ok_or(Refusal::Gone)?.door.unwrap_or_default();
        cx.zone.or_denied()?.set_door(
            id,
            Door { open: self.open.unwrap_or(now.open), access: self.access.unwrap_or(now.access) },
            self.by,
        )?;
        Ok(Answer::ok())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Protect {
    piece: PieceRef,
    protected: Option<bool>,
}

impl Operation for Protect {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let id = cx.piece(&self.piece)?;
        cx.zone
            .or_denied()?
            .world_mut()
            .set_protected(id, self.protected.unwrap_or(true))
            .map(|()| Answer::ok())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Read {
    piece: PieceRef,
}

impl Operation for Read {
    fn apply(&self, cx: &mut Context<'_>) -> Result<Answer, Error> {
        let piece = cx.world().piece(cx.piece(&self.piece)?).ok_or(Refusal::Gone)?;
        Ok(values::piece(&piece, cx.world().catalogue()).with("standing", true))
    }

    fn refused(&self) -> Answer {
        Answer::new().with("standing", false)
    }
}
