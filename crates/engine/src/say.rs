//! Sentences that cost nothing until someone reads them.

use std::fmt::Write;
use std::panic::Location;

use crate::muster::{ModelId, Muster, NameId, PlayerId, UnitId, WeaponId};
use crate::number::Inches;

/// One value in a [`Say`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arg {
    Number(i32),
    /// A number and a singular noun: "1 model", "2 dice".
    Count(i32, &'static str),
    /// A number and its verb: "1 is", "2 are".
    Due(i32),
    Inches(Inches),
    Text(&'static str),
    Name(NameId),
    Player(PlayerId),
    Unit(UnitId),
    Model(ModelId),
    Weapon(WeaponId),
    /// Some of the words of a rule in play.
    Wording(u16, u16),
}

macro_rules! args_from {
    ($($type:ty => $variant:ident),*) => {$(
        impl From<$type> for Arg {
            fn from(value: $type) -> Arg {
                Arg::$variant(value.into())
            }
        }
    )*};
}

args_from!(i32 => Number, u8 => Number, Inches => Inches, &'static str => Text, NameId => Name);
args_from!(PlayerId => Player, UnitId => Unit, ModelId => Model, WeaponId => Weapon);

/// A template with `{}` for each of up to four values. Build one with [`say!`](crate::say!).
#[derive(Clone, Copy, Debug)]
pub struct Say {
    /// Where in the source it is said, which tells it from other sentences whatever its words.
    pub(crate) site: &'static Location<'static>,
    template: &'static str,
    args: [Arg; 4],
}

impl PartialEq for Say {
    fn eq(&self, other: &Say) -> bool {
        self.site == other.site && self.args == other.args
    }
}

impl Eq for Say {}

/// Builds a [`Say`]: `say!("{} needs {}+", unit, need)`.
#[macro_export]
macro_rules! say {
    ($template:expr $(, $arg:expr)* $(,)?) => {
        $crate::Say::new($template, [$($crate::Arg::from($arg)),*])
    };
}

impl Say {
    #[inline]
    #[track_caller]
    pub fn new<const N: usize>(template: &'static str, given: [Arg; N]) -> Say {
        const { assert!(N <= 4, "a sentence holds at most four values") };
        let mut args = [Arg::Number(0); 4];
        args[..N].copy_from_slice(&given);
        Say { site: Location::caller(), template, args }
    }

    pub(crate) fn args(&self) -> impl Iterator<Item = Arg> + use<> {
        self.args.into_iter()
    }

    /// The units that it speaks of.
    pub(crate) fn units(&self) -> impl Iterator<Item = UnitId> {
        self.args.iter().filter_map(|arg| match *arg {
            Arg::Unit(unit) | Arg::Model(ModelId { unit, .. }) => Some(unit),
            _ => None,
        })
    }

    /// The words of a rule that it quotes, if any.
    pub(crate) fn quotation(&self, muster: &Muster) -> Option<String> {
        let mut text = String::new();
        self.args.iter().find(|arg| matches!(arg, Arg::Wording(..)))?.write(muster, &mut text);
        Some(text)
    }

    /// The same sentence without any words of a rule.
    pub(crate) fn unquoted(self) -> Say {
        let blank = |arg: Arg| if let Arg::Wording(..) = arg { Arg::Text("") } else { arg };
        Say { args: self.args.map(blank), ..self }
    }

    pub(crate) fn names_a_weapon(&self) -> bool {
        self.args.iter().any(|arg| matches!(arg, Arg::Weapon(_)))
    }

    /// The first player that it speaks of.
    pub(crate) fn player(&self) -> Option<PlayerId> {
        self.args.iter().find_map(|arg| if let Arg::Player(id) = *arg { Some(id) } else { None })
    }

    pub(crate) fn render(&self, muster: &Muster) -> String {
        let mut pieces = self.template.split("{}");
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for (arg, piece) in self.args.iter().zip(pieces) {
            arg.write(muster, &mut text);
            text.push_str(piece);
        }
        text
    }
}

impl Arg {
    pub(crate) fn write(self, muster: &Muster, text: &mut String) {
        // Writing to a string can't fail.
        let _ = match self {
            Arg::Number(number) => write!(text, "{number}"),
            Arg::Count(1, noun) => write!(text, "1 {noun}"),
            Arg::Count(number, noun) => match noun.strip_suffix("die") {
                Some(kind) => write!(text, "{number} {kind}dice"),
                None if noun.ends_with('s') => write!(text, "{number} {noun}es"),
                None => write!(text, "{number} {noun}s"),
            },
            Arg::Due(1) => text.write_str("1 is"),
            Arg::Due(number) => write!(text, "{number} are"),
            Arg::Inches(length) => write!(text, "{length}"),
            Arg::Text(words) => text.write_str(words),
            Arg::Name(name) => text.write_str(muster.name(name)),
            Arg::Player(player) => text.write_str(&muster[player].name),
            Arg::Unit(unit) => text.write_str(&muster[unit].name),
            Arg::Model(model) if muster[model.unit].size() == 1 => {
                text.write_str(&muster[model.unit].name)
            }
            Arg::Model(model) => write!(text, "{}.{}", muster[model.unit].name, model.index + 1),
            Arg::Wording(rule, at) => {
                text.write_str(&muster.rules[rule].body().wordings[usize::from(at)])
            }
            Arg::Weapon(weapon) => text.write_str(&muster[weapon].short),
        };
    }
}
