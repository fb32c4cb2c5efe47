//! A build's traces as text, for another build to be held against. `docs/diff.md` has the format.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::io::BufRead;
use std::ops::Range;

use provost_engine::study::{self, Class, Ending, Entry, Mark, Trace};
use provost_log::{Event, Kind};

use super::{Blame, Difference, Differing, deciding, supplier};
use crate::{Diagnostic, Game, Refusal, setup};

const LABEL: &str = "provost baseline ";
const VERSION: &str = "2";
/// It has only how each action was played.
const FIRST_VERSION: &str = "1";
const END: &str = "end";

/// What a baseline file holds, and where.
#[derive(Debug, Default)]
pub struct Baseline {
    games: BTreeMap<String, Listing>,
    rules: BTreeMap<String, Listing>,
    names: BTreeSet<String>,
    /// The games that couldn't be read when it was made, and why.
    lacking: BTreeMap<String, String>,
}

/// One game's place in a baseline, or one rule's.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Listing {
    pub name: String,
    pub bytes: Range<u64>,
    pub(super) id: String,
    has_allowances: bool,
}

/// One game's traces, read back.
#[derive(Clone, Debug)]
pub struct Recorded {
    pub(super) traces: Vec<Trace>,
    has_allowances: bool,
}

impl Baseline {
    /// The text that comes before the games.
    pub fn opening() -> String {
        format!("{LABEL}{VERSION}\n")
    }

    /// The text that comes after them, by which a file that was cut short shows.
    pub fn closing() -> String {
        format!("\n{END}\n")
    }

    /// The text for a game that couldn't be read.
    pub fn lacks(name: &str, refusal: &Refusal) -> String {
        let why = refusal.to_string();
        format!("\nlacks {name}\n  {}: {}\n", refusal.verdict(), why.lines().next().unwrap_or(""))
    }

    /// Checks every line, and keeps only where each game is.
    pub fn read(mut file: impl BufRead) -> Result<Baseline, Refusal> {
        let mut baseline = Baseline::default();
        let (mut bytes, mut at, mut number, mut is_open) = (Vec::new(), 0, 0, false);
        let (mut open, mut lacking, mut traces) =
            (None::<&mut Listing>, None::<String>, Vec::new());
        let mut has_allowances = false;
        loop {
            bytes.clear();
            let mut within = std::io::Read::take(&mut file, 1 << 20);
            let read = within.read_until(b'\n', &mut bytes);
            let read = read.map_err(|it| Diagnostic::new(format!("can't be read: {it}")))? as u64;
            if read == 0 {
                break;
            }
            let text = String::from_utf8_lossy(&bytes);
            let line = text.trim_start_matches('\u{feff}').trim_end();
            (at, number) = (at + read, number + 1);
            let fault = |message: &str| Diagnostic::new(message).at(number, line, 0..line.len());
            if let Some(version) = line.strip_prefix(LABEL) {
                if ![VERSION, FIRST_VERSION].contains(&version) {
                    return Err(fault("this baseline needs a newer Provost").into());
                }
                (is_open, has_allowances) = (true, version == VERSION);
            } else if line.is_empty() {
            } else if !is_open {
                return Err(fault("this isn't a baseline")
                    .help("`provost baseline` writes one")
                    .into());
            } else if line == END {
                (is_open, open, lacking) = (false, None, None);
            } else if let Some((kind @ ("game" | "rule"), rest)) = line.split_once(' ')
                && let Some((id, name)) = rest.split_once(' ')
            {
                let (id, name) = (id.to_owned(), name.to_owned());
                traces.clear();
                let place = if kind == "game" {
                    baseline.names.insert(name.clone());
                    baseline.games.entry(id.clone())
                } else {
                    traces.push(Trace::default());
                    baseline.rules.entry(name.clone())
                };
                let listing = Listing { name, bytes: at..at, id, has_allowances };
                (open, lacking) = (Some(place.insert_entry(listing).into_mut()), None);
            } else if let Some(name) = line.strip_prefix("lacks ") {
                (open, lacking) = (None, Some(name.to_owned()));
            } else if let Some(name) = lacking.take() {
                baseline.lacking.insert(name, line.trim().to_owned());
            } else {
                let listing = open.as_mut().filter(|_| read_line(line, "", &mut traces));
                listing
                    .ok_or_else(|| fault("this line of the baseline can't be read"))?
                    .bytes
                    .end = at;
            }
        }
        match (is_open, number) {
            (_, 0) => Err(Diagnostic::new("this is empty, and no baseline").into()),
            (true, _) => {
                Err(Diagnostic::new(format!("this baseline is cut short: it has no `{END}` line"))
                    .into())
            }
            _ => Ok(baseline),
        }
    }

