//! A BattleScribe document, the same whether it came as XML or as JSON.

use crate::text::{cite, clean, clip};
use crate::{Error, limits};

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

/// The attributes that are read. A file could have millions of others, to slow each look-up.
const ATTRIBUTES: [&str; 12] = [
    "battleScribeVersion",
    "customName",
    "gameSystemId",
    "gameSystemName",
    "group",
    "hidden",
    "id",
    "name",
    "number",
    "type",
    "typeName",
    "value",
];

/// One text may be read for each of thousands of models, and no more than this fits on a line.
fn kept(text: &str) -> String {
    clip(&clean(text), 2 * limits::LINE_BYTES.most)
}

#[derive(Debug, Default)]
pub struct Node {
    pub tag: String,
    attributes: Vec<(&'static str, String)>,
    pub text: String,
    /// The members of this node's lists, without the lists around them.
    pub children: Vec<Node>,
}

impl Node {
    pub fn new(tag: &str) -> Self {
        Self { tag: tag.to_owned(), ..Self::default() }
    }

    pub fn set(&mut self, key: &str, value: &str) {
        let known = ATTRIBUTES.into_iter().find(|known| *known == key);
        self.attributes.extend(known.map(|key| (key, kept(value))));
    }

    /// Bounds what is read over and over, here and below.
    pub fn bound(&mut self) -> Result<(), Error> {
        for (tag, limit) in [
            ("characteristic", limits::COLUMNS),
            ("profile", limits::PROFILES),
            ("rule", limits::RULES),
        ] {
            limits::check(limit, self.all(tag).count(), || self.place())?;
        }
        self.text = if self.tag == "characteristic" { kept(&self.text) } else { String::new() };
        self.children.iter_mut().try_for_each(Node::bound)
    }

    /// An attribute; empty if it is absent.
    pub fn get(&self, key: &str) -> &str {
        debug_assert!(ATTRIBUTES.contains(&key), "{key} isn't kept");
        self.attributes.iter().find(|(k, _)| *k == key).map_or("", |(_, value)| value)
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
