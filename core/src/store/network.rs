//! Weights that flow through joints of limited strength into sinks, mended only as far as a change reaches.
//!
//! Of all sets of nodes, take those for which the weight in the set, less the strength of the joints that leave it, is
//! greatest. The smallest of them is *overloaded*. It is empty exactly if all weight can flow into sinks.
//!
//! Each node has a *balance*: its weight, and what flows in, less what flows out. An *outlet* is a sink or a node with a
//! negative balance. After a [`drain`](Network::drain), no joints with room lead from a positive balance to an outlet,
//! and what they do lead to is the overloaded set. That holds for any such flow, so the flow is only a cache.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use hashbrown::HashMap;

use super::Paged;

const NO_ARC: u32 = u32::MAX;
/// So that the room in one direction, which is at most the strengths of both, fits.
const MAX_STRENGTH: u64 = u32::MAX as u64 / 2;
/// How many nodes a search looks past in a drain's first round. It doubles with each round.
const FIRST_REACH: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    Absent,
    Sink,
    Carried,
    Overloaded,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    balance: i64,
    first_arc: u32,
    /// Searches go down first.
    height: i32,
    tag: u32,
    role: Role,
}

const ABSENT: Node = Node { balance: 0, first_arc: NO_ARC, height: 0, tag: 0, role: Role::Absent };

impl Node {
    fn is_outlet(&self) -> bool {
        self.role == Role::Sink || self.balance < 0
    }

    fn has_excess(&self) -> bool {
        self.role == Role::Carried && self.balance > 0
    }
}

/// One direction of a joint. The other is its [`twin`].
#[derive(Clone, Copy, Debug)]
struct Arc {
    to: u32,
    /// The next arc of the same node, or in the list of free ones.
    next: u32,
    strength: u32,
    /// Its strength, less what flows along it, or with what flows against it.
    room: u32,
}

const fn twin(arc: u32) -> u32 {
    arc ^ 1
}

/// What a round of a drain knows of a node.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Seen,
    Searched,
    /// It is so many joints from an outlet.
    Distance(u32),
}

/// A clone is cheap, and an empty one takes no memory.
#[derive(Clone, Debug)]
pub(crate) struct Network {
    nodes: Paged<Node>,
    arcs: Paged<Arc>,
    free_arc: u32,
    /// These may have a positive balance that nobody has tried to drain.
    undrained: Vec<u32>,
    /// These have become overloaded or stopped being so, perhaps more than once.
    changed: Vec<u32>,
}

impl Network {
    pub(crate) fn new() -> Self {
        let (nodes, arcs) = (Paged::new(), Paged::new());
        Self { nodes, arcs, free_arc: NO_ARC, undrained: Vec::new(), changed: Vec::new() }
    }

    /// Whether it has ever had a node.
    #[inline]
    pub(crate) fn is_in_use(&self) -> bool {
        self.nodes.len() > 0
    }

    #[inline]
    pub(crate) fn is_drained(&self) -> bool {
        self.undrained.is_empty() && self.changed.is_empty()
    }

    #[inline]
    fn node(&self, node: u32) -> &Node {
        if (node as usize) < self.nodes.len() { self.nodes.get(node as usize) } else { &ABSENT }
    }

    #[inline]
    fn node_mut(&mut self, node: u32) -> &mut Node {
        self.nodes.get_mut(node as usize)
    }

    #[inline]
    fn arcs_of(&self, node: u32) -> impl Iterator<Item = (u32, Arc)> {
        let read = |arc: u32| (arc != NO_ARC).then(|| (arc, *self.arcs.get(arc as usize)));
        core::iter::successors(read(self.node(node).first_arc), move |(_, arc)| read(arc.next))
    }

    /// What a node was added with; `None` if it is not there.
    #[inline]
    pub(crate) fn tag(&self, node: u32) -> Option<u32> {
        Some(self.node(node)).filter(|node| node.role != Role::Absent).map(|node| node.tag)
    }

    pub(crate) fn is_sink(&self, node: u32) -> bool {
        self.node(node).role == Role::Sink
    }

    pub(crate) fn is_overloaded(&self, node: u32) -> bool {
        self.node(node).role == Role::Overloaded
    }

    /// The nodes that one is joined to, each with the strength of the joint towards it.
    pub(crate) fn joints(&self, node: u32) -> impl Iterator<Item = (u32, u32)> {
        self.arcs_of(node).map(|(_, arc)| (arc.to, arc.strength))
    }

