//! Trees that can be linked and cut, each change and each question in time logarithmic in a tree's size.
//!
//! A tree is kept as its Euler tour: a sequence that holds each vertex once, and each edge as two arcs, one for each
//! way. A sequence is a treap whose priorities are a hash of its nodes' numbers.

use alloc::vec::Vec;

use super::Paged;

/// Even for a vertex and odd for an arc. The two arcs of an edge differ in the next bit.
type Id = u32;

const NONE: Id = Id::MAX;

#[derive(Clone, Copy, Debug)]
struct Node {
    parent: Id,
    left: Id,
    right: Id,
    /// The list of the arcs that leave a vertex starts at the vertex, and runs through this. So does the free list.
    next: Id,
    /// The vertex that an arc leads to.
    head: u32,
    key: u16,
    /// The least key in this node and those below it.
    least: u16,
}

const ALONE: Node =
    Node { parent: NONE, left: NONE, right: NONE, next: NONE, head: 0, key: NO_KEY, least: NO_KEY };

/// The key that a vertex starts with, and the greatest.
pub(crate) const NO_KEY: u16 = u16::MAX;

/// Every number below 2³⁰ is a vertex, at first alone in its tree. It takes no memory until one is linked or keyed.
#[derive(Clone, Debug)]
pub(crate) struct Forest {
    /// The vertices, and the arcs.
    nodes: [Paged<Node>; 2],
    /// An arc of an edge that is not in use.
    free: Id,
}

fn node_of(vertex: u32) -> Id {
    vertex << 1
}

fn reverse(arc: Id) -> Id {
    arc ^ 2
}

fn priority(id: Id) -> u32 {
    let mixed = (id ^ id >> 16).wrapping_mul(0x85eb_ca6b);
    (mixed ^ mixed >> 13).wrapping_mul(0xc2b2_ae35)
}

impl Forest {
    pub(crate) fn new() -> Self {
        Self { nodes: [Paged::new(), Paged::new()], free: NONE }
    }

    /// Whether a vertex has an edge or a key.
    #[inline]
    pub(crate) fn has(&self, vertex: u32) -> bool {
        let node = self.get(node_of(vertex));
        node.next != NONE || node.key != NO_KEY
    }

    /// A number that two vertices share exactly when they are in one tree. It holds until the next link or cut.
    pub(crate) fn tree(&self, vertex: u32) -> u32 {
        self.root(node_of(vertex))
    }

    /// The least key in a vertex's tree.
    pub(crate) fn least_key(&self, vertex: u32) -> u16 {
        self.get(self.tree(vertex)).least
    }

    /// A vertex that has the least key in this one's tree, unless none has a key.
    pub(crate) fn least(&self, vertex: u32) -> Option<u32> {
        let mut id = self.tree(vertex);
        let least = Some(self.get(id).least).filter(|&least| least != NO_KEY)?;
        while self.get(id).key != least {
            let Node { left, right, .. } = *self.get(id);
            id = if self.get(left).least == least { left } else { right };
        }
        Some(id >> 1)
    }

    pub(crate) fn key(&self, vertex: u32) -> u16 {
        self.get(node_of(vertex)).key
    }

    pub(crate) fn set_key(&mut self, vertex: u32, key: u16) {
        let mut id = node_of(vertex);
        if self.get(id).key != key {
            self.get_mut(id).key = key;
        }
        while id != NONE {
            let node = *self.get(id);
            let least = node.key.min(self.get(node.left).least).min(self.get(node.right).least);
            if least == node.least {
                break;
            }
            self.get_mut(id).least = least;
            id = node.parent;
        }
    }

    /// The vertices that share an edge with one.
    pub(crate) fn linked(&self, vertex: u32) -> impl Iterator<Item = u32> {
        self.arcs(vertex).map(|arc| self.get(arc).head)
    }

    /// Joins two vertices of different trees by an edge.
    pub(crate) fn link(&mut self, from: u32, to: u32) {
        let there = self.new_edge();
        for (arc, tail, head) in [(there, from, to), (reverse(there), to, from)] {
            let next = core::mem::replace(&mut self.get_mut(node_of(tail)).next, arc);
            *self.get_mut(arc) = Node { next, head, ..ALONE };
        }
        let (from, to) = (node_of(from), node_of(to));
        let ((before, after), (up_to, onward)) = (self.take(from), self.take(to));
        let detour = [from, there, to, onward, up_to, reverse(there)];
        let detour = detour.into_iter().fold(NONE, |tour, part| self.join(tour, part));
        let start = self.join(before, detour);
        self.join(start, after);
    }

