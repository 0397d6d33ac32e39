# Files that no probe reads unless the user grants them by name. Case is ignored.
catalog_version: 1
entries:
  - name: version_control
    folders: [.git, .hg, .svn]
    file_names: [.git, .git-credentials]
  - name: earlier_output
    folders: [.codegenie]
  - name: environment
    file_names: [.envrc, .dev.vars]
    prefixes: [.env., .env-, .env_]
    suffixes: [.env]
    except_suffixes: [.example, .sample, .template, .dist]
  - name: registry_credentials
    file_names: [.npmrc, .yarnrc, .pypirc, .netrc, _netrc, .dockercfg, .pgpass, .htpasswd]
  - name: terraform_state
    folders: [.terraform]
    suffixes: [.tfstate, .tfstate.backup]
  - name: private_keys
    folders: [.ssh, .gnupg]
    prefixes: [id_rsa, id_dsa, id_ecdsa, id_ed25519]
    suffixes: [.pem, .key, .p8, .p12, .pfx, .ppk, .jks, .keystore]
    except_suffixes: [.pub]
  - name: cloud_credentials
    folders: [.aws, .kube]
