//! The tallies of one place's values, and of the members of those that are JSON.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;

use hivemask::json;
use hivemask::traits::{DEEPEST_MEMBER, Form, Label, NAMES, Traits};

use super::tally::{Counts, Tally};

/// A name that no word list knows may be someone's, as in `{"zhangsan": 3}`, if it is rarer than
/// this or has more such names beside it than this.
const RAREST_NAME: u64 = 5;
const MOST_UNKNOWN_NAMES: usize = 50;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Step {
    Name(String),
    /// Any member whose name is data.
    Any,
    /// Those names themselves.
    Names,
}

/// The way to a member. Arrays take no step.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Path(pub Vec<Step>);

impl Path {
    fn read(path: &str) -> Option<Self> {
        let outer = path.strip_suffix(NAMES);
        let steps = json::steps(outer.unwrap_or(path)).ok()?.into_iter().map(|step| match step {
            json::Step::Name(name) => Step::Name(name.to_owned()),
            _ => Step::Any,
        });
        Some(Self(steps.chain(outer.map(|_| Step::Names)).collect()))
    }

    pub fn has_only_names(&self) -> bool {
        self.0.iter().all(|step| matches!(step, Step::Name(_)))
    }

    pub fn names(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0
            .iter()
            .filter_map(|step| if let Step::Name(name) = step { Some(&**name) } else { None })
    }
}

impl fmt::Display for Path {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        to.write_str("$")?;
        self.0.iter().try_for_each(|step| match step {
            Step::Name(name) => to.write_str(&json::spell_step(name)),
            Step::Any => to.write_str(".*"),
            Step::Names => to.write_str(NAMES),
        })
    }
}

#[derive(Clone, Debug, Default)]
pub struct Profile {
    pub own: Tally,
    members: Vec<(Path, Traits, Counts)>,
}

impl Profile {
    /// Takes the counts of rows that `pii_traits` gave. `None` if `member` is no path.
    pub fn add(&mut self, member: Option<&str>, traits: Traits, counts: Counts) -> Option<()> {
        match member {
            Some(path) => self.members.push((Path::read(path)?, traits, counts)),
            None => self.own.add(traits, counts),
        }
        Some(())
    }

    /// Each member's tally. Names that differ in letter case are one, as they are to a rule. A name
    /// that may be data is in no path, unless it `is_ruled`.
    pub fn members(&self, is_ruled: impl Fn(&str) -> bool) -> BTreeMap<Path, Tally> {
        let mut rows = self.members.clone();
        rows.sort_by(|one, other| one.0.cmp(&other.0));
        let (mut spellings, mut unknown) = (HashMap::new(), HashSet::new());
        for step in rows.iter_mut().flat_map(|(path, ..)| &mut path.0) {
            let Step::Name(name) = step else { continue };
            let first = spellings.entry(json::fold_case(name)).or_insert_with(|| {
                // Within something known, a bare `id` or `title` is known too.
                if !is_ruled(name) && Label::read_within(name, "product").is_none() {
                    unknown.insert(Step::Name(name.clone()));
                }
                name.clone()
            });
            name.clone_from(first);
        }
        let mut members = merged(rows);
        for depth in 0..DEEPEST_MEMBER {
            members = without_data_at(depth, members, &unknown);
        }
        members
    }
}

fn merged(rows: impl IntoIterator<Item = (Path, Traits, Counts)>) -> BTreeMap<Path, Tally> {
    let mut members = BTreeMap::<_, Tally>::new();
    for (path, traits, counts) in rows {
        members.entry(path).or_default().add(traits, counts);
    }
    members
}

fn without_data_at(
    depth: usize,
    members: BTreeMap<Path, Tally>,
    unknown: &HashSet<Step>,
) -> BTreeMap<Path, Tally> {
    let mut objects = HashMap::<&[Step], HashMap<&Step, u64>>::new();
    for (Path(steps), tally) in &members {
        if let Some(name) = steps.get(depth).filter(|name| unknown.contains(name)) {
            let uses = objects.entry(&steps[..depth]).or_default().entry(name).or_default();
            *uses = tally.values().max(*uses);
        }
    }
    if objects.is_empty() {
        return members;
    }
    let mut rows = Vec::new();
    for (path, tally) in &members {
        let (Path(steps), mut path) = (path, path.clone());
        let names = steps.get(..depth).and_then(|object| objects.get(object));
        if let Some((names, uses)) = names.and_then(|it| Some((it, it.get(steps.get(depth)?)?)))
            && (*uses < RAREST_NAME || names.len() > MOST_UNKNOWN_NAMES)
        {
            path.0[depth] = Step::Any;
            let name = Traits { kind: None, form: Form::Code, digits: 0 };
            let once = Counts { values: 1, different: 1, alone: 1 };
            rows.push((Path([&steps[..depth], &[Step::Names]].concat()), name, once));
        }
        rows.extend(tally.iter().map(|(traits, counts)| (path.clone(), traits, counts)));
    }
    merged(rows)
}
