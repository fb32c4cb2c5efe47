//! A BattleScribe document, the same whether it came as XML or as JSON.

use crate::text::{cite, clean};

/// The lists of a roster that matter here, each with the name of its members.
pub const LISTS: [(&str, &str); 7] = [
    ("forces", "force"),
    ("selections", "selection"),
    ("profiles", "profile"),
    ("characteristics", "characteristic"),
    ("rules", "rule"),
    ("costs", "cost"),
    ("costLimits", "costLimit"),
];

#[derive(Debug, Default)]
pub struct Node {
    pub tag: String,
    attributes: Vec<(String, String)>,
    pub text: String,
    /// The members of this node's lists, without the lists around them.
    pub children: Vec<Node>,
}

impl Node {
    pub fn new(tag: &str) -> Self {
        Self { tag: tag.to_owned(), ..Self::default() }
    }

    pub fn set(&mut self, key: &str, value: &str) {
        self.attributes.push((key.to_owned(), clean(value)));
    }

    /// An attribute; empty if it is absent.
    pub fn get(&self, key: &str) -> &str {
        self.attributes.iter().find(|(k, _)| k == key).map_or("", |(_, value)| value)
    }

    pub fn name(&self) -> &str {
        self.get("name")
    }

    pub fn all<'a>(&'a self, tag: &'static str) -> impl Iterator<Item = &'a Node> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    /// Those children that the list builder shows.
    pub fn shown<'a>(&'a self, tag: &'static str) -> impl Iterator<Item = &'a Node> {
        self.all(tag).filter(|child| !child.is_hidden())
    }

    pub fn is_hidden(&self) -> bool {
        self.get("hidden") == "true"
    }

    /// Exports are often one long line, so an id finds a node better than a line number.
    pub fn place(&self) -> String {
        match self.get("id") {
            "" => format!("{} {}", self.tag, cite(self.name())),
            id => format!("{} {} (id {})", self.tag, cite(self.name()), cite(id)),
        }
    }
}
