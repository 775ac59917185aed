//! What `hivemask scan` counts.

use crate::Result;
use crate::engine::{Example, Function, Input, Kernel, Needs, Output, Returns, Values};
use crate::traits::{Content, Describer};

const COLUMNS: [&str; 5] = ["member", "kind", "form", "digits", "value"];

pub const FUNCTIONS: &[Function] = &[Function {
    name: "pii_traits",
    inputs: &[Input::text("v")],
    options: &[],
    returns: Returns::Table(|_| Ok(COLUMNS.map(String::from).into())),
    needs: Needs::Plain,
    description: "What `hivemask scan` counts; its words may change between releases. One row for \
        a value, and one for each scalar in it if it is JSON: the `member`'s path, the `kind` that \
        it may be, its `form`, a number's `digits`, and the `value` itself if it could be one of a \
        small set. It hides nothing.",
    examples: &[
        Example::gives("回族", r#"[[null,"ethnicity","word","0","回族"]]"#),
        Example::gives(
            r#"{"tel":13428282152}"#,
            r#"[[null,null,"json","0",null],["$.tel","phone","whole","11",null]]"#,
        ),
    ],
    bind: |_, _| Ok(Box::new(Describer::default())),
}];

impl Kernel for Describer {
    fn evaluate(&mut self, inputs: &[Values<'_>], output: &mut Output) -> Result<()> {
        inputs[0].for_each_text(|value| {
            self.describe(value, |member, traits, value| {
                let mut digits = itoa::Buffer::new();
                let cells = [
                    member,
                    traits.kind.map(Content::name),
                    Some(traits.form.name()),
                    Some(digits.format(traits.digits)),
                    traits.is_counted().then_some(value),
                ];
                for (column, cell) in output.columns.iter_mut().zip(cells) {
                    match cell {
                        Some(cell) => column.push(cell.as_bytes()),
                        None => column.push_null(),
                    }
                }
            });
            output.row_offsets.push(output.columns[0].len() as u32);
        });
        Ok(())
    }
}
