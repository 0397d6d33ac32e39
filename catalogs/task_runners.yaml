# Where a folder has several, the earlier one is asked first.
catalog_version: 1
entries:
  - {name: make, files: [GNUmakefile, makefile, Makefile], format: make, run: "make {}"}
  - {name: just, files: [justfile, Justfile, .justfile], format: just, run: "just {}"}
  - {name: task, files: [Taskfile.yml, Taskfile.yaml, taskfile.yml, taskfile.yaml, Taskfile.dist.yml, Taskfile.dist.yaml], format: table, key: tasks, run: "task {}"}
  - {name: mise, files: [mise.toml, .mise.toml], format: table, key: tasks, run: "mise run {}"}
  - {name: poe, runtime: python, files: [pyproject.toml], format: table, key: tool.poe.tasks, run: "{exec} poe {}"}
  - {name: tox, runtime: python, files: [tox.ini], format: tox, run: "{exec} tox -e {}", short: {test: "{exec} tox -e py"}}
  - {name: tox_toml, runtime: python, files: [tox.toml], format: tox, run: "{exec} tox -e {}", short: {test: "{exec} tox -e py"}}
