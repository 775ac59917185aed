//! Full-width forms (U+FF01 to U+FF5E) and their ASCII twins.

const TWIN_DISTANCE: u32 = 0xFEE0;

#[inline]
pub fn fold_char(character: char) -> char {
    match character {
        '\u{FF01}'..='\u{FF5E}' => char::from((character as u32 - TWIN_DISTANCE) as u8),
        _ => character,
    }
}

/// The value with its full-width forms in ASCII, in `spare` if it has any. Other bytes stay as
/// they are, UTF-8 or not.
#[inline]
pub fn fold<'a>(value: &'a [u8], spare: &'a mut Vec<u8>) -> &'a [u8] {
    // Every full-width form starts with this byte.
    if value.is_ascii() || !value.contains(&0xEF) {
        return value;
    }
    spare.clear();
    for chunk in value.utf8_chunks() {
        for character in chunk.valid().chars() {
            spare.extend_from_slice(fold_char(character).encode_utf8(&mut [0; 4]).as_bytes());
        }
        spare.extend_from_slice(chunk.invalid());
    }
    spare
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folds_the_full_width_range_and_nothing_else() {
        let typed = ["！１ｘ～\u{FF00}\u{FF5F}张".as_bytes(), b"\xEF\xBC"].concat();
        let folded = ["!1x~\u{FF00}\u{FF5F}张".as_bytes(), b"\xEF\xBC"].concat();
        assert_eq!(fold(&typed, &mut Vec::new()), folded);
    }
}
