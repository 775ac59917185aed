//! Bank card numbers.

use std::ops::{Range, RangeInclusive};

use super::number::{LAST_DIGITS, MAX_DIGITS, Number};

pub const DIGITS: RangeInclusive<usize> = 13..=MAX_DIGITS;

/// The number, if the value has as many digits as a card's, and only separators besides.
#[inline]
pub fn read(value: &[u8]) -> Option<Number> {
    Number::read(value).filter(|number| {
        !number.has_x && !number.has_plus && DIGITS.contains(&number.digits().len())
    })
}

/// Which of `count` digits tell one holder from another: those after the issuer's six.
#[inline(always)]
pub fn personal_digits(count: usize) -> Range<usize> {
    6..count - LAST_DIGITS
}

/// Whether these ASCII digits have an issuer's prefix, that issuer's length and Luhn's check digit.
/// The last may be an ID's `X`, which no card has.
#[inline]
pub fn is_issued(digits: &[u8]) -> bool {
    let Some(prefix) = digits.first_chunk::<6>() else { return false };
    let prefix = prefix.iter().fold(0, |number, digit| number * 10 + u32::from(digit % 16));
    let length = digits.len();
    let has_length = match prefix / 100 {
        // UnionPay, Discover, and the ranges that mainland banks used before UnionPay's.
        6000..=6099 | 6200..=6299 | 6440..=6599 | 8100..=8171 | 9400 | 9551..=9559 => {
            (16..=19).contains(&length)
        }
        // Visa. Mainland debit cards in this range have 19 digits.
        4000..=4999 => matches!(length, 13 | 16 | 19),
        // Mastercard, less what `starts_like_a_year`, and JCB.
        2221..=2299 | 2720 | 5100..=5599 | 3528..=3589 => length == 16,
        // American Express.
        3400..=3499 | 3700..=3799 => length == 15,
        // Diners Club.
        3000..=3059 | 3600..=3699 | 3800..=3999 => length == 14,
        _ => false,
    };
    (has_length || is_a_banks_own(prefix, length))
        && digits.last().is_some_and(u8::is_ascii_digit)
        && passes_luhn(digits)
}

/// The prefixes and lengths that single mainland banks have used outside the schemes' rules.
#[inline]
fn is_a_banks_own(prefix: u32, length: usize) -> bool {
    match prefix {
        103000..=103999 | 911100..=911199 => length == 19,
        303000..=303999 | 843000..=843999 | 870000..=870599 | 888000..=888999 => length == 16,
        377677
        | 405512
        | 438588
        | 438589
        | 504923
        | 545324
        | 549103
        | 553242
        | 554403
        | 566666
        | 589970
        | 628290..=628299
        | 664055
        | 666014
        | 683970
        | 685800
        | 688659
        | 690755
        | 694301
        | 900000..=900309
        | 905920..=905929
        | 909810
        | 920000
        | 921000
        | 955550..=955559
        | 966666
        | 968280..=968289
        | 968807..=968809
        | 984301
        | 984303
        | 985262
        | 989600..=989699
        | 990027
        | 990871
        | 998800..=998802
        | 999999 => (15..=19).contains(&length),
        _ => false,
    }
}

/// Whether these digits could be a Mastercard's, but start as the order numbers of 2023 to 2027 do,
/// one in ten of which passes Luhn's check.
#[inline]
pub fn starts_like_a_year(digits: &[u8]) -> bool {
    matches!(digits, [b'2', b'3'..=b'6', ..] | [b'2', b'7', b'0' | b'1', ..])
        && digits.len() == 16
        && passes_luhn(digits)
}

#[inline]
pub fn passes_luhn(digits: &[u8]) -> bool {
    luhn_sum(digits, 0).is_multiple_of(10)
}

/// The digit with which these ASCII digits pass Luhn's check.
#[inline]
pub fn check_digit(digits: &[u8]) -> u8 {
    b'0' + (luhn_sum(digits, 1) * 9 % 10) as u8
}

/// The last digit stands at `last_place`, counted back from the check digit.
#[inline(always)]
fn luhn_sum(digits: &[u8], last_place: usize) -> u32 {
    const WORTH: [[u8; 16]; 2] = [
        [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 0, 0, 0, 0, 0],
        [0, 2, 4, 6, 8, 1, 3, 5, 7, 9, 0, 0, 0, 0, 0, 0],
    ];
    let places = (last_place..).zip(digits.iter().rev());
    let terms = places.map(|(place, digit)| u32::from(WORTH[place % 2][usize::from(digit % 16)]));
    terms.sum()
}
