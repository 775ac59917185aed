use std::collections::BTreeMap;

use hivemask::engine::{Batch, Column as Cells, Function, ParameterKind, Presence, Site};
use hivemask::functions::{self, parse_rules};
use hivemask::rules::canonical;

use super::trial::AnyKey;
use super::*;
use crate::cluster::hive::{Column, Kind, Table, TableName};

const HEAD: &str = "source = 'bank'\ntarget = 'masked'\n";

/// Such as `orders: id int; note string`.
pub fn table(text: &str) -> Table {
    let (name, columns) = text.split_once(": ").unwrap();
    let column = |text: &str| {
        let (name, data_type) = text.rsplit_once(' ').unwrap();
        Column { name: name.into(), data_type: data_type.into(), comment: String::new() }
    };
    Table {
        name: TableName::new("bank", name),
        columns: columns.split("; ").map(column).collect(),
        partition_columns: Vec::new(),
        kind: Kind::External,
        format: None,
        location: String::new(),
        properties: BTreeMap::new(),
    }
}

fn bank() -> Vec<Table> {
    let tables = [
        "customers: cust_id bigint; name string; birthday date; home_phone string; \
         contact struct<phone:string,city:string>; password string; dt string",
        "orders: order_id bigint; cust_id string; amount decimal(9,2); work_phone bigint; \
         order_time timestamp; dt string",
        "items: order_id bigint; item_id int; tags map<string,string>",
        "notes: item int; 备注 string",
    ];
    tables.map(table).into()
}

/// The faults are by line, which counts from the first after the head.
fn check_on(
    sources: &[Table],
    published: &[Table],
    text: &str,
) -> Result<Checked, Vec<(i32, String)>> {
    let names = Vec::from_iter(sources.iter().map(|table| table.name.table.clone()));
    let unusable_keys = &[(Some("lost".into()), "there is no key at keys/lost".into())];
    let checked = Policy::parse(&format!("{HEAD}{text}"), "p").and_then(|policy| {
        let is_used = policy.keys().contains(&unusable_keys[0].0);
        let unusable_keys = &unusable_keys[..is_used.into()];
        policy.check(&Found { names: &names, sources, published, unusable_keys })
    });
    let fault = |line: &str| {
        let (number, problem) = line.strip_prefix("p:").unwrap().split_once(": ").unwrap();
        (number.parse::<i32>().unwrap() - 2, problem.to_owned())
    };
    checked.map_err(|failure| failure.message.lines().skip(1).map(fault).collect())
}

fn rules_on(sources: &[Table], text: &str) -> Vec<String> {
    let checked = check_on(sources, &[], text).unwrap();
    checked.tables.iter().map(|table| canonical(&table.rules)).collect()
}

/// The policy has just these faults: each a line, and a part of the message.
#[track_caller]
fn refused(text: &str, expected: &[(i32, &str)]) {
    let faults = check_on(&bank(), &[], text).err().unwrap_or_default();
    let is_it = |((line, problem), (at, part)): (&(i32, String), &(i32, &str))| {
        line == at && problem.contains(part)
    };
    assert!(
        faults.len() == expected.len() && faults.iter().zip(expected).all(is_it),
        "{faults:#?}"
    );
}

#[test]
fn rules_follow_the_source_and_the_nearest_wins() {
    let text = r#"key = "partner"
        [columns]
        dt = "keep"
        "*_PHONE" = "mask_phone"
        cust_id = "pseudonym"
        "pass*" = "sm3"
        [tables]
        notes = "drop"
        [tables.Customers.columns]
        initial = "@name|mask_name"
        password = "drop"
        contact.phone = "pseudonym(phone, own)"
        Birthday = "shift_date(@cust_id)"
        [tables.orders]"#;
    let Checked { tables, unlisted } = check_on(&bank(), &[], text).unwrap();
    assert_eq!(
        Vec::from_iter(tables.iter().map(|table| canonical(&table.rules))),
        [
            "cust_id=pseudonym(text,partner),birthday=shift_date(@cust_id,30,partner),\
             home_phone=mask_phone,contact.phone=pseudonym(phone,own),password=drop,dt=keep,\
             initial=@name|mask_name",
            "cust_id=pseudonym(text,partner),work_phone=mask_phone,dt=keep",
        ]
    );
    assert_eq!(tables[0].left_out, ["name", "contact.city"]);
    assert_eq!(unlisted, ["items"]);
}

