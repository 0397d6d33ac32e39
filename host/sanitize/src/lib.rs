//! Takes secrets and this machine's paths out of whatever is stored, shown or sent, and nothing else.

mod json;
mod keywords;
mod matches;
mod sanitizer;
mod shape;
mod shapes;
mod source;
#[cfg(test)]
mod tests;
mod words;

pub use sanitizer::{Sanitizer, without};
pub use shapes::{Secret, Shapes};
