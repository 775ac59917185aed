//! The record masker: it takes columns of values through the rules' functions.
//!
//! A format is a codec around it. The codec splits its records into the masker's inputs, so that
//! each function sees many values at once, and writes the records back with the results.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::Result;
use crate::engine::{Batch, Bound, Cells, Column, Scalar, Type, Values};
use crate::rules::projection::Expr;
use crate::rules::tree::Link;

/// Makes a function ready for inputs of these types.
pub type Bind<'a> = dyn FnMut(&Link, &[Type]) -> Result<Bound> + 'a;

#[derive(Default)]
pub struct Masker {
    inputs: Vec<Column>,
    /// The input of each of the source's columns that is read.
    columns: BTreeMap<usize, usize>,
    /// Each after those that it reads.
    steps: Vec<Step>,
    outputs: Vec<Output>,
}

/// Where a column of values is.
#[derive(Clone, Copy)]
enum Slot {
    Input(usize),
    /// One of the batches that an evaluation is given.
    Given(usize, Type),
    Step(usize),
}

struct Step {
    bound: Bound,
    result: Type,
    /// Each with room for its bitmap of NULLs.
    arguments: Vec<(Slot, Vec<u8>)>,
}

struct Output {
    slot: Slot,
    /// Its values, if they are of another type than text.
    spelt: Column,
    /// Arrow's bitmap, or nothing if no row is NULL.
    validity: Vec<u8>,
}

impl Masker {
    /// Adds an output, and gives its number. [`Self::gather`] asks for the columns that it reads.
    pub fn add(&mut self, expr: &Expr, bind: &mut Bind<'_>) -> Result<usize> {
        let slot = self.add_expr(expr, bind)?;
        Ok(self.add_output(slot))
    }

    /// For values that no schema lists, in place of [`Self::add`]: adds a chain with an input of
    /// its own, to be filled by [`Self::push`]. Gives the number of both that and its output.
    pub fn add_chain(&mut self, links: &[Link], bind: &mut Bind<'_>) -> Result<usize> {
        let mut slot = Slot::Input(self.add_input());
        for link in links {
            slot = self.add_step(link, vec![slot], bind)?;
        }
        Ok(self.add_output(slot))
    }

    /// For a codec whose columns are typed already: one function, or several nested, to be given
    /// its columns by [`Self::evaluate_batches`]. They come in the order in which the expression
    /// names them, and have these types.
    pub fn over_batches(expr: &Expr, types: &[Type], bind: &mut Bind<'_>) -> Result<Self> {
        let mut masker = Self::default();
        masker.add_given(expr, &mut (0..).zip(types).map(|(at, &of)| Slot::Given(at, of)), bind)?;
        Ok(masker)
    }

    fn add_given(
        &mut self,
        expr: &Expr,
        given: &mut dyn Iterator<Item = Slot>,
        bind: &mut Bind<'_>,
    ) -> Result<Slot> {
        let Expr::Apply { link, inputs, .. } = expr else {
            return Ok(given.next().expect("each column has a type"));
        };
        let arguments = inputs.iter().map(|input| self.add_given(input, given, bind));
        let arguments = arguments.collect::<Result<_>>()?;
        self.add_step(link, arguments, bind)
    }

    fn add_expr(&mut self, expr: &Expr, bind: &mut Bind<'_>) -> Result<Slot> {
        if let Expr::Apply { link, inputs, .. } = expr {
            let arguments = inputs.iter().map(|input| self.add_expr(input, bind));
            let arguments = arguments.collect::<Result<_>>()?;
            return self.add_step(link, arguments, bind);
        }
        let column = expr.origin().column();
        let input = self.columns.get(&column).copied().unwrap_or_else(|| self.add_input());
        self.columns.insert(column, input);
        Ok(Slot::Input(input))
    }

    fn add_input(&mut self) -> usize {
        self.inputs.push(Column::default());
        self.inputs.len() - 1
    }

    fn add_step(&mut self, link: &Link, arguments: Vec<Slot>, bind: &mut Bind<'_>) -> Result<Slot> {
        let types = Vec::from_iter(arguments.iter().map(|slot| match *slot {
            Slot::Given(_, kind) => kind,
            _ => slot.read(&self.inputs, &self.steps).1,
        }));
        let (result, bound) = (link.function.result_type(&types)?, bind(link, &types)?);
        let arguments = arguments.into_iter().map(|slot| (slot, Vec::new())).collect();
        self.steps.push(Step { bound, result, arguments });
        Ok(Slot::Step(self.steps.len() - 1))
    }

    fn add_output(&mut self, slot: Slot) -> usize {
        self.outputs.push(Output { slot, spelt: Column::default(), validity: Vec::new() });
        self.outputs.len() - 1
    }

    /// Takes a batch of records. `write` appends the text at a column and a row, or returns false
    /// for NULL.
    #[inline(always)]
    pub fn gather(
        &mut self,
        rows: Range<usize>,
        mut write: impl FnMut(usize, usize, &mut Vec<u8>) -> bool,
    ) {
        for (&column, &input) in &self.columns {
            let input = &mut self.inputs[input];
            input.clear();
            rows.clone().for_each(|row| input.push_with(|out| write(column, row, out)));
        }
    }

