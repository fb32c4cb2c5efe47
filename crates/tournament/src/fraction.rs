//! Exact numbers, so that no tie is made or broken by rounding.

use std::cmp::Ordering;
use std::fmt;
use std::iter::Sum;
use std::ops::Add;

use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive};
use provost_log::limits;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Shown as a whole number or as `7/3`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fraction(Form);

/// Nearly every value is whole, and those need no memory of their own. Each value has one form.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Form {
    Whole(i64),
    Other(Box<BigRational>),
}

impl Fraction {
    fn of(ratio: BigRational) -> Fraction {
        let whole = ratio.is_integer().then(|| ratio.numer().to_i64()).flatten();
        Fraction(whole.map_or_else(|| Form::Other(Box::new(ratio)), Form::Whole))
    }

    fn ratio(&self) -> BigRational {
        match &self.0 {
            Form::Whole(whole) => BigRational::from_integer((*whole).into()),
            Form::Other(ratio) => (**ratio).clone(),
        }
    }

    pub(crate) fn over(&self, count: usize) -> Fraction {
        Fraction::of(self.ratio() / Fraction::from(count.max(1) as i64).ratio())
    }

    pub(crate) fn times(&self, other: &Fraction) -> Fraction {
        Fraction::of(self.ratio() * other.ratio())
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.0 == Form::Whole(0)
    }

    /// Rounded to the nearest.
    pub(crate) fn thousandths(&self) -> i64 {
        self.times(&1000.into()).ratio().round().numer().to_i64().unwrap_or(i64::MAX)
    }

    /// Rounded to at most so many places, with halves away from zero.
    pub fn decimal(&self, places: u8) -> String {
        if let Form::Whole(whole) = self.0 {
            return whole.to_string();
        }
        let scaled = (self.ratio() * Fraction::from(10).ratio().pow(places.into())).round();
        let digits = format!("{:0>1$}", scaled.abs().to_string(), usize::from(places) + 1);
        let (whole, rest) = digits.split_at(digits.len() - usize::from(places));
        let (sign, rest) =
            (if scaled.is_negative() { "-" } else { "" }, rest.trim_end_matches('0'));
        format!("{sign}{whole}{}{rest}", if rest.is_empty() { "" } else { "." })
    }

    /// Reads `3`, `0.5` or `1/3`, within the limit on numbers.
    pub fn parse(text: &str) -> Option<Fraction> {
        let (above, below): (i64, i64) = match (text.split_once('/'), text.split_once('.')) {
            (Some((above, below)), _) => (above.trim().parse().ok()?, below.trim().parse().ok()?),
            (_, Some((whole, rest))) => {
                (format!("{whole}{rest}").parse().ok()?, 10_i64.checked_pow(rest.len() as u32)?)
            }
            _ => (text.parse().ok()?, 1),
        };
        let most = limits::NUMBER.most as i64;
        let fits = (1..=most).contains(&below) && (-most * below..=most * below).contains(&above);
        fits.then(|| Fraction::from(above).over(below as usize))
    }
}

impl From<i64> for Fraction {
    fn from(whole: i64) -> Fraction {
        Fraction(Form::Whole(whole))
    }
}

impl Default for Fraction {
    fn default() -> Fraction {
        0.into()
    }
}

impl Ord for Fraction {
    fn cmp(&self, other: &Fraction) -> Ordering {
        match (&self.0, &other.0) {
            (Form::Whole(one), Form::Whole(other)) => one.cmp(other),
            (Form::Other(one), Form::Other(other)) => one.cmp(other),
            _ => self.ratio().cmp(&other.ratio()),
        }
    }
}

impl PartialOrd for Fraction {
    fn partial_cmp(&self, other: &Fraction) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Add for Fraction {
    type Output = Fraction;

    fn add(self, other: Fraction) -> Fraction {
        if let (Form::Whole(one), Form::Whole(other)) = (&self.0, &other.0)
            && let Some(sum) = one.checked_add(*other)
        {
            return sum.into();
        }
        Fraction::of(self.ratio() + other.ratio())
    }
}

impl Sum for Fraction {
    fn sum<I: Iterator<Item = Fraction>>(all: I) -> Fraction {
        all.fold(Fraction::default(), Add::add)
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Form::Whole(whole) => whole.fmt(f),
            Form::Other(ratio) => ratio.fmt(f),
        }
    }
}

impl Serialize for Fraction {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Fraction {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Fraction, D::Error> {
        from.deserialize_any(Written)
    }
}

struct Written;

impl de::Visitor<'_> for Written {
    type Value = Fraction;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a number such as 3, 0.5 or \"1/3\", up to {} either way", limits::NUMBER.most)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Fraction, E> {
        Fraction::parse(text).ok_or_else(|| E::invalid_value(de::Unexpected::Other(text), &self))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Fraction, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Fraction, E> {
        self.visit_str(&number.to_string())
    }

    /// The shortest decimal that gives this float is the one that was typed.
    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Fraction, E> {
        self.visit_str(&number.to_string())
    }
}

#[test]
fn fractions_are_exact_until_they_are_shown() {
    let of = |text| Fraction::parse(text).unwrap();
    assert_eq!(of("0.1") + of("0.2"), of("3/10"));
    assert_eq!([of("2/3").decimal(4), of("-0.125").decimal(2)], ["0.6667", "-0.13"]);
    assert_eq!([of("-1/3000").decimal(2), of("120").decimal(2)], ["0", "120"]);
    assert!(of("1/2") + of("1/2") == of("1") && of("1/2") < of("1") && of("2") < of("5/2"));
    for wrong in ["1/0", "1000001", "NaN", "", "-9223372036854775808", "1.-5"] {
        assert_eq!(Fraction::parse(wrong), None, "{wrong}");
    }
}
