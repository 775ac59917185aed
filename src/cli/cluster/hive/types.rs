//! Hive's type names, as `DESCRIBE` prints them, to the library's shapes and back.

use std::fmt;

use hivemask::engine::Type;
use hivemask::rules::schema::{Field, Place, Shape, Step};

/// A type that is deeper still can only be kept whole.
const MAX_DEPTH: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HiveType {
    /// Such as `varchar(9)`, or any type whose parts no rule can name.
    Whole(String),
    Struct(Vec<(String, HiveType)>),
    Array(Box<HiveType>),
    Map(Box<HiveType>, Box<HiveType>),
}

impl HiveType {
    pub fn read(described: &str) -> Self {
        Self::nested(described, MAX_DEPTH).unwrap_or_else(|| Self::Whole(described.to_owned()))
    }

    fn nested(described: &str, depth: usize) -> Option<Self> {
        let (kind, inside) = described.strip_suffix('>')?.split_once('<')?;
        let depth = depth.checked_sub(1)?;
        let part = |text: &str| Self::nested(text, depth).unwrap_or(Self::Whole(text.to_owned()));
        let field = |text: &&str| text.split_once(':').map(|(name, of)| (name.into(), part(of)));
        match (kind, &split(inside)[..]) {
            ("array", [element]) => Some(Self::Array(part(element).into())),
            ("map", [key, value]) => Some(Self::Map(part(key).into(), part(value).into())),
            ("struct", fields) => fields.iter().map(field).collect::<Option<_>>().map(Self::Struct),
            _ => None,
        }
    }

    /// The type of a function's result. Text is a plain STRING, so that nothing is cut short.
    pub fn of(result: Type) -> Self {
        Self::Whole(match result {
            Type::Text => "string".to_owned(),
            _ => result.to_string().to_lowercase(),
        })
    }

    pub fn shape(&self) -> Shape {
        match self {
            Self::Whole(name) if name == "float" || name.contains('<') => Shape::Other,
            // A type with no twin in the library reaches a function as Hive's own text for it.
            Self::Whole(name) => Shape::Value(name.parse().unwrap_or(Type::Text)),
            Self::Struct(fields) => Shape::Struct(Vec::from_iter(
                fields.iter().map(|(name, of)| Field { name: name.clone(), shape: of.shape() }),
            )),
            Self::Array(element) => Shape::Array(element.shape().into()),
            Self::Map(key, value) => Shape::Map(key.shape().into(), value.shape().into()),
        }
    }

    pub fn parts(&self) -> Vec<(Step, &Self)> {
        let field = |index, name: &String| Step::Field { index, name: name.clone() };
        match self {
            Self::Whole(_) => Vec::new(),
            Self::Struct(fields) => {
                fields.iter().enumerate().map(|(at, (name, of))| (field(at, name), of)).collect()
            }
            Self::Array(element) => vec![(Step::Each, element)],
            Self::Map(key, value) => vec![(Step::Key, key), (Step::Each, value)],
        }
    }

    /// The single values at or under a place of this type, and their types.
    pub fn leaves(&self, place: &Place) -> Vec<(Place, &str)> {
        if let Self::Whole(name) = self {
            return vec![(place.clone(), name)];
        }
        self.parts().into_iter().flat_map(|(step, of)| of.leaves(&place.then(step))).collect()
    }

    /// The type of a part that was found in this type's shape.
    pub fn at(&self, steps: &[Step]) -> &Self {
        steps.iter().fold(self, |outer, step| match (outer, step) {
            (Self::Struct(fields), Step::Field { index, .. }) => &fields[*index].1,
            (Self::Map(part, _), Step::Key) | (Self::Array(part) | Self::Map(_, part), _) => part,
            _ => unreachable!("the steps were taken in this type's shape"),
        })
    }
}

/// Splits at the commas that are in no brackets.
fn split(list: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_between = |sign| {
        depth += i32::from("<(".contains(sign)) - i32::from(">)".contains(sign));
        sign == ',' && depth == 0
    };
    list.split(is_between).collect()
}

impl fmt::Display for HiveType {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(name) => to.write_str(name),
            Self::Struct(fields) => {
                let fields = Vec::from_iter(fields.iter().map(|(name, of)| format!("{name}:{of}")));
                write!(to, "struct<{}>", fields.join(","))
            }
            Self::Array(element) => write!(to, "array<{element}>"),
            Self::Map(key, value) => write!(to, "map<{key},{value}>"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_is_spelt_as_it_was_read() {
        let deep = format!("{}int{}", "array<".repeat(500), ">".repeat(500));
        for name in [
            "map<char(2),struct<名 字:array<decimal(9,2)>,a.b:uniontype<int,string>>>",
            "timestamp with local time zone",
            "struct<a,b:int>",
            "struct<>",
            &deep,
        ] {
            assert_eq!(HiveType::read(name).to_string(), name);
        }
    }

    #[test]
    fn names_become_shapes() {
        let shape = |name| HiveType::read(name).shape();
        let amount = Shape::Value(Type::Decimal { precision: 9, scale: 2 });
        assert_eq!(
            shape("map<varchar(3),decimal(9,2)>"),
            Shape::Map(Shape::Value(Type::Text).into(), amount.into())
        );
        assert_eq!(shape("array<uniontype<int,date>>"), Shape::Array(Shape::Other.into()));
        assert_eq!(shape("struct<a,b:int>"), Shape::Other);
    }
}
