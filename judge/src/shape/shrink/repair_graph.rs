//! Repairs a graph that has fewer nodes or edges than before, or whose numbers were edited.
//!
//! The old edges are renumbered and kept wherever the graph still accepts them. The first pairs of
//! nodes that it accepts make up for the rest.

use super::removal::Removal;
use crate::shape::domain::GraphDomain;
use crate::shape::graph::{Edge, GraphBuilder, UnionFind};
use crate::shape::interval::Interval;

pub fn repair_graph(
    old: &[i64],
    old_nodes: usize,
    graph: GraphDomain,
    removal: Removal,
) -> Vec<i64> {
    let mut old_edges: Vec<WeightedEdge> = old
        .chunks(graph.numbers_per_edge())
        .map(WeightedEdge::from_numbers)
        .collect();
    let mut nodes = NodeRenumbering::new(old_nodes, graph, removal);
    if nodes.removed == 0 {
        // It is the edges that the removal is about.
        removal.shorten(&mut old_edges, graph.edges);
    } else if removal.renumbers {
        nodes.contract(&old_edges);
    }

    let mut repaired = RepairedGraph::new(graph);
    for edge in old_edges {
        if let Some(u) = nodes.new_number(edge.ends.u)
            && let Some(v) = nodes.new_number(edge.ends.v)
        {
            repaired.add_if_allowed(Edge::new(u, v), edge.weight);
        }
    }
    repaired.add_missing_edges();
    repaired.values
}

struct WeightedEdge {
    ends: Edge,
    /// Zero in a graph without weights.
    weight: i64,
}

impl WeightedEdge {
    fn from_numbers(numbers: &[i64]) -> WeightedEdge {
        WeightedEdge {
            ends: Edge::new(numbers[0], numbers[1]),
            weight: numbers.get(2).copied().unwrap_or(0),
        }
    }
}

/// The first `kept_before` nodes stay, the next `removed` go, and the rest move down.
struct NodeRenumbering {
    kept_before: i64,
    removed: i64,
    new_range: Interval,
    /// The root of a removed node is the node that takes over its edges, if there is one.
    merged: UnionFind,
}

impl NodeRenumbering {
    fn new(old_nodes: usize, graph: GraphDomain, removal: Removal) -> NodeRenumbering {
        NodeRenumbering {
            kept_before: removal.start.min(graph.nodes) as i64,
            removed: old_nodes.saturating_sub(graph.nodes) as i64,
            new_range: graph.node_range(),
            merged: UnionFind::default(),
        }
    }

    fn is_removed(&self, node: i64) -> bool {
        self.kept_before < node && node <= self.kept_before + self.removed
    }

    /// Merges each removed node into a neighbour, which keeps a tree a tree.
    fn contract(&mut self, edges: &[WeightedEdge]) {
        for edge in edges {
            let u = self.merged.root(edge.ends.u);
            let v = self.merged.root(edge.ends.v);
            if self.is_removed(u) {
                self.merged.merge_into(u, v);
            } else if self.is_removed(v) {
                self.merged.merge_into(v, u);
            }
        }
    }

    /// `None` for a removed node whose edges nobody took over.
    fn new_number(&mut self, node: i64) -> Option<i64> {
        let mut node = self.merged.root(node);
        if self.is_removed(node) {
            return None;
        }
        if node > self.kept_before {
            node -= self.removed;
        }
        Some(self.new_range.clamp(node.into()))
    }
}

struct RepairedGraph {
    domain: GraphDomain,
    builder: GraphBuilder,
    values: Vec<i64>,
}

impl RepairedGraph {
    fn new(domain: GraphDomain) -> RepairedGraph {
        RepairedGraph {
            domain,
            builder: domain.builder(),
            values: Vec::new(),
        }
    }

    fn add_if_allowed(&mut self, edge: Edge, weight: i64) {
        if self.builder.add(edge).is_err() {
            return;
        }
        self.values.extend([edge.u, edge.v]);
        if let Some(weights) = self.domain.weight {
            self.values.push(weights.clamp(weight.into()));
        }
    }

    fn add_missing_edges(&mut self) {
        let last_node = self.domain.nodes as i64;
        for u in 1..last_node {
            for v in u + 1..=last_node {
                if self.builder.is_complete() {
                    return;
                }
                self.add_if_allowed(Edge::new(u, v), 0);
            }
        }
    }
}
