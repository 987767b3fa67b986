-- What is wrong, and what to do about it, as `gobble status` prints it.

CREATE VIEW gobble.problems (tenant, dataset, problem, advice) WITH (security_invoker) AS
SELECT d.tenant, d.dataset, found.*
FROM gobble.datasets d,
     LATERAL (VALUES
         ('sealing fails: ' || d.seal_error,
          'Check the store and the keeper''s log. The hot tail keeps the events meanwhile.'),
         ('upkeep fails: ' || d.compaction_error, 'Run `gobble verify`.'),
         ('the journal is behind: ' || d.journal_error,
          'Check that the keeper may write to the store. Until then a recovery would miss changes.'),
         (CASE WHEN d.hot_bytes >= 0.8 * (d.policy -> 'hot_tail_bytes')::bigint
               THEN 'the hot tail is nearly full, and ingest stops when it is' END,
          'Check the keeper, add another, or raise the policy''s hot_tail_bytes.')
     ) AS found (problem, advice)
WHERE found.problem IS NOT NULL
UNION ALL
SELECT tenant, dataset, format('the Kafka source %s is %s: %s', source, state, last_error),
       'Change it with `gobble kafka set`. It resumes where it stopped.'
FROM gobble.kafka_sources
WHERE state IN ('failing', 'blocked')
UNION ALL
SELECT tenant, NULL, format('the quota %s is %s%% used', quota, used * 100 / amount),
       'Free some, or raise it with `gobble tenant set`.'
FROM gobble.quotas
WHERE amount IS NOT NULL AND used >= 0.9 * amount
UNION ALL
SELECT tenant, NULL, format('the key %s expires at %s', id, date_trunc('second', expires_at)),
       'Make another with `gobble key create`.'
FROM gobble.keys
WHERE state = 'active' AND expires_at - now() < least(interval '7 days', now() - created_at)
UNION ALL
SELECT tenant, NULL,
       format('refused in the last ten minutes (%s): %s', sum(times), detail ->> 'reason'),
       'gobble.audit_log says for whom.'
FROM gobble.audit_log
WHERE action = 'refuse' AND happened_at > now() - interval '10 minutes'
GROUP BY tenant, detail;
