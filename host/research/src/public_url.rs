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

/// Some registries take a token as a part of the path. Any part that does not read as words is taken for one.
pub(crate) fn is_token(part: &str) -> bool {
    const MIN_TOKEN: usize = 10;
    const MAX_WORD: usize = 15;
    let is_word = |word: &str| {
        let after_capital = word.strip_prefix(|first: char| first.is_ascii_uppercase()).unwrap_or(word);
        word.len() <= MAX_WORD && after_capital.bytes().all(|byte| byte.is_ascii_lowercase())
    };
    part.len() >= MIN_TOKEN && !part.trim_start_matches(['@', '+']).split(['-', '_', '.']).all(is_word)
}

/// `url` without the tokens in the path of `base`, wherever a redirect or a link has put them.
pub(crate) fn without_tokens(url: &str, base: &Url) -> String {
    let tokens = base.path().split('/').filter(|part| is_token(part));
    tokens.fold(url.to_owned(), |url, token| url.replace(token, "REDACTED"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_of_a_path_is_a_token_unless_it_reads_as_words() {
        for token in
            ["Zx81Kq0PwLm3Tt7v", "qPwLmTtvZxKq", "0f8fad5b-d9cb-469f-a165-70867728950e", "qpwlmttvzxkqabcdefgh"]
        {
            assert!(is_token(token), "{token}");
        }
        for words in ["v4", "+simple", "artifactory", "npm-virtual-remote", "_packaging", "Engineering"] {
            assert!(!is_token(words), "{words}");
        }
    }
}
