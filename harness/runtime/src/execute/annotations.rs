//! Two facts about an engine's error that the judge needs, and that are not in the error itself.

use indexmap::IndexMap;
use serde_json::Value;
use tfconform_base::{Result, json};
use tfconform_format::hcl::Outline;
use tfconform_judge::engine::Diagnostic;

use super::context::Context;

/// Sets `inner_block` and `key_is_in_cluster`.
pub async fn annotate(
    errors: &mut [Diagnostic],
    files: &IndexMap<String, String>,
    context: &Context<'_>,
) -> Result<()> {
    let mut outlines = IndexMap::new();
    let mut read_objects = None;
    for error in errors {
        let Some((range, text)) = error.range.as_ref().and_then(|range| Some((range, files.get(&range.filename)?)))
        else {
            continue;
        };
        let line_end =
            || text.split_inclusive('\n').take(range.start.line).map(str::len).sum::<usize>().saturating_sub(2);
        let byte = if range.start.byte > 0 { range.start.byte } else { line_end() };
        let outline = outlines.entry(range.filename.clone()).or_insert_with(|| Outline::of_file(&range.filename, text));
        error.inner_block = outline.inner_block_at(byte).map(str::to_owned);

        if let Some((parent, key)) = missing_key(error) {
            if read_objects.is_none() {
                read_objects = Some(objects_read(context).await?);
            }
            error.key_is_in_cluster = read_objects.iter().flatten().any(|object| has(object, &parent, &key));
        }
    }
    Ok(())
}

async fn objects_read(context: &Context<'_>) -> Result<Vec<Value>> {
    let (locations, mut objects) = (context.recorder.log().borrow().read.clone(), Vec::new());
    for location in locations.iter().filter(|location| !location.is_crd()) {
        objects.extend(context.api().get(location).await?);
    }
    Ok(objects)
}

/// The key that an expression could not find, and the name that stands before it.
fn missing_key(error: &Diagnostic) -> Option<(String, String)> {
    let snippet =
        error.snippet.as_ref().filter(|_| error.address.is_none() && !error.detail.starts_with("Can't access"))?;
    let before = snippet.code.get(..snippet.highlight_start_offset)?;
    let parent = before.rsplit(['.', '[', ']', '"']).find(|name| name.starts_with(char::is_alphabetic))?;
    Some((parent.to_owned(), error.name()?.to_owned()))
}

/// A `parent` that the object has nowhere is the attribute that holds the whole object.
fn has(object: &Value, parent: &str, key: &str) -> bool {
    let mut parents = json::descendants(object).filter_map(|part| part.get(parent)).peekable();
    if parents.peek().is_none() {
        return object.get(key).is_some();
    }
    parents.flat_map(|value| std::iter::once(value).chain(json::items(value))).any(|value| value.get(key).is_some())
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use serde_json::json;

    #[rstest]
    #[case("data", "level", true)]
    #[case("data", "levle", false)]
    #[case("object", "data", true)]
    #[case("metadata", "data", false)]
    #[case("ports", "port", true)]
    fn a_key_counts_only_under_its_own_parent(#[case] parent: &str, #[case] key: &str, #[case] is_there: bool) {
        let object = json!({"metadata": {"name": "a"}, "data": {"level": "1"}, "spec": {"ports": [{"port": 80}]}});
        assert_eq!(super::has(&object, parent, key), is_there);
    }
}
