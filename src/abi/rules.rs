//! Rules over a table's batches, with the refusals that `filter` has.

use arrow_array::{ArrayRef, StructArray};
use arrow_schema::Fields;
use hivemask::arrow::{Floats, TableMasker};
use hivemask::engine::{Losses, Site};
use hivemask::json::Watch;
use hivemask::rules::tree::Rule;
use hivemask::{Error, Result};

pub struct Allowed {
    pub unmatched: bool,
    pub lost_values: bool,
}

pub struct CheckedRules {
    masker: TableMasker,
    allowed: Allowed,
    losses: Losses,
}

impl CheckedRules {
    pub fn new(
        columns: &Fields,
        rules: &[Rule],
        floats: Floats,
        allowed: Allowed,
        site: &Site<'_>,
    ) -> Result<Self> {
        let losses = Losses::default();
        let masker = TableMasker::new(columns, rules, floats, site, &mut Watch::counting(&losses))?;
        Ok(Self { masker, allowed, losses })
    }

    pub fn evaluate(&mut self, columns: &[ArrayRef]) -> Result<StructArray> {
        if !self.allowed.unmatched && columns.iter().any(|column| !column.is_empty()) {
            if let Some(misspelt) = self.masker.misspelt_rule(columns)? {
                let advice = "mend the rule, or allow unmatched rules";
                return Err(Error::call(format!("in the first rows {misspelt}; {advice}")));
            }
            self.allowed.unmatched = true;
        }
        let made = self.masker.evaluate(columns)?;
        match self.losses.all().iter().find(|(_, lost)| lost.is_grave()) {
            Some((name, lost)) if !self.allowed.lost_values => Err(Error::input(format!(
                "{name:?}: {lost}; change the rule, or allow lost values"
            ))),
            _ => Ok(made),
        }
    }
}
