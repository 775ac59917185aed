//! Scan's suggestions as a policy that passes its own checks.

use std::collections::BTreeSet;

use hivemask::rules::tree::{Action, Constants, Rule};

use super::check::Found;
use super::conflicts::{self, Conflict, Treatment};
use super::read::Policy;
use crate::cluster::hive::Table;
use crate::failure::Result;
use crate::judge::Suggestion;

const SETTINGS: &str = r#"# as = "views"
# sample = { by = "COLUMN", percent = 5 }"#;

struct Section<'a> {
    table: &'a Table,
    lines: Vec<Line>,
    unrelated: BTreeSet<String>,
}

/// One rule, or those of a map, which only work together.
struct Line {
    rules: Vec<Rule>,
    is_commented: bool,
    note: Option<String>,
    /// In the text that was last written.
    number: usize,
}

pub fn draft(database: &str, tables: &[(&Table, &[Suggestion])]) -> Result<String> {
    let sources = Vec::from_iter(tables.iter().map(|(table, _)| (*table).clone()));
    let found = Found { sources: &sources, ..Found::default() };
    let mut sections = Vec::from_iter(tables.iter().map(|(table, all)| Section::new(table, all)));
    let mut text = write(database, &mut sections);
    // Each round takes lines out, which may leave others at fault.
    loop {
        let policy = Policy::parse(&text, "the draft")?;
        let mut faults = policy.faults.clone();
        let (_, uses) = policy.check_tables(&found, &mut faults);
        for conflict in conflicts::find(&uses) {
            let section = sections.iter_mut().find(|it| it.table.name.table == conflict.at.table);
            section.into_iter().for_each(|section| section.settle(&conflict));
        }
        for line in sections.iter_mut().flat_map(|section| &mut section.lines) {
            if let Some(problem) = faults.on_line(line.number) {
                (line.is_commented, line.note) = (true, Some(problem.to_owned()));
            }
        }
        match write(database, &mut sections) {
            same if same == text => return Ok(text),
            other => text = other,
        }
    }
}

