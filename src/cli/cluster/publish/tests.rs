//! Night after night, without Hive: what is decided from a policy, a source and a target.

use std::collections::BTreeMap;

use hivemask::rules::canonical;

use super::decide::{self, Change, Facts, Scope, Wanted};
use super::history::Successors;
use super::keys;
use super::ledger::{Ledger, Unit};
use super::source::Part;
use crate::cluster::copy::layout::Fingerprints;
use crate::cluster::copy::record::{self, Record};
use crate::cluster::copy::run::Run;
use crate::cluster::hive::{Column, Files, Format, Kind, Table, TableName};
use crate::cluster::policy::{Found, Policy};
use crate::failure::Result;

const COLUMNS: &str = "id bigint; phone string; note string; born date; \
                       kin array<struct<who:string,age:int>>";
const RULES: &str = "id=pseudonym_id; phone=mask_phone; note=keep; born=keep; kin=keep; dt=keep";

/// One table, its policy, and what has been published of it.
#[derive(Clone)]
struct World {
    source: Table,
    parts: Vec<Part>,
    /// Lines above the table's, and lines of its own.
    settings: [&'static str; 2],
    rules: BTreeMap<&'static str, &'static str>,
    keys: Fingerprints,
    successors: Successors,
    release: &'static str,
    prune: bool,
    of_leaders: Vec<String>,
    target: Option<Table>,
    published: Vec<String>,
    ledger: Ledger,
}

fn columns(list: &str) -> Vec<Column> {
    let column = |(name, data_type): (&str, &str)| Column {
        name: name.into(),
        data_type: data_type.into(),
        comment: String::new(),
    };
    list.split("; ").filter_map(|it| it.split_once(' ')).map(column).collect()
}

fn part(name: &str) -> Part {
    let files = Some(Files { count: 1, bytes: 10, newest: 5 });
    Part { name: name.into(), folder: Some(format!("file:/raw/t/{name}")), files }
}

fn names(units: &[Unit]) -> Vec<&str> {
    units.iter().flat_map(|unit| &unit.parts).map(|part| &*part.name).collect()
}

impl World {
    fn new(partitioned_by: &str, parts: &[&str]) -> Self {
        let source = Table {
            name: TableName::new("raw", "t"),
            columns: columns(COLUMNS),
            partition_columns: columns(partitioned_by),
            kind: Kind::External,
            format: Some(Format::Orc),
            location: "file:/raw/t".into(),
            properties: BTreeMap::new(),
        };
        let mut rules = BTreeMap::from_iter(RULES.split("; ").filter_map(|it| it.split_once('=')));
        rules.retain(|name, _| source.all_columns().any(|column| column.name == *name));
        Self {
            source,
            parts: parts.iter().map(|name| part(name)).collect(),
            settings: [""; 2],
            rules,
            keys: [(None, "k1".into()), (Some("new".into()), "k3".into())].into(),
            successors: Successors::new(),
            release: "0.2.0",
            prune: false,
            of_leaders: Vec::new(),
            target: None,
            published: Vec::new(),
            ledger: Ledger::default(),
        }
    }

    /// Published with three days, of which the source has since lost the first.
    fn with_history(rules: &[(&'static str, &'static str)]) -> Self {
        let mut world = Self::new("dt string", &["dt=1", "dt=2", "dt=3"]);
        world.rules.extend(rules.iter().copied());
        world.night().unwrap();
        world.parts.remove(0);
        world
    }

