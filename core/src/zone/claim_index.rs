//! Finds claims by where they are, in time logarithmic in their number whatever their sizes and layout.
//!
//! It is a binary trie over the interleaved bits of a claim's six bounds, and then its id. Each branch knows the box
//! round its claims, and their owner if they all have the same. Clones share their nodes.

use alloc::sync::Arc;

use super::{Claim, ClaimId};
use crate::VoxelBox;

/// The six bounds and the id.
struct Key([u32; 6], u64);

/// How many of a key's bits are those of its bounds.
const BOUNDS_BITS: u32 = 6 * u32::BITS;

impl Key {
    fn new(id: ClaimId, VoxelBox { min, max }: VoxelBox) -> Self {
        Self([min.x, min.y, min.z, max.x, max.y, max.z].map(i32::cast_unsigned), id.key())
    }

    /// Bit 0 is the highest of the first bound, and bit 1 the highest of the second.
    fn bit(&self, index: u32) -> usize {
        match index.checked_sub(BOUNDS_BITS) {
            None => (self.0[index as usize % 6] << (index / 6) >> 31) as usize,
            Some(index) => (self.1 << index >> 63) as usize,
        }
    }

    fn first_difference(&self, other: &Self) -> u32 {
        let in_bounds = (0..6).filter_map(|bound| {
            let unlike = self.0[bound] ^ other.0[bound];
            (unlike != 0).then(|| 6 * unlike.leading_zeros() + bound as u32)
        });
        in_bounds.min().unwrap_or(BOUNDS_BITS + (self.1 ^ other.1).leading_zeros())
    }
}

#[derive(Clone, Debug)]
enum Node {
    Leaf(ClaimId, Claim),
    Branch { bit: u32, area: VoxelBox, owner: Option<u64>, children: [Arc<Node>; 2] },
}

impl Node {
    /// The box round its claims, and their one owner.
    fn summary(&self) -> (VoxelBox, Option<u64>) {
        match *self {
            Self::Leaf(_, claim) => (claim.area, Some(claim.owner)),
            Self::Branch { area, owner, .. } => (area, owner),
        }
    }

    fn summary_of(children: &[Arc<Self>; 2]) -> (VoxelBox, Option<u64>) {
        let ((area, owner), other) = (children[0].summary(), children[1].summary());
        (area.union(other.0), owner.filter(|_| owner == other.1))
    }

    /// The key that has most leading bits in common with this one.
    fn closest(&self, key: &Key) -> Key {
        match self {
            Self::Leaf(id, claim) => Key::new(*id, claim.area),
            Self::Branch { bit, children, .. } => children[key.bit(*bit)].closest(key),
        }
    }

    fn find(
        &self,
        within: VoxelBox,
        wants: &dyn Fn(u64) -> bool,
        accepts: &mut dyn FnMut(ClaimId, Claim) -> bool,
    ) -> Option<Claim> {
        let (area, owner) = self.summary();
        if !area.overlaps(within) || !owner.is_none_or(wants) {
            return None;
        }
        match self {
            Self::Leaf(id, claim) => accepts(*id, *claim).then_some(*claim),
            Self::Branch { children, .. } => children.iter().find_map(|it| it.find(within, wants, accepts)),
        }
    }
}

/// Puts in a leaf whose key first differs from all others at the bit `parts_at`.
fn insert(node: &mut Arc<Node>, key: &Key, parts_at: u32, id: ClaimId, claim: Claim) {
    if matches!(**node, Node::Branch { bit, .. } if bit < parts_at)
        && let Node::Branch { bit, area, owner, children } = Arc::make_mut(node)
    {
        (*area, *owner) = (area.union(claim.area), owner.filter(|&owner| owner == claim.owner));
        return insert(&mut children[key.bit(*bit)], key, parts_at, id, claim);
    }
    let mut children = [Arc::new(Node::Leaf(id, claim)), node.clone()];
    children.swap(0, key.bit(parts_at));
    let (area, owner) = Node::summary_of(&children);
    *node = Arc::new(Node::Branch { bit: parts_at, area, owner, children });
}

/// Takes out a leaf that is below a branch.
fn remove(node: &mut Arc<Node>, key: &Key) {
    let Node::Branch { bit, area, owner, children } = Arc::make_mut(node) else { return };
    let side = key.bit(*bit);
    if matches!(*children[side], Node::Leaf(..)) {
        *node = children[1 - side].clone();
    } else {
        remove(&mut children[side], key);
        (*area, *owner) = Node::summary_of(children);
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct ClaimIndex(Option<Arc<Node>>);

impl ClaimIndex {
    /// Adds a claim whose id is not in the index.
    pub(super) fn insert(&mut self, id: ClaimId, claim: Claim) {
        let key = Key::new(id, claim.area);
        match &mut self.0 {
            Some(root) => insert(root, &key, key.first_difference(&root.closest(&key)), id, claim),
            None => self.0 = Some(Arc::new(Node::Leaf(id, claim))),
        }
    }

    /// Takes out a claim that is in the index.
    pub(super) fn remove(&mut self, id: ClaimId, claim: Claim) {
        match &mut self.0 {
            Some(root) if matches!(**root, Node::Branch { .. }) => remove(root, &Key::new(id, claim.area)),
            _ => self.0 = None,
        }
    }

    /// Any claim that shares a voxel with a box, and whose owner is wanted.
    pub(super) fn any_in(&self, area: VoxelBox, wants: impl Fn(u64) -> bool) -> Option<Claim> {
        self.0.as_ref()?.find(area, &wants, &mut |_, _| true)
    }

    /// Visits the claims that share a voxel with a box.
    pub(super) fn each_in(&self, area: VoxelBox, mut visit: impl FnMut(ClaimId, Claim)) {
        if let Some(root) = &self.0 {
            root.find(area, &|_| true, &mut |id, claim| {
                visit(id, claim);
                false
            });
        }
    }
}
