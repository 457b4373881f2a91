repo:
  namespace: aether
  api: v2.0
