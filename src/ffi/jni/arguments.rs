//! What a SQL call may look like, decided when the query compiles.

use crate::Result;
use crate::engine::{Function, Takes, Type};

pub fn read_types(function: &Function, names: &[String]) -> Result<Vec<Type>> {
    let read = |(position, name): (usize, &String)| {
        name.parse().map_err(|why| function.misuse(format!("argument {position} {why}")))
    };
    (1..).zip(names).map(read).collect()
}

/// Checks a call, given each argument's type and, for a constant, its text. Returns the result's
/// type, and then the names of its columns.
pub fn check(
    function: &Function,
    types: &[String],
    constants: &[Option<String>],
    host_trims_doubles: bool,
) -> Result<Vec<String>> {
    let inputs = function.inputs.len();
    let mut types = read_types(function, types)?;
    types.truncate(inputs);
    let result = function.result_type(&types)?;
    let mut typed = function.inputs.iter().zip(&types);
    if host_trims_doubles
        && typed
            .any(|(input, kind)| matches!((input.takes, kind), (Takes::ExactText, Type::Double)))
    {
        let ways = ["1.9999999999999998E23, as Java 8 to 18", "2.0E23, as this Java"];
        return Err(function.spelt_two_ways(Type::Double, ways));
    }
    let options = constants.iter().skip(inputs).enumerate().map(|(index, constant)| {
        let problem = match function.parameter(index) {
            Some(parameter) => format!("{} must be a constant, and not NULL", parameter.name),
            None => "too many arguments".to_owned(),
        };
        constant.clone().ok_or_else(|| function.misuse(problem))
    });
    let columns = function.columns(&options.collect::<Result<Vec<_>>>()?)?;
    Ok([result.to_string()].into_iter().chain(columns).collect())
}
