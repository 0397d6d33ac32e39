# What the sanitizer replaces with <REDACTED:name>. Where two shapes find the same secret, the
# earlier one names it.
catalog_version: 1
entries:
  - name: private_key
    keywords: ["private key"]
    pattern: '-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----(?s:.*?)(?:-----END [A-Z ]*PRIVATE KEY(?: BLOCK)?-----|\z)'
  - name: github_token
    keywords: [ghp_, gho_, ghu_, ghs_, ghr_, github_pat_]
    pattern: 'gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{22,}'
  - name: gitlab_token
    keywords: [glpat-, gldt-, glrt-, glptt-]
    pattern: '\bgl(?:pat|dt|rt|ptt)-[\w.-]{20,}'
  - name: npm_token
    keywords: [npm_]
    pattern: 'npm_[A-Za-z0-9]{36,}'
  - name: pypi_token
    keywords: [pypi-age]
    pattern: 'pypi-AgE[\w-]{50,}'
  - name: stripe_key
    keywords: [k_live_, k_test_]
    pattern: '[sr]k_(?:live|test)_[A-Za-z0-9]{16,}'
  - name: aws_access_key
    keywords: [akia, asia]
    pattern: '\b(?:AKIA|ASIA)[A-Z0-9]{16}\b'
  - name: google_api_key
    keywords: [aiza]
    pattern: '\bAIza[\w-]{35}'
  - name: slack_token
    keywords: [xoxa-, xoxb-, xoxp-, xoxr-, xoxs-]
    pattern: '\bxox[abprs]-[A-Za-z0-9-]{10,}'
  - name: slack_webhook
    keywords: [hooks.slack]
    pattern: 'hooks\.slack\.com/services/(T[A-Za-z0-9/]{20,})'
  - name: model_api_key
    keywords: [sk-ant-, sk-proj-, hf_]
    pattern: '\b(?:sk-(?:ant|proj)-[\w-]{20,}|hf_[A-Za-z0-9]{34,})'
  - name: docker_token
    keywords: [dckr_pat_]
    pattern: 'dckr_pat_[\w-]{20,}'
  - name: jwt
    keywords: [.eyj]
    pattern: '\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}'

  # The shapes below know a secret by what stands before it, so they spare a value that only refers to one.
  - name: url_password
    ambiguous: true
    keywords: ["://"]
    pattern: '://(?:([0-9a-f]{32,})(?::x-oauth-basic)?|[^\s/:@"'']*:([^\s/?#"'']+))@'
    unless_starts_with: &references ["$", "%", "`", "{{", "<", "\\", "id=", "type=", "true", "false"]
  - name: assignment
    ambiguous: true
    keywords: [password=, passwd=, pwd=, passphrase=, _pass=, secret=, token=, key=, _auth=]
    pattern: '(?i)(?:password|passwd|_pwd|passphrase|_pass|secret|token|_auth|(?:api|access|secret|private|signing|encryption)[-_]?key)=(?:"([^\s"][^"\n]*)"|''([^\s''][^''\n]*)''|([^\s"''=&;|)][^\s"''&;|)]*))'
    unless_starts_with: *references
  - name: option
    keywords: ["password ", "token ", "api-key ", "secret "]
    pattern: '--(?:password|token|auth-token|access-token|api-key|client-secret) +(?:"([^"\n]+)"|''([^''\n]+)''|([^\s"''&;|>-][^\s"''&;|)]*))'
    unless_starts_with: *references
  - name: login_password
    keywords: [" login "]
    pattern: '\b(?:docker|podman|buildah|registry) login [^\n;&|]*?\B-p[ =]["'']?([^\s"''&;|]+)'
    unless_starts_with: *references
  - name: curl_password
    keywords: ["curl "]
    pattern: '\bcurl [^\n;&|]*?\B(?:-u|--user) +["'']?[^\s:"'']*:([^\s"''&;|]+)'
    unless_starts_with: *references
  - name: authorization
    keywords: ["authorization:"]
    pattern: '(?i)authorization: *(?:bearer|basic|token) +([\w.~+/=-]{8,})'
  - name: literal
    ambiguous: true
    source_only: true
    keywords: [password, passwd, secret, token, key]
    pattern: '(?i:password|passwd|secret|token|(?:api|access|private)[-_]?key)["'']?\s*[:=]\s*["'']([\w+/=-]{16,})["'']'
