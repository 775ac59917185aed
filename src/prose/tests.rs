//! Every person and address here is made up.

use super::{Reader, Subject};

/// The text with `<` and `>` around each name, and `{` and `}` around each address.
fn marked(text: &str) -> String {
    let mut marked = text.to_owned();
    for mention in Reader::default().read(text).iter().rev() {
        let [open, close] = if mention.subject == Subject::Name { ['<', '>'] } else { ['{', '}'] };
        marked.insert(mention.span.end, close);
        marked.insert(mention.span.start, open);
    }
    marked
}

fn assert_finds(expected: &[&str]) {
    let found: Vec<_> =
        expected.iter().map(|text| marked(&text.replace(['<', '>', '{', '}'], ""))).collect();
    assert_eq!(found, expected);
}

#[test]
fn finds_names() {
    assert_finds(&["<张伟>说,请打13428282152找<张伟>", "客户<王国强>反映快递没有到"]);
}
