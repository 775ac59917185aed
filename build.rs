//! Names the build after the library's sources.

use std::error::Error;
use std::hash::{DefaultHasher, Hasher};
use std::path::Path;
use std::{fs, io};

fn main() -> Result<(), Box<dyn Error>> {
    let mut sources = DefaultHasher::new();
    for input in ["src", "Cargo.lock"] {
        hash_tree(Path::new(input), &mut sources)?;
    }
    println!("cargo::rustc-env=HIVEMASK_BUILD={:08x}", sources.finish() >> 32);
    Ok(())
}

fn hash_tree(path: &Path, hasher: &mut impl Hasher) -> io::Result<()> {
    if path == Path::new("src/cli") {
        return Ok(());
    }
    if !path.is_dir() {
        println!("cargo::rerun-if-changed={}", path.display());
        return fs::read(path).map(|bytes| hasher.write(&bytes));
    }
    let mut paths =
        fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    paths.iter().try_for_each(|path| hash_tree(path, hasher))
}
