//! Makes the model of names from what `python -m training` prepares.
//!
//!     hivemask-fit LETTERS WORDS SENTENCES MODEL

// The finder's own code, so that the model learns from just what the finder will see.
#[path = "../../../src/prose/features.rs"]
mod features;
#[path = "../../../src/prose/lexicon.rs"]
mod lexicon;
#[allow(dead_code)]
#[path = "../../../src/prose/tags.rs"]
mod tags;
#[path = "../../../src/prose/units.rs"]
mod units;
#[allow(dead_code)]
#[path = "../../../src/value/fold.rs"]
mod value;

mod field;
mod tables;

use std::error::Error;
use std::{env, fs};

use field::Field;
use lexicon::Lexicon;
use tags::Tag;
use units::{MARGIN, Unit, read_passage};

const PASSES: usize = 3;

fn main() -> Result<(), Box<dyn Error>> {
    let paths: Vec<_> = env::args().skip(1).collect();
    let [letters, words, sentences, model] = &paths[..] else {
        return Err("usage: hivemask-fit LETTERS WORDS SENTENCES MODEL".into());
    };
    let letters = tables::letters(&fs::read_to_string(letters)?)?;
    let words = tables::words(&fs::read_to_string(words)?)?;
    let lexicon = Lexicon { letters: letters[..].try_into()?, words: words[..].try_into()? };

    let sentences = fs::read_to_string(sentences)?;
    let (mut field, mut units) = (Field::new(), Vec::new());
    for pass in 1..=PASSES {
        let mut loss = 0.0;
        for sentence in sentences.lines() {
            read_marked(lexicon, sentence, &mut units);
            loss += field.learn(&units);
        }
        eprintln!("pass {pass}: loss {loss:.0}");
    }
    let tables = [letters.as_flattened(), words.as_flattened().as_flattened(), &field.weights()];
    Ok(fs::write(model, tables.concat())?)
}

/// Tags the units of a sentence with `⟦`, a surname and a given name, or `⟪`, any other name,
/// each closed by `⟧`.
fn read_marked(lexicon: Lexicon<'_>, marked: &str, units: &mut Vec<Unit>) {
    let (mut text, mut names, mut opened) = (String::new(), Vec::new(), (0, false));
    for character in marked.chars() {
        match character {
            '⟦' | '⟪' => opened = (text.len() as u32, character == '⟦'),
            '⟧' => names.push((opened, text.len() as u32)),
            _ => text.push(character),
        }
    }
    read_passage(lexicon, &text, units);
    let units = &mut units[MARGIN..];
    for ((start, has_surname), end) in names {
        let [start, end] = [start, end].map(|at| units.partition_point(|unit| unit.start < at));
        match (&mut units[start..end], has_surname) {
            ([surname, given], true) => (surname.tag, given.tag) = (Tag::Surname, Tag::GivenOnly),
            ([surname, first, second], true) => {
                (surname.tag, first.tag, second.tag) =
                    (Tag::Surname, Tag::GivenFirst, Tag::GivenSecond);
            }
            ([first, middle @ .., last], _) => {
                (first.tag, last.tag) = (Tag::First, Tag::Last);
                middle.iter_mut().for_each(|unit| unit.tag = Tag::Middle);
            }
            _ => {}
        }
    }
}
