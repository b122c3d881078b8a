//! `edit` on a resource: JSON Patch operations whose paths lead through blocks, attributes, maps and lists.
//!
//! A block's index may be left out where there is only one block of that type. A map that is added under a new name
//! could be a block or an attribute. Only the provider's schema can tell, so it is marked for [`super::Shapes`].

use hcl_edit::{
    Decorate, Ident,
    expr::{Array, Expression, Object, ObjectKey},
    parser::parse_expr,
    structure::{Attribute, Block, Body, Structure},
};
use json_patch::PatchOperation;
use serde_json::{Map, Value};
use tfconform_base::json;

use super::{
    parse::{key_name, read},
    shape::UNSHAPED,
    write,
};

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum EditError {
    #[error("{0}")]
    Text(String),
    #[error("takes only add, replace and remove")]
    Operation,
    #[error("the path is empty; name an attribute or a block")]
    EmptyPath,
    #[error("there is no {path}; {}", alternatives(.existing))]
    Missing { path: String, existing: Vec<String> },
    #[error("{path} is {count} blocks; choose one with an index, as in {path}/0")]
    Ambiguous { path: String, count: usize },
    #[error("{0} is not written out as a map or a list, so replace it whole")]
    Computed(String),
    #[error("{0} is a block, so its value must be a map")]
    NotAMap(String),
    #[error("\"{0}\" cannot name an attribute or a block")]
    NotAName(String),
}

fn alternatives(existing: &[String]) -> String {
    match existing {
        [] => "there is nothing at that level".into(),
        [only] => format!("there is {only}"),
        several => format!("there are {}", several.join(", ")),
    }
}

#[derive(Clone, Copy)]
enum Edit<'a> {
    Add(&'a Value),
    Replace(&'a Value),
    Remove,
}

impl<'a> Edit<'a> {
    fn value(self) -> Option<&'a Value> {
        match self {
            Self::Add(value) | Self::Replace(value) => Some(value),
            Self::Remove => None,
        }
    }
}

/// A path: the part that has been followed, and the rest.
#[derive(Clone, Copy)]
struct Path<'a> {
    tokens: &'a [String],
    followed: usize,
}

impl<'a> Path<'a> {
    fn next(self) -> Option<(&'a str, Self)> {
        Some((self.tokens.get(self.followed)?, Self { followed: self.followed + 1, ..self }))
    }

    fn ends(self) -> bool {
        self.followed == self.tokens.len()
    }

    fn so_far(self) -> String {
        json_patch::jsonptr::PointerBuf::from_tokens(&self.tokens[..self.followed]).to_string()
    }

    /// The next token leads nowhere, and these would.
    fn missing(self, names: impl IntoIterator<Item = impl ToString>) -> EditError {
        let beside = |name: String| format!("{}/{}", self.so_far(), json_patch::jsonptr::Token::from(name).encoded());
        let existing: indexmap::IndexSet<String> = names.into_iter().map(|name| beside(name.to_string())).collect();
        EditError::Missing { path: beside(self.tokens[self.followed].clone()), existing: Vec::from_iter(existing) }
    }
}

/// Applies one operation to the block that has this header, such as `["resource", "helm_release", "web"]`.
/// `None` if the text has no such block.
pub fn edit(text: &str, header: [&str; 3], operation: &PatchOperation) -> Option<Result<String, EditError>> {
    let edited = read(text, |mut body| {
        let block = body.get_blocks_mut(header[0]).find(|block| block.has_exact_labels(&header[1..]))?;
        let (pointer, change) = match operation {
            PatchOperation::Add(add) => (&add.path, Edit::Add(&add.value)),
            PatchOperation::Replace(replace) => (&replace.path, Edit::Replace(&replace.value)),
            PatchOperation::Remove(remove) => (&remove.path, Edit::Remove),
            _ => return Some(Err(EditError::Operation)),
        };
        let tokens: Vec<String> = pointer.tokens().map(|token| token.decoded().into()).collect();
        Some(in_body(&mut block.body, Path { tokens: &tokens, followed: 0 }, change).map(|()| body.to_string()))
    });
    edited.unwrap_or_else(|cause| Some(Err(EditError::Text(format!("the text {cause}")))))
}

