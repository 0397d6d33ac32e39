# Files that pin the version of any runtime. `{}` stands for each of its `tool_names`.
catalog_version: 1
entries:
  - {name: asdf, files: [.tool-versions], row: "{}"}
  - {name: mise, files: [mise.toml, .mise.toml, mise/config.toml, .mise/config.toml, .config/mise.toml, .config/mise/config.toml], key: "tools.{}"}
  - {name: proto, files: [.prototools], key: "{}"}
