//! IP addresses, and the regions that ip2region's databases give them.

mod address;

pub use address::{parse_address, parse_bare_address};