#[test]
fn all_faults_come_at_once() {
    let text = r#"histroy = "mirror"
        as = "view"
        [columns]
        cust_idd = "pseudonym"
        [tables.custmers]
        [tables.customers]
        where = "1 = 1; DROP TABLE customers"
        [tables.customers.columns]
        name = "mask_nmae"
        nmae = "keep"
        contact = "mask_phone"
        birthday = "shift_date(@cust_id, 0)"
        home_phone = "pseudonym(phone, lost)"
        password = "sm3, dt=keep"
        dt = 1
        [tables.orders.columns]
        amount = "pseudonym"
        order_time = "shift_date(@person)"
        [tables.items.columns]
        item_id = "keep"
        "tags[*]" = "sm3"
        [tables.notes]"#;
    refused(
        text,
        &[
            (1, "the nearest is \"history\""),
            (2, "must be \"tables\" or \"views\""),
            (4, "the nearest is \"cust_id\""),
            (5, "the nearest is \"customers\""),
            (7, "one expression"),
            (9, "the nearest is \"mask_name\""),
            (10, "customers: there is no column \"nmae\""),
            (11, "contact is a struct"),
            (12, "days must be from 1"),
            (13, "no key at keys/lost"),
            (14, "must have one rule"),
            (15, "must be text"),
            (17, "decimal_text"),
            (18, "no column \"person\""),
            (21, "a map needs a rule"),
            (22, "leave no column"),
        ],
    );
}

#[test]
fn what_is_no_toml_is_refused_by_line() {
    refused(
        "[tables.notes.columns]\n备注 = 'drop'\nitem = keep",
        &[(2, "\"quotes\""), (3, "must be quoted")],
    );
    refused("key =\u{A0}'a'\nas = “views”", &[(1, "has '\\u{a0}'"), (2, "has '“'")]);
    let failure = Policy::parse("[tables.a]\nsource = 'b'", "p").err().unwrap();
    assert!(failure.message.contains("before the first [section]"), "{failure}");
}

#[test]
fn a_key_that_is_pasted_in_goes_nowhere() {
    let key = "0a".repeat(32);
    let text = format!("key = '{key}'\n[tables.notes.columns]\nitem = 'pseudonym(text,{key})'");
    assert!(Policy::parse(&format!("{HEAD}{text}"), "p").unwrap().keys().is_empty());
    let faults = check_on(&bank(), &[], &text).err().unwrap();
    assert!(faults.len() == 2 && !format!("{faults:?}").contains("0a0a"), "{faults:?}");
}

#[test]
fn a_pattern_never_passes_a_value_on() {
    let policy = |rule| format!("[tables.notes.columns]\nitem = 'keep'\n'备*' = '{rule}'");
    for rule in [
        "keep",
        "keep(public)",
        "@item|sm3",
        "mask_text|idcard_to18",
        "mask_json(a=sm3)",
        "mask_json(*=drop,a=keep)",
    ] {
        refused(&policy(rule), &[(3, "never give a value back")]);
    }
    for rule in ["drop", "mask_text|sm3", "mask_json(*=drop,a=sm3)"] {
        refused(&policy(rule), &[]);
    }
    refused(&(policy("sm3") + "\n'*注' = 'mask_name'"), &[(4, "another rule")]);
    let names = ["a_b_c", "A_B", "ab", "_b", "aba"];
    assert_eq!(names.map(|name| entry::matches("a*_b*", name)), [true, true, false, false, false]);
    assert!(!entry::matches("ab*ba", "aba"));
}

fn apply(function: &Function, options: &[String], values: &[&str]) -> Option<Vec<u8>> {
    let site = Site::new("", &AnyKey, &|| Err(hivemask::Error::setup("none")));
    let mut bound = function.bound(options, &site).ok().filter(|bound| !bound.is_table())?;
    let cells = Vec::from_iter(values.iter().map(|value| Cells::from_iter([value.as_bytes()])));
    let columns = Vec::from_iter(cells.iter().map(|cells| Batch::text(cells.values(), None)));
    bound.evaluate(&columns).unwrap().column().get(0).map(<[u8]>::to_vec)
}

