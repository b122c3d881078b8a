//! Credentials inside a URL: a user and a password before the host, or a token in the query.

use regex::{Captures, regex};

/// Around an expression, these give the same URL without credentials. Only the engine knows a computed URL. GitHub
/// needs `?raw=true` to serve a file.
pub const BEFORE: &str = "[for url in [";
pub const AFTER: &str = r#"] : url == null ? null : replace(url, "/^(\\s*[\\w+.-]+://)(?:[^/]*@)?([^?]*(?:[?]raw=true$)?).*/", "$1$2")][0]"#;

/// The parameters that say what to fetch.
const HARMLESS: [&str; 4] = ["ref", "depth", "archive", "raw"];

/// A message with the credentials of each URL in it hidden.
pub fn without_credentials(text: &str) -> String {
    let query = regex!(r#"([?&]([\w.-]+)=)[^\s"'&]+"#);
    let user = regex!(r#"://(?:[^\s"/]*|[^\s"/:]*:[^\s"]*)@"#);
    let value = |found: &Captures| match HARMLESS.contains(&&found[2]) {
        true => found[0].to_owned(),
        false => format!("{}<secret>", &found[1]),
    };
    query.replace_all(&user.replace_all(text, "://<secret>@"), value).into_owned()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("from 'https://a:b/c@d/e?ref=v1&sshkey=f': no", "from 'https://<secret>@d/e?ref=v1&sshkey=<secret>': no")]
    #[case("git::https://token@d/e.git", "git::https://<secret>@d/e.git")]
    #[case("oci://d/e@sha256:f", "oci://d/e@sha256:f")]
    fn only_the_credentials_are_hidden(#[case] text: &str, #[case] expected: &str) {
        assert_eq!(super::without_credentials(text), expected);
    }
}
