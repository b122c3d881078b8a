//! Installing, replacing and removing CRDs, and waiting until every view of the server shows the change.

use std::time::Duration;

use serde_json::{Value, json};
use tfconform_base::{Context, Result, json::items};
use tfconform_format::object::{Location, ObjectRef};

use super::{Api, find};

const SERVE_LIMIT: Duration = Duration::from_secs(60);
/// Not every change of a schema shows in the published one, so this wait may run out.
const SCHEMA_LIMIT: Duration = Duration::from_secs(5);

/// Creates a CRD, or replaces it under its objects. Returns it as stored. [`await_served`] comes next.
pub async fn put(api: &Api, crd: &Value) -> Result<Value> {
    let name = ObjectRef::of(crd).name;
    let (location, refused) = (Location::crd(&name), format!("the API server refused the CRD {name}"));
    let Some(old) = api.get(&location).await? else {
        return api.create(&location, crd, "tfconform").await?.context(refused);
    };
    let published = published_schemas(api, crd).await?;
    let patch = json!([{"op": "replace", "path": "/spec", "value": crd["spec"]}]);
    let new = api.patch(&location, super::Patch::Json, &patch, "tfconform").await?.context(refused)?;
    if new["spec"]["versions"] != old["spec"]["versions"] {
        // Nothing in the CRD says that its new schema is in force. The OpenAPI document is rebuilt after that.
        let _ = Api::wait(SCHEMA_LIMIT, "", || async { Ok(published_schemas(api, crd).await? != published) }).await;
    }
    Ok(new)
}

/// Waits until just the versions that the CRD says are served.
pub async fn await_served(api: &Api, crd: &Value) -> Result<()> {
    let name = ObjectRef::of(crd).name;
    Api::wait(SERVE_LIMIT, &format!("the CRD {name} was not served"), || async {
        let live = api.get(&Location::crd(&name)).await?.unwrap_or_default();
        let established = |condition: &Value| condition["type"] == "Established" && condition["status"] == "True";
        Ok(items(&live["status"]["conditions"]).iter().any(established) && discovery_agrees(api, crd, true).await?)
    })
    .await
}

/// Deletes a CRD, and so its objects, if it is there.
pub async fn remove(api: &Api, name: &str) -> Result<()> {
    let location = Location::crd(name);
    let Some(crd) = api.get(&location).await? else { return Ok(()) };
    let _ = api.delete(&location, crd["metadata"]["uid"].as_str()).await?;
    Api::wait(SERVE_LIMIT, &format!("the CRD {name} did not go"), || async {
        Ok(api.get(&location).await?.is_none() && discovery_agrees(api, &crd, false).await?)
    })
    .await
}

/// Clients read one of two kinds of discovery, which catch up at different moments.
async fn discovery_agrees(api: &Api, crd: &Value, installed: bool) -> Result<bool> {
    let (spec, client) = (&crd["spec"], api.client());
    let (group, plural) = (spec["group"].as_str().unwrap_or_default(), spec["names"]["plural"].as_str());
    let listed = find("the list of API groups", client.list_api_groups()).await?.unwrap_or_default().groups;
    // A server before 1.27 has no aggregated discovery, and so lists nothing here.
    let aggregated = find("aggregated discovery", client.list_api_groups_aggregated()).await?.unwrap_or_default().items;
    let summary = aggregated.iter().find(|it| it.metadata.iter().any(|about| about.name.as_deref() == Some(group)));
    for version in items(&spec["versions"]) {
        let (wanted, name) = (installed && version["served"] == true, version["name"].as_str());
        let api_version = format!("{group}/{}", name.unwrap_or_default());
        let in_plain = api.resources(&api_version).await.iter().flatten().any(|it| Some(&*it.name) == plural)
            && listed.iter().flat_map(|group| &group.versions).any(|it| it.group_version == api_version);
        let versions = summary.iter().flat_map(|group| &group.versions).filter(|it| it.version.as_deref() == name);
        let in_aggregated = versions.flat_map(|it| &it.resources).any(|it| it.resource.as_deref() == plural);
        if in_plain != wanted || (!aggregated.is_empty() && in_aggregated != wanted) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The addresses of the group's OpenAPI documents, each of which holds a hash of its document.
async fn published_schemas(api: &Api, crd: &Value) -> Result<Vec<Value>> {
    let prefix = format!("apis/{}/", crd["spec"]["group"].as_str().unwrap_or_default());
    let index = api.read("/openapi/v3").await?.unwrap_or_default();
    let paths = index["paths"].as_object().into_iter().flatten();
    Ok(paths.filter(|(path, _)| path.starts_with(&prefix)).map(|(_, address)| address.clone()).collect())
}
