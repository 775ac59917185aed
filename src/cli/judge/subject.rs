//! Lists what is to be judged in a sample: each part of each column, and each member of the parts
//! that are JSON, with the label and the rule that speak for it.

use hivemask::engine::Type;
use hivemask::rules::schema::{Shape, Step};
use hivemask::traits::{Content, Form, Label};

use super::evidence::{DIRT, Evidence, Limits, ToldBy, is_integer};
use super::origin::{Origin, Origins, Treatment};
use super::profile::{self, Path};
use super::sample::{Column, Part, Sample};
use super::tally::Tally;

type Said = Option<(Label, ToldBy)>;

pub struct Subject<'a> {
    /// `None` for the part itself.
    pub member: Option<Path>,
    /// The last name on the way to it, spelt so that `custId` is `cust_id`. A bare `id` has the one
    /// before it too.
    pub name: String,
    /// Of a part that is mostly JSON, only the values that are not.
    pub tally: Tally,
    pub origin: Origin<'a>,
    shape: &'a Shape,
    label: Said,
}

pub struct Subjects<'a> {
    pub part: &'a Part,
    /// How many of its values are JSON, if most are.
    pub documents: Option<u64>,
    pub own: Subject<'a>,
    pub members: Vec<Subject<'a>>,
}

impl Subject<'_> {
    pub fn evidence(&self, limits: Limits) -> Evidence<'_> {
        let (tally, label) = (&self.tally, self.label);
        let is_position = matches!(label, Some((Label::Personal(Content::Coordinate), _)));
        let treatment = match self.origin.treatment() {
            _ if self.belies_its_rule() => Treatment::Kept,
            Treatment::Trimmed if label.is_some() && !is_position => Treatment::Kept,
            treatment => treatment,
        };
        Evidence { tally, shape: self.shape, label, treatment, limits }
    }

    /// Whether its rule cannot have made its values, as when someone has loaded others since.
    pub fn belies_its_rule(&self) -> bool {
        let forms = self.origin.forms();
        forms.is_some_and(|forms| self.tally.share(|it| !forms.contains(&it.form)) > DIRT)
    }

    pub fn is_integer(&self) -> bool {
        is_integer(self.shape)
    }
}

/// For each column, those of each part.
pub fn subjects(sample: &Sample) -> Vec<Vec<Subjects<'_>>> {
    let origins = Origins::new(&sample.rules);
    let of_column = |column| Vec::from_iter(parts(column).map(|it| of_part(sample, it, &origins)));
    sample.columns.iter().map(of_column).collect()
}

fn parts(column: &Column) -> impl Iterator<Item = (&Column, &Part)> {
    column.parts.iter().map(move |part| (column, part))
}

fn of_part<'a>(
    sample: &'a Sample,
    (column, part): (&'a Column, &'a Part),
    origins: &Origins<'a>,
) -> Subjects<'a> {
    let (origin, depth) = origins.of(&part.place);
    let steps = &part.place.steps;
    let mut names = Names::of(&sample.name, None, steps, &column.comment);
    if let Some(source) = origin.source() {
        // A new name must not excuse what a column holds.
        let renamed = names.said.filter(|(label, _)| label.is_personal());
        names = Names::of(&sample.name, Some(source), &steps[depth..], "");
        names.said = personal_first(names.said, renamed);
    }
    names.said = personal_first(names.said, told_by_keys(column, part));

    let all = part.profile.as_ref().map(|profile| profile.own.clone()).unwrap_or_default();
    let documents = all.count(|traits| traits.form == Form::Json).values;
    let documents = (documents * 2 > all.values()).then_some(documents);
    let member = |(path, tally): (Path, Tally)| {
        let mut names = names.clone();
        path.names().for_each(|name| names.enter(name));
        if path.0.last() == Some(&profile::Step::Names) {
            names.enter_keys();
        }
        let (origin, shape) = (origin.of_member(&path), &Shape::Value(Type::Text));
        Subject { member: Some(path), name: names.plain, tally, origin, shape, label: names.said }
    };
    let members = part.profile.iter().flat_map(|it| it.members(|name| origin.names_member(name)));
    let members = members.map(member).collect();
    let tally = if documents.is_some() { all.without(Form::Json) } else { all };
    let own = Subject {
        member: None,
        name: names.plain,
        tally,
        origin,
        shape: &part.shape,
        label: names.said,
    };
    Subjects { part, documents, own, members }
}

/// What the names on the way to a value say of it.
#[derive(Clone)]
struct Names {
    last: String,
    plain: String,
    said: Said,
}

impl Names {
    /// `source` stands in place of the steps that its rule names.
    fn of(table: &str, source: Option<&str>, steps: &[Step], comment: &str) -> Self {
        let mut names = Self { last: table.to_owned(), plain: String::new(), said: None };
        source.into_iter().for_each(|source| names.enter(source));
        for (depth, step) in steps.iter().enumerate() {
            match step {
                Step::Field { name, .. } => names.enter(name),
                Step::Key => names.enter_keys(),
                Step::Each => {}
            }
            if depth == 0 {
                names.read_comment(comment);
            }
        }
        names
    }

    fn enter(&mut self, name: &str) {
        let own = Label::read_within(name, &self.last).map(|label| (label, ToldBy::Name));
        self.said = match self.said {
            Some((Label::Personal(outer), _)) if outer.is_sensitive() => self.said,
            Some((Label::Personal(outer), _)) if outer != Content::Text => {
                own.filter(|(own, _)| speaks_within(*own, outer)).or(self.said)
            }
            _ => own,
        };
        let outer = if name.eq_ignore_ascii_case("id") { &*self.last } else { "" };
        self.plain = format!("{outer}{name}").to_lowercase().replace('_', "");
        name.clone_into(&mut self.last);
    }

    /// A map's name is about its values.
    fn enter_keys(&mut self) {
        self.said.take_if(|(label, _)| !matches!(label, Label::Personal(it) if it.is_sensitive()));
    }

    fn read_comment(&mut self, comment: &str) {
        let comment = Label::read_comment(comment).map(|label| (label, ToldBy::Comment));
        // `name` alone is as often a product's.
        let is_bare = self.last.eq_ignore_ascii_case("name") && comment.is_some();
        self.said = match comment {
            Some((Label::Title, _)) if is_bare => comment,
            Some((Label::Personal(it), _)) if it.is_sensitive() => comment,
            _ => personal_first(self.said, comment).or(comment),
        };
    }
}

/// `address.city` is no address, but `address.line1` is, and `birthday.day` is a birthday.
fn speaks_within(own: Label, outer: Content) -> bool {
    match own {
        Label::Title | Label::Reference => false,
        Label::Time => outer != Content::Birthday,
        Label::Measure => outer != Content::Address,
        _ => true,
    }
}

/// `other` only speaks if it knows of something personal that `said` does not.
fn personal_first(said: Said, other: Said) -> Said {
    let personal = |said: Said| said.filter(|(label, _)| label.is_personal());
    personal(said).or(personal(other)).or(said)
}

/// In a map such as `{"wechat": …, "qq": …}` the keys are the values' labels.
fn told_by_keys(column: &Column, part: &Part) -> Said {
    let (Step::Each, map) = part.place.steps.split_last()? else { return None };
    let keys =
        column.parts.iter().find(|it| it.place.steps.split_last() == Some((&Step::Key, map)));
    let labels =
        keys?.profile.as_ref()?.own.iter().filter(|(traits, _)| traits.form == Form::Label);
    let content = labels.filter_map(|(traits, _)| traits.kind).min()?;
    Some((Label::Personal(content), ToldBy::Keys))
}
