# What the sanitizer replaces with <REDACTED:name>. Where two shapes find the same secret, the
# earlier one names it, so a new shape goes after those whose marks stored documents already hold.
#
# A keyword should be rare in package names and hashes, since its pattern is compiled when it is seen.
catalog_version: 1
entries:
  - name: private_key
    keywords: ["private key"]
    pattern: '-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----(?s:.*?)(?:-----END [A-Z ]*PRIVATE KEY(?: BLOCK)?-----|\z)'
  - name: github_token
    keywords: [ghp_, gho_, ghu_, ghs_, ghr_, github_pat_]
    pattern: 'gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{22,}'
  - name: gitlab_token
    keywords: [glpat-, gldt-, glrt-, glptt-, glcbt-, glffct-, glft-, glimt-, glagent-, gloas-, glsoat-, gr1348941]
    pattern: '\b(?:gl(?:pat|dt|rt|ptt|cbt|ffct|ft|imt|agent|oas|soat)-[\w.-]{20,}|GR1348941[\w-]{20,})'
  - name: npm_token
    keywords: [npm_]
    pattern: 'npm_[A-Za-z0-9]{36,}'
  - name: pypi_token
    keywords: [pypi-age]
    pattern: 'pypi-AgE[\w-]{50,}'
  - name: stripe_key
    keywords: [k_live_, k_test_, k_prod_, whsec_]
    pattern: '(?:[sr]k_(?:live|test|prod)|whsec)_[A-Za-z0-9]{16,}'
  - name: aws_access_key
    keywords: [akia, asia, abia, acca]
    pattern: '\b(?:AKIA|ASIA|ABIA)[A-Z0-9]{16}\b|\bACCA[A-Z2-7]{16}\b'
  - name: google_api_key
    keywords: [aiza]
    pattern: '\bAIza[\w-]{35}'
  - name: slack_token
    keywords: [xoxa-, xoxb-, xoxe-, xoxp-, xoxr-, xoxs-, xapp-]
    pattern: '\b(?:xoxe\.)?xox[abeprs]-[A-Za-z0-9-]{10,}|\bxapp-\d-[A-Za-z0-9-]{20,}'
  - name: slack_webhook
    keywords: [hooks.slack]
    pattern: 'hooks\.slack\.com/(?:services|workflows|triggers)/([A-Z][A-Za-z0-9/]{20,})'
  - name: model_api_key
    keywords: [sk-ant-, sk-proj-, sk-svcacct-, sk-admin-, sk-or-v1-, t3blbkfj, hf_, api_org_, pplx-, gsk_]
    pattern: |-
      (?x)
      \b(?: sk-(?:ant|proj|svcacct|admin|or-v1)-[\w-]{20,} | sk-[A-Za-z0-9]+T3BlbkFJ[A-Za-z0-9]+
      | (?:hf_|api_org_|pplx-|gsk_)[A-Za-z0-9]{34,} )
  - name: docker_token
    keywords: [dckr_]
    pattern: 'dckr_[op]at_[\w-]{20,}'
  - name: jwt
    keywords: [.eyj]
    pattern: '\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}'
  # A probe's stand-in for text that may be a secret. `diff` still sees an edit inside it.
  - name: withheld
    keywords: ["[withheld "]
    pattern: '\[withheld [0-9a-f]{20}\]'

  # The shapes below know a secret by what stands before it, so they spare a value that only refers to one.
  - name: url_password
    ambiguous: true
    keywords: ["://"]
    also_holds: "@"
    pattern: |-
      (?x)
      ://(?: [^\s/@"']*@sha(?:256|512):()       # an image's tag, before its digest
      | ([0-9a-f]{32,})(?::x-oauth-basic)?@
      | [^\s/:@"'<]*:([^\s/?\#"']+)@ )
    unless_starts_with: &references ["$", "%", "`", "{{", "<", "\\", "id=", "type=", "true", "false"]
  - name: assignment
    ambiguous: true
    keywords: [password=, passwd=, pwd=, passphrase=, _pass=, secret=, token=, key=, _auth=]
    pattern: '(?i)(?:password|passwd|_pwd|passphrase|_pass|secret|token|_auth|(?:api|access|secret|private|signing|encryption)[-_]?key)=(?:"([^\s"][^"\n]*)(?:"|…)|''([^\s''][^''\n]*)(?:''|…)|([^\s"''=&;|)][^\s"''&;|)]*))'
    unless_starts_with: *references
  - name: option
    keywords: ["password ", "token ", "api-key ", "secret "]
    pattern: '--(?:password|token|auth-token|access-token|api-key|client-secret) +(?:"([^"\n]+)"|''([^''\n]+)''|([^\s"''&;|>-][^\s"''&;|)]*))'
    unless_starts_with: *references
  - name: login_password
    keywords: [" login "]
    pattern: '\b(?:docker|podman|buildah|registry|nerdctl|skopeo|oras|crane auth|cosign|oc|az|cf)(?: +--?[\w-]+[ =]\S+)* +login(?: (?&arguments))? -p[ =]*(?&value)'
    unless_starts_with: *references
  - name: curl_password
    keywords: ["curl ", "curl.exe "]
    pattern: '\bcurl(?:\.exe)?(?: (?&arguments))? (?:-[fsSLkvi]*[uU] *|--(?:proxy-)?user[ =]+)(?:"[^\s:"<]*:([^"\n]+)|''[^\s:''<]*:([^''\n]+)|(?:\\?["''])?[^\s:"''<]*["'']?:(?&value))'
    unless_starts_with: *references
  - name: authorization
    keywords: ["authorization:"]
    pattern: '(?i)authorization: *(?:bearer|basic|token) +([\w.~+/=-]{8,})'
  - name: literal
    ambiguous: true
    source_only: true
    keywords: [password, passwd, secret, token, key]
    pattern: '(?i:password|passwd|secret|token|(?:api|access|private)[-_]?key)["'']?\s*[:=]\s*["'']([\w+/=-]{16,})["'']'

  # In an address.
  # A password with a `/`, `?`, `#` or `@` that should have been escaped.
  - name: url_raw_password
    ambiguous: true
    keywords: ["://"]
    also_holds: "@"
    pattern: |-
      (?x)
      ://(?: [^\s/:@"']*:\d+[/?\#,]() | [A-Z]:/() | git@()     # a port or a drive, and then a path
      | [\w.-]+:[\w./~-]+(?:\.git\b|@sha(?:256|512):)()       # a repository's path, or an image's tag
      | [\w.%+~-]*:([^\s@"'/?\#]*[/?\#][^\s@"']*)@[\w$\[]
      | [\w.%+~-]*:([^\s@"'/]+@\w+/[^\s@"']*\w)@[a-z][\w-]*\.[a-z]
      | [\w.+-]+@[\w.-]+:([^\s/"']+)@ )                       # after a mail address
    unless_starts_with: *references
  - name: url_user
    only_random: true
    keywords: ["://"]
    also_holds: "@"
    pattern: '\bhttps?://([\w.~%+=-]+)(?::(?:x-oauth-basic|[xX])?)?@'
    unless_starts_with: *references
  - name: url_signature
    ambiguous: true
    keywords: [sig=, signature=, x-amz-credential=]
    pattern: '(?i)(?:[?&;]|\\u0026)(?:sig|[\w-]*signature|x-amz-credential)=([^\s"''&;|)#]+)'
    unless_starts_with: *references
  - name: url_key
    only_random: true
    keywords: ["?key=", "&key=", code=, auth=, sas=]
    pattern: '(?i)[?&](?:key|code|auth|sas)=([^\s"''&;|)#]+)'
    unless_starts_with: *references
  - name: dsn_password
    ambiguous: true
    keywords: ["@tcp(", "@unix("]
    pattern: '\b\w+:([^\s"'']+)@(?:tcp|unix)\('
    unless_starts_with: *references

  # In a header.
  - name: header
    ambiguous: true
    keywords: ["key:", "token:", "secret:", "password:", "auth:", "authorization:", "cookie:", "jfrog-art-api:"]
    pattern: |-
      (?x)
      (?i)(?: (?:\ -H|--header)[\ =]*\\?["']?(?:[\w-]*(?:api-?key|[a-z]-key|token|secret|password|auth|authorization))
      | (?:^|[\s"'=])(?:x-[\w-]*(?:key|token|secret|password|auth|art-api)|(?:private|job|deploy)-token|(?:proxy-)?authorization) )
      :\ *(?: (?:[a-z-]+\ +["'\\]*[$%<{`]|(?:bearer|basic|token)\ *(?:["'\\]|$))()    # a scheme, and no value
      | (?:(?:bearer|basic|token|api-?key|key|bot|ssws|oauth|splunk|negotiate)\ +)?([\w.~+/=-][^\s"'\\;&|),@]{3,}) )
      | (?:^|[\s"'])cookie:\ *[\w.-]+=([^"'\n]+)
    unless_starts_with: *references
  - name: bearer
    only_random: true
    keywords: ["bearer "]
    pattern: '(?i)\bbearer +([\w.~+/=-]+)'

  # By the name that it is given to.
  - name: variable
    ambiguous: true
    keywords: [key_base=, pass=, pwd=, _pw=, _pat=, key=, salt=, credentials=, creds=, sonar.login=, "=\\\""]
    pattern: |-
      (?x)
      (?i)(?: secret_?key_?base | (?:^|[\s"'.-])(?:db|store|key|ssh)?pass | ;\ ?pwd | _pw | _pat | _salt | credentials | creds
      | (?:master|license|app|auth|account|client|session|admin)[-_]?key | sonar\.login )=(?: ["']?/() | (?:include|omit|same-origin)\b() | (?&value) )
      | (?:password|passwd|secret|token|api[-_]?key)=\\"([^\s"\\][^"\\\n]*)
    unless_starts_with: &references_and_paths ["$", "%", "`", "{{", "<", "\\", "(", "[", "{", "*", "@", "id=", "type=", "true", "false", "null", "./", "../", "~/", "http://", "https://"]
  # Names that as often hold something else, such as `TOKEN_PROD` and `STRIPE_KEY`.
  - name: random_variable
    only_random: true
    keywords: [password_, secret_, token_, secrets=, tokens=, key=, keys=, key_]
    pattern: |-
      (?x)
      (?i)(?: \b\w*(?:_(?:file|path|dir|name|id|arn|url|uri|version|sha\d*|hash|ref)|(?:cache|public|pub|gpg|project)_keys?)=()
      | (?:(?:password|secret|token|api_?key|(?:access|private)_key)_\w+|secrets|tokens|_keys?)=(?: ["']?/[a-z]+/() | (?&value) ) )
    unless_starts_with: *references_and_paths
  - name: field
    not_in_source: true
    keywords: ["password\"", "password\\\"", "password'", "password:", "password =", "secret\"", "secret\\\"", "secret'", "secret:", "secret =", "token\"", "token\\\"", "token'", "token:", "token =", "key\"", "key\\\"", "key'", "key:", "key =", "passwd\"", "passphrase\"", "pass\"", "pwd\"", "auth\"", "_pass:", "_pwd:", key_base, "password>"]
    pattern: |-
      (?x)
      (?i:(?:password|passwd|passphrase|["_]pass|pwd|secret|token|"auth|key_base|(?:api|access|secret|private)[-_]?key)
        (?:\\?["']\s*:\s*|(?:\ +=|:)\ *)\\?["']    # in JSON, or a quoted literal, unless it is a version
        (?: (?:[\^~>=]*\d+\.\d|npm:|workspace:|catalog:)() | ([^\s"'\\][^\n]*?)\\?["'](?:[\s,;})]|\\n|$) ))
      | \$\{\w*(?:PASSWORD|SECRET|TOKEN|_PASS|API_KEY):(?:[-=]([^\s}"']+)|())    # a variable's default
      | (?:^|[\s"'])[A-Z0-9_]*(?:PASSWORD|SECRET|TOKEN|_PASS|_PWD|(?:API|ACCESS|SECRET|PRIVATE)_KEY|KEY_BASE):([^\s"':][^\s"']*)
      | (?m:^[\ -]*(?:[A-Z0-9_]+(?:SECRET|TOKEN|_PASS|_KEY_BASE|API_KEY)|(?i:\w*password|secret_key_base))(?::|\ =)\ +([^\s"'|>]\S*)$)    # a line of YAML or INI
      | (?i:<password>([^<\n]+)</|password"\ +value="([^"\n]+)")
    unless_starts_with: *references_and_paths
  - name: random_field
    only_random: true
    not_in_source: true
    keywords: ["password:", "password =", "secret:", "secret =", "token:", "token =", "key:", "key =", key_base, key-base, keybase, passphrase, passwd, _pass, _pwd, _salt]
    pattern: '(?i)(?:^|[\s"''{,])[\w.-]*(?:password|passwd|passphrase|_pass|_pwd|_salt|secret|token|key[-_]?base|(?:api|access|secret|private|master|signing|encryption)[-_]?key)(?:: *| += *)(\w[\w+/=.~!@#%^*-]*)(?:[\s"'',;}]|$)'
    unless_starts_with: *references_and_paths

  # As an argument.
  - name: named_option
    ambiguous: true
    keywords: ["password ", "passwd ", "passphrase ", "pass ", "token ", "secret ", "key ", "creds ", "auth "]
    pattern: |-
      (?x)
      (?:^|\s)(?: --(?:no|with|ask|use|show|print|skip|reset|generate|require|existing|image-pull)-[\w-]*()
      | --?(?i:[\w-]*(?:password|passwd|passphrase|token|api-?key|(?:access|secret)-key|[a-z]-secret|creds)
        |(?:store|key|require|db-|admin-)?pass|masterauth|auth)\ +(?: (?:pass|env|file|fd):() | ["']?/() | (?&value) ) )
    unless_starts_with: *references_and_paths
  - name: random_option
    only_random: true
    keywords: ["--secret ", "--key "]
    pattern: '--(?:secret|key) +(?:[\w./-]*\.[a-z]+\b()|(?&value))'
    unless_starts_with: *references_and_paths
  # A name and its value as two words.
  - name: setting
    ambiguous: true
    keywords: ["token ", _auth, _password, "password ", "key ", "key_base ", "secret ", pypi-token., http-basic., "-oauth.", "-token.", bearer.]
    pattern: |-
      (?x)
      (?: (?:[\s:"']_(?:authToken|auth|password)|npmAuthToken)["']?
      | \b(?:config(?:ure)?\ +set|config\ +--\w+|ENV|setx)\ +\S*(?i:password|token|secret|key_base|(?:api|access|secret)_?key)["']?
      | \bconfig\ +(?:-\S+\ +)*(?:(?:pypi-token|github-oauth|gitlab-token|bearer)\.\S+|http-basic\.\S+\ +\S+)
      | \bmachine\s+\S+\s+login\s+\S+\s+password )\ +(?&value)
    unless_starts_with: *references
  # A token in a user's place.
  - name: random_argument
    only_random: true
    keywords: ["curl ", " login "]
    pattern: '(?:\bcurl(?: (?&arguments))? (?:-u|--user)[ =]*["'']?([\w.+/=-]+):(?:[\s"'']|$)|\bvault +login +(?&value))'
    unless_starts_with: *references
  - name: bundler_password
    ambiguous: true
    keywords: [" config "]
    pattern: '\bbundle +config +(?:(?:set|--\w+) +)*\S+\.\S+ +["'']?[\w.@-]+:([^\s"''&;|)/][^\s"''&;|)]*)'
    unless_starts_with: *references
  # These take it only joined to the option.
  - name: mysql_password
    ambiguous: true
    keywords: ["mysql ", "mysqldump ", "mysqladmin ", "mysqlimport ", "mysqlcheck ", "mysqlsh ", "mariadb ", "mariadb-dump ", "mariadb-admin ", "7z ", "7za "]
    pattern: '\b(?:mysql(?:dump|admin|import|check|sh)?|mariadb(?:-dump|-admin)?|7za?)(?: (?&arguments))? -p(?:\d+:\d+()|(?&value))'
    unless_starts_with: *references
  - name: sshpass_password
    ambiguous: true
    keywords: ["sshpass "]
    pattern: '\bsshpass +(?:-v +|-P *\S+ +)*-p *(?&value)'
    unless_starts_with: *references
  - name: mongo_password
    ambiguous: true
    keywords: ["mongo ", "mongosh ", "mongodump ", "mongorestore ", "mongoimport ", "mongoexport "]
    pattern: '\bmongo(?:sh|dump|restore|import|export)?(?: (?&arguments))? -p *(?:["'']?[\d.$]+(?::\S+|\b)()|(?&value))'
    unless_starts_with: *references
  - name: redis_password
    ambiguous: true
    keywords: ["redis-cli ", "valkey-cli "]
    pattern: '\b(?:redis|valkey)-cli(?: (?&arguments))? -a +(?&value)'
    unless_starts_with: *references
  - name: sqlcmd_password
    ambiguous: true
    keywords: ["sqlcmd "]
    pattern: '\bsqlcmd(?: (?&arguments))? -P *(?&value)'
    unless_starts_with: *references
  - name: zip_password
    ambiguous: true
    keywords: ["zip "]
    pattern: '\b(?:un)?zip(?: (?&arguments))? -P +(?&value)'
    unless_starts_with: *references
  - name: ldap_password
    ambiguous: true
    keywords: ["ldapsearch ", "ldapadd ", "ldapmodify ", "ldapdelete ", "ldapwhoami "]
    pattern: '\bldap(?:search|add|modify|delete|whoami)(?: (?&arguments))? -w *(?&value)'
    unless_starts_with: *references
  - name: twine_password
    ambiguous: true
    keywords: ["twine "]
    pattern: '\btwine(?: (?&arguments))? -p *(?&value)'
    unless_starts_with: *references
  - name: nuget_key
    ambiguous: true
    keywords: ["nuget "]
    pattern: '\bnuget +push(?: (?&arguments))? -k +(?&value)'
    unless_starts_with: *references
  - name: upload_token
    ambiguous: true
    only_random: true
    keywords: ["codecov ", codecov.io, "vercel "]
    pattern: '\b(?:codecov(?:\.io/bash\)?)?|vercel)(?: (?&arguments))? -t +(?&value)'
    unless_starts_with: *references
  - name: secret_body
    ambiguous: true
    keywords: [" secret "]
    pattern: '\bgh +secret +set(?: (?&arguments))? (?:-b|--body)[ =]*(?&value)'
    unless_starts_with: *references
  - name: htpasswd_password
    ambiguous: true
    keywords: ["htpasswd "]
    pattern: '\bhtpasswd +(?:-\w*(?:n\w*b|b\w*n)\w*|-\w*b\w* +\S+) +\S+ +(?&value)'
    unless_starts_with: *references
  - name: openssl_password
    ambiguous: true
    keywords: [" pass:"]
    pattern: '-pass(?:in|out|word)? +pass:(?&value)'
    unless_starts_with: *references
  - name: piped_password
    ambiguous: true
    keywords: ["--password-stdin", "--with-token", chpasswd, "cargo login"]
    pattern: |-
      (?x)
      \b(?:echo|printf)\ +(?:-[neE]+\ +|--\ +)*(?:\\?["']?%[sb](?:\\+n)?\\?["']?\ +)?
      (?: (?&value)\\?["']?\ *\|\s*(?:[^\n;&|]*--(?:password-stdin|with-token)|cargo\ +login)
      | ["']?[\w-]+:([^\s"'|]+)["']?\ *\|\ *(?:sudo\ +)?chpasswd )
      | --(?:password-stdin|with-token)[^\n;&|<]*<<<\ *(?&value)
    unless_starts_with: *references
  - name: login_token
    ambiguous: true
    keywords: ["cargo login ", "add-authtoken ", "ngrok authtoken ", "snyk auth "]
    pattern: '\b(?:cargo +login(?: +(?:--(?:registry|color|config)[ =]+\S+|-[qv]+|--quiet|--verbose|--))*|ngrok +(?:config +add-)?authtoken|snyk +auth) +(?:\d?[<>]()|#()|(?&value))'
    unless_starts_with: *references
  - name: sql_password
    not_in_source: true
    keywords: ["identified ", "password '"]
    pattern: '(?i)\b(?:identified(?: +with +\w+)? +by|(?:with|encrypted|login|(?:user|role) +\S+) +password) +''([^''\n]+)'''
    unless_starts_with: *references

  # By the prefix that its issuer gives it.
  - {name: adobe_secret, keywords: [p8e-], pattern: '\bp8e-[\w-]{32,}'}
  - {name: age_key, keywords: [age-secret-key-], pattern: '\bAGE-SECRET-KEY-1[A-Z0-9]{58}'}
  - {name: alibaba_key, keywords: [ltai], pattern: '\bLTAI[A-Za-z0-9]{20}\b'}
  - {name: artifactory_token, keywords: [akcp, cmvmdgtu], pattern: '\b(?:AKCp|cmVmdGtu)[A-Za-z0-9]{56,}'}
  - {name: atlassian_token, keywords: [atatt3, atctt3], pattern: '\bAT[AC]TT3[\w=-]{100,}'}
  - {name: authress_key, keywords: [".acc_", ".acc-"], pattern: '\b(?:sc|ext|scauth|authress)_\w+\.\w+\.acc[_-][\w-]+\.[\w+/=-]{30,}'}
  - {name: azure_secret, keywords: ["7q~", "8q~"], pattern: '[\w~.]{3}[78]Q~[\w~.-]{31,}'}
  - {name: bedrock_key, keywords: [absk, bedrock-api-key-], pattern: '\b(?:ABSK|bedrock-api-key-)[A-Za-z0-9+/=]{100,}'}
  - {name: clojars_token, keywords: [clojars_], pattern: '\bCLOJARS_[a-z0-9]{60}'}
  - {name: databricks_token, keywords: [dapi], pattern: '\bdapi[0-9a-f]{32}(?:-\d)?'}
  - {name: defined_networking_key, keywords: [dnkey-], pattern: '\bdnkey-[\w=-]{79}'}
  - {name: digitalocean_token, keywords: [doo_v1_, dop_v1_, dor_v1_], pattern: '\bdo[opr]_v1_[0-9a-f]{64}'}
  - {name: discord_webhook, keywords: ["/api/webhooks/"], pattern: '\bdiscord(?:app)?\.com/api/webhooks/\d+/([\w-]{20,})'}
  - {name: doppler_token, keywords: [dp.pt., dp.st., dp.sa., dp.ct.], pattern: '\bdp\.(?:pt|st|sa|ct)\.[\w.-]{40,}'}
  - {name: duffel_token, keywords: [duffel_], pattern: '\bduffel_(?:test|live)_[\w=-]{43,}'}
  - {name: dynatrace_token, keywords: [dt0c01.], pattern: '\bdt0c01\.[A-Za-z0-9]{24}\.[A-Za-z0-9]{64}'}
  - {name: easypost_key, keywords: [ezak, eztk], pattern: '\bEZ[AT]K[A-Za-z0-9]{54}\b'}
  - {name: facebook_token, keywords: [eaac, eaam], pattern: '\bEAA[CM][A-Za-z0-9]{100,}'}
  - {name: flutterwave_key, keywords: [flwseck], pattern: '\bFLWSECK(?:_TEST)?-[\w-]{12,}'}
  - {name: fly_token, keywords: [fo1_, fm1a_, fm1r_, fm2_], pattern: '\b(?:fo1_[\w-]{43,}|fm(?:1[ar]|2)_[A-Za-z0-9+/=]{100,})'}
  - {name: frameio_token, keywords: [fio-u-], pattern: '\bfio-u-[\w=-]{64}'}
  - {name: google_oauth_secret, keywords: [gocspx-, ya29.], pattern: '\b(?:GOCSPX-|ya29\.)[\w.-]{28,}'}
  - {name: grafana_token, keywords: [glc_, glsa_, eyjrijoi], pattern: '\b(?:glc_|glsa_|eyJrIjoi)[\w+/=]{32,}'}
  - {name: harness_key, keywords: [pat., sat.], pattern: '\b[ps]at\.[\w-]{22}\.[A-Za-z0-9]{24}\.[A-Za-z0-9]{20}'}
  - {name: heroku_key, keywords: [hrku-], pattern: '\bHRKU-[\w-]{36,}'}
  - {name: infracost_key, keywords: [ico-], pattern: '\bico-[A-Za-z0-9]{32}\b'}
  - {name: intra42_secret, keywords: [s-s4t2], pattern: '\bs-s4t2(?:ud|af)-[0-9a-f]{64}'}
  - {name: linear_key, keywords: [lin_api_], pattern: '\blin_api_[A-Za-z0-9]{40}'}
  - {name: mailgun_key, keywords: ["=key-", ":key-", " key-", "'key-", "\"key-"], pattern: '[ "'':=](key-[0-9a-f]{32})\b'}
  - {name: maxmind_key, keywords: [_mmk], pattern: '\b[A-Za-z0-9]{6}_[A-Za-z0-9]{29}_mmk\b'}
  - {name: new_relic_key, keywords: [nrak-, nrii-, nrjs-], pattern: '\bNR(?:AK|II|JS)-[\w-]{19,}'}
  - {name: notion_token, keywords: [ntn_], pattern: '\bntn_\d{11}[A-Za-z0-9]{35}'}
  - {name: octopus_key, keywords: [api-], pattern: '\bAPI-[A-Z0-9]{26,}\b'}
  - {name: onepassword_token, keywords: [ops_eyj], pattern: '\bops_eyJ[\w+/=-]{100,}'}
  - {name: openshift_token, keywords: ["sha256~"], pattern: '\bsha256~[\w-]{43}'}
  - {name: planetscale_token, keywords: [pscale_], pattern: '\bpscale_(?:tkn|oauth|pw)_[\w=.-]{32,}'}
  - {name: postman_key, keywords: [pmak-], pattern: '\bPMAK-[0-9a-f]{24}-[0-9a-f]{34}'}
  - {name: prefect_key, keywords: [pnu_], pattern: '\bpnu_[A-Za-z0-9]{36}'}
  - {name: pulumi_token, keywords: [pul-], pattern: '\bpul-[0-9a-f]{40}'}
  - {name: readme_key, keywords: [rdme_], pattern: '\brdme_[a-z0-9]{70}'}
  - {name: rubygems_key, keywords: [rubygems_], pattern: '\brubygems_[0-9a-f]{48}'}
  - {name: scalingo_token, keywords: [tk-us-], pattern: '\btk-us-[\w-]{48}'}
  - {name: sendgrid_key, keywords: [sg.], pattern: '\bSG\.[\w-]{22}\.[\w-]{43}'}
  - {name: sendinblue_key, keywords: [xkeysib-], pattern: '\bxkeysib-[0-9a-f]{64}-[A-Za-z0-9]{16}'}
  - {name: sentry_token, keywords: [sntrys_, sntryu_], pattern: '\bsntry[su]_[\w+/=]{64,}'}
  - {name: settlemint_token, keywords: [sm_aat_, sm_pat_, sm_sat_], pattern: '\bsm_[aps]at_[A-Za-z0-9]{16,}'}
  - {name: shippo_token, keywords: [shippo_], pattern: '\bshippo_(?:live|test)_[A-Za-z0-9]{40}'}
  - {name: shopify_token, keywords: [shpat_, shpca_, shppa_, shpss_], pattern: '\bshp(?:at|ca|pa|ss)_[A-Za-z0-9]{32}'}
  - {name: sonar_token, keywords: [sqa_, sqp_, squ_], pattern: '\bsq[apu]_[0-9a-f]{40}'}
  - {name: sourcegraph_token, keywords: [sgp_], pattern: '\bsgp_(?:[A-Za-z0-9]+_)?[0-9a-f]{40}'}
  - {name: square_token, keywords: [sq0atp-, sq0csp-], pattern: '\bsq0(?:atp|csp)-[\w-]{22,}'}
  - {name: teams_webhook, keywords: ["/incomingwebhook/"], pattern: '\bIncomingWebhook/([0-9a-f]{32}[\w/-]*)'}
  - {name: telegram_token, keywords: [":aa"], pattern: '\b(?:bot)?\d{6,}:(AA[\w-]{33})'}
  - {name: terraform_token, keywords: [".atlasv1."], pattern: '\b[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{60,}'}
  - {name: typeform_token, keywords: [tfp_], pattern: '\btfp_[\w.=-]{59}'}
  - {name: vault_token, keywords: [hvs., hvb.], pattern: '\bhv[bs]\.[\w-]{24,}'}
  - {name: yandex_key, keywords: [aqvn], pattern: '(?:^|[\s"'':=])(AQVN[\w-]{35,38})\b'}
