# For Grafana's provisioning/datasources. The login needs only SELECT on the datasets.
apiVersion: 1
datasources:
  - name: PolyGobble
    uid: polygobble
    type: grafana-postgresql-datasource
    url: $POLYGOBBLE_ADDRESS
    user: $POLYGOBBLE_LOGIN
    secureJsonData:
      password: $POLYGOBBLE_PASSWORD
    jsonData:
      database: gobble
      sslmode: disable
      postgresVersion: 1500 # the newest that Grafana lists
      timeInterval: 1s
