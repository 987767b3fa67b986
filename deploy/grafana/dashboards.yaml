# For Grafana's provisioning/dashboards.
apiVersion: 1
providers:
  - name: PolyGobble
    folder: PolyGobble
    options:
      path: /etc/grafana/polygobble
