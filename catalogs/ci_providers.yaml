# The first provider with a file in the repository is the primary one.
catalog_version: 1
entries:
  - {name: github_actions, parser: github_actions, marker_paths: [".github/workflows/*.yml", ".github/workflows/*.yaml"]}
  - {name: gitlab_ci, parser: gitlab_ci, marker_paths: [.gitlab-ci.yml, .gitlab-ci.yaml]}
  - {name: circleci, parser: circleci, marker_paths: [.circleci/config.yml, .circleci/config.yaml]}
  - {name: jenkins, parser: jenkins, marker_paths: [Jenkinsfile]}
  - {name: azure_pipelines, parser: azure_pipelines, marker_paths: [azure-pipelines.yml, azure-pipelines.yaml, .azure-pipelines.yml, .azure-pipelines.yaml]}
