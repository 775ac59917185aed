//! Matches the rules with a header, or says why the first line is none.

use hivemask::find::Classifier;
use hivemask::json::slips;
use hivemask::lines::Layout;
use hivemask::rules::projection::{Projection, project};
use hivemask::rules::schema::{Schema, index};
use hivemask::rules::tree::Rule;
use hivemask::traits::Label;

use super::hints::{self, TITLE_LINES};
use super::reading::Reading;
use super::tally::Tally;
use crate::failure::{Exit, Failure};

pub fn names(layout: &Layout, text: &[u8]) -> Option<Vec<String>> {
    Some(layout.split(text)?.iter().map(|name| name.trim().to_owned()).collect())
}

/// What the rules make of these names, if they are a header that has all the rules' columns.
pub fn projection(names: &[String], rules: &[Rule]) -> Option<Projection> {
    // A header is written out in clear, and rules that are all indexes fit a line of data too.
    let is_header = is_named(names, rules) || !looks_like_data(names);
    project(Schema::Header(names), rules).ok().filter(|_| is_header)
}

pub fn looks_like_data(names: &[String]) -> bool {
    let is_value = |name: &String| {
        let digits = name.chars().filter(|sign| sign.is_numeric()).count();
        digits > 4 || name.contains('@') || (digits > 0 && !name.contains(char::is_alphabetic))
    };
    // Some column names, such as 高度, could be people's, so one known label outweighs them.
    let has_label = || names.iter().any(|name| Label::read(name).is_some());
    let mut classifier = Classifier::default();
    names.iter().any(is_value)
        || (!has_label() && names.iter().any(|name| classifier.kind(name).is_some()))
}

/// Whether some rule can only mean a name.
pub fn is_named(names: &[String], rules: &[Rule]) -> bool {
    named(names, rules).next().is_some()
}

fn named<'a>(names: &[String], rules: &'a [Rule]) -> impl Iterator<Item = &'a str> {
    let columns = rules.iter().flat_map(Rule::columns);
    columns.filter(|column| index(column).is_none_or(|at| at >= names.len()))
}

/// Why the chunk's first line is not the header that the rules need.
pub fn explain(rules: &[Rule], reading: &Reading, chunk: &[u8], tally: &Tally) -> Failure {
    let layout = &reading.layout;
    let fits = |layout: &Layout, text| {
        names(layout, text).is_some_and(|names| projection(&names, rules).is_some())
    };
    let lines = reading.lines(chunk).take(TITLE_LINES as usize);
    let mut lines = lines.map(|line| (tally.number(chunk, &line), &chunk[line.range()]));
    let (number, first) = lines.next().unwrap_or_default();
    let names = names(layout, first).unwrap_or_default();

    if let Some(other) = hints::other_layouts(layout).find(|other| fits(other, first)) {
        return refusal("line", number, &hints::pass_separator(&other));
    }
    misfit("line", number, &names, rules, lines.find(|(_, text)| fits(layout, text)).map(|it| it.0))
}

/// The same for a line or a row that has these names. A `later` one may fit.
pub fn misfit(
    line: &str,
    number: u64,
    names: &[String],
    rules: &[Rule],
    later: Option<u64>,
) -> Failure {
    let cause = match (later, project(Schema::Header(names), rules), named(names, rules).next()) {
        (Some(header), ..) => {
            let above = header - 1;
            format!(
                "it seems to be a title, above a header on {line} {header}: pass --skip-lines {above}"
            )
        }
        // The error quotes the nearest name, which must not turn out to be someone's data.
        (_, Err(_), Some(column)) if !named(names, rules).any(|any| is_near(names, any)) => {
            let other = if line == "row" { "the sheet" } else { "the separator" };
            format!(
                "it has {} fields and no column {column:?}; check the rules, {other}, and that the \
                 file has a header",
                names.len()
            )
        }
        (_, Err(error), _) => return error.into(),
        (_, Ok(_), _) => "it looks like data, which would be written out in clear; leave out \
                          --header, or name a column in the rules"
            .into(),
    };
    refusal(line, number, &cause)
}

fn refusal(line: &str, number: u64, cause: &str) -> Failure {
    Failure::new(Exit::Input, format!("{line} {number} does not fit as the header: {cause}"))
}

/// Whether the column is one of the names, but for a slip of the finger.
fn is_near(names: &[String], column: &str) -> bool {
    index(column).is_none() && names.iter().any(|name| slips(column, name).is_some())
}