    /// Starts a batch of values that are pushed one by one.
    #[inline]
    pub fn clear(&mut self) {
        self.inputs.iter_mut().for_each(Column::clear);
    }

    /// Adds the text that `write` appends to an input, or a NULL if it returns false. Gives its row.
    #[inline(always)]
    pub fn push(&mut self, input: usize, write: impl FnOnce(&mut Vec<u8>) -> bool) -> usize {
        let input = &mut self.inputs[input];
        let row = input.len();
        input.push_with(write);
        row
    }

    #[inline]
    pub fn input(&self, input: usize) -> &Column {
        &self.inputs[input]
    }

    /// Evaluates each function once, over all of its values. NULL in gives NULL out.
    pub fn evaluate(&mut self) -> Result<()> {
        self.inputs.iter().try_for_each(Column::check)?;
        self.evaluate_steps(&[])?;
        for Output { slot, spelt, validity } in &mut self.outputs {
            let (column, kind) = slot.read(&self.inputs, &self.steps);
            column.validity(validity);
            if !kind.is_bytes() {
                spell(column, kind, spelt)?;
            }
        }
        Ok(())
    }

    /// Gives the result of [`Self::over_batches`], in its own type.
    pub fn evaluate_batches(&mut self, given: &[Batch<'_>]) -> Result<&Column> {
        self.evaluate_steps(given)?;
        Ok(self.steps[self.steps.len() - 1].bound.output().column())
    }

    #[inline(always)]
    fn evaluate_steps(&mut self, given: &[Batch<'_>]) -> Result<()> {
        for next in 0..self.steps.len() {
            let (earlier, later) = self.steps.split_at_mut(next);
            later[0].evaluate(&mut self.inputs, given, earlier)?;
        }
        Ok(())
    }

    /// An output of the last evaluation.
    #[inline(always)]
    pub fn results(&self, output: usize) -> Results<'_> {
        let Output { slot, spelt, validity } = &self.outputs[output];
        let (column, kind) = slot.read(&self.inputs, &self.steps);
        Results { kind, values: if kind.is_bytes() { column } else { spelt }.values(), validity }
    }
}

impl Slot {
    #[inline(always)]
    fn read<'a>(self, inputs: &'a [Column], steps: &'a [Step]) -> (&'a Column, Type) {
        match self {
            Self::Input(input) => (&inputs[input], Type::Text),
            Self::Given(..) => unreachable!("a batch is no column of the masker's"),
            Self::Step(step) => (steps[step].bound.output().column(), steps[step].result),
        }
    }
}

impl Step {
    #[inline]
    fn evaluate(
        &mut self,
        inputs: &mut [Column],
        given: &[Batch<'_>],
        earlier: &[Step],
    ) -> Result<()> {
        if let [(Slot::Input(input), _)] = self.arguments[..]
            && inputs[input].nulls().is_empty()
        {
            // Most steps are such, and a host that calls row by row would feel the list below.
            if !inputs[input].is_empty() || !self.bound.output().column().is_empty() {
                self.bound.evaluate_values(inputs[input].padded().values())?;
            }
            return Ok(());
        }
        let columns = Vec::from_iter(self.arguments.iter_mut().map(|(slot, bitmap)| {
            if let Slot::Given(index, _) = *slot {
                return given[index];
            }
            let (column, kind) = slot.read(inputs, earlier);
            Batch { kind, cells: Cells::Values(column.values()), validity: column.validity(bitmap) }
        }));
        self.bound.evaluate(&columns).map(drop)
    }
}

/// As SQL casts to text, but a BOOLEAN as JSON and Hive's text tables have it.
#[inline]
fn spell(column: &Column, kind: Type, text: &mut Column) -> Result<()> {
    text.clear();
    for value in column.iter() {
        match value.map(|bytes| Scalar::read(kind, bytes)) {
            None => text.push_null(),
            Some(Scalar::Boolean(truth)) => text.push(if truth { b"true" } else { b"false" }),
            Some(other) => text.push_with(|out| {
                other.spell(out);
                true
            }),
        }
    }
    text.check()
}

/// A column of results, as text.
#[derive(Clone, Copy)]
pub struct Results<'a> {
    /// What they were before they were spelt.
    pub kind: Type,
    values: Values<'a>,
    validity: &'a [u8],
}

impl<'a> Results<'a> {
    /// All of them, end to end. A codec copies from here in whole vectors.
    #[inline(always)]
    pub fn bytes(&self) -> &'a [u8] {
        self.values.data()
    }

    /// Where a row's is in [`Self::bytes`], or `None` for NULL.
    #[inline(always)]
    pub fn span(&self, row: usize) -> Option<Range<usize>> {
        let ends = &self.values.offsets()[row..row + 2];
        let is_valid = self.validity.get(row / 8).is_none_or(|bits| bits >> (row % 8) & 1 == 1);
        is_valid.then_some(ends[0] as usize..ends[1] as usize)
    }
}
