//! Weighs one place's values against its label.

use std::collections::BTreeMap;

use hivemask::engine::Type;
use hivemask::rules::schema::Shape;
use hivemask::traits::{Content, Form, Label, Traits};

use super::origin::Treatment;
use super::tally::Tally;

/// The share of values that may disagree with a harmless label, as dirt does.
pub const DIRT: f64 = 0.02;
/// The share of a thing's names that may read as sentences.
const MOST_PROSE: f64 = 0.01;
/// A small set has at most this many values, and each comes this often on average.
const SMALL_SET: u64 = 50;
const REPEATS: u64 = 5;
/// How many matches among tokens are chance whatever their share, since a table may be tiny.
const STRAY_TOKENS: u64 = 5;

#[derive(Clone, Copy, clap::Args)]
#[command(next_help_heading = "What counts as clear data")]
pub struct Limits {
    /// The share of a column's values that may hold personal data and pass --check
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    #[arg(default_value_t = Self::default().max_share)]
    pub max_share: f64,
    /// The share of bare numbers or codes of one length that may look like a phone, an ID or a card by chance
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    #[arg(default_value_t = Self::default().max_chance)]
    pub max_chance: f64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { max_share: 0.1, max_chance: 20.0 }
    }
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().trim_end_matches('%').parse().ok();
    number
        .filter(|number| (0.0..100.0).contains(number))
        .ok_or("give a percentage from 0 to under 100")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToldBy {
    Values,
    Type,
    Name,
    Comment,
    /// Those of the map whose values these are.
    Keys,
}

impl ToldBy {
    pub fn name(self) -> &'static str {
        match self {
            Self::Values => "values",
            Self::Type => "type",
            Self::Name => "name",
            Self::Comment => "comment",
            Self::Keys => "keys",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Judgement {
    Personal(Content, ToldBy),
    /// A few of its values are personal, and nothing says what the others are.
    Mixed(Content),
    Harmless(ToldBy),
    Unknown,
}

/// All that is known of one part, or of one member of its documents.
pub struct Evidence<'a> {
    pub tally: &'a Tally,
    pub shape: &'a Shape,
    pub label: Option<(Label, ToldBy)>,
    pub treatment: Treatment,
    pub limits: Limits,
}

impl Evidence<'_> {
    /// How many values are of each kind, without those that chance or a rule explains.
    pub fn found(&self) -> BTreeMap<Content, u64> {
        let mut found = BTreeMap::new();
        for (traits, counts) in self.tally.iter() {
            if let Some(kind) = traits.kind.filter(|kind| self.is_telling(*kind, traits)) {
                *found.entry(kind).or_default() += counts.values;
            }
        }
        found
    }

    /// The share of values in `found`, from 0 to 1.
    pub fn share(&self, found: &BTreeMap<Content, u64>) -> f64 {
        found.values().sum::<u64>() as f64 / self.tally.values().max(1) as f64
    }

    pub fn is_over(&self, share: f64) -> bool {
        share * 100.0 > self.limits.max_share
    }

    fn is_telling(&self, kind: Content, traits: Traits) -> bool {
        let label = self.label.map(|(label, _)| label);
        let is_explained = label.is_some_and(|label| !label.is_personal());
        let is_alike = |other: Traits| other.kind == Some(kind) && other.form != Form::Label;
        match (kind, traits.form) {
            _ if self.treatment == Treatment::MadeUp => false,
            (_, Form::Label) => false,
            // What `encrypt` gives can look like a line of a private key.
            (Content::Secret, Form::Code) => self.treatment != Treatment::Masked,
            (Content::Ip, _) => label != Some(Label::Version),
            (Content::Birthday, _) => {
                self.treatment != Treatment::Redated && self.tally.share(is_alike) > 0.3
            }
            (Content::Coordinate, Form::Fraction) => {
                label != Some(Label::Measure) && self.tally.share(is_alike) > 0.5
            }
            // Colours, brands and towns look like names now and then.
            (Content::Name, _) => {
                let (names, share) = (self.tally.count(is_alike), self.tally.share(is_alike));
                let are_many = share >= 0.05 || names.different * 2 > self.different();
                match is_explained || self.treatment != Treatment::Kept {
                    true => names.different >= if share > 0.9 { 3 } else { 10 } && are_many,
                    false => names.different >= 3 || share > 0.5,
                }
            }
            (_, Form::Whole | Form::Digits) => !self.is_chance(traits),
            // A random code, such as a waybill's, has the same chance of holding something.
            (Content::Text, _) if traits.digits > 0 => !self.is_chance(traits),
            _ => true,
        }
    }

    fn different(&self) -> u64 {
        self.tally.count(|_| true).different
    }

    /// One in fourteen random numbers of 11 digits is a mobile number, and one in ten passes Luhn.
    /// Numbers of other lengths had no such chance, unless a token's length is chance too.
    fn is_chance(&self, like: Traits) -> bool {
        let form = |it: Traits| if it.form == Form::Digits { Form::Whole } else { it.form };
        let had_chance = |it: Traits| {
            form(it) == form(like)
                && (it.digits == like.digits || self.treatment == Treatment::Renumbered)
        };
        let matching = self.tally.count(|it| had_chance(it) && it.kind.is_some()).values;
        let stray = if self.treatment == Treatment::Renumbered { STRAY_TOKENS } else { 0 };
        matching.saturating_sub(stray) as f64 * 100.0
            <= self.limits.max_chance * self.tally.count(had_chance).values as f64
    }

