//! The ConfigMaps and Secrets without which a kubelet does not start a pod.

use k8s_openapi::api::core::v1::{ConfigMap, KeyToPath, Pod, PodSpec, Secret};

use super::{pod_status::CREATING, reconcile::Shared};

const BAD_ENVIRONMENT: &str = "CreateContainerConfigError";
/// Every pod mounts this, and a controller puts it into each namespace.
const ROOT_CA: &str = "kube-root-ca.crt";

struct Input<'a> {
    is_secret: bool,
    name: &'a str,
    keys: Vec<&'a String>,
    is_optional: Option<bool>,
}

/// The reason and the message with which the pod waits, if it lacks an input.
pub async fn first_missing(pod: &Pod, spec: &PodSpec, node: &Shared) -> kube::Result<Option<(&'static str, String)>> {
    let inputs = [(CREATING, mounted(spec)), (BAD_ENVIRONMENT, in_environment(spec))];
    for (reason, inputs) in inputs {
        for input in inputs {
            if input.is_optional != Some(true)
                && input.name != ROOT_CA
                && let Some(message) = input.lack(pod, node).await?
            {
                return Ok(Some((reason, message)));
            }
        }
    }
    Ok(None)
}

impl Input<'_> {
    async fn lack(&self, pod: &Pod, node: &Shared) -> kube::Result<Option<String>> {
        let (kind, name) = (if self.is_secret { "secret" } else { "configmap" }, self.name);
        let present: Option<Vec<String>> = if name.is_empty() {
            None
        } else if self.is_secret {
            node.beside::<Secret>(pod).get_opt(name).await?.map(|it| it.data.unwrap_or_default().into_keys().collect())
        } else {
            let keys = |it: ConfigMap| {
                it.data.unwrap_or_default().into_keys().chain(it.binary_data.unwrap_or_default().into_keys()).collect()
            };
            node.beside::<ConfigMap>(pod).get_opt(name).await?.map(keys)
        };
        let Some(present) = present else { return Ok(Some(format!("{kind} \"{name}\" not found"))) };
        let absent = self.keys.iter().find(|key| !present.contains(key));
        Ok(absent.map(|key| format!("couldn't find key {key} in {kind} \"{name}\"")))
    }
}

/// A kubelet leaves out a volume that no container mounts.
fn mounted<'a>(spec: &'a PodSpec) -> Vec<Input<'a>> {
    let input = |is_secret, name: &'a str, items: &'a Option<Vec<KeyToPath>>, is_optional| Input {
        is_secret,
        name,
        keys: items.iter().flatten().map(|item| &item.key).collect(),
        is_optional,
    };
    let containers = spec.init_containers.iter().flatten().chain(&spec.containers);
    let mounts = Vec::from_iter(containers.flat_map(|it| it.volume_mounts.iter().flatten()).map(|mount| &mount.name));
    let mut inputs = Vec::new();
    for volume in spec.volumes.iter().flatten().filter(|volume| mounts.contains(&&volume.name)) {
        inputs.extend(volume.config_map.iter().map(|it| input(false, &it.name, &it.items, it.optional)));
        let secrets = volume.secret.iter().map(|it| (it.secret_name.as_deref().unwrap_or_default(), it));
        inputs.extend(secrets.map(|(name, it)| input(true, name, &it.items, it.optional)));
        for source in volume.projected.iter().flat_map(|projected| projected.sources.iter().flatten()) {
            inputs.extend(source.config_map.iter().map(|it| input(false, &it.name, &it.items, it.optional)));
            inputs.extend(source.secret.iter().map(|it| input(true, &it.name, &it.items, it.optional)));
        }
    }
    inputs
}

fn in_environment<'a>(spec: &'a PodSpec) -> Vec<Input<'a>> {
    let input = |is_secret, name: &'a str, key: Option<_>, is_optional| Input {
        is_secret,
        name,
        keys: Vec::from_iter(key),
        is_optional,
    };
    let mut inputs = Vec::new();
    for container in spec.init_containers.iter().flatten().chain(&spec.containers) {
        for source in container.env_from.iter().flatten() {
            inputs.extend(source.config_map_ref.iter().map(|it| input(false, &it.name, None, it.optional)));
            inputs.extend(source.secret_ref.iter().map(|it| input(true, &it.name, None, it.optional)));
        }
        for source in container.env.iter().flatten().filter_map(|variable| variable.value_from.as_ref()) {
            inputs
                .extend(source.config_map_key_ref.iter().map(|it| input(false, &it.name, Some(&it.key), it.optional)));
            inputs.extend(source.secret_key_ref.iter().map(|it| input(true, &it.name, Some(&it.key), it.optional)));
        }
    }
    inputs
}
