//! What to do with one part or member, taken alone.

use hivemask::functions::parse_rules;
use hivemask::rules::schema::Shape;
use hivemask::rules::tree::{self, Action};
use hivemask::traits::{Content, Form, Traits};

use super::evidence::{Judgement, Limits};
use super::origin::Treatment;
use super::subject::Subject;
use super::tally::Tally;

/// How many different values a suggested rule may turn into NULL. `copy` allows twice as many, of
/// which stand-ins for no value take some.
const MOST_LOST: u64 = 10;
/// What `pseudonym_id` takes.
const WHOLE: [Form; 2] = [Form::Whole, Form::DayNumber];
const REVIEWED: &str = "keep(reviewed)";

#[derive(Clone)]
pub struct Advice {
    pub action: Action,
    /// Whether the action is only what a person may choose after a look at the values.
    pub for_review: bool,
    pub note: Option<String>,
}

impl Advice {
    pub fn take(action: &str) -> Self {
        let mut rules = parse_rules(&format!("it={action}")).expect("the registry has it");
        Self { action: rules.remove(0).action, for_review: false, note: None }
    }

    pub fn review(action: &str, why: impl Into<String>) -> Self {
        Self { for_review: true, note: Some(why.into()), ..Self::take(action) }
    }

    pub fn unknown(why: impl Into<String>) -> Self {
        Self::review(REVIEWED, why)
    }

    pub fn drop(why: impl Into<String>) -> Self {
        Self { note: Some(why.into()), ..Self::take("drop") }
    }

    pub fn is_published(&self) -> bool {
        !self.for_review && self.action != Action::Drop
    }
}

/// Whether a key is mostly whole numbers. Phones and cards are not, since they have other spellings.
pub fn is_mostly_numbered(key: &Tally) -> bool {
    let is_other = |kind| matches!(kind, Content::Phone | Content::IdCard | Content::BankCard);
    key.share(|it| WHOLE.contains(&it.form) && !it.kind.is_some_and(is_other)) > 0.5
}

/// What advice depends on, beside its subject.
#[derive(Clone, Copy)]
pub struct Setting {
    pub limits: Limits,
    /// Whether the sample has every row.
    pub is_complete: bool,
}

impl Setting {
    /// Whether `copy` would accept a rule that gives NULL for all but the values that fit. In a
    /// sample, a misfit that stands alone is a sign of many more.
    pub fn is_lossless(self, tally: &Tally, fits: impl Fn(Traits) -> bool) -> bool {
        let lost = tally.count(|traits| !fits(traits));
        lost.different <= MOST_LOST && (self.is_complete || lost.alone == 0)
    }

    /// Whether `pseudonym_id` takes a key's values, or `None` if it has none that say.
    pub fn is_numbered(self, subject: &Subject<'_>) -> Option<bool> {
        let is_whole = |traits: Traits| WHOLE.contains(&traits.form);
        let tally = &subject.tally;
        let is_numbered = is_mostly_numbered(tally) && self.is_lossless(tally, is_whole);
        (tally.values() > 0).then_some(is_numbered)
    }

    pub fn judge(self, subject: &Subject<'_>) -> Judgement {
        let evidence = subject.evidence(self.limits);
        evidence.judge(&evidence.found(), false)
    }

    /// `key` is the function for it if it is a person's key.
    pub fn advise(self, subject: &Subject<'_>, key: &str) -> Advice {
        let (evidence, origin) = (subject.evidence(self.limits), subject.origin);
        let is_clean = !evidence.is_over(evidence.share(&evidence.found()));
        let is_hidden = !matches!(evidence.treatment, Treatment::Kept | Treatment::Searched);
        let is_hashed = subject.tally.share_of(&[Form::Digest]) > 0.5;
        let advice = match (self.judge(subject), origin.0) {
            (Judgement::Personal(Content::Secret, _), _) => {
                Advice::drop("it seems to hold secrets")
            }
            _ if origin.unkeyed_hash().is_some() => Advice::take("pseudonym"),
            _ if is_hidden && is_clean => Advice::take("keep('already masked')"),
            (_, Some(rule)) if origin.reason().is_some() => {
                Advice { action: rule.action.clone(), for_review: false, note: None }
            }
            (Judgement::Harmless(_), _) => Advice::take("keep"),
            (Judgement::Unknown, _) if subject.tally.values() == 0 => {
                Advice::unknown("it has no values to judge by")
            }
            (Judgement::Unknown, _) => Advice::unknown("nothing says what it holds"),
            (Judgement::Mixed(content), _) => Advice::review(
                "pseudonym",
                format!("some values are of the kind {}", content.name()),
            ),
            (Judgement::Personal(Content::Key, _), _) => Advice::take(key),
            (Judgement::Personal(content, _), _) if is_hashed && !content.is_sensitive() => {
                Advice::take("pseudonym")
            }
            (Judgement::Personal(content, _), _) => self.hide(content, &subject.tally),
        };
        let suits = match (&advice.action, evidence.shape) {
            (Action::Chain(links), Shape::Value(value)) => tree::result_type(links, *value).is_ok(),
            (action, _) => !matches!(action, Action::Chain(_)),
        };
        if suits {
            advice
        } else {
            Advice::drop(format!("{} does not take its type", advice.action))
        }
    }

    /// A typed mask needs no key, and stars whatever is not of its kind.
    fn hide(self, content: Content, tally: &Tally) -> Advice {
        let is_date = |it: Traits| matches!(it.form, Form::Day | Form::DayNumber | Form::Time);
        let is_degrees =
            |it: Traits| matches!(it.form, Form::Whole | Form::Fraction) && it.digits <= 3;
        let is_number = |it: Traits| matches!(it.form, Form::Whole | Form::Fraction);
        Advice::take(match content {
            Content::Phone => "mask_phone",
            Content::IdCard => "mask_idcard",
            Content::BankCard => "mask_bankcard",
            Content::Email => "mask_email",
            Content::Ip => "mask_ip",
            Content::Plate => "mask_plate",
            Content::Address => "mask_address",
            Content::Name => "mask_name",
            Content::Document => "mask_keep(1,2)",
            Content::Device | Content::Account | Content::Key => "pseudonym",
            Content::Birthday if tally.share_of(&[Form::YearLast]) == 1.0 => "mask_keep(0,4)",
            Content::Birthday if self.is_mostly(tally, is_date) => "round_date(year)",
            Content::Birthday => return Advice::drop("birthdays that round_date cannot read"),
            // Rounding would leave metres, or millionths of a degree, as they are.
            Content::Coordinate
                if self.is_mostly(tally, is_degrees)
                    && tally.share(is_number) == tally.share(is_degrees) =>
            {
                "round_number(0.01)"
            }
            Content::Coordinate => return Advice::drop("positions that round_number cannot blur"),
            Content::Text => return Advice::review("redact_text", "free text"),
            _ => return Advice::drop(format!("sensitive: {}", content.name())),
        })
    }

    fn is_mostly(self, tally: &Tally, fits: impl Fn(Traits) -> bool) -> bool {
        tally.share(|traits| !fits(traits)) < 0.5 && self.is_lossless(tally, fits)
    }
}
