//! What one value, or one label, tells about its column. `hivemask scan` counts these where the
//! values are, and judges the counts.

mod content;
mod describe;
mod form;
mod label;
mod lists;
mod terms;

pub use content::Content;
pub use describe::{DEEPEST_MEMBER, Describer, NAMES, Traits};
pub use form::Form;
pub use label::Label;
