//! What a caller may ask for.

use std::path::PathBuf;

use hivemask::functions::parse_rules;
use hivemask::key;
use hivemask::rules::tree::{self, Rule};

use super::waiving::Waiving;
use crate::cluster::copy::Options;
use crate::cluster::hive::{TableName, sql};
use crate::cluster::policy::Policy;
use crate::failure::{Exit, Failure, Result};

#[derive(clap::Args)]
pub struct Offer {
    /// Let callers publish only what this policy says, and read only what it has published
    #[arg(long, env = "HIVEMASK_POLICY", value_name = "FILE")]
    #[arg(conflicts_with_all = ["source_db", "target_db", "limit"])]
    pub policy: Option<PathBuf>,
    /// A database that copies may read; may be repeated. A caller can read all that is in it
    #[arg(long, env = "HIVEMASK_SOURCE_DB", value_name = "NAME")]
    #[arg(value_delimiter = ',', value_parser = sql::name, required_unless_present = "policy")]
    source_db: Vec<String>,
    /// A database that copies may write and previews may read; may be repeated
    #[arg(long, env = "HIVEMASK_TARGET_DB", value_name = "NAME")]
    #[arg(value_delimiter = ',', value_parser = sql::name, required_unless_present = "policy")]
    target_db: Vec<String>,
    /// Replace targets that hivemask did not make, such as those of an earlier service
    #[arg(long, env = "HIVEMASK_REPLACE", value_parser = clap::builder::BoolishValueParser::new())]
    replace: bool,
    /// Make every copy a sample of at most this many rows
    #[arg(long, env = "HIVEMASK_LIMIT", value_name = "ROWS")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..1 << 31))]
    limit: Option<u32>,
    #[command(flatten)]
    waiving: Waiving,
}

impl Offer {
    pub fn check(&self) -> Result<()> {
        if let Some(file) = &self.policy {
            return Policy::read(file)?.check_alone();
        }
        match self.source_db.iter().find(|name| self.target_db.contains(name)) {
            None => Ok(()),
            Some(both) => {
                let problem = format!("{both} cannot be both a --source-db and a --target-db");
                Err(Failure::new(Exit::Usage, problem))
            }
        }
    }

    pub fn source(&self, name: &str) -> Result<TableName> {
        table(name, &self.source_db, "--source-db")
    }

    pub fn target(&self, name: &str) -> Result<TableName> {
        table(name, &self.target_db, "--target-db")
    }

    /// `waive` lists the refusals that the caller wants lifted.
    pub fn options(&self, waive: &str) -> Result<Options> {
        let waivers = self.waiving.grant(waive)?;
        Ok(Options { replace: self.replace, limit: self.limit, waivers, ..Options::default() })
    }
}

/// A path would let a caller bring a key of their own, or probe the service's files.
pub fn rules(text: &str) -> Result<Vec<Rule>> {
    let rules = parse_rules(text)?;
    let has_key_path = tree::keys(&rules).into_iter().flatten().any(|key| key::is_path(&key));
    if has_key_path || tree::databases(&rules).iter().any(Option::is_some) {
        return Err(Failure::new(Exit::Refused, "rules may name keys here, but never paths"));
    }
    Ok(rules)
}

/// A bare name is in the first of the databases.
fn table(name: &str, databases: &[String], option: &str) -> Result<TableName> {
    let table = TableName::parse(name, databases.first().map(String::as_str))?;
    if databases.contains(&table.database) {
        return Ok(table);
    }
    Err(Failure::new(Exit::Refused, format!("{table} is not in a {option} of this service")))
}

#[cfg(test)]
mod tests {
    use hivemask::engine::ParameterKind;
    use hivemask::functions;

    use super::*;

    /// A call of each function that rules can give a key or a database, with `%` for that argument.
    fn calls(kind: ParameterKind) -> Vec<String> {
        let call = |function: &hivemask::engine::Function| {
            let place = function.options.iter().position(|option| option.kind == kind)?;
            let columns = function.inputs.get(1..)?.iter().map(|_| "@other");
            let before = function.options[..place].iter().map(|option| match option.kind {
                ParameterKind::Count => "1",
                _ => "text",
            });
            let arguments = Vec::from_iter(columns.chain(before).chain(["%"])).join(",");
            Some(format!("{}({arguments})", function.name))
        };
        functions::all().filter_map(call).collect()
    }

    /// Each place in a rule list where the call can stand.
    fn forms(call: &str) -> Vec<String> {
        let columns =
            ["a=F", "a=keep,b=F", "a=sm3|F", "a=F|sm3", "new=@a|F", "a.b[*]=F", "a[key]=F"];
        let members = [
            "a=mask_json(b=F)",
            "a=sm3|mask_json(*=drop,$.b[0]=sm3|F)",
            "a.b=mask_json(c=mask_json(d=F))",
            "new=@a|mask_json('b=F')",
        ];
        // A member's rule has no other column to read.
        let members = members.into_iter().filter(|_| !call.contains('@'));
        columns.into_iter().chain(members).map(|form| form.replace('F', call)).collect()
    }

    #[test]
    fn no_form_of_rule_gets_a_path_past() {
        let (keyed, located) = (calls(ParameterKind::Key), calls(ParameterKind::Database));
        assert!(keyed.contains(&"shift_date(@other,1,%)".into()) && !located.is_empty());
        for form in keyed.iter().chain(&located).flat_map(|call| forms(call)) {
            for path in ["/tmp/k", "../k", "\"hdfs://host/k\""] {
                let refusal = rules(&form.replace('%', path)).unwrap_err();
                assert!(refusal.message.contains("never paths"), "{form}: {refusal}");
            }
        }
        for form in keyed.iter().flat_map(|call| forms(call)) {
            assert!(rules(&form.replace('%', "partner")).is_ok(), "{form}");
        }
    }

    #[test]
    fn rules_cannot_hide_in_the_text_that_mask_nested_takes() {
        let refusal = rules("a=mask_nested('a=pseudonym(text,/tmp/k)')").unwrap_err();
        assert!(refusal.message.contains("there is no function"), "{refusal}");
    }
}
