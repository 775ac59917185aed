//! Ctrl-C and SIGTERM.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::failure::{Exit, Failure, Result};

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on a signal cancels the query and leaves time to clean up. A second Ctrl-C does not.
pub fn listen() -> Result<()> {
    flag::register_conditional_shutdown(SIGINT, Exit::Interrupted as i32, REQUESTED.clone())
        .and_then(|_| flag::register(SIGINT, REQUESTED.clone()))
        .and_then(|_| flag::register(SIGTERM, REQUESTED.clone()))
        .map(drop)
        .map_err(|error| Failure::new(Exit::Failed, format!("cannot handle signals: {error}")))
}

pub fn was_requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}
