//! Writes a file whose columns are encoded apart from each other, on any thread.

use std::fs::File;
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_array::cast::AsArray;
use arrow_schema::{DataType, FieldRef, Fields, Schema};
use bytes::Bytes;
use parquet::arrow::arrow_writer::{
    ArrowColumnChunk, ArrowColumnWriter, ArrowRowGroupWriterFactory, compute_leaves,
};
use parquet::arrow::{ArrowSchemaConverter, add_encoded_arrow_schema_to_metadata};
use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::ParquetError;
use parquet::file::properties::{EnabledStatistics, WriterProperties, WriterPropertiesPtr};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::{ColumnDescPtr, Type};

use super::footer::Footed;
use super::read::Source;
use super::{int96, schema};
use crate::failure::{Failure, Result};
use crate::files::output::unwritable;

impl From<ParquetError> for Failure {
    fn from(error: ParquetError) -> Self {
        unwritable(error)
    }
}

pub struct Sink {
    file: SerializedFileWriter<Footed>,
    /// The Arrow writers that each column is made of, and how many.
    factory: ArrowRowGroupWriterFactory,
    columns: Vec<(FieldRef, usize)>,
}

/// For one column of one row group.
pub enum Encoder {
    Arrow(FieldRef, Vec<ArrowColumnWriter>),
    Int96(ColumnDescPtr, WriterPropertiesPtr),
}

pub enum Encoded {
    Arrow(Vec<ArrowColumnChunk>),
    Int96(Box<(Bytes, ColumnCloseResult)>),
}

impl Sink {
    /// `given` are the types of the arrays that will come, and `own` those that Arrow's readers
    /// should give back. `origins` has the source's column of each. Nothing else is the source's.
    pub fn new(
        file: File,
        source: &Source,
        given: &Fields,
        own: &Fields,
        origins: &[usize],
    ) -> Result<Self> {
        let first_chunk =
            source.metadata().row_groups().iter().flat_map(|group| group.columns()).next();
        let codec = match first_chunk.map(|chunk| chunk.compression()) {
            Some(codec @ (Compression::ZSTD(_) | Compression::GZIP(_))) => codec,
            _ => Compression::SNAPPY,
        };
        let mut properties = WriterProperties::builder()
            .set_compression(codec)
            .set_statistics_enabled(EnabledStatistics::None)
            .build();
        add_encoded_arrow_schema_to_metadata(&Schema::new(own.clone()), &mut properties);

        let given = Arc::new(Schema::new(given.clone()));
        let converted = ArrowSchemaConverter::new().convert(&given)?;
        let stored = source.metadata().file_metadata().schema().get_fields();
        let column = |((made, field), &origin): ((&Arc<Type>, &FieldRef), &usize)| {
            let was_int96 = stored[origin].is_primitive()
                && stored[origin].get_physical_type() == Physical::INT96;
            let was = stored[origin].get_basic_info().logical_type_ref();
            match field.data_type() {
                DataType::Timestamp(..) if was_int96 => {
                    let builder = Type::primitive_type_builder(made.name(), Physical::INT96);
                    builder.with_repetition(Repetition::OPTIONAL).build().map(Arc::new)
                }
                DataType::FixedSizeBinary(16) if was == Some(&LogicalType::Uuid) => {
                    Type::primitive_type_builder(made.name(), Physical::FIXED_LEN_BYTE_ARRAY)
                        .with_repetition(made.get_basic_info().repetition())
                        .with_length(16)
                        .with_logical_type(was.cloned())
                        .build()
                        .map(Arc::new)
                }
                _ => schema::for_every_hive(made),
            }
        };
        let columns = converted
            .root_schema()
            .get_fields()
            .iter()
            .zip(given.fields())
            .zip(origins)
            .map(column);
        let root = Type::group_type_builder("schema")
            .with_fields(columns.collect::<std::result::Result<_, _>>()?)
            .build()?;
        let file = SerializedFileWriter::new(Footed::new(file), root.into(), properties.into())?;
        let mut columns = Vec::from_iter(given.fields().iter().map(|field| (field.clone(), 0)));
        (0..converted.num_columns())
            .for_each(|leaf| columns[converted.get_column_root_idx(leaf)].1 += 1);
        Ok(Self { factory: ArrowRowGroupWriterFactory::try_new(&file, given)?, file, columns })
    }

    /// One for each column.
    pub fn encoders(&self, group: usize) -> Result<Vec<Encoder>> {
        let mut leaves = self
            .factory
            .create_column_writers(group)?
            .into_iter()
            .zip(self.file.schema_descr().columns());
        let encoder = |(field, count): &(FieldRef, usize)| {
            let (writers, stored): (Vec<_>, Vec<_>) = leaves.by_ref().take(*count).unzip();
            match stored[..] {
                [only] if only.physical_type() == Physical::INT96 => {
                    Encoder::Int96(only.clone(), self.file.properties().clone())
                }
                _ => Encoder::Arrow(field.clone(), writers),
            }
        };
        Ok(self.columns.iter().map(encoder).collect())
    }

    pub fn write_group(&mut self, columns: impl Iterator<Item = Result<Encoded>>) -> Result<()> {
        let mut group = self.file.next_row_group()?;
        for column in columns {
            match column? {
                Encoded::Arrow(chunks) => {
                    chunks.into_iter().try_for_each(|it| it.append_to_row_group(&mut group))?
                }
                Encoded::Int96(chunk) => group.append_column(&chunk.0, chunk.1)?,
            }
        }
        Ok(group.close().map(drop)?)
    }

    pub fn finish(mut self) -> Result<()> {
        let leaves = self.file.schema_descr().num_columns();
        self.file.flush().map_err(unwritable)?;
        self.file.inner_mut().hold();
        self.file.into_inner()?.finish(leaves).map_err(unwritable)
    }
}

impl Encoder {
    /// Encodes the arrays that `fill` gives, which are made from the source's column `origin`.
    pub fn encode(
        self,
        (source, group, origin): (&Source, usize, usize),
        is_kept: bool,
        fill: impl FnOnce(&mut dyn FnMut(&ArrayRef) -> Result<()>) -> Result<()>,
    ) -> Result<Encoded> {
        match self {
            Self::Arrow(field, mut writers) => {
                if source.fields()[origin].data_type().is_nested() {
                    source.check_precision(group, origin)?;
                }
                fill(&mut |array| {
                    let leaves = compute_leaves(&field, array)?;
                    Ok(writers
                        .iter_mut()
                        .zip(&leaves)
                        .try_for_each(|(writer, leaf)| writer.write(leaf))?)
                })?;
                Ok(Encoded::Arrow(
                    writers.into_iter().map(|it| Ok(it.close()?)).collect::<Result<_>>()?,
                ))
            }
            Self::Int96(column, properties) => {
                let chunk = int96::encode(column, properties, |writer| {
                    match source.leaves(origin).next() {
                        // With its nanoseconds.
                        Some(leaf) if is_kept => {
                            source.read_int96(group, leaf, |values, levels| {
                                writer.write(values, levels)
                            })
                        }
                        _ => fill(&mut |array| Ok(writer.write_array(array.as_primitive())?)),
                    }
                });
                Ok(Encoded::Int96(chunk?.into()))
            }
        }
    }
}
