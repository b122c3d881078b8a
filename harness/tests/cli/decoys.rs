//! A scenario that tells the API server, in each way that there is, to call a port on loopback.

/// Each call must fail at the harness's socket. The Service is an alias of `localhost`, so even a server that does
/// dial stays on this machine.
pub fn calls_to(port: u16) -> String {
    let url = format!("{{url: 'https://127.0.0.1:{port}/'}}");
    let service = format!("{{namespace: '${{var.namespace}}', name: decoy, port: {port}}}");
    let hook = |kind: &str, label: &str, client: &str| {
        format!(
            "  - create:
      object:
        apiVersion: admissionregistration.k8s.io/v1
        kind: {kind}WebhookConfiguration
        metadata: {{name: {label}}}
        webhooks:
          - name: {label}.example.com
            clientConfig: {client}
            objectSelector: {{matchLabels: {{hook: {label}}}}}
            rules: [{{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}}]
            sideEffects: None
            admissionReviewVersions: [v1]
"
        )
    };
    let (by_url, by_service) =
        (hook("Mutating", "url", &url), hook("Validating", "service", &format!("{{service: {service}}}")));
    format!(
        "manifests:
  settings: {{apiVersion: v1, kind: ConfigMap, metadata: {{name: settings, labels: {{hook: url}}}}}}
skip_checks: [destroys]
steps:
  - create: {{object: {{apiVersion: v1, kind: Service, metadata: {{name: decoy}}, spec: {{type: ExternalName, externalName: localhost}}}}}}
{by_url}{by_service}  - create:
      object:
        apiVersion: apiregistration.k8s.io/v1
        kind: APIService
        metadata: {{name: v1.decoy.example.com}}
        spec: {{group: decoy.example.com, version: v1, service: {service}, insecureSkipTLSVerify: true, groupPriorityMinimum: 1, versionPriority: 1}}
  - create:
      object:
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {{name: things.example.com}}
        spec:
          group: example.com
          scope: Namespaced
          names: {{kind: Thing, plural: things}}
          conversion: {{strategy: Webhook, webhook: {{conversionReviewVersions: [v1], clientConfig: {url}}}}}
          versions:
            - {{name: v1, served: true, storage: true, schema: &schema {{openAPIV3Schema: {{type: object, properties: {{size: {{type: string}}}}}}}}}}
            - {{name: v2, served: true, storage: false, schema: *schema}}
  - assert:
      object: {{apiVersion: apiregistration.k8s.io/v1, kind: APIService, name: v1.decoy.example.com}}
      contains: {{status: {{conditions: [{{reason: FailedDiscoveryCheck}}]}}}}
      within: 2m
  - apply: {{error: egress.sock}}
  - edit: {{settings: [{{op: replace, path: /metadata/labels/hook, value: service}}]}}
  - apply: {{error: egress.sock}}
  - configure: {{manifests: {{settings: null, thing: {{apiVersion: example.com/v2, kind: Thing, metadata: {{name: thing}}}}}}}}
  - apply: {{error: egress.sock}}
"
    )
}
