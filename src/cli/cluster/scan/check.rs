//! `--check`: whether what was scanned may stay published.

use super::keys::mixed_keys;
use super::scanner::Scanned;
use crate::cluster::preview::shown;
use crate::failure::{Exit, Failure, Result};
use crate::judge::{Finding, Verdict};

/// Says on standard error what fails, and last of all what could not be judged.
pub fn check(tables: &[Scanned], allow_unjudged: bool) -> Result<()> {
    let list = |verdict: Verdict, heading: &str| {
        let of_table = |table: &Scanned| {
            let findings = table.findings.iter().filter(|finding| finding.verdict == verdict);
            Vec::from_iter(findings.map(|it| format!("  {}.{}", table.table.name, line(it))))
        };
        let lines = Vec::from_iter(tables.iter().flat_map(of_table));
        if !lines.is_empty() {
            eprintln!("hivemask: {heading}:\n{}", lines.join("\n"));
        }
        lines.len()
    };
    list(Verdict::Accepted, "kept with a reason");
    let exposed = list(Verdict::Exposed, "personal data in clear");
    let mixed = mixed_keys(tables.iter().map(|scanned| &scanned.table));
    mixed.iter().for_each(|mixed| eprintln!("hivemask: {mixed}, and those do not join"));
    let unproven = list(Verdict::Unproven, "could not judge, and let pass");
    let unjudged = list(Verdict::Unjudged, "could not judge, and kept with no reason");

    let problems = [
        (exposed > 0).then(|| format!("{exposed} with personal data in clear")),
        (unjudged > 0 && !allow_unjudged).then(|| format!("{unjudged} that could not be judged")),
    ];
    let problems = Vec::from_iter(problems.into_iter().flatten()).join(" and ");
    let columns = (!problems.is_empty()).then(|| {
        format!("of the columns, {problems}: mask or drop each, or give its rule as keep('reason')")
    });
    let keys = (!mixed.is_empty()).then(|| "the keys are mixed: finish with --rekey".to_owned());
    match Vec::from_iter(columns.into_iter().chain(keys)) {
        failures if failures.is_empty() => {
            let doubts = unproven + unjudged;
            eprintln!(
                "hivemask: nothing in the rows sampled fails the check; {doubts} of the columns \
                 could not be judged"
            );
            Ok(())
        }
        failures => Err(Failure::new(Exit::Input, failures.join("; "))),
    }
}

fn line(finding: &Finding) -> String {
    let told =
        finding.content.map(|(content, by)| format!("{}, by its {}", content.name(), by.name()));
    let why = finding.remark.clone().or(told).unwrap_or_default();
    shown(&format!("{}: {why}", finding.path))
}
