//! Refuses a misspelt rule for JSON, which would leave its member in clear.

use hivemask::json::{Unmatched, unmatched_rules};
use hivemask::lines::Format;
use hivemask::rules::projection::{Expr, Projection};
use hivemask::rules::tree::Constants;

use super::input::Input;
use super::reading::Reading;
use crate::failure::{Exit, Failure, Result};

type Documents = Vec<Vec<u8>>;

/// Looks at the first lines, or at fewer once every rule has matched.
pub fn check(projection: &Projection, reading: &Reading, input: &mut Input) -> Result<()> {
    let all_match = |chunk: &[u8]| {
        find(projection, |column| Ok(fields(reading, chunk, column)))
            .map_or(true, |it| it.is_empty())
    };
    let chunk = input.first_lines(reading, all_match)?;
    check_documents(projection, |column| Ok(fields(reading, chunk, column)))
}

/// `first` gives the first values of one of the source's columns.
pub fn check_documents(
    projection: &Projection,
    first: impl Fn(usize) -> Result<Documents>,
) -> Result<()> {
    match find(projection, first)?.iter().find(|unmatched| unmatched.near.is_some()) {
        None => Ok(()),
        Some(unmatched) => Err(Failure::new(
            Exit::Refused,
            format!("in the first lines {unmatched}; mend the rule, or pass --allow-unmatched"),
        )),
    }
}

fn find(
    projection: &Projection,
    first: impl Fn(usize) -> Result<Documents>,
) -> Result<Vec<Unmatched>> {
    let mut unmatched = Vec::new();
    for expr in projection.columns.iter().flat_map(|column| column.expr.all()) {
        let Expr::Apply { link, .. } = expr else { continue };
        let Constants::Rules(rules) = &link.constants else { continue };
        let documents = first(expr.origin().column())?;
        unmatched.extend(unmatched_rules(rules, documents.iter().map(Vec::as_slice))?);
    }
    Ok(unmatched)
}

fn fields(reading: &Reading, chunk: &[u8], column: usize) -> Documents {
    let lines = reading.lines(chunk).filter(|line| line.misfit.is_none());
    Vec::from_iter(lines.filter_map(|line| match reading.layout.format {
        Format::Delimited => {
            let fields = reading.layout.split(&chunk[line.range()])?;
            fields.into_iter().nth(column).map(String::into_bytes)
        }
        _ => Some(chunk[line.range()].to_vec()),
    }))
}