fn write(database: &str, sections: &mut [Section<'_>]) -> String {
    let head = format!(
        "# A draft. What is commented out is left out: look at its values, and remove the # to \
         publish it.\nsource = {}\ntarget = {}\n{SETTINGS}",
        string(database),
        string(&format!("{database}_masked"))
    );
    let mut text = Vec::from_iter(head.lines().map(str::to_owned));
    // A table with nothing to publish gets no header, and its lines must stand under no other.
    sections.sort_by_key(|section| (section.is_listed(), &section.table.name.table));
    for section in sections {
        let (table, is_listed) =
            (format!("tables.{}", key(&section.table.name.table)), section.is_listed());
        text.push(String::new());
        if is_listed && !section.unrelated.is_empty() {
            let names = Vec::from_iter(section.unrelated.iter().map(|name| string(name)));
            text.push(format!("[{table}]"));
            text.push(format!(
                "unrelated = [{}]   # other tables have another rule",
                names.join(", ")
            ));
        }
        text.extend(is_listed.then(|| format!("[{table}.columns]")));
        let path = if is_listed { String::new() } else { format!("{table}.columns.") };
        for line in &mut section.lines {
            text.push(line.written(&path, line.is_commented || !is_listed));
            line.number = text.len();
        }
    }
    text.join("\n")
}

impl<'a> Section<'a> {
    fn new(table: &'a Table, suggestions: &[Suggestion]) -> Self {
        let together = suggestions.chunk_by(|_, next| next.for_review && next.note.is_none());
        let line = |all: &[Suggestion]| Line {
            rules: all.iter().map(|it| it.rule.clone()).collect(),
            is_commented: all.iter().any(|it| it.for_review),
            note: all[0].note.clone(),
            number: 0,
        };
        Self { table, lines: together.map(line).collect(), unrelated: BTreeSet::new() }
    }

    fn is_listed(&self) -> bool {
        self.lines.iter().any(|line| !line.is_commented && line.rules[0].action != Action::Drop)
    }

    /// Only a person may give a reason to keep, so the line that would is commented out.
    fn settle(&mut self, Conflict { at, with }: &Conflict<'_>) {
        if at.treatment != Treatment::Kept {
            self.unrelated.insert(at.name.clone());
            return;
        }
        let Some(line) = self.lines.iter_mut().find(|line| line.number == at.line) else { return };
        let other = format!("{}.{}", with.table, with.path);
        line.note = Some(format!("{}, if kept, may undo the mask of {other}", at.path));
        let Action::Chain(links) = &mut line.rules[0].action else {
            line.rules[0].action = Action::Keep { reason: Some(format!("not {other}")) };
            line.is_commented = true;
            return;
        };
        if let Constants::Rules(members) = &mut links[0].constants {
            let kept =
                members.iter_mut().filter(|it| at.path.ends_with(&format!(".{}", it.selector)));
            kept.for_each(|member| member.action = Action::Drop);
        }
    }
}

impl Line {
    fn written(&self, path: &str, is_commented: bool) -> String {
        let value = |rule: &Rule| string(&rule.action.to_string());
        let first = &self.rules[0];
        let map = first.selector.strip_suffix("[key]").filter(|_| self.rules.len() > 1);
        let setting = match map {
            None => format!("{} = {}", selector(&first.selector), value(first)),
            Some(map) => {
                let part =
                    |rule: &Rule| format!("{} = {}", key(&rule.selector[map.len()..]), value(rule));
                format!(
                    "{} = {{ {} }}",
                    selector(map),
                    Vec::from_iter(self.rules.iter().map(part)).join(", ")
                )
            }
        };
        let review = if self.is_commented { "review: " } else { "" };
        let note = self
            .note
            .iter()
            .map(|note| format!("   # {review}{}", note.replace(char::is_control, " ")));
        format!(
            "{}{path}{setting}{}",
            if is_commented { "# " } else { "" },
            String::from_iter(note)
        )
    }
}

/// A name with a `*` in it must not be read as a pattern.
fn selector(name: &str) -> String {
    match name.contains('*') && !name.contains(['.', '[']) {
        true => key(&format!("`{}`", name.replace('`', "``"))),
        false => key(name),
    }
}

fn key(name: &str) -> String {
    let is_bare = name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    if is_bare { name.to_owned() } else { string(name) }
}

/// JSON's strings are TOML's too, and always on one line.
fn string(text: &str) -> String {
    serde_json::json!(text).to_string().replace('\u{7F}', "\\u007F")
}

#[cfg(test)]
mod tests {
    use hivemask::functions::parse_rules;

    use super::super::tests::table;
    use super::*;

    /// A rule is for review if it starts with `?`, or with `&` together with the one before.
    fn suggested(rules: &[&str]) -> Vec<Suggestion> {
        let one = |text: &&str| Suggestion {
            rule: parse_rules(text.trim_start_matches(['?', '&'])).unwrap().remove(0),
            for_review: text.starts_with(['?', '&']),
            note: text.starts_with('?').then(|| "look\nhere".to_owned()),
            members: Vec::new(),
        };
        rules.iter().map(one).collect()
    }

    #[test]
    fn a_draft_is_accepted_and_so_is_each_edit() {
        let sources = [
            table("a: id int; 姓名\"# string; a*b int; m map<string,string>; note string"),
            table("b: id int; 姓名\"# string; doc string"),
            table("c: x int; y int"),
            table("d: id string"),
        ];
        let rules = [
            suggested(&[
                "id=pseudonym_id",
                "姓名\"#=pseudonym",
                "a*b=keep",
                "?m[key]=keep",
                "&m[*]=sm3",
                "?note=mask_text",
            ]),
            suggested(&[
                "id=pseudonym_id",
                "姓名\"#=keep",
                "doc=mask_json(*=drop,$.id=keep,$.n=keep)",
            ]),
            suggested(&["x=drop", "?y=keep(reviewed)"]),
            suggested(&["id=pseudonym"]),
        ];
        let text =
            draft("bank", &Vec::from_iter(sources.iter().zip(rules.iter().map(|it| &it[..]))))
                .unwrap();
        let names = ["a", "b", "c", "d"].map(str::to_owned);
        let left_out = |text: &str| {
            let found = Found { names: &names, sources: &sources, ..Found::default() };
            let checked = Policy::parse(text, "p").and_then(|policy| policy.check(&found)).unwrap();
            let of_tables = checked.tables.into_iter().flat_map(|table| table.left_out);
            Vec::from_iter(of_tables.chain(checked.unlisted)).join(" ")
        };
        assert_eq!(left_out(&text), "m note 姓名\"# c");
        assert!(
            text.contains("$.id=drop,$.n=keep") && text.contains("unrelated = [\"id\"]"),
            "{text}"
        );
        let for_review = text.lines().filter(|line| line.contains("# review: "));
        assert_eq!(
            Vec::from_iter(for_review.map(|line| left_out(&text.replace(line, &line[2..])))),
            ["m note 姓名\"# x", "note 姓名\"# c", "m 姓名\"# c", "m note c"]
        );
    }
}
