use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Barrier, Weak};
use std::time::UNIX_EPOCH;

use tempfile::TempDir;

use super::*;
use crate::engine::{Files, LocalFiles};
use crate::geo::View;
use crate::geo::samples::{Kind, write};

/// A real folder with a cache of its own, which counts the files that are read.
struct Home {
    folder: TempDir,
    cache: Cache,
    reads: AtomicUsize,
}

impl Files for Home {
    fn list(&self, path: &str) -> Result<Option<Vec<FileInfo>>> {
        LocalFiles.list(path)
    }

    fn read(&self, path: &str, limit: u64) -> Result<Option<Vec<u8>>> {
        self.reads.fetch_add(1, Ordering::Relaxed);
        LocalFiles.read(path, limit)
    }
}

impl Home {
    fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), cache: Cache::new(), reads: AtomicUsize::new(0) }
    }

    fn path(&self, name: &str) -> String {
        self.folder.path().join(name).to_str().unwrap().to_owned()
    }

    fn put(&self, name: &str, kind: Kind, record: &str) {
        fs::create_dir_all(self.path("ip")).unwrap();
        fs::write(self.path(name), write(kind, &[(0, 9, record)])).unwrap();
    }

    fn open(&self, name: Option<&str>) -> Result<Vec<Source>> {
        let built_in = || Ok(write(Kind::Xdb2, &[(0, 9, "built-in")]));
        let (home, path) = (self.path(""), name.map(|name| self.path(name)));
        self.cache.open(path.as_deref(), &Site::new(&home, self, &built_in))
    }

    /// The one record of each database, or the error.
    fn found(&self, name: Option<&str>) -> String {
        let record = |source: &Source| source.database.texts(View::Record).unwrap().get(1).to_vec();
        match self.open(name) {
            Ok(sources) => {
                String::from_utf8(Vec::from_iter(sources.iter().map(record)).join(&b' ')).unwrap()
            }
            Err(error) => error.to_string().replace(&self.path(""), "~/"),
        }
    }

    fn watch(&self, name: Option<&str>) -> Weak<Database> {
        Arc::downgrade(&self.open(name).unwrap()[0].database)
    }
}

#[test]
fn the_argument_comes_before_the_home_and_the_home_before_the_built_in_file() {
    let home = Home::new();
    assert_eq!(home.found(None), "built-in");
    home.put("ip/a", Kind::Xdb3V6, "six");
    home.put("ip/b.xdb", Kind::Legacy, "four");
    home.put("_named.db", Kind::Xdb2, "named");
    for hidden in ["ip/.a.crc", "ip/_SUCCESS", "ip/new.xdb._COPYING_"] {
        fs::write(home.path(hidden), "").unwrap();
    }
    assert_eq!(home.found(None), "four six");
    assert_eq!(home.found(Some("ip/")), "four six");
    assert_eq!(home.found(Some("_named.db")), "named");
}

#[test]
fn never_falls_back() {
    let home = Home::new();
    let missing = "cannot use the IP database ~/gone.xdb: there is no such file or folder";
    assert_eq!(home.found(Some("gone.xdb")), missing);
    fs::create_dir(home.path("ip")).unwrap();
    assert_eq!(home.found(None), "cannot use the IP database ~/ip: the folder holds no file");
    home.put("ip/a", Kind::Xdb2, "old");
    fs::write(home.path("ip/b"), "").unwrap();
    assert_eq!(home.found(None), "cannot use the IP database ~/ip/b: it is empty");
    fs::File::create(home.path("ip/b")).unwrap().set_len(MAX_DATABASE_BYTES + 1).unwrap();
    assert!(home.found(None).ends_with("~/ip/b: it is over the limit of 2 GB"));
    home.put("ip/b", Kind::Xdb3, "new");
    assert!(home.found(None).contains("~/ip/a and the IP database ~/ip/b are both for IPv4"));
    home.put("ip/c", Kind::Xdb3V6, "six");
    assert!(home.found(None).contains("~/ip: it holds 3 files"));
}

#[test]
fn many_threads_read_a_file_once() {
    let (home, start) = (Home::new(), Barrier::new(16));
    home.put("ip/a", Kind::Xdb3, "four");
    std::thread::scope(|scope| {
        for name in [None, Some("ip/a")].repeat(8) {
            let (home, start) = (&home, &start);
            scope.spawn(move || {
                start.wait();
                assert_eq!(home.found(name), "four");
            });
        }
    });
    assert_eq!(home.reads.into_inner(), 1);
}

#[test]
fn a_replaced_file_is_picked_up_and_the_old_one_freed() {
    let home = Home::new();
    let built_in = home.watch(None);
    home.put("ip/a", Kind::Xdb3, "old");
    let old = home.watch(None);
    assert_eq!((built_in.strong_count(), old.strong_count()), (0, 1));

    home.put("ip/a", Kind::Xdb3, "new");
    fs::File::open(home.path("ip/a")).unwrap().set_modified(UNIX_EPOCH).unwrap();
    assert_eq!((home.found(Some("ip/a")).as_str(), old.strong_count()), ("new", 0));

    let new = home.watch(None);
    fs::remove_file(home.path("ip/a")).unwrap();
    home.put("ip/b", Kind::Xdb3, "renamed");
    assert_eq!((home.found(None).as_str(), new.strong_count()), ("renamed", 0));
}

#[test]
fn only_the_most_recently_used_files_are_kept() {
    let home = Home::new();
    let mut watched = Vec::new();
    for number in 0..=MAX_CACHED_FILES {
        home.put(&number.to_string(), Kind::Legacy, "any");
        watched.push(home.watch(Some(&number.to_string())));
        home.watch(Some("0"));
    }
    fs::write(home.path("bad"), "").unwrap();
    assert!(home.open(Some("bad")).is_err());
    let freed = (0..watched.len()).filter(|&number| watched[number].strong_count() == 0);
    assert_eq!(Vec::from_iter(freed), [1]);
}
