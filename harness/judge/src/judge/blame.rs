//! What caused one error of an engine's.
//!
//! Structure decides where there is some. A provider's own diagnostic has the address of its resource. One with only a
//! place in the configuration is the engine's, about its own language or about the provider's schema. The lists of
//! wordings serve for the rest, and are matched only at the start of a summary, where no text of the user's stands.

use std::path::Path;

use itertools::Itertools;
use regex::{Regex, regex};
use tfconform_format::{
    hcl::syntax::{File, is_configuration},
    module::META_ARGUMENTS,
};

use super::party::{is_built_in, provider_in, provider_of, provider_of_type};
use crate::{
    engine::Diagnostic,
    trace::{ProviderAtWork, StepKind, StepTrace},
};

/// How the system words the faults of a machine. Any program may pass them on.
const MACHINE: [&str; 6] = [
    "no space left on device",
    "disk quota exceeded",
    "file too large",
    "too many open files",
    "cannot allocate memory",
    "text file busy",
];

/// An engine's complaints about its own files, or about the scenario as a whole.
const ENGINE: [&str; 22] = [
    "Failed to save state",
    "Failed to write plan file",
    "Failed to load state",
    "Failed to read plan",
    "Error acquiring the state lock",
    "Error loading state",
    "Cycle: ",
    "No value for required variable",
    "Inconsistent dependency lock file",
    "Missing required provider",
    "Provider configuration not present",
    "Backend initialization required",
    "Module not installed",
    "Saved plan is stale",
    "Saved plan does not match",
    "Resource already managed by",
    "Invalid target address",
    "Configuration for import target does not exist",
    "Import block target does not exist",
    "Import to non-existent module",
    "Moved object still exists",
    "resource address \"",
];

/// An engine wraps the cause in the words of whichever part first wanted the schema, and that varies between runs.
const UNLOADABLE: [&str; 7] = [
    "Failed to load plugin schemas",
    "Failed to obtain provider schema",
    "Could not load plugin",
    "failed to read schema for",
    "failed to read provider configuration schema",
    "failed to instantiate provider",
    "failed to retrieve schema from provider",
];

const LACKS_TYPE: [&str; 3] = ["Invalid resource type", "Invalid data source", "Invalid ephemeral resource"];
const LACKS_NAME: [&str; 3] = ["Unsupported argument", "Unsupported block type", "Extraneous JSON object property"];
const LACKS_FUNCTION: [&str; 3] = ["Call to unknown function", "Unknown provider function", "Function not found"];
const FUNCTION_FAILED: [&str; 2] = ["Error in function call", "Invalid function argument"];
/// The configuration does not fit the schema in another way.
const MISFIT: [&str; 4] = ["Missing required argument", "Incorrect attribute value type", "Insufficient ", "Too many "];
/// An expression has met a value that is not there.
const NO_VALUE: [&str; 7] = [
    "Invalid index",
    "Unsupported attribute",
    "Attempt to get attribute from null value",
    "Attempt to index null value",
    "Iteration over null value",
    "Invalid template interpolation value",
    "Invalid function argument",
];
const ENGINE_BLOCKS: [&str; 3] = ["lifecycle", "provisioner", "connection"];

