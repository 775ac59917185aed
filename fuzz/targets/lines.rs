//! Any bytes as CSV or delimited lines. A line is masked as its fields are, or is refused.

#![no_main]

use hivemask::lines::{Format, Layout, Line, Masker};
use hivemask_fuzz::with_site;

libfuzzer_sys::fuzz_target!(|input: (bool, bool, &str)| {
    let (csv, is_wide, text) = input;
    let (data, separator) = (text.as_bytes(), if is_wide { "，" } else { "," });
    let layout = Layout { csv, fields: Some(3), ..Layout::new(Format::Delimited, separator) };
    let rules = Format::Delimited.rules(Some("2=keep,0=mask_keep(0,0)")).unwrap();
    let mut masker =
        with_site(b"", |site| Masker::new(&rules, &[2, 0], layout.clone(), site)).unwrap();

    let mut lines = Vec::new();
    let whole = layout.whole_lines(data);
    layout.each_line(data, |range| lines.push(Line::new(data, range)));
    assert!(lines.iter().rev().skip(1).all(|line| line.range().end < whole));

    let masked = masker.mask(data, &mut lines).unwrap();
    for line in &lines {
        let mut out = Vec::new();
        let fields = layout.split(&data[line.range()]).filter(|fields| fields.len() == 3);
        assert_eq!(masked.write(line, &mut out).is_ok(), fields.is_some());
        let Some(fields) = fields else { continue };
        let [kept, starred] = &layout.split(&out).unwrap()[..] else { panic!("not two fields") };
        assert_eq!(*kept, fields[2]);
        assert!(starred == Layout::NULL || !starred.contains(char::is_alphanumeric));
    }
});
