//! Numbers, as a person reads them.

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
