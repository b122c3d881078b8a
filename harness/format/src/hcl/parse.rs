//! Parses HCL within limits, so that no text can overflow the stack.

use hcl_edit::{expr::ObjectKey, structure::Body};

use super::syntax::nesting;
use crate::yaml::MAX_DEPTH;

/// For a text that may be edited. The time that takes grows with the square of a map's size.
const MAX_BYTES: usize = 256 << 10;
/// The parser recurses once for each bracket and operator.
const PARSER_STACK: usize = 4 << 30;

/// Lets `change` work on the syntax tree. The error continues a sentence about the text.
pub fn read<T: Send>(text: &str, change: impl FnOnce(Body) -> T + Send) -> Result<T, String> {
    within_size(text)?;
    let parse = || hcl_edit::parser::parse_body(text).map(change);
    let parsed = with_room(text, parse)?;
    parsed.map_err(|error| format!("is not valid HCL on its line {}: {}", error.location().line(), error.message()))
}

pub(super) fn within_size(text: &str) -> Result<(), String> {
    let too_large = || format!("is larger than the limit of {} KiB; move large texts to `files`", MAX_BYTES >> 10);
    if text.len() > MAX_BYTES { Err(too_large()) } else { Ok(()) }
}

/// Runs a parser on a stack that is large enough for this text.
pub(super) fn with_room<T: Send>(text: &str, parse: impl FnOnce() -> T + Send) -> Result<T, String> {
    if nesting(text) > MAX_DEPTH {
        return Err(format!("nests deeper than the limit of {MAX_DEPTH} levels"));
    }
    std::thread::scope(|scope| {
        let stack = PARSER_STACK.min((text.len() << 15) + (8 << 20));
        let parser = std::thread::Builder::new().stack_size(stack).spawn_scoped(scope, parse);
        parser.map_err(|error| format!("cannot be parsed: {error}"))?.join().map_err(|_| "is not valid HCL".into())
    })
}

/// The name of a map's key. It is empty if the key is computed.
pub(super) fn key_name(key: &ObjectKey) -> &str {
    match key {
        ObjectKey::Ident(name) => name.as_str(),
        ObjectKey::Expression(name) => name.as_str().unwrap_or_default(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_long_chain_of_operators_does_not_overflow_the_stack() {
        assert!(super::read(&format!("a = {}", "!".repeat(20_000)), drop).is_err());
    }
}
