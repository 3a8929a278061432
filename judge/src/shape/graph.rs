//! Simple graphs, built edge by edge.

use std::collections::{HashMap, HashSet};

pub fn most_edges(nodes: usize) -> u128 {
    nodes as u128 * (nodes as u128).saturating_sub(1) / 2
}

/// Disjoint sets of nodes. A map, because a graph may have far more nodes than edges.
#[derive(Default)]
pub struct Components {
    parents: HashMap<i64, i64>,
}

impl Components {
    pub fn root(&mut self, mut node: i64) -> i64 {
        while let Some(&parent) = self.parents.get(&node) {
            let above = self.parents.get(&parent).copied().unwrap_or(parent);
            self.parents.insert(node, above);
            node = above;
        }
        node
    }

    /// Puts the set of `node` under that of `other`.
    pub fn join(&mut self, node: i64, other: i64) {
        let (root, other) = (self.root(node), self.root(other));
        if root != other {
            self.parents.insert(root, other);
        }
    }
}

/// Admits only edges after which the graph can still be completed.
pub struct Builder {
    nodes: usize,
    /// How many edges are still to come.
    pub missing: usize,
    taken: HashSet<(i64, i64)>,
    /// Kept only for a graph that has to be connected.
    components: Option<Components>,
}

impl Builder {
    pub fn new(nodes: usize, edges: usize, connected: bool) -> Builder {
        Builder {
            nodes,
            missing: edges,
            taken: HashSet::new(),
            components: connected.then(Components::default),
        }
    }

    /// Adds an edge, or says why it cannot be added.
    pub fn add(&mut self, u: i64, v: i64) -> Result<(), &'static str> {
        let edge = (u.min(v), u.max(v));
        if self.missing == 0 {
            return Err("is one too many");
        } else if u == v {
            return Err("is a loop");
        } else if self.taken.contains(&edge) {
            return Err("repeats an earlier edge");
        }
        if let Some(components) = &mut self.components {
            let joins_needed = self.nodes - 1 - components.parents.len();
            if joins_needed == self.missing && components.root(u) == components.root(v) {
                return Err("closes a cycle, which leaves too few edges to connect all nodes");
            }
            components.join(u, v);
        }
        self.taken.insert(edge);
        self.missing -= 1;
        Ok(())
    }
}

/// How many sets of `edges` edges on `nodes` labelled nodes there are; exact below `u64::MAX`.
pub fn edge_sets(nodes: usize, edges: usize, connected: bool) -> u128 {
    let all = binomial(most_edges(nodes), edges as u128);
    if !connected || nodes <= 1 {
        return all;
    }
    if edges + 1 < nodes {
        return 0;
    }
    // Take away the graphs in which node 1 lies in a smaller component.
    let mut connected = all;
    for size in 1..nodes {
        for inside in size - 1..=edges.min(most_edges(size) as usize) {
            let outside = binomial(most_edges(nodes - size), (edges - inside) as u128);
            if outside > 0 {
                let members = binomial(nodes as u128 - 1, size as u128 - 1);
                connected -= members * edge_sets(size, inside, true) * outside;
            }
        }
    }
    connected
}

/// Stops at `u64::MAX`.
pub fn binomial(n: u128, k: u128) -> u128 {
    if k > n {
        return 0;
    }
    let mut result: u128 = 1;
    for step in 0..k.min(n - k) {
        result = result.saturating_mul(n - step) / (step + 1);
        if result >= u64::MAX.into() {
            return u64::MAX.into();
        }
    }
    result
}
