-- A store at version 1 of the schema. It is never edited.
CREATE TABLE fleet (schema_version BIGINT NOT NULL, settings TEXT);
CREATE TABLE repos (id INTEGER PRIMARY KEY AUTOINCREMENT, address TEXT NOT NULL UNIQUE, remote TEXT NOT NULL, identity TEXT NOT NULL UNIQUE, head TEXT, commit_id TEXT, settings TEXT, gathered_at BIGINT, checked_at BIGINT, error TEXT);
CREATE TABLE packages (id INTEGER PRIMARY KEY AUTOINCREMENT, search_key TEXT NOT NULL, ecosystem TEXT NOT NULL, name TEXT NOT NULL, version TEXT NOT NULL, specifier TEXT NOT NULL, alias TEXT NOT NULL, UNIQUE (search_key, ecosystem, name, version, specifier, alias));
CREATE TABLE projects (id INTEGER PRIMARY KEY AUTOINCREMENT, repo_id BIGINT NOT NULL REFERENCES repos (id) ON DELETE CASCADE, ecosystem TEXT NOT NULL, folder TEXT NOT NULL, file TEXT NOT NULL);
CREATE INDEX projects_by_repo ON projects (repo_id);
CREATE TABLE uses (project_id BIGINT NOT NULL REFERENCES projects (id) ON DELETE CASCADE, package_id BIGINT NOT NULL, parent_id BIGINT, dev BIGINT, listed_in TEXT, declared_in TEXT, PRIMARY KEY (project_id, package_id)) WITHOUT ROWID;
CREATE INDEX uses_by_package ON uses (package_id);
CREATE TABLE blind_spots (id INTEGER PRIMARY KEY AUTOINCREMENT, repo_id BIGINT NOT NULL REFERENCES repos (id) ON DELETE CASCADE, search_key TEXT NOT NULL, reach TEXT NOT NULL, ecosystem TEXT, name TEXT, version TEXT, cause TEXT NOT NULL, path TEXT, details TEXT NOT NULL);
CREATE INDEX blind_spots_by_repo ON blind_spots (repo_id);
CREATE INDEX blind_spots_by_key ON blind_spots (search_key);
CREATE TABLE finding_kinds (kind TEXT PRIMARY KEY, probe TEXT NOT NULL);
CREATE TABLE findings (repo_id BIGINT NOT NULL REFERENCES repos (id) ON DELETE CASCADE, kind TEXT NOT NULL, severity TEXT NOT NULL, is_risk BIGINT NOT NULL, path TEXT NOT NULL, line BIGINT, subject TEXT NOT NULL, message TEXT NOT NULL);
CREATE INDEX findings_by_repo ON findings (repo_id);

INSERT INTO fleet VALUES (1, 'settings');
INSERT INTO repos VALUES (1, 'app', '{remote}', '{remote}', 'c0ffee', 'c0ffee', 'settings', 86400, 172800, NULL);
INSERT INTO packages VALUES (1, 'express', 'npm', 'express', '4.19.2', '', ''), (2, 'lodash', 'npm', 'lodash', '4.17.20', '', '');
INSERT INTO projects VALUES (1, 1, 'npm', '.', 'package-lock.json');
INSERT INTO uses VALUES (1, 1, NULL, 0, NULL, 'package.json'), (1, 2, 1, 0, NULL, NULL);
INSERT INTO blind_spots VALUES (1, 1, '', 'ecosystem', 'hex', NULL, NULL, 'file_not_read', 'chat/mix.exs', 'its packages are not read');
INSERT INTO finding_kinds VALUES ('ci.example', 'ci');
INSERT INTO findings VALUES (1, 'ci.example', 'high', 1, '.github/workflows/ci.yml', 3, 'unit', 'it is an example');
