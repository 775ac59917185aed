//! Refuses a misspelt rule for JSON, which would leave its member in clear.

use hivemask::json::{Unmatched, unmatched_in};
use hivemask::lines::Format;
use hivemask::rules::projection::Projection;

use super::input::Input;
use super::reading::Reading;
use crate::failure::{Exit, Failure, Result};

type Documents = Vec<Vec<u8>>;

/// Looks at the first lines, or at fewer once every rule has matched.
pub fn check(projection: &Projection, reading: &Reading, input: &mut Input) -> Result<()> {
    let all_match = |chunk: &[u8]| {
        unmatched_in(projection, |at| Ok::<_, Failure>(fields(reading, chunk, at.column())))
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
    let unmatched = unmatched_in(projection, |place| first(place.column()))?;
    refuse(unmatched.into_iter().find(|unmatched| unmatched.near.is_some()))
}

pub fn refuse(misspelt: Option<Unmatched>) -> Result<()> {
    match misspelt {
        None => Ok(()),
        Some(unmatched) => Err(Failure::new(
            Exit::Refused,
            format!("in the first lines {unmatched}; mend the rule, or pass --allow-unmatched"),
        )),
    }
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
