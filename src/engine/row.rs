//! One value by itself, for hosts that call row by row. A kernel may answer it without the
//! columns of a batch, whose upkeep costs more than a cheap function's work.

/// How long a result can be that is written without a batch.
pub const ROW_ROOM: usize = 256;

/// A value with whatever follows it in its buffer, for kernels that read whole vectors.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub value: &'a [u8],
    pub padded: &'a [u8],
}

/// What a kernel made of a [`Row`].
#[derive(Clone, Copy)]
pub enum Shortcut {
    /// A result of this length.
    Wrote(usize),
    Null,
    /// The value must go through a batch.
    Declined,
}

/// From a result's length, if one was written.
impl From<Option<usize>> for Shortcut {
    #[inline(always)]
    fn from(length: Option<usize>) -> Self {
        length.map_or(Self::Declined, Self::Wrote)
    }
}

impl Shortcut {
    /// Writes a result that is at hand, unless it is too long.
    #[inline(always)]
    pub fn copy(result: Option<&[u8]>, out: &mut [u8; ROW_ROOM]) -> Self {
        let Some(result) = result else { return Self::Null };
        out.get_mut(..result.len()).map_or(Self::Declined, |out| {
            out.copy_from_slice(result);
            Self::Wrote(result.len())
        })
    }
}
