//! The report as one HTML file. `templates/report.html` escapes all that it is given.

use askama::Template;

use super::facts::Report;
use super::risk::{Band, Risk};
use super::words::{Language, percent};
use crate::cluster::preview::shown;

/// In the chart's own units.
const BAR_PITCH: usize = 120;
const BASELINE: f64 = 230.0;
const TALLEST: f64 = 185.0;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    report: &'a Report,
    language: Language,
}

struct Bar {
    middle: usize,
    top: f64,
    height: f64,
    tone: &'static str,
    size: String,
    share: String,
    rows: String,
}

pub fn render(report: &Report, language: Language) -> String {
    Vec::from_iter(Page { report, language }.to_string().split('\n').map(shown)).join("\n")
}

impl Page<'_> {
    fn say(&self, english: &'static str, chinese: &'static str) -> &'static str {
        self.language.pick(english, chinese)
    }

    /// Labels, counts and tones.
    fn totals(&self) -> [(&'static str, usize, &'static str); 4] {
        let columns = || self.report.columns();
        let masked = columns().filter(|it| it.rules.iter().any(|rule| rule.is_function)).count();
        let failing =
            columns().filter(|it| it.findings.iter().any(|it| it.verdict.fails())).count();
        [
            (self.say("Tables", "表"), self.report.tables.len(), ""),
            (self.say("Columns", "列"), columns().count(), ""),
            (self.say("With a masking rule", "有脱敏规则的列"), masked, ""),
            (
                self.say("Failing the scan", "不合格的列"),
                failing,
                if failing > 0 { "bad" } else { "" },
            ),
        ]
    }

    fn bars(&self, risk: &Risk) -> Vec<Bar> {
        let most = risk.sizes.iter().map(|band| band.portion.rows).max().unwrap_or_default();
        let bar = |(at, band): (usize, &Band)| {
            let rows = band.portion.rows;
            // A few rows among millions must still show.
            let height = (rows as f64 / most as f64 * TALLEST).round().max(2.0);
            let height = if rows == 0 { 0.0 } else { height };
            Bar {
                middle: at * BAR_PITCH + BAR_PITCH / 2,
                top: BASELINE - height,
                height,
                tone: match band.from {
                    1 => "bad",
                    2..5 => "warn",
                    5..20 => "mid",
                    _ => "calm",
                },
                size: band.label(),
                share: percent(band.portion.share),
                rows: self.language.rows(rows),
            }
        };
        risk.sizes.iter().enumerate().map(bar).collect()
    }
}
