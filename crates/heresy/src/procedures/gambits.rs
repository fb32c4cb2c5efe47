//! Picking gambits. What each one does is a rule's to say.

use provost_engine::{Cx, Flow, Held, ModelId, Party, UnitId, say};

use crate::Heresy;
use crate::action::Fighter;
use crate::core_rules::GAMBITS;
use crate::keys::BARS;
use crate::vocabulary::{Moment, Use, Value};

impl Heresy {
    /// Ends the last face-off's gambits, once they have had their say on this one.
    pub(super) fn end_gambits(&self, cx: &mut Cx, duellists: &[Fighter; 2]) -> Flow {
        let parties =
            [0, 1].map(|at| Party::model(cx.muster, duellists[at].model).when(Moment::Duelling));
        for (own, other) in [(parties[0], parties[1]), (parties[1], parties[0])] {
            self.happen(cx, Moment::NextFaceOff, &self.context().of(own).against(other))?;
        }
        for party in parties {
            for member in self.band(cx, party.unit) {
                cx.rules().end_uses(Use::Gambit, member);
            }
        }
        Ok(())
    }

    /// Holds the gambits that a face-off names against each other.
    pub(super) fn check_gambits(&self, cx: &mut Cx, models: [ModelId; 2]) -> Flow {
        let muster = cx.muster;
        let named: Vec<(Held, Option<UnitId>)> = cx.uses_named(Use::Gambit).collect();
        if !named.is_empty() {
            cx.consulted(GAMBITS);
        }
        let picks = |model: ModelId| {
            let player = muster[model.unit].player;
            let is_its = move |unit: UnitId| muster[unit].player == player;
            named.iter().filter(move |pick| pick.1.is_some_and(is_its)).map(|pick| pick.0)
        };
        let context = self.context();
        let parties = models.map(|model| Party::model(muster, model).when(Moment::Duelling));
        let duels = [0, 1].map(|at| context.of(parties[at]).against(parties[1 - at]));
        let compelled = duels.map(|duel| cx.rules().denied(Value::PickGambit, &duel));
        // Nothing stops a duellist from picking a gambit that it has to.
        let is_shared = |one: &Held| {
            picks(models[1]).any(|two| two.id == one.id)
                && compelled.iter().flatten().all(|by| by.id != one.id)
        };
        if let Some(both) = picks(models[0]).find(is_shared) {
            cx.faults().breach(GAMBITS, say!("both duellists can't pick {}", both.printed))?;
        }
        for (at, duel) in duels.into_iter().enumerate() {
            let (model, foe) = (models[at], models[1 - at]);
            if let Some(by) = compelled[at]
                && picks(model).any(|pick| pick.id != by.id)
            {
                cx.faults()
                    .breach(by.id, say!("with {}, {} can't pick that gambit", by.printed, model))?;
            }
            if picks(model).count() > 1 {
                cx.faults().breach(GAMBITS, say!("{} picks one gambit in a face-off", model))?;
            }
            let Some(by) = cx.rules().given(Value::BarsAGambit, &duel) else { continue };
            if !cx.is(self[model.unit].turn.advantage) {
                cx.faults()
                    .gap(by.id, say!("{} is only for the duellist who picks first", by.printed))?;
            }
            let barred = cx.facts().number(BARS.by(by.id).about(model.unit, false));
            if let Some(pick) = picks(foe).find(|pick| Some(pick.stored()) == barred) {
                cx.faults().breach(by.id, say!("{} bars {}", by.printed, pick.printed))?;
            }
        }
        Ok(())
    }
}
