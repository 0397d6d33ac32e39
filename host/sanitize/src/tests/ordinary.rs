//! Text that is close to a secret's shape, and stays whole.

use serde_json::json;

use super::sanitizer;

const TEXTS: &str = r#"
git@git.test:team/repo.git ssh://git@git.test/a.git https://jdoe123@git.test/a.git https://Contoso@git.test/a
git+ssh://git.test:team/repo.git@v1 git+https://git.test:8443/a/b@main http://[::1]:4873/@scope/name
docker://alpine:3.20@sha256:0f0f0f0f docker://r.test:5000/a@sha256:0f0f0f0f file://C:/work/@scope/a
https://${TOKEN}@git.test/a https://$USER:$PASS@git.test/a http://db:${PORT}/a@b
pkg:npm/%40scope/token@1.0.0 pkg:maven/io.jsonwebtoken/jjwt@0.12.6 io.jsonwebtoken:jjwt-api:0.12.6
r.test/vault-secret:1.2.3 arn:aws:secretsmanager:eu:1:secret:name
npm run generate-token:prod && npm run reset-password:dev && php artisan key:generate
mkdir -p dir && docker run -p 80:80 image && ssh -p 22 host
mysql -u root -p
mysql -u root -p shop
mysql -P3306 -p$PASSWORD -p"${PASSWORD}" --protocol tcp
mysql shop && mkdir -pv dir
docker run --name mysql -p3306:3306 image
docker run --name mongo -p 27017:27017 image
curl "a" && docker run "b" -u 1000:1000 image
sshpass -e ssh -p 22 host
sshpass -p "$PASSWORD" ssh -p 22 host
echo "$TOKEN" | docker login -u ci --password-stdin
echo ${{ secrets.TOKEN }} | docker login --password-stdin
docker login -u ci -p ${{ secrets.TOKEN }} r.test
curl -H "X-Api-Key: $KEY" -H "PRIVATE-TOKEN: ${TOKEN}" -H "Authorization: Bearer ${{ secrets.TOKEN }}"
curl -H "Authorization: Negotiate $TICKET" -H "Content-Type: application/json"
curl -d '{"password": "'"$PASSWORD"'", "token": "${TOKEN}", "key": "name"}'
npm config set //registry.example.test/:_authToken ${NPM_TOKEN}
`id-token: write` for job `release`
echo "Enter your password: " && echo "GITHUB_TOKEN: missing, so nothing is published"
run ${TOKEN:-} ${TOKEN:?unset} ${TOKEN:+yes} ${TOKEN:0:4} ${TOKEN:-$OTHER}
SECRET_KEY_BASE=$KEY SECRET_KEY_BASE_DUMMY=1 SECRET_NAME=prod2024Database PASSWORD_MIN_LENGTH=8
CACHE_KEY=0f0f0f0f0f0f0f0f GPG_KEY=0F0F0F0F0F0F0F0F SORT_KEY=name MAX_TOKENS=4096 BYPASS=1
GOOGLE_APPLICATION_CREDENTIALS=/run/key.json CREDENTIALS=./key.json PWD=/app
psql --no-password shop && gh auth login --with-token file
gcloud auth print-access-token && app --key server.pem --secret name
openssl rsa -passin env:PASSWORD -passout file:pass.txt
{"@acme/auth-token": "^4.0.0", "jsonwebtoken": "9.0.3", "@acme/password": "workspace:*"}
curl -H "Authorization: Bearer "$TOKEN https://ci:$PASS@r.test/@scope/a ssh://git@git.test:repo.git@v1
bundle config mirror.https://gems.test https://mirror.test
gh secret set NAME --body "$VALUE"
printf '%s' "$TOKEN" | docker login --password-stdin
printf "%s\n" $TOKEN | docker login --password-stdin
cargo login --registry own && cargo login $TOKEN && cargo login < token.txt && snyk auth --help
secret_key_base: <%= ENV["SECRET_KEY_BASE"] %>
"#;

#[test]
fn references_names_and_other_options_stay() {
    let sanitizer = sanitizer();
    let changed = TEXTS.lines().filter_map(|text| Some(sanitizer.text(text)).filter(|clean| clean != text));
    assert_eq!(changed.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn strings_that_are_no_command_together_stay() {
    let text = json!({
        "commands": ["mysql -u root", "mkdir -pv dir", "docker login r.test", "ssh -p 22 host"],
        "names": ["API_TOKEN", "DB_PASSWORD", "curl", "mysql", "token", "secret", "zip"],
        "lists": [["db", "--password"], ["next"], "--password", {"next": 1}],
        "references": ["db", "--password", "$PASSWORD", "--token", "${{ secrets.TOKEN }}", "--token", "--verbose"],
        "option": "--password",
        "next": "value",
    });
    assert_eq!(sanitizer().json(text.to_string()), text.to_string());
}