#[test]
fn every_function_that_returns_its_input_is_known() {
    let values = ["甲", "John Smith", "13428282152", "530502197207131215", "2000-01-01", "1000"];
    let takes_rules = |it: &Function| it.options.iter().any(|it| it.kind == ParameterKind::Rules);
    for function in functions::all().filter(|it| !it.inputs.is_empty() && !takes_rules(it)) {
        let returns = function.examples.iter().any(|example| {
            let options = Vec::from_iter(example.options.iter().map(|it| it.to_string()));
            values.iter().any(|value| {
                let result = apply(function, &options, &[&[*value], example.others].concat());
                result.as_deref() == Some(value.as_bytes())
            })
        });
        assert!(!returns || entry::PASSING.contains(&function.name), "{}", function.name);
    }
}

#[test]
fn naming_the_key_changes_nothing_else() {
    let is_optional = |it: &Function| it.options.iter().all(|it| it.presence == Presence::Optional);
    let has_key = |it: &Function| it.options.iter().any(|it| it.kind == ParameterKind::Key);
    for function in
        functions::all().filter(|it| !it.inputs.is_empty() && is_optional(it) && has_key(it))
    {
        let others = vec!["@b"; function.inputs.len() - 1].join(",");
        let mut rule = parse_rules(&format!("a={}({others})", function.name)).unwrap().remove(0);
        keyed::fill(&mut rule, "partner").unwrap();
        let (options, example) = (rule.links()[0].options(), &function.examples[0]);
        let values = [&[example.value], example.others].concat();
        assert_eq!(options.last().unwrap(), "partner");
        assert_eq!(
            apply(function, &options, &values).unwrap(),
            apply(function, &[], &values).unwrap()
        );
    }
}

#[test]
fn a_join_must_find_its_rows_and_undo_no_mask() {
    let policy = |rule: &str| {
        format!(
            "[tables.customers.columns]\ncust_id = 'pseudonym'\n[tables.orders.columns]\n{rule}"
        )
    };
    for rule in ["cust_id = 'keep'", "buyer = '@cust_id'"] {
        refused(&policy(rule), &[(4, "orders.cust_id is kept, but customers.cust_id has")]);
    }
    for rule in ["pseudonym(phone)", "pseudonym(text,other)", "pseudonym_sm3"] {
        refused(&policy(&format!("cust_id = '{rule}'")), &[(4, "the join would find nothing")]);
    }
    for rule in
        ["keep(public)", "pseudonym(TEXT,default)", "idcard_to18|pseudonym", "drop'\ndt = 'keep"]
    {
        refused(&policy(&format!("cust_id = '{rule}'")), &[]);
    }
    refused(&policy("cust_id = 'pseudonym_sm3'\n[tables.orders]\nunrelated = ['cust_id']"), &[]);
    refused(
        &policy("cust_id = 'keep'\n[tables.orders]\nunrelated = ['cust_id']"),
        &[(4, "is kept")],
    );
    let inside = "[tables.customers.columns]\ncontact = 'keep'\n[tables.notes.columns]\n\
                  '备注' = 'mask_json($.a.phone=pseudonym)'";
    refused(inside, &[(2, "customers.contact.phone is kept")]);
}

#[test]
fn a_kept_date_must_not_undo_a_shift() {
    let policy = |rule| {
        format!(
            "[tables.orders.columns]\norder_time = 'shift_date(@cust_id)'\norder_id = 'keep'\ndt = '{rule}'"
        )
    };
    refused(
        &policy("keep"),
        &[(4, "orders.dt is a kept date, but orders.order_time has shift_date")],
    );
    refused(&policy("keep(the day of loading)"), &[]);
}