    /// Adds a node that is not there: a sink, if it has no weight.
    pub(crate) fn add(&mut self, node: u32, weight: Option<u64>, height: i32, tag: u32) {
        while self.nodes.len() <= node as usize {
            self.nodes.push(ABSENT);
        }
        let role = if weight.is_some() { Role::Carried } else { Role::Sink };
        *self.node_mut(node) = Node { height, tag, role, ..ABSENT };
        self.add_weight(node, weight.unwrap_or(0));
    }

    /// Makes a node heavier, unless it is a sink or overloaded, where that changes nothing.
    pub(crate) fn add_weight(&mut self, node: u32, weight: u64) {
        if self.node(node).role == Role::Carried {
            self.shift_balance(node, weight.cast_signed());
        }
    }

    /// Joins two nodes, with a strength from the first to the second and one back.
    pub(crate) fn join(&mut self, ends: [u32; 2], strengths: [u64; 2]) {
        let strengths = [0, 1].map(|end| if self.is_sink(ends[end]) { 0 } else { strengths[end] });
        if strengths == [0; 2] {
            return;
        }
        let mut pair = self.free_arc;
        if pair == NO_ARC {
            pair = self.arcs.len() as u32;
            (0..2).for_each(|_| self.arcs.push(Arc { to: 0, next: NO_ARC, strength: 0, room: 0 }));
        }
        self.free_arc = self.arcs.get(pair as usize).next;
        for (end, arc) in [pair, twin(pair)].into_iter().enumerate() {
            self.reprieve(ends[end]);
            let next = core::mem::replace(&mut self.node_mut(ends[end]).first_arc, arc);
            let strength = strengths[end].min(MAX_STRENGTH) as u32;
            *self.arcs.get_mut(arc as usize) = Arc { to: ends[1 - end], next, strength, room: strength };
        }
    }

    /// Takes a node out, if it is there. What flowed through it stays with its neighbours, as excess and as lack.
    #[inline]
    pub(crate) fn remove(&mut self, node: u32) {
        if self.tag(node).is_none() {
            return;
        }
        self.reprieve(node);
        for (index, arc) in self.arcs_of(node).collect::<Vec<_>>() {
            self.reprieve(arc.to);
            self.shift_balance(arc.to, i64::from(arc.room) - i64::from(arc.strength));
            let after = self.arcs.get(twin(index) as usize).next;
            let before = self.arcs_of(arc.to).find(|(_, before)| before.next == twin(index));
            match before {
                Some((before, _)) => self.arcs.get_mut(before as usize).next = after,
                None => self.node_mut(arc.to).first_arc = after,
            }
            let pair = index.min(twin(index));
            self.arcs.get_mut(pair as usize).next = core::mem::replace(&mut self.free_arc, pair);
        }
        *self.node_mut(node) = ABSENT;
    }

    fn shift_balance(&mut self, node: u32, by: i64) {
        if by != 0 && !self.is_sink(node) {
            let had_excess = self.node(node).balance > 0;
            self.node_mut(node).balance += by;
            self.undrained.extend((!had_excess && self.node(node).balance > 0).then_some(node));
        }
    }

    /// Has the next drain judge anew an overloaded node, and all that are joined to it through others.
    fn reprieve(&mut self, node: u32) {
        if self.is_overloaded(node) {
            let first = self.changed.len();
            self.convert(node, Role::Overloaded, Role::Carried, |_| true);
            self.undrained.extend_from_slice(&self.changed[first..]);
        }
    }

    /// Gives a node another role, and so too all of its old role that it leads to by arcs which `pass`.
    fn convert(&mut self, start: u32, old: Role, new: Role, pass: impl Fn(&Arc) -> bool) {
        let mut waiting = alloc::vec![start];
        while let Some(node) = waiting.pop() {
            if self.node(node).role == old {
                self.node_mut(node).role = new;
                self.changed.push(node);
                waiting.extend(self.arcs_of(node).filter(|(_, arc)| pass(arc)).map(|(_, arc)| arc.to));
            }
        }
    }

    /// Moves all the weight that can move into outlets, and gives the nodes whose verdict may have changed.
    ///
    /// Each round searches outwards from the excess, and moves it along the shortest ways that it has found. The node
    /// that is nearest to an outlet always gets rid of some, so the rounds come to an end.
    pub(crate) fn drain(&mut self) -> Vec<u32> {
        let (mut marks, mut reach) = (HashMap::new(), FIRST_REACH);
        loop {
            let mut sources = core::mem::take(&mut self.undrained);
            sources.retain(|&node| self.node(node).has_excess());
            sources.sort_unstable();
            sources.dedup();
            if sources.is_empty() {
                return core::mem::take(&mut self.changed);
            }
            marks.clear();
            let (outlets, has_seen_all) = self.search(&sources, reach, &mut marks);
            for node in self.measure(outlets, &mut marks).into_iter().rev() {
                self.discharge(node, &marks);
            }
            for source in sources.into_iter().filter(|source| marks[source] == Mark::Searched) {
                match has_seen_all {
                    true => self.convert(source, Role::Carried, Role::Overloaded, |arc| arc.room > 0),
                    false => self.undrained.push(source),
                }
            }
            reach = reach.saturating_mul(2);
        }
    }

