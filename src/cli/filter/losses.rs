//! Tells which values the rules turned into NULL, as `copy` does.

use hivemask::engine::{Losses, Lost};
use indicatif::HumanCount;

use super::args::Args;
use crate::failure::{Exit, Failure, Result};

/// Only a file can still be held back: what went to standard output is out.
pub fn report(losses: &Losses, args: &Args) -> Result<()> {
    let all = losses.all();
    for (name, lost) in &*all {
        let many = if lost.is_grave() { ", many of them different" } else { "" };
        let values = if lost.values == 1 { "value" } else { "values" };
        eprintln!("hivemask: {name:?}: {} {values} became NULL{many}", HumanCount(lost.values));
    }
    if args.output.is_some() && !args.allow_lost_values && all.values().any(Lost::is_grave) {
        return Err(Failure::new(Exit::Refused, "change the rule, or pass --allow-lost-values"));
    }
    Ok(())
}