    /// The game's place, whatever its file is now called; or else why it has none.
    pub fn find(&self, game: &Game, name: &str) -> Result<&Listing, String> {
        self.games.get(&game.content_id()).ok_or_else(|| match self.lacking.get(name) {
            Some(why) => format!("the baseline's build found it {why}"),
            None if self.names.contains(name) => "it has been edited since the baseline".to_owned(),
            None => "it isn't in the baseline".to_owned(),
        })
    }

    pub fn listings(&self) -> impl Iterator<Item = &Listing> {
        self.games.values()
    }

    /// The rules that have a part of their own.
    pub fn rules(&self) -> impl Iterator<Item = &Listing> {
        self.rules.values()
    }
}

impl Recorded {
    /// Reads the text at a listing's bytes.
    pub fn read(listing: &Listing, text: &str) -> Recorded {
        // A rule's part has no line for an action.
        let is_a_rule = text.starts_with("    ");
        let mut traces = Vec::from_iter(is_a_rule.then(Trace::default));
        let own = if is_a_rule { &listing.name } else { "" };
        text.lines().for_each(|line| _ = read_line(line.trim_end(), own, &mut traces));
        Recorded { traces, has_allowances: listing.has_allowances }
    }

    /// Its entries, but for whatever could only quote a rule's text.
    pub(crate) fn behaviour(&self) -> impl Iterator<Item = (u32, Mark, &str, &str)> {
        let entries = self
            .traces
            .iter()
            .flat_map(|trace| trace.entries.iter().map(|entry| (trace.line, entry)));
        entries.filter_map(|(line, Entry { mark, rule, text })| match mark {
            Mark::Idle | Mark::Makes => None,
            _ if mark.is_finding() || *mark == Mark::Barred => Some((line, *mark, &**rule, "")),
            _ => Some((line, *mark, &**rule, &**text)),
        })
    }

    pub(super) fn of(mut traces: Vec<Trace>) -> Recorded {
        let entries = traces.iter_mut().flat_map(|trace| &mut trace.entries);
        entries.for_each(|entry| entry.text = plain(&entry.text));
        Recorded { traces, has_allowances: true }
    }
}

/// Some entries, with the digests on one line, and with no rule where it is `own`.
pub(super) fn lines(entries: &[Entry], own: &str) -> String {
    let mut text = String::new();
    for run in entries.chunk_by(|one, other| one.mark == Mark::Digest && other.mark == Mark::Digest)
    {
        let Entry { mark, rule, text: said } = &run[0];
        let digest = |entry: &Entry| {
            format!("{} {}", entry.rule, entry.text.rsplit(' ').next().unwrap_or(""))
        };
        let word = mark.word();
        // Writing to a string can't fail.
        let _ = match mark {
            Mark::Digest => {
                writeln!(text, "    {word}: {}", Vec::from_iter(run.iter().map(digest)).join(", "))
            }
            _ if rule.is_empty() || rule == own => writeln!(text, "    {word}: {said}"),
            _ => writeln!(text, "    {word} {rule}: {said}"),
        };
    }
    text
}

