//! A provider's schema as it is on the wire, and how to cut it to some resource types, leaving every other byte.

use std::collections::HashSet;

use prost::encoding::{DecodeContext, decode_key, decode_varint, skip_field};

/// The fields of `GetProviderSchema.Response` that map a type's name to its schema: resources, data sources,
/// ephemeral resources and list resources. Protocols 5 and 6 agree on them.
const BY_TYPE: [u32; 4] = [2, 3, 8, 9];

/// A provider's answer to the call for its schema.
#[derive(Clone)]
pub struct Schema {
    pub(super) method: &'static str,
    /// One gRPC message.
    pub(super) framed: bytes::Bytes,
}

impl Schema {
    pub(super) fn method(protocol: u32) -> Option<&'static str> {
        match protocol {
            5 => Some("/tfplugin5.Provider/GetSchema"),
            6 => Some("/tfplugin6.Provider/GetProviderSchema"),
            _ => None,
        }
    }

    /// `None` if the message is compressed, or is not what the protocol says.
    pub(super) fn cut(&self, types: &HashSet<String>) -> Option<Vec<u8>> {
        let ([0, ..], mut rest) = self.framed.split_first_chunk::<5>()? else { return None };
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
        let cut = |bytes: &[u8], types| Schema { method: "", framed: bytes.to_vec().into() }.cut(&types);
        assert_eq!(cut(&whole, ["a".into()].into()).unwrap(), [&[0, 0, 0, 0, 8][..], provider, used].concat());
        assert_eq!(cut(&whole[..16], HashSet::new()), None);
    }
}
