//! What rules make of a table, as the columns of a SELECT list.

use std::collections::BTreeSet;

use hivemask::engine::Function;
use hivemask::functions::MASK_NESTED;
use hivemask::rules::projection::{Expr, LeftOut, OutputColumn, project};
use hivemask::rules::schema::{Field, Place, Schema, Step};
use hivemask::rules::sql::path;
use hivemask::rules::tree::{Constants, Rule, canonical};

use super::functions::Callable;
use super::sql;
use super::table::Column;
use super::types::HiveType;
use crate::failure::{Exit, Failure, Result};

pub struct SelectList {
    /// In the order of the rules.
    pub columns: Vec<Selected>,
    pub left_out: Vec<LeftOut>,
    /// The rules of the columns that are dropped whole.
    pub dropped: Vec<Rule>,
}

#[derive(Clone, Debug)]
pub struct Selected {
    /// As the target defines it.
    pub column: Column,
    pub output: OutputColumn,
}

/// One masked value of a column, as SQL, for queries that check what its rule does to the data.
pub struct Leaf<'a> {
    /// Such as `contact.phones[*]`.
    pub name: String,
    pub input: String,
    pub output: String,
    /// What must follow the source's name to give a row for each entry of the collections around
    /// the value. Empty if there are none.
    pub lateral_views: String,
    /// Each document that `mask_json` is given, and the rules for its members.
    pub documents: Vec<(String, &'a [Rule])>,
}

impl SelectList {
    pub fn new<'a>(source: impl IntoIterator<Item = &'a Column>, rules: &[Rule]) -> Result<Self> {
        let source = Vec::from_iter(source);
        let types = Vec::from_iter(source.iter().map(|column| HiveType::read(&column.data_type)));
        let field = |(column, of): (&&Column, &HiveType)| Field {
            name: column.name.clone(),
            shape: of.shape(),
        };
        let fields = Vec::from_iter(source.iter().zip(&types).map(field));
        let projection = project(Schema::Table(&fields), rules)?;
        projection.columns.iter().try_for_each(check_new_names)?;
        let selected = |output: OutputColumn| {
            let data_type = result_type(&output.expr, &types).to_string();
            let column = Column {
                name: output.name.to_lowercase(),
                // A view's bare NULL has a type that no table can store.
                data_type: if data_type == "void" { "string".into() } else { data_type },
                comment: output.own.map(|own| source[own].comment.clone()).unwrap_or_default(),
            };
            Selected { column, output }
        };
        let columns = projection.columns.into_iter().map(selected).collect();
        Ok(Self { columns, left_out: projection.left_out, dropped: projection.dropped })
    }
}

impl Selected {
    /// Whether it is the source's column of that name, as it is.
    pub fn is_kept(&self) -> bool {
        self.output.own.is_some() && matches!(self.output.expr, Expr::Source(_))
    }

    /// Those that [`Self::sql`] and [`Self::leaves`] call.
    pub fn functions(&self) -> Vec<&'static Function> {
        let called = |expr: &Expr| match expr {
            Expr::Apply { link, .. } => Some(link.function),
            Expr::Source(_) => None,
            _ => Some(MASK_NESTED),
        };
        self.output.expr.all().into_iter().filter_map(called).collect()
    }

    pub fn sql(&self, callable: &Callable) -> String {
        let OutputColumn { expr, rules, .. } = &self.output;
        if matches!(expr, Expr::Source(_) | Expr::Apply { .. }) {
            return value(expr, callable);
        }
        // Hive has no lambdas, and its own way to rebuild a struct makes a NULL one not NULL.
        let read = expr.all().into_iter().filter_map(|part| match &part.origin().steps[0] {
            Step::Field { name, .. } => Some(name),
            Step::Each | Step::Key => None,
        });
        let named = |name: &String| format!("{}, {}", sql::literal(name), sql::identifier(name));
        let columns = sql::list(BTreeSet::from_iter(read).into_iter().map(named));
        let arguments = format!("{}, {columns}", sql::literal(&canonical(rules)));
        callable.call(MASK_NESTED, Some(&arguments), &[])
    }

    pub fn leaves(&self, callable: &Callable) -> Vec<Leaf<'_>> {
        let mut leaves = Vec::new();
        find_leaves(&self.output.expr, &self.column.name, "", callable, &mut leaves);
        leaves
    }
}

/// Quotes do not help with these signs: Hive keeps names and types as bare text.
fn check_new_names(output: &OutputColumn) -> Result<()> {
    let is_odd_in_column = |sign: char| sign.is_control() || ".:".contains(sign);
    let is_odd_in_field = |sign: char| !sign.is_alphanumeric() && !"_ .$".contains(sign);
    let fields = output.expr.all().into_iter().flat_map(|expr| match expr {
        Expr::Struct { fields, .. } => &fields[..],
        _ => &[],
    });
    let is_new = |(name, field): &&(String, Expr)| !field.origin().to_string().ends_with(name);
    let column =
        Some(&output.name).filter(|it| output.own.is_none() && it.contains(is_odd_in_column));
    let field = fields.filter(is_new).map(|(name, _)| name).find(|it| it.contains(is_odd_in_field));
    column.or(field).map_or(Ok(()), |name| {
        Err(Failure::new(
            Exit::Usage,
            format!("the rules make {name:?}, which cannot be a name in Hive"),
        ))
    })
}

