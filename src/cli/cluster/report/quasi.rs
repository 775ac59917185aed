//! `--quasi`: the columns of a table that an outsider could know.

use std::str::FromStr;

use hivemask::rules::projection::Expr;
use hivemask::rules::schema::Step;
use hivemask::rules::tree::{Action, Rule};

use crate::cluster::hive::{Column, HiveType, SelectList, sql};
use crate::failure::{Exit, Failure, Result};

/// The query's work grows with the square of this.
const MAX_COLUMNS: usize = 32;

#[derive(Clone)]
pub struct Quasi {
    /// With or without its database.
    pub table: String,
    names: Vec<String>,
}

/// A column, or a field of a struct, that holds one value in each row.
#[derive(Debug, PartialEq, Eq)]
pub struct Attribute {
    pub name: String,
    pub sql: String,
}

impl FromStr for Quasi {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let (table, names) = text.split_once(':').unwrap_or((text, ""));
        let names = Vec::from_iter(names.split(',').map(|name| name.trim().to_owned()));
        if names.iter().any(String::is_empty) {
            return Err("write it as TABLE:COLUMNS, such as customers:birthday,sex,city".into());
        }
        if names.len() > MAX_COLUMNS {
            return Err(format!("name at most {MAX_COLUMNS} columns"));
        }
        Ok(Self { table: table.to_owned(), names })
    }
}

impl Quasi {
    pub fn attributes(&self, columns: &[&Column]) -> Result<Vec<Attribute>> {
        let mut attributes = Vec::new();
        for name in &self.names {
            let attribute = find(name, columns)?;
            if attributes.contains(&attribute) {
                return Err(Failure::new(Exit::Usage, format!("{name:?} is named twice")));
            }
            attributes.push(attribute);
        }
        Ok(attributes)
    }
}

/// Finds a name just as a rule would.
fn find(name: &str, columns: &[&Column]) -> Result<Attribute> {
    let keep = Rule::new(name, Action::Keep { reason: None });
    let list = SelectList::new(columns.iter().copied(), &[keep])?;
    let parts = list.columns.iter().flat_map(|selected| selected.output.expr.all());
    let place = parts.filter(|part| matches!(part, Expr::Source(_))).map(Expr::origin).next();
    let attribute = place.and_then(|place| {
        let column = HiveType::read(&columns[place.column()].data_type);
        let is_one_value =
            matches!(column.at(&place.steps[1..]), HiveType::Whole(name) if !name.contains('<'));
        let field = |step: &Step| match step {
            Step::Field { name, .. } => Some(sql::identifier(name)),
            Step::Each | Step::Key => None,
        };
        let path: Vec<_> = place.steps.iter().map(field).collect::<Option<_>>()?;
        is_one_value.then(|| Attribute { name: place.to_string(), sql: path.join(".") })
    });
    attribute.ok_or_else(|| {
        let problem =
            format!("{name:?} holds more than one value: name a plain column or a struct's field");
        Failure::new(Exit::Usage, problem)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> std::result::Result<Vec<String>, String> {
        let columns = [("sex", "char(1)"), ("a`b", "float"), ("home", "struct<城 市:string>")]
            .into_iter()
            .chain([("tags", "array<int>")])
            .map(|(name, of)| Column {
                name: name.into(),
                data_type: of.into(),
                comment: "".into(),
            });
        let columns = Vec::from_iter(columns);
        let attributes = text.parse::<Quasi>()?.attributes(&Vec::from_iter(&columns));
        Ok(attributes.map_err(|it| it.message)?.into_iter().map(|it| it.sql).collect())
    }

    #[test]
    fn columns_and_fields_are_found_and_quoted() {
        assert_eq!(found("t: SEX,a`b ,home.城 市").unwrap(), ["`sex`", "`a``b`", "`home`.`城 市`"]);
    }

    #[test]
    fn what_cannot_be_grouped_by_is_refused() {
        for (text, expected) in [
            ("t", "TABLE:COLUMNS"),
            ("t:sex,", "TABLE:COLUMNS"),
            (&format!("t:{}sex", "sex,".repeat(MAX_COLUMNS)), "at most 32"),
            ("t:sx", "the nearest is \"sex\""),
            ("t:sex,Sex", "named twice"),
            ("t:home", "more than one value"),
            ("t:tags", "more than one value"),
            ("t:tags[*]", "more than one value"),
        ] {
            let message = found(text).unwrap_err();
            assert!(message.contains(expected), "{text}: {message}");
        }
    }
}
