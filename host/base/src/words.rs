//! Numbers and lists, as a person reads them.

/// `1,234`.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 file` or `1,234 files`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// `12.3 M`, to be followed by a unit.
pub fn scaled(number: u64) -> String {
    let scales = [(1e9, "G"), (1e6, "M"), (1e3, "k")];
    let scale = scales.into_iter().find(|&(size, _)| number as f64 >= size);
    scale.map_or_else(|| format!("{number} "), |(size, prefix)| format!("{:.1} {prefix}", number as f64 / size))
}

/// The first `limit` of `items`, and `and 3 more` if there are others.
pub fn cut<T>(items: &[T], limit: usize) -> (&[T], Option<String>) {
    let (shown, hidden) = items.split_at(limit.min(items.len()));
    (shown, (!hidden.is_empty()).then(|| format!("and {} more", grouped(hidden.len() as u64))))
}

/// `a, b, and 3 more`.
pub fn listed(items: &[impl AsRef<str>], limit: usize) -> String {
    let (shown, more) = cut(items, limit);
    let words: Vec<&str> = shown.iter().map(AsRef::as_ref).chain(more.as_deref()).collect();
    words.join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_counts_what_it_leaves_out() {
        assert_eq!(listed(&["a", "b"], 2), "a, b");
        assert_eq!(listed(&["a", "b", "c"], 2), "a, b, and 1 more");
        assert_eq!(listed(&["a"; 1235], 1), "a, and 1,234 more");
    }
}
