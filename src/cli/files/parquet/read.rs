//! Reads some of a row group's columns, within the limits.

use std::collections::BTreeSet;
use std::fs::File;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use arrow_array::timezone::Tz;
use arrow_array::{Array, ArrayRef, NullArray, make_array};
use arrow_schema::{DataType, Fields, Schema, TimeUnit};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder,
};
use parquet::basic::Type as Physical;
use parquet::errors::ParquetError;
use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaData};
use parquet::file::reader::Length;

use super::pages::{PAGE_TOO_LARGE, Pages};
use super::{int96, schema};
use crate::failure::{Exit, Failure, Result};
use crate::files::limits::PARQUET;

const BATCH_ROWS: u64 = 8192;
/// What a batch is meant to take, and the most that a part of it does once its text is spelt out.
const BATCH_BYTES: u64 = 8 << 20;
/// What a value takes in memory, whatever its length.
const VALUE_BYTES: u64 = 16;

pub struct Source {
    name: String,
    pub(super) pages: Pages,
    reading: ArrowReaderMetadata,
    /// The columns' own types, which differ from those read in how text is laid out, and
    /// in the zone that UTC is shown in.
    pub own_fields: Fields,
    unpacked: AtomicU64,
}

impl Source {
    /// A time that is stored in UTC is shown in `zone`, or this machine's, as Hive and Spark show it in theirs.
    pub fn open(path: &Path, zone: Option<&str>) -> Result<Self> {
        let name = path.display().to_string();
        if let Some(zone) = zone.filter(|zone| zone.parse::<Tz>().is_err()) {
            return Err(Failure::new(Exit::Usage, format!("there is no time zone {zone:?}")));
        }
        let local = || {
            let named = [std::env::var("TZ").ok(), iana_time_zone::get_timezone().ok()];
            named.into_iter().flatten().find(|zone| zone.parse::<Tz>().is_ok())
        };
        let zone = zone.map(str::to_owned).or_else(local).unwrap_or("UTC".into());
        if !std::fs::metadata(path).map_or(true, |it| it.is_file()) {
            return Err(Failure::new(
                Exit::Usage,
                format!("{name} is no file; give one Parquet file at a time"),
            ));
        }
        let pages = File::open(path).and_then(Pages::new);
        let pages = pages
            .map_err(|error| Failure::new(Exit::Usage, format!("cannot read {name}: {error}")))?;
        let (reading, own_fields) = guarded(&name, || {
            let stored = ArrowReaderMetadata::load(&pages, ArrowReaderOptions::new())?;
            let own = own_fields(&stored, &zone);
            let read = own.iter().map(|field| schema::rebuilt(field, &mut schema::as_views));
            let options =
                ArrowReaderOptions::new().with_schema(Schema::new(Fields::from_iter(read)).into());
            Ok((
                ArrowReaderMetadata::try_new(stored.metadata().clone(), options)?,
                own_fields(&stored, "UTC"),
            ))
        })?;
        Ok(Self { name, pages, reading, own_fields, unpacked: 0.into() })
    }

    pub fn fields(&self) -> &Fields {
        self.reading.schema().fields()
    }

    pub fn metadata(&self) -> &ParquetMetaData {
        self.reading.metadata()
    }

    /// The stored columns of single values that a column is made of.
    pub(super) fn leaves(&self, column: usize) -> impl Iterator<Item = usize> {
        let stored = self.reading.parquet_schema();
        (0..stored.num_columns()).filter(move |&leaf| stored.get_column_root_idx(leaf) == column)
    }

    /// Gives `visit` an array for each of the file's columns, of NULLs for those not wanted,
    /// until it returns false.
    pub fn read(
        &self,
        group: usize,
        wanted: &BTreeSet<usize>,
        mut visit: impl FnMut(&[ArrayRef]) -> Result<bool>,
    ) -> Result<()> {
        let stored = self.metadata().row_group(group);
        let chunks = Vec::from_iter(
            wanted.iter().flat_map(|&column| self.leaves(column)).map(|leaf| stored.column(leaf)),
        );
        let size =
            chunks.iter().fold(0, |size: u64, chunk| size.saturating_add(declared_size(chunk)));
        self.count(size)?;
        let rows = (stored.num_rows() as u64).saturating_mul(BATCH_BYTES) / size.max(1);
        let mut batches = guarded(&self.name, || {
            ParquetRecordBatchReaderBuilder::new_with_metadata(
                self.pages.clone(),
                self.reading.clone(),
            )
            .with_row_groups(vec![group])
            .with_projection(ProjectionMask::roots(
                self.reading.parquet_schema(),
                wanted.iter().copied(),
            ))
            .with_batch_size(rows.clamp(1, BATCH_ROWS) as usize)
            .build()
        })?;
        let mut rows_read = 0;
        while let Some(batch) = guarded(&self.name, || Ok(batches.next().transpose()?))? {
            let text = batch.columns().iter().map(text_bytes).sum();
            self.count(text)?;
            let rows = batch.num_rows();
            let step = rows.div_ceil(1 + (text / BATCH_BYTES) as usize).max(1);
            for part in
                (0..rows).step_by(step).map(|first| batch.slice(first, step.min(rows - first)))
            {
                let mut columns = vec![
                    Arc::new(NullArray::new(part.num_rows())) as ArrayRef;
                    self.fields().len()
                ];
                wanted
                    .iter()
                    .zip(part.columns())
                    .for_each(|(&at, read)| columns[at] = read.clone());
                if !visit(&columns)? {
                    return Ok(());
                }
            }
            rows_read += rows as i64;
        }
        if rows_read == stored.num_rows() { Ok(()) } else { Err(damaged(&self.name)) }
    }

