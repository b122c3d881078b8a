//! Parses HCL within limits, so that no text can overflow the stack.

use hcl_edit::{expr::ObjectKey, structure::Body};

use crate::yaml::MAX_DEPTH;

const MAX_BYTES: usize = 256 << 10;
/// The parser recurses once for each bracket and operator, and the size limit bounds those.
const PARSER_STACK: usize = 4 << 30;

/// Lets `look` take what it needs from the syntax tree. The error continues a sentence about the text.
pub fn read<T: Send>(text: &str, look: impl FnOnce(Body) -> T + Send) -> Result<T, String> {
    if text.len() > MAX_BYTES {
        return Err(format!("is larger than the limit of {} KiB; move large texts to `files`", MAX_BYTES >> 10));
    }
    let nesting = text.bytes().scan(0_usize, |depth, byte| {
        *depth = if b"([{".contains(&byte) { *depth + 1 } else { depth.saturating_sub(b")]}".contains(&byte).into()) };
        Some(*depth)
    });
    if nesting.max() > Some(MAX_DEPTH) {
        return Err(format!("nests deeper than the limit of {MAX_DEPTH} levels"));
    }
    let parse = || {
        hcl_edit::parser::parse_body(text)
            .map(look)
            .map_err(|error| format!("is not valid HCL on its line {}: {}", error.location().line(), error.message()))
    };
    std::thread::scope(|scope| {
        let stack = PARSER_STACK.min((text.len() << 15) + (8 << 20));
        let parser = std::thread::Builder::new().stack_size(stack).spawn_scoped(scope, parse);
        parser.map_err(|error| format!("cannot be parsed: {error}"))?.join().unwrap_or(Err("is not valid HCL".into()))
    })
}

/// The name of a map's key. It is empty if the key is computed.
pub(super) fn key_name(key: &ObjectKey) -> &str {
    match key {
        ObjectKey::Ident(name) => name.as_str(),
        ObjectKey::Expression(name) => name.as_str().unwrap_or_default(),
    }
}

/// The runs of letters, digits and underscores in a text, which need not be valid HCL.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_long_chain_of_operators_does_not_overflow_the_stack() {
        assert!(super::read(&format!("a = {}", "!".repeat(20_000)), drop).is_err());
    }
}
