//! The text of the values at one place of a table, as functions see it.

use arrow_array::ArrayRef;
use arrow_array::cast::AsArray;
use arrow_array::types::Float32Type;

use super::feed::feed;
use super::nested::{Entries, Scope};
use super::read::{Floats, Reader};
use super::types::value_type;
use crate::Result;
use crate::engine::{Column, Type};
use crate::rules::schema::{Place, Step};

/// Without the NULLs. `None` for a type that has no text.
pub fn texts_at(columns: &[ArrayRef], place: &Place) -> Result<Option<Vec<String>>> {
    let values = values_at(&Scope::Rows(columns), place, 0)?;
    if let Some(floats) = values.as_primitive_opt::<Float32Type>() {
        return Ok(Some(floats.iter().flatten().map(|it| format!("{it:?}")).collect()));
    }
    let Some(kind) = value_type(values.data_type()) else { return Ok(None) };
    let mut texts = Vec::new();
    feed(&[values], &mut [Reader::new(kind, Floats::AsInHive, &[])], |batches| {
        let (mut rows, mut spelt) =
            (Vec::from_iter(0..batches[0].rows() as u32), Column::default());
        batches[0].drop_nulls(&mut rows)?;
        batches[0].gather(&rows, Type::Text, &mut spelt)?;
        spelt.values().for_each_text(|text| texts.push(text.to_owned()));
        Ok(())
    })?;
    Ok(Some(texts))
}

/// The scope is that of the place's first `done` steps.
fn values_at(scope: &Scope<'_>, place: &Place, done: usize) -> Result<ArrayRef> {
    let entry = place.steps[done..].iter().position(|step| !matches!(step, Step::Field { .. }));
    let Some(depth) = entry.map(|at| done + at) else { return scope.at(&place.steps) };
    let of = &Place { steps: place.steps[..depth].to_vec() };
    let entries = &Entries::of(&scope.at(&of.steps)?)?;
    values_at(&Scope::Entries { outer: scope, of, entries }, place, depth + 1)
}
