# Workers hold only caches. Each joins when it starts, and leaves on SIGTERM.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gobble-worker
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: gobble-worker}
  template:
    metadata:
      labels: {app.kubernetes.io/name: gobble-worker}
    spec:
      # Or Kubernetes would set GOBBLE_* variables of its own, after the services.
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 7480
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: polygobble
          args: [worker, "--listen=[$(POD_IP)]:7481"]
          envFrom:
            - configMapRef: {name: gobble}
            - secretRef: {name: gobble-worker}
          env:
            - name: POD_IP
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
            - name: GOBBLE_CATALOG
              value: postgresql://gobble_worker_login@gobble:7432/gobble
            - {name: GOBBLE_WORKER_THREADS, value: "2"}
            - {name: GOBBLE_WORKER_MEMORY, value: 3GiB}
            - {name: GOBBLE_CACHE_SIZE, value: 16GiB}
          ports:
            - {name: tasks, containerPort: 7481}
          readinessProbe:
            tcpSocket: {port: tasks}
          resources:
            requests: {cpu: "2", memory: 4Gi, ephemeral-storage: 24Gi}
            limits: {memory: 4Gi}
          volumeMounts:
            - {name: cache, mountPath: /var/lib/gobble}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      volumes:
        - name: cache
          emptyDir: {}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: gobble-worker
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: gobble-worker}
  minReplicas: 2
  maxReplicas: 16
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
  behavior:
    # A worker that goes takes its warm cache with it.
    scaleDown: {stabilizationWindowSeconds: 900}
---
# Only PostgreSQL has any business with a worker.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: gobble-worker
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: gobble-worker}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: gobble}
      ports:
        - port: tasks
