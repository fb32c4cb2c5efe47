//! How one game differs, as JSON.

use provost_audit::{Change, Difference, Side};
use provost_engine::study::{Class, Ending, Entry, Mark, Trace};
use serde_json::{Value, json};

use super::{Compared, figures, words};
use crate::histogram;

impl Compared {
    pub fn json(&self) -> Value {
        let none = Difference::default();
        let difference = self.difference().unwrap_or(&none);
        let action = difference.action.as_ref();
        let step =
            |own: &Entry| json!({ "kind": own.mark.word(), "rule": own.rule, "text": own.text });
        let steps = |trace: &Trace| trace.entries.iter().map(step).collect::<Value>();
        let table = |trace: &Trace| {
            trace.marked(Mark::Leaves).map(|own| json!(own.text)).collect::<Value>()
        };
        let odds = action.and_then(|action| action.odds.as_ref()?.as_ref().ok());
        let all = difference.same + difference.actions.len();
        json!({
            "file": self.path.to_string_lossy(),
            "class": self.class(),
            "line": action.map(|action| action.old.line),
            "blame": difference.blame.iter().map(|blame| &blame.name).collect::<Vec<_>>(),
            "message": words::headline(self),
            "steps": action.map(|own| json!({ "old": steps(&own.old), "new": steps(&own.new) })),
            "table": action.map(|own| json!({ "old": table(&own.old), "new": table(&own.new) })),
            "odds": odds.map(histogram::json),
            "actions": actions(&difference.actions),
            "classes": classes(&difference.actions, all),
            "score": self.difference().map(score),
            "size": difference.size.as_ref().map(figures::json),
            "changes": difference.changes.iter().map(|own| change(own, all)).collect::<Value>(),
        })
    }
}

fn actions(all: &[(u32, Class)]) -> Value {
    all.iter().map(|(line, class)| json!({ "line": line, "class": class.to_string() })).collect()
}

/// For a game of `all` actions.
fn classes(differing: &[(u32, Class)], all: usize) -> Value {
    let mut counts = words::by_class(differing);
    counts.insert(Class::Same, all.saturating_sub(differing.len()));
    let classes = [Class::Same, Class::Route, Class::Outcome, Class::Legality, Class::Undetermined];
    classes
        .into_iter()
        .map(|class| (class.to_string(), counts.remove(&class).unwrap_or(0)))
        .collect()
}

fn change(change: &Change, all: usize) -> Value {
    let lines = |side: Side| {
        change
            .clauses
            .iter()
            .filter(|line| line.0 == side)
            .map(|line| json!(line.1))
            .collect::<Value>()
    };
    json!({
        "name": change.name,
        "was": change.was,
        "now": change.now,
        "clauses": { "removed": lines(Side::Old), "added": lines(Side::New) },
        "notes": change.notes.iter().map(|(name, note)| format!("{name}: {note}")).collect::<Value>(),
        "actions": actions(&change.actions),
        "classes": change.obstacle.is_none().then(|| classes(&change.actions, all)),
        "size": change.size.as_ref().map(figures::json),
    })
}

fn score(difference: &Difference) -> Value {
    let (change, players, line) = match &difference.ending {
        Ending::Unchanged => ("unchanged", &[][..], None),
        Ending::Unscored => ("unscored", &[][..], None),
        Ending::Changed(scores) => ("changed", &scores[..], None),
        Ending::Unknown { line, .. } => ("unknown", &[][..], Some(line)),
    };
    let players = players
        .iter()
        .map(|(player, old, new)| json!({ "player": player, "old": old, "new": new }));
    let winner = difference.changes_the_winner();
    json!({ "change": change, "winner-changes": winner, "players": players.collect::<Value>(), "line": line })
}
