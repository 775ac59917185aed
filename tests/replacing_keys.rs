//! The ways back, and `retoken`, through the registry that every door uses.

use std::fs;

use hivemask::engine::{Batch, Bound, Cells, Column, Function, LocalFiles, Site, Type};
use hivemask::key::Key;
use hivemask::shape::{card, idcard};
use hivemask::succession::Record;
use hivemask::{Result, functions, lines};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// A home whose keys are each one hex digit, repeated.
struct Home(tempfile::TempDir);

fn key(digit: char) -> Key {
    Key::parse(digit.to_string().repeat(64).as_bytes()).unwrap()
}

impl Home {
    /// `new` succeeds `old`, and `mine` is some caller's.
    fn new() -> Self {
        let home = Self(tempfile::tempdir().unwrap());
        fs::create_dir(home.0.path().join("keys")).unwrap();
        for (name, digit) in [("old", '1'), ("new", '2'), ("mine", '3')] {
            home.write_key(name, digit);
        }
        home.write_record('1', &Record::new(("old", &key('1')), ("new", &key('2'))));
        home
    }

    fn path(&self) -> &str {
        self.0.path().to_str().unwrap()
    }

    fn file(&self, name: &str) -> String {
        format!("{}/keys/{name}", self.path())
    }

    fn write_key(&self, name: &str, digit: char) {
        fs::write(self.file(name), digit.to_string().repeat(64)).unwrap();
    }

    fn write_record(&self, old: char, record: &Record) {
        let name = Record::file_name(&key(old).fingerprint());
        fs::write(self.file(&name), serde_json::to_vec(record).unwrap()).unwrap();
    }

    fn bind_to(&self, kind: Type, name: &str, options: &[&str]) -> Result<Bound> {
        let options = Vec::from_iter(options.iter().map(|option| option.to_string()));
        let site = Site::new(self.path(), &LocalFiles, &|| unreachable!());
        functions::find(name)?.bound_to(&[kind], &options, &site)
    }

    fn call(&self, name: &str, options: &[&str], values: &[Value]) -> Vec<Value> {
        evaluate(self.bind_to(Type::Text, name, options).unwrap(), Type::Text, values)
    }

    fn refusal(&self, options: &[&str]) -> String {
        self.bind_to(Type::Text, "retoken", options).err().unwrap().to_string()
    }
}

type Value = Option<Vec<u8>>;

fn evaluate(mut bound: Bound, kind: Type, values: &[Value]) -> Vec<Value> {
    let (mut column, mut present) = (Column::default(), Vec::new());
    for value in values {
        value.as_deref().map(|value| column.push(value)).unwrap_or_else(|| column.push_null());
    }
    let (cells, validity) = (Cells::Values(column.values()), column.validity(&mut present));
    let output = bound.evaluate(&[Batch { kind, cells, validity }]).unwrap();
    output.column().iter().map(|value| value.map(<[u8]>::to_vec)).collect()
}

fn texts<T: AsRef<[u8]>>(values: &[T]) -> Vec<Value> {
    values.iter().map(|value| Some(value.as_ref().to_vec())).collect()
}

fn revealed(name: &str, tokens: &[Value]) -> Vec<Value> {
    evaluate(functions::way_back(name, &key('1')).unwrap(), Type::Text, tokens)
}

fn assert_comes_back_and_moves(name: &str, values: &[Value]) {
    let home = Home::new();
    let tokens = home.call(name, &["old"], values);
    assert_eq!(revealed(name, &tokens), values, "{name}");
    let moved = home.call("retoken", &[name, "old"], &tokens);
    assert_eq!(moved, home.call(name, &["new"], values), "{name}");
}

fn reversible() -> impl Iterator<Item = &'static Function> {
    functions::all().filter(|function| functions::is_reversible(function.name))
}