    /// `is_audit` allows for a sample other than the one that the rules were suggested from.
    pub fn judge(&self, found: &BTreeMap<Content, u64>, is_audit: bool) -> Judgement {
        let commonest = found.iter().max_by_key(|(_, count)| **count);
        let most = commonest.filter(|(_, count)| **count * 2 > self.tally.values());
        let labelled = self.personal_label();
        let is_too_many = |share| if is_audit { self.is_over(share) } else { share > 0.0 };
        let prose = self.tally.share_of(&[Form::Prose]);
        let is_text = is_too_many(self.tally.share_of(&[Form::Json]))
            || match self.label {
                Some((Label::Title, _)) => prose > MOST_PROSE * slack(is_audit) as f64,
                _ => is_too_many(prose),
            };
        match (most.map(|(kind, _)| *kind), labelled) {
            // A key must join whatever it is made of, and no mask is enough for a secret.
            (kind, Some((content, by)))
                if kind != Some(content) && (content == Content::Key || content.is_sensitive()) =>
            {
                Judgement::Personal(content, by)
            }
            (None | Some(Content::Text), Some((content, by))) => Judgement::Personal(content, by),
            (Some(kind), _) => Judgement::Personal(kind, ToldBy::Values),
            _ if is_text => Judgement::Personal(Content::Text, ToldBy::Values),
            _ => match commonest.filter(|_| is_too_many(self.share(found))) {
                Some((Content::Text, _)) => Judgement::Personal(Content::Text, ToldBy::Values),
                Some((kind, _)) => Judgement::Mixed(*kind),
                None => self.harmlessness(is_audit).map_or(Judgement::Unknown, Judgement::Harmless),
            },
        }
    }

    /// What the label says, unless the type or the values rule that out.
    fn personal_label(&self) -> Option<(Content, ToldBy)> {
        let (label, by) = self.label?;
        let numbers = [Form::Whole, Form::Digits, Form::Code, Form::Digest];
        let content = match label {
            Label::Personal(content) => content,
            Label::Person if self.tally.share_of(&numbers) > 0.5 || is_integer(self.shape) => {
                let is_other = self.tally.share(|it| it.kind.is_some_and(|it| it != Content::Name));
                (is_other <= 0.5).then_some(Content::Key)?
            }
            Label::Person => Content::Name,
            _ => return None,
        };
        let is_ruled_out = match content {
            Content::Address | Content::Whereabouts if self.is_all(&[Form::Place]) => true,
            Content::Key | Content::Birthday | Content::Coordinate => false,
            _ if content.is_sensitive() => false,
            // A count of comments is no text.
            Content::Text => is_integer(self.shape),
            _ => self.is_flag(),
        };
        (!is_ruled_out).then_some((content, by))
    }

    fn harmlessness(&self, is_audit: bool) -> Option<ToldBy> {
        let few = |is_odd: &dyn Fn(Traits) -> bool| {
            self.tally.share(is_odd) <= DIRT * slack(is_audit) as f64
        };
        let is_number =
            |it: Traits| matches!(it.form, Form::Whole | Form::Fraction | Form::DayNumber);
        let agrees = |label| match label {
            Label::Reference | Label::Version => true,
            Label::Title => few(&Traits::is_identifier),
            Label::Category => few(&Traits::is_identifier) && self.do_repeat(is_audit),
            Label::Measure => few(&|it| !is_number(it)),
            Label::Time => few(&|it| matches!(it.form, Form::Word | Form::Label | Form::Digest)),
            Label::Personal(content) => content == Content::Text && is_integer(self.shape),
            Label::Person => false,
        };
        if let Some((_, by)) = self.label.filter(|(label, _)| agrees(*label)) {
            return Some(by);
        }
        if self.is_flag() {
            return Some(ToldBy::Type);
        }
        let is_tiny = |it: Traits| it.form == Form::Whole && it.digits <= 2;
        let is_vague =
            |it: Traits| is_tiny(it) || matches!(it.form, Form::Place | Form::Time | Form::Day);
        let are_vague = self.tally.values() > 0
            && !self.is_over(self.tally.share(|it| !is_vague(it)))
            // A date with no time of day may be a child's birthday.
            && self.tally.share_of(&[Form::Day]) < 0.1;
        (are_vague || self.is_small_set(is_audit)).then_some(ToldBy::Values)
    }

    /// Values that mostly differ were typed by people, or number them, whatever their label says.
    fn do_repeat(&self, is_audit: bool) -> bool {
        let forms = [Form::Word, Form::Phrase, Form::Whole, Form::Digits];
        let alone = self.tally.count(|it| forms.contains(&it.form)).alone / slack(is_audit);
        alone <= SMALL_SET / 2 || alone * REPEATS <= self.tally.values()
    }

    fn is_small_set(&self, is_audit: bool) -> bool {
        let (all, slack) = (self.tally.count(|_| true), slack(is_audit));
        let odd = self.tally.count(|it| it.form == Form::Phrase);
        let alone = (all.alone - odd.alone + odd.values) as f64 / all.values.max(1) as f64;
        all.values > 0
            && all.different <= SMALL_SET * slack
            && all.different * REPEATS <= all.values * slack
            && !self.is_over(if is_audit { alone / 10.0 } else { alone })
    }

    pub fn is_all(&self, forms: &[Form]) -> bool {
        self.tally.values() > 0 && !self.is_over(self.tally.share(|it| !forms.contains(&it.form)))
    }

    fn is_flag(&self) -> bool {
        matches!(self.shape, Shape::Value(Type::Boolean | Type::TinyInt))
    }
}

fn slack(is_audit: bool) -> u64 {
    if is_audit { 2 } else { 1 }
}

pub fn is_integer(shape: &Shape) -> bool {
    matches!(shape, Shape::Value(Type::TinyInt | Type::SmallInt | Type::Int | Type::BigInt))
}
