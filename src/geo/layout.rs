//! Which field of a region string is which. No header says so, and a wrong guess would shift
//! every field, so the layout is told from all of a database's distinct strings.

use std::fmt;

/// What the oldest files have in their `area` field, where later ones have `0`.
const AREAS: [&str; 7] = ["华北", "东北", "华东", "华中", "华南", "西南", "西北"];
const CARRIERS: [&str; 3] = ["电信", "联通", "移动"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Published up to 2024.
    WithArea,
    /// Published from September 2025.
    Plain,
    /// Published from January 2026.
    WithCountryCode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Country,
    Province,
    City,
    Isp,
}

/// What a function shows of a region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    /// The stored string.
    Record,
    /// `country,province,city,isp`.
    Joined,
    Field(Field),
}

impl Layout {
    pub(super) fn detect(records: &[&str]) -> Option<Self> {
        let heads = Vec::from_iter(records.iter().map(|record| head(record)));
        let is_code = |field: &str| matches!(field.as_bytes(), [b'A'..=b'Z', b'A'..=b'Z']);
        let is_area = |field: &str| is_unknown(field) || AREAS.contains(&field);
        let carrier = |head: &Head<'_>| {
            let is_carrier = |field: &&str| CARRIERS.contains(&field.trim_start_matches("中国"));
            let place = head.iter().flatten().position(is_carrier)?;
            Some(place == 3 && head[0] == Some("中国"))
        };
        let known_fifths = heads.iter().filter_map(|head| head[4].filter(|last| !is_unknown(last)));

        if mostly(heads.iter().map(|head| head[3].is_some() && head[4].is_none())) {
            Some(Self::Plain)
        } else if !mostly(heads.iter().map(|head| head[4].is_some())) {
            None
        } else if mostly(known_fifths.map(is_code)) {
            Some(Self::WithCountryCode)
        } else if mostly(heads.iter().filter_map(carrier)) {
            // The fifth field is a site's own.
            Some(Self::Plain)
        } else {
            mostly(heads.iter().map(|head| head[1].is_some_and(is_area))).then_some(Self::WithArea)
        }
    }

    /// The fields in the order of [`Field`]. An unknown one is empty.
    pub(super) fn fields(self, record: &str) -> [&str; 4] {
        let head = head(record);
        let places = if self == Self::WithArea { [0, 2, 3, 4] } else { [0, 1, 2, 3] };
        places.map(|place| head[place].filter(|field| !is_unknown(field)).unwrap_or(""))
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::WithArea => "country|area|province|city|isp",
            Self::Plain => "country|province|city|isp",
            Self::WithCountryCode => "country|province|city|isp|iso2",
        })
    }
}

/// A string's first five fields. Any others are a site's own.
type Head<'a> = [Option<&'a str>; 5];

fn head(record: &str) -> Head<'_> {
    let mut fields = record.split('|').map(str::trim_ascii);
    std::array::from_fn(|_| fields.next())
}

fn is_unknown(field: &str) -> bool {
    matches!(field, "" | "0")
}

fn mostly(votes: impl Iterator<Item = bool>) -> bool {
    votes.map(|vote| if vote { 1 } else { -1 }).sum::<i64>() > 0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn detected(records: &str) -> Option<Layout> {
        Layout::detect(&Vec::from_iter(records.split(';')))
    }

    #[test]
    fn tells_the_layouts_apart_with_and_without_a_sites_own_fields() {
        for (records, layout) in [
            ("中国|0|河北省|石家庄市|电信;英国|0|0|0|BT;0|0|0|内网IP|内网IP", Layout::WithArea),
            ("中国|华北|河北省|石家庄市|电信;中国|华南|广东省|0|0", Layout::WithArea),
            ("中国|河北省|石家庄市|电信;美国|0|0|Level3;日本|0|0|0", Layout::Plain),
            ("中国|河北省||电信|CN;Japan|0|0|0|JP;Reserved|0|0|0|0", Layout::WithCountryCode),
        ] {
            assert_eq!(detected(records), Some(layout), "{records}");
            let extended = format!("{records};").replace(';', "|一号机房|7;");
            assert_eq!(detected(extended.trim_end_matches(';')), Some(layout), "{extended}");
        }
    }

    #[test]
    fn does_not_guess_at_other_layouts() {
        for records in [
            "一号机房|A区;二号机房|B区",
            "中国|广东省|深圳市|南山区|电信",
            "亚洲|中国|北京市|联通|116.4",
            "亚洲|中国|广东省|深圳市|宝安区|电信|CN",
        ] {
            assert_eq!(detected(records), None, "{records}");
        }
    }
}
