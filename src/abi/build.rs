//! Generates the C header.

use std::env;
use std::error::Error;
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=.");
    println!("cargo::rerun-if-env-changed=HIVEMASK_HEADER");

    let header = cbindgen::Builder::new()
        .with_config(cbindgen::Config::from_file("cbindgen.toml")?)
        .with_src("lib.rs")
        .generate()?;
    header.write_to_file(PathBuf::from(env::var("OUT_DIR")?).join("hivemask.h"));
    // Only `make header` writes into the tree, so that a test can tell a stale header.
    if let Some(path) = env::var_os("HIVEMASK_HEADER") {
        header.write_to_file(path);
    }
    Ok(())
}
