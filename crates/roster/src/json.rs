//! JSON within the limits, and New Recruit's form of a roster.

use serde_json::Value;

use crate::error::position;
use crate::tree::{LISTS, Node};
use crate::{Error, limits, text::cite};

const CONVERTED: &str = "a roster turned into JSON by a third-party converter (use the .ros file)";

pub fn parse(text: &str) -> Result<Value, Error> {
    check_size(text)?;
    serde_json::from_str(text).map_err(|e| Error::at("bad JSON", e))
}

/// Runs before parsing, since serde_json has a fixed depth limit and none on size.
fn check_size(text: &str) -> Result<(), Error> {
    let (mut depth, mut elements) = (0_usize, 0);
    let (mut quoted, mut escaped) = (false, false);
    for (offset, byte) in text.bytes().enumerate() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = quoted,
            b'"' => quoted = !quoted,
            _ if quoted => {}
            b'{' | b'[' => {
                depth += 1;
                elements += 1;
                limits::check(limits::DEPTH, depth, || position(text, offset))?;
                limits::check(limits::ELEMENTS, elements, || position(text, offset))?;
            }
            b'}' | b']' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(())
}

/// A string, number or boolean as text: exporters differ on which they write.
pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        // Unlike JSON's own spelling, this drops the point from `6.0`.
        Value::Number(number) if number.is_f64() => number.as_f64().map(|it| it.to_string()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// The root of a BattleScribe document.
pub fn roster(document: &Value) -> Result<Node, Error> {
    for root in ["roster", "catalogue", "gameSystem"] {
        if let Some(value) = document.get(root) {
            return node(root, value, root);
        }
    }
    let has = |key| document.get(key).is_some();
    Err(Error::unsupported(match document.as_object().and_then(|fields| fields.keys().next()) {
        _ if has("forces") || has("gameSystemId") => CONVERTED.into(),
        _ if has("characters") && has("core") => "an Old World Builder list".into(),
        _ if has("ObjectStates") => "a Tabletop Simulator save".into(),
        Some(key) => format!("JSON with neither \"roster\" nor \"gang\" (it has {})", cite(key)),
        None => "JSON with neither \"roster\" nor \"gang\"".into(),
    }))
}

fn node(tag: &str, value: &Value, path: &str) -> Result<Node, Error> {
    let fields = value.as_object().ok_or_else(|| Error::at(path, "expected an object"))?;
    let mut node = Node::new(tag);
    for (key, value) in fields {
        if key == "$" || key == "_attributes" || key.starts_with('@') && tag == "roster" {
            return Err(Error::unsupported(CONVERTED));
        } else if let Some((list, member)) = LISTS.iter().find(|(list, _)| list == key) {
            for (index, value) in
                members(value, member, &format!("{path}.{list}"))?.iter().enumerate()
            {
                node.children.push(self::node(member, value, &format!("{path}.{list}[{index}]"))?);
            }
        } else if let Some(text) = scalar(value) {
            if key == "$text" { node.text = text } else { node.set(key, &text) }
        }
    }
    Ok(node)
}

fn members<'a>(list: &'a Value, member: &str, path: &str) -> Result<&'a [Value], Error> {
    let wraps = |value: &Value| value.get(member).is_some();
    match list {
        Value::Null => Ok(&[]),
        Value::Array(members) if !members.iter().any(wraps) => Ok(members),
        _ if list.is_array() || wraps(list) => {
            Err(Error::unsupported(format!("{CONVERTED}, as {path}.{member} shows")))
        }
        _ => Err(Error::at(path, "expected an array")),
    }
}
