//! Secrets in each usual spelling. The secret goes, and all around it stays.

use serde_json::{Value, json};

use super::{sanitizer, token};
use codegenie_base::marks::MARK;

/// `§` stands for a password that a person chose. `⏎` is a line end.
const CHOSEN: &str = r#"
docker login \⏎  -u ci \⏎  -p § r.test
docker login -u ci -p§ r.test
docker login `⏎  -p § r.test
docker --config dir login -p §
docker login --password-stdin <<< §
helm registry login r.test -u ci -p '§'
az login --service-principal -u app -p § --tenant t
echo § | docker login -u ci --password-stdin
echo "§" | gh auth login --with-token
printf '%s' '§' | docker login -u ci --password-stdin
printf "%s\n" "§" | helm registry login r.test --password-stdin
printf %s § |⏎  docker login --password-stdin
echo -ne § | docker login --password-stdin
echo § | cargo login
cargo login §
cargo login --registry own -- "§"
ngrok config add-authtoken §
snyk auth §
production:⏎  secret_key_base: §⏎END
{⏎  "password":⏎    "§"⏎}
{"token"⏎  : "§"}
echo 'root:§' | chpasswd
curl -fsS \⏎  -u ci:§ \⏎  https://a.test
curl -uci:§ a.test
curl -sSu ci:§ a.test
curl --user=ci:§ a.test
curl -u "ci":"§" a.test
curl -u "$NAME:§" a.test
curl 'https://a.test/?a=1&b=2' -u 'ci:§'
db --password \⏎  §
db --password	§
CMD ["db", "--password", "§"]
run(['mysql', '-u', 'root', '-p§'])
DB_PASSWORD:§
MYSQL_ROOT_PASSWORD: §
cat > c.yml <<END⏎db:⏎  password: §⏎END
API_TOKEN:§
run ${DB_PASSWORD:-§}
git clone https://ci:§@git.test/a.git
psql postgres://app:§@db.test/x
curl "https://a.test/f?sv=1&sig=§&se=2"
curl https://a.test/f?X-Amz-Signature=§
app --dsn 'app:§@tcp(db:3306)/x'
curl -H "X-Api-Key: §" a.test
curl -H 'x-api-key:§' a.test
curl -H "apikey: §" a.test
curl --header "PRIVATE-TOKEN: §" a.test
curl --header="JOB-TOKEN: §" a.test
curl -H "DD-API-KEY: §" a.test
curl -H "Ocp-Apim-Subscription-Key: §" a.test
wget --header='X-Auth-Token: §' a.test
http a.test X-Vault-Token:§
curl -H "Authorization: §" a.test
curl -H "Authorization: ApiKey §" a.test
curl -H "Cookie: session=§" a.test
npm config set //registry.example.test/:_authToken §
npm config set '//registry.example.test/:_authToken' "§"
npm set _auth §
yarn config set npmAuthToken §
aws configure set aws_secret_access_key §
poetry config pypi-token.main §
poetry config http-basic.main ci §
composer config -g github-oauth.git.test §
echo "machine a.test login ci password §" > .netrc
bundle config set --global gems.test ci:§
ENV DB_PASSWORD §
ENV SECRET_KEY_BASE §
SECRET_KEY_BASE=§ rails s
RAILS_MASTER_KEY="§" rails s
PASS=§ run
SSHPASS=§ sshpass -e ssh a
GH_PAT=§ run
Server=db;Uid=sa;Pwd=§;
AccountName=a;AccountKey=§;EndpointSuffix=b
sh -c "TOKEN=\"§\" run"
mvn -Dsonar.login=§ verify
$env:API_KEY = "§"
mysql -u root -p§ shop
mysql -uroot -p'§' shop
mysql -e "use a; select 1" -p"§"
mysqladmin ping -h db -p§
mariadb-dump -p§ shop
sshpass -p § ssh a
sshpass -p'§' ssh a
mongosh -u root -p § shop
redis-cli -h db -a § ping
redis-server --requirepass §
sqlcmd -S db -U sa -P §
ldapsearch -D cn=admin -w §
twine upload -u ci -p § dist/*
dotnet nuget push a.nupkg -k §
gh secret set NAME --body "§"
htpasswd -bc users ci §
unzip -P § a.zip
openssl pkcs12 -passin pass:§ -in a.p12
keytool -storepass § -list
gpg --batch --passphrase § -d a
app --db-password § --port 1
skopeo copy --dest-creds § a b
psql -c "CREATE USER app WITH PASSWORD '§'"
mysql -e "CREATE USER app IDENTIFIED BY '§'"
curl -d '{"user":"ci","password":"§"}' a.test
curl -d '{ "client_secret" : "§" }' a.test
curl -d "{\"token\": \"§\"}" a.test
node -e "login({apiKey: '§'})"
echo '<password>§</password>' > settings.xml
"#;

/// `§` stands for a value that counts only because it looks random.
const RANDOM: &str = r#"
git clone https://§@git.test/a.git
pip install git+https://§@git.test/a.git
git clone https://§:@git.test/a.git
curl 'https://a.test/?key=§'
curl 'https://a.test/api/f?a=1&code=§'
grpc --auth-header "Bearer §"
STRIPE_KEY=§ run
TOKEN_PROD=§ run
echo "aws_secret_access_key = §" > credentials
echo "token: §" > c.yml
echo 'secret_key_base: §' > c.yml
echo 'SECRET_KEY_BASE: §' > c.yml
echo 'rails.master-key: §' > c.yml
echo 'db_pass: §' > c.yml
deploy --secret §
codecov -t §
curl -u §: a.test
vault login §
"#;

/// `text` with `§` for each mark.
fn blanked(text: &str) -> String {
    let mut pieces = text.split(MARK);
    let first = pieces.next().unwrap().to_owned();
    pieces.fold(first, |text, piece| format!("{text}§{}", piece.split_once('>').unwrap().1))
}

#[track_caller]
fn assert_only_the_secret_goes(table: &str, secrets: &[&str]) {
    let sanitizer = sanitizer();
    let mut wrong = Vec::new();
    for line in table.trim().lines().map(|line| line.replace('⏎', "\n")) {
        for secret in secrets {
            let json = sanitizer.json(json!({"command": line.replace('§', secret)}).to_string());
            let clean: Value = serde_json::from_str(&json).unwrap();
            if blanked(clean["command"].as_str().unwrap()) != line || sanitizer.json(json.clone()) != json {
                wrong.push(json);
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn what_stands_before_a_password_gives_it_away() {
    assert_only_the_secret_goes(CHOSEN, &["swordfish", &token("x", 20), &token("a/b+", 12)]);
}

#[test]
fn a_vague_name_gives_away_a_random_value_and_no_other() {
    assert_only_the_secret_goes(RANDOM, &[&token("x", 10), &"0f".repeat(20), &["0a1b2c3d"; 5].join("-")]);
    let (sanitizer, plain) = (sanitizer(), RANDOM.replace('§', "release-2"));
    for line in plain.lines() {
        assert_eq!(sanitizer.text(line), line);
    }
}

#[test]
fn a_password_in_an_address_may_hold_what_should_be_escaped() {
    let passwords = ["a/b", "/ab", "a#b", "a?b", "a/b/c=", "a@b", "a@b/c", "a:b"];
    assert_only_the_secret_goes("psql postgres://app:§@db.test/x", &passwords);
    assert_only_the_secret_goes("send smtp://me@a.test:§@mail.test", &["swordfish"]);
    let clean = sanitizer().text(&format!("https://{}:x-oauth-basic@git.test", token("x", 20))).into_owned();
    assert_eq!(blanked(&clean), "https://§:§@git.test");
}

#[test]
fn a_password_may_hold_punctuation() {
    let table = r#"curl -H "X-Api-Key: §" -d '{"password": "§"}' -u 'ci:§'"#;
    assert_only_the_secret_goes(table, &["pa!s#s*", "größe"]);
    assert_only_the_secret_goes(r#"{"password": "§", "user": "ci"}"#, &[r#"a\"b"#, "it's two"]);
}

#[test]
fn a_secret_may_be_continued_or_lack_its_last_quote() {
    assert_only_the_secret_goes("TOKEN=§ run\nmysql -p§ shop", &["one\\\ntwo", "one\\\r\ntwo"]);
    assert_only_the_secret_goes("PASSWORD=\"§…\ndb --password '§", &["two words "]);
}

#[test]
fn a_list_is_read_as_a_command() {
    let sanitizer = sanitizer();
    let lists = json!({"stages": [
        {"cmd": ["server", "--password", "§", "--port", "1"]},
        ["CMD", "curl", "-H", "Accept: a; b", "-u", "admin:§", "http://localhost"],
        ["curl", "-H", "apikey:§"],
        ["mysqladmin", "ping", "-p§"],
        ["/usr/bin/redis-cli", "-a", "§", "ping"],
        ["docker", "login", "-p", "§"],
        ["npm", "config", "set", "_authToken", "§"],
        ["sh", "-c", "TOKEN=§ run --port 1"],
    ]});
    for text in [lists.to_string(), format!("{lists:#}")] {
        assert_eq!(blanked(&sanitizer.json(text.replace('§', "swordfish"))), text);
    }
    let odd = json!(["db", "--password", "it's \"two\"; wörds", "next"]).to_string();
    assert_eq!(sanitizer.json(odd), r#"["db","--password","<REDACTED:option>","next"]"#);
}

/// A kind, and a token of it. `{40}` stands for that many letters and digits, and `{40x}` for hexadecimal ones.
const TOKENS: &str = "
adobe_secret p8e-{32}, age_key AGE-SECRET-KEY-1{58}, alibaba_key LTAI{20}, artifactory_token AKCp{69},
artifactory_token cmVmdGtu{56}, atlassian_token ATATT3{186}, authress_key sc_{8}.{4}.acc_{12}.{40},
aws_access_key ABIA{16}, azure_secret {3}8Q~{34}, bedrock_key ABSK{120}, clojars_token CLOJARS_{60x},
databricks_token dapi{32x}, defined_networking_key dnkey-{26}-{52}, digitalocean_token dop_v1_{64x},
discord_webhook discord.com/api/webhooks/1/{68}, docker_token dckr_oat_{32}, doppler_token dp.pt.{43},
duffel_token duffel_live_{43}, dynatrace_token dt0c01.{24}.{64}, easypost_key EZAK{54}, facebook_token EAAM{120},
flutterwave_key FLWSECK_TEST-{32x}-X, fly_token fo1_{43}, fly_token fm2_{120}, frameio_token fio-u-{64},
gitlab_token glcbt-{2}_{20}, gitlab_token glagent-{50}, gitlab_token GR1348941{20}, google_oauth_secret GOCSPX-{28},
grafana_token glsa_{32}_{8x}, grafana_token eyJrIjoi{80}, harness_key pat.{22}.{24}.{20}, heroku_key HRKU-{60},
infracost_key ico-{32}, intra42_secret s-s4t2ud-{64x}, linear_key lin_api_{40}, mailgun_key key-{32x},
maxmind_key {6}_{29}_mmk, model_api_key sk-{20}T3BlbkFJ{20}, model_api_key sk-svcacct-{90}, model_api_key pplx-{48},
new_relic_key NRAK-{27}, notion_token ntn_12345678901{35}, octopus_key API-{26}, onepassword_token ops_eyJ{250},
openshift_token sha256~{43}, planetscale_token pscale_pw_{43}, postman_key PMAK-{24x}-{34x}, prefect_key pnu_{36},
pulumi_token pul-{40x}, readme_key rdme_{70x}, rubygems_key rubygems_{48x}, scalingo_token tk-us-{48},
sendgrid_key SG.{22}.{43}, sendinblue_key xkeysib-{64x}-{16}, sentry_token sntryu_{64x},
settlemint_token sm_pat_{16}, shippo_token shippo_live_{40x}, shopify_token shpat_{32x}, slack_token xapp-1-{40},
slack_webhook hooks.slack.com/triggers/{44}, sonar_token squ_{40x}, sourcegraph_token sgp_{16x}_{40x},
square_token sq0atp-{22}, stripe_key whsec_{32}, teams_webhook a.test/IncomingWebhook/{32x}/{8x},
telegram_token 123456789:AA{33}, terraform_token {14}.atlasv1.{67}, typeform_token tfp_{59}, vault_token hvs.{90},
yandex_key AQVN{36}";

fn filled(form: &str) -> String {
    let fill = |size: &str| match size.strip_suffix('x') {
        Some(length) => "0f".repeat(length.parse::<usize>().unwrap() / 2),
        None => token("", size.parse().unwrap()),
    };
    form.split('{').map(|piece| piece.split_once('}').map_or(piece.into(), |(size, rest)| fill(size) + rest)).collect()
}

#[test]
fn a_prefix_gives_a_token_away() {
    let sanitizer = sanitizer();
    for (kind, form) in TOKENS.split(',').map(|row| row.trim().split_once(' ').unwrap()) {
        let text = format!("run {} now", filled(form));
        let clean = sanitizer.text(&text);
        assert!(clean.ends_with(&format!("{MARK}{kind}> now")), "{form}: {clean}");
        assert!(!clean.contains("Q7") && !clean.contains("0f"), "{form}: {clean}");
    }
}
