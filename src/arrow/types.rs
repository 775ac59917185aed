//! Arrow's types as the shapes that rules see.

use arrow_schema::{DataType, Fields};

use crate::engine::Type;
use crate::rules::schema::{Field, Shape};

/// A type that is deeper still can only be kept whole.
const MAX_DEPTH: usize = 100;

/// A table's columns.
pub fn source_fields(columns: &Fields) -> Vec<Field> {
    fields(columns, MAX_DEPTH)
}

fn fields(all: &Fields, depth: usize) -> Vec<Field> {
    let field = |of: &arrow_schema::FieldRef| Field {
        name: of.name().clone(),
        shape: shape(of.data_type(), depth),
    };
    all.iter().map(field).collect()
}

fn shape(of: &DataType, depth: usize) -> Shape {
    let Some(depth) = depth.checked_sub(1) else { return Shape::Other };
    match of {
        DataType::Struct(parts) => Shape::Struct(fields(parts, depth)),
        DataType::List(each) | DataType::LargeList(each) | DataType::FixedSizeList(each, _) => {
            Shape::Array(shape(each.data_type(), depth).into())
        }
        DataType::Map(entry, _) => match shape(entry.data_type(), depth) {
            Shape::Struct(pair) if pair.len() == 2 => {
                Shape::Map(pair[0].shape.clone().into(), pair[1].shape.clone().into())
            }
            _ => Shape::Other,
        },
        _ => value_type(of).map_or(Shape::Other, Shape::Value),
    }
}

/// `None` for what no function takes, such as a float of 32 bits, which has lost its digits.
pub fn value_type(of: &DataType) -> Option<Type> {
    use DataType::*;
    Some(match *of {
        Null | Utf8 | LargeUtf8 | Utf8View => Type::Text,
        Binary | LargeBinary | BinaryView | FixedSizeBinary(_) => Type::Binary,
        Boolean => Type::Boolean,
        Int8 => Type::TinyInt,
        Int16 | UInt8 => Type::SmallInt,
        Int32 | UInt16 => Type::Int,
        Int64 | UInt32 => Type::BigInt,
        UInt64 => Type::Decimal { precision: 20, scale: 0 },
        Float64 => Type::Double,
        Decimal32(precision, scale)
        | Decimal64(precision, scale)
        | Decimal128(precision, scale) => Type::Decimal {
            precision,
            scale: scale.try_into().ok().filter(|&it| it <= precision && precision <= 38)?,
        },
        Date32 | Date64 => Type::Date,
        Timestamp(..) => Type::Timestamp,
        Dictionary(_, ref values) => value_type(values)?,
        _ => return None,
    })
}
