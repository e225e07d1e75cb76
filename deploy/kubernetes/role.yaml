# All that the Kubernetes store needs. Apply it in the registry's namespace.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: mintmark
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: mintmark
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, list, create, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: mintmark
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: mintmark
subjects:
  - kind: ServiceAccount
    name: mintmark