fn in_body(body: &mut Body, path: Path, change: Edit) -> Result<(), EditError> {
    let (name, rest) = path.next().ok_or(EditError::EmptyPath)?;
    open_up(body);
    if body.has_blocks(name) {
        return in_blocks(body, name, rest, change);
    }
    if let Some(mut attribute) = body.get_attribute_mut(name) {
        let is_marked = matches!(&attribute.value, Expression::FuncCall(call) if call.name.name.as_str() == UNSHAPED);
        match change.value() {
            _ if !rest.ends() => return in_expression(attribute.value_mut(), rest, change),
            Some(value) if is_marked => *attribute.value_mut() = unshaped(value)?,
            Some(value) => *attribute.value_mut() = expression(value)?,
            None => drop(body.remove_attribute(name)),
        }
        return Ok(());
    }
    let names = body.iter().map(|structure| match structure {
        Structure::Attribute(attribute) => attribute.key.as_str(),
        Structure::Block(block) => block.ident.as_str(),
    });
    let value = match (change, rest.next()) {
        (Edit::Add(value), None) => value.clone(),
        (Edit::Add(item), Some(("0" | "-", rest))) if rest.ends() => vec![item.clone()].into(),
        _ => return Err(path.missing(names)),
    };
    drop(names);
    body.push(Attribute::new(ident(name)?, unshaped(&value)?));
    Ok(())
}

/// `path` has been followed up to the blocks' type.
fn in_blocks(body: &mut Body, name: &str, path: Path, change: Edit) -> Result<(), EditError> {
    let is_named = |structure: &Structure| structure.as_block().is_some_and(|block| block.has_ident(name));
    let places: Vec<usize> = (0..body.len()).filter(|place| body.get(*place).is_some_and(is_named)).collect();
    let block = |value: &Value| new_block(name, value.as_object().ok_or_else(|| EditError::NotAMap(path.so_far()))?);
    let Some((token, after)) = path.next() else {
        body.remove_blocks(name);
        let values = change.value().map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
        for value in values.unwrap_or_default().iter().rev() {
            body.insert(places[0], block(value)?);
        }
        return Ok(());
    };
    let (index, rest) = match index(token, places.len()) {
        Some(index) => (index, after),
        None if places.len() == 1 => (0, path),
        None => return Err(EditError::Ambiguous { path: path.so_far(), count: places.len() }),
    };
    match (places.get(index), change) {
        (Some(place), _) if !rest.ends() => {
            let inner = body.get_mut(*place).and_then(Structure::as_block_mut).expect("a block");
            return in_body(&mut inner.body, rest, change);
        }
        (Some(place), Edit::Add(value)) => body.insert(*place, block(value)?),
        (None, Edit::Add(value)) if index == places.len() && rest.ends() => {
            body.insert(places[index - 1] + 1, block(value)?);
        }
        (Some(place), _) => {
            body.remove(*place);
            change.value().map(block).transpose()?.into_iter().for_each(|block| body.insert(*place, block));
        }
        (None, _) => return Err(path.missing(0..places.len())),
    }
    Ok(())
}

