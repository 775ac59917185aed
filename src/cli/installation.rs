//! Finds the files that were installed with this program.

use std::path::PathBuf;

/// The path of a file in the installation's tree, such as `lib/hivemask.jar`, if it is there.
pub fn file(relative: &str) -> Option<PathBuf> {
    let program = std::env::current_exe().ok()?;
    Some(program.parent()?.parent()?.join(relative)).filter(|path| path.is_file())
}
