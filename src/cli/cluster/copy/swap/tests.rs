//! Kills every way to swap after every step, in the model, and has the next run recover.

use std::collections::BTreeSet;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::door;
use super::drive::{self, Swap};
use super::journal::{Journal, Method, Stage};
use super::method;
use super::model::{Content, Entry, Model};
use crate::cluster::copy::partition::Selection;
use crate::cluster::copy::record;
use crate::cluster::copy::run::Run;
use crate::cluster::hive::{Kind, TableName};
use crate::cluster::progress::Progress;
use crate::failure::Result;

const OLD: u8 = 1;
const NEW: u8 = 2;
const OLD_FOLDER: &str = "file:/d/t__hivemask_0000000000000001";
/// One is a space longer than another, and so cannot be given to `SET LOCATION`.
const PARTITIONS: [&str; 5] = ["dt=1/h=a", "dt=2/h=a", "dt=2/h=a\u{3000}", "dt=2/h=b", "dt=3/h=a"];

/// A run that has filled its staging table.
struct Case {
    model: Model,
    run: Run,
    journal: Journal,
    before: Option<Content>,
    after: Content,
    /// Whether another table reads the old files, or may.
    is_shared: bool,
}

fn source() -> TableName {
    TableName::new("raw", "t")
}

fn with_swap<T>(model: &mut Model, run: &Run, work: impl FnOnce(&mut Swap<'_>) -> T) -> T {
    let (source, progress) = (&source(), &Progress::Log(String::new()));
    work(&mut Swap { warehouse: model, run, source, allow_unchecked: false, progress })
}

fn made_by(run: &Run, mut entry: Entry) -> Entry {
    let target = run.target.to_string();
    entry
        .table
        .properties
        .extend([record::entry("target", &target), record::entry("run", &run.id)]);
    entry
}

fn add_lock(model: &mut Model, run: &Run) {
    model.add(Entry::new(&run.lock(), &format!("file:/d/{}", run.lock().table), &[""]), None);
}

fn case(seed: u8) -> Case {
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
    let mut one_in = |n: u32| random.next_u32().is_multiple_of(n);
    let target = TableName::new("d", "t");
    let [earlier, run] = ["0000000000000001", "0000000000000002"]
        .map(|id| Run { target: target.clone(), id: id.into() });
    let mut model = Model { may_locate: !one_in(4), ..Model::default() };
    model.add(Entry::new(&source(), "file:/raw/t", &[""]), Some(0));
    add_lock(&mut model, &run);

    let is_partitioned = !one_in(3);
    let is_daily = is_partitioned && one_in(2);
    let [mut published, mut staged] = [(); 2].map(|()| match is_partitioned {
        true => Vec::from_iter(PARTITIONS.into_iter().filter(|_| !one_in(3))),
        false => vec![""],
    });
    published.sort_unstable();
    staged.retain(|name| !is_daily || name.starts_with("dt=2"));
    let mut old = made_by(&earlier, Entry::new(&target, OLD_FOLDER, &published));
    old.has_grants = true;
    if !is_daily && one_in(6) {
        old.table.columns[0].name = "other".into();
    } else if !is_daily && one_in(6) {
        (old.table.kind, old.table.properties) = (Kind::Managed, Default::default());
    }
    let choices = Vec::from_iter(is_daily.then(|| ("dt".to_owned(), "2".to_owned())));
    let selection =
        Selection::new(&choices, &old.table, &Vec::from_iter(&old.table.partition_columns))
            .unwrap();
    let old = (!one_in(8)).then_some(old);

    let folder = method::staging_folder(&selection, &run, old.as_ref().map(|old| &old.table));
    let folder =
        folder.filter(|_| model.may_locate).unwrap_or(format!("file:/d/{}", run.staging().table));
    let mut is_shared = false;
    for (entry, mark) in
        [(old, OLD), (Some(made_by(&run, Entry::new(&run.staging(), &folder, &staged))), NEW)]
    {
        let Some(mut entry) = entry else { continue };
        // As on a site where every external table owns its files.
        if one_in(3) {
            entry.table.properties.insert("external.table.purge".into(), "true".into());
        }
        if let Some(folder) =
            entry.folders().into_values().last().filter(|_| mark == OLD && one_in(4))
        {
            let reader = if one_in(2) { source() } else { TableName::new("d", "reader") };
            model.files.remove("file:/raw/t");
            model.add(Entry::new(&reader, &folder, &[""]), None);
            (model.secret, is_shared) = (one_in(2).then_some(reader), true);
        }
        model.add(entry, Some(mark));
    }

    let before = model.content(&target);
    let mut after = before.clone().unwrap_or_default();
    after.retain(|name, _| !selection.covers(name));
    after.extend(model.content(&run.staging()).unwrap());
    let seen = |name: &TableName| {
        let entry = model.tables.get(&name.to_string())?;
        Some((entry.table.clone(), Vec::from_iter(entry.partitions.keys().cloned())))
    };
    let ((staging, new), old) = (seen(&run.staging()).unwrap(), seen(&target));
    let old = old.as_ref().map_or((None, &[][..]), |(table, partitions)| (Some(table), partitions));
    let rows = staged.len() as u64;
    let journal =
        with_swap(&mut model, &run, |swap| swap.prepare(&selection, (&staging, &new), old, rows));
    Case { model, run, journal: journal.unwrap(), before, after, is_shared }
}

impl Case {
    /// The rest of the run, as `job.rs` makes it.
    fn finish(&self, model: &mut Model) -> Result<Result<()>> {
        let (lock, mut journal) = (self.run.lock(), self.journal.clone());
        let outcome = with_swap(model, &self.run, |swap| {
            swap.write(&lock, &journal)?;
            swap.conclude(&lock, &mut journal)
        })?;
        door::release(model, &lock).map(|()| outcome)
    }

    fn recover(&self, model: &mut Model, kill_at: Option<usize>) -> Result<()> {
        (model.clock, model.kill_at, model.refuse_at) = (0, kill_at, None);
        with_swap(model, &self.run, |swap| swap.recover())
    }

    /// At any moment. Only a swap by partition may show some old partitions and some new.
    fn assert_whole(&self, model: &Model) {
        let found = model.content(&self.run.target).or_else(|| model.content(&self.run.old()));
        if found == self.before || found.as_ref() == Some(&self.after) {
            return;
        }
        let method = &self.journal.method;
        assert!(!self.journal.moves().is_empty() || matches!(method, Method::Overwrite { .. }));
        let (found, before) = (found.unwrap(), self.before.as_ref().unwrap());
        for name in PARTITIONS {
            let is_between_drop_and_add = name.contains('\u{3000}') && !found.contains_key(name);
            assert!(
                [before.get(name), self.after.get(name)].contains(&found.get(name))
                    || is_between_drop_and_add
            );
        }
    }

    /// After the last run. Returns whether the target has the new rows.
    fn assert_tidy(&self, model: &Model) -> bool {
        let found = model.content(&self.run.target);
        assert!(found == self.before || found.as_ref() == Some(&self.after), "{found:?}");
        assert!(model.tables.keys().all(|name| !name.contains("__hivemask_")));
        for name in [source(), TableName::new("d", "reader")] {
            assert_eq!(model.content(&name), self.model.content(&name));
        }
        let read =
            BTreeSet::from_iter(model.tables.values().flat_map(|it| it.folders().into_values()));
        assert!(self.is_shared || model.files.keys().all(|folder| read.contains(folder)));
        if !matches!(self.journal.method, Method::Rename { hand_back: None }) {
            assert!(model.tables["d.t"].has_grants);
        }
        found.as_ref() == Some(&self.after)
    }

    /// An overwrite cannot spare another table's files, so it does not begin.
    fn can_succeed(&self) -> bool {
        !(self.is_shared && matches!(self.journal.method, Method::Overwrite { .. }))
    }
}

#[test]
fn a_kill_after_any_step_and_another_in_the_recovery_lose_nothing() {
    let mut ways = BTreeSet::new();
    for case in (0..100).map(case) {
        ways.insert(match &case.journal.method {
            Method::Rename { hand_back } => ("rename", hand_back.is_some()),
            Method::Point { moves, .. } => ("point", moves.is_empty()),
            Method::Overwrite { stale } => ("overwrite", stale.is_empty()),
        });
        for first in 0.. {
            let mut killed = Model { kill_at: Some(first), ..case.model.clone() };
            if let Ok(outcome) = case.finish(&mut killed) {
                assert_eq!(outcome.is_ok(), case.can_succeed());
                assert!(case.assert_tidy(&killed) || !case.can_succeed());
                break;
            }
            case.assert_whole(&killed);
            for second in 0.. {
                let mut model = killed.clone();
                let has_ended = case.recover(&mut model, Some(second)).is_ok();
                case.assert_whole(&model);
                case.recover(&mut model, None).unwrap();
                // Once the journal is written, the swap is finished.
                assert!(case.assert_tidy(&model) || first == 0 || !case.can_succeed());
                if has_ended {
                    break;
                }
            }
        }
    }
    assert_eq!(ways.len(), 6);
}

#[test]
fn a_refusal_at_any_step_and_a_kill_after_it_lose_nothing() {
    for case in (100..200).map(case) {
        let mut undisturbed = case.model.clone();
        let _ = case.finish(&mut undisturbed).unwrap();
        for refused in 1..=undisturbed.clock {
            for killed in refused.. {
                let (refuse_at, kill_at) = (Some(refused), Some(killed));
                let mut model = Model { refuse_at, kill_at, ..case.model.clone() };
                let outcome = case.finish(&mut model);
                if let Ok(Err(_)) = outcome {
                    assert_eq!(model.content(&case.run.target), case.before);
                }
                let has_ended = model.clock <= killed;
                case.assert_whole(&model);
                case.recover(&mut model, None).unwrap();
                case.assert_tidy(&model);
                if has_ended {
                    break;
                }
            }
        }
    }
}

#[test]
fn the_journals_of_format_1_are_finished() {
    for text in include_str!("../../../../../tests/table_job/format1/journals.jsonl").lines() {
        let journal: Journal = serde_json::from_str(text).unwrap();
        let (old, new) = (journal.old_location.as_deref().unwrap(), &journal.new_location);
        let run = Run { target: TableName::new("d", "t"), id: new[new.len() - 16..].into() };
        let earlier = Run { id: old[old.len() - 16..].into(), ..run.clone() };
        let [published, staged]: [&[&str]; 2] = match &journal.method {
            Method::Rename { hand_back: Some(_) } => [&["dt=1", "dt=2"]; 2],
            _ if !journal.filter.is_empty() => [&["dt=2"]; 2],
            _ => [&[""]; 2],
        };
        let mut model = Model { may_locate: true, ..Model::default() };
        model.add(made_by(&earlier, Entry::new(&run.target, old, published)), Some(OLD));
        model.add(made_by(&run, Entry::new(&run.staging(), new, staged)), Some(NEW));
        add_lock(&mut model, &run);
        // The model has one row in each folder.
        let text = text.replace(r#""rows":2"#, &format!(r#""rows":{}"#, staged.len()));
        let lock = model.tables.get_mut(&run.lock().to_string()).unwrap();
        lock.table.properties.extend([record::entry("journal", &text)]);

        with_swap(&mut model, &run, |swap| swap.recover()).unwrap();
        let wanted = Content::from_iter(staged.iter().map(|name| (name.to_string(), NEW)));
        assert_eq!(model.content(&run.target), Some(wanted), "{text}");
        assert_eq!((model.tables.len(), model.files.len()), (1, staged.len()), "{text}");
    }
}

#[test]
fn a_journal_or_a_bin_that_names_a_live_folder_deletes_nothing() {
    let run = Run::new(&TableName::new("d", "t"));
    let mut model = Model::default();
    model.add(made_by(&run, Entry::new(&run.target, OLD_FOLDER, &PARTITIONS)), Some(NEW));
    let garbage = vec![format!("{OLD_FOLDER}/{}", PARTITIONS[1]), "file:/raw/t".into()];
    model.files.insert(garbage[1].clone(), 0);
    let mut bin = Entry::new(&run.bin(), "file:/d/bin", &[]);
    bin.table.kind = Kind::Managed;
    bin.partitions.insert("n=0".into(), garbage[0].clone());
    model.add(bin, None);
    add_lock(&mut model, &run);
    let (method, files) = (Method::Rename { hand_back: None }, model.files.clone());
    let journal = Journal { stage: Stage::Verified, method, garbage, ..case(0).journal };
    with_swap(&mut model, &run, |swap| {
        swap.write(&run.lock(), &journal).and_then(|()| swap.recover())
    })
    .unwrap();
    assert_eq!((model.tables.len(), model.files), (1, files));
}

/// As `publish --rekey` does it: all tables are staged, then committed, and then swapped.
#[test]
fn a_kill_after_any_step_of_swaps_that_go_together_leaves_each_whole() {
    let mut staged = Model { may_locate: true, ..Model::default() };
    let tables: [(_, &[&str], _); 3] =
        [("a", &[""], "a"), ("b", &PARTITIONS[..2], "a"), ("c", &[""], "other")];
    let runs = tables.map(|(table, partitions, column)| {
        let [earlier, run] = ["0000000000000001", "0000000000000002"]
            .map(|id| Run { target: TableName::new("d", table), id: id.into() });
        let [old, mut new] =
            [(&earlier, run.target.clone()), (&run, run.staging())].map(|(run, name)| {
                made_by(
                    run,
                    Entry::new(&name, &format!("file:/d/{}", run.staging().table), partitions),
                )
            });
        new.table.columns[0].name = column.into();
        staged.add(old.clone(), Some(OLD));
        staged.add(new.clone(), Some(NEW));
        add_lock(&mut staged, &run);
        let (names, rows) = (Vec::from_iter(new.partitions.into_keys()), partitions.len() as u64);
        let journal = with_swap(&mut staged, &run, |swap| {
            swap.prepare(
                &Selection::default(),
                (&new.table, &names),
                (Some(&old.table), &names),
                rows,
            )
        });
        (run, journal.unwrap())
    });
    let marks = |model: &Model| {
        runs.each_ref().map(|(run, _)| {
            let content = model.content(&run.target).or_else(|| model.content(&run.old())).unwrap();
            let whole = staged.content(&run.target).unwrap();
            assert!(content.keys().eq(whole.keys()));
            content.into_values().reduce(|one, other| if one == other { one } else { 0 }).unwrap()
        })
    };
    for killed in 0.. {
        let mut model = Model { kill_at: Some(killed), ..staged.clone() };
        let ended =
            drive::write_journals(&mut model, runs.iter().map(|(run, it)| (run.lock(), it)));
        let ended = runs.iter().fold(ended, |ended, (run, journal)| {
            ended?;
            with_swap(&mut model, run, |swap| swap.conclude(&run.lock(), &mut journal.clone()))??;
            door::release(&mut model, &run.lock())
        });
        assert!(
            marks(&model).iter().all(|mark| *mark == OLD || *mark == NEW && killed > runs.len())
        );
        model.kill_at = None;
        runs.iter().for_each(|(run, _)| with_swap(&mut model, run, |swap| swap.recover()).unwrap());
        // Each journal is one statement, and whatever has one is finished.
        assert_eq!(marks(&model), [0, 1, 2].map(|at| if at < killed { NEW } else { OLD }));
        assert_eq!((model.tables.len(), model.files.len()), (3, 4));
        if ended.is_ok() {
            break;
        }
    }
}

#[test]
fn a_journal_of_any_length_is_kept_in_pieces_that_every_metastore_takes() {
    let mut lock = Entry::new(&source(), "file:/d/lock", &[""]).table;
    for folders in [2000, 1] {
        let garbage = vec!["file:/d/一 a".to_owned(); folders];
        lock.properties
            .extend(Journal { garbage: garbage.clone(), ..case(0).journal }.properties());
        assert!(lock.properties.values().all(|value| value.len() <= 4000));
        assert_eq!(Journal::read(&lock).unwrap().unwrap().garbage, garbage);
    }
}
