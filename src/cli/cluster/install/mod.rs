//! `hivemask install`.

mod exposure;
mod ip_database;
mod proof;

use std::collections::BTreeSet;
use std::path::PathBuf;

use hivemask::engine::{Function, Needs};
use hivemask::functions::class_name;
use hivemask::key::DEFAULT_NAME;

use super::hive::{Connection, FunctionDatabases, Home, Jar, Session, sql};
use super::hive::{create_function, described_class, server_functions};
use super::keys::{self, Readers, Store, key_path};
use super::output::print;
use crate::failure::{Exit, Failure, Result};
use ip_database::IpDatabase;

#[derive(clap::Args)]
pub struct Args {
    /// Make the keyed functions permanent too. Whoever can call them can test guesses, so guard
    /// their database with privileges
    #[arg(long)]
    keyed: bool,
    /// Do so even where no privilege can guard a function, so that every user can call them
    #[arg(long, requires = "keyed")]
    allow_unguarded: bool,
    /// The jar is already on every server's class path: do not copy it or name it
    #[arg(long)]
    auxlib: bool,
    /// Check this ip2region database and put it in place; may be given for IPv4 and for IPv6
    #[arg(long, value_name = "FILE")]
    ip_db: Vec<PathBuf>,
    /// Print the SQL for an administrator, and change nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    readers: Readers,
    #[command(flatten)]
    functions: FunctionDatabases,
    #[command(flatten)]
    connection: Connection,
}

impl Args {
    fn wants(&self, function: &Function) -> bool {
        self.keyed || function.needs != Needs::Keyed
    }

    fn check_exposure(&self, session: &mut Session) -> Result<()> {
        match self.allow_unguarded {
            true => Ok(()),
            false => exposure::check(session, &self.functions, self.keyed),
        }
    }
}

pub fn run(args: &Args) -> Result<()> {
    let ip_databases = IpDatabase::check_all(&args.ip_db)?;
    let jar = (!args.auxlib).then(|| Jar::of(&args.connection)).transpose()?;
    if args.dry_run {
        return dry_run(args, jar.as_ref(), &ip_databases);
    }
    let session = &mut open_as_admin(&args.connection)?;
    args.check_exposure(session)?;
    let home = Home::of(session)?;
    let new_fingerprint =
        keys::create(&Store::on_cluster(session, &home), DEFAULT_NAME, &args.readers)?;
    let state = if new_fingerprint.is_some() { "new; keep a copy somewhere safe" } else { "kept" };
    print(format_args!("Key: {} ({state})", home.uri(&key_path(DEFAULT_NAME))))?;
    args.readers.admit(session, &home, DEFAULT_NAME)?;
    let jar_uri = jar.as_ref().map(|jar| home.uri(&jar.path));
    if let Some(jar) = &jar {
        jar.upload(session, &home)?;
        print(format_args!("Jar: {}", home.uri(&jar.path)))?;
    }
    ip_database::install_all(session, &home, &ip_databases)?;
    register(session, args, jar_uri.as_deref())?;
    // A new session has nothing but what every user's session has.
    let session = &mut open_as_admin(&args.connection)?;
    print(proof::run(session, &args.functions, new_fingerprint.as_deref())?)
}

fn open_as_admin(connection: &Connection) -> Result<Session> {
    let mut session = Session::open(connection)?;
    // Under SQL-standard authorization even an administrator starts without the role.
    let _ = session.attempt("SET ROLE ADMIN")?;
    Ok(session)
}

fn register(session: &mut Session, args: &Args, jar: Option<&str>) -> Result<()> {
    let databases = session.column("SHOW DATABASES")?;
    // Listing loads no function, so it works where a jar has gone.
    let listed = session.column("SHOW FUNCTIONS")?;
    let (mut installed, mut stale) = (Vec::new(), Vec::new());
    for function in server_functions() {
        let name = args.functions.name(function);
        let database = args.functions.database(function);
        let exists = listed.contains(&args.functions.label(function));
        // Keyed functions that an earlier --keyed made must not stay behind on an old jar.
        if !args.wants(function) && !exists {
            continue;
        }
        installed.push(function);
        match exists.then(|| described_class(session, &name)).transpose()?.flatten() {
            Some((class, _)) if class != class_name(function) => {
                let problem = format!(
                    "{database}.{} is another project's function ({class}); drop it, or choose \
                     another --function-db",
                    function.name
                );
                return Err(Failure::new(Exit::Refused, problem));
            }
            Some((_, jars)) if jars.iter().map(String::as_str).eq(jar) => {}
            _ => stale.push(function),
        }
    }
    for statement in statements(args, &stale, jar, &databases) {
        // Together, so that no interruption leaves a function dropped.
        session.execute_all(&statement).map_err(|failure| {
            failure.during(
                "cannot create the functions (--dry-run prints the SQL for an administrator)",
            )
        })?;
    }
    for database in BTreeSet::from_iter(installed.iter().map(|one| args.functions.database(one))) {
        let count = installed.iter().filter(|one| args.functions.database(one) == database).count();
        print(format_args!("Functions: {count} in {database}"))?;
    }
    Ok(())
}

/// In groups that belong together.
fn statements(
    args: &Args,
    wanted: &[&Function],
    jar: Option<&str>,
    databases: &[String],
) -> Vec<Vec<String>> {
    let missing =
        BTreeSet::from_iter(wanted.iter().map(|function| args.functions.database(function)));
    let missing = missing.into_iter().filter(|database| !databases.contains(database));
    let create_database =
        |name: String| vec![format!("CREATE DATABASE IF NOT EXISTS {}", sql::identifier(&name))];
    let using = jar.map(|uri| format!(" USING JAR {}", sql::literal(uri))).unwrap_or_default();
    let replace = |function: &&Function| {
        let name = args.functions.name(function);
        vec![
            format!("DROP FUNCTION IF EXISTS {name}"),
            format!("CREATE {}{using}", create_function(&name, function)),
        ]
    };
    missing.map(create_database).chain(wanted.iter().map(replace)).collect()
}

fn dry_run(args: &Args, jar: Option<&Jar>, ip_databases: &[IpDatabase]) -> Result<()> {
    let home = match args.connection.url {
        Some(_) => {
            let session = &mut Session::open(&args.connection)?;
            args.check_exposure(session)?;
            Home::of(session)?
        }
        None if args.keyed => {
            print(
                "-- With doAs off, only Ranger on Hive 3 or later can guard the keyed functions",
            )?;
            Home::default()
        }
        None => Home::default(),
    };
    if let Some(jar) = jar {
        print(format_args!("-- First copy {} to {}", jar.local.display(), home.uri(&jar.path)))?;
    }
    for database in ip_databases {
        let (file, uri) = (database.file.display(), home.uri(&database.path()));
        print(format_args!("-- Copy {file} ({}) to {uri}", database.summary))?;
    }
    let key = home.uri(&key_path(DEFAULT_NAME));
    print(format_args!("-- If there is no {key}, make it with `hivemask keygen`"))?;
    let wanted = Vec::from_iter(server_functions().filter(|function| args.wants(function)));
    let uri = jar.map(|jar| home.uri(&jar.path));
    let all = statements(args, &wanted, uri.as_deref(), &[]).concat();
    all.iter().try_for_each(|statement| print(format_args!("{statement};")))
}
