//! The findings for people, for programs, and as rules.

use std::collections::HashMap;

use hivemask::rules::tree::{Action, canonical};
use serde_json::{Map, Value, json};

use super::keys::mixed_keys;
use super::scanner::{Scanned, Unread};
use crate::cluster::hive::Rows;
use crate::cluster::preview::{self, shown};
use crate::judge::{Finding, Suggestion, Verdict};

/// A finding, and the suggestion for it. A member that has none falls under `*=drop`.
type Pair<'a> = (&'a Finding, Option<&'a Suggestion>);

fn pairs(table: &Scanned) -> impl Iterator<Item = Pair<'_>> {
    let mut by_path = HashMap::new();
    for part in &table.suggestions {
        let path = |member: &Suggestion| format!("{}:{}", part.rule.selector, member.rule.selector);
        by_path.extend(part.members.iter().map(|member| (path(member), member)));
        by_path.insert(part.rule.selector.clone(), part);
    }
    table.findings.iter().map(move |finding| (finding, by_path.get(&finding.path).copied()))
}

/// An audit shows the rule that made each column, in place of the one that is suggested.
pub fn text(tables: &[Scanned], is_audit: bool) -> String {
    let section = |table: &Scanned| {
        let rule = if is_audit { ["made with", "verdict"] } else { ["rule", "note"] };
        let columns = ["column", "type", "kind", "told by", "share"].into_iter().chain(rule);
        let rows = pairs(table).map(|pair| row(pair, is_audit)).collect();
        let grid = preview::grid(&Rows { columns: columns.map(String::from).collect(), rows });
        let unit = if table.rows == 1 { "row" } else { "rows" };
        format!("{}: {} {unit} examined\n{grid}", table.table.name, table.rows)
    };
    match tables {
        [] => "No table was examined.".to_owned(),
        _ => Vec::from_iter(tables.iter().map(section)).join("\n\n"),
    }
}

fn row((finding, suggestion): Pair<'_>, is_audit: bool) -> Vec<Option<String>> {
    let (kind, told_by) =
        finding.content.map(|(it, by)| (it.name(), by.name())).unwrap_or_default();
    let share = match finding.share * 100.0 {
        0.0 => String::new(),
        ..0.1 => "<0.1%".to_owned(),
        percent => format!("{percent:.1}%"),
    };
    let (rule, note) = match suggestion {
        _ if is_audit => {
            (finding.made_by.as_ref().map(brief).unwrap_or_default(), finding.verdict.name().into())
        }
        Some(it) if !it.for_review => (brief(&it.rule.action), note(finding, Some(it))),
        _ => ("(review)".to_owned(), note(finding, suggestion)),
    };
    let cells = [&finding.path, &finding.data_type, kind, told_by, &share, &rule, &note];
    cells.map(|cell| Some(cell.to_owned())).into()
}

/// The members of a document have rows of their own.
fn brief(action: &Action) -> String {
    let whole = action.to_string();
    if whole.starts_with("mask_json(") { "mask_json(…)".to_owned() } else { whole }
}

fn note(finding: &Finding, suggestion: Option<&Suggestion>) -> String {
    let own = suggestion.filter(|it| it.members.is_empty() || it.for_review);
    let remark = finding.remark.as_ref().filter(|_| finding.unkeyed_hash.is_some());
    remark.or(own.and_then(|it| it.note.as_ref())).cloned().unwrap_or_default()
}

/// A rule file. What is for review is a comment, and comes into force when its `#` is removed.
pub fn rules(suggestions: &[Suggestion]) -> String {
    let mut lines = Vec::<String>::new();
    for it in suggestions {
        let rule = it.rule.to_string();
        match (&it.note, lines.last_mut()) {
            (None, Some(last)) if it.for_review => *last += &format!(", {}", shown(&rule)),
            (Some(why), _) if it.for_review => {
                lines.extend([format!("# Review: {why}"), format!("# {}", shown(&rule))]);
            }
            _ if !it.members.is_empty() => {
                let opening = &rule[..rule.len() - it.rule.action.to_string().len()];
                lines.extend([format!("{opening}mask_json("), "  *=drop".to_owned()]);
                lines.extend(it.members.iter().flat_map(member).chain([")".to_owned()]));
            }
            (why, _) => lines.extend(why.iter().map(|why| format!("# {why}")).chain([rule])),
        }
    }
    lines.join("\n")
}

fn member(it: &Suggestion) -> impl Iterator<Item = String> {
    let comment = it.note.as_ref().map(|why| match it.for_review {
        true => format!("  # Review: {why}. To publish it, put {} for drop", it.rule.action),
        false => format!("  # {why}"),
    });
    comment.into_iter().chain([format!("  {}", it.in_force())])
}

pub fn json(tables: &[Scanned], failures: &[Unread]) -> Value {
    let column = |(finding, suggestion): Pair<'_>| {
        let kinds = finding.kinds.iter().map(|(kind, count)| (kind.name().into(), json!(count)));
        let rule = suggestion.filter(|it| !it.for_review).map(|it| &it.rule.action);
        let note = Some(note(finding, suggestion)).filter(|note| !note.is_empty());
        json!({
            "name": finding.path,
            "column": finding.column,
            "type": finding.data_type,
            "kind": finding.content.map(|(content, _)| content.name()),
            "told_by": finding.content.map(|(_, told_by)| told_by.name()),
            "values": finding.values,
            "found": Map::from_iter(kinds),
            "share": finding.share,
            "verdict": finding.verdict.name(),
            "exposed": finding.verdict == Verdict::Exposed,
            "rule": rule.filter(|rule| **rule != Action::Drop).map(Action::to_string),
            "review": rule.is_none(),
            "unkeyed_hash": finding.unkeyed_hash,
            "note": note.or(finding.remark.clone()),
        })
    };
    let table = |table: &Scanned| {
        let rules = table.suggestions.iter().filter(|it| !it.for_review).map(|it| &it.rule);
        json!({
            "name": table.table.name.to_string(),
            "rows": table.rows,
            "rules": canonical(&Vec::from_iter(rules)),
            "columns": Value::from_iter(pairs(table).map(column)),
        })
    };
    let failure =
        |(name, failure): &Unread| json!({"name": name.to_string(), "error": failure.message});
    let mixed = mixed_keys(tables.iter().map(|scanned| &scanned.table));
    json!({
        "tables": Value::from_iter(tables.iter().map(table)),
        "unread": Value::from_iter(failures.iter().map(failure)),
        "mixed_keys": Value::from_iter(mixed.iter().map(|it| json!({"key": it.key, "versions": it.versions}))),
    })
}
