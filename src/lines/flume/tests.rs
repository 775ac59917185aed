use super::interceptor::bind;
use crate::engine::{Bound, Column};
use crate::{Error, Result};

/// Settings are written `key:value`, with spaces between them.
fn started(settings: &str) -> Result<(Bound, String)> {
    let pairs = settings.split_whitespace().filter_map(|setting| setting.split_once(':'));
    let pairs: Vec<_> = pairs.map(|(key, value)| (key.into(), value.into())).collect();
    bind(&pairs, &|| Err(Error::setup("no database")))
}

/// Each event's new body, or for one that does not fit, why.
fn intercept(bound: &mut Bound, bodies: &[&str]) -> Vec<String> {
    let column: Column = bodies.iter().map(|body| body.as_bytes()).collect();
    let output = bound.evaluate_values(column.values()).unwrap();
    let rows = output.columns[0].iter().zip(output.columns[1].iter());
    let shown = rows.map(|(body, error)| match (body, error) {
        (Some(body), None) => String::from_utf8_lossy(body).into_owned(),
        (body, error) => {
            assert!(body.unwrap_or_default().iter().all(|&byte| byte == b'*'));
            let fate = body.map_or("dropped".into(), |stars| format!("{} stars", stars.len()));
            format!("{fate}: {}", String::from_utf8_lossy(error.unwrap()))
        }
    });
    shown.collect()
}

fn masked(settings: &str, bodies: &[&str]) -> Vec<String> {
    intercept(&mut started(settings).unwrap().0, bodies)
}

#[test]
fn keeps_and_hashes_fields_by_index() {
    for key in ["encrypted_field_index", "filed_encrypted_index"] {
        assert_eq!(
            masked(
                &format!("type:x fields_separator:, field_count:6 indexs:0,1,2,4,5 {key}:1"),
                &["admin,123456,26,男,170,70"]
            ),
            ["admin,e10adc3949ba59abbe56e057f20f883e,26,170,70"]
        );
    }
    assert_eq!(
        masked(
            r"fields_separator:\u0009 field_count:3 indexs:2;0;0 indexs_separator:\u003b",
            &["a\tb\tc"]
        ),
        ["c\ta\ta"]
    );
    assert_eq!(masked("", &["a b c", "d"]), ["a", "d"]);
    assert_eq!(masked("fields_separator:|| field_count:3 indexs:1,2", &["a||b|c||"]), ["b|c||"]);
}

#[test]
fn empty_fields_and_nulls_keep_their_places() {
    assert_eq!(
        masked(
            r"fields_separator:\| field_count:4 rules:0=keep,1=md5_sensitive,2=keep,3=keep",
            &[r"|\N||"]
        ),
        [r"|\N||"]
    );
}