fn in_expression(within: &mut Expression, path: Path, change: Edit) -> Result<(), EditError> {
    let (token, rest) = path.next().expect("the path goes on");
    match within {
        Expression::FuncCall(call) if call.args.len() == 1 => {
            let is_marked = call.name.name.as_str() == UNSHAPED;
            let argument = call.args.get_mut(0).expect("one argument");
            // One block that an earlier edit added, which this path takes for a list of one.
            if is_marked && argument.is_object() && index(token, 1).is_some() {
                *argument = Array::from_iter([argument.clone()]).into();
            }
            in_expression(argument, path, change)
        }
        Expression::Object(map) => in_map(map, path, change),
        Expression::Array(list) => {
            let length = list.len();
            match (index(token, length), change) {
                (Some(index), Edit::Add(value)) if index <= length && rest.ends() => {
                    list.insert(index, expression(value)?)
                }
                (Some(index), _) if index < length => match change.value() {
                    _ if !rest.ends() => return in_expression(list.get_mut(index).expect("in range"), rest, change),
                    Some(value) => *list.get_mut(index).expect("in range") = expression(value)?,
                    None => drop(list.remove(index)),
                },
                (None, _) if length == 1 => return in_expression(list.get_mut(0).expect("one item"), path, change),
                _ => return Err(path.missing(0..length)),
            }
            list.set_trailing_comma(list.trailing_comma() && !list.is_empty());
            Ok(())
        }
        _ => Err(EditError::Computed(path.so_far())),
    }
}

fn in_map(map: &mut Object, path: Path, change: Edit) -> Result<(), EditError> {
    let (token, rest) = path.next().expect("the path goes on");
    let key = map.iter().map(|(key, _)| key).find(|key| key_name(key) == token).cloned();
    match (key, change) {
        (Some(key), _) if !rest.ends() => in_expression(map.get_mut(&key).expect("found").expr_mut(), rest, change)?,
        (Some(key), Edit::Remove) => drop(map.remove(&key)),
        (Some(key), Edit::Add(value) | Edit::Replace(value)) => {
            *map.get_mut(&key).expect("found").expr_mut() = expression(value)?;
        }
        (None, Edit::Add(value)) if rest.ends() => {
            let key = match parse_expr(&write::key(token)).map_err(|error| EditError::Text(error.to_string()))? {
                Expression::Variable(name) => ObjectKey::Ident(name),
                quoted => ObjectKey::Expression(quoted),
            };
            map.insert(key, expression(value)?);
        }
        (None, _) => return Err(path.missing(map.iter().map(|(key, _)| key_name(key)))),
    }
    // One entry a line is valid, whatever separated the entries before.
    for (mut key, value) in map.iter_mut() {
        key.decor_mut().set_prefix("\n");
        value.expr_mut().decor_mut().set_suffix("");
        value.set_terminator(hcl_edit::expr::ObjectValueTerminator::None);
    }
    map.set_trailing("\n");
    Ok(())
}

/// `-` is the place after the last item.
fn index(token: &str, length: usize) -> Option<usize> {
    if token == "-" { Some(length) } else { token.parse().ok() }
}

/// A block that was written on one line can hold only one attribute.
fn open_up(body: &mut Body) {
    if body.prefer_oneline() {
        body.set_prefer_oneline(false);
        body.decor_mut().clear();
    }
}

fn new_block(name: &str, entries: &Map<String, Value>) -> Result<Block, EditError> {
    let mut block = Block::new(ident(name)?);
    for (name, value) in entries {
        block.body.push(Attribute::new(ident(name)?, unshaped(value)?));
    }
    Ok(block)
}

fn ident(name: &str) -> Result<Ident, EditError> {
    Ident::try_new(name).map_err(|_| EditError::NotAName(name.into()))
}

fn expression(value: &Value) -> Result<Expression, EditError> {
    parse_expr(&write::expression(value)).map_err(|error| EditError::Text(error.to_string()))
}

/// Marks a value that could be a block, or a list of blocks.
fn unshaped(value: &Value) -> Result<Expression, EditError> {
    if !value.is_object() && !json::items(value).iter().any(Value::is_object) {
        return expression(value);
    }
    parse_expr(&format!("{UNSHAPED}({})", write::expression(value))).map_err(|error| EditError::Text(error.to_string()))
}

#[cfg(test)]
#[path = "edit_tests.rs"]
mod tests;
