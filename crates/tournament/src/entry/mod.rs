//! Checking that a sealed game belongs in an event: its name, its round, its rules and its signatures.

mod rules;
mod signing;

use provost_audit::{FindingKind, Refusal};
use provost_engine::{Cause, Watch};

use crate::calendar::When;
use crate::ceiling::is_past_offer;
use crate::played::{self, Examined, Kept, Replayed};
use crate::roll::{folded, slug, tidy};
use crate::{Finding, GameFile, Gravity, Pairing, Played, Setup, Side};

/// A game's two players and its round, and what is found about it.
pub(crate) struct Seated {
    /// As the log has them.
    names: Vec<String>,
    ids: Vec<String>,
    round: u32,
    found: Vec<Finding>,
}

impl Seated {
    fn finding(&self, gravity: Gravity, kind: &'static str, message: &str) -> Finding {
        let finding = Finding::new(gravity, kind, format!("{}: {message}", self.ids.join(" v ")));
        finding.about(self.round, self.ids.iter().map(String::as_str))
    }

    fn report(&mut self, gravity: Gravity, kind: &'static str, message: &str) {
        self.found.push(self.finding(gravity, kind, message));
    }

    /// For what only the player on one side answers for.
    fn blame(&mut self, side: usize, gravity: Gravity, kind: &'static str, message: &str) {
        let players = vec![self.ids[side].clone()];
        self.found.push(Finding { players, ..self.finding(gravity, kind, message) });
    }

    fn id_of(&self, name: &str) -> Option<String> {
        let side = self.names.iter().position(|own| folded(own) == folded(name))?;
        Some(self.ids[side].clone())
    }
}

fn unreadable(why: String) -> Box<Finding> {
    Finding::new(Gravity::Unreadable, "unreadable", why).into()
}

fn refused(refusal: Refusal) -> Box<Finding> {
    let (gravity, kind) = match refusal {
        Refusal::Unreadable(_) => (Gravity::Unreadable, "unreadable"),
        _ => (Gravity::Tampered, "altered"),
    };
    Finding::new(gravity, kind, format!("{}, and not counted: {refusal}", refusal.verdict())).into()
}

/// The round of the innermost folder that is named for one.
fn round_of_folder(path: &str) -> Option<When> {
    let named = path.rsplit('/').skip(1).filter(|name| name.starts_with(['r', 'R']));
    named.filter_map(|name| When::read(name).ok()).find(|when| matches!(when, When::Round(_)))
}

impl Setup {
    /// Replays a sealed game. `path` is from the event's folder, with `/` between its parts.
    pub fn examine(&self, path: &str, bytes: Result<Vec<u8>, Refusal>) -> Played {
        let read = bytes.map_err(refused).and_then(|bytes| self.admit(path, &bytes));
        Played { path: path.to_owned(), read }
    }

    fn admit(&self, path: &str, bytes: &[u8]) -> Result<Examined, Box<Finding>> {
        let (mut game, log) = played::load(bytes).map_err(refused)?;
        // Which lines count decides the round, so until then any key that they have had will do.
        self.enter(&mut game, 0, &[]);
        let mut played =
            Replayed { audit: game.verify(&Watch::default()).map_err(refused)?, game, log };
        // A log's words come apart at punctuation, which then gains or loses spaces.
        let plain = |name: &str| folded(name).replace([' ', '"', '“', '”', '„', '«', '»'], "");
        if let Some(other) = played.meta("event").find(|name| plain(name) != plain(&self.plan.name))
        {
            let message = format!("this game is from another event, \"{other}\"; it isn't counted");
            return Err(Finding::new(Gravity::Conflict, "other-event", message).into());
        }
        let mut seated = self.seat(path, &played)?;
        let vouched = self.weigh_rulings(&mut played, &mut seated).map_err(refused)?;
        let signed = self.check_signatures(&played, &mut seated, &vouched);
        let armies = self.armies(&played);
        let army_of =
            |name: &String| armies.armies.iter().find(|army| folded(&army.player) == folded(name));
        let fielded =
            [0, 1].map(|side| army_of(&seated.names[side]).filter(|army| !army.units.is_empty()));
        self.check_terms(&played, &mut seated);
        for (side, army) in
            fielded.iter().enumerate().filter_map(|(side, army)| Some((side, (*army)?)))
        {
            let id = seated.ids[side].clone();
            for how in self.other_army(&id, army, seated.round) {
                seated.blame(
                    side,
                    Gravity::Conflict,
                    "list",
                    &format!("{id}'s army isn't their list: {how}"),
                );
            }
        }

        let pairing = self.pairing(&played, &seated, signed, &vouched);
        let rulings: Vec<u32> =
            pairing.game.iter().flat_map(|game| &game.rulings).map(|ruling| ruling.line).collect();
        let kept = Kept {
            path: path.to_owned(),
            hash: blake3::hash(bytes).into(),
            identity: played.identity().into(),
            play: played.play(&rulings).into(),
            names_its_round: played.meta("round").next().is_some()
                || round_of_folder(path).is_some(),
            states_result: pairing.has_result(),
            signers: seated.names.iter().filter_map(|name| played.signature_of(name)).count(),
            vouched,
            base: played.game.ruleset().base().to_owned(),
            mission: played.meta("mission").last().map(str::to_owned),
            has_army: fielded.map(|army| army.is_some()),
            is_past_offer: [0, 1].map(|side| is_past_offer(&played.audit, &seated.names[side])),
            idle_changes: fielded.iter().any(Option::is_some).then(|| armies.idle_changes.clone()),
            rules_met: played.audit.replay.rules_met,
        };
        Ok(Examined { pairing, findings: seated.found, kept })
    }

