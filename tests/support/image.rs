//! Assembles container images, and has the real syft describe them.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::Scratch;

/// Paths and their content.
pub type Layer = Vec<(String, String)>;

pub fn file(path: &str, content: impl ToString) -> (String, String) {
    (path.to_owned(), content.to_string())
}

pub fn node_package(folder: &str, name: &str, version: &str) -> (String, String) {
    file(&format!("{folder}/{name}/package.json"), json!({"name": name, "version": version}))
}

pub fn python_package(folder: &str, name: &str, version: &str) -> (String, String) {
    let metadata = format!("Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n");
    file(&format!("{folder}/{name}-{version}.dist-info/METADATA"), metadata)
}

pub fn apk_entry(name: &str, version: &str, source: &str) -> String {
    format!("P:{name}\nV:{version}\nA:x86_64\no:{source}\n\n")
}

pub fn dpkg_entry(name: &str, version: &str, source: &str) -> String {
    format!(
        "Package: {name}\nStatus: install ok installed\nArchitecture: amd64\nSource: {source}\nVersion: {version}\n\n"
    )
}

fn tar<T: AsRef<[u8]>>(files: &[(String, T)]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (path, content) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.as_ref().len() as u64);
        header.set_mode(0o755);
        archive.append_data(&mut header, path, content.as_ref()).unwrap();
    }
    archive.into_inner().unwrap()
}

fn hex(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn diff_id(layer: &Layer) -> String {
    format!("sha256:{}", hex(&tar(layer)))
}

impl Scratch {
    /// Writes `../<name>.tar` as `docker save` would: an OCI layout with Docker's manifest too. Gives its digest.
    pub fn image(&self, name: &str, layers: &[Layer]) -> String {
        let mut files: Vec<(String, Vec<u8>)> = Vec::new();
        let mut blob = |kind: &str, bytes: Vec<u8>| {
            let described = json!({
                "mediaType": format!("application/vnd.oci.image.{kind}"),
                "digest": format!("sha256:{}", hex(&bytes)),
                "size": bytes.len(),
            });
            files.push((format!("blobs/sha256/{}", hex(&bytes)), bytes));
            described
        };
        let blobs: Vec<Value> = layers.iter().map(|layer| blob("layer.v1.tar", tar(layer))).collect();
        let rootfs = json!({"type": "layers", "diff_ids": layers.iter().map(diff_id).collect::<Value>()});
        let history = vec![json!({"created_by": "RUN"}); layers.len()];
        let config =
            json!({"architecture": "amd64", "os": "linux", "config": {}, "history": history, "rootfs": rootfs});
        let config = blob("config.v1+json", config.to_string().into());
        let manifest = json!({"schemaVersion": 2, "config": config, "layers": blobs});
        let manifest = blob("manifest.v1+json", manifest.to_string().into());

        let path = |blob: &Value| blob["digest"].as_str().unwrap().replace("sha256:", "blobs/sha256/");
        let docker = json!([{"Config": path(&config), "RepoTags": ["shop:1"], "Layers": blobs.iter().map(path).collect::<Value>()}]);
        let index = json!({"schemaVersion": 2, "manifests": [manifest]});
        for (name, content) in
            [("index.json", index), ("manifest.json", docker), ("oci-layout", json!({"imageLayoutVersion": "1.0.0"}))]
        {
            files.push((name.to_owned(), content.to_string().into()));
        }
        files.iter().for_each(|(path, content)| _ = self.write(format!("../{name}/{path}"), content));
        self.write(format!("../{name}.tar"), tar(&files));
        manifest["digest"].as_str().unwrap().to_owned()
    }

    /// Writes `../<image>-<scope>.json`.
    pub fn syft(&self, image: &str, scope: &str) {
        self.tool(&format!("syft -q oci-dir:../{image} --scope {scope} -o syft-json=../{image}-{scope}.json"))
            .succeeds();
    }
}
