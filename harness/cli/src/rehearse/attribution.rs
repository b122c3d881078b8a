//! Which known bug a failure is. Several bugs can have one error, so the failing block is held against the block in
//! each bug's scenario.

use std::{collections::BTreeMap, path::Path};

use tfconform_format::{
    hcl::syntax::{Entry, File, Place},
    program::compile,
    scenario::Scenario,
};

use crate::sweep::resources::listed_as;

/// A resource or a data source.
pub struct Block {
    kind: String,
    arguments: BTreeMap<String, Form>,
}

/// What the text of an argument tells about its value.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Blank,
    /// So it can be unknown in a plan.
    FromResource,
    Literal,
    Unclear,
}

#[derive(Debug, PartialEq)]
pub enum Cause {
    One(usize),
    AnyOf(Vec<usize>),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// The failing block lacks something that the scenario has.
    No,
    Perhaps,
    /// It sets the same arguments, and the scenario's are ordinary.
    Ordinary,
    /// It also has the blank or computed arguments that the scenario has.
    Marked,
}

/// `bugs` are those with the failure's message, each with its number and the blocks of its scenario.
pub fn attribute(failing: Option<&Block>, bugs: &[(usize, Vec<Block>)]) -> Cause {
    let fit = |blocks: &[Block]| match failing {
        None => Fit::Perhaps,
        // A scenario's `manifests` have no block.
        Some(failing) => {
            let alike = blocks.iter().filter(|block| block.kind == failing.kind);
            alike.map(|block| block.fit(failing)).max().unwrap_or(Fit::Ordinary)
        }
    };
    let fits: Vec<(usize, Fit)> = bugs.iter().map(|(number, blocks)| (*number, fit(blocks))).collect();
    let from = |least: Fit| Vec::from_iter(fits.iter().copied().filter(|(_, fit)| *fit >= least));
    match (&from(Fit::Marked)[..], &from(Fit::Perhaps)[..]) {
        ([(only, _)], _) | (_, [(only, Fit::Ordinary)]) => Cause::One(*only),
        (_, possible) => Cause::AnyOf(possible.iter().map(|(number, _)| *number).collect()),
    }
}

/// Those of all its configurations.
pub fn blocks(scenario: &Scenario) -> Vec<Block> {
    let Ok(program) = compile(scenario) else { return Vec::new() };
    program.sources().flat_map(|source| blocks_in(&source.text)).collect()
}

fn blocks_in(text: &str) -> Vec<Block> {
    let Ok(file) = File::parse(Path::new(""), text.to_owned(), true) else { return Vec::new() };
    file.entries.iter().map(|entry| Block::of(&file, entry)).collect()
}

/// The block that starts at a line of the user's.
pub fn block_at(place: &Place) -> Option<Block> {
    let file = File::read(&place.file).ok()?;
    Some(Block::of(&file, file.entries.iter().find(|entry| file.place(entry.span.start).line == place.line)?))
}

impl Block {
    fn of(file: &File, block: &Entry) -> Self {
        let form = |argument: &Entry| {
            // Only a resource's type has `_` in it: `var`, `local`, `data` and `module` do not.
            let mut starts = file.references_in(&argument.span).iter().filter_map(|reference| reference.name(0));
            match argument.is_literal {
                true if argument.value == "" => Form::Blank,
                true => Form::Literal,
                false if starts.any(|start| start.contains('_')) => Form::FromResource,
                false => Form::Unclear,
            }
        };
        // Every scenario names the run's namespace.
        let arguments = block.children.iter().filter(|argument| argument.value != "var.namespace");
        let arguments = arguments.map(|argument| (argument.gives().to_owned(), form(argument))).collect();
        Self { kind: listed_as(&block.name, block.label(0)), arguments }
    }

    fn fit(&self, failing: &Self) -> Fit {
        let fits = self.arguments.iter().map(|(name, form)| match (form, failing.arguments.get(name)) {
            (_, None) => Fit::No,
            (Form::Literal | Form::Unclear, _) => Fit::Ordinary,
            (_, Some(Form::Unclear)) => Fit::Perhaps,
            (_, Some(other)) if form == other => Fit::Marked,
            _ => Fit::No,
        });
        let worst = fits.clone().min().filter(|worst| *worst < Fit::Ordinary);
        worst.or(fits.max()).unwrap_or(Fit::Ordinary)
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::blank("version = \"\"", Cause::One(0))]
    #[case::computed("version = random_id.a.hex\nrepository = \"a\"", Cause::One(1))]
    #[case::constraint("version = \"~1\"\nrepository = \"a\"", Cause::One(2))]
    #[case::any("version = var.a\nrepository = \"a\"", Cause::AnyOf(vec![0, 1, 2]))]
    #[case::local_chart("version = var.a", Cause::AnyOf(vec![0, 1]))]
    #[case::none("version = \"2\"", Cause::AnyOf(vec![]))]
    fn of_bugs_with_one_error_only_the_one_that_fits_is_named(#[case] body: &str, #[case] cause: Cause) {
        let release = |body: &str| blocks_in(&format!("resource \"helm_release\" \"a\" {{\n{body}\n}}"));
        let bugs = [
            "version = \"\"\nnamespace = var.namespace",
            "version = terraform_data.a.output",
            "version = \"~1.0.0\"\nrepository = var.oci_repository",
        ];
        assert_eq!(attribute(release(body).first(), &Vec::from_iter(bugs.map(release).into_iter().enumerate())), cause);
    }
}
