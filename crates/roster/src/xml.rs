//! BattleScribe's XML.

use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::error::position;
use crate::tree::{LISTS, Node};
use crate::{Error, limits, text::cite};

pub fn parse(text: &str) -> Result<Node, Error> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<Node> = Vec::new();
    let mut root = None;
    let mut elements = 0;
    loop {
        let offset = reader.buffer_position() as usize;
        let place = || position(text, offset);
        let bad = |cause: String| Error::at(place(), format!("bad XML: {cause}"));
        match reader.read_event().map_err(|e| bad(e.to_string()))? {
            Event::Start(_) if root.is_some() => return Err(bad("a second root element".into())),
            Event::Start(start) => {
                elements += 1;
                limits::check(limits::ELEMENTS, elements, place)?;
                limits::check(limits::DEPTH, open.len() + 1, place)?;
                open.push(element(&start).map_err(|e| bad(e.to_string()))?);
            }
            Event::End(_) => match (open.pop(), open.last_mut()) {
                (Some(node), Some(parent)) => adopt(parent, node),
                (node, _) => root = node,
            },
            Event::Text(content) => append(&mut open, &content.xml10_content()),
            Event::CData(content) => append(&mut open, &content.xml10_content()),
            Event::GeneralRef(reference) => append(&mut open, &resolve(&reference).map_err(bad)?),
            Event::DocType(doctype) if doctype.xml10_content().eq_ignore_ascii_case("html") => {
                return Err(Error::unsupported("a web page"));
            }
            Event::DocType(_) => return Err(Error::at(place(), "an army list may have no DTD")),
            Event::Eof => {
                return root.ok_or_else(|| match open.last() {
                    Some(node) => bad(format!("the file ends inside {}", cite(&node.tag))),
                    None => bad("no root element".into()),
                });
            }
            _ => {}
        }
    }
}

fn element(start: &BytesStart) -> Result<Node, quick_xml::Error> {
    let mut node = Node::new(start.local_name().as_ref());
    for attribute in start.attributes() {
        let attribute = attribute?;
        node.set(attribute.key.as_ref(), &attribute.normalized_value(XmlVersion::Implicit1_0)?);
    }
    Ok(node)
}

fn adopt(parent: &mut Node, mut node: Node) {
    if LISTS.iter().any(|(list, _)| *list == node.tag) {
        parent.children.append(&mut node.children);
    } else {
        parent.children.push(node);
    }
}

fn append(open: &mut [Node], text: &str) {
    if let Some(node) = open.last_mut() {
        node.text.push_str(text);
    }
}

fn resolve(reference: &BytesRef) -> Result<String, String> {
    if let Some(c) = reference.resolve_char_ref().map_err(|e| e.to_string())? {
        return Ok(c.into());
    }
    let name = reference.xml10_content();
    let text = resolve_predefined_entity(&name);
    text.map(String::from).ok_or_else(|| format!("unknown entity {}", cite(&name)))
}
