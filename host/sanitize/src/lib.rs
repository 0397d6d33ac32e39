//! Takes secrets and this machine's paths out of whatever is stored, shown or sent, and nothing else.

mod json;
mod sanitizer;
mod shapes;
mod source;
#[cfg(test)]
mod tests;

pub use sanitizer::{Sanitizer, without};
pub use shapes::{Secret, Shapes};
