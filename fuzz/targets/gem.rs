//! Gemfile.lock, and the Gemfile and gemspec beside it.

#![no_main]

use codegenie_probe_common::testing::repo;
use codegenie_probe_gem_manifest::GemManifest;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The other two are read only where a lockfile stands for them.
    let locked = repo(&[("Gemfile.lock", include_str!("../seeds/gemfile_lock"))]);
    for path in ["Gemfile.lock", "Gemfile", "boat.gemspec"] {
        locked.clone().file(path, bytes).gather::<GemManifest>();
    }
});
