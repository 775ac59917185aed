//! Passports, and the IDs and permits of Hong Kong, Macau and Taiwan.

use super::idcard::is_real_date;

/// In turn: Hong Kong's ID, Macau's, Taiwan's, home return permits, passports and exit permits.
pub const PATTERN: &str = concat!(
    r"[A-Z]{1,2}[0-9]{6}\([0-9A]\)|[157][0-9]{6}\([0-9]\)|[HM][0-9]{10}|[A-Z][1289][0-9]{8}",
    r"|[CEGHMW][0-9]{8}|(?:[CE][A-HJ-NP-Z]|[DSP]E)[0-9]{7}",
);

/// Whether a match of [`PATTERN`] is not rather some code that holds a date, or fails its check digit.
pub fn is_likely(number: &[u8]) -> bool {
    match number {
        [letter, digits @ ..] if digits.len() == 9 && number[9] != b')' => {
            passes_taiwans_check(*letter, digits)
        }
        [_, digits @ ..] => !digits.first_chunk().is_some_and(|start: &[u8; 8]| {
            start.iter().all(u8::is_ascii_digit) && is_real_date(start)
        }),
        [] => false,
    }
}

fn passes_taiwans_check(letter: u8, digits: &[u8]) -> bool {
    /// The letters that stand for 10 to 35.
    const LETTERS: &[u8] = b"ABCDEFGHJKLMNPQRSTUVXYWZIO";
    let code = 10 + LETTERS.iter().position(|&known| known == letter).unwrap_or(0);
    let terms = digits.iter().zip([8, 7, 6, 5, 4, 3, 2, 1, 1]);
    let sum: usize = terms.map(|(digit, weight)| usize::from(digit % 16) * weight).sum();
    (code / 10 + code % 10 * 9 + sum).is_multiple_of(10)
}