    /// Looks past up to `reach` more nodes for each source, the lowest first. Gives the outlets that it has seen, and
    /// whether there is no more to see.
    fn search(&self, sources: &[u32], reach: usize, marks: &mut HashMap<u32, Mark>) -> (Vec<u32>, bool) {
        let (mut outlets, mut searched, mut lowest) = (Vec::new(), 0, BinaryHeap::new());
        for &source in sources {
            lowest.clear();
            lowest.push(Reverse((0, 0, source)));
            let last = reach.saturating_add(searched);
            while let Some(Reverse((_, _, node))) = lowest.pop().filter(|_| searched < last) {
                if marks.insert(node, Mark::Searched) == Some(Mark::Searched) {
                    continue;
                }
                searched += 1;
                for (_, arc) in self.arcs_of(node).filter(|(_, arc)| arc.room > 0) {
                    let next = self.node(arc.to);
                    if next.role == Role::Overloaded {
                        continue;
                    } else if next.is_outlet() {
                        outlets.extend(marks.insert(arc.to, Mark::Distance(0)).is_none().then_some(arc.to));
                    } else if *marks.entry(arc.to).or_insert(Mark::Seen) == Mark::Seen {
                        lowest.push(Reverse((next.height, searched, arc.to)));
                    }
                }
            }
        }
        let has_seen_all = searched + outlets.len() == marks.len();
        (outlets, has_seen_all)
    }

    /// Marks how far each marked node is from an outlet. Gives those that lead to one, the nearest first.
    fn measure(&self, outlets: Vec<u32>, marks: &mut HashMap<u32, Mark>) -> Vec<u32> {
        let (mut ring, mut all, mut distance) = (outlets, Vec::new(), 0);
        while !ring.is_empty() {
            let first = all.len();
            distance += 1;
            for (index, arc) in ring.iter().flat_map(|&node| self.arcs_of(node)) {
                if let Some(mark @ (Mark::Seen | Mark::Searched)) = marks.get_mut(&arc.to)
                    && self.arcs.get(twin(index) as usize).room > 0
                {
                    *mark = Mark::Distance(distance);
                    all.push(arc.to);
                }
            }
            ring.clear();
            ring.extend_from_slice(&all[first..]);
        }
        all
    }

    /// Passes a node's excess on to those that are nearer to an outlet, as far as there is room.
    fn discharge(&mut self, node: u32, marks: &HashMap<u32, Mark>) {
        let Node { balance: mut excess @ 1.., first_arc: mut index, .. } = *self.node(node) else { return };
        let Mark::Distance(distance) = marks[&node] else { return };
        while index != NO_ARC && excess > 0 {
            let arc = *self.arcs.get(index as usize);
            if arc.room > 0 && marks.get(&arc.to) == Some(&Mark::Distance(distance - 1)) {
                let flow = excess.min(arc.room.into());
                self.arcs.get_mut(index as usize).room -= flow as u32;
                self.arcs.get_mut(twin(index) as usize).room += flow as u32;
                self.shift_balance(arc.to, flow);
                excess -= flow;
            }
            index = arc.next;
        }
        self.node_mut(node).balance = excess;
        self.undrained.extend((excess > 0).then_some(node));
    }

    /// The most weight that a node of a drained network could gain before it is overloaded. No limit for a sink.
    pub(crate) fn spare(&self, node: u32) -> u64 {
        match self.node(node).role {
            Role::Sink => return u64::MAX,
            Role::Absent | Role::Overloaded => return 0,
            Role::Carried => {}
        }
        let rooms: i64 = self.arcs_of(node).map(|(_, arc)| i64::from(arc.room)).sum();
        let (most, mut trial) = (rooms - self.node(node).balance, self.clone());
        trial.shift_balance(node, most);
        let stuck: i64 = trial.drain().into_iter().map(|node| trial.node(node).balance).sum();
        (most - stuck).max(0).cast_unsigned()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.nodes.bytes() + self.arcs.bytes()
    }
}
