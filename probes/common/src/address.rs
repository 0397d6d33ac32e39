//! Takes the credentials out of an address before a probe quotes part of it.

/// An address without its `user:password@`, its query and its fragment.
pub fn without_secrets(address: &str) -> String {
    let (scheme, rest) = address.split_at(address.find("://").map_or(0, |at| at + 3));
    let rest = after_user(rest);
    // In `${TAG#v}`, a `#` starts no fragment.
    let mut in_variable = false;
    let end = rest.find(|character| {
        in_variable = character == '{' || (in_variable && character != '}');
        !in_variable && matches!(character, '?' | '#')
    });
    format!("{scheme}{}", &rest[..end.unwrap_or(rest.len())])
}

/// `rest` is what follows a scheme.
pub(crate) fn after_user(rest: &str) -> &str {
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    // A password may hold one of those. Only a port can follow a host's `:`.
    let is_port = |text: &str| {
        text.ends_with([']', '}']) || text.starts_with('$') || text.bytes().all(|byte| byte.is_ascii_digit())
    };
    let is_in_password = authority.rsplit_once(':').is_some_and(|(_, end)| !is_port(end));
    let end = authority.rfind('@').or_else(|| rest.find('@').filter(|_| is_in_password));
    &rest[end.map_or(0, |at| at + 1)..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_goes_whatever_it_holds_and_a_port_stays() {
        for password in ["ab", "a/b", "a#b", "a?b", "a@b"] {
            assert_eq!(
                without_secrets(&format!("https://me:{password}@a.example.test/x?k=1")),
                "https://a.example.test/x"
            );
        }
        for whole in ["https://a.example.test:8443/@b/c", "https://a.example.test:$PORT/@b", "https://[::1]/@b"] {
            assert_eq!(without_secrets(whole), whole);
        }
    }
}
