//! Arrow's arrays as a codec of the record masker, for the C ABI, Python and Parquet.

mod call;
mod clock;
mod feed;
mod nested;
mod read;
mod spell;
mod table;
mod types;
mod write;

pub use call::ArrayCall;
pub use read::Floats;
pub use spell::texts_at;
pub use table::TableMasker;
pub use types::source_fields;