    /// Decides, and leaves the target as a run would.
    fn night(&mut self) -> Result<Change> {
        let [above, own] = self.settings;
        let rules = String::from_iter(
            self.rules.iter().map(|(path, rule)| format!("{path:?} = {rule:?}\n")),
        );
        let text = format!(
            "source = 'raw'\ntarget = 'pub'\n{above}\n[tables.t]\n{own}\n[tables.t.columns]\n{rules}"
        );
        let leader = Table { name: TableName::new("raw", "leader"), ..self.source.clone() };
        let (policy, source) = (Policy::parse(&text, "p").unwrap(), [self.source.clone(), leader]);
        let found = Found {
            names: &["t".into(), "leader".into()],
            sources: &source,
            published: self.target.as_slice(),
            unusable_keys: &[],
        };
        let (checked, run) = (policy.check(&found).unwrap(), Run::new(&TableName::new("pub", "t")));
        let own = checked.tables.last().unwrap();
        let wanted = Wanted::new(&source[0], &run.target, own, &self.keys, self.release).unwrap();
        let change = decide::decide(Facts {
            wanted: &wanted,
            parts: self.parts.clone(),
            target: self.target.as_ref(),
            published: self.published.clone(),
            ledger: self.ledger.clone(),
            fingerprints: &self.keys,
            successors: &self.successors,
            of_leaders: Some(self.of_leaders.clone()),
            history: policy.history,
            prune: self.prune,
        })?;

        self.ledger = change.ledger.clone();
        self.published.retain(|name| !change.drop.contains(name));
        for Unit { parts, .. } in &change.write {
            let depth = wanted.layout.partition_columns.len();
            let name = Vec::from_iter(parts[0].name.split('/').take(depth)).join("/");
            let unit = Unit {
                parts: parts.clone(),
                published: Vec::from_iter((depth > 0).then_some(name)),
            };
            wanted.seed.iter().for_each(|seed| self.ledger.add(&unit, seed));
            self.published.retain(|name| !unit.published.contains(name));
            self.published.extend(unit.published);
        }
        let record = Record {
            run: &run,
            source: &self.source,
            rules: canonical(&wanted.layout.rules),
            keys: wanted.keys(),
            user: "etl".into(),
            rows: 1,
            partition: String::new(),
            limit: None,
            condition: wanted.filter.condition(),
            sample: wanted.definition.rows[1].as_deref(),
            left_out: &wanted.layout.left_out,
            lost: &BTreeMap::new(),
            published: format!(r#"{{"run":"{}","stamps":""}}"#, run.id),
        };
        self.target =
            Some(Table { properties: record.properties(), ..wanted.definition.table.clone() });
        Ok(change)
    }

    /// The rules that carry the history over, without those that keep; or why none can.
    fn carried(&self, edit: impl FnOnce(&mut Self)) -> std::result::Result<String, String> {
        let mut world = self.clone();
        edit(&mut world);
        let change = world.night().map_err(|failure| failure.message)?;
        assert_eq!(
            (change.scope, names(&change.write), &change.history[..]),
            (Scope::Whole, vec!["dt=2", "dt=3"], &["dt=1".to_owned()][..])
        );
        assert_eq!(world.night().unwrap().scope, Scope::Nothing);
        let mut rules = change.carry.unwrap().layout.rules;
        rules.retain(|rule| !rule.links().is_empty() || rule.source.is_some());
        Ok(canonical(&rules))
    }

    fn with_rule(
        &self,
        path: &'static str,
        rule: &'static str,
    ) -> std::result::Result<String, String> {
        self.carried(|world| _ = world.rules.insert(path, rule))
    }
}

#[test]
fn only_a_partition_whose_files_or_folder_changed_is_written() {
    let world = World::with_history(&[]);
    let edits: [fn(&mut Part); 5] = [
        |part| part.files.as_mut().unwrap().count += 1,
        |part| part.files.as_mut().unwrap().bytes += 1,
        |part| part.files.as_mut().unwrap().newest -= 1,
        |part| part.folder = Some("file:/elsewhere".into()),
        |part| part.files = None,
    ];
    assert_eq!(world.clone().night().unwrap().scope, Scope::Nothing);
    for edit in edits {
        let mut world = world.clone();
        edit(&mut world.parts[0]);
        world.parts.push(part("dt=4"));
        let change = world.night().unwrap();
        assert_eq!((change.scope, names(&change.write)), (Scope::Partitions, vec!["dt=2", "dt=4"]));
        assert_eq!((change.unchanged, change.history.len(), change.drop.len()), (1, 1, 0));
        assert_eq!(world.night().unwrap().scope == Scope::Nothing, world.parts[0].files.is_some());
    }
}

#[test]
fn a_partition_that_someone_dropped_from_the_target_comes_back() {
    let mut world = World::with_history(&[]);
    world.published.retain(|name| name != "dt=3");
    assert_eq!(names(&world.night().unwrap().write), ["dt=3"]);
}

#[test]
fn history_outlives_its_source_and_its_files_unless_it_is_mirrored() {
    let mut world = World::with_history(&[]);
    (world.parts[0].files, world.prune) = (Some(Files::default()), true);
    let change = world.night().unwrap();
    assert_eq!((change.scope, change.history.len()), (Scope::Nothing, 2));
    world.settings[0] = "history = 'mirror'";
    let change = world.night().unwrap();
    assert_eq!(
        (change.scope, change.drop, change.unchanged),
        (Scope::Partitions, vec!["dt=1".into(), "dt=2".into()], 1)
    );
}

#[test]
fn a_partition_with_no_files_is_missed_when_the_partitions_change() {
    let mut world = World::new("dt string", &["dt=1", "dt=2"]);
    world.night().unwrap();
    world.parts[0].files = Some(Files::default());
    world.rules.insert("dt", "drop");
    assert!(world.night().is_err_and(|failure| failure.message.contains(r#"has "dt=1", so"#)));
}

#[test]
fn partitions_are_written_together_where_the_target_does_not_tell_them_apart() {
    let mut world = World::new("dt int; h int", &["dt=01/h=1", "dt=1/h=2", "dt=2/h=1"]);
    world.night().unwrap();
    world.parts[1].files = None;
    assert_eq!(names(&world.night().unwrap().write), ["dt=01/h=1", "dt=1/h=2"]);
}

#[test]
fn a_day_that_has_lost_an_hour_is_history() {
    let mut world = World::new("dt int; h int", &["dt=1/h=1", "dt=1/h=2", "dt=2/h=1"]);
    world.night().unwrap();
    world.parts[0] = part("dt=2/h=2");
    let change = world.night().unwrap();
    assert_eq!(names(&change.write), ["dt=2/h=2", "dt=2/h=1"]);
    assert_eq!(change.history, ["dt=1"]);
    assert_eq!(world.night().unwrap().scope, Scope::Nothing);
    world.rules.insert("note", "mask_text");
    let change = world.night().unwrap();
    assert!(change.carry.is_some() && change.skips_parts && change.history == ["dt=1"]);

    world.parts.push(part("dt=1/h=3"));
    assert!(world.night().is_err_and(|it| it.message.starts_with(r#""dt=1" must be written"#)));
    let mut mirror = World { settings: ["history = 'mirror'", ""], ..world.clone() };
    world.prune = true;
    for world in [&mut world, &mut mirror] {
        assert_eq!(names(&world.night().unwrap().write), ["dt=1/h=2", "dt=1/h=3"]);
        assert_eq!(world.night().unwrap().scope, Scope::Nothing);
    }
}

#[test]
fn masked_partitions_lose_no_rows_with_one_of_the_source() {
    let mut world = World::new("dt string", &["dt=1", "dt=2"]);
    world.rules.insert("dt", "round_date(month)");
    world.night().unwrap();
    world.parts.push(part("dt=3"));
    world.night().unwrap();
    world.parts[1] = part("dt=4");
    assert!(world.night().is_err_and(|it| it.message.contains("has lost a partition")));
}

#[test]
fn a_day_is_history_with_that_of_the_table_that_it_follows() {
    let mut world = World::new("dt string", &["dt=1", "dt=2"]);
    world.settings = [
        "sample = { by = 'id', percent = 5 }\ntables.leader.columns.dt = 'keep'",
        "follows = 'leader.id'",
    ];
    world.night().unwrap();
    assert_eq!(names(&world.night().unwrap().write), ["dt=1", "dt=2"]);
    world.of_leaders.push("dt=1/h=1".into());
    for _ in 0..2 {
        let change = world.night().unwrap();
        assert_eq!((change.scope, names(&change.write)), (Scope::Partitions, vec!["dt=2"]));
        assert!(change.may_be_orphaned && change.history == ["dt=1"]);
    }
}

#[test]
fn the_same_files_are_written_again_if_they_are_read_otherwise() {
    let mut world = World::new("", &[""]);
    world.settings[1] = "where = '`NOTE` > 0'";
    world.rules.extend([("note", "drop"), ("kin", "drop"), ("age", "@s.b|mask_name")]);
    world.source.columns.extend(columns("s struct<a:int,b:int>"));
    world.night().unwrap();
    let edits: [fn(&mut Table); 4] = [
        |source| source.columns[1].data_type = "int".into(),
        |source| source.columns[2].data_type = "int".into(),
        |source| source.columns[5].data_type = "struct<b:int,a:int>".into(),
        |source| drop(source.properties.insert("skip.header.line.count".into(), "1".into())),
    ];
    for edit in edits {
        assert_eq!(world.night().unwrap().scope, Scope::Nothing);
        edit(&mut world.source);
        assert_eq!(world.night().unwrap().scope, Scope::Whole);
    }
}

#[test]
fn a_changed_rule_is_seen_however_its_name_is_spelt() {
    for (path, spelt) in [("note", "`NOTE`"), ("kin[*].who", "kin[*].`who`")] {
        let mut world = World::with_history(&[]);
        world.rules.remove(path);
        world.rules.insert(spelt, "keep");
        assert_eq!(world.night().unwrap().reasons, [""; 0]);
        assert_eq!(world.with_rule(spelt, "mask_name").unwrap(), format!("{path}=mask_name"));
    }
}

#[test]
fn a_field_whose_rule_is_deleted_does_not_fall_under_keep() {
    let mut world = World::new("", &[""]);
    world.rules.insert("kin[*].who", "mask_name");
    world.night().unwrap();
    world.rules.remove("kin[*].who");
    assert_eq!(world.night().unwrap().reasons, ["- kin[*].who"]);
    assert_eq!(world.night().unwrap().scope, Scope::Nothing);
    world.rules.insert("kin[*].who", "keep");
    assert_eq!(world.night().unwrap().reasons, ["+ kin[*].who = keep"]);
}

#[test]
fn what_cannot_be_told_is_copied_and_so_is_what_a_new_release_changes() {
    let scope = |own, rule, release| {
        let mut world = World::new("", &[""]);
        (world.settings[1], _) = (own, world.rules.insert("note", rule));
        world.night().unwrap();
        world.release = release;
        world.night().unwrap().scope
    };
    assert_eq!(scope("where = 'id > 1'", "keep", hivemask::VERSION), Scope::Nothing);
    assert_eq!(scope("where = 'born < current_date'", "keep", "0.2.0"), Scope::Whole);
    assert_eq!(scope("", "mask_text", "0.4.0"), Scope::Whole);
}

#[test]
fn a_new_column_a_new_field_and_a_reason_rewrite_no_rows() {
    let mut world = World::with_history(&[]);
    world.source.columns =
        columns(&(COLUMNS.replace("age:int", "age:int,tel:string") + "; more string"));
    world.rules.insert("note", "keep('public')");
    assert_eq!(world.night().unwrap().scope, Scope::Record);
    assert_eq!(record::left_out(world.target.as_ref().unwrap()).unwrap(), ["kin[*].tel", "more"]);
    assert_eq!(world.night().unwrap().scope, Scope::Nothing);
}

#[test]
fn a_changed_rule_reaches_history_from_the_published_value() {
    let world = World::with_history(&[]);
    assert_eq!(world.with_rule("note", "mask_text").unwrap(), "note=mask_text");
    assert_eq!(world.with_rule("kin[*].who", "mask_name").unwrap(), "kin[*].who=mask_name");
    assert_eq!(
        world.with_rule("year", "@born|round_date(year)").unwrap(),
        "year=@born|round_date(year)"
    );
    assert_eq!(world.with_rule("tel", "@phone|mask_phone").unwrap(), "tel=@phone|keep");
    assert_eq!(
        world.with_rule("token", "@phone|pseudonym").unwrap(),
        "token=@hivemask_null_0|keep"
    );
    assert_eq!(world.with_rule("phone", "drop").unwrap(), "");
    let new_field = |world: &mut World| {
        world.source.columns = columns(&COLUMNS.replace("age:int", "age:int,tel:bigint"));
        world.rules.insert("kin[*].tel", "mask_phone");
    };
    assert_eq!(world.carried(new_field).unwrap(), "kin[*].tel=@hivemask_null_0|keep");
}

#[test]
fn any_other_change_needs_prune_and_names_the_partitions() {
    let world = World::with_history(&[]);
    let edits: [fn(&mut World); 7] = [
        |world| _ = world.rules.insert("phone", "keep"),
        |world| _ = world.rules.insert("born", "shift_date(@id)"),
        |world| _ = world.rules.insert("dt", "mask_keep(1,0)"),
        |world| world.settings[1] = "where = 'id > 1'",
        |world| world.settings[0] = "sample = { by = 'id', percent = 5 }",
        |world| world.source.columns[2].data_type = "varchar(3)".into(),
        |world| drop(world.keys.insert(None, "k2".into())),
    ];
    for edit in edits {
        assert!(world.carried(edit).unwrap_err().contains(r#"no longer has "dt=1", so"#));
        let mut pruned = World { prune: true, ..world.clone() };
        edit(&mut pruned);
        assert_eq!(pruned.night().unwrap().drop, ["dt=1"]);
    }
}

#[test]
fn a_type_may_widen() {
    for (old, new, fits) in [
        ("int", "bigint", true),
        ("bigint", "int", false),
        ("varchar(9)", "varchar(10)", true),
        ("varchar(9)", "string", true),
        ("decimal(9,2)", "decimal(10,3)", true),
        ("decimal(9,2)", "decimal(9,3)", false),
    ] {
        let mut world = World::new("dt string", &["dt=1", "dt=2", "dt=3"]);
        world.source.columns[2].data_type = old.into();
        world.night().unwrap();
        world.parts.remove(0);
        assert_eq!(
            world.carried(|it| it.source.columns[2].data_type = new.into()).is_ok(),
            fits,
            "{new}"
        );
    }
}

#[test]
fn history_moves_to_a_new_key_step_by_step_if_its_function_can_be_reversed() {
    let rekey = |world: &mut World| {
        world.settings[0] = "key = 'new'";
        world.successors =
            [("k1", "k2"), ("k2", "k3")].map(|(old, new)| (old.into(), new.into())).into();
    };
    assert_eq!(
        World::with_history(&[]).carried(rekey).unwrap(),
        "id=retoken(pseudonym_id,k1)|retoken(pseudonym_id,k2)"
    );
    let refusal = World::with_history(&[("phone", "pseudonym")]).carried(rekey).unwrap_err();
    assert!(
        refusal.contains("\"phone\" has another key, and pseudonym(text,new) cannot be reversed")
    );
}

#[test]
fn history_moves_though_its_column_has_a_second_key() {
    let rules = [("kin[*].who", "pseudonym(text,new)"), ("kin[*].age", "pseudonym_id")];
    let rekey = |world: &mut World| {
        world.keys.insert(None, "k2".into());
        world.successors.insert("k1".into(), "k2".into());
    };
    assert_eq!(
        World::with_history(&rules).carried(rekey).unwrap(),
        "id=retoken(pseudonym_id,k1),kin[*].age=retoken(pseudonym_id,k1)"
    );
}

#[test]
fn a_key_is_known_by_its_fingerprint_and_not_by_its_name() {
    let mut world = World::with_history(&[("phone", "pseudonym")]);
    (world.settings[0], _) = ("key = 'new'", world.keys.insert(Some("new".into()), "k1".into()));
    assert_eq!(world.night().unwrap().scope, Scope::Record);
}

#[test]
fn a_table_under_a_replaced_key_is_stale_whether_or_not_it_is_listed() {
    let table = |name: &str, rules: &str, keys: &str| {
        let mut table = Table { name: TableName::new("pub", name), ..World::new("", &[]).source };
        let target = table.name.to_string();
        let entries = [("target", &*target), ("rules", rules), ("keys", keys)];
        table.properties.extend(entries.map(|(name, value)| record::entry(name, value)));
        table
    };
    let targets = [
        table("listed", "id=pseudonym", "id=k1"),
        table("same_name", "id=pseudonym", "id=k1"),
        table("other_key", "id=pseudonym(text,partner)", "id=p"),
        table("no_key", "id=keep", ""),
    ];
    let stale = |name: Option<&str>, now: &str, is_listed: bool| {
        let keys = [("id".to_owned(), [now.to_owned()].into())].into();
        let wanted = BTreeMap::from_iter(is_listed.then_some(("listed", &keys)));
        Vec::from_iter(keys::stale(
            &targets,
            &wanted,
            &[(name.map(str::to_owned), now.into())].into(),
        ))
    };
    assert!(stale(None, "k1", true).is_empty());
    for (name, is_listed) in [(None, true), (None, false), (Some("new"), true)] {
        assert_eq!(stale(name, "k2", is_listed), ["listed", "same_name"]);
    }
}