proptest! {
    #![proptest_config(Config {
        cases: 8, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default()
    })]

    #[test]
    fn every_value_comes_back_and_moves(
        ids in vec("[0-9]{15}|[0-9]{17}[0-9X]| ?", 0..200),
        numbers in vec("([0-9]{1,3}[ (-]?){5,11}[0-9]|[0-9]{6,36}| ?", 0..200),
        bytes in vec(prop_oneof![vec(any::<u8>(), 0..200), vec(0..33u8, 0..3)], 0..200),
    ) {
        assert_comes_back_and_moves("idcards_sensitive", &texts(&ids));
        assert_comes_back_and_moves("pseudonym_digits", &texts(&numbers));
        assert_comes_back_and_moves("encrypt", &texts(&bytes));
        assert_comes_back_and_moves("encrypt_sm4", &texts(&bytes));
    }

    #[test]
    fn every_number_comes_back_and_moves(
        ids in vec((any::<i64>(), 0..64u32), 0..200),
        phones in vec("1[3-9][0-9]{9}|0(10|2[0-9]|[3-9][0-9]{2})-[0-9]{7,8}", 0..200),
        people in vec("(11|44|65)[0-9]{4}(19|20)[0-9]{2}(0[1-9]|1[0-2])[0-2][1-8][0-9]{3}", 0..200),
        cards in vec("[0-9]{12,18}", 0..200),
    ) {
        let ids = Vec::from_iter(ids.iter().map(|(id, shift)| (id >> shift).to_string()));
        assert_comes_back_and_moves("pseudonym_id", &texts(&ids));
        assert_comes_back_and_moves("fake_phone", &texts(&phones));
        let checked = |bodies: &[String], digit: fn(&[u8]) -> u8| {
            let bodies = bodies.iter().map(String::as_bytes);
            Vec::from_iter(bodies.map(|body| Some([body, &[digit(body)]].concat())))
        };
        let people = checked(&people, |body| idcard::check_digit(body.try_into().unwrap()));
        assert_comes_back_and_moves("fake_idcard", &people);
        assert_comes_back_and_moves("fake_bankcard", &checked(&cards, card::check_digit));
    }
}

#[test]
fn a_batch_of_whole_blocks_has_room_for_its_tokens() {
    for blocks in 1..=3 {
        assert_comes_back_and_moves("encrypt", &vec![Some(vec![b'a'; 16 * blocks]); 1024]);
    }
}

#[test]
fn a_token_that_ends_in_zeros_is_not_taken_for_a_whole_number() {
    let amounts = texts(&Vec::from_iter((0..100).map(|n| format!("134282821{n:02}.5"))));
    let tokens = Home::new().call("pseudonym_digits", &["old"], &amounts);
    assert!(tokens.iter().flatten().any(|token| token.ends_with(b".0")));
    assert_comes_back_and_moves("pseudonym_digits", &amounts);
}

#[test]
fn the_examples_of_every_reversible_function_move_and_stay_hidden() {
    let home = Home::new();
    for Function { name, examples, .. } in reversible() {
        let value = texts(&[examples[0].value]);
        let token = home.call(name, &["old"], &value);
        let moved = home.call("retoken", &[name, &key('1').fingerprint()], &token);
        assert_eq!(moved, home.call(name, &["new"], &value), "{name}");
        assert_eq!(home.call(name, &["old"], &revealed(name, &token)), token, "{name}");
        for other in reversible() {
            assert_ne!(home.call(other.name, &["old"], &token), value);
            assert_ne!(home.call("retoken", &[other.name, "old"], &token), value);
        }
    }
}

