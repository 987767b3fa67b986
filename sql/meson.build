# The topics of the catalog, joined in this order into the extension's install script.
catalog_topics = files(
  'instance.sql',
  'tenants.sql',
  'datasets.sql',
  'policies.sql',
  'fields.sql',
  'columns.sql',
  'partitions.sql',
  'batches.sql',
  'files.sql',
  'segments.sql',
  'sealing.sql',
  'groups.sql',
  'synopsis.sql',
  'collection.sql',
  'workers.sql',
  'kafka_sources.sql',
  'kafka_consumers.sql',
  'scan.sql',
  'views.sql',
  'privileges.sql',
)
control_template = files('gobble.control.in')
