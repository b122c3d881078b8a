//! Installing, replacing and removing CRDs, and waiting until every view of the server shows the change.

use std::time::Duration;

use serde_json::{Value, json};
use tfconform_base::{
    error::{Context, Result},
    json::items,
};
use tfconform_format::object::{Location, ObjectRef};

use super::Api;

const SERVE_LIMIT: Duration = Duration::from_secs(60);
/// Not every change of a schema shows in the published one, so this wait may run out.
const SCHEMA_LIMIT: Duration = Duration::from_secs(5);
const AGGREGATED: &str = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,\
                          application/json;g=apidiscovery.k8s.io;v=v2beta1;as=APIGroupDiscoveryList,application/json";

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
    let spec = &crd["spec"];
    let group = spec["group"].as_str().unwrap_or_default();
    let named = |list: &Value, key: &str, name: &Value| {
        items(list).iter().find(|item| item[key] == *name).cloned().unwrap_or_default()
    };
    let listed = named(&api.read("/apis").await?.unwrap_or_default()["groups"], "name", &spec["group"]);
    let aggregated = api.read_as("/apis", AGGREGATED).await?.unwrap_or_default();
    let summary =
        items(&aggregated["items"]).iter().find(|item| item["metadata"]["name"] == group).cloned().unwrap_or_default();
    for version in items(&spec["versions"]) {
        let wanted = installed && version["served"] == true;
        let path = format!("/apis/{group}/{}", version["name"].as_str().unwrap_or_default());
        let resources = api.read(&path).await.ok().flatten().unwrap_or_default();
        let in_plain = !named(&resources["resources"], "name", &spec["names"]["plural"]).is_null()
            && !named(&listed["versions"], "version", &version["name"]).is_null();
        let resources = named(&summary["versions"], "version", &version["name"]);
        let in_aggregated = !named(&resources["resources"], "resource", &spec["names"]["plural"]).is_null();
        if in_plain != wanted || (aggregated["items"].is_array() && in_aggregated != wanted) {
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
