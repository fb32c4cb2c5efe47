//! What every BattleScribe roster has: a game system, a name and points.

use crate::text::{cite, key};
use crate::tree::Node;
use crate::{Error, Roster, heresy, limits};

/// Names of game systems change; ids don't.
const HERESY_3: &str = "sys-9fe4-1dc3-b7c2-73cf";
const HERESY_2: &str = "28d4-bd2e-4858-ece6";
const HERESY_1: &str = "ca571888-56a9-c58e-ddaf-54f4713538bc";

pub fn read(mut root: Node) -> Result<Roster, Error> {
    identify(&root)?;
    root.bound()?;
    let root = &root;
    let mut muster = heresy::muster(root)?;
    let summed = summed_points(root)?;
    let declared = points(root, "cost")?.unwrap_or(summed);
    if (declared - summed).abs() > 0.01 {
        muster
            .warn(format!("the list declares {declared} points, but its costs add up to {summed}"));
    }
    limits::check(limits::NUMBER, declared as usize, || "the list's points".into())?;
    // Builders write "no limit" as 0 or -1.
    let limit = points(root, "costLimit")?.filter(|&limit| limit > 0.0);
    Ok(Roster {
        game: "heresy",
        name: root.name().to_owned(),
        points: declared.round() as u32,
        points_limit: limit.map(|limit| limit.round() as u32),
        muster,
    })
}

fn identify(root: &Node) -> Result<(), Error> {
    let (name, system) = (cite(root.name()), cite(root.get("gameSystemName")));
    let version = root.get("battleScribeVersion");
    let old_layout = version.starts_with("1.") || root.all("catalogueLinks").next().is_some();
    Err(Error::unsupported(match (root.tag.as_str(), root.get("gameSystemId")) {
        ("catalogue", _) => format!("the BSData catalogue {name}, not an army list"),
        ("gameSystem", _) => format!("the BSData game-system file {name}, not an army list"),
        ("roster", _) if old_layout => {
            format!("a roster for {system} in the old layout of BattleScribe {version}")
        }
        ("roster", HERESY_3) => return Ok(()),
        ("roster", HERESY_2) => format!("a list for Horus Heresy 2nd edition ({system})"),
        ("roster", HERESY_1) => format!("a list for Horus Heresy 1st edition ({system})"),
        ("roster", "") => "a roster with no gameSystemId".into(),
        ("roster", id) => format!("a list for {system} (game system {})", cite(id)),
        (tag, _) => format!("XML whose root is {}, not \"roster\"", cite(tag)),
    }))
}

/// A cost is already multiplied by its selection's number, and leaves out the children.
fn summed_points(node: &Node) -> Result<f64, Error> {
    let own = if node.tag == "selection" { points(node, "cost")? } else { None };
    let mut children = node.all("force").chain(node.all("selection"));
    children.try_fold(own.unwrap_or(0.0), |sum, child| Ok(sum + summed_points(child)?))
}

/// The points among a node's costs or cost limits, which also count detachments and the like.
pub fn points(node: &Node, tag: &'static str) -> Result<Option<f64>, Error> {
    node.all(tag)
        .find(|cost| matches!(key(cost.name()).as_str(), "pt" | "pts" | "point" | "points"))
        .map(|cost| limits::cost(cost.get("value"), || node.place()))
        .transpose()
}
