//! What a run of tables and a run of views both start from.

use std::collections::{BTreeMap, BTreeSet};

use super::crew::Crew;
use super::decide::Wanted;
use super::request::Request;
use super::summary::{Outcome, Summary};
use super::survey::Survey;
use super::{keys, write};
use crate::cluster::copy::refusals::refuse;
use crate::cluster::copy::{partition, record};
use crate::cluster::hive::TableName;
use crate::cluster::progress::Progress;
use crate::failure::{Exit, Failure, Result};

pub struct Outset<'a> {
    pub wanted: BTreeMap<&'a str, Wanted<'a>>,
    /// The tables that are under a key which has been replaced.
    pub stale: BTreeSet<&'a str>,
    pub summary: Summary,
}

impl<'a> Outset<'a> {
    pub fn new(survey: &'a Survey<'_>, request: &Request) -> Result<Self> {
        let options = &request.options;
        let mut wanted = BTreeMap::new();
        for table in survey.checked.tables.iter().filter(|it| !survey.failed.contains_key(&it.name))
        {
            let (source, target) =
                (&survey.sources[&table.name], TableName::new(&survey.policy.target, &table.name));
            wanted.insert(
                &*table.name,
                Wanted::new(source, &target, table, &survey.fingerprints, &survey.release)?,
            );
        }
        let keys = wanted.iter().map(|(name, wanted)| (*name, wanted.keys())).collect();
        let stale = keys::stale(survey.targets.values(), &keys, &survey.fingerprints);
        let mut summary = survey.summary(options);
        if let Err(refusal) = may_change_keys(survey, request, &wanted, &stale) {
            summary.refusal = Some(if options.dry_run { refusal } else { return Err(refusal) });
        }

        Ok(Self { wanted, stale, summary })
    }
}

/// After a key has changed nothing is published, unless all of the database follows.
fn may_change_keys(
    survey: &Survey<'_>,
    request: &Request,
    wanted: &BTreeMap<&str, Wanted<'_>>,
    stale: &BTreeSet<&str>,
) -> Result<()> {
    let (options, target) = (&request.options, &survey.policy.target);
    if !stale.is_empty() && (!options.rekey || options.only.is_some()) {
        let change = stale
            .iter()
            .find_map(|it| record::changed_keys(&survey.targets[*it], wanted.get(it)?.keys()));
        return refuse(format!(
            "the key has changed{}, so new tokens would not join with those in {} of {target}; \
             restore the key, or publish all with --rekey",
            change.map(|[old, new]| format!(" from {old} to {new}")).unwrap_or_default(),
            partition::named(&Vec::from_iter(stale)),
        ));
    }
    let mut left = stale.clone();
    left.retain(|name| survey.policy.tables().all(|listed| listed != *name));
    for table in survey.departed().filter(|_| options.waivers.prune) {
        left.remove(&*table.name.table);
    }
    if left.is_empty() {
        return Ok(());
    }
    refuse(format!(
        "{} of {target} would stay under the old key; list them in the policy, drop them, or copy \
         them with --rekey first",
        partition::named(&Vec::from_iter(left))
    ))
}

pub fn held_back() -> Failure {
    Failure::new(Exit::Refused, "held back, since another table could not move to the new key")
}

/// Drops what has left the policy.
pub fn prune<'a>(
    crew: &mut Crew<'_>,
    survey: &Survey<'_>,
    request: &Request,
    dropped: impl IntoIterator<Item = &'a mut Outcome>,
    progress: &Progress,
) {
    for outcome in dropped {
        let (job, progress) =
            (request.job(survey.policy, &outcome.table), progress.part(&outcome.table));
        crew.first()
            .with(|hive| write::remove(hive, &job, &progress))
            .unwrap_or_else(|it| outcome.fail(it));
    }
}
