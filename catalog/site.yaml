# yaml-language-server: $schema=../schemas/site.schema.json
# What the practice console has beyond the built-in profile.
schema: urn:catwalk:site:v1
errors:
  - "#input-error" # a wrong password or code
