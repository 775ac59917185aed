//! Makes hivemask's functions callable in a session: the installed ones, or else temporary ones.

use std::collections::BTreeMap;

use hivemask::engine::{Function, Needs, ParameterKind};
use hivemask::functions::{self, class_name};

use super::home::{Home, Jar};
use super::session::Session;
use super::sql;
use crate::failure::{Exit, Failure, Result};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Functions")]
pub struct FunctionDatabases {
    /// The database of the permanent functions; the keyed ones are in NAME_keyed
    #[arg(long, env = "HIVEMASK_FUNCTION_DB", value_name = "NAME", default_value = "hivemask")]
    #[arg(value_parser = sql::name)]
    function_db: String,
}

impl FunctionDatabases {
    pub fn database(&self, function: &Function) -> String {
        let suffix = if function.needs == Needs::Keyed { "_keyed" } else { "" };
        format!("{}{suffix}", self.function_db)
    }

    /// The permanent function's name, as Hive lists it.
    pub fn label(&self, function: &Function) -> String {
        format!("{}.{}", self.database(function), function.name)
    }

    /// The permanent function's name, as SQL.
    pub fn name(&self, function: &Function) -> String {
        format!("{}.{}", sql::identifier(&self.database(function)), sql::identifier(function.name))
    }
}

/// The functions that a server may be given.
pub fn server_functions() -> impl Iterator<Item = &'static Function> {
    functions::all().chain([functions::MASK_NESTED])
}

/// The end of a `CREATE FUNCTION` statement.
pub fn create_function(name: &str, function: &Function) -> String {
    format!("FUNCTION {name} AS {}", sql::literal(&class_name(function)))
}

/// A permanent function's class and jars, if Hive can load it. This adds its jars to the session.
pub fn described_class(session: &mut Session, name: &str) -> Result<Option<(String, Vec<String>)>> {
    let Ok(rows) = session.attempt(&format!("DESCRIBE FUNCTION EXTENDED {name}"))? else {
        return Ok(None);
    };
    let lines = rows.first_column();
    let after =
        |label| lines.iter().filter_map(move |line| Some(line.strip_prefix(label)?.to_owned()));
    Ok(after("Function class:").next().map(|class| (class, after("Resource:").collect())))
}

/// Functions that one session can call.
pub struct Callable {
    names: BTreeMap<&'static str, String>,
    /// The statements that it took.
    pub setup: Vec<String>,
}

impl Callable {
    /// `may_upload` lets it copy the jar to the home, if the server can reach it no other way.
    pub fn prepare(
        session: &mut Session,
        databases: &FunctionDatabases,
        wanted: impl IntoIterator<Item = &'static Function>,
        may_upload: bool,
    ) -> Result<Self> {
        let mut callable = Self { names: BTreeMap::new(), setup: Vec::new() };
        let wanted =
            BTreeMap::from_iter(wanted.into_iter().map(|function| (function.name, function)));
        for function in wanted.into_values() {
            let mut name = databases.name(function);
            // Another project's function may have the same name, and mask less.
            if described_class(session, &name)?
                .is_none_or(|(class, _)| class != class_name(function))
            {
                name = format!("hivemask_{}", function.name);
                let create = format!("CREATE TEMPORARY {}", create_function(&name, function));
                callable
                    .create(session, databases, create, may_upload)?
                    .map_err(|refusal| not_installed(function, databases, &refusal))?;
            }
            callable.names.insert(function.name, name);
        }
        Ok(callable)
    }

    /// A call of a prepared function on `value`, which is SQL, and constants, which are text.
    pub fn call(&self, function: &Function, value: Option<&str>, options: &[String]) -> String {
        let constant = |(index, option): (usize, &String)| {
            let kind = function.parameter(index).map(|parameter| parameter.kind);
            match option.parse::<usize>() {
                Ok(count) if kind == Some(ParameterKind::Count) => count.to_string(),
                _ => sql::literal(option),
            }
        };
        let constants = options.iter().enumerate().map(constant);
        let arguments = sql::list(value.map(str::to_owned).into_iter().chain(constants));
        format!("{}({arguments})", self.names[function.name])
    }

    /// The inner error is Hive's refusal.
    fn create(
        &mut self,
        session: &mut Session,
        databases: &FunctionDatabases,
        create: String,
        may_upload: bool,
    ) -> Result<Result<()>> {
        if self.setup.is_empty() {
            // Brings the installed jar into the session, so that two releases do not mix.
            described_class(session, &databases.name(functions::find("hivemask_version")?))?;
        }
        if session.attempt(&create)?.is_err() {
            match add_jar(session, may_upload)? {
                Ok(statement) => self.setup.push(statement),
                Err(refusal) => return Ok(Err(refusal)),
            }
            if let Err(refusal) = session.attempt(&create)? {
                return Ok(Err(refusal));
            }
        }
        self.setup.push(create);
        Ok(Ok(()))
    }
}

/// Returns the statement that worked.
fn add_jar(session: &mut Session, may_upload: bool) -> Result<Result<String>> {
    let (jar, home) = (Jar::of(session.connection())?, Home::of(session)?);
    let from_home = format!("ADD JAR {}", home.uri(&jar.path));
    let Err(refusal) = session.attempt(&from_home)? else { return Ok(Ok(from_home)) };
    if refusal.message.contains("Permission denied") {
        return Ok(Err(refusal));
    }
    // The server sees this machine's path when it runs here, or shares the disk.
    let local = jar.local.to_string_lossy();
    let from_here = format!("ADD JAR file://{local}");
    if !local.contains(char::is_whitespace) && session.attempt(&from_here)?.is_ok() {
        return Ok(Ok(from_here));
    }
    if !may_upload {
        return Ok(Err(refusal));
    }
    Ok(jar.upload(session, &home).and_then(|()| session.execute(&from_home)).map(|()| from_home))
}

fn not_installed(function: &Function, databases: &FunctionDatabases, refusal: &Failure) -> Failure {
    let (name, database) = (function.name, databases.database(function));
    let keyed = if function.needs == Needs::Keyed { " --keyed" } else { "" };
    let problem = format!(
        "{name} is not installed in the database {database}, and cannot be added to the session: \
         ask an administrator to run `hivemask install{keyed}` ({refusal})"
    );
    Failure::new(Exit::Setup, problem)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_an_entry_declares_decides_its_place() {
        let databases = FunctionDatabases { function_db: "udf".into() };
        let place = |needs| {
            let function = Function { needs, ..*functions::find("mask_phone").unwrap() };
            databases.database(&function)
        };
        assert_eq!(place(Needs::Plain), "udf");
        assert_eq!(place(Needs::Database), "udf");
        assert_eq!(place(Needs::Keyed), "udf_keyed");
    }
}
