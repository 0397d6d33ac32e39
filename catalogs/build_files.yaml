# Files that a tool runs when it installs or builds a project, just because of their name.
catalog_version: 1
entries:
  - name: node-gyp
    file_names: ["*.gyp", "*.gypi"]
    beside: [package.json, binding.gyp]
  - name: setuptools
    file_names: [setup.py]
  - name: Hatch
    file_names: [hatch_build.py]
  - name: PDM
    file_names: [pdm_build.py]
  - name: Python
    file_names: ["*.pth", sitecustomize.py, usercustomize.py]
    beside: [pyproject.toml, setup.py, setup.cfg]
  - name: RubyGems
    file_names: [extconf.rb, mkrf_conf.rb]
  - name: Maven
    file_names: [.mvn/extensions.xml]
