# yaml-language-server: $schema=../../schemas/graph.schema.json
#
# catwalk graph run catalog/graphs/full-stack.yaml --base-url ADDRESS
# Add --input "domain=not a domain" to see the console refuse the last object, and the graph remove the others.
schema: urn:catwalk:graph:v1
label: Build the full stack, or take it back

defaults:
  namespace: demo
  app_name: shop
  domain: shop.example.com
  origin_server: shop.internal.example.com
  port: 8443
  enforcement_mode: Monitoring

nodes:
  - { id: open_console, type: catalog }
  - { id: create_health_check, type: catalog }
  - { id: create_pool, type: catalog }
  - { id: create_firewall, type: catalog }
  - { id: read_firewall, type: catalog }
  - { id: is_blocking, type: decision, data: { label: Does the firewall block? } }
  - { id: start_blocking, type: catalog }
  - { id: create_load_balancer, type: catalog }
  - { id: read_load_balancer, type: catalog }
  - { id: built, type: end }

  - { id: undo, type: decision, data: { label: What did this run make? } }
  - { id: delete_load_balancer, type: catalog }
  - { id: delete_firewall, type: catalog }
  - { id: delete_pool, type: catalog }
  - { id: delete_health_check, type: catalog }
  - { id: undone, type: end, data: { status: failed } }

edges:
  - { source: open_console, target: create_health_check }

  - source: create_health_check
    target: create_pool
    data: { conditionalCode: "(state) => (state.create_health_check.success ? 'create_pool' : 'undo')" }
  - { source: create_health_check, target: undo, label: failed }

  - source: create_pool
    target: create_firewall
    data: { conditionalCode: "(state) => (state.create_pool.success ? 'create_firewall' : 'undo')" }
  - { source: create_pool, target: undo, label: failed }

  - source: create_firewall
    target: read_firewall
    data: { conditionalCode: "(state) => (state.create_firewall.success ? 'read_firewall' : 'undo')" }
  - { source: create_firewall, target: undo, label: failed }

  - source: read_firewall
    target: is_blocking
    data: { conditionalCode: "(state) => (state.read_firewall.success ? 'is_blocking' : 'undo')" }
  - { source: read_firewall, target: undo, label: failed }

  # The app is not published behind a firewall that only watches. What counts is the mode that the page showed.
  - source: is_blocking
    target: create_load_balancer
    label: Blocking
    data:
      conditionalCode: |
        (state) => (state.read_firewall.outputs.enforcement_mode === 'Blocking' ? 'create_load_balancer' : 'start_blocking')
  - { source: is_blocking, target: start_blocking, label: Monitoring }

  - source: start_blocking
    target: create_load_balancer
    data: { conditionalCode: "(state) => (state.start_blocking.success ? 'create_load_balancer' : 'undo')" }
  - { source: start_blocking, target: undo, label: failed }

  - source: create_load_balancer
    target: read_load_balancer
    data: { conditionalCode: "(state) => (state.create_load_balancer.success ? 'read_load_balancer' : 'undo')" }
  - { source: create_load_balancer, target: undo, label: failed }

  - source: read_load_balancer
    target: built
    data: { conditionalCode: "(state) => (state.read_load_balancer.success ? 'built' : 'undo')" }
  - { source: read_load_balancer, target: undo, label: failed }

  # An object counts as made if the console accepted its write, even where a later step failed. One whose name got the
  # create refused is somebody else's, and stays. So does one that --if-exists found.
  - source: undo
    target: delete_load_balancer
    data: &next_delete
      conditionalCode: |
        (state) => {
          const wrote = (run) => run?.success || run?.writes?.some(({ status }) => status >= 200 && status < 300);
          const made = (run) => wrote(run) && !run.lookups?.some(({ found }) => found);
          const kinds = ['load_balancer', 'firewall', 'pool', 'health_check'];
          const next = kinds.find((kind) => made(state['create_' + kind]) && !state['delete_' + kind]);
          return next ? 'delete_' + next : 'undone';
        }
  - { source: undo, target: delete_firewall }
  - { source: undo, target: delete_pool }
  - { source: undo, target: delete_health_check }
  - { source: undo, target: undone, label: nothing }
  - { source: delete_load_balancer, target: delete_firewall, data: *next_delete }
  - { source: delete_load_balancer, target: delete_pool }
  - { source: delete_load_balancer, target: delete_health_check }
  - { source: delete_load_balancer, target: undone }
  - { source: delete_firewall, target: delete_pool, data: *next_delete }
  - { source: delete_firewall, target: delete_health_check }
  - { source: delete_firewall, target: undone }
  - { source: delete_pool, target: delete_health_check, data: *next_delete }
  - { source: delete_pool, target: undone }
  - { source: delete_health_check, target: undone }

nodeConfigs:
  # This node only looks, and simply fails the run, so that a missing login or browser keeps its own exit code.
  open_console:
    params: { namespace: "{{namespace}}" }
    workflow:
      schema: urn:xcsh:console:workflow:v1
      id: open-console
      label: Open the console
      resource: health-check
      operation: read
      preconditions: [user_logged_in]
      params: { namespace: { description: The namespace to work in } }
      steps:
        - id: open-list
          action: navigate
          url: /web/workspaces/web-app-and-api-protection/namespaces/{namespace}/manage/load_balancers/health_checks
          wait_for: tab:text('Add Health Check')

  create_health_check:
    workflow: health-check/create
    onFail: continue
    params: &health_check { namespace: "{{namespace}}", name: "{{app_name}}-health" }
  create_pool:
    workflow: origin-pool/create
    onFail: continue
    params:
      <<: &pool { namespace: "{{namespace}}", name: "{{app_name}}-pool" }
      origin_server: "{{origin_server}}"
      port: "{{port}}"
      health_check: "{{app_name}}-health"
  create_firewall:
    workflow: app-firewall/create
    onFail: continue
    params:
      <<: &firewall { namespace: "{{namespace}}", name: "{{app_name}}-waf" }
      enforcement_mode: "{{enforcement_mode}}"
  read_firewall: { workflow: app-firewall/read, onFail: continue, params: *firewall }
  start_blocking:
    workflow: app-firewall/update
    onFail: continue
    params: { <<: *firewall, enforcement_mode: Blocking }
  create_load_balancer:
    workflow: http-load-balancer/create
    onFail: continue
    params:
      <<: &load_balancer { namespace: "{{namespace}}", name: "{{app_name}}-lb" }
      domain: "{{domain}}"
      origin_pool: "{{app_name}}-pool"
      app_firewall: "{{app_name}}-waf"
  read_load_balancer: { workflow: http-load-balancer/read, onFail: continue, params: *load_balancer }

  delete_load_balancer: { workflow: http-load-balancer/delete, onFail: continue, params: *load_balancer }
  delete_firewall: { workflow: app-firewall/delete, onFail: continue, params: *firewall }
  delete_pool: { workflow: origin-pool/delete, onFail: continue, params: *pool }
  delete_health_check: { workflow: health-check/delete, onFail: continue, params: *health_check }
