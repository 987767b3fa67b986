SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA gobble;
ALTER SCHEMA gobble OWNER TO gobble_admin;
CREATE EXTENSION IF NOT EXISTS gobble WITH SCHEMA gobble;
CREATE SCHEMA main;
ALTER SCHEMA main OWNER TO gobble_owner;
CREATE SEQUENCE gobble.event_id_1
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE gobble.event_id_1 OWNER TO gobble_owner;
CREATE FOREIGN TABLE main.logs (
    event_time timestamp with time zone,
    event_id bigint,
    ingest_time timestamp with time zone,
    raw jsonb,
    ts bigint,
    n bigint,
    ref text COLLATE pg_catalog.pg_c_utf8,
    kind text COLLATE pg_catalog.pg_c_utf8,
    price double precision,
    note text COLLATE pg_catalog.pg_c_utf8,
    extra jsonb,
    code text COLLATE pg_catalog.pg_c_utf8
)
SERVER gobble
OPTIONS (
    dataset_id '1'
);
ALTER FOREIGN TABLE ONLY main.logs ALTER COLUMN event_time OPTIONS (
    path '@event_time'
);
ALTER FOREIGN TABLE ONLY main.logs ALTER COLUMN event_id OPTIONS (
    path '@event_id'
);
ALTER FOREIGN TABLE ONLY main.logs ALTER COLUMN ingest_time OPTIONS (
    path '@ingest_time'
);
ALTER FOREIGN TABLE ONLY main.logs ALTER COLUMN raw OPTIONS (
    path ''
);
ALTER FOREIGN TABLE ONLY main.logs ALTER COLUMN ts OPTIONS (
    path '/ts'
);
ALTER FOREIGN TABLE ONLY main.logs ALTER COLUMN n OPTIONS (
    path '/n'
);
ALTER FOREIGN TABLE ONLY main.logs ALTER COLUMN ref OPTIONS (
    path '/ref'
);
ALTER FOREIGN TABLE ONLY main.logs ALTER COLUMN kind OPTIONS (
    path '/kind'
);
ALTER FOREIGN TABLE ONLY main.logs ALTER COLUMN price OPTIONS (
    path '/price'
);
ALTER FOREIGN TABLE ONLY main.logs ALTER COLUMN note OPTIONS (
    path '/note'
);
ALTER FOREIGN TABLE ONLY main.logs ALTER COLUMN extra OPTIONS (
    path '/extra'
);
ALTER FOREIGN TABLE ONLY main.logs ALTER COLUMN code OPTIONS (
    path '/n'
);
ALTER FOREIGN TABLE main.logs OWNER TO gobble_owner;
COPY gobble.tenant (id, name, database, is_ready, default_policy, quotas, former_ids, created_at, suspended_at, dropped_at) FROM stdin;
1	main	\N	t	{}	{}	{}	2026-12-31 10:50:05.983778+00	\N	\N
\.
COPY gobble.dataset (id, tenant_id, name, schema_version, policy_version, revision, created_at, dropped_at) FROM stdin;
1	1	logs	3	3	8	2026-12-31 10:50:06.290302+00	\N
\.
COPY gobble.action (id, dataset_id, tenant_id, kind, summary, change, withdraws, evidence, expected, recommended_at, state, is_automatic, policy_version, way_back, applied_at, stale_versions, stale_bytes, finished_at, settled_at, storage_change, ended_at, end_reason) FROM stdin;
1	1	1	drawn	A change for a test.	{"rollups": {"by_kind": {"by": ["/kind"], "bigints": ["/n"], "doubles": ["/price"], "seconds": 60}}}	\N	[]	{}	2026-12-31 10:50:08.511204+00	applied	f	3	{"rollups": {"by_kind": null}}	2026-12-31 10:50:08.600159+00	\N	\N	2026-12-31 10:50:08.601155+00	2026-12-31 10:50:08.601155+00	0	\N	\N
\.
COPY gobble.action_pattern (action_id, key, tenant_id, is_target, bytes_before, logical_bytes_before, runs, bytes_read, execution_ms, logical_bytes) FROM stdin;
\.
COPY gobble.adviser (dataset_id, tenant_id, claimant, claimed_at, requested_at, looked_at, due_at, revision, basis, verdict, error) FROM stdin;
1	1	\N	\N	\N	2026-12-31 10:50:06.290302+00	2026-12-31 11:50:06.290302+00	8	\N	\N	\N
\.
COPY gobble.audit_record (id, tenant_id, happened_at, login, action, dataset, detail, times) FROM stdin;
1	1	2026-12-31 10:50:05.992338+00	gobble_admin	create tenant	\N	\N	1
2	1	2026-12-31 10:50:06.027596+00	gobble_admin	create key	\N	{"id": "bf9e996662368602", "name": "gobble env", "login": "gobble_key_bf9e996662368602", "scopes": ["admin"], "datasets": null, "expires_at": null, "revoked_at": null}	1
3	1	2026-12-31 10:50:06.311963+00	main	create dataset	logs	\N	1
4	1	2026-12-31 10:50:06.33807+00	main	set policy	logs	{"history": "100 years", "block_rows": 16, "group_size": 2, "seal_after": "100 years", "field_roles": {"/ref": "identifier"}, "partition_by": [{"field": "/kind"}], "compact_segments": 0}	1
5	1	2026-12-31 10:50:06.474046+00	main	delete	logs	{"to": "2026-01-01T00:00:05+00:00", "from": "2026-01-01T00:00:05+00:00", "events": 1}	1
6	1	2026-12-31 10:50:06.739716+00	main	purge	logs	\N	1
7	1	2026-12-31 10:50:08.423171+00	main	create tag	logs	{"tag": "early"}	1
8	1	2026-12-31 10:50:08.599606+00	main	set policy	logs	{"rollups": {"by_kind": {"by": ["/kind"], "bigints": ["/n"], "doubles": ["/price"], "seconds": 60}}}	1
9	1	2026-12-31 10:50:08.600581+00	main	apply	logs	{"action": 1}	1
10	1	2026-12-31 10:50:08.779393+00	main	set column	logs	{"name": "code", "path": "/n", "type": "text"}	1
11	1	2026-12-31 10:50:08.817934+00	main	delete	logs	{"to": "2026-01-01T00:01:39+00:00", "from": "2026-01-01T00:00:09+00:00", "events": 2}	1
\.
COPY gobble.batch (dataset_id, first_event_id, tenant_id, ingest_time, min_time, max_time, committed_at, row_count, memory_bytes, needs_schema, damage, hash, tally_fields, tally_kinds, tally_counts, blob) FROM stdin;
1	121	1	2026-12-31 10:50:09.545658+00	2026-01-01 00:02:00+00	2026-01-01 00:02:04+00	2026-12-31 10:50:09.576704+00	5	2411	f	\N	\\xead3e6715d188cd629fbdcc88b25dee41479800a5244cd44733c5df66fb8d064	{1,2,3,4,5,6,7,8,9,10,11,12}	{2,2,8,8,5,8,13,2,2,2,2,2}	{5,5,5,5,5,5,5,1,1,1,1,1}	\\x47424201b7904018ce45b99128b52ffd60b300dd0700440d05230b032f747319022f6e0a042f72656628052f6b696e640a062f707269636514052f6e6f7465aa010b2f65787472612f6b657930023132333402f0e5ad950df2e5ad950df4e5ad950df6e5ad950df8e5ad950df001f201f401f601f801077265662d31323031323334016162016102f2bb0102babd010282bf0102cac0010292c2012170617263656c20313231323020686173206c656674207468652064c3a970c3b47432323133323234323335323480b8bad489d2a30680897a00070313263644566306017306018301060193010601a30110007af1bed902f8066806680668238b5a986b03dc01c780135d710be0047007383330e61e
\.
COPY gobble.compaction (dataset_id, tenant_id, claimed_for, rested_at, requested_at, mend_at, mend_by, mended_revision, purge_through, is_purging, purged_at, failures, failed_work, retry_at, error) FROM stdin;
1	1	\N	2026-12-31 10:50:06.290302+00	\N	2026-12-31 10:51:08.934137+00	2026-12-31 16:50:08.934137+00	8	1	f	2026-12-31 10:50:06.826818+00	0	\N	2026-12-31 10:50:08.934137+00	\N
\.
COPY gobble.counter (dataset_id, name, label, value) FROM stdin;
1	sealed_events		120
1	sealed_bytes		2396
1	segment_build_seconds_sum		0.105088
1	segment_build_seconds_bucket	0.1	4
1	segment_build_seconds_bucket	0.025	2
1	segment_build_seconds_bucket	0.5	4
1	segment_build_seconds_bucket	Infinity	4
1	segment_build_seconds_bucket	2.5	4
1	segment_build_seconds_bucket	60	4
1	segment_build_seconds_bucket	10	4
1	built_memory		34602
1	built_bytes		25640
1	queries_total	ok	15
1	query_seconds_sum		0.168023
1	query_seconds_bucket	0.1	15
1	query_seconds_bucket	0.025	15
1	query_seconds_bucket	0.5	15
1	query_seconds_bucket	Infinity	15
1	query_seconds_bucket	2.5	15
1	query_seconds_bucket	60	15
1	query_seconds_bucket	10	15
1	query_cpu_seconds_total		0.08865899999999999
1	query_segments_total		54
1	query_segments_skipped_total		14
1	query_read_bytes_total		46724
1	query_avoided_bytes_total		251804
1	query_object_requests_total		26
\.
COPY gobble.dataset_column (dataset_id, name, tenant_id, place, path, type, applied_type, is_declared) FROM stdin;
1	ts	1	1	/ts	bigint	bigint	f
1	n	1	2	/n	bigint	bigint	f
1	ref	1	3	/ref	text	text	f
1	kind	1	4	/kind	text	text	f
1	price	1	5	/price	double precision	double precision	f
1	note	1	6	/note	text	text	f
1	extra	1	7	/extra	jsonb	jsonb	f
1	code	1	8	/n	text	text	t
\.
COPY gobble.dataset_total (dataset_id, tenant_id, segment_count, row_count, bytes, synopsis_bytes, changes) FROM stdin;
1	1	4	119	22116	3739	9
\.
COPY gobble.deletion (id, dataset_id, tenant_id, number, event_count, min_time, max_time, committed_at, removed_at, deleted_by, event_times, event_ids) FROM stdin;
1	1	1	1	1	2026-01-01 00:00:05+00	2026-01-01 00:00:05+00	2026-12-31 10:50:06.474962+00	2026-12-31 10:50:06.814189+00	main	{["2026-01-01 00:00:05+00","2026-01-01 00:00:05+00"]}	{[6,7)}
2	1	1	2	2	2026-01-01 00:00:09+00	2026-01-01 00:01:39+00	2026-12-31 10:50:08.819023+00	\N	main	{["2026-01-01 00:00:09+00","2026-01-01 00:00:09+00"],["2026-01-01 00:01:39+00","2026-01-01 00:01:39+00"]}	{[10,11),[100,101)}
\.
COPY gobble.deletion_turn (dataset_id, tenant_id, last_number) FROM stdin;
1	1	2
\.
COPY gobble.discovery_lock (dataset_id, tenant_id) FROM stdin;
1	1
\.
COPY gobble.event_id_lock (dataset_id, tenant_id) FROM stdin;
1	1
\.
COPY gobble.field (dataset_id, id, tenant_id, path, kinds, first_seen) FROM stdin;
1	1	1	/ts	4	2026-12-31 10:50:06.424577+00
1	2	1	/n	4	2026-12-31 10:50:06.424577+00
1	3	1	/ref	256	2026-12-31 10:50:06.424577+00
1	4	1	/kind	256	2026-12-31 10:50:06.424577+00
1	5	1	/price	32	2026-12-31 10:50:06.424577+00
1	6	1	/note	256	2026-12-31 10:50:06.424577+00
1	7	1	/extra	8192	2026-12-31 10:50:06.424577+00
1	8	1	/extra/key0	4	2026-12-31 10:50:06.424577+00
1	9	1	/extra/key1	4	2026-12-31 10:50:06.424577+00
1	10	1	/extra/key2	4	2026-12-31 10:50:06.424577+00
1	11	1	/extra/key3	4	2026-12-31 10:50:06.424577+00
1	12	1	/extra/key4	4	2026-12-31 10:50:06.424577+00
1	13	1	/extra/key5	4	2026-12-31 10:50:06.424577+00
1	14	1	/extra/key6	4	2026-12-31 10:50:06.424577+00
1	15	1	/extra/key7	4	2026-12-31 10:50:06.424577+00
1	16	1	/extra/key8	4	2026-12-31 10:50:06.424577+00
1	17	1	/extra/key9	4	2026-12-31 10:50:06.424577+00
1	18	1	/extra/key10	4	2026-12-31 10:50:06.424577+00
1	19	1	/extra/key11	4	2026-12-31 10:50:06.424577+00
1	20	1	/extra/key12	4	2026-12-31 10:50:06.424577+00
1	21	1	/extra/key13	4	2026-12-31 10:50:06.424577+00
1	22	1	/extra/key14	4	2026-12-31 10:50:06.424577+00
1	23	1	/extra/key15	4	2026-12-31 10:50:06.424577+00
1	24	1	/extra/key16	4	2026-12-31 10:50:06.424577+00
1	25	1	/extra/key17	4	2026-12-31 10:50:06.424577+00
1	26	1	/extra/key18	4	2026-12-31 10:50:06.424577+00
1	27	1	/extra/key19	4	2026-12-31 10:50:06.424577+00
1	28	1	/extra/key20	4	2026-12-31 10:50:06.424577+00
1	29	1	/extra/key21	4	2026-12-31 10:50:06.424577+00
1	30	1	/extra/key22	4	2026-12-31 10:50:06.424577+00
1	31	1	/extra/key23	4	2026-12-31 10:50:06.424577+00
1	32	1	/extra/key24	4	2026-12-31 10:50:06.424577+00
1	33	1	/extra/key25	4	2026-12-31 10:50:06.424577+00
1	34	1	/extra/key26	4	2026-12-31 10:50:06.424577+00
1	35	1	/extra/key27	4	2026-12-31 10:50:06.424577+00
1	36	1	/extra/key28	4	2026-12-31 10:50:06.424577+00
1	37	1	/extra/key29	4	2026-12-31 10:50:06.424577+00
1	38	1	/extra/key30	4	2026-12-31 10:50:06.424577+00
1	39	1	/extra/key31	4	2026-12-31 10:50:06.424577+00
1	40	1	/extra/key32	4	2026-12-31 10:50:06.424577+00
1	41	1	/extra/key33	4	2026-12-31 10:50:06.424577+00
1	42	1	/extra/key34	4	2026-12-31 10:50:06.424577+00
1	43	1	/extra/key35	4	2026-12-31 10:50:06.424577+00
1	44	1	/extra/key36	4	2026-12-31 10:50:06.424577+00
1	45	1	/extra/key37	4	2026-12-31 10:50:06.424577+00
1	46	1	/extra/key38	4	2026-12-31 10:50:06.424577+00
1	47	1	/extra/key39	4	2026-12-31 10:50:06.424577+00
\.
COPY gobble.field_count (dataset_id, field_id, kind, tenant_id, value_count) FROM stdin;
1	40	2	1	3
1	7	13	1	119
1	33	2	1	3
1	27	2	1	3
1	10	2	1	3
1	34	2	1	3
1	5	5	1	119
1	26	2	1	3
1	45	2	1	3
1	39	2	1	3
1	28	2	1	3
1	46	2	1	3
1	18	2	1	3
1	41	2	1	3
1	32	2	1	3
1	13	2	1	2
1	21	2	1	3
1	47	2	1	3
1	37	2	1	3
1	2	2	1	119
1	15	2	1	3
1	31	2	1	3
1	17	2	1	3
1	38	2	1	3
1	19	2	1	3
1	42	2	1	3
1	12	2	1	3
1	1	2	1	119
1	22	2	1	3
1	16	2	1	3
1	4	8	1	119
1	9	2	1	3
1	43	2	1	3
1	30	2	1	3
1	36	2	1	3
1	8	2	1	3
1	11	2	1	3
1	24	2	1	3
1	25	2	1	3
1	20	2	1	3
1	35	2	1	3
1	44	2	1	3
1	23	2	1	3
1	14	2	1	3
1	6	8	1	119
1	3	8	1	119
1	29	2	1	3
\.
COPY gobble.file_position (dataset_id, path_sha256, tenant_id, length, hash, stamp, encoding) FROM stdin;
\.
COPY gobble.filter_group (id, dataset_id, tenant_id, tier, builder, filter_bytes, bytes, sha256, is_stale, retired_at, state, object_key, segment_ids) FROM stdin;
4	1	1	2	9565	377	238	\\xa73aeff403353a68ce0a1843f2fb5109e0d9803103e434d0fc111e24c29aab56	f	\N	PUBLISHED	tenant-1/4cffbb0a/dataset-1/d596ee7c-649a-433f-8ebb-75e34684dec0.group	{2,3,4}
\.
COPY gobble.segment (id, dataset_id, tenant_id, row_count, block_count, min_time, max_time, bytes, synopsis_bytes, index_offset, index_length, index_checksum, memory_bytes, created_at, published_at, retired_at, retired_in, purged_through, suspected_at, repaired_at, is_recorded, policy_version, rewrites, state, object_key, synopsis_key, sha256, synopsis_sha256, retired_by, error, partition_claims, partition) FROM stdin;
5	1	1	15	1	2026-01-01 00:01:03+00	2026-01-01 00:01:59+00	4845	405	1397	450	-5420012336506607572	4714	2026-12-31 10:50:08.915977+00	2026-12-31 10:50:08.926908+00	\N	\N	0	\N	\N	t	3	0	PUBLISHED	tenant-1/4cffbb0a/dataset-1/5-57f36a78.parquet	tenant-1/4cffbb0a/dataset-1/5-57f36a78.synopsis	\\x1db560bc58c8331cfc96973a3e2a8ad7f9e5a28e16b44d323142d5b689eb9178	\\xc29954899877a2f904369c6822c6f2b385c58535fce996749d58394830b6adad	\N	\N	\\x0101052f6b696e6400010601623e208cc7	{"/kind": "b"}
2	1	1	15	1	2026-01-01 00:00:03+00	2026-01-01 00:00:59+00	4835	326	1391	450	7491640643634483337	4700	2026-12-31 10:50:06.572914+00	2026-12-31 10:50:06.583136+00	\N	\N	1	\N	\N	t	2	0	PUBLISHED	tenant-1/4cffbb0a/dataset-1/2-0dbed0e0.parquet	tenant-1/4cffbb0a/dataset-1/2-0dbed0e0.synopsis	\\xb1ea1bed63b2850e641768913a2b7844c8ebb748ee4301127683841ef08b472f	\\xdd10b2e84119b76bf680fa71055609ef153d0a547aac52cdda273b263ec2bda8	\N	\N	\\x0101052f6b696e6400010601623e208cc7	{"/kind": "b"}
3	1	1	44	3	2026-01-01 00:00:00+00	2026-01-01 00:00:58+00	6185	1306	2723	490	7722584808487275555	12381	2026-12-31 10:50:06.765136+00	2026-12-31 10:50:06.780495+00	\N	\N	1	\N	\N	t	2	1	PUBLISHED	tenant-1/4cffbb0a/dataset-1/3-43aa9f85.parquet	tenant-1/4cffbb0a/dataset-1/3-43aa9f85.synopsis	\\x23801cfc5e520678f3b5e5ecce39e1125041e95d251f3d02f93f98b72609e5f9	\\x029113bef0cd6f80d59396187b8ced994f8652ee61f0035f45d8f31b0157fff1	\N	\N	\\x0101052f6b696e6400010601616f7b4f0c	{"/kind": "a"}
1	1	1	45	3	2026-01-01 00:00:00+00	2026-01-01 00:00:58+00	6201	1312	2739	490	-3212092344376766483	12570	2026-12-31 10:50:06.555907+00	2026-12-31 10:50:06.582833+00	2026-12-31 10:50:06.782923+00	4	1	\N	\N	t	2	0	DELETED	tenant-1/4cffbb0a/dataset-1/1-638fa588.parquet	tenant-1/4cffbb0a/dataset-1/1-638fa588.synopsis	\\x788d5bbf1d35e47d5da1445c3c1570e50bab3e1275aaa0498ebc7f83086362ba	\\x4bb00d1d5f9fc91560a37ca0c0f0257179680875c53b89aa4ee967877aadad5e	purge	\N	\N	\N
4	1	1	45	3	2026-01-01 00:01:00+00	2026-01-01 00:01:58+00	6251	1465	2771	490	-3928935627084824180	12618	2026-12-31 10:50:08.903774+00	2026-12-31 10:50:08.927136+00	\N	\N	0	\N	\N	t	3	0	PUBLISHED	tenant-1/4cffbb0a/dataset-1/4-e3899cd0.parquet	tenant-1/4cffbb0a/dataset-1/4-e3899cd0.synopsis	\\x4e23bcc1b7a64a3c2f03f582ee314173b293b92a7907ecbf4d54984e1a7d4f51	\\x8a5784a434ccd971e0ec8231710ea089e663665b61f3181ec78e96b38cdd0569	\N	\N	\\x0101052f6b696e6400010601616f7b4f0c	{"/kind": "a"}
\.
COPY gobble.group_member (segment_id, dataset_id, tenant_id, filter_bytes, group_id, group_bytes) FROM stdin;
5	1	1	61	\N	0
2	1	1	61	4	38
3	1	1	156	4	98
4	1	1	160	4	101
\.
COPY gobble.idempotency_key (dataset_id, key_sha256, tenant_id, body_sha256, reply, expires_at) FROM stdin;
1	\\x8ee3e008395d3225aa909ff78b841bb98189d41b1462c896401761742ead0313	1	\\x0000000000000000000000000000000000000000000000000000000000000000	\\x7b7d	2027-01-01 10:50:06.409398+00
1	\\x0f132b6154bc26b4e58de71ecb47813f10fffec94edcafbd7ef4ca8faa284a6a	1	\\x0000000000000000000000000000000000000000000000000000000000000000	\\x7b7d	2027-01-01 10:50:08.71261+00
1	\\xb0b68ee2a58a3e466db5d1377523901bc13838d3b243fe6a5dccbc549afbab6b	1	\\x0000000000000000000000000000000000000000000000000000000000000000	\\x7b7d	2027-01-01 10:50:09.558363+00
\.
COPY gobble.instance (is_only_row, epoch, home, inherited_epochs, adopted_epochs, format_version, store_url, erasures, swept_at, created_at) FROM stdin;
t	4cffbb0a	16384 11021372 1798714203.987975620 16398	{}	{}	1	store	2	2026-12-31 10:50:05.932507+00	2026-12-31 10:50:05.932507+00
\.
COPY gobble.journal (dataset_id, tenant_id, state_key, taken_at, version, changes, number, begun_keys, writer, rest_until, error) FROM stdin;
1	1	tenant-1/4cffbb0a/dataset-1/7.state	2026-12-31 10:50:08.986516+00	4cffbb0a 8 9 2	9	7	{}	\N	2026-12-31 10:50:09.259201+00	\N
\.
COPY gobble.kafka_source (id, dataset_id, tenant_id, name, version, settings, created_at) FROM stdin;
\.
COPY gobble.kafka_partition (source_id, partition, tenant_id, cluster_id, next_offset, end_offset, events, rejected, rejected_bytes, advanced_at) FROM stdin;
\.
COPY gobble.kafka_rejection (source_id, partition, bytes_through, tenant_id, record_offset, events, reason, value, rejected_at) FROM stdin;
\.
COPY gobble.kafka_report (source_id, gateway_rank, tenant_id, version, state, reported_at, error, error_at, warning) FROM stdin;
\.
COPY gobble.kafka_secret (source_id, name, tenant_id, value) FROM stdin;
\.
COPY gobble.login (name, tenant_id, created_at) FROM stdin;
\.
COPY gobble.pattern (dataset_id, key, tenant_id, query, predicates, group_by, fields, runs, first_at, last_at, last_weight, mean_runs, bytes_read, logical_bytes, execution_ms, rows_matched, row_groups_matched, skips, miss_share) FROM stdin;
1	83319bb0af6eee55	1	DELETE FROM logs WHERE n = $1	[{"field": "/n", "operator": "="}]	{}	{/n,@event_time,@event_id}	1	2026-12-31 10:50:06.462524+00	2026-12-31 10:50:06.732481+00	1	1	0	0	6.285	1	0	0	0
1	a0744b79bb0e61ce	1	DELETE FROM logs WHERE n IN ($1)	[{"field": "/n", "operator": "in"}]	{}	{/n,@event_time,@event_id}	1	2026-12-31 10:50:08.805209+00	2026-12-31 10:50:09.297801+00	1	1	1229	11020	6.945	2	1	2	1
1	bee9b86d29a91116	1	SELECT n FROM logs WHERE raw -> $1 ->> $2 = $3	[{"field": "/extra/key7", "operator": "="}]	{}	{/extra/key7,/n}	1	2026-12-31 10:50:09.342881+00	2026-12-31 10:50:09.829149+00	1	1	770	22116	2.198	1	1	3	0.4
1	261ad4d409efe4e8	1	SELECT kind, count(*) FROM logs GROUP BY $1 ORDER BY $2	[]	{/kind}	{/kind}	2	2026-12-31 10:50:09.198307+00	2026-12-31 10:50:09.829149+00	1.9999993910346299	2	2601	22116	6.325	119.5	6	2	0
1	1c791a0f6c776370	1	SELECT n FROM logs WHERE ref = $1	[{"field": "/ref", "operator": "="}]	{}	{/ref,/n}	2	2026-12-31 10:50:09.249328+00	2026-12-31 10:50:09.829149+00	1.9999993910346299	2	1069	22116	3.093	1	1	5	0.3
1	a4c399c643e9af9b	1	SELECT count(*), sum(n) FROM logs	[]	{}	{/n}	1	2026-12-31 10:50:09.380278+00	2026-12-31 10:50:09.829149+00	1	1	1120	22116	8.522	59	4	0	0
1	6c547f82ebf86209	1	SELECT event_id, event_time, ingest_time, raw FROM logs ORDER BY $1	[]	{}	{@event_time,@event_id,@ingest_time,raw}	2	2026-12-31 10:50:09.103704+00	2026-12-31 10:50:09.829149+00	1.9999993910346299	2	9994	22116	5.919	119.5	8	0	0.154
1	817c9b67bab731be	1	SELECT kind, sum(n), max(price) FROM logs GROUP BY $1 ORDER BY $2	[]	{/kind}	{/kind,/n,/price}	2	2026-12-31 10:50:09.054393+00	2026-12-31 10:50:09.829149+00	1.9999993910346299	2	3331	22116	7.42	119.5	6	2	0.423
1	a788b3660e06951c	1	SELECT n, ref, kind, price, code FROM logs ORDER BY $1	[]	{}	{/n,/ref,/kind,/price}	2	2026-12-31 10:50:09.150051+00	2026-12-31 10:50:09.829149+00	1.9999993910346299	2	4168	22116	4.634	119.5	8	0	0
1	82192da83ecd265a	1	SELECT n FROM logs WHERE note LIKE $1	[{"field": "/note", "operator": "like"}]	{}	{/note,/n}	1	2026-12-31 10:50:09.297582+00	2026-12-31 10:50:09.829149+00	1	1	1279	22116	3.054	1	1	5	0.6666666666666666
\.
COPY gobble.plan (id, dataset_id, tenant_id, login, created_at, expires_at, is_presigned, segment_ids, hot_ids, last_deletion, last_stamp) FROM stdin;
\.
COPY gobble.policy (dataset_id, version, tenant_id, settings, created_at) FROM stdin;
1	1	1	{}	2026-12-31 10:50:06.290302+00
1	2	1	{"history": "100 years", "block_rows": 16, "group_size": 2, "seal_after": "100 years", "field_roles": {"/ref": "identifier"}, "partition_by": [{"field": "/kind"}], "compact_segments": 0}	2026-12-31 10:50:06.324683+00
1	3	1	{"history": "100 years", "rollups": {"by_kind": {"by": ["/kind"], "bigints": ["/n"], "doubles": ["/price"], "seconds": 60}}, "block_rows": 16, "group_size": 2, "seal_after": "100 years", "field_roles": {"/ref": "identifier"}, "partition_by": [{"field": "/kind"}], "compact_segments": 0}	2026-12-31 10:50:08.576148+00
\.
COPY gobble.query_record (tenant_id, number, dataset_id, started_at, login, query, status, sqlstate, error, predicates, group_by, time_grain, order_by, columns_decoded, planning_ms, execution_ms, cpu_ms, rows, hot_rows, segments_total, segments_after_time, segments_after_partition, segments_after_synopsis, segments_settled, segments_opened, row_groups_total, row_groups_opened, row_groups_matched, rows_matched, logical_bytes, bytes_read, object_requests, cache_hits, cache_misses, synopses, workers, task_retries, worker_shares) FROM stdin;
1	1	1	2026-12-31 10:50:06.462524+00	main	DELETE FROM logs WHERE n = $1	ok	\N	\N	[{"field": "/n", "operator": "="}]	{}	\N	{}	{/n,@event_time,@event_id}	2.591	6.285	6.181	1	60	0	0	0	0	0	0	0	0	0	1	0	0	0	0	0	{}	1	0	[{"share": 1.000, "cpu_ms": 0.363, "worker": "127.0.0.1:41865", "busy_ms": 0.750, "rows_read": 60, "bytes_read": 0, "utilisation": 0.242}]
1	2	1	2026-12-31 10:50:08.805209+00	main	DELETE FROM logs WHERE n IN ($1)	ok	\N	\N	[{"field": "/n", "operator": "in"}]	{}	\N	{}	{/n,@event_time,@event_id}	6.071	6.945	7.772	2	60	2	2	2	2	0	2	4	2	1	2	11020	1229	5	0	9	{"min/max": {"segments_removed": 0, "row_groups_probed": 3, "row_groups_removed": 2}}	1	0	[{"share": 1.000, "cpu_ms": 1.493, "worker": "127.0.0.1:41865", "busy_ms": 2.152, "rows_read": 91, "bytes_read": 1229, "utilisation": 0.347}]
1	3	1	2026-12-31 10:50:09.054393+00	main	SELECT kind, sum(n), max(price) FROM logs GROUP BY $1 ORDER BY $2	ok	\N	\N	[]	{/kind}	\N	{/kind}	{/kind,/n,/price}	6.417	9.94	13.195	2	0	4	4	4	4	0	4	8	6	6	117	22116	3331	8	4	22	{"rollup": {"segments_removed": 0, "row_groups_probed": 4, "row_groups_removed": 2}}	1	0	[{"share": 1.000, "cpu_ms": 10.614, "worker": "127.0.0.1:41865", "busy_ms": 7.393, "rows_read": 90, "bytes_read": 3331, "utilisation": 0.718}]
1	4	1	2026-12-31 10:50:09.103704+00	main	SELECT event_id, event_time, ingest_time, raw FROM logs ORDER BY $1	ok	\N	\N	[]	{}	\N	{@event_id}	{@event_time,@event_id,@ingest_time,raw}	5.877	6.191	6.851	117	0	4	4	4	4	0	4	8	8	8	117	22116	9994	4	72	32	{}	1	0	[{"share": 1.000, "cpu_ms": 3.518, "worker": "127.0.0.1:41865", "busy_ms": 2.864, "rows_read": 119, "bytes_read": 9994, "utilisation": 0.614}]
1	5	1	2026-12-31 10:50:09.150051+00	main	SELECT n, ref, kind, price, code FROM logs ORDER BY $1	ok	\N	\N	[]	{}	\N	{/n}	{/n,/ref,/kind,/price}	6.491	4.906	5.28	117	0	4	4	4	4	0	4	8	8	8	117	22116	4168	0	36	0	{}	1	0	[{"share": 1.000, "cpu_ms": 2.768, "worker": "127.0.0.1:41865", "busy_ms": 2.354, "rows_read": 119, "bytes_read": 4168, "utilisation": 0.588}]
1	6	1	2026-12-31 10:50:09.198307+00	main	SELECT kind, count(*) FROM logs GROUP BY $1 ORDER BY $2	ok	\N	\N	[]	{/kind}	\N	{/kind}	{/kind}	7.866	8.042	8.693	2	0	4	4	4	4	0	4	8	6	6	117	22116	2601	0	10	0	{"rollup": {"segments_removed": 0, "row_groups_probed": 4, "row_groups_removed": 2}}	1	0	[{"share": 1.000, "cpu_ms": 5.795, "worker": "127.0.0.1:41865", "busy_ms": 5.189, "rows_read": 90, "bytes_read": 2601, "utilisation": 0.558}]
1	7	1	2026-12-31 10:50:09.249328+00	main	SELECT n FROM logs WHERE ref = $1	ok	\N	\N	[{"field": "/ref", "operator": "="}]	{}	\N	{}	{/ref,/n}	8.278	3.532	3.411	1	0	4	4	4	1	0	1	3	1	1	1	22116	1069	3	2	3	{"min/max": {"segments_removed": 1, "row_groups_probed": 0, "row_groups_removed": 0}, "group filter": {"segments_removed": 0, "row_groups_probed": 6, "row_groups_removed": 3}, "equality filter": {"segments_removed": 0, "row_groups_probed": 4, "row_groups_removed": 3}}	1	0	[{"share": 1.000, "cpu_ms": 0.518, "worker": "127.0.0.1:41865", "busy_ms": 0.521, "rows_read": 16, "bytes_read": 1069, "utilisation": 0.497}]
1	8	1	2026-12-31 10:50:09.297582+00	main	SELECT n FROM logs WHERE note LIKE $1	ok	\N	\N	[{"field": "/note", "operator": "like"}]	{}	\N	{}	{/note,/n}	6.085	3.054	2.828	1	0	4	4	4	1	0	1	3	1	1	1	22116	1279	4	2	4	{"n-gram filter": {"segments_removed": 0, "row_groups_probed": 8, "row_groups_removed": 7}}	1	0	[{"share": 1.000, "cpu_ms": 0.857, "worker": "127.0.0.1:41865", "busy_ms": 0.859, "rows_read": 16, "bytes_read": 1279, "utilisation": 0.499}]
1	9	1	2026-12-31 10:50:09.342881+00	main	SELECT n FROM logs WHERE raw -> $1 ->> $2 = $3	ok	\N	\N	[{"field": "/extra/key7", "operator": "="}]	{}	\N	{}	{/extra/key7,/n}	4.902	2.198	2.106	1	0	4	4	4	1	0	1	1	1	1	1	22116	770	2	3	2	{"shared key and value filter": {"segments_removed": 2, "row_groups_probed": 2, "row_groups_removed": 1}}	1	0	[{"share": 1.000, "cpu_ms": 0.395, "worker": "127.0.0.1:41865", "busy_ms": 0.397, "rows_read": 15, "bytes_read": 770, "utilisation": 0.497}]
1	10	1	2026-12-31 10:50:09.380278+00	main	SELECT count(*), sum(n) FROM logs	ok	\N	\N	[]	{}	\N	{}	{/n}	4.334	8.522	8.516	1	0	4	2	2	2	0	2	4	4	4	59	22116	1120	0	4	0	{}	1	0	[{"share": 1.000, "cpu_ms": 1.904, "worker": "127.0.0.1:41865", "busy_ms": 1.836, "rows_read": 59, "bytes_read": 1120, "utilisation": 0.519}]
1	11	1	2026-12-31 10:50:09.616902+00	main	SELECT kind, sum(n), max(price) FROM logs GROUP BY $1 ORDER BY $2	ok	\N	\N	[]	{/kind}	\N	{/kind}	{/kind,/n,/price}	5.393	4.9	5.475	2	5	4	4	4	4	0	4	8	6	6	122	22116	3331	0	22	0	{"rollup": {"segments_removed": 0, "row_groups_probed": 4, "row_groups_removed": 2}}	1	0	[{"share": 1.000, "cpu_ms": 3.117, "worker": "127.0.0.1:41865", "busy_ms": 2.906, "rows_read": 95, "bytes_read": 3331, "utilisation": 0.536}]
1	12	1	2026-12-31 10:50:09.662419+00	main	SELECT event_id, event_time, ingest_time, raw FROM logs ORDER BY $1	ok	\N	\N	[]	{}	\N	{@event_id}	{@event_time,@event_id,@ingest_time,raw}	5.066	5.646	5.999	122	5	4	4	4	4	0	4	8	8	8	122	22116	9994	0	104	0	{}	1	0	[{"share": 1.000, "cpu_ms": 2.751, "worker": "127.0.0.1:41865", "busy_ms": 2.300, "rows_read": 124, "bytes_read": 9994, "utilisation": 0.598}]
1	13	1	2026-12-31 10:50:09.705981+00	main	SELECT n, ref, kind, price, code FROM logs ORDER BY $1	ok	\N	\N	[]	{}	\N	{/n}	{/n,/ref,/kind,/price}	4.927	4.361	4.666	122	5	4	4	4	4	0	4	8	8	8	122	22116	4168	0	36	0	{}	1	0	[{"share": 1.000, "cpu_ms": 2.478, "worker": "127.0.0.1:41865", "busy_ms": 2.209, "rows_read": 124, "bytes_read": 4168, "utilisation": 0.561}]
1	14	1	2026-12-31 10:50:09.747403+00	main	SELECT kind, count(*) FROM logs GROUP BY $1 ORDER BY $2	ok	\N	\N	[]	{/kind}	\N	{/kind}	{/kind}	5.63	4.608	5.099	2	5	4	4	4	4	0	4	8	6	6	122	22116	2601	0	10	0	{"rollup": {"segments_removed": 0, "row_groups_probed": 4, "row_groups_removed": 2}}	1	0	[{"share": 1.000, "cpu_ms": 2.946, "worker": "127.0.0.1:41865", "busy_ms": 2.483, "rows_read": 95, "bytes_read": 2601, "utilisation": 0.593}]
1	15	1	2026-12-31 10:50:09.792539+00	main	SELECT n FROM logs WHERE ref = $1	ok	\N	\N	[{"field": "/ref", "operator": "="}]	{}	\N	{}	{/ref,/n}	6.311	2.654	2.587	1	5	4	4	4	1	0	1	3	1	1	1	22116	1069	0	5	0	{"min/max": {"segments_removed": 1, "row_groups_probed": 0, "row_groups_removed": 0}, "group filter": {"segments_removed": 0, "row_groups_probed": 6, "row_groups_removed": 3}, "equality filter": {"segments_removed": 0, "row_groups_probed": 4, "row_groups_removed": 3}}	1	0	[{"share": 1.000, "cpu_ms": 0.375, "worker": "127.0.0.1:41865", "busy_ms": 0.435, "rows_read": 21, "bytes_read": 1069, "utilisation": 0.431}]
\.
COPY gobble.relayout (dataset_id, tenant_id, day_ends_at, spent_bytes, paused_revision) FROM stdin;
1	1	2026-12-31 10:50:06.290302+00	0	\N
\.
COPY gobble.row_filter (dataset_id, role_name, tenant_id, predicate) FROM stdin;
\.
COPY gobble.schema_version (dataset_id, version, tenant_id, changes, created_at) FROM stdin;
1	1	1	[]	2026-12-31 10:50:06.290302+00
1	2	1	[{"name": "ts", "path": "/ts", "type": "bigint"}, {"name": "n", "path": "/n", "type": "bigint"}, {"name": "ref", "path": "/ref", "type": "text"}, {"name": "kind", "path": "/kind", "type": "text"}, {"name": "price", "path": "/price", "type": "double precision"}, {"name": "note", "path": "/note", "type": "text"}, {"name": "extra", "path": "/extra", "type": "jsonb"}]	2026-12-31 10:50:06.434077+00
1	3	1	[{"name": "code", "path": "/n", "type": "text"}]	2026-12-31 10:50:08.753672+00
\.
COPY gobble.seal (dataset_id, tenant_id, sealer, requested_through, failures, failed_at, retry_at, error) FROM stdin;
1	1	\N	120	0	\N	\N	\N
\.
COPY gobble.segment_stamps (segment_id, tenant_id, first_event_ids, event_counts, committed_at, event_ids) FROM stdin;
2	1	{1}	{60}	{"2026-12-31 10:50:06.422432+00"}	{[1,61)}
3	1	{1}	{60}	{"2026-12-31 10:50:06.422432+00"}	{[1,61)}
4	1	{61}	{60}	{"2026-12-31 10:50:08.732612+00"}	{[61,121)}
5	1	{61}	{60}	{"2026-12-31 10:50:08.732612+00"}	{[61,121)}
\.
COPY gobble.segment_statistics (segment_id, tenant_id, field_ids, value_counts, column_bytes, tally_fields, tally_kinds, tally_counts) FROM stdin;
2	1	{2,1,3,4,6,11,15,19,23,27,31,35,39,43,47,5}	{15,15,15,15,15,2,2,2,2,2,1,1,1,1,1,15}	{42,65,87,62,139,74,74,74,74,74,66,66,66,66,66,75}	{2,1,3,4,6,11,7,15,19,23,27,31,35,39,43,47,5}	{2,2,8,8,8,2,13,2,2,2,2,2,2,2,2,2,5}	{15,15,15,15,15,2,15,2,2,2,2,1,1,1,1,1,15}
3	1	{2,1,3,4,6,8,9,10,12,13,14,16,17,18,20,21,22,24,25,26,28,29,30,32,33,34,36,37,38,40,41,42,44,45,46,5}	{44,44,44,44,44,2,2,2,2,1,2,2,2,2,2,2,2,2,2,2,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,44}	{138,195,238,186,401,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,230}	{2,1,3,4,6,8,7,9,10,12,13,14,16,17,18,20,21,22,24,25,26,28,29,30,32,33,34,36,37,38,40,41,42,44,45,46,5}	{2,2,8,8,8,2,13,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,5}	{44,44,44,44,44,2,44,2,2,2,1,2,2,2,2,2,2,2,2,2,2,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,44}
4	1	{2,1,3,4,6,8,9,10,12,13,14,16,17,18,20,21,22,24,25,26,28,29,30,32,33,34,36,37,38,40,41,42,44,45,46,5}	{45,45,45,45,45,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,45}	{140,195,240,186,407,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,243}	{2,1,3,4,6,8,7,9,10,12,13,14,16,17,18,20,21,22,24,25,26,28,29,30,32,33,34,36,37,38,40,41,42,44,45,46,5}	{2,2,8,8,8,2,13,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,5}	{45,45,45,45,45,1,45,1,1,1,1,1,1,1,1,1,1,1,1,1,1,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,45}
5	1	{2,1,3,4,6,11,15,19,23,27,31,35,39,43,47,5}	{15,15,15,15,15,1,1,1,1,1,2,2,2,2,2,15}	{42,65,90,62,143,66,66,66,66,66,74,74,74,74,74,73}	{2,1,3,4,6,11,7,15,19,23,27,31,35,39,43,47,5}	{2,2,8,8,8,2,13,2,2,2,2,2,2,2,2,2,5}	{15,15,15,15,15,1,15,1,1,1,1,2,2,2,2,2,15}
\.
COPY gobble.segment_summary (segment_id, tenant_id, path, summary) FROM stdin;
2	1	@sparse	\\x01c1c45dda87a357ca056b6018d4a1ff941db249ec7fe75a1fdfe72e131bf4ebd12098e8c8012ca05dea3c3feb779caa83b143d501b10f372824ee893ddec1574603a075736b458172c96fbb98175a823a27cc00548010f0a53c0d81f430781914011a80808010009de0ad01
2	1	/n	\\x017c3d1707cf4ad7335973800101000000000000000000000100000000000000000000000000000000000000000000000002000002000000000000000000000300000000000000000001000001000100000000000000010000000200010000000002000000000200000000000000000000000000080000000000000000000000000000000000000800000000007204100f0676
2	1	/ts	\\x01d00a3d2110eecc81597380010301000000000000000200000000000000000000000100000000000000000000030000000000000000040000000000000000010000000000000000000002000000000100000000000000000002000000000100000000000000000000000000000000000000000000000000000000000000000000000000000002000002000002720c100f86e4ad950df6e4ad950d
2	1	/kind	\\x011946ff08aa188a069601640700018d01000162
2	1	/note	\\x01bf7c39a86fb679d596016e2200508008931d584f63d4331106c004c03f50608008696cbbc583234cc803c005c03f7380010000000000000000000000020100030100020000000000000000000000000000020000000000000200000000000000000000020000000000000000020000000000000000030000010000000000000000000100000000000000000000000200000000000000000000000000020000000000000000000000000000000000000000724480010f2070617263656c203131313120686173206c656674207468652064c3a970c3b4741f70617263656c2037303720686173206c656674207468652064c3a970c3b474
2	1	/price	\\x0198dc570c6914af1ec60273800100000000000000000000000402000000000000000000000000010000000000000000000000000000050000000000010000000001000000000000010000020000000000000000000000000000000001000000000000010000000000000100000100000000020000000000000000000000000000000000010000000000000000007212200f0000000000000a400000000000a04d40
2	1	@event_time	\\x01f791a09b75826c84c60273800100000000000000000000000000000100000000000003000000000000000000000000000000000002000001000004000000000000000100000100000001000000000001000000000000020001000000000000000000000000000000000100000001000000000000000000000000000000000000000000000000010000000000007212100f809bf0e488d2a3068093a49a89d2a306
2	1	@event_id	\\x01f2ddaae7cdade7fcc60273800100000000000100000000000000000000000000000000000000000200000201000000000000000000000000000000000000000000030000000000000000000000000000000000000000000000000000000000000000000100000000000000020002000004000002000000000001000100000000000000000100000000010000007204100f0878
2	1	@ingest_time	\\x01227622f5ae6d71b6c602640c00018a01c4929995f9fab106
3	1	@sparse	\\x0141a45b23ab52dde0056bb00118d4a1ff941db249ec7fe75a1fdfe72e131bf4ebd12098e8c8017ce366497a3feb779c9f81b8c07398221d2590e8457edcc4fb7dd941a31b81c5aad435646f31af8cf00ed7433eba190fa609fda87515e7a3e2c4e0e257eabafa1b37185baf95f643e6339e9315b1a2f6684c22c16bdf00a7664a15a61fe0bef2a232d42c24d9237e532e112e790ef76bada4ce409dd5301b0c25fb73ea00e50180103ddf145081bdbe9c1912034b8080801000deac63
3	1	/n	\\x01b1eb1d3bbc9826a8ea017380010000000000010000030100010000000000000103000000000000020000020301020002000001000004000000000000000001000002040400000000000000000100000000010000000000000100010000040000000201010000000100000202000200000400020200000000000100010000000000000200010a00000101000000720e102c0074000c9907cbf5e2d115f0
3	1	/ts	\\x0192c3dfc13068ec2af60173800101000000010003000201010105020200000000000000000000000200010000000000000004000005000100020001020001000000000000000000000100000001010003010000010000000000000000020000000100000002030000000000000000000007000000000000000000060000010000000000020100000003000000007216102c80e4ad950df4e4ad950d0024179b6bac7dfeece8
3	1	/kind	\\x01f0fe7f3201693543e703640700019203000161
3	1	/note	\\x015e685fbfe05c2fb0e7036e2500e001f8074555a9b0cba2828906c0048015e0019002f807834f051743aafb2a03c00580157380010000000000010002000000000000000000000001000000000004010001020000000000000200020000020000000000000000000000000000010600000000000200060001000001000100000001030000010200010000000101020000000400000000000001000300030200000200020001000001000000000002000000000000724d80012c1d70617263656c203020686173206c656674207468652064c3a970c3b4741f70617263656c2039303920686173206c656674207468652064c3a970c3b474f003cb01eddd7fcec6397c79
3	1	/price	\\x01270911fb41961d6fa2097380010001010600000005000000000200000000050002070000010001000100000000000400010000030105000000010000010102000000000000000001000000000200000000000300000002010001010004000000000000000000000101000000000202020000000200050400010000000000000100000000010000020003000000721c202c000000000000d03f0000000000204d400036d45b689a6d602424
3	1	@event_time	\\x01ade927d77e42567fd8097380010000020000010000000000000000000a01020000000000000001000100000000000000000200000000000100000002020002000000000001000400000002030000000100010002000001000000000603000000010103000001020001010200000000000000000000010300000100040000000300000001000000000004000200721c102c808082e288d2a306808aaa9989d2a306003687ab9000a1f1743e
3	1	@event_id	\\x01d9d1ae5843e63ae68e0a7380010100000000000000030100010000000000000103000000000000000000000301020002000201000204000000000000000001030000040400030000000100000100010000010000000001000100020001040000000201000000020100000200000000000000020008000000000000000000000000000200000000080000000000720e102c0276000c03f22848a25ddcfa
3	1	@ingest_time	\\x013f6cbe0d3cae9cbd9a0a640c00018f03c4929995f9fab106
4	1	@sparse	\\x019d03b0ee542d87f0056bb00118d4a1ff941db249ec7fe75a1fdfe72e131bf4ebd12098e8c8017ce366497a3feb779c9f81b8c07398221d2590e8457edcc4fb7dd941a31b81c5aad435646f31af8cf00ed7433eba190fa609fda87515e7a3e2c4e0e257eabafa1b37185baf95f643e6339e9315b1a2f6684c22c16bdf00a7664a15a61fe0bef2a232d42c24d9237e532e112e790ef76bada4ce409dd5301b0c25fb73ea00e801801050ee1a74aa90b3fd1912034c808080100098c93d
4	1	@rollups	\\x01ad48d801a9db3382ed01752c0762795f6b696e64808ece1c01052f6b696e6402022f6e00062f7072696365010300840177efd97454e4691e
4	1	/n	\\x013a9e7696bf4368a8f1027380010100000302000200000300000000020101000002000304000000010101000200000100010000020100000000000001000100000003000000000300000000020100050306000000000200000100020101000000000000000000000000000300000000000000000000000000000001000000000300000000000000000001000000720f102d78ec010011d5d29ec2adad0f95
4	1	/ts	\\x01e31f6ea20e679c29820373800102020100000000000000000200000002000200010000000006000000000000000100010104000003000000000100010002000003000200000000000000010002000000010200000002000002000000000000000204010000000100000100020000000300000000040202000002030200000001000002000000010003000000007216102df8e4ad950dece5ad950d00245298dd88b1cd2f07
2	1	/ref	\\x01c4cbde18112dcce65967604674656e616e742d312f34636666626230612f646174617365742d312f64353936656537632d363439612d343333662d386562622d3735653334363834646563302e67726f75700005e901801099dcfa9175523c6f140d036880804000959301651a003d8010d32de7ed79a152d01c18010f808080800100b9dcc8027380010000000006000000000000000000000000010000000000000200010000000002000000000000010000000000000000020000020000000000000000000100000000000003010001000000000000000000000000000000000000000000000000000000000000000001000000010000000000000000000000000000000000000100721080010f067265662d3131057265662d37
3	1	/ref	\\x01aae89d93fa56e39d9a0267604674656e616e742d312f34636666626230612f646174617365742d312f64353936656537632d363439612d343333662d386562622d3735653334363834646563302e67726f75700105e901801099dcfa9175523c6f140d036880804000959301651b009c01801082bc1d5d79c61d531c16032c80808080010095d0d7027380010000000000060200000000000000000200000000010000000000000000050000000101000303000300040000000000010000010000010400000000000002010001000100050100020100020005000001000101020000000000020000000000020100000000000001030000000000000000000000010000020000000000010000721a80012c057265662d30057265662d399c013129808ad1f6495d06
4	1	/ref	\\x0172d15f954a82069ea60367604674656e616e742d312f34636666626230612f646174617365742d312f64353936656537632d363439612d343333662d386562622d3735653334363834646563302e67726f75700205e901801099dcfa9175523c6f140d036880804000959301651b00a00180107755dc8146bc46241c16032d808080800100d5aba6027380010000000100000003010100030000010201000100020000000000020000000301000000000002000000000200000000000500000000040301000000000000000000000000000000000000000100000600000000000400010000000000000600000000010001000102000000050200000000000102010003000400010200010000721d80012d077265662d313030067265662d3938a0013645eccb1feb6cb80b
4	1	/kind	\\x019ac5d15932cd530afc04640700019b03000161
4	1	/note	\\x012108d3e26cad5e6bfc046e2500e001f807a78eebbe7f129a8a06c0048015e0019002f8075ec9dcec07563cdf03c00580157380010100000303030200000000000000000000000101030000000100010000010000000200000100000000000001030000000000000000000000000401000000000000050000010000000401000000020000000000000001000001000105000001000000000200000601030100000600000200000300000000000001000000030000725180012d2070617263656c20313031303020686173206c656674207468652064c3a970c3b42070617263656c203938393820686173206c656674207468652064c3a970c3b474f003d00121252ed5770b0219
4	1	/price	\\x013ccf73fc9cd2a44bbc0a7380010000000002000000000000000204000000010000000000010000000000000000020001000000040001000001000100000000010104000100010000000000040000000000020100000100000000000200000001000300000206000500000000000300000100000704000000060102010100000000000000000200000304000000721c202d0000000000204e400000000000905d40003657556897b40e6c81
4	1	@event_time	\\x01db0b0df1825e8a65f20a7380010001000000010300000303030000010000000000000000050100000a00000000000005060001000001000006000100000000000000000000000000010000020001020000000000000000000000000000050000000100010102020002000101000000000001000005030000030000030000050100000300000500000202000000721c102d809c9e9b89d2a30680a6c6d289d2a3060036387c134ea815799b
4	1	@event_id	\\x0107b1f280505af45ea80b7380010100000302010000050303000002020001000002000304000000040101020200000100000004020100000000000000010100000000000000000000000000000100050000000002000200000100000100000001000000000000000000000300000000000000000000000100000001000000030300000000000000000000000000720f102d7aee0100111500aaa8ee8e3dd9
4	1	@ingest_time	\\x0114a2877e9be28dd5b90b640c000198039e87b297f9fab106
5	1	@sparse	\\x0186c5549f867f1944056b5f18d4a1ff941db249ec7fe75a1fdfe72e131bf4ebd12098e8c8012ca05dea3c3feb779caa83b143d501b10f372824ee893ddec1574603a075736b458172c96fbb98175a823a27cc00548010f4e4108764fb1fb71914011a80808010008c9f66
5	1	@rollups	\\x0124220a36d4bf5c2d59752b0762795f6b696e64808ece1c01052f6b696e6402022f6e00062f70726963650101003f8144c2ffc7fa491c
5	1	/n	\\x010583659f6ea1d3bc980173800100000002000100000500030000020000000000000000000000000400000200000000000000040100000000000000000100000000000000000000000000000000000000000000020000000000000000000000010000000000000000000001000000000000000000000001000000000000000300000000000000000000000000007205100f7eee01
5	1	/ts	\\x01ff80ab1d0f80d8e598017380010000000001000000000000000000010000010000000004000000010200000000000000000200000000000000000001020000000000000000000000000000000000000200000000000000000000000000000000000000000000000200000000010000000000000100000000000000000000000000000002000500000000000000720c100ffee4ad950deee5ad950d
5	1	/ref	\\x01d5ef5047a3493b3e9801651a003d8010b1cef0b1032ec6651c18010f8080808001009ba5c2117380010002000000000000010000000000000000000000000000000000030001000000000000000000000000030100010000000202000001000000000000000000000000000000000000000000000003000000000000000000010000000000000000000000000000010000000000000000000000000000000000000000000000000000721280010f077265662d313033067265662d3939
5	1	/kind	\\x012f16b5920acbaa11d501640700018d01000162
5	1	/note	\\x01856b3a967f02ba36d5016e22005080085062290f3d994ca906c004c03f507080083a11f72730ee30ae03c006c03f7380010000000000030200000000000000000000000000000100000000000000000000030000000000000000000000000000000200000004000000000000000000000000000000000000000000000000000000000001000000000300000200000000000002000000000000000000000000000000000002000000050000000500000000724580010f2070617263656c20313034303320686173206c656674207468652064c3a970c3b42070617263656c203939393920686173206c656674207468652064c3a970c3b474
5	1	/price	\\x01098da2c4c75cadde950373800100000000000000000000000000000000000000000702000000000001000100000000000002000000000000000000010000000000010000000000000000000000000000000200000002000008000100000000000000000000000000010001000000000000000000000000000000000000000000000000000000020000000000007212200f0000000000a04f400000000000d05d40
5	1	@event_time	\\x01fe0d9df8f8d12666950373800100000000000000000000000000000000000000000001000000000000000000000b00000000000000000000000000000100000002000000000100000000000000000000000100010000000000000100000000000000000001000200000100000005000000000000010000000000000000000000000000030000000000000004007212100f80b78c9e89d2a30680afc0d389d2a306
5	1	@event_id	\\x01e4de7a8ef354fdfb950373800100000000000002000000000000000001000000000001000000000000000000000000000100000000000000000000010000000000000000000003000000000200000003060000000000000000000200010000000000000000000000000000000000000000020000000000000000000000000000000000000000000000010000007206100f8001f001
5	1	@ingest_time	\\x01e14bda70e34ee4989503640c00018a019e87b297f9fab106
\.
COPY gobble.segment_synopses (segment_id, tenant_id, paths, roles, kinds, reasons, profiles, bytes, mergeable_bytes) FROM stdin;
2	1	{@sparse,/n,/ts,/ref,/kind,/note,/price,@event_time,@event_id,@ingest_time}	{sparse,timestamp,timestamp,identifier,dimension,text,timestamp,timestamp,timestamp,dimension}	{"shared key and value filter","distinct sketch, min/max","distinct sketch, min/max","equality filter, distinct sketch, min/max",dictionary,"n-gram filter, distinct sketch, min/max","distinct sketch, min/max","distinct sketch, min/max","distinct sketch, min/max",dictionary}	{"too rare for synopses of its own","it rises with time, so min/max finds any value","it rises with time, so min/max finds any value","the policy says so","only 1 distinct value","100% of its values have several words","it rises with time, so min/max finds any value","it rises with time","it rises with time","only 1 distinct value"}	{"{}","{\\"rows\\": {\\"integer\\": 15}, \\"distinct\\": 15, \\"min\\": 3, \\"max\\": 59}","{\\"rows\\": {\\"integer\\": 15}, \\"distinct\\": 15, \\"min\\": 1767225603, \\"max\\": 1767225659}","{\\"rows\\": {\\"string\\": 15}, \\"distinct\\": 15, \\"width\\": 5.9, \\"entropy\\": 3.11, \\"repetition\\": 0.00}","{\\"rows\\": {\\"string\\": 15}, \\"distinct\\": 1, \\"width\\": 1.0, \\"entropy\\": 0.00, \\"repetition\\": 0.00}","{\\"rows\\": {\\"string\\": 15}, \\"distinct\\": 15, \\"width\\": 31.9, \\"entropy\\": 4.12, \\"repetition\\": 0.67}","{\\"rows\\": {\\"decimal\\": 15}, \\"distinct\\": 15, \\"min\\": 3.25, \\"max\\": 59.25}","{\\"rows\\": {\\"integer\\": 15}, \\"distinct\\": 15, \\"min\\": 1767225603000000, \\"max\\": 1767225659000000}","{\\"rows\\": {\\"integer\\": 15}, \\"distinct\\": 15, \\"min\\": 4, \\"max\\": 60}","{\\"rows\\": {\\"integer\\": 15}, \\"distinct\\": 1, \\"min\\": 1798714206397602, \\"max\\": 1798714206397602}"}	{192,147,155,248,20,424,162,162,148,25}	{0,0,0,61,0,0,0,0,0,0}
3	1	{@sparse,/n,/ts,/ref,/kind,/note,/price,@event_time,@event_id,@ingest_time}	{sparse,timestamp,timestamp,identifier,dimension,text,timestamp,timestamp,timestamp,dimension}	{"shared key and value filter","distinct sketch, min/max","distinct sketch, min/max","equality filter, distinct sketch, min/max",dictionary,"n-gram filter, distinct sketch, min/max","distinct sketch, min/max","distinct sketch, min/max","distinct sketch, min/max",dictionary}	{"too rare for synopses of its own","it rises with time, so min/max finds any value","it rises with time, so min/max finds any value","the policy says so","only 1 distinct value","100% of its values have several words","it rises with time, so min/max finds any value","it rises with time","it rises with time","only 1 distinct value"}	{"{}","{\\"rows\\": {\\"integer\\": 44}, \\"distinct\\": 44, \\"min\\": 0, \\"max\\": 58}","{\\"rows\\": {\\"integer\\": 44}, \\"distinct\\": 41, \\"min\\": 1767225600, \\"max\\": 1767225658}","{\\"rows\\": {\\"string\\": 44}, \\"distinct\\": 44, \\"width\\": 5.8, \\"entropy\\": 3.26, \\"repetition\\": 0.00}","{\\"rows\\": {\\"string\\": 44}, \\"distinct\\": 1, \\"width\\": 1.0, \\"entropy\\": 0.00, \\"repetition\\": 0.00}","{\\"rows\\": {\\"string\\": 44}, \\"distinct\\": 41, \\"width\\": 31.8, \\"entropy\\": 4.16, \\"repetition\\": 0.72}","{\\"rows\\": {\\"decimal\\": 44}, \\"distinct\\": 44, \\"min\\": 0.25, \\"max\\": 58.25}","{\\"rows\\": {\\"integer\\": 44}, \\"distinct\\": 44, \\"min\\": 1767225600000000, \\"max\\": 1767225658000000}","{\\"rows\\": {\\"integer\\": 44}, \\"distinct\\": 44, \\"min\\": 1, \\"max\\": 59}","{\\"rows\\": {\\"integer\\": 44}, \\"distinct\\": 1, \\"min\\": 1798714206397602, \\"max\\": 1798714206397602}"}	{418,170,202,404,20,959,226,226,170,25}	{0,0,0,156,0,0,0,0,0,0}
4	1	{@sparse,@rollups,/n,/ts,/ref,/kind,/note,/price,@event_time,@event_id,@ingest_time}	{sparse,rollup,timestamp,timestamp,identifier,dimension,text,timestamp,timestamp,timestamp,dimension}	{"shared key and value filter",rollup,"distinct sketch, min/max","distinct sketch, min/max","equality filter, distinct sketch, min/max",dictionary,"n-gram filter, distinct sketch, min/max","distinct sketch, min/max","distinct sketch, min/max","distinct sketch, min/max",dictionary}	{"too rare for synopses of its own","the policy has rollups","it rises with time, so min/max finds any value","it rises with time, so min/max finds any value","the policy says so","only 1 distinct value","100% of its values have several words","it rises with time, so min/max finds any value","it rises with time","it rises with time","only 1 distinct value"}	{"{}","{}","{\\"rows\\": {\\"integer\\": 45}, \\"distinct\\": 44, \\"min\\": 60, \\"max\\": 118}","{\\"rows\\": {\\"integer\\": 45}, \\"distinct\\": 45, \\"min\\": 1767225660, \\"max\\": 1767225718}","{\\"rows\\": {\\"string\\": 45}, \\"distinct\\": 45, \\"width\\": 6.3, \\"entropy\\": 3.34, \\"repetition\\": 0.22}","{\\"rows\\": {\\"string\\": 45}, \\"distinct\\": 1, \\"width\\": 1.0, \\"entropy\\": 0.00, \\"repetition\\": 0.00}","{\\"rows\\": {\\"string\\": 45}, \\"distinct\\": 44, \\"width\\": 32.3, \\"entropy\\": 4.19, \\"repetition\\": 0.72}","{\\"rows\\": {\\"decimal\\": 45}, \\"distinct\\": 45, \\"min\\": 60.25, \\"max\\": 118.25}","{\\"rows\\": {\\"integer\\": 45}, \\"distinct\\": 45, \\"min\\": 1767225660000000, \\"max\\": 1767225718000000}","{\\"rows\\": {\\"integer\\": 45}, \\"distinct\\": 42, \\"min\\": 61, \\"max\\": 119}","{\\"rows\\": {\\"integer\\": 45}, \\"distinct\\": 1, \\"min\\": 1798714208698831, \\"max\\": 1798714208698831}"}	{421,189,176,202,416,20,968,226,226,176,25}	{0,0,0,0,160,0,0,0,0,0,0}
5	1	{@sparse,@rollups,/n,/ts,/ref,/kind,/note,/price,@event_time,@event_id,@ingest_time}	{sparse,rollup,timestamp,timestamp,identifier,dimension,text,timestamp,timestamp,timestamp,dimension}	{"shared key and value filter",rollup,"distinct sketch, min/max","distinct sketch, min/max","equality filter, distinct sketch, min/max",dictionary,"n-gram filter, distinct sketch, min/max","distinct sketch, min/max","distinct sketch, min/max","distinct sketch, min/max",dictionary}	{"too rare for synopses of its own","the policy has rollups","it rises with time, so min/max finds any value","it rises with time, so min/max finds any value","the policy says so","only 1 distinct value","100% of its values have several words","it rises with time, so min/max finds any value","it rises with time","it rises with time","only 1 distinct value"}	{"{}","{}","{\\"rows\\": {\\"integer\\": 15}, \\"distinct\\": 15, \\"min\\": 63, \\"max\\": 119}","{\\"rows\\": {\\"integer\\": 15}, \\"distinct\\": 15, \\"min\\": 1767225663, \\"max\\": 1767225719}","{\\"rows\\": {\\"string\\": 15}, \\"distinct\\": 14, \\"width\\": 6.3, \\"entropy\\": 3.21, \\"repetition\\": 0.15}","{\\"rows\\": {\\"string\\": 15}, \\"distinct\\": 1, \\"width\\": 1.0, \\"entropy\\": 0.00, \\"repetition\\": 0.00}","{\\"rows\\": {\\"string\\": 15}, \\"distinct\\": 14, \\"width\\": 32.3, \\"entropy\\": 4.17, \\"repetition\\": 0.67}","{\\"rows\\": {\\"decimal\\": 15}, \\"distinct\\": 15, \\"min\\": 63.25, \\"max\\": 119.25}","{\\"rows\\": {\\"integer\\": 15}, \\"distinct\\": 15, \\"min\\": 1767225663000000, \\"max\\": 1767225719000000}","{\\"rows\\": {\\"integer\\": 15}, \\"distinct\\": 14, \\"min\\": 64, \\"max\\": 120}","{\\"rows\\": {\\"integer\\": 15}, \\"distinct\\": 1, \\"min\\": 1798714208698831, \\"max\\": 1798714208698831}"}	{191,118,149,156,251,20,441,162,162,150,25}	{0,0,0,0,61,0,0,0,0,0,0}
\.
COPY gobble.supersession (dataset_id, tenant_id, happened_at, login, reason, removed_events, retired, added) FROM stdin;
1	1	2026-12-31 10:50:06.792268+00	gobble_keeper_login	purge	1	1	1
\.
COPY gobble.synopsis_total (dataset_id, path, tenant_id, bytes, shown) FROM stdin;
1	/ts	1	715	{3,45,4}
1	@event_time	1	776	{3,45,4}
1	/price	1	776	{3,45,4}
1	/ref	1	1319	{3,45,4}
1	@sparse	1	1222	{3,45,4}
1	@event_id	1	644	{3,45,4}
1	/kind	1	80	{3,45,4}
1	/note	1	2792	{3,45,4}
1	/n	1	642	{3,45,4}
1	@rollups	1	307	{3,45,4}
1	@ingest_time	1	100	{3,45,4}
\.
COPY gobble.synopsis_use (dataset_id, kind, tenant_id, segments_removed, row_groups_probed, row_groups_removed, false_positives, bytes_avoided) FROM stdin;
1	group filter	1	0	12	6	0	18302
1	n-gram filter	1	0	8	7	0	21353
1	shared key and value filter	1	2	2	1	0	14108
1	rollup	1	0	16	8	0	24404
1	min/max	1	2	3	2	1	17138
1	equality filter	1	0	8	6	0	18302
\.
COPY gobble.tag (dataset_id, name, tenant_id, created_at, created_by, last_deletion, event_ids) FROM stdin;
1	early	1	2026-12-31 10:50:08.421708+00	main	1	{[1,61)}
\.
COPY gobble.tenant_turn (tenant_id) FROM stdin;
1
\.
SELECT pg_catalog.setval('gobble.action_id_seq', 1, true);
SELECT pg_catalog.setval('gobble.audit_record_id_seq', 11, true);
SELECT pg_catalog.setval('gobble.dataset_id_seq', 1, true);
SELECT pg_catalog.setval('gobble.deletion_id_seq', 2, true);
SELECT pg_catalog.setval('gobble.event_id_1', 125, true);
SELECT pg_catalog.setval('gobble.filter_group_id_seq', 4, true);
SELECT pg_catalog.setval('gobble.kafka_source_id_seq', 1, false);
SELECT pg_catalog.setval('gobble.segment_id_seq', 5, true);
SELECT pg_catalog.setval('gobble.tenant_id_seq', 1, true);
GRANT ALL ON SCHEMA main TO main WITH GRANT OPTION;
REVOKE ALL ON FUNCTION gobble.add_dataset(owner_id bigint, dataset_name text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.add_dataset(owner_id bigint, dataset_name text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.add_deletion(target bigint, seen bigint, own bigint, ids bigint[], times timestamp with time zone[]) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.add_deletion(target bigint, seen bigint, own bigint, ids bigint[], times timestamp with time zone[]) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.add_kafka_source(target bigint, source_name text, topic text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.add_kafka_source(target bigint, source_name text, topic text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.add_key_login(new_key gobble.api_key, secret text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.add_key_login(new_key gobble.api_key, secret text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.add_login(tenant text, login text, password text, is_admin boolean) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.add_login(tenant text, login text, password text, is_admin boolean) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.add_to_counter(target bigint, counter text, amount double precision, counter_label text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.add_to_counter(target bigint, counter text, amount double precision, counter_label text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.admit_dataset(owner_id bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.admit_dataset(owner_id bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.admit_write(owner_id bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.admit_write(owner_id bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.advice_basis(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.advice_basis(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.allocate_event_ids(target bigint, id_count bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.allocate_event_ids(target bigint, id_count bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.allow_login(login text, is_allowed boolean) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.allow_login(login text, is_allowed boolean) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.alter_columns(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.alter_columns(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.alter_table(target bigint, actions text, is_retyping boolean) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.alter_table(target bigint, actions text, is_retyping boolean) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.append_batch(dataset_id bigint, blob bytea, hash bytea, row_count bigint, min_time timestamp with time zone, max_time timestamp with time zone, memory_bytes bigint, ingest_time timestamp with time zone) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.append_batch(dataset_id bigint, blob bytea, hash bytea, row_count bigint, min_time timestamp with time zone, max_time timestamp with time zone, memory_bytes bigint, ingest_time timestamp with time zone) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.audit(owner_id bigint, action text, detail jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.audit(owner_id bigint, action text, detail jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.audit_dataset(target bigint, action text, detail jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.audit_dataset(target bigint, action text, detail jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.audit_insert(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.audit_insert(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.audit_privileges() FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.audit_privileges() TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.awaits_budget(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.awaits_budget(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.begin_action(action_id bigint, old_segments boolean, automatic boolean) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.begin_action(action_id bigint, old_segments boolean, automatic boolean) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.begin_deletion(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.begin_deletion(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.begin_epoch() FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.begin_epoch() TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.begin_insert(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.begin_insert(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.begin_rollback(action_id bigint, reason text, automatic boolean) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.begin_rollback(action_id bigint, reason text, automatic boolean) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.calling_tenant() FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.calling_tenant() TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.carry_batches_forward(target bigint, owner_id bigint, segment_ids bigint[], first_ids bigint[]) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.carry_batches_forward(target bigint, owner_id bigint, segment_ids bigint[], first_ids bigint[]) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.carry_segments_forward(source_ids bigint[], new_ids bigint[]) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.carry_segments_forward(source_ids bigint[], new_ids bigint[]) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.change_slots(change jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.change_slots(change jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.changed_settings(settings jsonb, changes jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.changed_settings(settings jsonb, changes jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.charge_write(owner_id bigint, events bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.charge_write(owner_id bigint, events bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.check_dataset_name(name text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.check_dataset_name(name text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.check_filtered_role(owner_id bigint, role_name text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.check_filtered_role(owner_id bigint, role_name text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.check_journal_format(entry jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.check_journal_format(entry jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.check_key_terms(name text, scopes text[], datasets text[], expires_at timestamp with time zone) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.check_key_terms(name text, scopes text[], datasets text[], expires_at timestamp with time zone) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.check_not_suspended(tenant gobble.tenant, who text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.check_not_suspended(tenant gobble.tenant, who text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.check_retention_unit(written text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.check_retention_unit(written text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.check_segment_transition() FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.check_segment_transition() TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.checked_column_type(spelling text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.checked_column_type(spelling text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.checked_field_roles(roles jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.checked_field_roles(roles jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.checked_field_storage(target bigint, given jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.checked_field_storage(target bigint, given jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.checked_fields(target bigint, setting text, given jsonb, most numeric) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.checked_fields(target bigint, setting text, given jsonb, most numeric) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.checked_key_values(setting text, key jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.checked_key_values(setting text, key jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.checked_layout_key(target bigint, setting text, given jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.checked_layout_key(target bigint, setting text, given jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.checked_layout_keys(target bigint, rule gobble.policy_key, given jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.checked_layout_keys(target bigint, rule gobble.policy_key, given jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.checked_mode(written text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.checked_mode(written text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.checked_policy(target bigint, changes jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.checked_policy(target bigint, changes jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.checked_policy_value(target bigint, key text, value jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.checked_policy_value(target bigint, key text, value jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.checked_quota(key text, written text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.checked_quota(key text, written text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.checked_rollup(target bigint, name text, given jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.checked_rollup(target bigint, name text, given jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.checked_rollups(target bigint, given jsonb, most numeric) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.checked_rollups(target bigint, given jsonb, most numeric) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.column_room(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.column_room(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.commit_stamp() FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.commit_stamp() TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.count_builds(target bigint, segment_ids bigint[]) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.count_builds(target bigint, segment_ids bigint[]) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.count_queries(queries gobble.query_record[]) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.count_queries(queries gobble.query_record[]) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.count_segments(target bigint, segment_ids bigint[], sign integer) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.count_segments(target bigint, segment_ids bigint[], sign integer) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.count_synopses(published_ids bigint[]) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.count_synopses(published_ids bigint[]) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.counter_value(target bigint, counter text, counter_label text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.counter_value(target bigint, counter text, counter_label text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.create_dataset_table(target bigint, tenant text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.create_dataset_table(target bigint, tenant text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.create_tenant(name text, password text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.create_tenant(name text, password text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.create_tenant_schema(owner_id bigint, tenant text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.create_tenant_schema(owner_id bigint, tenant text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.database_file_id() FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.database_file_id() TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.dataset_state(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.dataset_state(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.datasets_to_measure(key_login text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.datasets_to_measure(key_login text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.define_view(target bigint, view_name text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.define_view(target bigint, view_name text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.describe_state(state jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.describe_state(state jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.discount_synopses(target bigint, retired_ids bigint[]) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.discount_synopses(target bigint, retired_ids bigint[]) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.drop_roles(role_names text[]) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.drop_roles(role_names text[]) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.drop_tenant(name text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.drop_tenant(name text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.due_group(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.due_group(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.end_failed_claim(target bigint, reason text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.end_failed_claim(target bigint, reason text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.ensure_dataset(owner_id bigint, dataset_name text, OUT dataset_id bigint, OUT revision bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.ensure_dataset(owner_id bigint, dataset_name text, OUT dataset_id bigint, OUT revision bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.event_id_sequence(dataset_id bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.event_id_sequence(dataset_id bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.tag_holds(tag gobble.tag, segment gobble.segment) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.tag_holds(tag gobble.tag, segment gobble.segment) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.expired_segments(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.expired_segments(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.finish_recovery(target bigint, state jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.finish_recovery(target bigint, state jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.finish_step(action_id bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.finish_step(action_id bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.finish_steps(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.finish_steps(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.forget_tenant(name text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.forget_tenant(name text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.free_column_name(target bigint, field_path text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.free_column_name(target bigint, field_path text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.full_tier(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.full_tier(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.has_several_tenants() FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.has_several_tenants() TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.histogram_bounds() FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.histogram_bounds() TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.hold_claim(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.hold_claim(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.hold_dataset(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.hold_dataset(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.hold_plan(target bigint, lifetime_seconds bigint, is_presigned boolean, segment_ids bigint[], hot_ids text, last_deletion bigint, last_stamp timestamp with time zone, OUT plan_id text, OUT expiry text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.hold_plan(target bigint, lifetime_seconds bigint, is_presigned boolean, segment_ids bigint[], hot_ids text, last_deletion bigint, last_stamp timestamp with time zone, OUT plan_id text, OUT expiry text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.hold_segments(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.hold_segments(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.hot_tail_room(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.hot_tail_room(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.ids_as_json(ids int8multirange) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.ids_as_json(ids int8multirange) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.ingest_clock(owner_id bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.ingest_clock(owner_id bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.ingest_lead(owner_id bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.ingest_lead(owner_id bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.insert_journal_rows(relation regclass, entries jsonb, ids jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.insert_journal_rows(relation regclass, entries jsonb, ids jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.is_held_by_plan(target bigint, segment bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.is_held_by_plan(target bigint, segment bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.is_hot_in_plan(segment bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.is_hot_in_plan(segment bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.is_in_force(target bigint, change jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.is_in_force(target bigint, change jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.is_live_key(key_sha256 bytea) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.is_live_key(key_sha256 bytea) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.is_private_catalog() FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.is_private_catalog() TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.is_reserved_column(name text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.is_reserved_column(name text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.is_running_for_owner() FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.is_running_for_owner() TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.is_seen_by_all(of_table oid, writer xid) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.is_seen_by_all(of_table oid, writer xid) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.is_tenants_object(key text, tenant text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.is_tenants_object(key text, tenant text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.issue_key(owner_id bigint, key_name text, key_scopes text[], key_datasets text[], expiry timestamp with time zone, OUT id text, OUT key text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.issue_key(owner_id bigint, key_name text, key_scopes text[], key_datasets text[], expiry timestamp with time zone, OUT id text, OUT key text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.journal_has_let_go(retired gobble.segment) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.journal_has_let_go(retired gobble.segment) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.journal_row(catalog_row anyelement) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.journal_row(catalog_row anyelement) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.kafka_value(settings jsonb, key text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.kafka_value(settings jsonb, key text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.keep_examples(queries gobble.query_record[], entries jsonb[]) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.keep_examples(queries gobble.query_record[], entries jsonb[]) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.key_prefix(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.key_prefix(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.lacks_examples(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.lacks_examples(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.last_deletion(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.last_deletion(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.last_event_id(dataset_id bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.last_event_id(dataset_id bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.layout_key_path(target bigint, setting text, given text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.layout_key_path(target bigint, setting text, given text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.layout_settings(target bigint, wanted_version integer, changes jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.layout_settings(target bigint, wanted_version integer, changes jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.learn_patterns(queries gobble.query_record[]) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.learn_patterns(queries gobble.query_record[]) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.learn_synopses(queries gobble.query_record[]) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.learn_synopses(queries gobble.query_record[]) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.learn_workload(logged gobble.query_record[], entries jsonb[]) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.learn_workload(logged gobble.query_record[], entries jsonb[]) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.leave_groups(target bigint, retired_ids bigint[]) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.leave_groups(target bigint, retired_ids bigint[]) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.lock_columns(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.lock_columns(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.lock_view(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.lock_view(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.look_for_advice(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.look_for_advice(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.make_change(target bigint, change jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.make_change(target bigint, change jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.manifest_columns(target bigint, segment bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.manifest_columns(target bigint, segment bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.manifest_synopses(segment bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.manifest_synopses(segment bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.may_apply_unasked(wanted gobble.action) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.may_apply_unasked(wanted gobble.action) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.may_presign(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.may_presign(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.measure_actions(queries gobble.query_record[]) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.measure_actions(queries gobble.query_record[]) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.measured_samples(target bigint, is_due boolean) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.measured_samples(target bigint, is_due boolean) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.move_in(tenant_id bigint, tenant text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.move_in(tenant_id bigint, tenant text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.moving_mean(mean double precision, runs bigint, new_mean double precision, new_runs bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.moving_mean(mean double precision, runs bigint, new_mean double precision, new_runs bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.named_tenant(tenant text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.named_tenant(tenant text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.needs_rewriting(change jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.needs_rewriting(change jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.notice_copy() FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.notice_copy() TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.observe(target bigint, histogram text, seconds double precision[]) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.observe(target bigint, histogram text, seconds double precision[]) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.open_database(tenant text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.open_database(tenant text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.optimizer_samples(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.optimizer_samples(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.order_relayout(action_id bigint, versions int4range) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.order_relayout(action_id bigint, versions int4range) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.order_repair(damaged_id bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.order_repair(damaged_id bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.own_action(action_id bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.own_action(action_id bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.own_dataset(dataset_name text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.own_dataset(dataset_name text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.own_settings(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.own_settings(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.own_tag(dataset text, tag_name text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.own_tag(dataset text, tag_name text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.owns_object(key text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.owns_object(key text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.path_from_keys(keys text[]) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.path_from_keys(keys text[]) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.pattern_key(q gobble.query_record) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.pattern_key(q gobble.query_record) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.plan_files(segment_ids bigint[]) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.plan_files(segment_ids bigint[]) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.resolve_as_of(target bigint, as_of text, OUT last_deletion bigint, OUT last_stamp timestamp with time zone, OUT event_ids int8multirange) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.resolve_as_of(target bigint, as_of text, OUT last_deletion bigint, OUT last_stamp timestamp with time zone, OUT event_ids int8multirange) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.plan_state(target bigint, as_of text, OUT last_deletion bigint, OUT last_stamp timestamp with time zone) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.plan_state(target bigint, as_of text, OUT last_deletion bigint, OUT last_stamp timestamp with time zone) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.policy_value(target bigint, key text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.policy_value(target bigint, key text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.present_home() FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.present_home() TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.proof_of_move(url text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.proof_of_move(url text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.publish_segments(target bigint, segment_ids bigint[]) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.publish_segments(target bigint, segment_ids bigint[]) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.purge_due(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.purge_due(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.put_kafka_setting(source gobble.kafka_source, key text, new_value text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.put_kafka_setting(source gobble.kafka_source, key text, new_value text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.quota_amount(unit text, written text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.quota_amount(unit text, written text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.random_secret() FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.random_secret() TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.readable_dataset(relation regclass, OUT id bigint, OUT sees_ids boolean, OUT sees_all boolean) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.readable_dataset(relation regclass, OUT id bigint, OUT sees_ids boolean, OUT sees_all boolean) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.readable_text(bytes bytea) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.readable_text(bytes bytea) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.record_queries(entries jsonb[]) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.record_queries(entries jsonb[]) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.record_refusals(entries jsonb[]) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.record_refusals(entries jsonb[]) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.record_schema_version(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.record_schema_version(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.recover_dataset(state jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.recover_dataset(state jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.recover_default_policy(owner_id bigint, recovered jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.recover_default_policy(owner_id bigint, recovered jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.recover_segment(target bigint, entry jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.recover_segment(target bigint, entry jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.refuse(condition text, message text, hint text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.refuse(condition text, message text, hint text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.refuse_and_audit(owner_id bigint, login text, condition text, message text, hint text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.refuse_and_audit(owner_id bigint, login text, condition text, message text, hint text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.refuse_layout_key(setting text, problem text, hint text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.refuse_layout_key(setting text, problem text, hint text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.refuse_quota(tenant gobble.tenant, quota text, condition text, hint text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.refuse_quota(tenant gobble.tenant, quota text, condition text, hint text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.refuse_rollup(problem text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.refuse_rollup(problem text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.register_tenant(name text, password text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.register_tenant(name text, password text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.release_compaction(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.release_compaction(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.remaining_objects(tenant text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.remaining_objects(tenant text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.remove_dataset(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.remove_dataset(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.remove_key(key_id text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.remove_key(key_id text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.remove_login(tenant text, login text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.remove_login(tenant text, login text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.remove_view(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.remove_view(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.renew_outgrown_groups(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.renew_outgrown_groups(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.replace_segments(target bigint, source_ids bigint[], new_ids bigint[], left_out bigint, reason text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.replace_segments(target bigint, source_ids bigint[], new_ids bigint[], left_out bigint, reason text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.replaceable_view_rule(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.replaceable_view_rule(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.reserve_database(tenant text, OUT tenant_id bigint, OUT database_name text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.reserve_database(tenant text, OUT tenant_id bigint, OUT database_name text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.reset_planning(relation regclass) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.reset_planning(relation regclass) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.resolve_plan(target bigint, as_of text, OUT last_deletion bigint, OUT last_stamp timestamp with time zone, OUT event_ids int8multirange) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.resolve_plan(target bigint, as_of text, OUT last_deletion bigint, OUT last_stamp timestamp with time zone, OUT event_ids int8multirange) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.retention(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.retention(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.retention_slack(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.retention_slack(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.retire_empty_groups(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.retire_empty_groups(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.retire_segments(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.retire_segments(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.retry_unreadable(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.retry_unreadable(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.revise_dataset(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.revise_dataset(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.revise_policy(target bigint, checked jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.revise_policy(target bigint, checked jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.rival_deletions(target bigint, seen bigint, own bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.rival_deletions(target bigint, seen bigint, own bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.run_despite(logins text[], statement text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.run_despite(logins text[], statement text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.segment_event_ids(segment bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.segment_event_ids(segment bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.runs_since(target bigint, since timestamp with time zone, seen int8multirange) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.runs_since(target bigint, since timestamp with time zone, seen int8multirange) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.scan_batches(target bigint, first_time timestamp with time zone, last_time timestamp with time zone) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.scan_batches(target bigint, first_time timestamp with time zone, last_time timestamp with time zone) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.scan_blob(target bigint, first_id bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.scan_blob(target bigint, first_id bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.scan_deletions(target bigint, first_time timestamp with time zone, last_time timestamp with time zone, last_number bigint, last_stamp timestamp with time zone) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.scan_deletions(target bigint, first_time timestamp with time zone, last_time timestamp with time zone, last_number bigint, last_stamp timestamp with time zone) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.scan_later(target bigint, first_time timestamp with time zone, last_time timestamp with time zone, last_stamp timestamp with time zone, known_ids int8multirange) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.scan_later(target bigint, first_time timestamp with time zone, last_time timestamp with time zone, last_stamp timestamp with time zone, known_ids int8multirange) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.scan_row_filters(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.scan_row_filters(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.scan_segments(target bigint, first_time timestamp with time zone, last_time timestamp with time zone, most bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.scan_segments(target bigint, first_time timestamp with time zone, last_time timestamp with time zone, most bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.scan_summaries(segment_ids bigint[], paths text[]) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.scan_summaries(segment_ids bigint[], paths text[]) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.scan_terms(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.scan_terms(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.scan_totals(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.scan_totals(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.scan_workers(at_time timestamp with time zone) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.scan_workers(at_time timestamp with time zone) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.scram_verifier(password text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.scram_verifier(password text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.set_login(login text, password text, member_of text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.set_login(login text, password text, member_of text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.set_quotas(tenant text, changes jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.set_quotas(tenant text, changes jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.set_reading(reading gobble.key_reading, is_granted boolean) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.set_reading(reading gobble.key_reading, is_granted boolean) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.set_store(url text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.set_store(url text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.set_suspension(owner_id bigint, suspended boolean) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.set_suspension(owner_id bigint, suspended boolean) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.set_tenant_login(tenant text, password text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.set_tenant_login(tenant text, password text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.settle_deletions(target bigint, through bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.settle_deletions(target bigint, through bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.sibling_key(key text, extension text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.sibling_key(key text, extension text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.skip_event_ids(target bigint, known bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.skip_event_ids(target bigint, known bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.stale_group(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.stale_group(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.stamp_batch() FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.stamp_batch() TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.stamp_deletion() FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.stamp_deletion() TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.suspend_tenant(name text, suspended boolean) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.suspend_tenant(name text, suspended boolean) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.table_name(dataset_id bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.table_name(dataset_id bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.take_compaction_claim(target bigint, work text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.take_compaction_claim(target bigint, work text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.take_spooled() FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.take_spooled() TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.take_tenant_turn(owner_id bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.take_tenant_turn(owner_id bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.time_spans(times timestamp with time zone[]) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.time_spans(times timestamp with time zone[]) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.trim_logs() FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.trim_logs() TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.trim_patterns(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.trim_patterns(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.try_columns(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.try_columns(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.try_to_drop_role(role_name text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.try_to_drop_role(role_name text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.undo_harmful_actions(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.undo_harmful_actions(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.view_of(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.view_of(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.wake_keeper() FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.wake_keeper() TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.warn_of_expiry(target bigint, oldest timestamp with time zone) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.warn_of_expiry(target bigint, oldest timestamp with time zone) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.way_back_from(target bigint, change jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.way_back_from(target bigint, change jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.with_slot(settings jsonb, slot text[], value jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.with_slot(settings jsonb, slot text[], value jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.withdraw_key(owner_id bigint, given text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.withdraw_key(owner_id bigint, given text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.wrapper_handler() FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.wrapper_handler() TO gobble_owner;
REVOKE ALL ON FUNCTION gobble_search.arrivals(relation regclass, INOUT place text, OUT condition text) FROM PUBLIC;
REVOKE ALL ON FUNCTION gobble_search.arrivals(relation regclass, INOUT place text, OUT condition text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble_search.arrivals(relation regclass, INOUT place text, OUT condition text) TO gobble_owner;
GRANT ALL ON FUNCTION gobble_search.arrivals(relation regclass, INOUT place text, OUT condition text) TO PUBLIC;
REVOKE ALL ON FUNCTION gobble_search.other_paths(relation regclass) FROM PUBLIC;
REVOKE ALL ON FUNCTION gobble_search.other_paths(relation regclass) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble_search.other_paths(relation regclass) TO gobble_owner;
GRANT ALL ON FUNCTION gobble_search.other_paths(relation regclass) TO PUBLIC;
GRANT SELECT,INSERT,DELETE,MAINTAIN,UPDATE ON TABLE main.logs TO main WITH GRANT OPTION;
