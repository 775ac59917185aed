//! One function over arrays.

use std::sync::Arc;

use arrow_array::{Array, ArrayRef, LargeListArray, StructArray};
use arrow_buffer::OffsetBuffer;
use arrow_schema::{DataType, Field};

use super::feed::{feed, once_each, plain_type};
use super::read::{Floats, Reader};
use super::types::value_type;
use super::write::Writer;
use crate::Result;
use crate::engine::{Bound, Function, Site, Type};

pub struct ArrayCall {
    bound: Bound,
    readers: Vec<Reader>,
    result: Type,
    /// Of a table function's columns.
    names: Vec<String>,
}

impl ArrayCall {
    /// A function that takes no value has one column of text all the same, and gives its result for
    /// each row of that.
    pub fn new(
        function: &'static Function,
        options: &[String],
        inputs: &[&DataType],
        floats: Floats,
        site: &Site<'_>,
    ) -> Result<Self> {
        let known = |of: &&DataType| {
            value_type(of).ok_or_else(|| function.misuse(format!("no function takes {of}")))
        };
        let given = inputs.iter().map(known).collect::<Result<Vec<_>>>()?;
        let types = match (function.inputs, &given[..]) {
            ([], [Type::Text]) => &[],
            ([], []) => return Err(function.misuse("give one column of text, for the rows")),
            (_, all) => all,
        };
        let reader = |(input, &kind)| Reader::new(kind, floats, &[(function, input)]);
        Ok(Self {
            bound: function.bound_to(types, options, site)?,
            readers: given.iter().enumerate().map(reader).collect(),
            result: function.result_type(types)?,
            names: function.columns(options)?,
        })
    }

    /// The arrays have the types that it was made for, and are all as long.
    pub fn evaluate(&mut self, arrays: &[ArrayRef]) -> Result<ArrayRef> {
        once_each(arrays, |arrays| self.evaluate_plainly(arrays))
    }

    fn evaluate_plainly(&mut self, arrays: &[ArrayRef]) -> Result<ArrayRef> {
        let mut writers = Vec::from_iter(self.names.iter().map(|_| Writer::new(arrays[0].len())));
        let mut row_ends = vec![0];
        feed(arrays, &mut self.readers, |batches| {
            let (output, before) = (self.bound.evaluate(batches)?, writers[0].rows() as i64);
            row_ends.extend(output.row_offsets[1..].iter().map(|&end| before + i64::from(end)));
            writers
                .iter_mut()
                .zip(&output.columns)
                .for_each(|(writer, column)| writer.append(column));
            Ok(())
        })?;
        let finish = |writer: Writer| writer.finish(self.result, plain_type(arrays[0].data_type()));
        let mut columns = writers.into_iter().map(finish).collect::<Result<Vec<_>>>()?;
        if !self.bound.is_table() {
            return Ok(columns.remove(0));
        }
        let field =
            |(name, of): (&String, &ArrayRef)| Field::new(name, of.data_type().clone(), true);
        let rows =
            StructArray::new(self.names.iter().zip(&columns).map(field).collect(), columns, None);
        let each = Field::new_list_field(rows.data_type().clone(), true);
        Ok(Arc::new(LargeListArray::new(
            each.into(),
            OffsetBuffer::new(row_ends.into()),
            Arc::new(rows),
            None,
        )))
    }
}