    /// Takes away the edge between two vertices, if there is one.
    pub(crate) fn cut(&mut self, from: u32, to: u32) {
        let Some(there) = self.arcs(from).find(|&arc| self.get(arc).head == to) else { return };
        let (back, (before, after)) = (reverse(there), self.take(there));
        let comes_first = self.root(back) == before;
        let (before_back, after_back) = self.take(back);
        if comes_first {
            self.join(before_back, after);
        } else {
            self.join(before, after_back);
        }
        for (arc, tail) in [(there, from), (back, to)] {
            let mut earlier = node_of(tail);
            while self.get(earlier).next != arc {
                earlier = self.get(earlier).next;
            }
            self.get_mut(earlier).next = self.get(arc).next;
        }
        self.free_edge(there);
    }

    /// Takes away a vertex's edges and its key.
    #[inline]
    pub(crate) fn isolate(&mut self, vertex: u32) {
        while self.has(vertex) {
            match self.get(node_of(vertex)).next {
                NONE => self.set_key(vertex, NO_KEY),
                arc => self.cut(vertex, self.get(arc).head),
            }
        }
    }

    /// [`isolate`](Self::isolate) for every vertex of some whole trees, in constant time for each.
    pub(crate) fn clear(&mut self, vertices: impl IntoIterator<Item = u32>) {
        let mut edges = Vec::new();
        for vertex in vertices {
            if self.has(vertex) {
                edges.extend(self.arcs(vertex).filter(|&arc| arc < reverse(arc)));
                *self.get_mut(node_of(vertex)) = ALONE;
            }
        }
        edges.into_iter().for_each(|arc| self.free_edge(arc));
    }

    pub(crate) fn bytes(&self) -> usize {
        self.nodes.iter().map(Paged::bytes).sum()
    }

    /// `NONE` reads as a node with no key.
    #[inline]
    fn get(&self, id: Id) -> &Node {
        let (nodes, index) = (&self.nodes[id as usize & 1], id as usize >> 1);
        if index < nodes.len() { nodes.get(index) } else { &ALONE }
    }

    #[inline]
    fn get_mut(&mut self, id: Id) -> &mut Node {
        let (nodes, index) = (&mut self.nodes[id as usize & 1], id as usize >> 1);
        while nodes.len() <= index {
            nodes.push(ALONE);
        }
        nodes.get_mut(index)
    }

    fn arcs(&self, vertex: u32) -> impl Iterator<Item = Id> {
        let next = |id: &Id| Some(self.get(*id).next).filter(|&next| next != NONE);
        core::iter::successors(next(&node_of(vertex)), next)
    }

    /// The caller writes both its arcs.
    fn new_edge(&mut self) -> Id {
        match self.free {
            NONE => (self.nodes[1].len() as Id) << 1 | 1,
            arc => {
                self.free = self.get(arc).next;
                arc
            }
        }
    }

    fn free_edge(&mut self, arc: Id) {
        self.get_mut(arc).next = core::mem::replace(&mut self.free, arc);
    }

    fn root(&self, mut id: Id) -> Id {
        loop {
            match self.get(id).parent {
                NONE => return id,
                parent => id = parent,
            }
        }
    }

    /// Takes a node out of its sequence, and gives what came before it and what came after.
    fn take(&mut self, id: Id) -> (Id, Id) {
        let Node { mut parent, left: mut before, right: mut after, .. } = *self.get(id);
        let mut child = id;
        while parent != NONE {
            let node = *self.get(parent);
            if node.left == child {
                after = self.set_children(parent, after, node.right);
            } else {
                before = self.set_children(parent, node.left, before);
            }
            (child, parent) = (parent, node.parent);
        }
        self.set_children(id, NONE, NONE);
        [before, id, after].into_iter().for_each(|root| self.set_parent(root, NONE));
        (before, after)
    }

    /// One sequence after another.
    fn join(&mut self, first: Id, second: Id) -> Id {
        if first == NONE || second == NONE {
            first.min(second)
        } else if priority(first) > priority(second) {
            let Node { left, right, .. } = *self.get(first);
            let right = self.join(right, second);
            self.set_children(first, left, right)
        } else {
            let Node { left, right, .. } = *self.get(second);
            let left = self.join(first, left);
            self.set_children(second, left, right)
        }
    }

    fn set_children(&mut self, id: Id, left: Id, right: Id) -> Id {
        let node = *self.get(id);
        let least = node.key.min(self.get(left).least).min(self.get(right).least);
        if (left, right, least) != (node.left, node.right, node.least) {
            *self.get_mut(id) = Node { left, right, least, ..node };
        }
        self.set_parent(left, id);
        self.set_parent(right, id);
        id
    }

    #[inline]
    fn set_parent(&mut self, id: Id, parent: Id) {
        if id != NONE && self.get(id).parent != parent {
            self.get_mut(id).parent = parent;
        }
    }
}
