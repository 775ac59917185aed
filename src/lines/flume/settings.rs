//! The interceptor's keys in an agent file. See `docs/flume.md`.

use std::collections::BTreeSet;

use super::keys::{Keys, about, number};
use super::legacy::{INDEX_KEYS, SEPARATOR, indexed_rules, literal_separator};
use crate::engine::DEFAULT_HOME;
use crate::lines::codec::fields_needed;
use crate::lines::layout::{Format, Layout};
use crate::rules::projection::{Expr, Projection, project};
use crate::rules::schema::Schema;
use crate::rules::tree::canonical;
use crate::shape::Kinds;
use crate::{Error, Result};

const FIELD_COUNT: &str = "field_count";
pub const RULES: &str = "rules";
const FORMAT: &str = "format";
const KINDS: &str = "kinds";
pub const HOME: &str = "home";
const ON_ERROR: &str = "on_error";
const MAX_LINE_LENGTH: &str = "max_line_length";

const FIELD_KEYS: [&str; 2] = [SEPARATOR, FIELD_COUNT];
/// Flume passes its own `type` along.
const OTHER_KEYS: [&str; 7] = [RULES, FORMAT, KINDS, HOME, ON_ERROR, MAX_LINE_LENGTH, "type"];

/// The default of the spooling directory source's `deserializer.maxLineLength`.
const SPOOLDIR_LINE_LENGTH: usize = 2048;

pub struct Settings {
    pub projection: Projection,
    pub layout: Layout,
    pub home: String,
    pub drops: bool,
    /// The length at which the source splits lines, or 0.
    pub max_line_length: usize,
}

impl Settings {
    pub fn read(settings: &[(String, String)]) -> Result<Self> {
        let keys = Keys::new(settings, &[&INDEX_KEYS[..], &FIELD_KEYS, &OTHER_KEYS].concat())?;
        let format = keys.get(FORMAT, str::parse)?.unwrap_or(Format::Delimited);
        if format != Format::Delimited {
            keys.refuse(
                &[&INDEX_KEYS[..], &FIELD_KEYS].concat(),
                "is for the delimited format only",
            )?;
        }
        if format != Format::Text {
            keys.refuse(
                &[KINDS],
                "is for the text format only; a rule names its own, as in mask_text('phone,email')",
            )?;
        }
        let rules = match (format, keys.text(RULES)) {
            (Format::Delimited, None) => indexed_rules(&keys)?,
            (_, text) => {
                keys.refuse(&INDEX_KEYS, "cannot stand beside rules, which take its place")?;
                format.rules(text, keys.get(KINDS, str::parse)?).map_err(about(RULES))?
            }
        };
        let projection = project(Schema::Indexes, &rules).map_err(about(RULES))?;
        let stated = keys.get(FIELD_COUNT, |text| field_count(text, &projection))?;
        let separator = keys.get(SEPARATOR, literal_separator)?;
        let drops = keys.get(ON_ERROR, |text| match text.to_ascii_lowercase().as_str() {
            "star" => Ok(false),
            "drop" => Ok(true),
            _ => Err(Error::call("it must be star or drop")),
        })?;
        let max_line_length = keys.get(MAX_LINE_LENGTH, number)?;
        if stated.is_none() && shifting_shows(&projection) {
            return Err(Error::call(format!(
                "the setting {FIELD_COUNT} is needed: a separator inside a masked or left-out \
                 field would shift the rest of that field into the output. Set it to the number \
                 of fields in a line, or to any if those fields never hold the separator"
            )));
        }
        let fields = stated.flatten();
        Ok(Self {
            projection,
            layout: Layout { fields, ..Layout::new(format, separator.as_deref().unwrap_or(" ")) },
            home: keys.text(HOME).unwrap_or(DEFAULT_HOME).into(),
            drops: drops.unwrap_or(false),
            max_line_length: max_line_length.unwrap_or(SPOOLDIR_LINE_LENGTH),
        })
    }

    /// What will happen to each field, for the log.
    pub fn describe(&self) -> String {
        let Layout { format, separator, fields, .. } = &self.layout;
        let rules = Vec::from_iter(self.projection.columns.iter().flat_map(|column| &column.rules));
        let masking = match format {
            Format::Text => {
                let kinds = rules[0].links()[0].options().first().cloned();
                let kinds = kinds.unwrap_or_else(|| Kinds::DEFAULT.to_string());
                format!("each line goes through mask_text, for {kinds}")
            }
            Format::Json => {
                let rules = &rules[0].links()[0].options()[0];
                format!(
                    "each line is JSON, masked by {rules}; without *=drop, other members are kept"
                )
            }
            Format::Delimited => {
                let count = fields.map_or_else(
                    || format!("at least {}", fields_needed(&self.projection)),
                    |count| format!("exactly {count}"),
                );
                let rules = canonical(&rules);
                format!(
                    "each line has {count} fields, separated by {separator:?}; the output is \
                     {rules}, in that order; other fields are left out"
                )
            }
        };
        let fate =
            if self.drops { "dropped" } else { "starred and gets the header hivemask.error" };
        format!("{masking}. A line that does not fit is {fate}.")
    }
}

/// `None` for any number.
fn field_count(text: &str, projection: &Projection) -> Result<Option<usize>> {
    if text.trim().eq_ignore_ascii_case("any") {
        return Ok(None);
    }
    let count = number(text)?;
    if count < fields_needed(projection) {
        return Err(Error::call(
            "it is too small for the fields that are kept, which count from 0",
        ));
    }
    Ok(Some(count))
}

/// Whether a separator in a masked or left-out field would move the rest of it into a field that
/// the output is made from.
fn shifting_shows(projection: &Projection) -> bool {
    let clear = projection.columns.iter().filter(|column| matches!(column.expr, Expr::Source(_)));
    let clear = BTreeSet::from_iter(clear.map(|column| column.expr.origin().column()));
    (0..fields_needed(projection) - 1).any(|field| !clear.contains(&field))
}
