//! A direction tree, or a formula, as a diagram.

use super::signs::SIGN_MARKS;
use super::{Body, Diagram, Ink, Node, Scene, Signs, Stage, Topic};
use crate::app;
use crate::formula::{self, Op, number_text, parse};
use crate::slopes::Sign;
use crate::table::wording::counted;
use crate::tree;

fn no_tree() -> Scene {
    Scene::blank("Tree", "The tree appears once there are findings.")
}

impl Stage {
    pub fn tree_scene(&self) -> Scene {
        match &self.topic {
            Topic::Signs(signs) => self.direction_tree(signs),
            Topic::Fits(fits) => fits.formula.as_deref().and_then(formula_tree),
        }
        .unwrap_or_else(no_tree)
    }

    /// For beside a row's slope, where there is room for a single split or else for the row's path only.
    pub fn small_tree_scene(&self) -> Scene {
        let mut scene = self.signs().and_then(|signs| self.direction_tree(signs)).unwrap_or_else(no_tree);
        scene.body = match scene.body {
            Body::Diagram(diagram) if self.row.is_some() && diagram.nodes.len() > 3 => {
                Body::Diagram(diagram.lit_path())
            }
            body => body,
        };
        scene
    }

    fn direction_tree(&self, signs: &Signs) -> Option<Scene> {
        let model = signs.tree()?;
        let mut diagram = Diagram { nodes: vec![Node::default(); model.tree.nodes.len()] };
        for (index, node) in model.tree.nodes.iter().enumerate() {
            match node {
                tree::Node::Leaf(leaf) => {
                    let (rule, node) = (&model.rules[*leaf], &mut diagram.nodes[index]);
                    node.label = signs.label_of(rule);
                    node.detail = counted(rule.rows, "row");
                    if rule.signs != [Sign::Unknown] {
                        node.detail += &format!(", {} agree", app::wording::percent(rule.purity));
                    }
                    node.ink = Some(SIGN_MARKS[signs.sign_of(rule) as usize].ink);
                    node.item = Some(*leaf);
                }
                tree::Node::Split(branches) => {
                    diagram.nodes[index].label = branches[0].when.column.clone();
                    for tree::Branch { when, node } in branches {
                        let answer = when.test_text() + if when.or_missing { " or missing" } else { "" };
                        diagram.nodes[*node] = Node { parent: Some(index), answer, ..Node::default() };
                    }
                }
            }
        }
        let leaf = signs.leaf.filter(|_| signs.model != app::Model::RuleLists);
        let chosen = diagram.nodes.iter().position(|node| leaf.is_some() && node.item == leaf);
        let reached = self.row.and_then(|row| model.tree.path(&self.table, row).ok()?.pop());
        let mut description: String = model.rules.iter().map(|rule| format!("{} ", rule.text)).collect();
        if let Some(end) = reached.or(chosen) {
            diagram.light(end);
            description.extend(
                diagram.nodes[end].item.map(|leaf| format!("Highlighted: {}", model.rules[leaf].text)),
            );
        }
        let title = match signs.model {
            app::Model::Joint => "Tree of directions for all inputs".into(),
            _ => format!("Tree of directions for {}", signs.by),
        };
        Some(Scene { title, description, body: Body::Diagram(diagram), ..Scene::default() })
    }
}

fn formula_tree(text: &str) -> Option<Scene> {
    let formula = parse(text).ok()?;
    // Each subtree's nodes, parents first, with places counted from its own top.
    let nodes = formula.fold(|node, a: Option<Vec<Node>>, b| {
        let (label, ink) = match node {
            formula::Node::Constant(value) => (number_text(*value).replace('-', "−"), Some(Ink::Class(1))),
            formula::Node::Input(formula::Input { column, label: None }) => {
                (column.to_string(), Some(Ink::Class(0)))
            }
            formula::Node::Input(formula::Input { column, label: Some(label) }) => {
                (format!("{column} is {label}"), Some(Ink::Class(0)))
            }
            formula::Node::Apply(op) => (symbol(*op).into(), None),
        };
        let mut nodes = vec![Node { label, ink, ..Node::default() }];
        for operand in a.into_iter().chain(b) {
            let top = nodes.len();
            nodes.extend(
                operand
                    .into_iter()
                    .map(|node| Node { parent: Some(node.parent.map_or(0, |parent| parent + top)), ..node }),
            );
        }
        nodes
    });
    let description = format!(
        "The formula {text} as a tree of {}, with {} at the top.",
        counted(nodes.len(), "node"),
        nodes[0].label
    );
    Some(Scene {
        title: format!("Tree of {}", headline(text)),
        description,
        body: Body::Diagram(Diagram { nodes }),
        ..Scene::default()
    })
}

/// A formula's text with a typesetter's signs, for a title. Quoted names are left alone.
pub(super) fn headline(text: &str) -> String {
    let mut quote = None;
    let sign = |character| match (quote, character) {
        (None, '-') => '−',
        (None, '*') => '·',
        (None, '`' | '"') => *quote.insert(character),
        _ => {
            quote.take_if(|open| *open == character);
            character
        }
    };
    text.chars().map(sign).collect()
}

fn symbol(op: Op) -> &'static str {
    match op {
        Op::Sub | Op::Neg => "−",
        Op::Mul => "×",
        Op::Div => "÷",
        Op::Pow => "power",
        op => op.name(),
    }
}
