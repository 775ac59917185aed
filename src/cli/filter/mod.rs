//! `hivemask filter`.

use crate::failure::{Exit, Failure};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Result<(), Failure> {
    Err(Failure::new(Exit::Usage, "filter is not built yet"))
}
