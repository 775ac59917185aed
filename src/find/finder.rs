//! Searches one text after another.

use fearless_simd::{Level, Simd, dispatch};

use super::found::{Finds, Found};
use super::narrow::Narrow;
use super::screen::{self, Clues};
use super::unescaped::Unescaped;
use super::{email, labelled, mentions, patterns, sweep};
use crate::prose::Reader;
use crate::shape::{Kind, Kinds};
use crate::simd::lanes::WIDEST;

/// Buffers that a text longer than this has grown are given back.
const KEPT_BYTES: usize = 16 << 20;
const NUMBERS: Kinds = Kinds::of(&[Kind::Phone, Kind::IdCard, Kind::BankCard]);

/// A search for some kinds, with its buffers.
pub struct Finder {
    level: Level,
    kinds: Kinds,
    /// Those that it also finds in [`super::loose`] forms and in numerals.
    loose_kinds: Kinds,
    /// Whether it looks for more than numbers and emails.
    is_wide: bool,
    unescaped: Unescaped,
    text: Narrow,
    reader: Reader,
    found: Vec<Found>,
}

impl Finder {
    pub fn of(kinds: Kinds) -> Self {
        Self::new(crate::simd::level(), kinds)
    }

    pub fn new(level: Level, kinds: Kinds) -> Self {
        let is_wide = kinds.iter().any(|kind| !Kinds::BASIC.has(kind));
        let (unescaped, text, reader, found) = Default::default();
        Self { level, kinds, loose_kinds: kinds, is_wide, unescaped, text, reader, found }
    }

    /// Leaves landlines, foreign numbers and numerals alone.
    pub fn of_phones_only_mobiles(self) -> Self {
        Self { loose_kinds: self.kinds.without(Kind::Phone), ..self }
    }

    /// Shows `read` all that is found in the text.
    #[inline(always)]
    pub fn find<T>(&mut self, text: &[u8], read: impl FnOnce(Finds<'_>) -> T) -> T {
        let is_final = self.fill(text);
        let escapes = &self.unescaped.pieces;
        let spelt = if escapes.is_empty() { text } else { &self.unescaped.bytes };
        let result = read(Finds { all: &self.found, spelt, is_final, escapes });
        if text.len() > KEPT_BYTES {
            (self.unescaped, self.text, self.reader, self.found) = Default::default();
        }
        result
    }

    /// Says whether the finds are final.
    #[inline]
    fn fill(&mut self, text: &[u8]) -> bool {
        self.found.clear();
        self.unescaped.pieces.clear();
        dispatch!(self.level, simd => {
            let wants_numerals = self.loose_kinds.has(Kind::Phone);
            let mut clues = screen::clues(simd, text, wants_numerals);
            if clues.escapes != 0 {
                self.unescaped.read(text);
                if !self.unescaped.pieces.is_empty() {
                    clues = screen::clues(simd, &self.unescaped.bytes, wants_numerals);
                }
            }
            (clues.at_signs | clues.numbers | clues.numerals == 0 && !self.is_wide)
                || self.search(simd, text, clues)
        })
    }

    #[inline(always)]
    fn search<S: Simd>(&mut self, simd: S, typed: &[u8], clues: Clues) -> bool {
        let (kinds, found, escapes) = (self.kinds, &mut self.found, &self.unescaped.pieces);
        self.text.copy(simd, if escapes.is_empty() { typed } else { &self.unescaped.bytes });
        let (padded, narrowed) = (&mut self.text.padded[..], &self.text.pieces);
        let length = padded.len() - WIDEST;
        let as_typed = |stretch| &typed[escapes.as_typed(&narrowed.as_typed(&stretch))];
        // Numbers and plain emails are starred in the copy as they will be in the mask, and all that
        // follows reads that. Any other find may change what its neighbours are taken for.
        let mut is_final = escapes.is_empty();
        // Emails go first, because one wins over a number inside it.
        if clues.at_signs != 0 && kinds.has(Kind::Email) {
            is_final &= email::take_all(&mut padded[..length], &as_typed, found);
        }
        if clues.numbers != 0 && kinds.has_any(NUMBERS) {
            sweep::take_numbers(simd, padded, length, [kinds, self.loose_kinds], found);
        }
        let (text, taken) = (&padded[..length], found.len());
        if clues.numerals != 0 {
            patterns::find_numerals(text, found);
        }
        if self.is_wide {
            let signs = patterns::Signs::read(simd, padded, length);
            patterns::find_all(text, signs, kinds, found);
            if signs.may_have_value() {
                labelled::find_all(text, &as_typed, kinds, found);
            }
            if kinds.has_any(mentions::KINDS) {
                mentions::find_all(&mut self.reader, text, kinds, found);
            }
        }
        is_final &= found.len() == taken;
        if found.len() > 1 {
            found.sort_by_key(|found| found.personal.start);
        }
        if !narrowed.is_empty() {
            for found in found.iter_mut() {
                found.place = narrowed.as_typed(&found.place);
                found.personal = narrowed.as_typed(&found.personal);
            }
        }
        is_final || found.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{JUMBLE, levels};

    #[test]
    fn finds_come_in_order_with_their_places_as_typed() {
        let text = "（１３４ 2828 2152）或 zs%EF%BC%A0mail.qq.com.";
        let finds = Finder::of(Kinds::BASIC).find(text.as_bytes(), |finds| {
            let typed = |stretch| &text[finds.as_typed(stretch)];
            let read =
                finds.all.iter().map(|one| (one.kind, typed(&one.place), typed(&one.personal)));
            Vec::from_iter(read)
        });
        assert_eq!(
            finds,
            [
                (Kind::Phone, "１３４ 2828 2152", "2828 "),
                (Kind::Email, "zs%EF%BC%A0mail.qq.com", "s")
            ]
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(1000))]

        #[test]
        fn the_screen_passes_every_text_with_something_to_find(
            (before, after) in (0..200usize, 0..70usize),
            near in "[a-f 张]{0,120}",
            text in prop_oneof![
                JUMBLE,
                "1[3-9][0-9][ \u{3000}\u{2011}－-]{0,3}[0-9]{4}[ \u{A0}-]{0,3}[0-9]{3}[2２]",
                "电话([0-9]\u{200B}?){8}|[+＋]33 1( [0-9]{2}){4}",
                "[一幺][三四五六七八九][〇零一二三四五六七八九幺两]{9}|壹叁肆贰捌贰捌贰壹伍贰",
                "zs＠qq\\.com",
            ],
        ) {
            let text = ["z".repeat(before), near, text, "z".repeat(after)].concat().into_bytes();
            let all = Clues { escapes: 0, at_signs: 1, numbers: 1, numerals: 1 };
            for level in levels() {
                let mut unscreened = Finder::new(level, Kinds::BASIC);
                dispatch!(level, simd => unscreened.search(simd, &text, all));
                let screened = Finder::new(level, Kinds::BASIC).find(&text, |finds| finds.all.to_vec());
                prop_assert_eq!(screened, unscreened.found);
            }
        }
    }
}
