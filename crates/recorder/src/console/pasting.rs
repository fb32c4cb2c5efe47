//! A dice bot's roll as a detail of the log.

use std::ops::RangeInclusive;

use provost_audit::Diagnostic;
use provost_engine::{Due, Key, Shape};
use provost_notation::{PasteError, PastedDie, Roll};

use crate::{Recorder, Reply};

/// One roll of these is a single test or a sum, so the order of its dice can't matter.
const UNORDERED: [&str; 3] = ["hit", "wound", "roll"];

/// What earlier lines leave to the next.
#[derive(Default)]
pub(crate) struct Inbox {
    /// The start of a wrapped line or of a bot's message, whose rest may be still to come.
    pub open: Vec<String>,
    /// A heading that was typed before a chat's lines, for the roll below them.
    pub heading: Option<String>,
    pub above: Above,
}

/// The last entry that wasn't a chat's own.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Above {
    #[default]
    Other,
    /// A roll that was logged, or whose refusal the players have seen.
    Roll,
    /// A roll of the wrong die, which a second try may follow.
    WrongDie,
    /// A roll that was refused. The players may have gone on from it to the next pool.
    Gap,
}

impl Inbox {
    /// The number of lines that wait for their rest.
    pub fn waiting(&self) -> u32 {
        self.open.len() as u32
    }

    /// Lines that come later are written in the knowledge of what was refused.
    pub fn start_batch(&mut self) {
        if self.above != Above::Other {
            self.above = Above::Roll;
        }
    }

    pub fn require_no_gap(&self) -> Result<(), Box<Diagnostic>> {
        if matches!(self.above, Above::Other | Above::Roll) {
            return Ok(());
        }
        let message = "a roll above wasn't logged, so these dice could be for either pool";
        Err(Diagnostic::new(message).help("put their key before them").into())
    }
}

impl Recorder<'_> {
    /// The key of a heading such as `save cover`, if it takes dice.
    pub(crate) fn dice_key(&self, heading: &str) -> Option<&'static Key> {
        let key = self.key(heading.split_whitespace().next()?)?;
        matches!(key.shape, Shape::Dice(_) | Shape::Scatter).then_some(key)
    }

    /// Logs a roll under the heading that came with it, or else the one that is due.
    pub(crate) fn take_roll(
        &mut self,
        heading: Option<String>,
        roll: Result<Roll, PasteError>,
    ) -> Result<(), Box<Diagnostic>> {
        let due = self.prompt().due;
        let size = roll.as_ref().ok().map(|roll| roll.dice.len() as i32);
        let is_second_try =
            self.inbox.above == Above::WrongDie && due.as_ref().map(|due| due.dice) == size;
        let gap = self.inbox.require_no_gap().err().filter(|_| heading.is_none() && !is_second_try);
        self.inbox.above = Above::Gap;
        let roll = roll.map_err(unreadable)?;
        gap.map_or(Ok(()), Err)?;

        let heading = heading.or_else(|| Some(due.as_ref()?.heading.clone()));
        let key = heading.as_deref().and_then(|heading| self.dice_key(heading));
        let (heading, key) = heading.zip(key).ok_or_else(super::typed::none_due)?;
        let due = due.filter(|due| due.key.name == key.name);
        check_die(key, &roll).inspect_err(|_| self.inbox.above = Above::WrongDie)?;
        if hides_a_breach(&roll, due.as_ref()) {
            return Err(unreadable(PasteError::HiddenRerolls));
        }
        self.take_detail(&format!("{heading}: {}", values(&roll, key, due)))?;
        self.inbox.above = Above::Roll;
        if roll.dice.iter().any(|die| die.face.is_none()) {
            let text = "the message doesn't show its faces, so each is logged as `?`";
            self.replies.push(Reply::Advice("note", text.to_owned()));
        }
        Ok(())
    }
}

fn unreadable(error: PasteError) -> Box<Diagnostic> {
    let help = match error {
        PasteError::HiddenRerolls => {
            "paste the bot's note with it, or type the faces, with `1>4` for a 1 re-rolled into a 4"
        }
        _ => "roll plain dice, one pool to a message, or type the faces: `hit: 6 5 1`",
    };
    Diagnostic::new(error).help(help).into()
}

/// Whether what the message leaves out could be a re-roll that the rules forbid.
fn hides_a_breach(roll: &Roll, due: Option<&Due>) -> bool {
    let Some(allowed) = due.and_then(|due| Some(due.rerolls?.1.allowed(due.score?))) else {
        // Any re-roll that is logged will be judged, but a note is easily left out of a copy.
        return roll.may_hide_rerolls;
    };
    let is_forbidden = |faces: &RangeInclusive<u32>| {
        *faces.start() < allowed.start.into() || (*faces.end()).min(6) >= allowed.end.into()
    };
    let is_unshown = roll.dice.iter().any(|die| die.earlier.contains(&None));
    (roll.may_hide_rerolls || is_unshown) && roll.rerolled_faces.iter().any(is_forbidden)
}

fn check_die(key: &Key, roll: &Roll) -> Result<(), Box<Diagnostic>> {
    let wanted = match key.shape {
        // A die with words on it takes a bot's numbers only if each face has a number too.
        Shape::Dice(die) if die.names.is_empty() || die.numerals.len() == 6 => die.numerals.len(),
        _ => {
            let message = format!("`{}:` takes a die with its own faces, not a bot's", key.name);
            return Err(Diagnostic::new(message).help("type the faces that were rolled").into());
        }
    };
    match roll.sides.filter(|&sides| sides as usize != wanted) {
        Some(sides) => {
            let message =
                format!("these dice have {sides} sides, and `{}:` takes {wanted}", key.name);
            let help = format!("roll d{wanted}, or put the key that they were for before them");
            Err(Diagnostic::new(message).help(help).into())
        }
        None => Ok(()),
    }
}

fn values(roll: &Roll, key: &Key, due: Option<Due>) -> String {
    let due = due.map(|due| due.dice as usize);
    // Where the rules roll two and keep one, the log has both.
    let dropped = if due == Some(roll.dice.len()) { &[][..] } else { &roll.dropped };
    let (dropped, kept): (Vec<_>, Vec<_>) =
        roll.dice.iter().enumerate().partition(|(at, _)| dropped.contains(at));
    let spelt = |dice: &[(usize, &PastedDie)]| {
        dice.iter().map(|(_, die)| die.to_string()).collect::<Vec<_>>().join(" ")
    };
    let mut values = spelt(&kept);
    let is_unordered = UNORDERED.contains(&key.name) && due.is_none_or(|due| kept.len() <= due);
    if roll.is_sorted && !is_unordered && kept.iter().any(|(_, die)| die.face != kept[0].1.face) {
        values += " sorted";
    }
    if !dropped.is_empty() {
        values += &format!("  # the bot dropped {}", spelt(&dropped));
    }
    values
}
