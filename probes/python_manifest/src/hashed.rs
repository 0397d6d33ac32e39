//! A requirements file that no tool generated, and that has hashes. pip checks them, so its pins are packages; but
//! it is no lockfile, since nothing says that it lists all that is installed.

use crate::generated::Pin;
use crate::requirement_line::{Line, LogicalLine};

pub(crate) struct Hashed {
    /// With a hash on one line, pip wants one on each. So a pin that has none is here too, for the loss to show.
    pub(crate) pins: Vec<Pin>,
    /// Where all its packages come from, if it says so.
    pub(crate) index: Option<String>,
}

impl Hashed {
    /// None if it has no hash.
    pub(crate) fn read(lines: &[LogicalLine<'_>]) -> Option<Self> {
        let mut written = Vec::new();
        let mut index = None;
        let mut has_extra_index = false;
        for line in lines {
            match Line::of(&line.content) {
                Line::Requirement(one) => written.push((one.hashes(), one, line.number)),
                Line::Index(address) => index = Some(address.to_owned()),
                Line::ExtraIndex => has_extra_index = true,
                _ => {}
            }
        }
        written.iter().find(|(hashes, ..)| !hashes.is_empty())?;
        let pins = written.into_iter().filter_map(|(hashes, one, line)| {
            let requirement = one.parse()?;
            let is_fixed = requirement.pin().is_some() || (requirement.address().is_some() && !hashes.is_empty());
            is_fixed.then_some(Pin { requirement, line, hashes, via: Vec::new() })
        });
        Some(Self { pins: pins.collect(), index: index.filter(|_| !has_extra_index) })
    }
}