#[test]
fn a_bom_and_a_carriage_return_are_not_hashed() {
    let hashes = masked("encrypted_field_index:0", &["123456", "\u{FEFF}123456\r"]);
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn a_line_that_does_not_fit_is_starred_or_dropped() {
    let settings = "fields_separator:, indexs:0,2 field_count:3";
    assert_eq!(
        masked(settings, &["张三,b", "a,b,c", "a,b,b,c", "", "a,b,c\nd"]),
        [
            "4 stars: the line has too few fields: 2 of 3",
            "a,c",
            "7 stars: the line has too many fields: 4, not 3",
            "0 stars: the line is blank",
            "7 stars: the line holds a line break",
        ]
    );
    assert_eq!(
        masked(&format!("{settings} on_error:drop"), &["a"]),
        ["dropped: the line has too few fields: 1 of 3"]
    );
    assert_eq!(
        masked("fields_separator:, field_count:any indexs:1", &[r#""a,b",c"#, r#""a",b"#]),
        ["7 stars: the line has a separator inside quotes", "b"]
    );
    assert_eq!(masked("", &["admin,123456"]), ["12 stars: the line has another separator"]);
}

#[test]
fn a_hidden_field_before_an_output_field_needs_field_count() {
    for settings in [
        "indexs:0,2",
        "indexs:1",
        "indexs:0,1 encrypted_field_index:0",
        "rules:1=mask_phone,0=mask_name",
        "rules:0=drop,1=keep",
        "rules:0=@1|keep",
        "rules:0=keep,sex=@2|idcard_gender",
        "rules:0=shift_date(@1)",
    ] {
        let message = started(settings).err().expect(settings).to_string();
        assert!(message.contains("field_count is needed"), "{settings}: {message}");
    }
    assert_eq!(
        masked("fields_separator:, indexs:0,2 field_count:3", &["b,my,secret,31", "a,secret,26"]),
        ["14 stars: the line has too many fields: 4, not 3", "a,26"]
    );
}

#[test]
fn lines_may_differ_where_nothing_can_shift_or_field_count_is_any() {
    let lines = ["a,b,c", "a,b,c", "a,b,c,d"];
    assert_eq!(masked("fields_separator:, rules:0=keep,1=mask_name", &lines), ["a,*"; 3]);
    assert_eq!(masked("fields_separator:, indexs:0,2 field_count:any", &lines), ["a,c"; 3]);
}

#[test]
fn chains_new_columns_and_drops() {
    let rules = "rules:0=keep('public'),1=idcard_to18|mask_keep(8,0),sex=@1|idcard_gender,2=drop";
    assert_eq!(
        masked(rules, &["a 530502720713121 secret", r"b \N"]),
        ["a 53050219********** 男", r"b \N \N"]
    );
}

#[test]
fn long_lines_are_masked_apart_and_keep_their_order() {
    let long = format!("李四 {}", "x".repeat(700_000));
    let results = masked("rules:0=mask_name", &["张三", &long, "", &long, &long, "王五"]);
    assert_eq!(results, ["张*", "李*", "0 stars: the line is blank", "李*", "李*", "王*"]);
}

#[test]
fn free_text_is_masked_for_the_kinds_that_are_named() {
    let line = ["pwd=abc %2213428282152%22 10.0.0.1"];
    assert_eq!(masked("format:text", &line), ["pwd=*** %22134****2152%22 10.0.0.1"]);
    assert_eq!(masked("format:text kinds:ip,phone", &line), ["pwd=abc %22134****2152%22 10.0.*.*"]);
}

#[test]
fn utf16_does_not_pass_for_text() {
    let wide: String = "13428282152".chars().flat_map(|digit| [digit, '\0']).collect();
    for settings in ["format:text", "rules:0=mask_text"] {
        let starred = "22 stars: the line holds NUL bytes, as UTF-16 does";
        assert_eq!(masked(settings, &[&wide, "a"]), [starred, "a"]);
    }
    assert_eq!(masked("", &["padded\0\0\0\0"]), ["padded\0\0\0\0"]);
}

#[test]
fn the_pieces_of_a_split_line_are_starred() {
    let is_fragment = |results: Vec<String>| -> Vec<bool> {
        results.iter().map(|result| result.contains("part of a longer line")).collect()
    };
    let head = format!("a,{}😀", "中".repeat(2044));
    let (whole, tail) = ("a,b,secret,d", "b,secret,d");
    let mut bound = started("fields_separator:, indexs:0,1").unwrap().0;
    assert_eq!(
        is_fragment(intercept(&mut bound, &[whole, &head, tail, whole])),
        [false, true, true, false]
    );

    // Across two batches, the second of which is sent twice.
    assert_eq!(is_fragment(intercept(&mut bound, &[whole, &head])), [false, true]);
    for _ in 0..2 {
        assert_eq!(is_fragment(intercept(&mut bound, &[tail, whole])), [true, false]);
    }

    // A whole line of just that length passes, and one cut in its last field does not.
    let long = format!("a,b,c,{}", "d".repeat(2042));
    assert_eq!(intercept(&mut bound, &[&long, whole]), ["a,b", "a,b"]);
    assert_eq!(is_fragment(intercept(&mut bound, &[&long, "ddd"])), [true, true]);
    assert_eq!(
        masked("fields_separator:, indexs:1 max_line_length:0 field_count:any", &[&head, tail])[1],
        "secret"
    );
}

#[test]
fn a_bad_setting_is_named() {
    for (settings, named) in [
        (
            "encrypted_feild_index:1",
            r#""encrypted_feild_index"; the nearest is encrypted_field_index"#,
        ),
        ("indexs:0,2 filed_encrypted_index:1", "filed_encrypted_index: field 1 is not among"),
        ("indexs:0,x", "indexs: \"x\""),
        ("indexs:,", "indexs: it names no field"),
        ("indexs:100000", "indexs: an index must be under"),
        (r"fields_separator:\s+", "fields_separator: it looks like a regular expression"),
        ("fields_separator:[,;]", "fields_separator: it looks like a regular expression"),
        (r"fields_separator:\s", "fields_separator: a separator is literal"),
        ("fields_separator:", "fields_separator: a separator cannot be empty"),
        ("rules:0=keep encrypted_field_index:0", "encrypted_field_index cannot stand beside rules"),
        ("rules:name=keep", "rules: the lines have no header"),
        ("rules:0=kep", "rules: in the rule for \"0\""),
        ("rules:\u{D0}\u{D5}\u{C3}\u{FB}=keep", "rules: Flume could not read"),
        ("format:xml", "format: the formats are"),
        ("format:json", "rules: rules are needed"),
        ("format:text indexs:1", "indexs is for the delimited format"),
        ("format:text kinds:mobile", "kinds: there is no kind \"mobile\""),
        ("rules:0=mask_text kinds:all", "kinds is for the text format"),
        ("on_error:skip", "on_error: it must be"),
        ("indexs:3 field_count:3", "field_count: it is too small"),
        ("rules:0=pseudonym home:/no/such/folder", "home: in the rule for \"0\""),
    ] {
        let message = started(settings).err().expect(settings).to_string();
        assert!(message.contains(named), "{settings}: {message}");
    }
}

#[test]
fn the_start_says_what_happens_to_each_field() {
    assert_eq!(
        started("fields_separator:, field_count:any indexs:2,1 encrypted_field_index:1").unwrap().1,
        "each line has at least 3 fields, separated by \",\"; the \
         output is 2=keep,1=md5_sensitive, in that order; other fields are left out. A line that \
         does not fit is starred and gets the header hivemask.error."
    );
}

#[test]
fn json_rules_survive_being_read_as_latin1() {
    let garbled: String = "姓名=mask_name".bytes().map(char::from).collect();
    assert_eq!(
        masked(
            &format!("format:json rules:{garbled}"),
            &[r#"{"姓名":"张三","n":1}"#, r#"{"姓名":"#, "13428282152"]
        ),
        [
            r#"{"姓名":"张*","n":1}"#,
            "6 stars: the line is not one JSON object or array",
            "11 stars: the line is not one JSON object or array",
        ]
    );
}

#[test]
fn a_number_cut_in_two_is_not_passed_on_as_text() {
    let results = masked(
        "format:text max_line_length:16",
        &["tel 13428282152", "", "please ring 1342", "8282152"],
    );
    assert_eq!(results[..2], ["tel 134****2152", ""]);
    assert!(results[2..].iter().all(|result| result.contains("part of a longer line")));
}
