//! Numbers as players write them.

use std::fmt;

use provost_log::limits;

/// A length in thousandths of an inch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Inches(pub i32);

impl Inches {
    pub const fn whole(inches: i32) -> Inches {
        Inches(inches.saturating_mul(1000))
    }

    /// The length in whole inches, any fraction rounded up.
    #[inline]
    pub fn rounded_up(self) -> i32 {
        self.0.saturating_add(999).div_euclid(1000)
    }

    /// Reads `18`, `18"`, `18in`, `7.5` or `7½`.
    pub fn parse(text: &str) -> Option<Inches> {
        if let Some(whole) = count(text) {
            return Some(Inches::whole(whole));
        }
        let text = ["\"", "inches", "inch", "in"]
            .iter()
            .find_map(|unit| text.strip_suffix(unit))
            .unwrap_or(text);
        let (negative, text) = text.strip_prefix('-').map_or((false, text), |rest| (true, rest));
        let (whole, fraction) = [('¼', "25"), ('½', "5"), ('¾', "75")]
            .iter()
            .find_map(|&(sign, digits)| Some((text.strip_suffix(sign)?, digits)))
            .or_else(|| text.split_once('.'))
            .unwrap_or((text, ""));
        if !is_digits(fraction) && !fraction.is_empty() || whole.is_empty() && fraction.is_empty() {
            return None;
        }
        let whole = if whole.is_empty() { 0 } else { count(whole)? };
        let thousandths = fraction.bytes().chain([b'0'; 3]).take(3);
        let thousandths = thousandths.fold(0, |sum, digit| sum * 10 + i32::from(digit - b'0'));
        let length = whole * 1000 + thousandths;
        Some(Inches(if negative { -length } else { length }))
    }
}

impl fmt::Display for Inches {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let sign = if self.0 < 0 { "-" } else { "" };
        let (whole, part) = (self.0.unsigned_abs() / 1000, self.0.unsigned_abs() % 1000);
        let fraction = format!(".{part:03}");
        write!(out, "{sign}{whole}{}\"", fraction.trim_end_matches('0').trim_end_matches('.'))
    }
}

#[inline]
pub(crate) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether the text starts with a number past the limit.
#[inline]
pub(crate) fn too_large(text: &str) -> bool {
    if text.len() <= limits::NUMBER.most.ilog10() as usize {
        return false;
    }
    let text = text.trim_start_matches(['+', '-', '(']);
    let digits = &text[..text.bytes().take_while(u8::is_ascii_digit).count()];
    !digits.is_empty() && count(digits).is_none()
}

/// Reads an unsigned whole number within the limit.
#[inline]
pub fn count(text: &str) -> Option<i32> {
    let digit = |number: i32, byte: u8| {
        let number = number * 10 + i32::from(byte.is_ascii_digit().then(|| byte - b'0')?);
        limits::NUMBER.check(number as usize).ok().map(|()| number)
    };
    text.bytes().try_fold(0, digit).filter(|_| !text.is_empty())
}

/// Reads a whole number with an optional sign.
pub fn signed(text: &str) -> Option<i32> {
    match text.strip_prefix('-') {
        Some(rest) => count(rest).map(|number| -number),
        None => count(text.strip_prefix('+').unwrap_or(text)),
    }
}

/// Reads a target number: `3+`, `5++` or a bare `3`.
pub fn target(text: &str) -> Option<i32> {
    count(text.trim_end_matches('+'))
}

/// Whether the text is one of the ways to write "none".
#[inline]
pub fn is_none(text: &str) -> bool {
    matches!(text, "-" | "--" | "none" | "no" | "n/a")
}

#[test]
fn lengths_are_read_exactly() {
    for (text, thousandths) in [("18", 18_000), ("18\"", 18_000), ("7.5in", 7_500), ("7½", 7_500)]
    {
        assert_eq!(Inches::parse(text), Some(Inches(thousandths)));
    }
    for text in ["", ".", "7.x", "1000001", "far", "--3"] {
        assert_eq!(Inches::parse(text), None, "{text}");
    }
    assert_eq!(Inches(24_001).rounded_up(), 25);
    assert_eq!(Inches(24_000).rounded_up(), 24);
    assert_eq!(Inches(7_250).to_string(), "7.25\"");
    assert_eq!(Inches(10_000).to_string(), "10\"");
}
