//! What a cell holds, and the text that a function sees of it.

use std::borrow::Cow;

use calamine::DataRef;
use hivemask::engine::Scalar;

/// From here on, a spreadsheet has lost a number's digits.
const SIXTEEN_DIGITS: f64 = 1e15;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Cell {
    #[default]
    Empty,
    Text(String),
    Number(f64),
    Boolean(bool),
    /// As SQL spells a DATE or a TIMESTAMP.
    Date(String),
    /// A time of day or a duration, in days.
    Span(f64),
}

impl From<DataRef<'_>> for Cell {
    fn from(data: DataRef<'_>) -> Self {
        match data {
            DataRef::Empty => Self::Empty,
            DataRef::Int(number) => Self::Number(number as f64),
            DataRef::Float(number) => Self::Number(number),
            DataRef::Bool(truth) => Self::Boolean(truth),
            DataRef::SharedString(text) => Self::Text(text.into()),
            DataRef::String(text) | DataRef::DurationIso(text) => Self::Text(text),
            DataRef::Error(error) => Self::Text(error.to_string()),
            DataRef::DateTimeIso(text) => Self::date(&text.replacen('T', " ", 1)),
            DataRef::DateTime(moment)
                if moment.is_duration() || (0.0..1.0).contains(&moment.as_f64()) =>
            {
                Self::Span(moment.as_f64())
            }
            // A number that is too large or small to be a date, whatever its format says.
            DataRef::DateTime(moment) if !(0.0..2_958_466.0).contains(&moment.as_f64()) => {
                Self::Number(moment.as_f64())
            }
            DataRef::DateTime(moment) => {
                let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
                let text = format!(
                    "{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{milli:03}"
                );
                Self::date(text.trim_end_matches('0').trim_end_matches('.'))
            }
        }
    }
}

impl Cell {
    fn date(text: &str) -> Self {
        Self::Date(text.strip_suffix(" 00:00:00").unwrap_or(text).into())
    }

    /// `None` for NULL.
    pub fn text(&self) -> Option<Cow<'_, str>> {
        Some(match self {
            Self::Empty => return None,
            Self::Text(text) | Self::Date(text) => text.into(),
            Self::Boolean(truth) => if *truth { "TRUE" } else { "FALSE" }.into(),
            Self::Number(number) if self.has_lost_digits() => {
                let mut text = Vec::new();
                Scalar::Double(*number).spell(&mut text);
                String::from_utf8_lossy(&text).into_owned().into()
            }
            Self::Number(number) => number.to_string().into(),
            Self::Span(days) => {
                let (sign, seconds) =
                    (if *days < 0.0 { "-" } else { "" }, (days.abs() * 86_400.0).round() as u64);
                format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
                    .into()
            }
        })
    }

    pub fn has_lost_digits(&self) -> bool {
        matches!(self, Self::Number(number) if number.abs() >= SIXTEEN_DIGITS)
    }

    /// The result of a function that keeps types, in this cell's own if that holds it.
    pub fn like(&self, text: String) -> Self {
        match (self, text.parse().map(Self::Number)) {
            (Self::Number(_), Ok(number)) if !number.has_lost_digits() => number,
            (Self::Date(_), _) => Self::date(&text),
            _ => Self::Text(text),
        }
    }
}
