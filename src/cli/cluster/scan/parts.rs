//! The text to examine in each part of a column, as SQL.

use hivemask::rules::schema::Step;

use crate::cluster::hive::{HiveType, sql};

/// Stands between the values of a part that has many in a row.
pub const SEPARATOR: &str = "\u{1}";
/// Hive can only join strings. Of a collection of anything else the first few entries are read,
/// and fewer of each collection inside it, or the SQL would grow with every level.
const ENTRIES: [usize; 2] = [6, 3];

/// A string expression for the part at `steps` of `value`, which is of the type `of`.
pub fn text(value: &str, of: &HiveType, steps: &[Step]) -> String {
    match &texts(value, of, steps, 0)[..] {
        [only] => only.clone(),
        many => format!("concat_ws({}, {})", sql::literal(SEPARATOR), many.join(", ")),
    }
}

fn texts(value: &str, of: &HiveType, steps: &[Step], depth: usize) -> Vec<String> {
    let Some((step, rest)) = steps.split_first() else {
        return vec![format!("CAST({value} AS STRING)")];
    };
    let inner = of.at(&steps[..1]);
    let array = match (step, of) {
        (Step::Field { .. }, _) => return texts(&field(value, step), inner, rest, depth),
        (Step::Key, _) => format!("map_keys({value})"),
        (Step::Each, HiveType::Map(..)) => format!("map_values({value})"),
        (Step::Each, _) => value.to_owned(),
    };
    let is_string = matches!(inner.at(rest), HiveType::Whole(name) if name == "string");
    // A field of an array of structs is the array of their fields.
    if is_string && matches!(rest, [] | [Step::Field { .. }]) {
        let strings = rest.first().map_or(array.clone(), |step| field(&array, step));
        return vec![format!("concat_ws({}, {strings})", sql::literal(SEPARATOR))];
    }
    let count = ENTRIES.get(depth).copied().unwrap_or(1);
    let later = format!("{count} + CAST(rand() * greatest(size({array}) - {count}, 0) AS INT)");
    let indexes = (0..count).map(|index| index.to_string()).chain((depth == 0).then_some(later));
    indexes.flat_map(|index| texts(&format!("{array}[{index}]"), inner, rest, depth + 1)).collect()
}

fn field(value: &str, step: &Step) -> String {
    let Step::Field { name, .. } = step else { return value.to_owned() };
    format!("{value}.{}", sql::identifier(name))
}

#[cfg(test)]
mod tests {
    use hivemask::rules::schema::Field;

    use super::*;

    fn all(data_type: &str) -> Vec<String> {
        let of = HiveType::read(data_type);
        let parts = crate::judge::parts(0, &Field { name: "c".into(), shape: of.shape() });
        parts.iter().map(|(place, _)| text("c", &of, &place.steps[1..])).collect()
    }

    #[test]
    fn strings_are_read_whole() {
        assert_eq!(
            all("struct<a`b:int,m:map<string,struct<s:string>>>"),
            [
                "CAST(c.`a``b` AS STRING)",
                r"concat_ws('\001', map_keys(c.`m`))",
                r"concat_ws('\001', map_values(c.`m`).`s`)",
            ]
        );
    }

    #[test]
    fn the_sql_does_not_multiply_with_depth() {
        let deep = all(&format!("{}int{}", "array<".repeat(50), ">".repeat(50)));
        assert_eq!(deep[0].matches("AS STRING").count(), (ENTRIES[0] + 1) * ENTRIES[1]);
    }
}
