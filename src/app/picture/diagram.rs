//! Trees as diagrams, and where their boxes go.
//!
//! Invariant: a node comes after its parent, and no two boxes of a layout overlap.

use super::Ink;
use crate::survey::Point;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagram {
    pub nodes: Vec<Node>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub parent: Option<usize>,
    /// Written on the line from the parent.
    pub answer: String,
    pub label: String,
    /// A second, smaller line.
    pub detail: String,
    pub ink: Option<Ink>,
    /// On the chosen path.
    pub lit: bool,
    /// What a click on it picks.
    pub item: Option<usize>,
}

#[derive(Debug)]
pub struct Layout {
    pub centers: Vec<Point>,
    pub size: Point,
    /// The axis along which children follow parents: 1 for down, 0 for rightward.
    pub flow: usize,
}

impl Diagram {
    /// Gives each subtree a band of its own. `sizes` are the boxes', and `gaps` the room between them.
    pub fn layout(&self, sizes: &[Point], gaps: Point, flow: usize) -> Layout {
        let (side, count) = (1 - flow, self.nodes.len());
        let mut children_breadth = vec![0.0; count];
        let mut breadth = vec![0.0; count];
        for (index, node) in self.nodes.iter().enumerate().rev() {
            breadth[index] = (sizes[index][side] + gaps[side]).max(children_breadth[index]);
            if let Some(parent) = node.parent {
                children_breadth[parent] += breadth[index];
            }
        }

        let (mut depths, mut thickness) = (vec![0; count], vec![0.0f64; count]);
        let mut free = vec![0.0; count];
        let mut centers = vec![[0.0; 2]; count];
        for (index, node) in self.nodes.iter().enumerate() {
            let start = node.parent.map_or(0.0, |parent| free[parent]);
            if let Some(parent) = node.parent {
                free[parent] += breadth[index];
                depths[index] = depths[parent] + 1;
            }
            free[index] = start + (breadth[index] - children_breadth[index]) / 2.0;
            centers[index][side] = start + breadth[index] / 2.0;
            thickness[depths[index]] = thickness[depths[index]].max(sizes[index][flow]);
        }

        let mut size = [0.0f64; 2];
        size[side] = breadth.first().copied().unwrap_or(0.0);
        for (center, &depth) in centers.iter_mut().zip(&depths) {
            let start: f64 = thickness[..depth].iter().map(|level| level + gaps[flow]).sum();
            center[flow] = start + thickness[depth] / 2.0;
            size[flow] = size[flow].max(start + thickness[depth]);
        }
        Layout { centers, size, flow }
    }

    /// The lit path alone.
    pub fn lit_path(self) -> Self {
        let chained = |(place, node): (usize, Node)| Node { parent: place.checked_sub(1), ..node };
        Self { nodes: self.nodes.into_iter().filter(|node| node.lit).enumerate().map(chained).collect() }
    }

    /// Without the nodes' second lines, if there are any to leave out.
    pub fn abridged(&self) -> Option<Self> {
        let bare = |node: &Node| Node { detail: String::new(), ..node.clone() };
        Some(Self { nodes: self.nodes.iter().map(bare).collect() }).filter(|abridged| abridged != self)
    }

    /// Lights the path from the root to a node.
    pub fn light(&mut self, node: usize) {
        let mut next = Some(node);
        while let Some(index) = next {
            self.nodes[index].lit = true;
            next = self.nodes[index].parent;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn diagram() -> Diagram {
        let parents = [None, Some(0), Some(1), Some(1), Some(3), Some(0), Some(5), Some(5)];
        let node = |parent| Node { parent, ..Node::default() };
        Diagram { nodes: parents.map(node).into() }
    }

    #[test]
    fn boxes_stay_apart_and_inside() {
        let sizes = [9.0, 40.0, 3.0, 5.0, 22.0, 1.0, 8.0, 2.0].map(|width| [width, 2.0 + width / 10.0]);
        for flow in [0, 1] {
            let Layout { centers, size, .. } = diagram().layout(&sizes, [1.0, 1.0], flow);
            for a in 0..sizes.len() {
                let inside = |axis: usize| (centers[a][axis] * 2.0 - size[axis]).abs() + sizes[a][axis];
                assert!(inside(0) <= size[0] + 1e-9 && inside(1) <= size[1] + 1e-9);
                for b in 0..a {
                    let apart = |axis: usize| {
                        (centers[a][axis] - centers[b][axis]).abs() * 2.0 > sizes[a][axis] + sizes[b][axis]
                    };
                    assert!(apart(0) || apart(1), "{a} and {b} overlap");
                }
            }
        }
    }

    #[test]
    fn a_path_is_lit_from_the_root() {
        let mut diagram = diagram();
        diagram.light(4);
        let lit: Vec<_> = (0..8).filter(|&index| diagram.nodes[index].lit).collect();
        assert_eq!(lit, [0, 1, 3, 4]);
        let parents: Vec<_> = diagram.lit_path().nodes.iter().map(|node| node.parent).collect();
        assert_eq!(parents, [None, Some(0), Some(1), Some(2)]);
    }
}
