//! The text to examine in a column of any type, as SQL.

use crate::cluster::hive::sql;

/// How many elements are read of an array or a map that Hive cannot join into one text.
const ELEMENTS: usize = 3;

/// Too small or too coarse to hold a phone number, or anything else that can be found.
const HARMLESS: [&str; 8] =
    ["boolean", "tinyint", "smallint", "int", "float", "date", "timestamp", "void"];

pub fn is_nested(data_type: &str) -> bool {
    data_type.contains('<')
}

/// The names of the fields of the structs in a type, at any depth.
pub fn fields(data_type: &str) -> impl Iterator<Item = &str> {
    data_type.split(['<', ',']).filter_map(|part| Some(part.split_once(':')?.0))
}

/// A string expression for each part of `value` that could hold personal data. `None` for a type
/// that SQL cannot look into.
pub fn texts(value: &str, data_type: &str) -> Option<Vec<String>> {
    let Some((outer, inner)) = data_type.strip_suffix('>').and_then(|rest| rest.split_once('<'))
    else {
        let is_harmless = HARMLESS.contains(&data_type.split(' ').next().unwrap_or_default());
        return Some(Vec::from_iter((!is_harmless).then(|| format!("CAST({value} AS STRING)"))));
    };
    let parts = match (outer, &split_arguments(inner)[..]) {
        ("array", [element]) => vec![elements(value, element)],
        ("map", [key, entry]) => vec![
            elements(&format!("map_keys({value})"), key),
            elements(&format!("map_values({value})"), entry),
        ],
        ("struct", fields) => Vec::from_iter(fields.iter().map(|field| {
            let (name, data_type) = field.split_once(':')?;
            texts(&format!("{value}.{}", sql::identifier(name)), data_type)
        })),
        _ => return None,
    };
    Some(parts.into_iter().collect::<Option<Vec<_>>>()?.concat())
}

fn elements(array: &str, element: &str) -> Option<Vec<String>> {
    if element == "string" {
        return Some(vec![format!("concat_ws(',', {array})")]);
    }
    // Inside another array only the first is read, or the SQL would grow with each level.
    let count = if array.contains('[') { 1 } else { ELEMENTS };
    let each = (0..count).map(|index| texts(&format!("{array}[{index}]"), element));
    Some(each.collect::<Option<Vec<_>>>()?.concat())
}

fn split_arguments(list: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_outer_comma = |letter| {
        depth += i32::from(matches!(letter, '<' | '(')) - i32::from(matches!(letter, '>' | ')'));
        letter == ',' && depth == 0
    };
    list.split(is_outer_comma).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_part_that_could_hold_something_is_read() {
        assert_eq!(
            texts("c", "struct<n:int,a`b:decimal(20,0),m:map<string,array<bigint>>>").unwrap(),
            [
                "CAST(c.`a``b` AS STRING)",
                "concat_ws(',', map_keys(c.`m`))",
                "CAST(map_values(c.`m`)[0][0] AS STRING)",
                "CAST(map_values(c.`m`)[1][0] AS STRING)",
                "CAST(map_values(c.`m`)[2][0] AS STRING)",
            ]
        );
        assert_eq!(texts("c", "timestamp with local time zone"), Some(vec![]));
        assert_eq!(texts("c", "array<uniontype<int,string>>"), None);
    }
}
