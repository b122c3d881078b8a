//! The names that the user has given with `helm repo add`, for a module whose charts use them.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};
use tfconform_base::{Result, json, scratch};
use tfconform_format::module::without_credentials;

const LIST: &str = "HELM_REPOSITORY_CONFIG";
const CACHE: &str = "HELM_REPOSITORY_CACHE";

/// Copies each name, address and index into `home`, and no credential. Gives the variables that lead there.
pub fn share(home: &Path) -> Result<[(&'static str, PathBuf); 2]> {
    let (list, cache) = (home.join("helm-repositories.yaml"), home.join("helm-cache"));
    let of_user = |variable, helm_home, base: Option<PathBuf>, name| {
        let folder = env::var_os(helm_home).map(PathBuf::from).or(base.map(|base| base.join("helm")));
        env::var_os(variable).map(PathBuf::from).or(folder.map(|folder| folder.join(name))).unwrap_or_default()
    };
    if !list.exists() {
        let text = fs::read(of_user(LIST, "HELM_CONFIG_HOME", dirs::preference_dir(), "repositories.yaml"));
        let known: Value = text.ok().and_then(|text| serde_yaml::from_slice(&text).ok()).unwrap_or_default();
        let (indexes, mut shared) = (of_user(CACHE, "HELM_CACHE_HOME", dirs::cache_dir(), "repository"), Vec::new());
        for entry in json::items(&known["repositories"]) {
            let (Some(name), Some(url)) = (entry["name"].as_str(), entry["url"].as_str()) else { continue };
            let index = format!("{name}-index.yaml");
            if let Some(text) =
                fs::read(indexes.join(&index)).ok().filter(|_| !name.contains('/') && without_credentials(url) == url)
            {
                scratch::write(&cache.join(index), text)?;
                shared.push(json!({"name": name, "url": url}));
            }
        }
        scratch::write(&list, json!({"repositories": shared}).to_string())?;
    }
    Ok([(LIST, list), (CACHE, cache)])
}
