//! Whether a server keeps a view's readers from what is behind it.

use crate::cluster::hive::Session;
use crate::failure::{Exit, Failure, Result};

const RANGER: &str = "rangerhiveauthorizerfactory";
const SQL_STANDARD: &str = "sqlstdhiveauthorizerfactory";

/// What is not known to protect is taken not to.
#[derive(Clone, Copy)]
struct Server<'a> {
    major_version: u32,
    runs_as_itself: bool,
    /// Its class, in lower case. Empty if authorization is off.
    authorizer: &'a str,
    /// Whether a reader needs no privilege on a view's functions.
    hides_functions: bool,
}

/// `is_keyed` if any view calls a function that can use a key.
pub fn check(session: &mut Session, is_keyed: bool) -> Result<()> {
    let major_version = session.major_version();
    let mut setting =
        |name| session.setting(name).map(|text| text.unwrap_or_default().trim().to_lowercase());
    let is_on = setting("hive.security.authorization.enabled")? == "true";
    let manager = setting("hive.security.authorization.manager")?;
    let server = Server {
        major_version,
        runs_as_itself: setting("hive.server2.enable.doAs")? == "false",
        authorizer: if is_on { &manager } else { "" },
        hides_functions: setting("hive.security.authorization.functions.in.view")? == "false",
    };
    let Some(reason) = server.why_unprotected(is_keyed) else { return Ok(()) };
    let problem = format!(
        "views would not protect here: {reason}. Publish tables instead, or give the policy \
         trust_readers = true"
    );
    Err(Failure::new(Exit::Refused, problem))
}

impl Server<'_> {
    fn why_unprotected(self, is_keyed: bool) -> Option<&'static str> {
        let is_ranger = self.authorizer.ends_with(RANGER);
        Some(if !self.runs_as_itself {
            "doAs is on, so whoever reads a view must be able to read the source's files"
        } else if self.authorizer.is_empty() {
            "authorization is off, so any reader can query the source"
        } else if !is_ranger && !self.authorizer.ends_with(SQL_STANDARD) {
            "only Ranger and SQL-standard authorization are known to keep a view's reader from its \
             source"
        } else if self.major_version < 4 {
            "before Hive 4, the error of a task that fails shows the reader a clear row"
        } else if is_keyed && !is_ranger {
            "SQL-standard authorization has no privileges on functions, so any reader can call the \
             keyed ones on guesses"
        } else if is_keyed && !self.hides_functions {
            "a reader needs the privilege on a view's keyed functions, and so can call them on \
             guesses, unless the server has hive.security.authorization.functions.in.view=false"
        } else {
            return None;
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_gap_is_named() {
        let ranger = format!("org.apache.ranger.authorization.hive.authorizer.{RANGER}");
        let sound = Server {
            major_version: 4,
            runs_as_itself: true,
            authorizer: &ranger,
            hides_functions: true,
        };
        assert_eq!(sound.why_unprotected(true), None);
        for (server, reason, is_about_keys) in [
            (Server { runs_as_itself: false, ..sound }, "doAs", false),
            (Server { authorizer: "", ..sound }, "is off", false),
            (Server { authorizer: "sqlstdconfonlyauthorizerfactory", ..sound }, "known", false),
            (Server { major_version: 3, ..sound }, "before Hive 4", false),
            (Server { authorizer: SQL_STANDARD, ..sound }, "no privileges on functions", true),
            (Server { hides_functions: false, ..sound }, "functions.in.view", true),
        ] {
            assert!(server.why_unprotected(true).unwrap().contains(reason), "{reason}");
            assert_eq!(server.why_unprotected(false).is_none(), is_about_keys, "{reason}");
        }
    }
}
