-- One row. `settings` are those of the latest sync.
CREATE TABLE fleet (
  schema_version BIGINT NOT NULL,
  settings TEXT
);
INSERT INTO fleet (schema_version) VALUES (0);

CREATE TABLE repos (
  id {id},
  address TEXT NOT NULL UNIQUE,
  remote TEXT NOT NULL,
  identity TEXT NOT NULL UNIQUE,
  head TEXT,
  commit_id TEXT,
  settings TEXT,
  gathered_at BIGINT,
  checked_at BIGINT,
  error TEXT
);

-- A text that is absent is empty, since no two NULLs are equal.
CREATE TABLE packages (
  id {id},
  search_key TEXT NOT NULL,
  ecosystem TEXT NOT NULL,
  name TEXT NOT NULL,
  version TEXT NOT NULL,
  specifier TEXT NOT NULL,
  alias TEXT NOT NULL,
  UNIQUE (search_key, ecosystem, name, version, specifier, alias)
);

CREATE TABLE projects (
  id {id},
  repo_id BIGINT NOT NULL REFERENCES repos (id) ON DELETE CASCADE,
  ecosystem TEXT NOT NULL,
  folder TEXT NOT NULL,
  file TEXT NOT NULL
);
CREATE INDEX projects_by_repo ON projects (repo_id);

-- No package is ever deleted, so the two that a row names need no check.
CREATE TABLE uses (
  project_id BIGINT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
  package_id BIGINT NOT NULL,
  parent_id BIGINT,
  dev BIGINT,
  listed_in TEXT,
  declared_in TEXT,
  PRIMARY KEY (project_id, package_id)
) {clustered};
CREATE INDEX uses_by_package ON uses (package_id);

CREATE TABLE blind_spots (
  id {id},
  repo_id BIGINT NOT NULL REFERENCES repos (id) ON DELETE CASCADE,
  search_key TEXT NOT NULL,
  reach TEXT NOT NULL,
  ecosystem TEXT,
  name TEXT,
  version TEXT,
  cause TEXT NOT NULL,
  path TEXT,
  details TEXT NOT NULL
);
CREATE INDEX blind_spots_by_repo ON blind_spots (repo_id);
CREATE INDEX blind_spots_by_key ON blind_spots (search_key);

CREATE TABLE finding_kinds (
  kind TEXT PRIMARY KEY,
  probe TEXT NOT NULL
);

CREATE TABLE findings (
  repo_id BIGINT NOT NULL REFERENCES repos (id) ON DELETE CASCADE,
  kind TEXT NOT NULL,
  severity TEXT NOT NULL,
  is_risk BIGINT NOT NULL,
  path TEXT NOT NULL,
  line BIGINT,
  subject TEXT NOT NULL,
  message TEXT NOT NULL
);
CREATE INDEX findings_by_repo ON findings (repo_id);