#[derive(Debug, Clone, Copy)]
pub enum Cause<'a> {
    Machine,
    /// The scenario's own mistake, in the engine's language.
    Scenario,
    /// The engine cannot load a provider.
    Unloadable(&'a ProviderAtWork),
    /// The provider lacks a type, an argument or an attribute.
    Lacks(&'a ProviderAtWork),
    /// The configuration does not fit the provider's schema in another way.
    Misfit(&'a ProviderAtWork),
    Provider(&'a ProviderAtWork),
    /// It is a provider's, and nothing tells which one's.
    Unknown,
}

pub fn cause<'a>(error: &Diagnostic, step: &'a StepTrace) -> Cause<'a> {
    // What a provider, or an engine for it, says of a type or an operation that it lacks.
    let not_implemented = regex!(
        r"^(?:(?:Resource|Data Source|Resource Import) Not Implemented|unknown resource type|resource \S+ doesn't support import)"
    );
    let starts = |summaries: &[&str]| summaries.iter().any(|start| error.summary.starts_with(start));
    let in_engines_block = error.inner_block.as_deref().is_some_and(|block| ENGINE_BLOCKS.contains(&block));
    let named = provider_in(&error.to_string(), step);
    if is_of_machine(error, step) {
        return Cause::Machine;
    }
    if step.kind == StepKind::Forget || in_engines_block || error.address.as_deref().is_some_and(is_built_in) {
        return Cause::Scenario;
    }
    let provider = match (&error.address, &error.range) {
        (Some(address), _) => provider_of(address, step),
        _ if starts(&["Provider produced", "Provider returned"]) => named,
        (None, _) if UNLOADABLE.iter().any(|words| error.summary.contains(words)) => {
            return named.map_or(Cause::Unknown, Cause::Unloadable);
        }
        (None, Some(_)) => return in_configuration(error, step),
        (None, None) if starts(&ENGINE) => return Cause::Scenario,
        (None, None) => named,
    };
    match provider {
        Some(provider) if not_implemented.is_match(&error.summary) => Cause::Lacks(provider),
        Some(provider) => Cause::Provider(provider),
        None => Cause::Unknown,
    }
}

/// What an error quotes, and what the configuration holds, is the user's text.
fn is_of_machine(error: &Diagnostic, step: &StepTrace) -> bool {
    let quoted = regex!(r#""(?:[^"\\]|\\.)*""#);
    let text = error.to_string();
    let unquoted = quoted.replace_all(&text, "");
    let is_users = |words: &str| {
        let files = step.files.iter().filter(|(_, text)| text.contains(words));
        // A comment is no part of any value.
        files.into_iter().any(|(path, text)| match File::parse(Path::new(path), text.clone(), true) {
            Ok(file) if is_configuration(path) => file.strings.iter().any(|text| text.contains(words)),
            _ => true,
        })
    };
    MACHINE.iter().any(|words| unquoted.contains(words) && !is_users(words))
}

/// For the engine's complaint about a place in the configuration.
fn in_configuration<'a>(error: &Diagnostic, step: &'a StepTrace) -> Cause<'a> {
    // The engine checks a function's arguments before it calls the provider.
    let wrong_type =
        regex!(r"parameter: (?:.*: )?(?:[a-z ]+ required(?:, but have [a-z ]+)?|argument must not be null)\.$");
    let starts = |summaries: &[&str]| summaries.iter().any(|start| error.summary.starts_with(start));
    let of_block = match error.block()[..] {
        ["resource" | "data" | "ephemeral" | "provider", name, ..] => provider_of_type(name, step),
        _ => None,
    };
    let code = error.snippet.as_ref().map_or("", |snippet| &snippet.code);
    let refers_to = |provider: &&ProviderAtWork| {
        Regex::new(&format!(r"\b{}_\w+\.[\w-]+[.\[]", regex::escape(&provider.local_name)))
            .is_ok_and(|to| to.is_match(code))
    };
    let is_meta = |name: &str| {
        META_ARGUMENTS.iter().chain(&["dynamic"]).any(|meta| strsim::osa_distance(meta, name) <= meta.len() / 4)
    };
    let is_left_out = ["is null", "be null", "has no elements"].iter().any(|words| error.detail.contains(words));
    let has_function = |provider: &&ProviderAtWork| {
        error.function().is_some_and(|name| name.starts_with(&format!("provider::{}::", provider.local_name)))
    };
    match step.providers.iter().find(has_function) {
        Some(provider) if starts(&LACKS_FUNCTION) => return Cause::Lacks(provider),
        Some(provider) if starts(&FUNCTION_FAILED) && !wrong_type.is_match(&error.detail) => {
            return Cause::Provider(provider);
        }
        _ => {}
    }
    match (of_block, step.providers.iter().find(refers_to)) {
        (Some(provider), _) if starts(&LACKS_TYPE) => Cause::Lacks(provider),
        (Some(provider), _) if starts(&LACKS_NAME) && !error.name().is_some_and(is_meta) => Cause::Lacks(provider),
        (Some(provider), _) if starts(&MISFIT) => Cause::Misfit(provider),
        (_, Some(provider)) if starts(&NO_VALUE) && error.detail.contains("exported attribute") => {
            Cause::Lacks(provider)
        }
        (_, Some(provider)) if starts(&NO_VALUE) && (is_left_out || error.key_is_in_cluster) => {
            Cause::Provider(provider)
        }
        _ => Cause::Scenario,
    }
}

pub fn mentions(diagnostics: &[Diagnostic], text: &str) -> bool {
    diagnostics.iter().any(|diagnostic| holds(&diagnostic.to_string(), text))
}

/// Whether `text` holds `part`, with line wrapping undone in both.
pub fn holds(text: &str, part: &str) -> bool {
    let unwrapped = |text: &str| text.split_whitespace().join(" ");
    unwrapped(text).contains(&unwrapped(part))
}
