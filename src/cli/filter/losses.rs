//! Tells which values the rules turned into NULL, as `copy` does.

use hivemask::engine::{Losses, Lost};

use super::args::Args;
use crate::failure::{Exit, Failure, Result};

/// Only a file can still be held back: what went to standard output is out.
pub fn report(losses: &Losses, args: &Args) -> Result<()> {
    let all = losses.all();
    all.iter().for_each(|(name, lost)| eprintln!("hivemask: {name:?}: {lost}"));
    if args.output.is_some() && !args.allow_lost_values && all.values().any(Lost::is_grave) {
        return Err(Failure::new(Exit::Refused, "change the rule, or pass --allow-lost-values"));
    }
    Ok(())
}
