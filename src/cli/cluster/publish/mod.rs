//! `hivemask publish`, which `docs/publish.md` describes.
//!
//! | Part | Files |
//! |---|---|
//! | Observe | `survey` for the databases, `source` and `ledger` for a table |
//! | Decide, which is pure | `definition`, `history`, `decide`, `keys` |
//! | Execute, by the stages of `copy` | `night`, `work`, `write`, `losses`, `crew` |

mod crew;
mod decide;
mod definition;
mod history;
mod keys;
mod ledger;
mod losses;
mod night;
mod outset;
mod readers;
mod request;
mod source;
mod summary;
mod survey;
#[cfg(test)]
mod tests;
mod views;
mod work;
mod write;

use std::path::PathBuf;

use super::hive::Table;
use super::output::print;
use super::policy::{Form, Policy};
use super::progress::Progress;
use crate::failure::Result;
use crew::Crew;
pub use request::{Options, Request};
pub use summary::Summary;
use survey::Survey;

#[derive(clap::Args)]
pub struct Args {
    /// The policy, a TOML file such as `scan DATABASE --policy` drafts
    policy: PathBuf,
    /// Print the outcome as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    request: Request,
}

pub fn run(args: &Args) -> Result<()> {
    let summary = publish(&Policy::read(&args.policy)?, &args.request, &Progress::terminal())?;
    if args.json { print(serde_json::json!(summary)) } else { print(&summary) }?;
    summary.verdict()
}

/// Prints nothing. After an error, nothing has been published.
pub fn publish(policy: &Policy, request: &Request, progress: &Progress) -> Result<Summary> {
    let mut crew = Crew::new(request);
    progress.step("connecting");
    let survey = crew.first().with(|hive| Survey::new(hive, policy, request, progress))?;
    match policy.form {
        Form::Tables => night::publish(&mut crew, &survey, request, progress),
        Form::Views { trust_readers } => {
            views::publish(&mut crew, &survey, request, trust_readers, progress)
        }
    }
}

/// Whether `publish` was the last to write the table or the view.
pub fn is_published(table: &Table) -> bool {
    ledger::Ledger::exists(table)
}
