//! The types in which columns are read, and in which they are stored again.

use std::sync::Arc;

use arrow_schema::{DataType, Field, FieldRef};
use parquet::basic::{LogicalType, Type as Physical};
use parquet::errors::Result;
use parquet::schema::types::{Type, TypePtr};

/// The same field with no metadata at any depth, and with what `leaf` makes of each single value.
pub fn rebuilt(field: &Field, leaf: &mut dyn FnMut(&DataType) -> DataType) -> FieldRef {
    let of = match field.data_type() {
        DataType::Struct(fields) => {
            DataType::Struct(fields.iter().map(|it| rebuilt(it, leaf)).collect())
        }
        DataType::List(each) | DataType::ListView(each) => DataType::List(rebuilt(each, leaf)),
        DataType::LargeList(each) | DataType::LargeListView(each) => {
            DataType::LargeList(rebuilt(each, leaf))
        }
        DataType::FixedSizeList(each, width) => {
            DataType::FixedSizeList(rebuilt(each, leaf), *width)
        }
        DataType::Map(entry, is_sorted) => DataType::Map(rebuilt(entry, leaf), *is_sorted),
        single => leaf(single),
    };
    Field::new(field.name(), of, field.is_nullable()).into()
}

/// Text that is read as views takes no room for each row that repeats it.
pub fn as_views(of: &DataType) -> DataType {
    match of {
        DataType::Utf8 | DataType::LargeUtf8 => DataType::Utf8View,
        DataType::Binary | DataType::LargeBinary => DataType::BinaryView,
        DataType::Dictionary(_, values) => as_views(values),
        other => other.clone(),
    }
}

/// A DECIMAL as bytes, which is all that Hive reads before 4.0.
pub fn for_every_hive(of: &TypePtr) -> Result<TypePtr> {
    let info = of.get_basic_info();
    Ok(Arc::new(match &**of {
        Type::GroupType { fields, .. } => {
            let fields = fields.iter().map(for_every_hive).collect::<Result<_>>()?;
            Type::GroupType { basic_info: info.clone(), fields }
        }
        &Type::PrimitiveType { precision, scale, .. }
            if matches!(info.logical_type_ref(), Some(LogicalType::Decimal { .. })) =>
        {
            let bytes = (f64::from(precision) * 10f64.log2() + 1.0) / 8.0;
            Type::primitive_type_builder(info.name(), Physical::FIXED_LEN_BYTE_ARRAY)
                .with_repetition(info.repetition())
                .with_logical_type(info.logical_type_ref().cloned())
                .with_length(bytes.ceil() as i32)
                .with_precision(precision)
                .with_scale(scale)
                .build()?
        }
        other => other.clone(),
    }))
}
