# What `explore --resource` cannot guess from the schema of hashicorp/kubernetes. docs/explore.md explains the keys.
common:
  metadata: {name: "@name@", namespace: "${var.namespace}"}
  wait_for_rollout: false
  wait_for_completion: false
  wait_for_load_balancer: false
  wait_until_bound: false
short_wait: {timeouts: {create: 3s}}
idle: {spec: {replicas: "0"}}

upgrade_from: [2.38.0, 2.24.0, 2.12.0]

# The first type that has a shared block is where that block is tried first.
types:
  deployment: &workload
    waits: {wait_for_rollout: true}
    config:
      spec:
        selector: &selector {match_labels: {app: web}}
        template: &template
          metadata: {labels: {app: web}}
          spec: {container: {name: app, image: "example.invalid/app:1"}}
  daemonset: *workload
  statefulset: *workload
  replicationcontroller:
    config: {metadata: {labels: {app: web}}, spec: {selector: {app: web}, template: *template}}
  job:
    waits: {wait_for_completion: true}
    config:
      spec: &job {template: {spec: {restart_policy: Never, container: {name: app, image: "example.invalid/app:1"}}}}
  cronjob:
    config: {spec: {job_template: {spec: *job}}}
  pod:
    waits: {target_state: [Running]}
    config: {target_state: [Pending, Running], spec: {container: {name: app, image: "example.invalid/app:1"}}}
  service:
    waits: {wait_for_load_balancer: true, spec: {type: LoadBalancer}}
    config: {spec: {port: {name: web, port: 80}}}
  ingress:
    waits: {wait_for_load_balancer: true}
    config: {spec: {default_backend: &backend {service: {name: web, port: {number: 80}}}}}
  kubernetes_ingress:
    config: {spec: {backend: {service_name: web, service_port: "80"}}}
  horizontalpodautoscaler:
    config: {spec: {max_replicas: 5, scale_target_ref: {api_version: apps/v1, kind: Deployment, name: web}}}
  networkpolicy:
    config: {spec: {policy_types: [Ingress, Egress], pod_selector: *selector}}
  poddisruptionbudget:
    config: {spec: {selector: *selector}}
  persistentvolumeclaim: {waits: {wait_until_bound: true}}
  limitrange:
    apart: true
    config: {spec: {limit: {type: Container, default: {cpu: "2"}, default_request: {cpu: "2"}}}}
  resourcequota: {apart: true, config: {spec: {scopes: [Terminating]}}}
  endpoints:
    config: {subset: {address: {ip: 192.0.2.1}, port: {name: web, port: 80}}}
  endpointslice:
    config: {address_type: IPv4, endpoint: {condition: {ready: true}}, port: {name: web}}
  rolebinding: {config: {role_ref: {kind: Role}}}
  clusterrolebinding: {config: {metadata: &unique {name: "@name@-${var.namespace}"}, role_ref: {kind: ClusterRole}}}
  clusterrole: {config: {metadata: *unique}}
  namespace: &cluster {config: {metadata: *unique}}
  priorityclass: *cluster
  runtimeclass: *cluster
  storageclass: *cluster
  csidriver: {config: {metadata: *unique, spec: {attach_required: true, volume_lifecycle_modes: [Persistent]}}}
  ingressclass: {config: {metadata: *unique, spec: {controller: example.com/alpha}}}
  certificatesigningrequest:
    no_copy: true
    config:
      metadata: *unique
      auto_approve: true
      spec:
        signer_name: kubernetes.io/kube-apiserver-client
        usages: [client auth]
        # Its key was never kept.
        request: &request |
          -----BEGIN CERTIFICATE REQUEST-----
          MIHTMHsCAQAwGTEXMBUGA1UEAwwObm9ib2R5LmludmFsaWQwWTATBgcqhkjOPQIB
          BggqhkjOPQMBBwNCAAT4x9nsKIi7MRdaavmXPZnI1pk8rTpsbpn1U4g21MTq6VXS
          g+jJ5JJmf9T/Rn2lX3aQoeXMBOfP3uC1SGnomPALoAAwCgYIKoZIzj0EAwIDSAAw
          RQIgXlLiV/cZ0G1oF123WKRNSsBBLZSaZGhsAvtX6AZEu2QCIQD8YYDxLByIQErt
          xEmb4sMZ8md5bus5ZI7C3iCJErJC+w==
          -----END CERTIFICATE REQUEST-----
  persistentvolume:
    no_copy: true
    config: {metadata: *unique, spec: {persistent_volume_source: {host_path: {path: /alpha}}}}
  validatingwebhookconfiguration: *cluster
  mutatingwebhookconfiguration: *cluster
  validatingadmissionpolicy:
    config:
      metadata: {name: "@name@-${var.namespace}", namespace: null}
      spec:
        failure_policy: Ignore
        match_constraints: {resource_rules: {api_versions: [v1]}}
        validations: {expression: "true"}
  labels: &on-config-map
    host: kubernetes_config_map_v1
    config: {api_version: v1, kind: ConfigMap}
  annotations:
    host: kubernetes_config_map_v1
    config: {api_version: v1, kind: ConfigMap, annotations: {alpha: one}}
  configmapdata: *on-config-map
  secretdata: {host: kubernetes_secret_v1}
  env:
    host: kubernetes_deployment_v1
    no_import: true
    config: {api_version: apps/v1, kind: Deployment, container: app, env: {name: ALPHA, value: one}}
  tokenrequest: {host: kubernetes_service_account_v1}
  apiservice:
    config:
      metadata: {name: "v1.@name@.${var.namespace}.invalid"}
      spec: {group: "@name@.${var.namespace}.invalid", version: v1}
  defaultserviceaccount: {alone: true, no_import: true, config: {metadata: {name: default}}}
  nodetaint:
    needs: {apiVersion: v1, kind: Node, metadata: *unique, spec: {unschedulable: true}}
    config: {metadata: *unique, taint: {key: alpha, value: one, effect: NoSchedule}}
  # A data source that has the name of a resource type reads what that type makes, and needs no seed.
  data.resource:
    host: kubernetes_config_map_v1
    config: {api_version: v1, kind: ConfigMap}
  data.resources:
    host: kubernetes_config_map_v1
    config: {api_version: v1, kind: ConfigMap, namespace: "${var.namespace}", field_selector: "metadata.name=@name@"}
  data.nodes: {config: {metadata: null}}

