//! Random graphs: often a spanning tree of an extreme form, then random edges until there are
//! enough. Expected time is linear in the edges, whether the graph is sparse or dense.

use fastrand::Rng;

use super::sequence;
use crate::shape::combinatorics::max_edges;
use crate::shape::domain::GraphDomain;
use crate::shape::graph::{Edge, GraphBuilder};

/// The nodes, and perhaps the weight, of each edge in turn.
pub fn draw(random: &mut Rng, graph: GraphDomain) -> Vec<i64> {
    let weights = graph
        .weight
        .map(|range| sequence::draw(random, graph.edges, range));
    let mut values = Vec::with_capacity(graph.edges * graph.numbers_per_edge());
    for (index, edge) in draw_edges(random, graph).into_iter().enumerate() {
        values.push(edge.u);
        values.push(edge.v);
        if let Some(weights) = &weights {
            values.push(weights[index]);
        }
    }
    values
}

fn draw_edges(random: &mut Rng, graph: GraphDomain) -> Vec<Edge> {
    let nodes = graph.nodes as i64;
    let can_connect = graph.edges + 1 >= graph.nodes;
    let has_spanning_tree = graph.connected || (can_connect && random.bool());

    // The tree comes first and connects the graph, so the builder need not see to that.
    let mut builder = GraphBuilder::new(graph.nodes, graph.edges);
    let mut edges = Vec::new();
    if has_spanning_tree {
        edges = draw_tree(random, nodes);
        edges.retain(|&edge| builder.add(edge).is_ok());
    }
    // Drawing pairs until enough are new would be slow in a dense graph.
    let is_dense = max_edges(graph.nodes) <= 2 * graph.edges as u128;
    if is_dense {
        for edge in shuffled_pairs(random, nodes) {
            if builder.add(edge).is_ok() {
                edges.push(edge);
            }
        }
    }
    while !builder.is_complete() {
        let edge = Edge::new(random.i64(1..=nodes), random.i64(1..=nodes));
        if builder.add(edge).is_ok() {
            edges.push(edge);
        }
    }
    if has_spanning_tree && random.u8(..3) > 0 {
        relabel(random, &mut edges, nodes);
    }
    edges
}

fn shuffled_pairs(random: &mut Rng, nodes: i64) -> Vec<Edge> {
    let mut pairs = Vec::new();
    for v in 1..=nodes {
        for u in 1..v {
            pairs.push(Edge::new(u, v));
        }
    }
    random.shuffle(&mut pairs);
    pairs
}

/// Shuffles the numbers of the nodes, the order of the edges and the direction of each.
fn relabel(random: &mut Rng, edges: &mut [Edge], nodes: i64) {
    let mut labels: Vec<i64> = (1..=nodes).collect();
    random.shuffle(&mut labels);
    random.shuffle(edges);
    for edge in edges {
        let u = labels[edge.u as usize - 1];
        let v = labels[edge.v as usize - 1];
        *edge = if random.bool() {
            Edge::new(u, v)
        } else {
            Edge::new(v, u)
        };
    }
}

fn draw_tree(random: &mut Rng, nodes: i64) -> Vec<Edge> {
    let form = TreeForm::choose(random);
    (2..=nodes)
        .map(|node| Edge::new(form.parent(random, node), node))
        .collect()
}

#[derive(Clone, Copy)]
enum TreeForm {
    Path,
    Star,
    Binary,
    Caterpillar,
    /// Each parent is one of the three nodes before.
    Deep,
    Random,
}

impl TreeForm {
    fn choose(random: &mut Rng) -> TreeForm {
        match random.u8(..7) {
            0 => TreeForm::Path,
            1 => TreeForm::Star,
            2 => TreeForm::Binary,
            3 => TreeForm::Caterpillar,
            4 => TreeForm::Deep,
            _ => TreeForm::Random,
        }
    }

    /// A node below `node`, which is at least 2.
    fn parent(self, random: &mut Rng, node: i64) -> i64 {
        match self {
            TreeForm::Path => node - 1,
            TreeForm::Star => 1,
            TreeForm::Binary => node / 2,
            TreeForm::Caterpillar => node - 1 - node % 2,
            TreeForm::Deep => random.i64((node - 3).max(1)..node),
            TreeForm::Random => random.i64(1..node),
        }
    }
}
