//! Any bytes as CSV or delimited lines. A line is masked as its fields are, or is refused.

#![no_main]

use hivemask::json::Watch;
use hivemask::lines::{Format, Layout, Line, LineCodec};
use hivemask::rules::projection::project;
use hivemask::rules::schema::Schema;
use hivemask_fuzz::with_site;

libfuzzer_sys::fuzz_target!(|input: (bool, bool, &str)| {
    let (csv, is_wide, text) = input;
    let (data, separator) = (text.as_bytes(), if is_wide { "，" } else { "," });
    let layout = Layout { csv, fields: Some(3), ..Layout::new(Format::Delimited, separator) };
    let rules =
        Format::Delimited.rules(Some("2=keep,1=drop,x=@0|mask_name|mask_keep(0,0)"), None).unwrap();
    let projection = project(Schema::Indexes, &rules).unwrap();
    let watch = &mut Watch::default();
    let mut codec =
        with_site(b"", |site| LineCodec::new(&projection, layout.clone(), site, watch)).unwrap();

    let mut lines = Vec::new();
    let whole = layout.whole_lines(data);
    layout.each_line(data, |range| lines.push(Line::new(data, range)));
    assert!(lines.iter().rev().skip(1).all(|line| line.range().end < whole));

    codec.split(data, &mut lines);
    let (count, masked) = codec.mask(data, &mut lines).unwrap();
    for line in &lines[..count] {
        let mut out = Vec::new();
        let text = &data[line.range()];
        let fields = layout.split(text).filter(|all| all.len() == 3 && !layout.is_utf16(text));
        assert_eq!(masked.write(line, &mut out).is_ok(), fields.is_some());
        let Some(fields) = fields else { continue };
        let [kept, starred] = &layout.split(&out).unwrap()[..] else { panic!("not two fields") };
        assert_eq!(*kept, fields[2]);
        assert!(starred == Layout::NULL || !starred.contains(char::is_alphanumeric));
    }
});
