# PostgreSQL, a gateway, the keeper and a first worker, under one supervisor.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: gobble
spec:
  serviceName: gobble
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: gobble}
  template:
    metadata:
      labels: {app.kubernetes.io/name: gobble}
    spec:
      # Or Kubernetes would set GOBBLE_* variables of its own, after the services.
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 7480
        fsGroupChangePolicy: OnRootMismatch # PostgreSQL refuses data that its group can write
        seccompProfile: {type: RuntimeDefault}
      terminationGracePeriodSeconds: 90
      initContainers:
        # The instance gives the workers' login the password that it finds in its folder.
        - name: worker-password
          image: polygobble
          command:
            - sh
            - -ec
            - |
              umask 077
              mkdir -p "$GOBBLE_DIR/secrets"
              printf '%s\n' "$PASSWORD" >"$GOBBLE_DIR/secrets/gobble_worker_login.password"
          env:
            - name: PASSWORD
              valueFrom:
                secretKeyRef: {name: gobble-worker, key: PGPASSWORD}
          volumeMounts:
            - {name: instance, mountPath: /var/lib/gobble}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      containers:
        - name: gobble
          image: polygobble
          args: [up]
          envFrom:
            - configMapRef: {name: gobble}
            - secretRef: {name: gobble-store}
          ports:
            - {name: http, containerPort: 7480}
            - {name: grpc, containerPort: 4317}
            - {name: postgres, containerPort: 7432}
          # No liveness probe: the supervisor restarts roles, and recovery must not be cut short.
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          resources:
            requests: {cpu: "2", memory: 6Gi}
            limits: {memory: 6Gi}
          volumeMounts:
            - {name: instance, mountPath: /var/lib/gobble}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
  volumeClaimTemplates:
    - metadata:
        name: instance
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 50Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: gobble
spec:
  selector: {app.kubernetes.io/name: gobble}
  ports:
    - {name: http, port: 7480}
    - {name: grpc, port: 4317}
    - {name: postgres, port: 7432}
