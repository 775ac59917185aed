//! Generates the C header, and names the build after its sources.

use std::error::Error;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn Error>> {
    for input in ["src", "cbindgen.toml", "Cargo.lock"] {
        println!("cargo::rerun-if-changed={input}");
    }
    println!("cargo::rerun-if-env-changed=HIVEMASK_HEADER");

    let header = cbindgen::Builder::new()
        .with_config(cbindgen::Config::from_file("cbindgen.toml")?)
        .with_src("src/ffi/c/mod.rs")
        .generate()?;
    header.write_to_file(PathBuf::from(env::var("OUT_DIR")?).join("hivemask.h"));
    // Only `make header` writes into the tree, so that a test can tell a stale header.
    if let Some(path) = env::var_os("HIVEMASK_HEADER") {
        header.write_to_file(path);
    }

    let mut sources = DefaultHasher::new();
    hash_tree(Path::new("src"), &mut sources)?;
    sources.write(&fs::read("Cargo.lock")?);
    println!("cargo::rustc-env=HIVEMASK_BUILD={:08x}", sources.finish() >> 32);
    Ok(())
}

fn hash_tree(path: &Path, hasher: &mut impl Hasher) -> io::Result<()> {
    if !path.is_dir() {
        return fs::read(path).map(|bytes| hasher.write(&bytes));
    }
    let mut paths =
        fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    paths.iter().try_for_each(|path| hash_tree(path, hasher))
}