alternatives:
  - [name, generate_name]
  - [exec, http_get, tcp_socket, grpc]
  - [config_map_ref, secret_ref]
  - [config_map_key_ref, field_ref, resource_field_ref, secret_key_ref]
  - [value, value_from]
  - [url, service]
  - [service, resource]
  - [on_exit_codes, on_pod_condition]
  - [container_resource, external, object, pods, resource]
  - [average_utilization, average_value, value]
  - [ip_block, pod_selector]
  - [ip_block, namespace_selector]
  - [name, number]
  - [aws_elastic_block_store, azure_disk, azure_file, ceph_fs, cinder, config_map, csi, downward_api, empty_dir,
     ephemeral, fc, flex_volume, flocker, gce_persistent_disk, git_repo, glusterfs, host_path, iscsi, local, nfs,
     persistent_volume_claim, photon_persistent_disk, projected, quobyte, rbd, secret, service_account_token,
     vsphere_volume]

attributes:
  # What must not vary.
  wait_for_rollout: &waits {skip: is tried only by the cases that wait}
  wait_for_completion: *waits
  ingress.wait_for_load_balancer: *waits
  wait_until_bound: *waits
  target_state: *waits
  metadata.namespace:
    values: ["${var.namespace}", "${var.namespace}-b"]
    always_set: true
    needs: &other-namespace {apiVersion: v1, kind: Namespace, metadata: {name: "${var.namespace}-b"}}
  cluster_ip: {values: [None], only: true}
  cluster_ips: {values: [[None]], only: true, with: {cluster_ip: None}}
  node_port: &allocated {skip: two objects cannot have the same value}
  health_check_node_port: *allocated
  service.metadata.name: {always_set: true}
  service.metadata.generate_name: {skip: a Service with no name keeps the API server busy for half a minute}
  # A default class would change the pods of the whole cluster.
  global_default: {values: [false], only: true}
  # A claim can grow only if its class allows that.
  persistentvolumeclaim.spec.resources.requests: {values: [{storage: 1Gi}], only: true}
  defaultserviceaccount.metadata.name: {values: [default], only: true}
  defaultserviceaccount.metadata.generate_name: &fixed {skip: the object must have a certain name}
  apiservice.metadata.name: {values: ["v1.@name@.${var.namespace}.invalid"], only: true}
  apiservice.metadata.generate_name: *fixed
  apiservice.spec.group: {values: ["@name@.${var.namespace}.invalid"], only: true}
  apiservice.spec.version: {values: [v1], only: true}
  apiservice.spec.service: &served {skip: would break discovery for the other cases}
  apiservice.spec.ca_bundle: *served
  apiservice.spec.insecure_skip_tls_verify: *served
  # Nothing would sign any other request.
  auto_approve: {values: [true], only: true}
  certificatesigningrequest.spec.request: {values: [*request], only: true}
  certificatesigningrequest.spec.signer_name: {values: [kubernetes.io/kube-apiserver-client], only: true}

  # A resource that writes to another's object is moved to a second object.
  labels.metadata.name: &other-config-map
    values: ["@name@-b"]
    always_set: true
    needs: {apiVersion: v1, kind: ConfigMap, metadata: &other-name {name: "@name@-b"}}
  labels.metadata.namespace: &config-map-elsewhere
    values: ["${var.namespace}-b"]
    always_set: true
    needs:
      - *other-namespace
      - {apiVersion: v1, kind: ConfigMap, metadata: &elsewhere {name: "@name@", namespace: "${var.namespace}-b"}}
  labels.kind: &other-kind
    values: [Secret]
    always_set: true
    needs: {apiVersion: v1, kind: Secret, metadata: {name: "@name@"}}
  labels.api_version: &other-version
    values: [autoscaling/v1, autoscaling/v2]
    always_set: true
    with: {kind: HorizontalPodAutoscaler}
    needs:
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: "@name@"}
      spec: {maxReplicas: 5, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
  annotations.metadata.name: *other-config-map
  annotations.metadata.namespace: *config-map-elsewhere
  annotations.kind: *other-kind
  annotations.api_version: *other-version
  template_annotations:
    with: &on-other-deployment {api_version: apps/v1, kind: Deployment, metadata: *other-name}
    needs: &other-deployment
      apiVersion: apps/v1
      kind: Deployment
      metadata: *other-name
      spec: &no-pods
        replicas: 0
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            initContainers: [{name: first, image: "example.invalid/app:1"}, {name: second, image: "example.invalid/app:1"}]
            containers: [{name: app, image: "example.invalid/app:1"}, {name: side, image: "example.invalid/app:1"}]
  configmapdata.metadata.name: *other-config-map
  configmapdata.metadata.namespace: *config-map-elsewhere
  secretdata.metadata.name:
    values: ["@name@-b"]
    always_set: true
    needs: {apiVersion: v1, kind: Secret, metadata: *other-name}
  secretdata.metadata.namespace:
    values: ["${var.namespace}-b"]
    always_set: true
    needs: [*other-namespace, {apiVersion: v1, kind: Secret, metadata: *elsewhere}]
  tokenrequest.metadata.name:
    values: ["@name@-b"]
    always_set: true
    needs: {apiVersion: v1, kind: ServiceAccount, metadata: *other-name}
  tokenrequest.metadata.namespace:
    values: ["${var.namespace}-b"]
    always_set: true
    needs: [*other-namespace, {apiVersion: v1, kind: ServiceAccount, metadata: *elsewhere}]
  tokenrequest.metadata.generate_name: *fixed
  nodetaint.metadata.name:
    values: ["@name@-${var.namespace}-b"]
    always_set: true
    needs: {apiVersion: v1, kind: Node, metadata: {name: "@name@-${var.namespace}-b"}, spec: {unschedulable: true}}
  env.metadata.name: {values: ["@name@-b"], always_set: true, needs: *other-deployment}
  env.metadata.namespace:
    values: ["${var.namespace}-b"]
    always_set: true
    needs: [*other-namespace, {apiVersion: apps/v1, kind: Deployment, metadata: *elsewhere, spec: *no-pods}]
  env.kind:
    values: [StatefulSet]
    always_set: true
    needs: {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: "@name@"}, spec: *no-pods}
  env.api_version: {values: [apps/v1], only: true}
  env.container: {values: [side], always_set: true, with: *on-other-deployment, needs: *other-deployment}
  env.init_container: {values: [first, second], with: {container: null, metadata: *other-name}, needs: *other-deployment}

  # Everywhere.
  metadata.name: {values: ["@name@-${var.namespace}", "@name@-${var.namespace}-b"]}
  generate_name: {values: [alpha-, beta-]}
  template.metadata.namespace: &namespaces {values: ["${var.namespace}", alpha]}
  job_template.metadata.namespace: *namespaces
  volume_claim_template.metadata.namespace: *namespaces
  timeouts.create: &minutes {values: [11m, 12m], local: true}
  field_manager: &local {local: true}
  wait_for_default_service_account: *local
  force: *local
  timeouts.read: *minutes
  timeouts.update: *minutes
  timeouts.delete: *minutes
  template.metadata.labels: {values: [{app: web, alpha: one}, {app: web, beta: two}]}
  match_expressions: &expression
    values: [{key: tier, operator: In, values: [alpha]}, {key: zone, operator: Exists}]
  match_expressions.operator: {values: [In, NotIn]}
  match_fields: {values: [{key: metadata.name, operator: In, values: [alpha]}]}
  match_fields.key: {values: [metadata.name]}
  match_fields.operator: {values: [In, NotIn]}
  label_selector: &some-labels {values: [{match_labels: {alpha: one}}, {match_labels: {beta: two}}]}
  namespace_selector: *some-labels
  object_selector: *some-labels
  pod_selector: *some-labels
  cluster_role_selectors: *some-labels
  metric.selector: *some-labels
  protocol: {values: [UDP, SCTP]}
  port: {values: [8080, 8081]}
  fs_type: {values: [xfs, ext4]}
  path: {values: [/alpha, /beta]}
  api_group: {values: [rbac.authorization.k8s.io]}
  access_modes: {values: [[ReadWriteOnce], [ReadOnlyMany]]}
  limits: {values: [{cpu: "2"}, {memory: 64Mi}]}
  requests: {values: [{cpu: "1"}, {memory: 32Mi}]}
  spec.resources: {values: [{requests: {storage: 1Gi}}]}
  spec.resources.requests: {values: [{storage: 1Gi}, {storage: 2Gi}]}
  spec.resources.limits: {values: [{storage: 3Gi}, {storage: 4Gi}]}
  binary_data: &base64 {values: [{alpha: YWxwaGE=}, {beta: YmV0YQ==}]}
  ca_bundle: {values: [alpha, beta]}
  ip: {values: [192.0.2.1, 192.0.2.2]}

  # Pods.
  container: {values: [{name: app, image: "example.invalid/app:1"}, {name: side, image: "example.invalid/side:1"}]}
  init_container: {values: [{name: first, image: "example.invalid/app:1"}, {name: second, image: "example.invalid/side:1"}]}
  image: {values: ["example.invalid/app:1", "example.invalid/app:2"]}
  image_pull_policy: {values: [Always, Never]}
  container.restart_policy: {values: [Always]}
  init_container.restart_policy: {values: [Always]}
  termination_message_path: {values: [/alpha, /beta]}
  env: {values: [{name: ALPHA, value: one}, {name: BETA, value_from: {field_ref: {field_path: metadata.name}}}]}
  value_from: &from-field {values: [{field_ref: {field_path: metadata.name}}]}
  config_map_key_ref: &key {values: [{name: alpha, key: one}]}
  secret_key_ref: *key
  field_ref: {values: [{field_path: metadata.name}]}
  field_ref.field_path: {values: [metadata.name, metadata.namespace]}
  field_ref.api_version: {values: [v1]}
  resource_field_ref: {values: [{resource: limits.cpu}]}
  resource_field_ref.resource: {values: [limits.cpu, requests.cpu]}
  container_name: {values: [app]}
  divisor: {values: [1m, "1"]}
  env_from: {values: [{config_map_ref: {name: alpha}}, {secret_ref: {name: beta}}]}
  exec: {values: [{command: [alpha]}]}
  http_get: {values: [{path: /alpha, port: "8080"}]}
  http_header: {values: [{name: alpha, value: one}, {name: beta, value: two}]}
  post_start: &handler {values: [{exec: {command: [alpha]}}]}
  pre_stop: *handler
  liveness_probe: *handler
  readiness_probe: *handler
  startup_probe: *handler
  readiness_probe.success_threshold: {values: [2, 3]}
  success_threshold: {values: [1]}
  host_ip: {values: [192.0.2.1, 192.0.2.2]}
  container.volume_mount: {with: {volume: [{name: alpha, empty_dir: {medium: Memory}}, {name: beta, empty_dir: {medium: Memory}}]}}
  init_container.volume_mount: {with: {volume: [{name: alpha, empty_dir: {medium: Memory}}, {name: beta, empty_dir: {medium: Memory}}]}}
  container.volume_device: &devices
    with: {volume: [{name: alpha, persistent_volume_claim: {claim_name: alpha}}, {name: beta, persistent_volume_claim: {claim_name: beta}}]}
  init_container.volume_device: *devices
  mount_path: {values: [/alpha, /beta]}
  device_path: {values: [/dev/alpha, /dev/beta]}
  mount_propagation: {values: [HostToContainer, None]}
  capabilities.add: &capabilities {values: [[CHOWN], [KILL]]}
  capabilities.drop: *capabilities
  seccomp_profile: {values: [{type: RuntimeDefault}]}
  seccomp_profile.type: {values: [RuntimeDefault, Unconfined]}
  localhost_profile: {with: {type: Localhost}}
  windows_options: {values: [{gmsa_credential_spec: alpha, gmsa_credential_spec_name: alpha, run_as_username: alpha}]}
  windows_options.host_process: {values: [false]}
  nameservers: {values: [[192.0.2.1], [192.0.2.2]]}
  dns_policy: {values: [Default, ClusterFirstWithHostNet]}
  os.name: {values: [linux, windows]}
  sysctl.name: {values: [kernel.shm_rmid_forced, net.ipv4.tcp_syncookies]}
  toleration: {values: [{key: alpha, value: one, effect: NoExecute}, {key: beta, operator: Exists}]}
  toleration.operator: {values: [Exists, Equal], with: {toleration: {value: null}}}
  toleration.effect: {values: [NoExecute, NoSchedule]}
  topology_spread_constraint:
    values:
      - {topology_key: alpha, label_selector: {match_labels: {alpha: one}}}
      - {topology_key: beta}
  node_selector_term: &term {values: [{match_expressions: {key: tier, operator: Exists}}, {match_expressions: {key: zone, operator: Exists}}]}
  preference: *term
  node_affinity.required_during_scheduling_ignored_during_execution:
    values: [{node_selector_term: {match_expressions: {key: tier, operator: Exists}}}]

  # Volumes.
  volume: {values: [{name: alpha, empty_dir: {medium: Memory}}, {name: beta, secret: {secret_name: beta}}]}
  default_mode: {values: ["0400", "0440"]}
  mode: {values: ["0400", "0440"]}
  items: {values: [{key: alpha, path: alpha}, {key: beta, path: beta}]}
  items.path: {values: [alpha, beta]}
  downward_api.items: {values: [{path: alpha}, {path: beta}]}
  downward_api: {values: [{items: {path: alpha}}]}
  config_map: &named {values: [{name: alpha}, {name: beta}]}
  secret: *named
  secret_ref: *named
  image_pull_secret: *named
  volume.secret: {values: [{secret_name: alpha}]}
  sources: {values: [{config_map: {name: alpha}}, {secret: {name: beta}}]}
  service_account_token.path: {values: [alpha, beta]}
  expiration_seconds: {values: [7200, 9000]}
  caching_mode: {values: [ReadOnly, None]}
  data_disk_uri: {values: ["https://disk.invalid/alpha.vhd", "https://disk.invalid/beta.vhd"]}
  azure_disk.kind: {values: [Dedicated, Shared]}
  size_limit: {values: [1Gi, 2Gi]}
  flocker: {values: [{dataset_name: alpha}]}
  dataset_uuid: {with: {dataset_name: null}}
  git_repo: {values: [{repository: alpha}]}
  host_path: {values: [{path: /alpha}]}
  persistent_volume_claim: {values: [{claim_name: alpha}]}
  iqn: {values: ["iqn.2001-04.com.example:alpha", "iqn.2001-04.com.example:beta"]}
  registry: {values: ["192.0.2.1:7861", "192.0.2.2:7861"]}
  volume_mode: {values: [Block, Filesystem]}
  # No real claim is small enough to be given one of these volumes.
  capacity: {values: [{storage: 1Ki}, {storage: 2Ki}]}
  node_affinity.required: {values: [{node_selector_term: {match_expressions: {key: tier, operator: In, values: [alpha]}}}]}
  persistent_volume_source.local:
    values: [{path: /alpha}]
    with: {node_affinity: {required: {node_selector_term: {match_expressions: {key: tier, operator: Exists}}}}}
  controller_expand_secret_ref: &secret-somewhere {values: [{name: alpha, namespace: alpha}]}
  controller_publish_secret_ref: *secret-somewhere
  node_publish_secret_ref: *secret-somewhere
  node_stage_secret_ref: *secret-somewhere

  # Workloads.
  spec.selector.match_labels:
    values: [{app: web}, {app: web, tier: web}]
    with: &tiered {spec: {template: {metadata: {labels: {app: web, tier: web}}}}}
  spec.selector.match_expressions.key: {values: [app, tier], with: *tiered}
  spec.selector.match_expressions.values: {values: [[web], [web, beta]]}
  spec.selector.match_expressions:
    values: [{key: app, operator: In, values: [web]}, {key: app, operator: Exists}]
  progress_deadline_seconds: {values: [300, 400]}
  max_surge: {values: ["2", 50%]}
  max_unavailable: {values: ["2", 50%]}
  daemonset.spec.strategy.rolling_update.max_surge: {with: {spec: {strategy: {rolling_update: {max_unavailable: "0"}}}}}
  update_strategy: {values: [{type: RollingUpdate}]}
  update_strategy.type: {values: [OnDelete, RollingUpdate]}
  volume_claim_template: {values: [{metadata: {name: alpha}}, {metadata: {name: beta}}]}
  ephemeral.volume_claim_template: {values: [{}]}
  volume_claim_template.metadata.name: {values: [alpha, beta]}
  schedule: {values: ["0 0 1 1 *", "0 0 2 1 *"]}
  timezone: {values: [Etc/UTC, Europe/Oslo]}
  backoff_limit_per_index: &indexed {with: {completion_mode: Indexed, completions: 5}}
  max_failed_indexes: {with: {completion_mode: Indexed, completions: 5, backoff_limit_per_index: 1}}
  job.spec.selector: {with: {spec: {manual_selector: true, template: {metadata: {labels: {app: web, tier: web}}}}}}
  manual_selector: {with: {selector: *selector, template: {metadata: {labels: {app: web}}}}}
  # With a few seconds, the cluster would delete the Job during its case.
  ttl_seconds_after_finished: {values: [3600, 7200], no_edges: true}
  pod_failure_policy.rule:
    values:
      - {action: FailJob, on_exit_codes: {container_name: app, operator: In, values: [2]}}
      - {action: Ignore, on_pod_condition: {type: DisruptionTarget}}
  rule.action: {values: [FailJob, Ignore]}
  on_exit_codes.operator: {values: [In, NotIn]}
  on_exit_codes: {values: [{container_name: app, operator: In, values: [2]}]}
  on_pod_condition: {values: [{type: DisruptionTarget}, {type: ConfigIssue}]}

  # Autoscaling.
  max_replicas: {values: [5, 6]}
  spec.metric:
    values:
      - {type: Resource, resource: {name: cpu, target: {type: Utilization, average_utilization: 50}}}
      - {type: Pods, pods: {metric: {name: alpha}, target: {type: AverageValue, average_value: "2"}}}
  target: {values: [{type: AverageValue, average_value: "2"}]}
  target.average_utilization: {with: {target: {type: Utilization}}}
  target.type: {values: [AverageValue]}
  target.average_value: {values: ["2", "3"], with: {target: {type: AverageValue}}}
  target.value: {values: ["2", "3"], with: {target: {type: Value}}}
  container_resource: {values: [{name: cpu, target: {type: AverageValue, average_value: "2"}}], with: {type: ContainerResource}}
  external: {values: [{target: {type: AverageValue, average_value: "2"}}], with: {type: External}}
  object: {values: [{target: {type: Value, value: "2"}}], with: {type: Object}}
  pods: {values: [{target: {type: AverageValue, average_value: "2"}}], with: {type: Pods}}
  container_resource.name: &resource-names {values: [cpu, memory]}
  metric.resource.name: *resource-names
  scale_target_ref.api_version: &versions {values: [apps/v1, example.com/v1]}
  described_object.api_version: *versions
  scale_up: &scaling {values: [{select_policy: Max}]}
  scale_down: *scaling
  policy.type: {values: [Pods, Percent]}

  # Networking.
  service.spec.port: {values: [{name: web, port: 80}, {name: admin, port: 81, target_port: "9090"}]}
  service.spec.port.port: {values: [80, 8080], with: {spec: {port: {target_port: "9090"}}}}
  service.spec.type: {values: [NodePort, LoadBalancer]}
  external_ips: &addresses {values: [[192.0.2.1], [192.0.2.2]]}
  addresses: *addresses
  external_name: {with: {type: ExternalName}}
  external_traffic_policy: {with: {type: NodePort}}
  allocate_load_balancer_node_ports: &balanced {with: {type: LoadBalancer}}
  load_balancer_class: *balanced
  load_balancer_ip: {values: [192.0.2.1, 192.0.2.2], with: {type: LoadBalancer}}
  load_balancer_source_ranges: {values: [[192.0.2.0/25], [192.0.2.128/25]], with: {type: LoadBalancer}}
  ip_families: {values: [[IPv4]]}
  ip_family_policy: {values: [PreferDualStack, SingleStack]}
  session_affinity_config: {with: {session_affinity: ClientIP}}
  address_type: {values: [IPv4]}
  subset.port: {values: [{name: web, port: 80}, {name: admin, port: 81}]}
  subset: {values: [{address: {ip: 192.0.2.1}}, {address: {ip: 192.0.2.2}}]}
  not_ready_address.ip: {values: [192.0.2.3, 192.0.2.4]}
  backend: {values: [*backend]}
  service.port: {values: [{number: 80}]}
  backend.resource.kind: &kinds {values: [Alpha, Beta]}
  ingress.spec.rule: {values: [{host: alpha.example.com}, {host: beta.example.com}]}
  http.path: {values: [{path: /alpha, backend: *backend}, {path: /beta, backend: *backend}]}
  tls: {values: [{secret_name: alpha}, {hosts: [beta.example.com]}]}
  controller: {values: [example.com/alpha, example.com/beta]}
  parameters.namespace: {with: {parameters: {scope: Namespace}}}
  parameters.scope: {values: [Cluster]}
  policy_types: {values: [[Ingress, Egress], [Ingress]]}
  ports: {values: [{port: "80"}, {port: "81", protocol: UDP}]}
  end_port: {values: [9000, 9001]}
  to: &peers {values: [{pod_selector: {match_labels: {alpha: one}}}, {ip_block: {cidr: 192.0.2.0/24}}]}
  from: *peers
  ip_block: {values: [{cidr: 192.0.2.0/24}]}
  cidr: {values: [192.0.2.0/24, 198.51.100.0/24]}
  except: {values: [[192.0.2.0/28], [192.0.2.16/28]]}

  # Access, policy and storage.
  role_ref.kind: {values: [ClusterRole, Role]}
  subject: {values: [{kind: ServiceAccount, name: alpha}, {kind: Group, name: beta}]}
  subject.kind: {values: [ServiceAccount, User]}
  subject.api_group: {with: {subject: {kind: User}}}
  rule: {values: [{api_groups: [alpha.invalid], resources: [alphas], verbs: [get]}, {api_groups: [beta.invalid], resources: [betas], verbs: [list]}]}
  non_resource_urls: {values: [[/alpha], [/beta]], with: {api_groups: null, resources: null}}
  api_groups: {values: [[alpha.invalid], [beta.invalid]]}
  operations: {values: [[CREATE], [UPDATE]]}
  webhook:
    values:
      - {name: alpha.example.com, side_effects: None, admission_review_versions: [v1], client_config: {url: "https://alpha.invalid"}}
      - {name: beta.example.com, side_effects: None, admission_review_versions: [v1], client_config: {url: "https://beta.invalid"}}
  webhook.name: {values: [alpha.example.com, beta.example.com]}
  admission_review_versions: {values: [[v1], [v1beta1]]}
  url: {values: ["https://alpha.invalid", "https://beta.invalid"]}
  expression: {values: ["true", "1 < 2"]}
  value_expression: &text-in-cel {values: ["'alpha'", "'beta'"]}
  message_expression: *text-in-cel
  variables: {values: [{name: alpha, expression: "1"}, {name: beta, expression: "2"}]}
  param_kind.api_version: {values: [v1, apps/v1]}
  limit: {values: [{type: Container, default: {cpu: "2"}, default_request: {cpu: "2"}}, {type: Pod, max: {cpu: "8"}}]}
  limit.type: {values: [Container, Pod]}
  limit.default: {values: [{cpu: "2"}, {cpu: "3"}]}
  default_request: {values: [{cpu: "1"}, {cpu: "2"}]}
  max: {values: [{cpu: "4"}, {cpu: "5"}]}
  min: {values: [{cpu: 100m}, {cpu: 200m}]}
  max_limit_request_ratio: {values: [{cpu: "2"}, {cpu: "3"}]}
  hard: {values: [{pods: "20"}, {cpu: "20"}]}
  usages: {values: [[client auth], [client auth, digital signature]]}
  bound_object_ref:
    values: [{api_version: v1, kind: Secret, name: "@name@"}]
    needs: &bound {apiVersion: v1, kind: Secret, metadata: {name: "@name@"}}
  bound_object_ref.api_version: {values: [v1], needs: *bound}
  bound_object_ref.kind: {values: [Secret], needs: *bound}
  bound_object_ref.name: {values: ["@name@"], needs: *bound}
  bound_object_ref.uid: {skip: is known only when the object exists}
  taint.effect: {values: [NoSchedule, PreferNoSchedule]}
  scopes: {values: [[Terminating], [BestEffort]]}
  match_expression: {values: [{scope_name: PriorityClass, operator: In, values: [alpha]}, {scope_name: Terminating, operator: Exists}]}
  min_available: {values: ["2", 50%]}
  volume_lifecycle_modes: {values: [[Ephemeral], [Persistent]]}
  match_label_expressions: {values: [{key: alpha, values: [one]}, {key: beta, values: [two]}]}
  data_wo_revision: {with: {data_wo: {alpha: one}}}
  binary_data_wo_revision: {with: {binary_data_wo: {alpha: YWxwaGE=}}}
  failure_policy: {values: [Ignore, Fail]}
  side_effects: {values: [None, NoneOnDryRun]}
  data_wo: {with: {data_wo_revision: 1}}
  binary_data_wo: {values: [{alpha: YWxwaGE=}, {beta: YmV0YQ==}], with: {binary_data_wo_revision: 1}}

second_writer: |
  resource "kubernetes_annotations" "second" {
    api_version = kubernetes_manifest.@name@.manifest.apiVersion
    kind        = kubernetes_manifest.@name@.manifest.kind
    metadata {
      name      = kubernetes_manifest.@name@.manifest.metadata.name
      namespace = try(kubernetes_manifest.@name@.manifest.metadata.namespace, null)
    }
    annotations = { "example.com/owner" = "platform" }
  }