/// Adds an action's line or an entry's. False if it is neither.
fn read_line(line: &str, own: &str, traces: &mut Vec<Trace>) -> bool {
    let first = line.split_whitespace().next().unwrap_or_default();
    if let Ok(line) = first.parse() {
        traces.push(Trace { line, entries: Vec::new() });
        return true;
    }
    let Some((head, text)) = line.trim_start().split_once(':') else { return false };
    let (word, rule) = head.split_once(' ').unwrap_or((head, ""));
    let (Some(mark), Some(trace)) = (Mark::of_word(word), traces.last_mut()) else { return false };
    if mark == Mark::Digest {
        let digests = text.split(',').filter_map(|digest| digest.trim().split_once(' '));
        trace.entries.extend(digests.map(|(rule, digits)| Entry::digest(rule, digits)));
    } else {
        let rule = if rule.is_empty() && mark != Mark::Results { own } else { rule };
        trace.entries.push(Entry {
            mark,
            rule: rule.to_owned().into(),
            text: text.trim().to_owned(),
        });
    }
    true
}

/// Text that stays on its line and reads back the same.
fn plain(text: &str) -> String {
    text.trim().replace(char::is_control, "?")
}

impl Game {
    /// A digest of the log's events, which neither comments nor the file's name change.
    fn content_id(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        // Sealing spells out the ruleset, and leaves the game the same.
        let is_added =
            |it: Event| it.kind == Kind::Embedded && setup::starts_with(&self.log, it, "ruleset");
        for event in self.log.events().filter(|&it| it.kind != Kind::Note && !is_added(it)) {
            let words: Vec<&str> = setup::words(&self.log, event).collect();
            hasher.update(format!("{} {}\n", event.line, words.join(" ")).as_bytes());
        }
        hasher.finalize().to_hex()[..16].to_owned()
    }

    pub(crate) fn record(&self) -> Result<Recorded, Refusal> {
        self.study(|log| study::traces(log, &self.ruleset)).map(Recorded::of)
    }

    /// The game's part of a baseline.
    pub fn baseline(&self, name: &str) -> Result<String, Refusal> {
        let (mut text, source) = (format!("\ngame {} {name}\n", self.content_id()), self.source());
        for Trace { line, entries } in self.record()?.traces {
            // Writing to a string can't fail.
            let _ = writeln!(text, "  {line} {}", plain(source.words(line)));
            text += &lines(&entries, "");
        }
        Ok(text)
    }

    /// How this build's traces differ from another's.
    pub fn diff_from(&self, old: Recorded, only: Option<u32>) -> Result<Difference, Refusal> {
        let mut pairs: BTreeMap<u32, [Trace; 2]> = BTreeMap::new();
        let mut new = self.record()?.traces;
        if !old.has_allowances {
            new.iter_mut()
                .for_each(|trace| trace.entries.retain(|entry| !entry.mark.is_allowance()));
        }
        for (side, traces) in [old.traces, new].into_iter().enumerate() {
            for Trace { line, entries } in traces {
                let blank = || [line; 2].map(|line| Trace { line, entries: Vec::new() });
                pairs.entry(line).or_insert_with(blank)[side].entries.extend(entries);
            }
        }
        let maker = pairs.values().find_map(|[old, new]| supplier::of_the_set_up(old, new));
        if let Some(wanted) = only {
            let source = self.source();
            pairs.retain(|&line, _| source.action(line).contains(&wanted));
        }
        let classed = |[old, mut new]: [Trace; 2]| {
            new.distrust_counts(&old);
            (new.class(&old), old, new)
        };
        let compared = pairs.len();
        let mut shifts: Vec<_> =
            pairs.into_values().map(classed).filter(|it| it.0 != Class::Same).collect();
        let actions = shifts.iter().map(|it| (it.1.line, it.0)).collect();
        let same = Difference { same: compared - shifts.len(), ..Difference::default() };
        let Some(at) = deciding(shifts.iter().map(|it| it.0)) else {
            return Ok(same);
        };
        let (class, old, new) = shifts.swap_remove(at);
        let why = "a baseline can't carry the new table forward".to_owned();
        let ending = if class > Class::Route {
            Ending::Unknown { line: old.line, why }
        } else {
            Ending::Unchanged
        };
        let mut action = Differing { old, new, target: None, happened: None, odds: None };
        let blame = maker.or_else(|| supplier::in_action(&action, &self.ruleset));
        blame.iter().for_each(|rule| supplier::lead_with(&mut action, rule));
        let blame = blame.map(|name| Blame { name, change: None }).into_iter().collect();
        Ok(Difference { class, action: Some(action), blame, actions, ending, ..same })
    }
}
