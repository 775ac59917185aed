//! Rules over a table's arrays, nested ones too.

use std::sync::Arc;

use arrow_array::{Array, ArrayRef, StructArray};
use arrow_schema::Fields;

use super::feed::{feed, once_each, plain_type};
use super::nested::{Entries, Scope, structs};
use super::read::{Floats, Reader};
use super::spell::texts_at;
use super::types::source_fields;
use super::write::Writer;
use crate::engine::{Function, Site, Type};
use crate::json::{self, Unmatched, Watch};
use crate::records::{Bind, Masker};
use crate::rules::projection::{Expr, Projection, project};
use crate::rules::schema::{Place, Schema, Step};
use crate::rules::tree::{Link, Rule};
use crate::{Error, Result};

const FIRST_ROWS: usize = 200;

pub struct TableMasker {
    projection: Projection,
    /// In the order in which [`make`] meets them.
    chains: Vec<Chain>,
}

/// The functions that make one value.
struct Chain {
    masker: Masker,
    sources: Vec<Place>,
    readers: Vec<Reader>,
    result: Type,
}

impl TableMasker {
    pub fn new(
        columns: &Fields,
        rules: &[Rule],
        floats: Floats,
        site: &Site<'_>,
        watch: &mut Watch,
    ) -> Result<Self> {
        let projection = project(Schema::Table(&source_fields(columns)), rules)?;
        let mut chains = Vec::new();
        for column in &projection.columns {
            watch.turn_to(&column.name);
            let bind = &mut |link: &Link, types: &[Type]| json::bind(link, types, site, watch);
            add_chains(&column.expr, floats, bind, &mut chains)
                .map_err(|error| column.rules[0].explain(error))?;
        }
        Ok(Self { projection, chains })
    }

    /// A rule for JSON that matches nothing in the first rows, where a member has a near name.
    pub fn misspelt_rule(&self, columns: &[ArrayRef]) -> Result<Option<Unmatched>> {
        let first = Vec::from_iter(columns.iter().map(|it| it.slice(0, it.len().min(FIRST_ROWS))));
        let unmatched = json::unmatched_in(&self.projection, |place| {
            let texts = texts_at(&first, place)?.into_iter().flatten();
            Ok::<_, Error>(texts.map(String::into_bytes).collect())
        })?;
        Ok(unmatched.into_iter().find(|it| it.near.is_some()))
    }

    /// Takes an array for each of the columns that it was made for, all as long. One that no rule
    /// reads may be of any type.
    pub fn evaluate(&mut self, columns: &[ArrayRef]) -> Result<StructArray> {
        let (scope, chains) = (Scope::Rows(columns), &mut self.chains.iter_mut());
        let made = self.projection.columns.iter().map(|column| {
            let array = make(&column.expr, &scope, chains)
                .map_err(|error| column.rules[0].explain(error))?;
            Ok((&*column.name, array))
        });
        Ok(structs(made.collect::<Result<Vec<_>>>()?, None))
    }
}

fn add_chains(
    expr: &Expr,
    floats: Floats,
    bind: &mut Bind<'_>,
    chains: &mut Vec<Chain>,
) -> Result<()> {
    let Expr::Apply { result, .. } = *expr else {
        return expr
            .parts()
            .into_iter()
            .try_for_each(|part| add_chains(part, floats, bind, chains));
    };
    let (sources, readers): (Vec<_>, Vec<Reader>) = sources(expr, floats, &[]).into_iter().unzip();
    let masker =
        Masker::over_batches(expr, &Vec::from_iter(readers.iter().map(|it| it.kind)), bind)?;
    chains.push(Chain { masker, sources, readers, result });
    Ok(())
}

fn make(
    expr: &Expr,
    scope: &Scope<'_>,
    chains: &mut std::slice::IterMut<'_, Chain>,
) -> Result<ArrayRef> {
    Ok(match expr {
        Expr::Source(place) => scope.at(&place.steps)?,
        Expr::Apply { .. } => chains.next().expect("each was given a chain").evaluate(scope)?,
        Expr::Struct { of, fields } => {
            let made =
                fields.iter().map(|(name, field)| Ok((&**name, make(field, scope, chains)?)));
            Arc::new(structs(
                made.collect::<Result<Vec<_>>>()?,
                scope.at(&of.steps)?.nulls().cloned(),
            ))
        }
        Expr::Array { of, element } => {
            let entries = Entries::of(&scope.at(&of.steps)?)?;
            let elements =
                make(element, &Scope::Entries { outer: scope, of, entries: &entries }, chains)?;
            entries.into_list(elements)
        }
        Expr::Map { of, key, value } => {
            let entries = Entries::of(&scope.at(&of.steps)?)?;
            let inner = Scope::Entries { outer: scope, of, entries: &entries };
            let (keys, values) = (make(key, &inner, chains)?, make(value, &inner, chains)?);
            let is_kept = **key == Expr::Source(of.then(Step::Key));
            entries.into_map(keys, values, (!is_kept).then_some(of))?
        }
    })
}

/// What a chain reads, in the order in which the record masker takes it.
fn sources(
    expr: &Expr,
    floats: Floats,
    later: &[(&'static Function, usize)],
) -> Vec<(Place, Reader)> {
    let Expr::Apply { link, inputs, types, .. } = expr else { return Vec::new() };
    let of_input = |(index, (input, &kind)): (usize, (&Expr, &Type))| {
        let uses = [&[(link.function, index)], later].concat();
        match input {
            Expr::Source(place) => vec![(place.clone(), Reader::new(kind, floats, &uses))],
            _ => sources(input, floats, &uses),
        }
    };
    inputs.iter().zip(types).enumerate().flat_map(of_input).collect()
}

impl Chain {
    fn evaluate(&mut self, scope: &Scope<'_>) -> Result<ArrayRef> {
        let arrays =
            self.sources.iter().map(|place| scope.at(&place.steps)).collect::<Result<Vec<_>>>()?;
        once_each(&arrays, |arrays| {
            let mut writer = Writer::new(arrays[0].len());
            feed(arrays, &mut self.readers, |batches| {
                self.masker.evaluate_batches(batches).map(|column| writer.append(column))
            })?;
            writer.finish(self.result, plain_type(arrays[0].data_type()))
        })
    }
}
