//! Rules whose functions exist and take their arguments, and their one spelling.

use std::borrow::Cow;
use std::fmt;

use super::words::{quoted, reference};
use crate::engine::{Bound, Function, ParameterKind, Returns, Site, Type};
use crate::{Error, ErrorKind, Result, succession};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    /// A name, an index or a path, as it was written but for its quotes. Only a schema can tell
    /// whether `a.b` is a path or one name.
    pub selector: String,
    /// The `y` of `x=@y|f`. Without it the value is the selector's own.
    pub source: Option<String>,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Keep {
        reason: Option<String>,
    },
    Drop,
    /// Never empty.
    Chain(Vec<Link>),
}

/// One function of a chain. Its first input is what the link before it gives.
#[derive(Clone)]
pub struct Link {
    pub function: &'static Function,
    /// The `@column` for each of the function's other inputs.
    pub columns: Vec<String>,
    pub constants: Constants,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Constants {
    Values(Vec<String>),
    /// The rules for the members of a document.
    Rules(Vec<Rule>),
}

impl Rule {
    pub fn new(selector: impl Into<String>, action: Action) -> Self {
        Self { selector: selector.into(), source: None, action }
    }

    /// None for `keep` and `drop`.
    pub fn links(&self) -> &[Link] {
        match &self.action {
            Action::Chain(links) => links,
            Action::Keep { .. } | Action::Drop => &[],
        }
    }

    /// The names that must be found in the source, that of the rule's own value first.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        let others = self.links().iter().flat_map(|link| &link.columns);
        [self.source.as_ref().unwrap_or(&self.selector)].into_iter().chain(others).map(|it| &**it)
    }

    /// Whether this is `*=drop`.
    pub fn drops_the_rest(&self) -> bool {
        self.selector == "*" && self.action == Action::Drop
    }

    /// Makes an error name this rule.
    pub fn explain(&self, error: Error) -> Error {
        in_rule(&self.selector, error)
    }
}

pub(super) fn in_rule(selector: &str, error: Error) -> Error {
    let message = format!("in the rule for {selector:?}: {error}");
    match error.kind() {
        ErrorKind::Call => Error::call(message),
        ErrorKind::Setup => Error::setup(message),
        ErrorKind::Input => Error::input(message),
    }
}

pub(super) fn named_twice(column: &str) -> Error {
    Error::call(format!("the rules name the column {column:?} twice"))
}

/// Whether a rule may call the function.
pub(super) fn check_callable(function: &Function) -> Result<()> {
    if function.inputs.is_empty() || matches!(function.returns, Returns::Table(_)) {
        let name = function.name;
        return Err(Error::call(format!("{name} does not turn one value into one value")));
    }
    Ok(())
}

impl Link {
    /// Checks the arguments against the function's parameters, without reading any file.
    pub fn new(
        function: &'static Function,
        columns: Vec<String>,
        mut constants: Constants,
    ) -> Result<Self> {
        check_callable(function)?;
        if columns.len() + 1 != function.inputs.len() {
            return Err(function.misuse("write each column after the first as @column"));
        }
        if let Constants::Values(values) = &mut constants {
            for (parameter, value) in function.options.iter().zip(values) {
                if let (ParameterKind::Count, Ok(count)) = (parameter.kind, value.parse::<usize>())
                {
                    *value = count.to_string();
                }
            }
        }
        let link = Self { function, columns, constants };
        function.check(&link.options())?;
        Ok(link)
    }

    /// The constants as the function takes them in SQL.
    pub fn options(&self) -> Cow<'_, [String]> {
        match &self.constants {
            Constants::Values(values) => values.into(),
            Constants::Rules(rules) => vec![canonical(rules)].into(),
        }
    }

    /// Reads the link's keys and databases, and makes it ready for inputs of these types.
    pub fn bind(&self, types: &[Type], site: &Site<'_>) -> Result<Bound> {
        self.function.bound_to(types, &self.options(), site)
    }
}

/// What a chain with no `@column` among its arguments makes of a value.
pub fn result_type(links: &[Link], value: Type) -> Result<Type> {
    links.iter().try_fold(value, |value, link| link.function.result_type(&[value]))
}

/// Every link of the rules, those of nested rules too.
pub fn all_links(rules: &[Rule]) -> Vec<&Link> {
    let mut found = Vec::new();
    for link in rules.iter().flat_map(Rule::links) {
        found.push(link);
        if let Constants::Rules(nested) = &link.constants {
            found.extend(all_links(nested));
        }
    }
    found
}

/// The keys that the rules' results are under, each once, as arguments of `key_fingerprint`.
/// `None` is the default key.
pub fn keys(rules: &[Rule]) -> Vec<Option<String>> {
    let named = arguments(rules, ParameterKind::Key).into_iter().map(|key| key.map(str::to_owned));
    let old = arguments(rules, ParameterKind::OldKey).into_iter();
    named.chain(old.map(|key| key.map(succession::successor_of))).collect()
}

/// Like [`keys`], for the `db` arguments.
pub fn databases(rules: &[Rule]) -> Vec<Option<&str>> {
    arguments(rules, ParameterKind::Database)
}

fn arguments(rules: &[Rule], kind: ParameterKind) -> Vec<Option<&str>> {
    let mut found = Vec::new();
    for link in all_links(rules) {
        let Constants::Values(values) = &link.constants else { continue };
        let parameters = link.function.options.iter().enumerate();
        let places = parameters.filter(|(_, parameter)| parameter.kind == kind);
        found.extend(places.map(|(place, _)| values.get(place).map(String::as_str)));
    }
    found.sort_unstable();
    found.dedup();
    found
}

/// The one spelling of a rule list, which reads back as the same rules. Tables store it.
pub fn canonical(rules: &[impl fmt::Display]) -> String {
    Vec::from_iter(rules.iter().map(ToString::to_string)).join(",")
}

impl fmt::Display for Rule {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(to, "{}=", quoted(&self.selector))?;
        if let Some(source) = &self.source {
            write!(to, "{}|", reference(source))?;
        }
        self.action.fmt(to)
    }
}

impl fmt::Display for Action {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Keep { reason: None } => to.write_str("keep"),
            Self::Keep { reason: Some(reason) } => write!(to, "keep({})", quoted(reason)),
            Self::Drop => to.write_str("drop"),
            Self::Chain(links) => {
                to.write_str(&Vec::from_iter(links.iter().map(Link::to_string)).join("|"))
            }
        }
    }
}

impl fmt::Display for Link {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut arguments = Vec::from_iter(self.columns.iter().map(|column| reference(column)));
        match &self.constants {
            Constants::Values(values) => {
                arguments.extend(values.iter().map(|it| quoted(it).into()))
            }
            Constants::Rules(rules) => arguments.push(canonical(rules)),
        }
        to.write_str(self.function.name)?;
        if arguments.is_empty() { Ok(()) } else { write!(to, "({})", arguments.join(",")) }
    }
}

impl fmt::Debug for Link {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, to)
    }
}

impl PartialEq for Link {
    fn eq(&self, other: &Self) -> bool {
        (self.function.name, &self.columns, &self.constants)
            == (other.function.name, &other.columns, &other.constants)
    }
}

impl Eq for Link {}
