apiVersion: networking.istio.io/v1beta1
kind: VirtualService
metadata: {name: shop}
spec:
  hosts: [shop.example.com]
  http:
    - match: [{uri: {prefix: /search}}]
      route: [{destination: {host: search}}]
    - match: [{uri: {exact: /cart}}]
      route: [{destination: {host: cart}}]