/// What is kept has the source's own type, such as `varchar(9)`.
fn result_type(expr: &Expr, source: &[HiveType]) -> HiveType {
    let of = |part: &Expr| result_type(part, source);
    match expr {
        Expr::Source(place) => source[place.column()].at(&place.steps[1..]).clone(),
        Expr::Apply { result, .. } => HiveType::of(*result),
        Expr::Struct { fields, .. } => HiveType::Struct(Vec::from_iter(
            fields.iter().map(|(name, field)| (name.to_lowercase(), of(field))),
        )),
        Expr::Array { element, .. } => HiveType::Array(of(element).into()),
        Expr::Map { key, value, .. } => HiveType::Map(of(key).into(), of(value).into()),
    }
}

fn value(expr: &Expr, callable: &Callable) -> String {
    match expr {
        Expr::Source(place) => path(place),
        Expr::Apply { link, inputs, .. } => {
            let inputs = sql::list(inputs.iter().map(|input| value(input, callable)));
            callable.call(link.function, Some(&inputs), &link.options())
        }
        _ => unreachable!("no function takes a nested value"),
    }
}

fn find_leaves<'a>(
    expr: &'a Expr,
    name: &str,
    views: &str,
    callable: &Callable,
    leaves: &mut Vec<Leaf<'a>>,
) {
    let explode = |of: &Place, has_keys: bool| {
        let depth = of.steps.len();
        let key = if has_keys { format!("hivemask_key_{depth}, ") } else { String::new() };
        let columns = format!("{key}hivemask_value_{depth}");
        format!("{views} LATERAL VIEW explode({}) hivemask_{depth} AS {columns}", path(of))
    };
    let mut inside = |part, step: &str, views: &str| {
        find_leaves(part, &format!("{name}{step}"), views, callable, leaves);
    };
    match expr {
        Expr::Source(_) => {}
        Expr::Struct { fields, .. } => {
            fields.iter().for_each(|(name, field)| inside(field, &format!(".{name}"), views));
        }
        Expr::Array { of, element } => inside(element, "[*]", &explode(of, false)),
        Expr::Map { of, key, value } => {
            inside(key, "[key]", &explode(of, true));
            inside(value, "[*]", &explode(of, true));
        }
        Expr::Apply { .. } => leaves.push(Leaf {
            name: name.to_owned(),
            input: path(expr.origin()),
            output: value(expr, callable),
            lateral_views: views.to_owned(),
            documents: Vec::from_iter(
                expr.all().into_iter().filter_map(|it| document(it, callable)),
            ),
        }),
    }
}

fn document<'a>(expr: &'a Expr, callable: &Callable) -> Option<(String, &'a [Rule])> {
    let Expr::Apply { link, inputs, .. } = expr else { return None };
    let Constants::Rules(rules) = &link.constants else { return None };
    Some((value(&inputs[0], callable), rules))
}

#[cfg(test)]
mod tests {
    use hivemask::functions::parse_rules;

    use super::*;

    #[test]
    fn a_new_name_must_suit_hive() {
        let source =
            Column { name: "s".into(), data_type: "struct<a:int>".into(), comment: "".into() };
        let is_taken = |rules| SelectList::new([&source], &parse_rules(rules).unwrap()).is_ok();
        assert_eq!(["a-b=@s", "s.名 字=@s.a"].map(is_taken), [true; 2]);
        assert_eq!(["t.b=@s", "a:b=@s", "s.b:int>=@s.a"].map(is_taken), [false; 3]);
    }

    #[test]
    fn what_is_kept_has_its_own_type_and_what_is_masked_the_functions() {
        let source = [
            ("id", "varchar(9)"),
            ("born", "date"),
            ("kids", "map<char(2),array<struct<a:float,b:varchar(3),c:date,d:int>>>"),
        ];
        let source = source.map(|(name, data_type)| Column {
            name: name.into(),
            data_type: data_type.into(),
            comment: format!("the {name}"),
        });
        let rules = "id=mask_name,born=shift_date(@id),Valid=@id|idcard_valid,kids[key]=keep,\
                     kids[*][*].c=shift_date(@id),kids[*][*].b=sm3,kids[*][*].a=keep";
        let list = SelectList::new(&source, &parse_rules(rules).unwrap()).unwrap();
        let columns = list.columns.iter().map(|selected| &selected.column);
        assert_eq!(
            Vec::from_iter(columns.map(|it| (&*it.name, &*it.data_type, &*it.comment))),
            [
                ("id", "string", "the id"),
                ("born", "date", "the born"),
                ("valid", "boolean", ""),
                ("kids", "map<char(2),array<struct<c:date,b:string,a:float>>>", "the kids"),
            ]
        );
    }
}
