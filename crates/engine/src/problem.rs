//! Input that can't be read, and where it is.

use provost_log::Limit;

/// A run of words on one line of a log. An empty run stands for the whole line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub line: u32,
    /// Index of the first word of the event.
    pub from: u16,
    /// Index past the last word.
    pub to: u16,
}

impl Place {
    #[inline]
    pub fn line(line: u32) -> Place {
        Place { line, from: 0, to: 0 }
    }

    #[inline]
    pub(crate) fn words(line: u32, from: usize, to: usize) -> Place {
        let narrow = |index: usize| u16::try_from(index).unwrap_or(u16::MAX);
        Place { line, from: narrow(from), to: narrow(to) }
    }
}

/// A mistake in what was typed, as opposed to a fault of play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub place: Place,
    pub message: String,
    pub help: Option<String>,
}

/// As many of the problems as are reported, by their places.
pub(crate) fn in_order(mut problems: Vec<Problem>) -> Vec<Problem> {
    problems.sort_by_key(|problem| problem.place);
    problems.dedup();
    problems.truncate(MOST_PROBLEMS);
    problems
}

impl Problem {
    pub fn new(place: Place, message: impl Into<String>) -> Problem {
        Problem { place, message: message.into(), help: None }
    }

    pub fn help(self, help: impl Into<String>) -> Problem {
        Problem { help: Some(help.into()), ..self }
    }

    pub(crate) fn past(place: Place, limit: Limit) -> Problem {
        Problem::new(place, limit.to_string())
    }

    /// Suggests the known name nearest to a misspelt one, if any is near.
    pub fn suggest<'a>(self, written: &str, known: impl IntoIterator<Item = &'a str>) -> Problem {
        match nearest(written, known) {
            Some(name) => self.help(format!("did you mean `{name}`?")),
            None => self,
        }
    }
}

/// Enough errors to fix in one sitting; past it, reading stops.
pub(crate) const MOST_PROBLEMS: usize = 200;

/// The known name nearest to `written`, if it is near enough to be a slip.
pub fn nearest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let length = written.chars().count();
    if length > provost_log::limits::NAME_BYTES.most {
        return None;
    }
    // A log can define 200,000 long names, and a hint isn't worth comparing them all.
    let mut work = 0;
    known
        .into_iter()
        .take_while(|name| {
            work += (length + 8) * (name.len() + 8);
            work < 2_000_000
        })
        .map(|name| (strsim::osa_distance(written, name), name))
        .filter(|&(distance, name)| {
            distance <= (length / 3).max(1) || (length > 2 && name.contains(written))
        })
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}

#[test]
fn only_a_near_name_is_suggested() {
    assert_eq!(nearest("tactcal", ["support", "tactical"]), Some("tactical"));
    assert_eq!(nearest("rhino", ["support", "ada-rhino-1"]), Some("ada-rhino-1"));
    assert_eq!(nearest("dragon", ["support", "tactical"]), None);
}

#[test]
fn a_hint_is_given_up_among_too_many_names() {
    let among =
        |count| nearest("tactcal", std::iter::repeat_n("support", count).chain(["tactical"]));
    assert_eq!((among(5_000), among(200_000)), (Some("tactical"), None));
}
