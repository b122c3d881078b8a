//! The objects that the user's real cluster already has: a scenario's `objects`.

use serde_json::Value;
use tfconform_base::Result;
use tfconform_format::{
    object::{Location, ObjectRef},
    scenario::Crd,
};

use super::context::{Context, not_served};

/// What only makes sense in the cluster that an object comes from.
const OF_ITS_CLUSTER: [(&str, &str); 5] = [
    ("/metadata", "ownerReferences"),
    ("/metadata", "finalizers"),
    ("/spec", "clusterIP"),
    ("/spec", "clusterIPs"),
    ("/spec", "nodeName"),
];

/// What to do about an object whose namespace or kind is not there.
#[derive(Clone, Copy, PartialEq)]
pub enum Namespaces {
    /// The folder may yet create it.
    Wait,
    Make,
}

/// Creates those that do not exist yet, and says whether there were any.
pub async fn create(context: &Context<'_>, namespaces: Namespaces) -> Result<bool> {
    let (lease, mut has_made) = (context.job.lease, false);
    let mut objects: Vec<&Value> = context.job.program.present.iter().collect();
    objects.sort_by_key(|object| !["Namespace", Crd::KIND].contains(&object["kind"].as_str().unwrap_or_default()));
    for object in objects {
        let name = ObjectRef::of(object);
        let location = match context.api().locate(&name, "default").await? {
            Some(location) => location,
            None if namespaces == Namespaces::Wait => continue,
            None => return Err(tfconform_base::Error::Usage(not_served(&name.api_version, &name.kind))),
        };
        if let Some(namespace) = &location.namespace
            && context.api().get(&Location::namespace(namespace)).await?.is_none()
        {
            match namespaces {
                Namespaces::Wait => continue,
                Namespaces::Make => lease.owner.make_namespace(namespace).await?,
            }
        }
        if context.api().get(&location).await?.is_some() {
            continue;
        }
        let mut object = object.clone();
        for (parent, key) in OF_ITS_CLUSTER {
            let map = object.pointer_mut(parent).and_then(Value::as_object_mut);
            map.filter(|map| map.get(key).is_some_and(|value| value != "None")).map(|map| map.shift_remove(key));
        }
        match location.is_crd() {
            true => lease.install(&[&Crd::new(object)]).await?,
            false => {
                let what = format!("cannot create {location} of `objects`");
                lease.owner.create(&location, object, "tfconform", what).await?;
            }
        }
        has_made = true;
    }
    Ok(has_made)
}