#[test]
fn keep_covers_the_fields_that_were_published() {
    let source =
        [table("t: s struct<new:int,a:int,kids:array<struct<x:int,y:int>>,m:map<int,int>>")];
    let before = [table("t: s struct<a:int,kids:array<struct<x:int>>,m:map<int,int>>")];
    let outcome = |published: &[Table], more: &str| {
        let checked =
            check_on(&source, published, &format!("[tables.t.columns]\ns = 'keep'\n{more}"));
        let table = checked.unwrap().tables.remove(0);
        [canonical(&table.rules), canonical(&table.declared), table.left_out.join(",")]
    };
    assert_eq!(outcome(&[], ""), ["s=keep", "s=keep", ""]);
    assert_eq!(outcome(&source, ""), ["s=keep", "s=keep", ""]);
    let old = "s.a=keep,s.kids[*].x=keep,s.m=keep";
    assert_eq!(outcome(&before, ""), [old, "s=keep", "s.new,s.kids[*].y"]);
    let both = format!("s.new=sm3,{old}");
    assert_eq!(outcome(&before, "'s.new' = 'sm3'"), [&both, &both, "s.kids[*].y"]);
    assert_eq!(
        outcome(&[], "'s.m[*]' = 'sm3'")[0],
        "s.new=keep,s.a=keep,s.kids=keep,s.m[key]=keep,s.m[*]=sm3"
    );
    let view = rules_on(&source, "as = 'views'\n[tables.t.columns]\ns = 'keep'");
    assert_eq!(view, ["s.new=keep,s.a=keep,s.kids[*].x=keep,s.kids[*].y=keep,s.m=keep"]);
    let faults =
        check_on(&source, &[table("t: s string")], "[tables.t.columns]\ns = 'keep'\nu = '@s'");
    assert_eq!(Vec::from_iter(faults.err().unwrap().iter().map(|(line, _)| *line)), [2, 3]);
}

#[test]
fn a_rule_for_all_tables_yields_to_a_tables_own() {
    let source = [table("t: s struct<a:int,b:int>; n int")];
    let rules = |shared, own| {
        rules_on(&source, &format!("[columns]\n{shared}\n[tables.t.columns]\nn = 'keep'\n{own}"))
            .remove(0)
    };
    assert_eq!(rules("'s.a' = 'sm3'", "s = 'drop'"), "s=drop,n=keep");
    assert_eq!(rules("s = 'drop'", "'s.a' = 'sm3'"), "s.a=sm3,n=keep");
    assert_eq!(rules("'s.a' = 'sm3'", "s = 'keep'"), "s.a=sm3,s.b=keep,n=keep");
}

#[test]
fn every_table_has_its_place_in_a_sample() {
    let policy = |items: &str, notes: &str| {
        format!(
            "sample = {{ by = 'cust_id', percent = 0.5 }}\n[tables.items]\n{items}\n[tables.notes]\n{notes}\n\
             [tables.orders]\n[columns]\norder_id = 'keep'\nitem = 'keep'"
        )
    };
    let follows = "follows = 'orders.order_id'";
    refused(&policy("", "sample = 'all'"), &[(2, "follows = \"TABLE.COLUMN\"")]);
    refused(&policy(follows, "follows = 'items.item_id'"), &[(5, "sample = { by")]);
    refused(
        &policy("follows = 'order.order_id'", "sample = 'some'"),
        &[(3, "nearest is \"orders\""), (4, "in a sample"), (5, "must be \"all\"")],
    );
    refused(&policy("follows = 'items.order_id'", "sample = 'all'"), &[(3, "back to itself")]);
    refused(&policy(follows, "sample = 'all'").replace("0.5", "500"), &[(1, "at most 100")]);

    let chain = policy(follows, "follows = 'items.item_id'\nsample = { by = 'Item' }");
    let tables = check_on(&bank(), &[], &chain).unwrap().tables;
    assert_eq!(
        Vec::from_iter(
            tables.iter().map(|it| (it.filter.sample().unwrap(), it.filter.leaders().join(" ")))
        ),
        [
            ("order_id follows orders.order_id, 0.5% by cust_id".into(), "orders".into()),
            (
                "item follows items.item_id, order_id follows orders.order_id, 0.5% by cust_id"
                    .into(),
                "orders items".into()
            ),
            ("0.5% by cust_id".into(), String::new()),
        ]
    );
}
