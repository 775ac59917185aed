//! The audit: what each part of a table holds, and whether that may be published as it stands.

use std::collections::BTreeMap;

use hivemask::rules::tree::Action;
use hivemask::traits::{Content, Form};

use super::advice::Setting;
use super::evidence::{Evidence, Judgement, Limits, ToldBy};
use super::origin::Treatment;
use super::sample::Sample;
use super::subject::{Subject, Subjects, subjects};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// Personal, and in clear.
    Exposed,
    /// Kept, with nothing to show that it is harmless.
    Unjudged,
    /// Its rule may not be enough, a few values may be personal, or it has none yet.
    Unproven,
    /// It would fail, but was kept with a reason.
    Accepted,
    Hidden,
    Harmless,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Exposed => "exposed",
            Self::Unjudged => "unjudged",
            Self::Unproven => "unproven",
            Self::Accepted => "accepted",
            Self::Hidden => "hidden",
            Self::Harmless => "harmless",
        }
    }

    pub fn fails(self) -> bool {
        matches!(self, Self::Exposed | Self::Unjudged)
    }
}

pub struct Finding {
    pub column: String,
    /// The column or its part as a rule names it, and then a JSON member's path: `contact.tel`,
    /// `ids[key]`, `extra:$.user.tel`.
    pub path: String,
    pub data_type: String,
    /// What it likely holds.
    pub content: Option<(Content, ToldBy)>,
    /// How many values were examined, and how many of them are of each kind.
    pub values: u64,
    pub kinds: BTreeMap<Content, u64>,
    /// The share of its values, from 0 to 1, that hold clear personal data.
    pub share: f64,
    pub verdict: Verdict,
    /// Why it is unjudged or unproven, or the reason that it was kept for.
    pub remark: Option<String>,
    /// The stored rule that made it.
    pub made_by: Option<Action>,
    pub unkeyed_hash: Option<&'static str>,
}

/// One for each part of each column, followed by one for each member if the part is JSON.
pub fn findings(sample: &Sample, limits: Limits) -> Vec<Finding> {
    let (mut findings, setting) = (Vec::new(), Setting { limits, is_complete: sample.is_complete });
    for (column, parts) in sample.columns.iter().zip(subjects(sample)) {
        for part in &parts {
            let each = [&part.own].into_iter().chain(&part.members);
            findings.extend(each.map(|it| Finding::new(&column.field.name, part, it, setting)));
        }
    }
    findings
}

impl Finding {
    fn new(column: &str, of: &Subjects<'_>, subject: &Subject<'_>, setting: Setting) -> Self {
        let (evidence, origin) = (subject.evidence(setting.limits), subject.origin);
        let kinds = evidence.found();
        let documents = of.documents.filter(|_| subject.member.is_none());
        let (judgement, share) = match documents {
            // Its members speak for it.
            Some(_) if subject.tally.values() == 0 => (Judgement::Harmless(ToldBy::Values), 0.0),
            _ => (evidence.judge(&kinds, true), evidence.share(&kinds)),
        };
        let (verdict, remark) = match of.part.profile {
            None => (Verdict::Unjudged, Some("its type cannot be looked into".to_owned())),
            Some(_) if evidence.is_over(share) => (Verdict::Exposed, None),
            Some(_) => verdict(subject, &evidence, judgement, setting.is_complete),
        };
        let is_kept = matches!(evidence.treatment, Treatment::Kept | Treatment::Searched);
        let (verdict, remark) = match (verdict, kinds.keys().next()) {
            (Verdict::Harmless | Verdict::Hidden, Some(kind)) if is_kept => {
                let why =
                    format!("a few values, within --max-share, are of the kind {}", kind.name());
                (Verdict::Unproven, Some(why))
            }
            _ => (verdict, remark),
        };
        let (verdict, remark) = match origin.reason() {
            Some(reason) if verdict <= Verdict::Unproven => {
                (Verdict::Accepted, Some(reason.into()))
            }
            _ if verdict.fails() && subject.belies_its_rule() => {
                (verdict, Some("it has values that its rule cannot have made".to_owned()))
            }
            _ => (verdict, remark),
        };
        let part = of.part.place.to_string();
        Self {
            column: column.to_owned(),
            path: subject.member.as_ref().map_or(part.clone(), |member| format!("{part}:{member}")),
            data_type: if subject.member.is_some() { "json" } else { &of.part.data_type }
                .to_owned(),
            content: match judgement {
                Judgement::Personal(content, by) => Some((content, by)),
                Judgement::Mixed(content) => Some((content, ToldBy::Values)),
                Judgement::Harmless(_) | Judgement::Unknown => None,
            },
            values: subject.tally.values() + documents.unwrap_or(0),
            kinds,
            share,
            verdict,
            remark,
            made_by: origin.0.map(|rule| rule.action.clone()),
            unkeyed_hash: origin.unkeyed_hash(),
        }
    }
}

/// For what has no more clear values than the limit allows.
fn verdict(
    subject: &Subject<'_>,
    evidence: &Evidence<'_>,
    judgement: Judgement,
    is_complete: bool,
) -> (Verdict, Option<String>) {
    let doubt = |verdict, why: &str| (verdict, Some(why.to_owned()));
    if let Some(function) = subject.origin.unkeyed_hash().filter(|_| !subject.belies_its_rule()) {
        let why = format!("made with {function}, an unkeyed hash that anyone can undo");
        return (Verdict::Unproven, Some(why));
    }
    let is_searched = evidence.treatment == Treatment::Searched;
    let is_hashed = subject.origin.0.is_none() && subject.tally.share_of(&[Form::Digest]) > 0.5;
    match judgement {
        Judgement::Personal(content, _)
            if evidence.treatment == Treatment::Cut
                && (content == Content::Text || content.is_sensitive()) =>
        {
            doubt(Verdict::Unproven, "its mask leaves a part, which may say as much as the whole")
        }
        _ if !is_searched && evidence.treatment != Treatment::Kept => (Verdict::Hidden, None),
        Judgement::Harmless(_) => (Verdict::Harmless, None),
        Judgement::Personal(Content::Text, _) | Judgement::Unknown if is_searched => {
            doubt(Verdict::Unproven, "free text, of which no masker finds all")
        }
        Judgement::Personal(Content::Text, _) => (Verdict::Exposed, None),
        _ if is_starred(evidence, judgement) => (Verdict::Hidden, None),
        // These are digests in clear too.
        Judgement::Personal(Content::Secret | Content::Device, _) => (Verdict::Exposed, None),
        _ if is_hashed => {
            doubt(Verdict::Unjudged, "looks hashed; if without a key, anyone can undo it")
        }
        Judgement::Personal(..) | Judgement::Mixed(_) => (Verdict::Exposed, None),
        Judgement::Unknown if subject.tally.values() == 0 => match is_complete {
            true => doubt(Verdict::Unproven, "it has no values"),
            false => doubt(Verdict::Unjudged, "it has no values in the sample"),
        },
        Judgement::Unknown => doubt(Verdict::Unjudged, "nothing says what it holds"),
    }
}

/// A star among unknown values, as in `3*4`, shows no mask.
fn is_starred(evidence: &Evidence<'_>, judgement: Judgement) -> bool {
    matches!(judgement, Judgement::Personal(..)) && evidence.is_all(&[Form::Starred, Form::Place])
}
