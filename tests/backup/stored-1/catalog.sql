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
CREATE SCHEMA main;
ALTER SCHEMA main OWNER TO gobble_owner;
CREATE EXTENSION IF NOT EXISTS gobble WITH SCHEMA gobble;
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
COPY gobble.tenant (id, name, default_policy, created_at) FROM stdin;
1	main	{}	2026-12-26 10:01:38.957523+00
\.
COPY gobble.dataset (id, tenant_id, name, schema_version, policy_version, revision, created_at, dropped_at) FROM stdin;
1	1	logs	3	2	6	2026-12-26 10:01:39.566609+00	\N
\.
COPY gobble.batch (dataset_id, first_event_id, tenant_id, ingest_time, min_time, max_time, committed_at, row_count, memory_bytes, needs_schema, damage, hash, tally_fields, tally_kinds, tally_counts, blob) FROM stdin;
1	121	1	2026-12-26 10:01:44.489354+00	2026-01-01 00:02:00+00	2026-01-01 00:02:04+00	2026-12-26 10:01:44.530102+00	5	2411	f	\N	\\xead3e6715d188cd629fbdcc88b25dee41479800a5244cd44733c5df66fb8d064	{1,2,3,4,5,6,7,8,9,10,11,12}	{2,2,8,8,5,8,13,2,2,2,2,2}	{5,5,5,5,5,5,5,1,1,1,1,1}	\\x47424201b7904018ce45b99128b52ffd60b300dd0700440d05230b032f747319022f6e0a042f72656628052f6b696e640a062f707269636514052f6e6f7465aa010b2f65787472612f6b657930023132333402f0e5ad950df2e5ad950df4e5ad950df6e5ad950df8e5ad950df001f201f401f601f801077265662d31323031323334016162016102f2bb0102babd010282bf0102cac0010292c2012170617263656c20313231323020686173206c656674207468652064c3a970c3b47432323133323234323335323480b8bad489d2a30680897a00070313263644566306017306018301060193010601a30110007af1bed902f8066806680668238b5a986b03dc01c780135d710be0047007383330e61e
\.
COPY gobble.compaction (dataset_id, tenant_id, claimed_for, rested_at, requested_at, mend_at, mended_revision, purge_through, is_purging, purged_at, failures, failed_work, retry_at, error) FROM stdin;
1	1	\N	2026-12-26 10:01:39.566609+00	\N	2026-12-26 10:02:43.48564+00	6	1	f	2026-12-26 10:01:40.840414+00	0	\N	2026-12-26 10:01:43.48564+00	\N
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
1	1	4	119	22116	3544	9
\.
COPY gobble.deletion (id, dataset_id, tenant_id, number, event_count, min_time, max_time, committed_at, removed_at, deleted_by, event_times, event_ids) FROM stdin;
1	1	1	1	1	2026-01-01 00:00:05+00	2026-01-01 00:00:05+00	2026-12-26 10:01:39.99996+00	2026-12-26 10:01:40.810938+00	main	{["2026-01-01 00:00:05+00","2026-01-01 00:00:05+00"]}	{[6,7)}
2	1	1	2	2	2026-01-01 00:00:09+00	2026-01-01 00:01:39+00	2026-12-26 10:01:43.276523+00	\N	main	{["2026-01-01 00:00:09+00","2026-01-01 00:00:09+00"],["2026-01-01 00:01:39+00","2026-01-01 00:01:39+00"]}	{[10,11),[100,101)}
\.
COPY gobble.deletion_turn (dataset_id, tenant_id, last_number) FROM stdin;
1	1	2
\.
COPY gobble.event_id_lock (dataset_id, tenant_id) FROM stdin;
1	1
\.
COPY gobble.field (dataset_id, id, tenant_id, path, kinds, first_seen) FROM stdin;
1	1	1	/ts	4	2026-12-26 10:01:39.877168+00
1	2	1	/n	4	2026-12-26 10:01:39.877168+00
1	3	1	/ref	256	2026-12-26 10:01:39.877168+00
1	4	1	/kind	256	2026-12-26 10:01:39.877168+00
1	5	1	/price	32	2026-12-26 10:01:39.877168+00
1	6	1	/note	256	2026-12-26 10:01:39.877168+00
1	7	1	/extra	8192	2026-12-26 10:01:39.877168+00
1	8	1	/extra/key0	4	2026-12-26 10:01:39.877168+00
1	9	1	/extra/key1	4	2026-12-26 10:01:39.877168+00
1	10	1	/extra/key2	4	2026-12-26 10:01:39.877168+00
1	11	1	/extra/key3	4	2026-12-26 10:01:39.877168+00
1	12	1	/extra/key4	4	2026-12-26 10:01:39.877168+00
1	13	1	/extra/key5	4	2026-12-26 10:01:39.877168+00
1	14	1	/extra/key6	4	2026-12-26 10:01:39.877168+00
1	15	1	/extra/key7	4	2026-12-26 10:01:39.877168+00
1	16	1	/extra/key8	4	2026-12-26 10:01:39.877168+00
1	17	1	/extra/key9	4	2026-12-26 10:01:39.877168+00
1	18	1	/extra/key10	4	2026-12-26 10:01:39.877168+00
1	19	1	/extra/key11	4	2026-12-26 10:01:39.877168+00
1	20	1	/extra/key12	4	2026-12-26 10:01:39.877168+00
1	21	1	/extra/key13	4	2026-12-26 10:01:39.877168+00
1	22	1	/extra/key14	4	2026-12-26 10:01:39.877168+00
1	23	1	/extra/key15	4	2026-12-26 10:01:39.877168+00
1	24	1	/extra/key16	4	2026-12-26 10:01:39.877168+00
1	25	1	/extra/key17	4	2026-12-26 10:01:39.877168+00
1	26	1	/extra/key18	4	2026-12-26 10:01:39.877168+00
1	27	1	/extra/key19	4	2026-12-26 10:01:39.877168+00
1	28	1	/extra/key20	4	2026-12-26 10:01:39.877168+00
1	29	1	/extra/key21	4	2026-12-26 10:01:39.877168+00
1	30	1	/extra/key22	4	2026-12-26 10:01:39.877168+00
1	31	1	/extra/key23	4	2026-12-26 10:01:39.877168+00
1	32	1	/extra/key24	4	2026-12-26 10:01:39.877168+00
1	33	1	/extra/key25	4	2026-12-26 10:01:39.877168+00
1	34	1	/extra/key26	4	2026-12-26 10:01:39.877168+00
1	35	1	/extra/key27	4	2026-12-26 10:01:39.877168+00
1	36	1	/extra/key28	4	2026-12-26 10:01:39.877168+00
1	37	1	/extra/key29	4	2026-12-26 10:01:39.877168+00
1	38	1	/extra/key30	4	2026-12-26 10:01:39.877168+00
1	39	1	/extra/key31	4	2026-12-26 10:01:39.877168+00
1	40	1	/extra/key32	4	2026-12-26 10:01:39.877168+00
1	41	1	/extra/key33	4	2026-12-26 10:01:39.877168+00
1	42	1	/extra/key34	4	2026-12-26 10:01:39.877168+00
1	43	1	/extra/key35	4	2026-12-26 10:01:39.877168+00
1	44	1	/extra/key36	4	2026-12-26 10:01:39.877168+00
1	45	1	/extra/key37	4	2026-12-26 10:01:39.877168+00
1	46	1	/extra/key38	4	2026-12-26 10:01:39.877168+00
1	47	1	/extra/key39	4	2026-12-26 10:01:39.877168+00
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
COPY gobble.file_position (dataset_id, path_sha256, tenant_id, length, hash, stamp) FROM stdin;
\.
COPY gobble.filter_group (id, dataset_id, tenant_id, tier, builder, filter_bytes, bytes, sha256, is_stale, retired_at, state, object_key, segment_ids) FROM stdin;
4	1	1	2	12231	377	238	\\x2619a4301d187e90dee58cf7f82e39004f3942f25e445ebf2ed37adc49e6952e	f	\N	PUBLISHED	tenant-1/455825c4/dataset-1/e8a7e8c9-cafa-45af-82d1-e10c12b3fb7b.group	{2,3,4}
\.
COPY gobble.segment (id, dataset_id, tenant_id, row_count, block_count, min_time, max_time, bytes, synopsis_bytes, index_offset, index_length, index_checksum, memory_bytes, created_at, published_at, retired_at, retired_in, purged_through, suspected_at, repaired_at, is_recorded, policy_version, rewrites, state, object_key, synopsis_key, sha256, synopsis_sha256, retired_by, error, partition_claims, partition) FROM stdin;
5	1	1	15	1	2026-01-01 00:01:03+00	2026-01-01 00:01:59+00	4845	342	1397	450	5247444560267950733	4714	2026-12-26 10:01:43.441532+00	2026-12-26 10:01:43.476189+00	\N	\N	0	\N	\N	t	2	0	PUBLISHED	tenant-1/455825c4/dataset-1/5-cdd629ae.parquet	tenant-1/455825c4/dataset-1/5-cdd629ae.synopsis	\\x17cdcf54654f2fea565f5d40bc7213cde657311ba7f87456f58fed27fc42c2b1	\\xd4314272a89d3896a358f95e590a5d84af58c054717423f9359cb4f096f8a634	\N	\N	\\x0101052f6b696e6400010601623e208cc7	{"/kind": "b"}
2	1	1	15	1	2026-01-01 00:00:03+00	2026-01-01 00:00:59+00	4835	326	1391	450	5224132822882899655	4700	2026-12-26 10:01:40.345692+00	2026-12-26 10:01:40.399303+00	\N	\N	1	\N	\N	t	2	0	PUBLISHED	tenant-1/455825c4/dataset-1/2-27ff85a5.parquet	tenant-1/455825c4/dataset-1/2-27ff85a5.synopsis	\\x8bd69879859b0a0c65b81920f0668b137a5f519f3fe1b948223d194710c9496c	\\xdd10b2e84119b76bf680fa71055609ef153d0a547aac52cdda273b263ec2bda8	\N	\N	\\x0101052f6b696e6400010601623e208cc7	{"/kind": "b"}
3	1	1	44	3	2026-01-01 00:00:00+00	2026-01-01 00:00:58+00	6185	1306	2723	490	-2816883019862317847	12381	2026-12-26 10:01:40.720805+00	2026-12-26 10:01:40.763128+00	\N	\N	1	\N	\N	t	2	1	PUBLISHED	tenant-1/455825c4/dataset-1/3-321a9bc3.parquet	tenant-1/455825c4/dataset-1/3-321a9bc3.synopsis	\\xf65a589e8dc8b18528ff8b666999212b2cd66b6f152a2f4e56a7d31ca2d1c5aa	\\x029113bef0cd6f80d59396187b8ced994f8652ee61f0035f45d8f31b0157fff1	\N	\N	\\x0101052f6b696e6400010601616f7b4f0c	{"/kind": "a"}
1	1	1	45	3	2026-01-01 00:00:00+00	2026-01-01 00:00:58+00	6201	1312	2739	490	6913411456715614645	12570	2026-12-26 10:01:40.27645+00	2026-12-26 10:01:40.399076+00	2026-12-26 10:01:40.764796+00	4	1	\N	\N	t	2	0	DELETED	tenant-1/455825c4/dataset-1/1-071d2fc8.parquet	tenant-1/455825c4/dataset-1/1-071d2fc8.synopsis	\\x49b8f8c9e8ab774e48a49ef1afa6daf5dd8a4b1c831837f9f5e3ffa562346606	\\x4bb00d1d5f9fc91560a37ca0c0f0257179680875c53b89aa4ee967877aadad5e	purge	\N	\N	\N
4	1	1	45	3	2026-01-01 00:01:00+00	2026-01-01 00:01:58+00	6251	1333	2771	490	7684676493287790401	12618	2026-12-26 10:01:43.411409+00	2026-12-26 10:01:43.476365+00	\N	\N	0	\N	\N	t	2	0	PUBLISHED	tenant-1/455825c4/dataset-1/4-f3bc2b1a.parquet	tenant-1/455825c4/dataset-1/4-f3bc2b1a.synopsis	\\x082eac6bd97500acc1378e08ef82ac954ccc559a097111eaf33ff75199c1c63c	\\x87eb4721ec4c9c80d3068b3a8d89002d984a542161a40dbb331abb98fbfaa2e2	\N	\N	\\x0101052f6b696e6400010601616f7b4f0c	{"/kind": "a"}
\.
COPY gobble.group_member (segment_id, dataset_id, tenant_id, filter_bytes, group_id, group_bytes) FROM stdin;
5	1	1	61	\N	0
2	1	1	61	4	38
3	1	1	156	4	98
4	1	1	160	4	101
\.
COPY gobble.idempotency_key (dataset_id, key_sha256, tenant_id, body_sha256, reply, expires_at) FROM stdin;
1	\\xdb4744af47300519f5f8463f70f40f3a9cb586bc6a76c4fa5cfd28be57855b78	1	\\x0000000000000000000000000000000000000000000000000000000000000000	\\x7b7d	2026-12-27 10:01:39.837266+00
1	\\xd87ca09c957487c30a5d9ff591f41fcac3611a361e7d9a8f8e20d7383f200b42	1	\\x0000000000000000000000000000000000000000000000000000000000000000	\\x7b7d	2026-12-27 10:01:43.054829+00
1	\\x9fb850cdc06cd8da5605b4ad5fac3e3873c03fcc0e80a81db75aeb962873fe53	1	\\x0000000000000000000000000000000000000000000000000000000000000000	\\x7b7d	2026-12-27 10:01:44.513923+00
\.
COPY gobble.instance (is_only_row, epoch, home, inherited_epochs, adopted_epochs, format_version, store_url, erasures, swept_at, created_at) FROM stdin;
t	455825c4	16384 11051142 1798279294.266776481 16392	{}	{}	1	store	2	2026-12-26 10:01:38.817267+00	2026-12-26 10:01:38.817267+00
\.
COPY gobble.journal (dataset_id, tenant_id, state_key, taken_at, version, changes, number, begun_keys, writer, rest_until, error) FROM stdin;
1	1	tenant-1/455825c4/dataset-1/6.state	2026-12-26 10:01:43.556903+00	455825c4 6 9 2	9	6	{}	\N	2026-12-26 10:01:44.508896+00	\N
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
COPY gobble.policy (dataset_id, version, tenant_id, settings, created_at) FROM stdin;
1	1	1	{}	2026-12-26 10:01:39.566609+00
1	2	1	{"history": "100 years", "block_rows": 16, "group_size": 2, "seal_after": "100 years", "field_roles": {"/ref": "identifier"}, "partition_by": [{"field": "/kind"}], "compact_segments": 0}	2026-12-26 10:01:39.622677+00
\.
COPY gobble.schema_version (dataset_id, version, tenant_id, changes, created_at) FROM stdin;
1	1	1	[]	2026-12-26 10:01:39.566609+00
1	2	1	[{"name": "ts", "path": "/ts", "type": "bigint"}, {"name": "n", "path": "/n", "type": "bigint"}, {"name": "ref", "path": "/ref", "type": "text"}, {"name": "kind", "path": "/kind", "type": "text"}, {"name": "price", "path": "/price", "type": "double precision"}, {"name": "note", "path": "/note", "type": "text"}, {"name": "extra", "path": "/extra", "type": "jsonb"}]	2026-12-26 10:01:39.909358+00
1	3	1	[{"name": "code", "path": "/n", "type": "text"}]	2026-12-26 10:01:43.171643+00
\.
COPY gobble.seal (dataset_id, tenant_id, sealer, requested_through, failures, failed_at, retry_at, error) FROM stdin;
1	1	\N	120	0	\N	\N	\N
\.
COPY gobble.segment_stamps (segment_id, tenant_id, first_event_ids, event_counts, committed_at, event_ids) FROM stdin;
2	1	{1}	{60}	{"2026-12-26 10:01:39.874605+00"}	{[1,61)}
3	1	{1}	{60}	{"2026-12-26 10:01:39.874605+00"}	{[1,61)}
4	1	{61}	{60}	{"2026-12-26 10:01:43.096013+00"}	{[61,121)}
5	1	{61}	{60}	{"2026-12-26 10:01:43.096013+00"}	{[61,121)}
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
2	1	@ingest_time	\\x0165b2aa3e9f4ddbcbc602640c00018a01e2cbf8edd0e1b106
3	1	@sparse	\\x0141a45b23ab52dde0056bb00118d4a1ff941db249ec7fe75a1fdfe72e131bf4ebd12098e8c8017ce366497a3feb779c9f81b8c07398221d2590e8457edcc4fb7dd941a31b81c5aad435646f31af8cf00ed7433eba190fa609fda87515e7a3e2c4e0e257eabafa1b37185baf95f643e6339e9315b1a2f6684c22c16bdf00a7664a15a61fe0bef2a232d42c24d9237e532e112e790ef76bada4ce409dd5301b0c25fb73ea00e50180103ddf145081bdbe9c1912034b8080801000deac63
3	1	/n	\\x01b1eb1d3bbc9826a8ea017380010000000000010000030100010000000000000103000000000000020000020301020002000001000004000000000000000001000002040400000000000000000100000000010000000000000100010000040000000201010000000100000202000200000400020200000000000100010000000000000200010a00000101000000720e102c0074000c9907cbf5e2d115f0
3	1	/ts	\\x0192c3dfc13068ec2af60173800101000000010003000201010105020200000000000000000000000200010000000000000004000005000100020001020001000000000000000000000100000001010003010000010000000000000000020000000100000002030000000000000000000007000000000000000000060000010000000000020100000003000000007216102c80e4ad950df4e4ad950d0024179b6bac7dfeece8
3	1	/kind	\\x01f0fe7f3201693543e703640700019203000161
3	1	/note	\\x015e685fbfe05c2fb0e7036e2500e001f8074555a9b0cba2828906c0048015e0019002f807834f051743aafb2a03c00580157380010000000000010002000000000000000000000001000000000004010001020000000000000200020000020000000000000000000000000000010600000000000200060001000001000100000001030000010200010000000101020000000400000000000001000300030200000200020001000001000000000002000000000000724d80012c1d70617263656c203020686173206c656674207468652064c3a970c3b4741f70617263656c2039303920686173206c656674207468652064c3a970c3b474f003cb01eddd7fcec6397c79
3	1	/price	\\x01270911fb41961d6fa2097380010001010600000005000000000200000000050002070000010001000100000000000400010000030105000000010000010102000000000000000001000000000200000000000300000002010001010004000000000000000000000101000000000202020000000200050400010000000000000100000000010000020003000000721c202c000000000000d03f0000000000204d400036d45b689a6d602424
3	1	@event_time	\\x01ade927d77e42567fd8097380010000020000010000000000000000000a01020000000000000001000100000000000000000200000000000100000002020002000000000001000400000002030000000100010002000001000000000603000000010103000001020001010200000000000000000000010300000100040000000300000001000000000004000200721c102c808082e288d2a306808aaa9989d2a306003687ab9000a1f1743e
3	1	@event_id	\\x01d9d1ae5843e63ae68e0a7380010100000000000000030100010000000000000103000000000000000000000301020002000201000204000000000000000001030000040400030000000100000100010000010000000001000100020001040000000201000000020100000200000000000000020008000000000000000000000000000200000000080000000000720e102c0276000c03f22848a25ddcfa
3	1	@ingest_time	\\x01aaf0fa3e97e8a5079a0a640c00018f03e2cbf8edd0e1b106
4	1	@sparse	\\x019d03b0ee542d87f0056bb00118d4a1ff941db249ec7fe75a1fdfe72e131bf4ebd12098e8c8017ce366497a3feb779c9f81b8c07398221d2590e8457edcc4fb7dd941a31b81c5aad435646f31af8cf00ed7433eba190fa609fda87515e7a3e2c4e0e257eabafa1b37185baf95f643e6339e9315b1a2f6684c22c16bdf00a7664a15a61fe0bef2a232d42c24d9237e532e112e790ef76bada4ce409dd5301b0c25fb73ea00e801801050ee1a74aa90b3fd1912034c808080100098c93d
4	1	/n	\\x01fcd03fe313b80ab6ed017380010100000302000200000300000000020101000002000304000000010101000200000100010000020100000000000001000100000003000000000300000000020100050306000000000200000100020101000000000000000000000000000300000000000000000000000000000001000000000300000000000000000001000000720f102d78ec010011d5d29ec2adad0f95
4	1	/ts	\\x01dd090eea429ef378fe0173800102020100000000000000000200000002000200010000000006000000000000000100010104000003000000000100010002000003000200000000000000010002000000010200000002000002000000000000000204010000000100000100020000000300000000040202000002030200000001000002000000010003000000007216102df8e4ad950dece5ad950d00245298dd88b1cd2f07
4	1	/kind	\\x01b75028c95c89d93ef803640700019b03000161
2	1	/ref	\\x01adc2e3938ee7d6405967604674656e616e742d312f34353538323563342f646174617365742d312f65386137653863392d636166612d343561662d383264312d6531306331326233666237622e67726f75700005e90180105562791f12f2e83a140d036880804000959301651a003d8010d32de7ed79a152d01c18010f808080800100b9dcc8027380010000000006000000000000000000000000010000000000000200010000000002000000000000010000000000000000020000020000000000000000000100000000000003010001000000000000000000000000000000000000000000000000000000000000000001000000010000000000000000000000000000000000000100721080010f067265662d3131057265662d37
3	1	/ref	\\x0175c18fbc4e41a97b9a0267604674656e616e742d312f34353538323563342f646174617365742d312f65386137653863392d636166612d343561662d383264312d6531306331326233666237622e67726f75700105e90180105562791f12f2e83a140d036880804000959301651b009c01801082bc1d5d79c61d531c16032c80808080010095d0d7027380010000000000060200000000000000000200000000010000000000000000050000000101000303000300040000000000010000010000010400000000000002010001000100050100020100020005000001000101020000000000020000000000020100000000000001030000000000000000000000010000020000000000010000721a80012c057265662d30057265662d399c013129808ad1f6495d06
4	1	/ref	\\x017ab0573689197373a20267604674656e616e742d312f34353538323563342f646174617365742d312f65386137653863392d636166612d343561662d383264312d6531306331326233666237622e67726f75700205e90180105562791f12f2e83a140d036880804000959301651b00a00180107755dc8146bc46241c16032d808080800100d5aba6027380010000000100000003010100030000010201000100020000000000020000000301000000000002000000000200000000000500000000040301000000000000000000000000000000000000000100000600000000000400010000000000000600000000010001000102000000050200000000000102010003000400010200010000721d80012d077265662d313030067265662d3938a0013645eccb1feb6cb80b
4	1	/note	\\x015a1f92613967a2e1f8036e2500e001f807a78eebbe7f129a8a06c0048015e0019002f8075ec9dcec07563cdf03c00580157380010100000303030200000000000000000000000101030000000100010000010000000200000100000000000001030000000000000000000000000401000000000000050000010000000401000000020000000000000001000001000105000001000000000200000601030100000600000200000300000000000001000000030000725180012d2070617263656c20313031303020686173206c656674207468652064c3a970c3b42070617263656c203938393820686173206c656674207468652064c3a970c3b474f003d00121252ed5770b0219
4	1	/price	\\x0190a7ef2120ec0436b8097380010000000002000000000000000204000000010000000000010000000000000000020001000000040001000001000100000000010104000100010000000000040000000000020100000100000000000200000001000300000206000500000000000300000100000704000000060102010100000000000000000200000304000000721c202d0000000000204e400000000000905d40003657556897b40e6c81
4	1	@event_time	\\x01b4cd07f2b1b87b8cee097380010001000000010300000303030000010000000000000000050100000a00000000000005060001000001000006000100000000000000000000000000010000020001020000000000000000000000000000050000000100010102020002000101000000000001000005030000030000030000050100000300000500000202000000721c102d809c9e9b89d2a30680a6c6d289d2a3060036387c134ea815799b
4	1	@event_id	\\x018abc08981fca3358a40a7380010100000302010000050303000002020001000002000304000000040101020200000100000004020100000000000000010100000000000000000000000000000100050000000002000200000100000100000001000000000000000000000300000000000000000000000100000001000000030300000000000000000000000000720f102d7aee0100111500aaa8ee8e3dd9
4	1	@ingest_time	\\x0164248cdd5889f458b50a640c00019803d2d080f1d0e1b106
5	1	@sparse	\\x0186c5549f867f1944056b5f18d4a1ff941db249ec7fe75a1fdfe72e131bf4ebd12098e8c8012ca05dea3c3feb779caa83b143d501b10f372824ee893ddec1574603a075736b458172c96fbb98175a823a27cc00548010f4e4108764fb1fb71914011a80808010008c9f66
5	1	/n	\\x01ec1570d81b04fdcb5973800100000002000100000500030000020000000000000000000000000400000200000000000000040100000000000000000100000000000000000000000000000000000000000000020000000000000000000000010000000000000000000001000000000000000000000001000000000000000300000000000000000000000000007205100f7eee01
5	1	/ts	\\x014c2ccf934cae625e597380010000000001000000000000000000010000010000000004000000010200000000000000000200000000000000000001020000000000000000000000000000000000000200000000000000000000000000000000000000000000000200000000010000000000000100000000000000000000000000000002000500000000000000720c100ffee4ad950deee5ad950d
5	1	/ref	\\x01700996026ee74a0659651a003d8010b1cef0b1032ec6651c18010f8080808001009ba5c2117380010002000000000000010000000000000000000000000000000000030001000000000000000000000000030100010000000202000001000000000000000000000000000000000000000000000003000000000000000000010000000000000000000000000000010000000000000000000000000000000000000000000000000000721280010f077265662d313033067265662d3939
5	1	/kind	\\x011946ff08aa188a069601640700018d01000162
5	1	/note	\\x0124c4c80692ad471696016e22005080085062290f3d994ca906c004c03f507080083a11f72730ee30ae03c006c03f7380010000000000030200000000000000000000000000000100000000000000000000030000000000000000000000000000000200000004000000000000000000000000000000000000000000000000000000000001000000000300000200000000000002000000000000000000000000000000000002000000050000000500000000724580010f2070617263656c20313034303320686173206c656674207468652064c3a970c3b42070617263656c203939393920686173206c656674207468652064c3a970c3b474
5	1	/price	\\x01e5997e84039fce19d60273800100000000000000000000000000000000000000000702000000000001000100000000000002000000000000000000010000000000010000000000000000000000000000000200000002000008000100000000000000000000000000010001000000000000000000000000000000000000000000000000000000020000000000007212200f0000000000a04f400000000000d05d40
5	1	@event_time	\\x0172a7c98c1e1334f8d60273800100000000000000000000000000000000000000000001000000000000000000000b00000000000000000000000000000100000002000000000100000000000000000000000100010000000000000100000000000000000001000200000100000005000000000000010000000000000000000000000000030000000000000004007212100f80b78c9e89d2a30680afc0d389d2a306
5	1	@event_id	\\x010e1f8f7163e1f078d60273800100000000000002000000000000000001000000000001000000000000000000000000000100000000000000000000010000000000000000000003000000000200000003060000000000000000000200010000000000000000000000000000000000000000020000000000000000000000000000000000000000000000010000007206100f8001f001
5	1	@ingest_time	\\x015931b9247d538f23d602640c00018a01d2d080f1d0e1b106
\.
COPY gobble.segment_synopses (segment_id, tenant_id, paths, roles, kinds, reasons, profiles, bytes, mergeable_bytes) FROM stdin;
2	1	{@sparse,/n,/ts,/ref,/kind,/note,/price,@event_time,@event_id,@ingest_time}	{sparse,timestamp,timestamp,identifier,dimension,text,timestamp,timestamp,timestamp,dimension}	{"shared key and value filter","distinct sketch, min/max","distinct sketch, min/max","equality filter, distinct sketch, min/max",dictionary,"n-gram filter, distinct sketch, min/max","distinct sketch, min/max","distinct sketch, min/max","distinct sketch, min/max",dictionary}	{"too rare for synopses of its own","it rises with time, so min/max finds any value","it rises with time, so min/max finds any value","the policy says so","only 1 distinct value","100% of its values have several words","it rises with time, so min/max finds any value","it rises with time","it rises with time","only 1 distinct value"}	{"{}","{\\"rows\\": {\\"integer\\": 15}, \\"distinct\\": 15, \\"min\\": 3, \\"max\\": 59}","{\\"rows\\": {\\"integer\\": 15}, \\"distinct\\": 15, \\"min\\": 1767225603, \\"max\\": 1767225659}","{\\"rows\\": {\\"string\\": 15}, \\"distinct\\": 15, \\"width\\": 5.9, \\"entropy\\": 3.11, \\"repetition\\": 0.00}","{\\"rows\\": {\\"string\\": 15}, \\"distinct\\": 1, \\"width\\": 1.0, \\"entropy\\": 0.00, \\"repetition\\": 0.00}","{\\"rows\\": {\\"string\\": 15}, \\"distinct\\": 15, \\"width\\": 31.9, \\"entropy\\": 4.12, \\"repetition\\": 0.67}","{\\"rows\\": {\\"decimal\\": 15}, \\"distinct\\": 15, \\"min\\": 3.25, \\"max\\": 59.25}","{\\"rows\\": {\\"integer\\": 15}, \\"distinct\\": 15, \\"min\\": 1767225603000000, \\"max\\": 1767225659000000}","{\\"rows\\": {\\"integer\\": 15}, \\"distinct\\": 15, \\"min\\": 4, \\"max\\": 60}","{\\"rows\\": {\\"integer\\": 15}, \\"distinct\\": 1, \\"min\\": 1798279299797745, \\"max\\": 1798279299797745}"}	{192,147,155,248,20,424,162,162,148,25}	{0,0,0,61,0,0,0,0,0,0}
3	1	{@sparse,/n,/ts,/ref,/kind,/note,/price,@event_time,@event_id,@ingest_time}	{sparse,timestamp,timestamp,identifier,dimension,text,timestamp,timestamp,timestamp,dimension}	{"shared key and value filter","distinct sketch, min/max","distinct sketch, min/max","equality filter, distinct sketch, min/max",dictionary,"n-gram filter, distinct sketch, min/max","distinct sketch, min/max","distinct sketch, min/max","distinct sketch, min/max",dictionary}	{"too rare for synopses of its own","it rises with time, so min/max finds any value","it rises with time, so min/max finds any value","the policy says so","only 1 distinct value","100% of its values have several words","it rises with time, so min/max finds any value","it rises with time","it rises with time","only 1 distinct value"}	{"{}","{\\"rows\\": {\\"integer\\": 44}, \\"distinct\\": 44, \\"min\\": 0, \\"max\\": 58}","{\\"rows\\": {\\"integer\\": 44}, \\"distinct\\": 41, \\"min\\": 1767225600, \\"max\\": 1767225658}","{\\"rows\\": {\\"string\\": 44}, \\"distinct\\": 44, \\"width\\": 5.8, \\"entropy\\": 3.26, \\"repetition\\": 0.00}","{\\"rows\\": {\\"string\\": 44}, \\"distinct\\": 1, \\"width\\": 1.0, \\"entropy\\": 0.00, \\"repetition\\": 0.00}","{\\"rows\\": {\\"string\\": 44}, \\"distinct\\": 41, \\"width\\": 31.8, \\"entropy\\": 4.16, \\"repetition\\": 0.72}","{\\"rows\\": {\\"decimal\\": 44}, \\"distinct\\": 44, \\"min\\": 0.25, \\"max\\": 58.25}","{\\"rows\\": {\\"integer\\": 44}, \\"distinct\\": 44, \\"min\\": 1767225600000000, \\"max\\": 1767225658000000}","{\\"rows\\": {\\"integer\\": 44}, \\"distinct\\": 44, \\"min\\": 1, \\"max\\": 59}","{\\"rows\\": {\\"integer\\": 44}, \\"distinct\\": 1, \\"min\\": 1798279299797745, \\"max\\": 1798279299797745}"}	{418,170,202,404,20,959,226,226,170,25}	{0,0,0,156,0,0,0,0,0,0}
4	1	{@sparse,/n,/ts,/ref,/kind,/note,/price,@event_time,@event_id,@ingest_time}	{sparse,timestamp,timestamp,identifier,dimension,text,timestamp,timestamp,timestamp,dimension}	{"shared key and value filter","distinct sketch, min/max","distinct sketch, min/max","equality filter, distinct sketch, min/max",dictionary,"n-gram filter, distinct sketch, min/max","distinct sketch, min/max","distinct sketch, min/max","distinct sketch, min/max",dictionary}	{"too rare for synopses of its own","it rises with time, so min/max finds any value","it rises with time, so min/max finds any value","the policy says so","only 1 distinct value","100% of its values have several words","it rises with time, so min/max finds any value","it rises with time","it rises with time","only 1 distinct value"}	{"{}","{\\"rows\\": {\\"integer\\": 45}, \\"distinct\\": 44, \\"min\\": 60, \\"max\\": 118}","{\\"rows\\": {\\"integer\\": 45}, \\"distinct\\": 45, \\"min\\": 1767225660, \\"max\\": 1767225718}","{\\"rows\\": {\\"string\\": 45}, \\"distinct\\": 45, \\"width\\": 6.3, \\"entropy\\": 3.34, \\"repetition\\": 0.22}","{\\"rows\\": {\\"string\\": 45}, \\"distinct\\": 1, \\"width\\": 1.0, \\"entropy\\": 0.00, \\"repetition\\": 0.00}","{\\"rows\\": {\\"string\\": 45}, \\"distinct\\": 44, \\"width\\": 32.3, \\"entropy\\": 4.19, \\"repetition\\": 0.72}","{\\"rows\\": {\\"decimal\\": 45}, \\"distinct\\": 45, \\"min\\": 60.25, \\"max\\": 118.25}","{\\"rows\\": {\\"integer\\": 45}, \\"distinct\\": 45, \\"min\\": 1767225660000000, \\"max\\": 1767225718000000}","{\\"rows\\": {\\"integer\\": 45}, \\"distinct\\": 42, \\"min\\": 61, \\"max\\": 119}","{\\"rows\\": {\\"integer\\": 45}, \\"distinct\\": 1, \\"min\\": 1798279303009321, \\"max\\": 1798279303009321}"}	{421,176,202,416,20,968,226,226,176,25}	{0,0,0,160,0,0,0,0,0,0}
5	1	{@sparse,/n,/ts,/ref,/kind,/note,/price,@event_time,@event_id,@ingest_time}	{sparse,timestamp,timestamp,identifier,dimension,text,timestamp,timestamp,timestamp,dimension}	{"shared key and value filter","distinct sketch, min/max","distinct sketch, min/max","equality filter, distinct sketch, min/max",dictionary,"n-gram filter, distinct sketch, min/max","distinct sketch, min/max","distinct sketch, min/max","distinct sketch, min/max",dictionary}	{"too rare for synopses of its own","it rises with time, so min/max finds any value","it rises with time, so min/max finds any value","the policy says so","only 1 distinct value","100% of its values have several words","it rises with time, so min/max finds any value","it rises with time","it rises with time","only 1 distinct value"}	{"{}","{\\"rows\\": {\\"integer\\": 15}, \\"distinct\\": 15, \\"min\\": 63, \\"max\\": 119}","{\\"rows\\": {\\"integer\\": 15}, \\"distinct\\": 15, \\"min\\": 1767225663, \\"max\\": 1767225719}","{\\"rows\\": {\\"string\\": 15}, \\"distinct\\": 14, \\"width\\": 6.3, \\"entropy\\": 3.21, \\"repetition\\": 0.15}","{\\"rows\\": {\\"string\\": 15}, \\"distinct\\": 1, \\"width\\": 1.0, \\"entropy\\": 0.00, \\"repetition\\": 0.00}","{\\"rows\\": {\\"string\\": 15}, \\"distinct\\": 14, \\"width\\": 32.3, \\"entropy\\": 4.17, \\"repetition\\": 0.67}","{\\"rows\\": {\\"decimal\\": 15}, \\"distinct\\": 15, \\"min\\": 63.25, \\"max\\": 119.25}","{\\"rows\\": {\\"integer\\": 15}, \\"distinct\\": 15, \\"min\\": 1767225663000000, \\"max\\": 1767225719000000}","{\\"rows\\": {\\"integer\\": 15}, \\"distinct\\": 14, \\"min\\": 64, \\"max\\": 120}","{\\"rows\\": {\\"integer\\": 15}, \\"distinct\\": 1, \\"min\\": 1798279303009321, \\"max\\": 1798279303009321}"}	{191,148,155,250,20,441,162,162,150,25}	{0,0,0,61,0,0,0,0,0,0}
\.
COPY gobble.supersession (dataset_id, tenant_id, happened_at, login, reason, removed_events, retired, added) FROM stdin;
1	1	2026-12-26 10:01:40.775323+00	gobble_keeper_login	purge	1	1	1
\.
COPY gobble.synopsis_total (dataset_id, path, tenant_id, bytes, shown) FROM stdin;
1	/ts	1	714	{2,45,4}
1	@event_time	1	776	{2,45,4}
1	/price	1	776	{2,45,4}
1	/ref	1	1318	{2,45,4}
1	@sparse	1	1222	{2,45,4}
1	@event_id	1	644	{2,45,4}
1	/kind	1	80	{2,45,4}
1	/note	1	2792	{2,45,4}
1	/n	1	641	{2,45,4}
1	@ingest_time	1	100	{2,45,4}
\.
COPY gobble.tag (dataset_id, name, tenant_id, created_at, created_by, last_deletion, event_ids) FROM stdin;
1	early	1	2026-12-26 10:01:42.737492+00	main	1	{[1,61)}
\.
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
REVOKE ALL ON FUNCTION gobble.add_key(tenant text, key_sha256 bytea, verifier text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.add_key(tenant text, key_sha256 bytea, verifier text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.allocate_event_ids(target bigint, id_count bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.allocate_event_ids(target bigint, id_count bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.alter_columns(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.alter_columns(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.append_batch(dataset_id bigint, blob bytea, hash bytea, row_count bigint, min_time timestamp with time zone, max_time timestamp with time zone, memory_bytes bigint, ingest_time timestamp with time zone) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.append_batch(dataset_id bigint, blob bytea, hash bytea, row_count bigint, min_time timestamp with time zone, max_time timestamp with time zone, memory_bytes bigint, ingest_time timestamp with time zone) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.begin_deletion(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.begin_deletion(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.begin_epoch() FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.begin_epoch() TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.calling_tenant() FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.calling_tenant() TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.carry_batches_forward(target bigint, owner_id bigint, segment_ids bigint[], first_ids bigint[]) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.carry_batches_forward(target bigint, owner_id bigint, segment_ids bigint[], first_ids bigint[]) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.carry_segments_forward(source_ids bigint[], new_ids bigint[]) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.carry_segments_forward(source_ids bigint[], new_ids bigint[]) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.check_journal_format(entry jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.check_journal_format(entry jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.check_segment_transition() FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.check_segment_transition() TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.checked_column_type(spelling text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.checked_column_type(spelling text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.checked_field_roles(roles jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.checked_field_roles(roles jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.checked_layout_key(target bigint, setting text, given jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.checked_layout_key(target bigint, setting text, given jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.checked_layout_keys(target bigint, rule gobble.policy_key, given jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.checked_layout_keys(target bigint, rule gobble.policy_key, given jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.checked_policy_value(target bigint, key text, value jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.checked_policy_value(target bigint, key text, value jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.column_room(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.column_room(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.commit_stamp() FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.commit_stamp() TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.count_segments(target bigint, segment_ids bigint[], sign integer) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.count_segments(target bigint, segment_ids bigint[], sign integer) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.count_synopses(published_ids bigint[]) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.count_synopses(published_ids bigint[]) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.create_dataset_table(target bigint, tenant text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.create_dataset_table(target bigint, tenant text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.create_tenant(name text, password text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.create_tenant(name text, password text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.database_file_id() FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.database_file_id() TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.dataset_state(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.dataset_state(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.describe_state(state jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.describe_state(state jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.discount_synopses(target bigint, retired_ids bigint[]) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.discount_synopses(target bigint, retired_ids bigint[]) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.due_group(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.due_group(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.end_failed_claim(target bigint, reason text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.end_failed_claim(target bigint, reason text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.event_id_sequence(dataset_id bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.event_id_sequence(dataset_id bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.tag_holds(tag gobble.tag, segment gobble.segment) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.tag_holds(tag gobble.tag, segment gobble.segment) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.expired_segments(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.expired_segments(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.finish_recovery(target bigint, state jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.finish_recovery(target bigint, state jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.free_column_name(target bigint, field_path text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.free_column_name(target bigint, field_path text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.full_tier(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.full_tier(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.hold_claim(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.hold_claim(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.hold_dataset(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.hold_dataset(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.hold_segments(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.hold_segments(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.hot_tail_room(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.hot_tail_room(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.ids_as_json(ids int8multirange) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.ids_as_json(ids int8multirange) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.insert_journal_rows(relation regclass, entries jsonb, ids jsonb) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.insert_journal_rows(relation regclass, entries jsonb, ids jsonb) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.is_reserved_column(name text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.is_reserved_column(name text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.is_seen_by_all(of_table oid, writer xid) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.is_seen_by_all(of_table oid, writer xid) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.journal_has_let_go(retired gobble.segment) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.journal_has_let_go(retired gobble.segment) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.journal_row(catalog_row anyelement) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.journal_row(catalog_row anyelement) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.kafka_value(settings jsonb, key text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.kafka_value(settings jsonb, key text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.key_prefix(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.key_prefix(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.last_deletion(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.last_deletion(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.last_event_id(dataset_id bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.last_event_id(dataset_id bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.layout_key_path(target bigint, setting text, given text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.layout_key_path(target bigint, setting text, given text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.leave_groups(target bigint, retired_ids bigint[]) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.leave_groups(target bigint, retired_ids bigint[]) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.lock_columns(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.lock_columns(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.manifest_columns(target bigint, segment bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.manifest_columns(target bigint, segment bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.manifest_synopses(segment bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.manifest_synopses(segment bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.notice_copy() FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.notice_copy() TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.order_repair(damaged_id bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.order_repair(damaged_id bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.own_dataset(dataset_name text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.own_dataset(dataset_name text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.own_tag(dataset text, tag_name text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.own_tag(dataset text, tag_name text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.owns_object(key text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.owns_object(key text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.path_from_keys(keys text[]) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.path_from_keys(keys text[]) TO gobble_owner;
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
REVOKE ALL ON FUNCTION gobble.readable_text(bytes bytea) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.readable_text(bytes bytea) TO gobble_owner;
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
REVOKE ALL ON FUNCTION gobble.refuse_layout_key(setting text, problem text, hint text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.refuse_layout_key(setting text, problem text, hint text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.release_compaction(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.release_compaction(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.renew_outgrown_groups(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.renew_outgrown_groups(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.replace_segments(target bigint, source_ids bigint[], new_ids bigint[], left_out bigint, reason text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.replace_segments(target bigint, source_ids bigint[], new_ids bigint[], left_out bigint, reason text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.resolve_as_of(target bigint, as_of text, OUT last_deletion bigint, OUT last_stamp timestamp with time zone, OUT event_ids int8multirange) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.resolve_as_of(target bigint, as_of text, OUT last_deletion bigint, OUT last_stamp timestamp with time zone, OUT event_ids int8multirange) TO gobble_owner;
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
REVOKE ALL ON FUNCTION gobble.rival_deletions(target bigint, seen bigint, own bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.rival_deletions(target bigint, seen bigint, own bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.scan_batches(target bigint, first_time timestamp with time zone, last_time timestamp with time zone) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.scan_batches(target bigint, first_time timestamp with time zone, last_time timestamp with time zone) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.scan_blob(target bigint, first_id bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.scan_blob(target bigint, first_id bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.scan_deletions(target bigint, first_time timestamp with time zone, last_time timestamp with time zone, last_number bigint, last_stamp timestamp with time zone) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.scan_deletions(target bigint, first_time timestamp with time zone, last_time timestamp with time zone, last_number bigint, last_stamp timestamp with time zone) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.scan_later(target bigint, first_time timestamp with time zone, last_time timestamp with time zone, last_stamp timestamp with time zone, known_ids int8multirange) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.scan_later(target bigint, first_time timestamp with time zone, last_time timestamp with time zone, last_stamp timestamp with time zone, known_ids int8multirange) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.scan_segments(target bigint, first_time timestamp with time zone, last_time timestamp with time zone, most bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.scan_segments(target bigint, first_time timestamp with time zone, last_time timestamp with time zone, most bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.scan_summaries(segment_ids bigint[], paths text[]) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.scan_summaries(segment_ids bigint[], paths text[]) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.scan_totals(target bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.scan_totals(target bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.scan_workers(at_time timestamp with time zone) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.scan_workers(at_time timestamp with time zone) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.segment_event_ids(segment bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.segment_event_ids(segment bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.set_login(login text, password text, member_of text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.set_login(login text, password text, member_of text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.set_store(url text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.set_store(url text) TO gobble_owner;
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
REVOKE ALL ON FUNCTION gobble.table_name(dataset_id bigint) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.table_name(dataset_id bigint) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.take_compaction_claim(target bigint, work text) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.take_compaction_claim(target bigint, work text) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.time_spans(times timestamp with time zone[]) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.time_spans(times timestamp with time zone[]) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.wake_keeper() FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.wake_keeper() TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.warn_of_expiry(target bigint, oldest timestamp with time zone) FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.warn_of_expiry(target bigint, oldest timestamp with time zone) TO gobble_owner;
REVOKE ALL ON FUNCTION gobble.wrapper_handler() FROM gobble_admin;
GRANT ALL ON FUNCTION gobble.wrapper_handler() TO gobble_owner;
GRANT SELECT,INSERT,DELETE,MAINTAIN,UPDATE ON TABLE main.logs TO main WITH GRANT OPTION;
