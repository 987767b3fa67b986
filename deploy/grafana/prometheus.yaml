# Has Prometheus scrape a gateway. The key is one from `gobble key create --operator`.
scrape_configs:
  - job_name: polygobble
    scrape_interval: 15s
    authorization:
      credentials_file: operator.key
    static_configs:
      - targets: ["127.0.0.1:7480"]
