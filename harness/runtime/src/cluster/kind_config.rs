//! The configuration that kind gets: the user's, if any, with an image on every node.

use serde_json::{Value, json};
use tfconform_base::{Error, Result, version::Range};
use tfconform_format::yaml;

use super::{Options, images};

/// A single node needs no leader election. On a busy machine, a leader that renews its lease late would exit.
const NO_ELECTIONS: &str = r#"kind: ClusterConfiguration
controllerManager: {extraArgs: {leader-elect: "false"}}
scheduler: {extraArgs: {leader-elect: "false"}}
"#;

pub struct KindConfig(Value);

impl KindConfig {
    pub fn read(options: &Options) -> Result<Self> {
        let Some(path) = &options.kind_config else {
            let config = json!({"apiVersion": "kind.x-k8s.io/v1alpha4", "kind": "Cluster", "kubeadmConfigPatches": [NO_ELECTIONS]});
            return Ok(Self(config));
        };
        let config = yaml::value(path)?;
        let nodes = &config["nodes"];
        if config["kind"] == "Cluster"
            && (nodes.is_null() || nodes.as_array().is_some_and(|nodes| nodes.iter().all(Value::is_object)))
        {
            return Ok(Self(config));
        }
        Err(Error::Usage(format!(
            "{} is not a kind configuration; it needs `kind: Cluster`, and any `nodes` as a list of maps",
            path.display()
        )))
    }

    /// Gives each node its image, and returns them. The first that is named wins: the flag's, the node's own, the
    /// environment's, the official one. kind's own flag could not leave a node its own image.
    pub fn choose_images(
        &mut self,
        flag: Option<&str>,
        environment: Option<&str>,
        wanted: &Range,
    ) -> Result<Vec<String>> {
        let nodes = &mut self.0["nodes"];
        if nodes.as_array().is_none_or(Vec::is_empty) {
            *nodes = json!([{"role": "control-plane"}]);
        }
        let mut chosen = Vec::new();
        for node in nodes.as_array_mut().into_iter().flatten() {
            let image = match flag.or(node["image"].as_str()).or(environment) {
                Some(template) => images::expand(template, wanted)?,
                None => images::official_node(wanted)?,
            };
            node["image"] = json!(image);
            chosen.push(image);
        }
        chosen.dedup();
        Ok(chosen)
    }

    pub fn text(&self) -> String {
        format!("{:#}", self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flag_wins_over_a_node_and_a_node_over_the_rest() {
        let choose = |flag, environment| {
            let mut config = KindConfig(json!({"nodes": [{"image": "own"}, {"role": "worker"}]}));
            config.choose_images(flag, environment, &"1.33".parse().unwrap()).unwrap()
        };
        assert_eq!(choose(Some("flag:{minor}"), Some("environment")), ["flag:1.33"]);
        assert_eq!(choose(None, Some("environment")), ["own", "environment"]);
        assert!(choose(None, None)[1].contains("kindest/node:v1.33.7@sha256:"));
    }
}
