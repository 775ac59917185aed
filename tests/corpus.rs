//! Runs the corpus through Rust: each case alone, and all the cases of a call as one batch.

use std::collections::BTreeMap;
use std::fs;

use hivemask::engine::{
    Batch, Bound, Cells, Column, FileInfo, Files, LocalFiles, Needs, Output, Returns, Site, Type,
};
use hivemask::functions;
use serde_json::{Value, json};

/// The first input, the others, and the result.
type Case = (Option<Vec<u8>>, Vec<String>, Value);

/// The cases by function and options.
fn corpus() -> BTreeMap<(String, Vec<String>), Vec<Case>> {
    let mut lines = Vec::new();
    for file in fs::read_dir("tests/cases").unwrap() {
        let text = fs::read_to_string(file.unwrap().path()).unwrap();
        lines.extend(text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    }
    for function in functions::all() {
        for example in function.examples {
            let result = example.result.map_or(Value::Null, |result| match function.returns {
                Returns::Text | Returns::LikeFirst | Returns::Chosen(_) => result.into(),
                _ => serde_json::from_str(result).unwrap(),
            });
            let mut line = json!(example);
            (line["call"], line["result"]) = (function.name.into(), result);
            lines.push(line);
        }
    }
    let mut calls = BTreeMap::<_, Vec<_>>::new();
    for line in lines {
        let list =
            |name| serde_json::from_value::<Vec<String>>(line[name].clone()).unwrap_or_default();
        let hex = line["value_hex"].as_str().map(|digits| hex::decode(digits).unwrap());
        let value = hex.or(line["value"].as_str().map(|text| text.into()));
        let call = (line["call"].as_str().unwrap().to_owned(), list("options"));
        calls.entry(call).or_default().push((value, list("others"), line["result"].clone()));
    }
    calls
}

fn bind(name: &str, options: &[String]) -> Bound {
    let home = tempfile::tempdir().unwrap();
    fs::create_dir(home.path().join("keys")).unwrap();
    fs::write(home.path().join("keys/default"), hex::encode(Vec::from_iter(0..32))).unwrap();
    for file in fs::read_dir("tests/keys").unwrap().map(Result::unwrap) {
        fs::copy(file.path(), home.path().join("keys").join(file.file_name())).unwrap();
    }
    let database = || Ok(fs::read("target/data/ip2region.xdb").expect("`make test` downloads it"));
    let site = Site::new(home.path().to_str().unwrap(), &LocalFiles, &database);
    functions::bind(name, options, &site).unwrap()
}

fn result(returns: Returns, output: &Output, input: usize) -> Value {
    let text = |column: &Column, row| json!(column.get(row).map(String::from_utf8_lossy));
    match returns {
        Returns::Text | Returns::LikeFirst | Returns::Chosen(_) => text(output.column(), input),
        Returns::Boolean => json!(output.column().get(input).map(|byte| byte == [1])),
        Returns::Table(_) => (output.row_offsets[input]..output.row_offsets[input + 1])
            .map(|row| {
                Value::from_iter(output.columns.iter().map(|column| text(column, row as usize)))
            })
            .collect(),
    }
}

fn check(name: &str, bound: &mut Bound, cases: &[&Case]) {
    let column: Column =
        cases.iter().map(|(value, ..)| value.as_deref().unwrap_or(b"junk")).collect();
    let mut bits = vec![0; cases.len().div_ceil(8)];
    for (row, (value, ..)) in cases.iter().enumerate() {
        bits[row / 8] |= u8::from(value.is_some()) << (row % 8);
    }
    let validity = cases.iter().any(|(value, ..)| value.is_none()).then_some(&bits[..]);
    let others = Vec::from_iter((1..bound.types().len()).map(|input| {
        Column::from_iter(
            cases.iter().map(|case| case.1.get(input - 1).map_or(&[][..], String::as_bytes)),
        )
    }));
    let mut columns = vec![Batch::text(column.values(), validity)];
    columns.extend(others.iter().map(|other| Batch::text(other.values(), None)));
    let output = bound.evaluate(&columns).unwrap();
    let returns = functions::find(name).unwrap().returns;
    for (row, (value, _, expected)) in cases.iter().enumerate() {
        let value = value.as_deref().map(String::from_utf8_lossy);
        assert_eq!(&result(returns, output, row), expected, "{name}({value:?}) of {}", cases.len());
    }
}

#[test]
fn every_case_alone_and_in_a_batch() {
    for ((name, options), cases) in corpus() {
        let mut bound = bind(&name, &options);
        cases.iter().for_each(|case| check(&name, &mut bound, &[case]));
        let mut batch = Vec::from_iter(cases.iter().cycle().take(cases.len().max(100)));
        check(&name, &mut bound, &batch);
        let null = (None, Vec::new(), if bound.is_table() { json!([]) } else { Value::Null });
        [0, 1, 50, batch.len() + 3].into_iter().for_each(|row| batch.insert(row, &null));
        check(&name, &mut bound, &batch);
        check(&name, &mut bound, &[]);
    }
}

#[test]
fn a_row_gives_what_a_batch_of_one_gives() {
    for ((name, options), cases) in corpus() {
        let mut bound = bind(&name, &options);
        let values = cases.iter().filter_map(|(value, ..)| value.as_deref());
        let has_rows = !bound.is_table() && bound.types().len() == 1;
        for value in values.filter(|_| has_rows) {
            let mut batch = Column::from_iter([value]);
            let output = bound.evaluate(&[Batch::text(batch.values(), None)]).unwrap();
            let expected = output.column().get(0).map(<[u8]>::to_vec);
            let lone = bound.evaluate_values(batch.padded().values()).unwrap().column();
            assert_eq!(Vec::from_iter(lone.iter()), [expected.as_deref()], "{name}");
            for (following, room) in [(0, 4096), (200, 4096), (200, 0)] {
                let (data, mut out) = ([value, &vec![b'7'; following]].concat(), vec![0; room]);
                let length = bound.evaluate_row(&data, value.len() as u32, &mut out).unwrap();
                assert_eq!(length, expected.as_ref().map(Vec::len), "{name}");
                assert!(room == 0 || out.starts_with(expected.as_deref().unwrap_or(b"")), "{name}");
            }
        }
    }
}

#[test]
fn every_function_with_a_value_has_an_example() {
    for function in functions::all().filter(|function| !function.inputs.is_empty()) {
        assert!(!function.examples.is_empty(), "{}", function.name);
    }
}

#[test]
fn integers_dates_and_spans_mean_their_text() {
    let spelt = |kind, cells, validity| {
        // The last day starts with a `+`, as a foreign phone number does.
        let kinds = if kind == Type::Date { "email" } else { "phone" };
        let mut identity = bind("mask_text", &[kinds.into()]);
        let output = identity.evaluate(&[Batch { kind, cells, validity }]).unwrap();
        Value::from_iter((0..output.column().len()).map(|row| result(Returns::Text, output, row)))
    };
    let data = bytemuck::cast_slice(&[0, 7, i64::MIN, 13428282152]);
    let integers = spelt(Type::BigInt, Cells::Fixed { data, width: 8 }, Some(&[0b1101]));
    assert_eq!(integers, json!(["0", null, "-9223372036854775808", "134****2152"]));
    let data = &[&b"abcdef"[..], &[b'.'; 100]].concat();
    let spans = spelt(
        Type::Text,
        Cells::Spans { data, spans: &[[4, 2], [0, 0], [0, 70], [4, 2], [104, 2]] },
        None,
    );
    assert_eq!(spans, json!(["ef", "", format!("abcdef{}", ".".repeat(64)), "ef", ".."]));
    let data = bytemuck::cast_slice(&[0, -1, 11016, -719162, 2932896, i32::MAX]);
    let dates = spelt(Type::Date, Cells::Fixed { data, width: 4 }, None);
    let expected =
        ["1970-01-01", "1969-12-31", "2000-02-29", "0001-01-01", "9999-12-31", "+5881580-07-11"];
    assert_eq!(dates, json!(expected));
}

#[test]
fn a_row_is_null_if_any_of_its_inputs_is() {
    let [dates, people] = ["1983-07-15", "1001"].map(|it| Column::from_iter([it.as_bytes(); 4]));
    let columns = [(&dates, &[0b0011]), (&people, &[0b0110])];
    let columns = columns.map(|(column, bits)| Batch::text(column.values(), Some(bits)));
    let mut shift = bind("shift_date", &[]);
    assert_eq!(shift.evaluate(&columns).unwrap().column().nulls(), [0, 2, 3]);
    assert!(shift.evaluate(&columns[..1]).is_err());
    let short = Column::from_iter([&b"1001"[..]]);
    assert!(shift.evaluate(&[columns[0], Batch::text(short.values(), None)]).is_err());
}

#[test]
fn each_entry_declares_what_it_needs() {
    // The built-in database may be cached, but the home is searched at every bind.
    struct Tripwire;
    impl Files for Tripwire {
        fn list(&self, _: &str) -> hivemask::Result<Option<Vec<FileInfo>>> {
            Err(hivemask::Error::setup("reads a database"))
        }

        fn read(&self, _: &str, _: u64) -> hivemask::Result<Option<Vec<u8>>> {
            Ok(None)
        }
    }
    let site = Site::new("/nowhere", &Tripwire, &|| unreachable!());
    for function in functions::all() {
        let options = match function.examples.first() {
            _ if function.name == "mask_json" => &["a=pseudonym"],
            example => example.map_or(&[][..], |example| example.options),
        };
        let options = Vec::from_iter(options.iter().map(|option| option.to_string()));
        let needs = match function.bound(&options, &site).map_err(|error| error.to_string()) {
            Ok(_) => Needs::Plain,
            Err(message) if message.contains("reads a database") => Needs::Database,
            Err(message) if message.contains("there is no key") => Needs::Keyed,
            Err(message) => panic!("{message}"),
        };
        assert_eq!(function.needs, needs, "{}", function.name);
    }
}
