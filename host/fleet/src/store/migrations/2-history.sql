ALTER TABLE repos ADD COLUMN watched_since BIGINT;
UPDATE repos SET watched_since = gathered_at;

ALTER TABLE uses ADD COLUMN first_seen BIGINT NOT NULL DEFAULT 0;
UPDATE uses SET first_seen = (
  SELECT repos.gathered_at FROM projects JOIN repos ON repos.id = projects.repo_id WHERE projects.id = uses.project_id
);

ALTER TABLE blind_spots ADD COLUMN gone_at BIGINT;

CREATE TABLE past_uses (
  repo_id BIGINT NOT NULL REFERENCES repos (id) ON DELETE CASCADE,
  package_id BIGINT NOT NULL,
  commit_id TEXT NOT NULL,
  folder TEXT NOT NULL,
  listed_in TEXT NOT NULL,
  manifest TEXT,
  dev BIGINT,
  chain TEXT NOT NULL,
  first_seen BIGINT NOT NULL,
  last_seen BIGINT NOT NULL,
  gone_at BIGINT NOT NULL
);
CREATE INDEX past_uses_by_repo ON past_uses (repo_id);
CREATE INDEX past_uses_by_package ON past_uses (package_id);
