//! An event as the JSON that `--json` prints.

use serde_json::{Map, Value, json};

use crate::{Event, Fraction, Pairing, Standing};

fn number(value: &Fraction) -> Value {
    value.decimal(12).parse().map_or(Value::Null, Value::Number)
}

impl Pairing {
    pub fn to_json(&self) -> Value {
        let sides = self.sides.iter().map(|side| {
            json!({
                "player": side.player, "score": side.score, "conceded": side.conceded,
                "declared": side.declared, "points": side.points.as_ref().map(number),
            })
        });
        json!({
            "round": self.round, "stage": self.stage, "table": self.table, "waiting": self.waiting,
            "sides": sides.collect::<Value>(), "result-only": self.is_result_only(), "game": self.game,
        })
    }
}

impl Event {
    pub fn to_json(&self) -> Value {
        let cut = self.placings().into_iter().map(|placing| {
            json!({ "place": placing.place, "player": placing.player, "seed": placing.seed, "reached": placing.reached })
        });
        let totals = self.totals().into_iter().map(|total| {
            let [won, drawn, lost] = total.record;
            json!({
                "by": total.by, "name": total.name, "players": total.players,
                "won": won, "drawn": drawn, "lost": lost, "points": number(&total.points),
            })
        });
        json!({
            "name": self.name(),
            "rank-by": self.rank_by(),
            "standings": self.standings.iter().map(|row| self.standing(row)).collect::<Value>(),
            "cut": cut.collect::<Value>(),
            "totals": totals.collect::<Value>(),
            "results": self.pairings.iter().map(Pairing::to_json).collect::<Value>(),
            "findings": self.findings,
        })
    }

    fn standing(&self, row: &Standing) -> Value {
        let [won, drawn, lost] = row.record;
        let mut object = json!({
            "rank": row.rank, "player": row.player, "name": row.name, "dropped": row.dropped,
            "side": row.side, "faction": row.faction, "club": row.club,
            "won": won, "drawn": drawn, "lost": lost, "exact": Map::new(),
        });
        for (by, value) in self.columns.iter().map(ToString::to_string).zip(&row.values) {
            object[&by] = number(value);
            object["exact"][&by] = value.to_string().into();
        }
        object
    }
}
