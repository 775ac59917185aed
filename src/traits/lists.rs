//! The format of the word lists: `[section]` lines, each followed by its terms.

/// Every term with its section's name, in order.
pub fn terms(list: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let words = list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
    let mut section = "";
    words.filter_map(move |word| match word.strip_prefix('[') {
        Some(heading) => {
            section = heading.trim_end_matches(']');
            None
        }
        None => Some((section, word)),
    })
}
