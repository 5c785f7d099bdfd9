-- Each line of pushes in a local clone. A PR's key is its repo, a colon and this name.
CREATE TABLE series (
    number INTEGER PRIMARY KEY, -- the highest was reviewed last
    repo   TEXT NOT NULL,
    name   TEXT NOT NULL,
    body   TEXT NOT NULL, -- a Series, as JSON
    UNIQUE (repo, name)
) STRICT;

-- An approved draft outlives its dot, and still has to find that dot's tracker.
CREATE TABLE deleted_dots (
    id   TEXT PRIMARY KEY,
    body TEXT NOT NULL -- a Dot, as JSON
) STRICT, WITHOUT ROWID;

UPDATE runs SET summary = json_set(summary, '$.base',
    (SELECT body ->> 'base' FROM run_bodies WHERE run = runs.number))
WHERE summary ->> 'state' = 'done';

-- A branch had one line of pushes, under its own name. Its drafts and marks may have outlived
-- its runs. Of several rows for one branch, the last one stays.
INSERT OR REPLACE INTO series (repo, name, body)
SELECT repo, name, json_object('name', name, 'branch', name, 'head', head)
FROM (
    SELECT repo, body ->> 'branch' AS name, body ->> 'head' AS head, body ->> 'pr' AS pr,
        0 AS source, number AS position
    FROM drafts
    UNION ALL
    SELECT substr(pr, 1, length(pr) - length(summary ->> 'headName') - 1), summary ->> 'headName',
        summary ->> 'head', pr, 1, started
    FROM runs WHERE summary ->> 'state' = 'done'
)
WHERE head IS NOT NULL AND pr = repo || ':' || name
ORDER BY source, position;

-- States that only a sentence told.
UPDATE marks SET body = json_set(body,
    '$.by', iif(body ->> 'verdict' = 'pass' AND body ->> 'note' GLOB 'Ticked on GitHub by *',
                'github', 'window'),
    '$.anchor', json_object('id', body ->> 'findingId', 'severity', 'critical'));

UPDATE drafts SET body = json_set(body, '$.lapse', json_object(
    'cause', CASE
        WHEN body ->> 'note' GLOB 'Its dot is paused.*' THEN 'dot-paused'
        WHEN body ->> 'note' = 'Its dot was deleted.' THEN 'dot-deleted'
        WHEN body ->> 'note' GLOB 'A later push (*' THEN 'fixed'
        WHEN body -> 'defect' != 'null' THEN 'withdrawn'
        ELSE 'outdated' END,
    'why', coalesce(body ->> 'note', '')))
WHERE state = 'expired';

UPDATE drafts SET body = json_set(body,
    '$.held', (SELECT body ->> 'detail' FROM decisions
               WHERE draft = drafts.id AND body ->> 'what' = 'Held' ORDER BY number LIMIT 1),
    '$.base', (SELECT summary ->> 'base' FROM runs WHERE runs.id = drafts.body ->> 'runId'));

UPDATE drafts SET body = json_set(body, '$.anchor', json_object('id', body ->> '$.findingIds[0]'))
WHERE kind = 'file_defect' AND (
    body ->> '$.defect.basis' IN ('by-hand', 'behavior-change')
    OR body ->> '$.defect.basis' = 'reading' AND body ->> '$.findingIds[0]' GLOB 'change-*');

-- The anchors above hold only an id. The app reads the rest from the stored runs and audits.
INSERT INTO settings (name, body)
SELECT 'upgradeIsPending', 'true'
WHERE EXISTS (SELECT 1 FROM marks) OR EXISTS (SELECT 1 FROM drafts)
    OR EXISTS (SELECT 1 FROM audit_notes);
