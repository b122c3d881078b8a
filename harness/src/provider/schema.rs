//! Cuts a provider's schema to some resource types, on the wire, leaving every other byte as it was.

use std::collections::HashSet;

use prost::encoding::{DecodeContext, decode_key, decode_varint, skip_field};

/// The fields of `GetProviderSchema.Response` that map a type's name to its schema: resources, data sources,
/// ephemeral resources and list resources. Protocols 5 and 6 agree on them.
const BY_TYPE: [u32; 4] = [2, 3, 8, 9];

/// `framed` is one gRPC message. `None` if it is compressed, or is not what the protocol says.
pub fn cut(framed: &[u8], types: &HashSet<String>) -> Option<Vec<u8>> {
    let ([0, ..], mut rest) = framed.split_first_chunk::<5>()? else { return None };
    let mut kept = Vec::new();
    while !rest.is_empty() {
        let field = rest;
        let (number, wire_type) = decode_key(&mut rest).ok()?;
        let value = rest;
        skip_field(wire_type, number, &mut rest, DecodeContext::default()).ok()?;
        if !BY_TYPE.contains(&number) || types.contains(entry_key(value)?) {
            kept.extend_from_slice(&field[..field.len() - rest.len()]);
        }
    }
    Some([&[0][..], &u32::try_from(kept.len()).ok()?.to_be_bytes(), &kept].concat())
}

fn entry_key(mut entry: &[u8]) -> Option<&str> {
    decode_varint(&mut entry).ok()?;
    let (1, _) = decode_key(&mut entry).ok()? else { return None };
    let length = usize::try_from(decode_varint(&mut entry).ok()?).ok()?;
    std::str::from_utf8(entry.get(..length)?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_unused_types_are_cut() {
        let (provider, used, unused) = (b"\x0a\x01p", b"\x12\x03\x0a\x01a", b"\x1a\x03\x0a\x01b");
        let whole = [&[0, 0, 0, 0, 13][..], provider, unused, used].concat();
        assert_eq!(cut(&whole, &["a".into()].into()).unwrap(), [&[0, 0, 0, 0, 8][..], provider, used].concat());
        assert_eq!(cut(&whole[..16], &HashSet::new()), None);
    }
}
