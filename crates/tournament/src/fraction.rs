//! Exact numbers, so that no tie is made or broken by rounding.

use std::fmt;
use std::iter::Sum;
use std::ops::Add;

use num_rational::BigRational;
use num_traits::Signed;
use provost_log::limits;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Shown as a whole number or as `7/3`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fraction(BigRational);

impl Fraction {
    pub(crate) fn over(&self, count: usize) -> Fraction {
        Fraction(&self.0 / Fraction::from(count.max(1) as i64).0)
    }

    /// Rounded to at most so many places, with halves away from zero.
    pub fn decimal(&self, places: u8) -> String {
        let scaled = (&self.0 * Fraction::from(10).0.pow(places.into())).round();
        let digits = format!("{:0>1$}", scaled.abs().to_string(), usize::from(places) + 1);
        let (whole, rest) = digits.split_at(digits.len() - usize::from(places));
        let (sign, rest) =
            (if scaled.is_negative() { "-" } else { "" }, rest.trim_end_matches('0'));
        format!("{sign}{whole}{}{rest}", if rest.is_empty() { "" } else { "." })
    }

    /// Reads `3`, `0.5` or `1/3`, within the limit on numbers.
    pub(crate) fn parse(text: &str) -> Option<Fraction> {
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
        Fraction(BigRational::from_integer(whole.into()))
    }
}

impl Add for Fraction {
    type Output = Fraction;

    fn add(self, other: Fraction) -> Fraction {
        Fraction(self.0 + other.0)
    }
}

impl Sum for Fraction {
    fn sum<I: Iterator<Item = Fraction>>(all: I) -> Fraction {
        all.fold(Fraction::default(), Add::add)
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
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
    for wrong in ["1/0", "1000001", "NaN", "", "-9223372036854775808", "1.-5"] {
        assert_eq!(Fraction::parse(wrong), None, "{wrong}");
    }
}
