//! NuGet's lockfile, project files and packages.config.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    codegenie_fuzz::gather::<codegenie_probe_nuget_manifest::NugetManifest>(
        &["packages.lock.json", "App.csproj", "packages.config"],
        bytes,
    );
});
