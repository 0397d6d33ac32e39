//! Takes out of an address whatever could be a credential, before it is stored or shown.

use url::Url;

const SECRET_PARAMETERS: [&str; 7] = ["sig", "token", "key", "auth", "secret", "credential", "password"];

pub(crate) fn without_secrets(mut url: Url) -> Url {
    let _ = (url.set_username(""), url.set_password(None));
    if url.query_pairs().any(|(name, _)| SECRET_PARAMETERS.iter().any(|word| name.to_lowercase().contains(word))) {
        url.set_query(None);
    }
    url
}
