//! What a kernel writes: Arrow-shaped columns whose buffers are kept from batch to batch.

use super::Values;

/// A buffer that one huge value grew past this is given back, not kept.
const KEPT_BYTES: usize = 16 << 20;

/// Text, or for a BOOLEAN one byte a value (0 or 1).
#[derive(Clone, Debug)]
pub struct Column {
    data: Vec<u8>,
    offsets: Vec<u32>,
    /// The rows that are NULL, ascending. Most batches have none.
    nulls: Vec<u32>,
}

impl Default for Column {
    fn default() -> Self {
        Self { data: Vec::new(), offsets: vec![0], nulls: Vec::new() }
    }
}

impl Column {
    #[inline]
    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn push(&mut self, value: &[u8]) {
        self.data.extend_from_slice(value);
        self.end_value();
    }

    #[inline]
    pub fn push_null(&mut self) {
        self.nulls.push(self.len() as u32);
        self.end_value();
    }

    /// Adds what `write` appends to the buffer, or a NULL if it returns false.
    #[inline]
    pub fn push_with(&mut self, write: impl FnOnce(&mut Vec<u8>) -> bool) {
        let start = self.data.len();
        if write(&mut self.data) {
            self.end_value();
        } else {
            self.data.truncate(start);
            self.push_null();
        }
    }

    /// Adds `count` values of `width` bytes each, to be filled in through [`Self::parts_mut`].
    #[inline]
    pub fn push_fixed(&mut self, count: usize, width: usize) {
        let start = self.data.len();
        self.data.resize(start + count * width, 0);
        self.offsets.extend((1..count + 1).map(|row| (start + row * width) as u32));
    }

    // An offset that wraps is harmless here: the executor refuses a column that long.
    #[inline]
    fn end_value(&mut self) {
        self.offsets.push(self.data.len() as u32);
    }

    /// Forgets every row from `rows` on.
    pub fn truncate(&mut self, rows: usize) {
        self.offsets.truncate(rows + 1);
        self.data.truncate(self.offsets[self.len()] as usize);
        self.nulls.truncate(self.nulls.partition_point(|&row| (row as usize) < rows));
    }

    #[inline]
    pub fn clear(&mut self) {
        self.data.clear();
        self.offsets.truncate(1);
        self.nulls.clear();
        if self.data.capacity() > KEPT_BYTES {
            self.give_back();
        }
    }

    #[cold]
    fn give_back(&mut self) {
        *self = Self::default();
    }

    /// Every row, with the NULL ones empty.
    #[inline]
    pub fn values(&self) -> Values<'_> {
        Values::from_parts(&self.data, &self.offsets)
    }

    /// The same, with bytes after the last value, so that a kernel can read whole vectors there
    /// too. The column must be cleared before it is added to.
    #[inline]
    pub(crate) fn padded_values(&mut self) -> Values<'_> {
        self.data.extend_from_slice(&[0; 128]);
        self.values()
    }

    /// The bytes, offsets and NULL rows, for a kernel that fills a whole batch its own way.
    /// It must leave the last offset at the end of the bytes.
    #[inline]
    pub fn parts_mut(&mut self) -> (&mut Vec<u8>, &mut Vec<u32>, &mut Vec<u32>) {
        (&mut self.data, &mut self.offsets, &mut self.nulls)
    }

    /// The rows that are NULL, ascending.
    #[inline]
    pub fn nulls(&self) -> &[u32] {
        &self.nulls
    }

    #[inline]
    pub fn get(&self, row: usize) -> Option<&[u8]> {
        let value = self.values().get(row);
        (!value.is_empty() || self.nulls.binary_search(&(row as u32)).is_err()).then_some(value)
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Option<&[u8]>> {
        let mut nulls = self.nulls.iter().peekable();
        let rows = (0u32..).zip(self.values().iter());
        rows.map(move |(row, value)| nulls.next_if_eq(&&row).is_none().then_some(value))
    }

    /// Makes room for the NULLs that the kernel was not shown: row `i` becomes row `places[i]`.
    pub(super) fn spread(&mut self, places: &[u32], rows: usize) {
        spread_offsets(&mut self.offsets, places, rows);
        for null in &mut self.nulls {
            *null = places[*null as usize];
        }
        let mut places = places.iter().peekable();
        self.nulls.extend((0..rows as u32).filter(|row| places.next_if_eq(&row).is_none()));
        // Two ascending runs, which the stable sort merges in one pass.
        self.nulls.sort();
    }
}

impl<'a> FromIterator<&'a [u8]> for Column {
    fn from_iter<I: IntoIterator<Item = &'a [u8]>>(values: I) -> Self {
        let mut column = Self::default();
        values.into_iter().for_each(|value| column.push(value));
        column
    }
}

/// Moves span `i` to `places[i]`, and leaves the other rows' spans empty.
pub(super) fn spread_offsets(offsets: &mut Vec<u32>, places: &[u32], rows: usize) {
    offsets.resize(rows + 1, 0);
    let mut placed = places.len();
    for row in (0..rows).rev() {
        offsets[row + 1] = offsets[placed];
        placed -= usize::from(placed > 0 && places[placed - 1] as usize == row);
    }
}

/// The result of one batch.
#[derive(Debug)]
pub struct Output {
    pub columns: Vec<Column>,
    /// For a table function, input `i` gave the rows `row_offsets[i]..row_offsets[i + 1]`.
    /// The kernel pushes one end for each input. Otherwise this holds only its leading 0.
    pub row_offsets: Vec<u32>,
    /// How many of the batch's inputs a table function could not read.
    pub skipped: u32,
}

impl Output {
    pub(super) fn new(width: usize) -> Self {
        Self { columns: vec![Column::default(); width], row_offsets: vec![0], skipped: 0 }
    }

    /// The one column of a function that is no table function.
    #[inline]
    pub fn column(&self) -> &Column {
        &self.columns[0]
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.columns.iter_mut().for_each(Column::clear);
        self.row_offsets.truncate(1);
        self.skipped = 0;
    }
}