    /// Arrow holds the timestamps of Hive and Spark in microseconds, so that the year 9999 fits.
    pub fn check_precision(&self, group: usize, column: usize) -> Result<()> {
        let (stored, mut is_finer) = (self.metadata().row_group(group), false);
        for leaf in
            self.leaves(column).filter(|&leaf| stored.column(leaf).column_type() == Physical::INT96)
        {
            self.read_int96(group, leaf, |values, _| {
                is_finer |= values.iter().any(int96::has_nanoseconds);
                Ok(())
            })?;
        }
        let name = self.fields()[column].name();
        let problem = format!(
            "a timestamp inside {name:?} has nanoseconds, which would be lost; mask this file in Hive"
        );
        if is_finer { Err(Failure::new(Exit::Input, problem)) } else { Ok(()) }
    }

    pub(super) fn read_int96(
        &self,
        group: usize,
        leaf: usize,
        visit: impl FnMut(&[parquet::data_type::Int96], &[i16]) -> parquet::errors::Result<()>,
    ) -> Result<()> {
        let stored = self.metadata().row_group(group);
        self.count(declared_size(stored.column(leaf)))?;
        guarded(&self.name, || int96::read(&self.pages, stored, leaf, visit))
    }

    fn count(&self, bytes: u64) -> Result<()> {
        let unpacked = self.unpacked.fetch_add(bytes, Ordering::Relaxed).saturating_add(bytes);
        let refusal =
            |error| Failure::new(Exit::Input, format!("cannot read {}: {error}", self.name));
        PARQUET.check(self.pages.len(), unpacked).map_err(refusal)
    }
}

fn own_fields(stored: &ArrowReaderMetadata, zone: &str) -> Fields {
    let mut leaves = stored.parquet_schema().columns().iter();
    let mut own = |of: &DataType| match (leaves.next().map(|leaf| leaf.physical_type()), of) {
        (Some(Physical::INT96), _) => DataType::Timestamp(TimeUnit::Microsecond, Some(zone.into())),
        (_, DataType::Timestamp(unit, Some(stated))) if matches!(&**stated, "UTC" | "+00:00") => {
            DataType::Timestamp(*unit, Some(zone.into()))
        }
        _ => of.clone(),
    };
    stored.schema().fields().iter().map(|field| schema::rebuilt(field, &mut own)).collect()
}

/// A row's list may be of any length, so its entries count in full. Other values count a byte.
fn declared_size(chunk: &ColumnChunkMetaData) -> u64 {
    let each = if chunk.column_descr().max_rep_level() > 0 { VALUE_BYTES } else { 1 };
    (chunk.num_values() as u64)
        .saturating_mul(each)
        .saturating_add(chunk.uncompressed_size() as u64)
}

/// Of all its texts, as often as they occur.
fn text_bytes(array: &ArrayRef) -> u64 {
    let data = array.to_data();
    match data.data_type() {
        DataType::Utf8View | DataType::BinaryView => {
            data.buffer::<u128>(0)[..data.len()].iter().map(|&view| u64::from(view as u32)).sum()
        }
        _ => data.child_data().iter().map(|part| text_bytes(&make_array(part.clone()))).sum(),
    }
}

/// The crate panics at some damage, and its messages may quote a value.
fn guarded<T>(name: &str, read: impl FnOnce() -> parquet::errors::Result<T>) -> Result<T> {
    let cause = |error: ParquetError| {
        let causes = [
            (PAGE_TOO_LARGE, PAGE_TOO_LARGE),
            ("brotli", "it is packed with Brotli; write it with Snappy, gzip, zstd or LZ4"),
            ("encrypt", "it is encrypted"),
            ("utf-8", "a string in it is not UTF-8"),
        ];
        let message = error.to_string().to_lowercase();
        let known = causes.into_iter().find(|(sign, _)| message.contains(&sign.to_lowercase()));
        known.map_or_else(
            || damaged(name),
            |(_, cause)| Failure::new(Exit::Input, format!("cannot read {name}: {cause}")),
        )
    };
    panic::catch_unwind(AssertUnwindSafe(read)).map_err(|_| damaged(name))?.map_err(cause)
}

fn damaged(name: &str) -> Failure {
    Failure::new(
        Exit::Input,
        format!("cannot read {name}: it is damaged, cut short or no Parquet file"),
    )
}
