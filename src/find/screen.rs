//! Rules out, in one pass and with no copy, a text that holds no number and no email.

use fearless_simd::Simd;

use crate::simd::bits::runs;
use crate::simd::lanes::{WIDEST, WideLanes};

/// How far one vector lies after the last, so that each clue is whole in one of them.
pub const STRIDE: usize = WIDEST - 12;

/// Where in a vector there is something to look into.
#[derive(Clone, Copy, Default)]
pub struct Clues {
    pub escapes: u64,
    pub at_signs: u64,
    pub numbers: u64,
    pub numerals: u64,
}

/// The clues of all a text's vectors, on top of each other.
#[inline(always)]
pub fn clues<S: Simd>(simd: S, text: &[u8], wants_numerals: bool) -> Clues {
    let Some(last) = text.last_chunk::<WIDEST>() else {
        let mut padded = [0; WIDEST];
        padded[..text.len()].copy_from_slice(text);
        return Clues::default().and(WideLanes::full(simd, &padded), wants_numerals);
    };
    let (mut clues, mut rest) = (Clues::default(), text);
    while rest.len() > WIDEST {
        clues = clues.and(WideLanes::full(simd, rest), wants_numerals);
        rest = &rest[STRIDE..];
    }
    clues.and(WideLanes::full(simd, last), wants_numerals)
}

impl Clues {
    #[inline(always)]
    fn and<S: Simd>(self, lanes: WideLanes<S>, wants_numerals: bool) -> Self {
        // `０` to `９` are EF BC 90 to 99, and `＠` is EF BC A0.
        let wide = lanes.equal(0xEF) << 2;
        Self {
            // URLs are full of `&`, so an entity is told by its end.
            escapes: self.escapes
                | lanes.within(b'#'..=b'%')
                | lanes.equal(b'\\')
                | lanes.equal(b';'),
            at_signs: self.at_signs | lanes.equal(b'@') | wide & lanes.equal(0xA0),
            numbers: self.numbers | numbers(lanes) | wide & lanes.within(0x90..=0x99),
            numerals: if wants_numerals { self.numerals | numerals(lanes) } else { 0 },
        }
    }
}

/// Where a number in ASCII digits may start, or have a gap that is not ASCII.
#[inline(always)]
pub fn numbers<S: Simd>(lanes: WideLanes<S>) -> u64 {
    let (digits, chinese, wide) = (lanes.digits(), lanes.within(0xE4..=0xEC), lanes.equal(0xEF));
    // `＋` is EF BC 8B.
    let pluses = lanes.equal(b'+') | wide << 2 & lanes.equal(0x8B);
    first_groups(digits) & !(chinese >> 3 | chinese >> 4)
        | digits & pluses << 1
        | digits << 1 & (lanes.within(0xC2..=0xE3) | wide)
}

/// Three digits with three more soon after them, as every number starts and no date does.
///
/// ```text
///                   134 2828   2024-05-22
/// threes            1...11..   11........
/// threes >> 3..=8   111.....   ..........
/// ```
#[inline(always)]
pub fn first_groups(digits: u64) -> u64 {
    let threes = runs(digits, 3);
    let soon = threes >> 3 | threes >> 4 | threes >> 5;
    threes & (soon | soon >> 3)
}

/// Where a mobile number in Chinese numerals may start. The everyday numerals are told by their
/// second bytes: B8 to BA, 85 or 9B.
#[inline(always)]
fn numerals<S: Simd>(lanes: WideLanes<S>) -> u64 {
    let (common, b9, x80) = (lanes.within(0xB8..=0xBA), lanes.equal(0xB9), lanes.equal(0x80));
    let seconds = common | lanes.equal(0x85) | lanes.equal(0x9B);
    // `一` is E4 B8 80, `幺` E5 B9 BA, `〇` E3 80 87 and `壹` E5 A3 B9.
    let ones = common & x80 >> 1 | b9 & common >> 1;
    ones & seconds >> 3 & (seconds | x80) >> 6 | lanes.equal(0xA3) & b9 >> 1
}
