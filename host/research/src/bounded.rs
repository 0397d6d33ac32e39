//! Reads publishers' JSON as it streams by. A field may hold anything, and little of it is kept.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, DeserializeOwned, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

/// Of one field, as JSON. A larger one is dropped.
const MAX_FIELD_BYTES: usize = 16 << 10;
/// Of versions, tags or files in one reply.
pub(crate) const MAX_ENTRIES: usize = 200_000;
const MAX_TEXT: usize = 1000;

/// A small field of any type, as text, which is far smaller than a tree.
#[derive(Debug, Default)]
pub(crate) struct AnyField(Option<Box<RawValue>>);

impl<'de> Deserialize<'de> for AnyField {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Ok(Self(Some(Box::<RawValue>::deserialize(input)?).filter(|raw| raw.get().len() <= MAX_FIELD_BYTES)))
    }
}

impl AnyField {
    pub(crate) fn value(&self) -> Value {
        self.0.as_ref().and_then(|raw| serde_json::from_str(raw.get()).ok()).unwrap_or_default()
    }

    pub(crate) fn text(&self) -> Option<String> {
        text(&self.value())
    }

    /// As a time in UTC, to the second.
    pub(crate) fn time(&self) -> Option<String> {
        Some(codegenie_base::clock::utc(self.text()?.parse().ok()?))
    }

    /// A flag that may be given as its reason.
    pub(crate) fn is_set(&self) -> bool {
        self.0.as_ref().is_some_and(|raw| !["false", "null", "\"\""].contains(&raw.get()))
    }
}

/// A string that is not blank, cut to a length.
pub(crate) fn text(value: &Value) -> Option<String> {
    let text = value.as_str().map(str::trim).filter(|text| !text.is_empty())?;
    let start = &text[..text.floor_char_boundary(MAX_TEXT)];
    // The sanitizer would not know the start of a secret.
    let whole_words = start.rsplit_once(' ').filter(|_| start.len() < text.len());
    Some(whole_words.map_or(start, |(words, _)| words).to_owned())
}

/// The entries of an object, or the items of a list with empty keys. Null has none.
#[derive(Debug)]
pub(crate) struct Entries<T>(pub(crate) Vec<(String, T)>);

impl<T> Default for Entries<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Entries<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(Collector(PhantomData))
    }
}

struct Collector<T>(PhantomData<T>);

fn collect<T, E: de::Error>(mut next: impl FnMut() -> Result<Option<(String, T)>, E>) -> Result<Entries<T>, E> {
    let entries: Vec<_> = std::iter::from_fn(|| next().transpose()).take(MAX_ENTRIES + 1).collect::<Result<_, E>>()?;
    if entries.len() > MAX_ENTRIES {
        Err(E::custom(format!("more than {MAX_ENTRIES} entries")))
    } else {
        Ok(Entries(entries))
    }
}

impl<'de, T: DeserializeOwned> Visitor<'de> for Collector<T> {
    type Value = Entries<T>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object or a list")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Entries::default())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        collect(|| {
            while let Some(key) = map.next_key::<String>()? {
                if key.len() <= MAX_TEXT {
                    return Ok(Some((key, map.next_value()?)));
                }
                map.next_value::<IgnoredAny>()?;
            }
            Ok(None)
        })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        collect(|| Ok(list.next_element()?.map(|item| (String::new(), item))))
    }
}