#[test]
fn a_number_stays_a_number() {
    let home = Home::new();
    let decimal = Type::Decimal { precision: 21, scale: 2 };
    for (kind, values) in [
        (Type::Int, texts(&[0, 7, i64::from(i32::MIN)].map(i64::to_ne_bytes))),
        (Type::BigInt, texts(&[1 << 31, i64::MAX, i64::MIN].map(i64::to_ne_bytes))),
        (Type::Double, texts(&[123.0, 1.3e10].map(f64::to_ne_bytes))),
        (decimal, texts(&[12300, -5_000_000_000_000_000_000].map(i64::to_ne_bytes))),
    ] {
        let call = |name, options: &[&str], values: &[Value]| {
            evaluate(home.bind_to(kind, name, options).unwrap(), kind, values)
        };
        let tokens = call("pseudonym_id", &["old"], &values);
        let moved = call("retoken", &["pseudonym_id", "old"], &tokens);
        assert_eq!(moved, call("pseudonym_id", &["new"], &values), "{kind}");
        assert!(moved != tokens && moved.iter().all(Option::is_some));
        assert_eq!(functions::find("retoken").unwrap().result_type(&[kind]), Ok(kind));
        assert!(home.bind_to(kind, "retoken", &["pseudonym_digits", "old"]).is_err());
    }
}

#[test]
fn what_is_no_token_gives_null() {
    let home = Home::new();
    let passport = home.call("idcards_sensitive", &["old"], &texts(&["E12345678"]));
    let others = texts(&["530502197207131215", "530502197207ivj5o*", "无"]);
    assert_eq!(revealed("idcards_sensitive", &[passport, others].concat()), [const { None }; 4]);
    for name in ["encrypt", "encrypt_sm4"] {
        let token = home.call(name, &["old"], &texts(&["张三"])).remove(0).unwrap();
        let cut = (1..token.len()).map(|length| token[..length].to_vec());
        let altered = (0..token.len()).map(|at| {
            [&token[..at], if token[at] == b'B' { b"C" } else { b"B" }, &token[at + 1..]].concat()
        });
        let mut damaged = texts(&Vec::from_iter(cut.chain(altered)));
        damaged.extend(home.call(name, &["new"], &texts(&["张三"])));
        assert!(revealed(name, &damaged).iter().all(Option::is_none));
    }
}

#[test]
fn no_argument_chooses_the_key() {
    let home = Home::new();
    for (options, cause) in [
        (&["encrypt", "old", "mine"][..], "too many arguments"),
        (&["encrypt", &home.file("old")], "never a path"),
        (&["encrypt", &format!("file://{}", home.file("old"))], "never a path"),
        (&["encrypt", "../keys/old"], "never a path"),
        (&["encrypt", "successor:old"], "a key's name is made of"),
        (&["encrypt", "new"], "has no successor"),
        (&["encrypt", "0123456789abcdef"], "there is no key"),
        (&["pseudonym", "old"], "only these functions can be reversed"),
        (&["retoken", "old"], "only these functions can be reversed"),
    ] {
        assert!(home.refusal(options).contains(cause), "{}", home.refusal(options));
    }
}

/// Flume's settings name the home, so it could be the caller's own, with a link to the real key.
#[test]
fn only_a_holder_of_the_old_key_can_name_its_successor() {
    let home = Home::new();
    let flume = || {
        let settings =
            [("home", home.path()), ("format", "json"), ("rules", "a=retoken(encrypt,old)")];
        let settings = settings.map(|(key, value)| (key.to_owned(), value.to_owned()));
        lines::flume::bind(&settings, &|| unreachable!()).err().map(|error| error.to_string())
    };
    assert_eq!(flume(), None);

    home.write_key("new", '3');
    assert!(home.refusal(&["encrypt", "old"]).contains("is no longer at"));

    let mut altered = Record::new(("old", &key('1')), ("mine", &key('2')));
    altered.successor_fingerprint = key('3').fingerprint();
    for forged in [altered, Record::new(("old", &key('3')), ("mine", &key('3')))] {
        home.write_record('1', &forged);
        for refusal in [home.refusal(&["encrypt", "old"]), flume().unwrap()] {
            assert!(refusal.contains("not recorded by a holder"), "{refusal}");
        }
    }
}
