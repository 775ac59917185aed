//! The report for a terminal.

use super::facts::{ColumnFacts, Report, TableFacts};
use super::risk::Risk;
use super::words::{Language, Remark};
use crate::cluster::hive::Rows;
use crate::cluster::preview::{self, shown};

pub fn summary(report: &Report, language: Language) -> String {
    let remarks = language.summary(report).into_iter().map(|remark| said(&remark, language));
    lines([language.title(report), language.made(report), String::new()].into_iter().chain(remarks))
}

pub fn whole(report: &Report, language: Language) -> String {
    let mut parts = vec![summary(report, language)];
    parts.extend(report.risks.iter().map(|it| risk(it, language)));
    parts.extend(report.tables.iter().map(|it| table(it, language)));
    let (title, limits) = language.limits();
    parts.push(lines([format!("== {title}")].into_iter().chain(limits.map(String::from))));
    parts.join("\n\n")
}

fn risk(risk: &Risk, language: Language) -> String {
    let title = format!("== {}: {}", language.risk_title(), risk.table);
    let measures = language.measures(&risk.all).map(|(name, Remark { label, detail, .. })| {
        let rows = if detail.is_empty() { detail } else { format!(" ({detail})") };
        format!("{name}{}{label}{rows}", language.pick(": ", "："))
    });
    let advice = said(&language.advice(risk), language);
    let head = [title, language.grouping(risk)].into_iter().chain(measures).chain([advice]);
    let (headings, rows) = language.without_each(risk);
    format!("{}\n{}", lines(head), grid(headings, rows))
}

fn table(table: &TableFacts, language: Language) -> String {
    let title = format!("== {} {}", table.name, table.comment).trim_end().to_owned();
    let history = language.history(table).into_iter();
    let history =
        history.map(|(label, value)| format!("{label}{}{value}", language.pick(": ", "：")));
    let rows = table.columns.iter().flat_map(|column| column_rows(column, language));
    let headings = language.column_headings().map(String::from).into();
    format!("{}\n{}", lines([title].into_iter().chain(history)), grid(headings, rows.collect()))
}

/// As many rows as the column has lines of rules, keys or findings.
fn column_rows(column: &ColumnFacts, language: Language) -> Vec<Vec<String>> {
    let sources = column.rules.iter().flat_map(|rule| {
        [rule.source.clone()].into_iter().chain(vec![String::new(); rule.lines.len() - 1])
    });
    let cells: [Vec<String>; 6] = [
        vec![column.name.clone()],
        vec![column.outer_type().to_owned()],
        sources.collect(),
        column.rules.iter().flat_map(|rule| rule.lines.clone()).collect(),
        column.keys.iter().cloned().collect(),
        language.findings(column).iter().map(|remark| said(remark, language)).collect(),
    ];
    let height = cells.iter().map(Vec::len).max().unwrap_or_default();
    let row = |at| cells.iter().map(|cell| cell.get(at).cloned().unwrap_or_default()).collect();
    (0..height).map(row).collect()
}

fn said(remark: &Remark, language: Language) -> String {
    format!("{}{}{}", remark.label, language.colon(remark), remark.detail)
}

fn lines(lines: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(lines.into_iter().map(|line| shown(&line))).join("\n")
}

fn grid(columns: Vec<String>, rows: Vec<Vec<String>>) -> String {
    let rows = rows.into_iter().map(|row| row.into_iter().map(Some).collect());
    preview::grid(&Rows { columns, rows: rows.collect() })
}
