//! The same for the settings of Maven and NuGet, which are XML.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use roxmltree::{Document, Node};
use serde::Deserialize;

use crate::fields::Patterns;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct File {
    pub(super) from: Vec<String>,
    pub(super) to: String,
    root: String,
    keys: Patterns,
    /// The elements that describe a proxy, as Maven's do.
    proxy: Option<String>,
    /// Added for the install.
    pub(super) online: String,
    /// Added for the other commands.
    pub(super) offline: String,
}

/// What is taken from the user's file.
#[derive(Default)]
pub(super) struct Narrowed {
    /// The root's content.
    pub(super) kept: String,
    pub(super) proxy: Option<String>,
    pub(super) no_proxy: Option<String>,
}

impl File {
    pub(super) fn narrow(&self, text: &str) -> Result<Narrowed, roxmltree::Error> {
        let document = Document::parse(text)?;
        let root = document.root_element();
        let (list, item) = self.proxy.as_deref().and_then(|path| path.split_once('/')).unwrap_or_default();
        let mut proxies = named(root, list).flat_map(|list| named(list, item));
        let proxy = proxies.find(|proxy| text_of(*proxy, "active") != Some("false"));
        Ok(Narrowed {
            kept: self.kept(root, ""),
            proxy: proxy.and_then(address),
            no_proxy: proxy.and_then(|proxy| text_of(proxy, "nonProxyHosts")).map(str::to_owned),
        })
    }

    /// A whole file.
    pub(super) fn with(&self, content: &str) -> String {
        format!("<{0}>{content}</{0}>\n", self.root)
    }

    fn kept(&self, parent: Node<'_, '_>, above: &str) -> String {
        let one = |element: Node<'_, '_>| {
            let name = element.tag_name().name();
            if self.keys.is_match(&format!("{above}{name}")) {
                return without_comments(element);
            }
            let inside = self.kept(element, &format!("{above}{name}/"));
            if inside.is_empty() { inside } else { format!("<{name}>{inside}</{name}>") }
        };
        parent.children().filter(Node::is_element).map(one).collect()
    }
}

fn without_comments(element: Node<'_, '_>) -> String {
    let source = element.document().input_text();
    let mut text = String::new();
    let mut start = element.range().start;
    for comment in element.descendants().filter(Node::is_comment) {
        text += &source[start..comment.range().start];
        start = comment.range().end;
    }
    text + &source[start..element.range().end]
}

fn named<'a>(parent: Node<'a, 'a>, name: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    parent.children().filter(move |child| child.is_element() && child.tag_name().name() == name)
}

fn text_of<'a>(parent: Node<'a, 'a>, name: &'a str) -> Option<&'a str> {
    named(parent, name).next()?.text().map(str::trim)
}

fn address(proxy: Node<'_, '_>) -> Option<String> {
    let encoded = |name| utf8_percent_encode(text_of(proxy, name).unwrap_or_default(), NON_ALPHANUMERIC);
    let port = text_of(proxy, "port").unwrap_or("8080");
    Some(format!("http://{}:{}@{}:{port}", encoded("username"), encoded("password"), text_of(proxy, "host")?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mavens_mirrors_stay_and_its_servers_go() {
        let file: File = crate::fields::table("{keys: [mirrors], proxy: proxies/proxy}");
        let text = "<settings xmlns='a'><servers><server><password>sesame</password></server></servers>\
                    <mirrors><!-- sesame --><mirror><url>ours</url></mirror></mirrors><proxies>\
                    <proxy><active>false</active><host>a</host></proxy><proxy><host>b</host><port>1</port></proxy></proxies></settings>";
        let narrowed = file.narrow(text).unwrap();
        assert_eq!(narrowed.kept, "<mirrors><mirror><url>ours</url></mirror></mirrors>");
        assert_eq!(narrowed.proxy.unwrap(), "http://:@b:1");
    }
}
