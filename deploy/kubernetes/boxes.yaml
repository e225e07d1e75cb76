# Two boxes whose registry is in their own namespace. They need role.yaml, and the Secret that docs/operations.md makes.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mintmark
spec:
  replicas: 2
  minReadySeconds: 10 # Callers find a new box before the next one stops.
  selector:
    matchLabels: {app.kubernetes.io/name: mintmark}
  template:
    metadata:
      labels: {app.kubernetes.io/name: mintmark}
    spec:
      serviceAccountName: mintmark
      # Otherwise a Service named mintmark-… would set MINTMARK_… variables, which are options.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: mintmark}
      containers:
        - name: mintmark
          image: mintmark:0.1.0 # Built from deploy/Dockerfile.
          env:
            - name: NAMESPACE
              valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
            - {name: MINTMARK_REGISTRY, value: "kubernetes://$(NAMESPACE)"}
            # A second cluster is a second registry, and needs the other data centre.
            - name: MINTMARK_DATACENTER
              valueFrom: {secretKeyRef: {name: mintmark, key: datacenter}}
            # The URL is the pod's own namespace, and cannot be mistyped. Remove this if you name another.
            - {name: MINTMARK_CREATE, value: "true"}
            - {name: MINTMARK_TOKEN_FILE, value: /etc/mintmark/token}
          ports:
            - {name: http, containerPort: 7410}
          startupProbe: {httpGet: {path: /livez, port: http}, periodSeconds: 1, failureThreshold: 60}
          livenessProbe: {httpGet: {path: /livez, port: http}, periodSeconds: 10}
          readinessProbe: {httpGet: {path: /readyz, port: http}, periodSeconds: 2, failureThreshold: 1}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: token, mountPath: /etc/mintmark, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: token, secret: {secretName: mintmark}}
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: mintmark
spec:
  selector: {app.kubernetes.io/name: mintmark}
  ports:
    - {name: http, port: 7410, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: mintmark
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: mintmark}
