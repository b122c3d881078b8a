# What a rehearsal puts into an object that it makes up, by kind. NAME is the object's name.
StorageClass: {provisioner: made-up.invalid/volumes}
IngressClass: {spec: {controller: made-up.invalid/ingress}}
PriorityClass: {value: 0}
RuntimeClass: {handler: made-up}
PersistentVolumeClaim: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
Service: {spec: {type: LoadBalancer, ports: [{name: http, port: 80}]}}
Ingress: {spec: {defaultBackend: {service: {name: made-up, port: {number: 80}}}}}
Pod: {spec: &pod {containers: [{name: NAME, image: made-up}]}}
Deployment: &workload
  spec:
    selector: {matchLabels: {made-up: NAME}}
    template: {metadata: {labels: {made-up: NAME}}, spec: *pod}
DaemonSet: *workload
StatefulSet: *workload
