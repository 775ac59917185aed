//! The timestamps of Hive and Spark. Hive reads no others before 4.0, and Arrow cannot write them.

use std::sync::Arc;

use arrow_array::TimestampMicrosecondArray;
use bytes::Bytes;
use parquet::column::reader::ColumnReaderImpl;
use parquet::column::writer::{ColumnCloseResult, ColumnWriterImpl};
use parquet::data_type::{Int96, Int96Type};
use parquet::errors::Result;
use parquet::file::metadata::RowGroupMetaData;
use parquet::file::properties::WriterPropertiesPtr;
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;

use super::pages::Pages;

const MICROSECONDS_A_DAY: i64 = 86_400_000_000;
const JULIAN_DAY_OF_1970: i64 = 2_440_588;

/// Visits a column's values, some at a time, with a level for each row that is 0 for NULL.
pub fn read(
    pages: &Pages,
    group: &RowGroupMetaData,
    leaf: usize,
    mut visit: impl FnMut(&[Int96], &[i16]) -> Result<()>,
) -> Result<()> {
    let chunk = group.column(leaf);
    let pages =
        SerializedPageReader::new(Arc::new(pages.clone()), chunk, group.num_rows() as usize, None)?;
    let mut reader = ColumnReaderImpl::<Int96Type>::new(chunk.column_descr_ptr(), Box::new(pages));
    loop {
        let (mut values, mut levels) = (Vec::new(), Vec::new());
        match reader.read_records(8192, Some(&mut levels), Some(&mut Vec::new()), &mut values)? {
            (0, ..) => return Ok(()),
            (rows, ..) => levels.resize(levels.len().max(rows), 1),
        }
        visit(&values, &levels)?;
    }
}

pub fn has_nanoseconds(value: &Int96) -> bool {
    let (low, high) = (value.data()[0], value.data()[1]);
    (u64::from(high) << 32 | u64::from(low)) % 1000 != 0
}

pub struct Writer<'a>(ColumnWriterImpl<'a, Int96Type>);

impl Writer<'_> {
    pub fn write(&mut self, values: &[Int96], levels: &[i16]) -> Result<()> {
        self.0.write_batch(values, Some(levels), None).map(drop)
    }

    pub fn write_array(&mut self, moments: &TimestampMicrosecondArray) -> Result<()> {
        let value = |moment: i64| {
            let (day, time) = (
                moment.div_euclid(MICROSECONDS_A_DAY),
                moment.rem_euclid(MICROSECONDS_A_DAY) * 1000,
            );
            let mut value = Int96::new();
            value.set_data(time as u32, (time >> 32) as u32, (day + JULIAN_DAY_OF_1970) as u32);
            value
        };
        let levels = Vec::from_iter(moments.iter().map(|moment| i16::from(moment.is_some())));
        self.write(&Vec::from_iter(moments.iter().flatten().map(value)), &levels)
    }
}

/// Encodes a column of single values that may be NULL.
pub fn encode<E: From<parquet::errors::ParquetError>>(
    column: ColumnDescPtr,
    properties: WriterPropertiesPtr,
    fill: impl FnOnce(&mut Writer<'_>) -> std::result::Result<(), E>,
) -> std::result::Result<(Bytes, ColumnCloseResult), E> {
    let mut bytes = TrackedWrite::new(Vec::new());
    let pages = Box::new(SerializedPageWriter::new(&mut bytes));
    let mut writer = Writer(ColumnWriterImpl::new(column, properties, pages));
    fill(&mut writer)?;
    let closed = { writer }.0.close()?;
    Ok((bytes.into_inner()?.into(), closed))
}
