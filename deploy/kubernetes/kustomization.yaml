# An instance on S3, and workers that scale with their load. See docs/installing.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - instance.yaml
  - workers.yaml

images:
  - name: polygobble
    newName: registry.example.com/polygobble
    newTag: 0.1.0

configMapGenerator:
  - name: gobble
    literals:
      - GOBBLE_STORE=s3://logs/production
      - AWS_REGION=us-east-1
