# The headers that the extension's other build needs, and a server to test it on.
channels:
  - conda-forge
dependencies:
  - postgresql=17.*
