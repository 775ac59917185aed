//! What a kernel reads: byte strings, end to end, none of them NULL.

use crate::{Error, Result};

#[derive(Clone, Copy, Debug)]
pub struct Values<'a> {
    data: &'a [u8],
    offsets: &'a [u32],
}

impl<'a> Values<'a> {
    /// Value `i` is `data[offsets[i]..offsets[i + 1]]`.
    #[inline]
    pub fn new(data: &'a [u8], offsets: &'a [u32]) -> Result<Self> {
        // No early exit, so that the check is vectorized.
        let ascend = offsets.windows(2).fold(true, |so_far, pair| so_far & (pair[0] <= pair[1]));
        match offsets.last() {
            Some(&end) if ascend && end as usize <= data.len() => Ok(Self { data, offsets }),
            _ => Err(Error::input("a batch's offsets must ascend and lie within its data")),
        }
    }

    pub(super) fn from_parts(data: &'a [u8], offsets: &'a [u32]) -> Self {
        Self { data, offsets }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn get(&self, row: usize) -> &'a [u8] {
        &self.data[self.offsets[row] as usize..self.offsets[row + 1] as usize]
    }

    /// Some of the rows.
    #[inline]
    pub fn part(&self, rows: std::ops::Range<usize>) -> Self {
        Self { data: self.data, offsets: &self.offsets[rows.start..=rows.end] }
    }

    /// The buffer that [`Self::offsets`] points into, for kernels that read whole words at a time.
    #[inline]
    pub fn data(&self) -> &'a [u8] {
        self.data
    }

    #[inline]
    pub fn offsets(&self) -> &'a [u32] {
        self.offsets
    }

    /// All the values' bytes, end to end.
    #[inline]
    pub fn bytes(&self) -> &'a [u8] {
        &self.data[self.offsets[0] as usize..self.offsets[self.len()] as usize]
    }

    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &'a [u8]> + Clone + use<'a> {
        let data = self.data;
        self.offsets.windows(2).map(move |pair| &data[pair[0] as usize..pair[1] as usize])
    }

    /// Visits each value as text, reading bytes that are not UTF-8 as U+FFFD.
    #[inline]
    pub fn for_each_text(&self, mut visit: impl FnMut(&str)) {
        // One SIMD pass over the batch costs far less than a check for each short value.
        let all = simdutf8::basic::from_utf8(self.bytes()).unwrap_or("");
        let base = self.offsets[0] as usize;
        for pair in self.offsets.windows(2) {
            let (start, end) = (pair[0] as usize, pair[1] as usize);
            let repaired;
            visit(match all.get(start - base..end - base) {
                Some(text) => text,
                None => {
                    repaired = String::from_utf8_lossy(&self.data[start..end]);
                    &repaired
                }
            });
        }
    }
}