    /// The round comes from `meta round`, or else the game's folder, or else the one row or table
    /// with its players.
    fn seat(&self, path: &str, played: &Replayed) -> Result<Seated, Box<Finding>> {
        let names: Vec<String> = played.game.players().into_iter().map(str::to_owned).collect();
        if names.len() != 2 {
            return Err(unreadable(format!("an event's game has 2 players, not {}", names.len())));
        }
        let ids = names.iter().map(|name| Ok(self.roll.find(name)?.unwrap_or_else(|| tidy(name))));
        let ids: Vec<String> = ids.collect::<Result<_, String>>().map_err(unreadable)?;
        let stated = played.meta("round").map(When::read).chain(round_of_folder(path).map(Ok));
        let rounds: Result<Vec<u32>, String> =
            stated.map(|when| self.calendar.number(when?)).collect();
        let mut rounds = rounds.map_err(unreadable)?;
        rounds.dedup();
        if let [own, other, ..] = rounds[..] {
            let message =
                format!("this game is from round {own}, so it isn't counted in round {other}");
            let finding = Finding::new(Gravity::Conflict, "other-round", message);
            return Err(finding.about(other, names.iter().map(String::as_str)).into());
        }
        if rounds.is_empty() {
            rounds.extend(self.rounds_of(&ids).into_iter().flatten());
        }
        let help = "give it a `meta round: N` line, or put it in a folder such as round-2";
        match rounds[..] {
            [round] => Ok(Seated { names, ids, round, found: Vec::new() }),
            _ => Err(unreadable(format!("nothing says which round this game is from: {help}"))),
        }
    }

    fn check_terms(&self, played: &Replayed, seated: &mut Seated) {
        if played.meta("event").next().is_none() {
            let message = "the game has no `meta event` line, so it could be from any event";
            seated.report(Gravity::Warning, "no-event", message);
        }
        for (gravity, how) in self.other_rules(played).into_iter().chain(self.missing_rules(played))
        {
            seated.report(gravity, "ruleset", &how);
        }
        if let Some(how) = self.other_mission(played, seated.round) {
            seated.report(Gravity::Warning, "mission", &how);
        }
        for (line, text) in &played.audit.replay.amendments {
            let message = format!("line {line} changes a profile: `amend {text}`");
            seated.report(Gravity::Warning, "amendment", &message);
        }
    }

    fn pairing(
        &self,
        played: &Replayed,
        seated: &Seated,
        signed: Vec<String>,
        vouched: &[u32],
    ) -> Pairing {
        let (replay, round, head) = (&played.audit.replay, seated.round, played.head());
        let sides = seated.names.iter().zip(&seated.ids).map(|(name, id)| {
            let score = replay.result.iter().find(|own| own.0 == *name).map(|own| own.1.into());
            Side::new(id.clone(), score, replay.conceded.as_ref() == Some(name))
        });
        let answerers = |kind| {
            let found = played.audit.findings.iter().filter(|finding| finding.kind == kind);
            let player = |finding: &provost_audit::Finding| match finding.cause {
                Cause::Unauthorised => None,
                _ => seated.id_of(finding.player.as_ref()?),
            };
            found.map(player).collect()
        };
        let stage = self.calendar.stage(round);
        // Where only names put rounds in the cut, a folder with a number would take a game out.
        let folder = match stage {
            Some(_) if !self.calendar.is_planned => "cut".to_owned(),
            _ => format!("round-{round}"),
        };
        let game = GameFile {
            file: format!(
                "games/{folder}/{}-{}.replay",
                slug(&seated.ids.join(" v ")),
                &head[..12]
            ),
            head,
            verdict: played.audit.verdict.to_string(),
            actions: replay.actions,
            checked: replay.checked,
            signed,
            breaches: answerers(FindingKind::Breach),
            queries: answerers(FindingKind::Query),
            rulings: self.rulings(played, seated, vouched),
        };
        let table = played.meta("table").find_map(|text| text.parse().ok());
        Pairing {
            round,
            stage,
            table,
            waiting: false,
            sides: sides.collect(),
            game: Some(game.into()),
        }
    }
}
