# Callers inside the mesh split 50/50 at a 10% step, because the VirtualService serves only the edge.
# Recorded from a real controller, and trimmed. Try: kubectl rollouts doctor -f examples/mesh-bypasses-weights.yaml
apiVersion: v1
kind: List
items:
  - apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata:
      annotations:
        rollout.argoproj.io/revision: '2'
      creationTimestamp: '2026-12-25T11:57:34Z'
      generation: 3
      name: shop
      namespace: prod
      uid: cfafc61c-c3ce-45d0-87ff-917cb3a3adc1
    spec:
      replicas: 1
      selector:
        matchLabels:
          app: shop
      strategy:
        canary:
          steps:
            - setWeight: 10
            - pause: {}
            - setWeight: 50
            - pause:
                duration: 20s
          trafficRouting:
            istio:
              destinationRule:
                canarySubsetName: canary
                name: shop
                stableSubsetName: stable
              virtualService:
                name: shop
                routes:
                  - primary
      template:
        metadata:
          annotations:
            sidecar.istio.io/inject: 'true'
          labels:
            app: shop
        spec:
          containers:
            - image: registry.example/shop:v2
              name: shop
              ports:
                - containerPort: 8080
                  name: http
                  protocol: TCP
              resources: {}
    status:
      HPAReplicas: 2
      availableReplicas: 2
      blueGreen: {}
      canary:
        weights:
          canary:
            podTemplateHash: 5f79c559bc
            weight: 10
          stable:
            podTemplateHash: cc9874f4b
            weight: 90
      conditions:
        - lastTransitionTime: '2026-12-25T11:57:35Z'
          lastUpdateTime: '2026-12-25T11:57:35Z'
          message: Rollout has minimum availability
          reason: AvailableReason
          status: 'True'
          type: Available
        - lastTransitionTime: '2026-12-25T11:57:36Z'
          lastUpdateTime: '2026-12-25T11:57:36Z'
          message: Rollout is not healthy
          reason: RolloutHealthy
          status: 'False'
          type: Healthy
        - lastTransitionTime: '2026-12-25T11:57:36Z'
          lastUpdateTime: '2026-12-25T11:57:36Z'
          message: RolloutCompleted
          reason: RolloutCompleted
          status: 'False'
          type: Completed
        - lastTransitionTime: '2026-12-25T11:57:36Z'
          lastUpdateTime: '2026-12-25T11:57:36Z'
          message: Rollout is paused
          reason: RolloutPaused
          status: Unknown
          type: Progressing
        - lastTransitionTime: '2026-12-25T11:57:36Z'
          lastUpdateTime: '2026-12-25T11:57:36Z'
          message: Rollout is paused
          reason: RolloutPaused
          status: 'True'
          type: Paused
      controllerPause: true
      currentPodHash: 5f79c559bc
      currentStepHash: 5bc8758b7b
      currentStepIndex: 1
      duration:
        manualPauseStartedAt: '2026-12-25T11:57:36Z'
        rolloutStartedAt: '2026-12-25T11:57:36Z'
      message: CanaryPauseStep
      observedGeneration: '3'
      pauseConditions:
        - reason: CanaryPauseStep
          startTime: '2026-12-25T11:57:36Z'
      phase: Paused
      readyReplicas: 2
      replicas: 2
      selector: app=shop
      stableRS: cc9874f4b
      updatedReplicas: 1
  - apiVersion: v1
    kind: Service
    metadata:
      annotations: {}
      creationTimestamp: '2026-12-25T11:57:34Z'
      name: shop
      namespace: prod
      uid: 172bede7-1f60-42ab-93c9-711be38c9ee5
    spec:
      clusterIP: 198.19.94.125
      ports:
        - name: http
          port: 80
          protocol: TCP
          targetPort: http
      selector:
        app: shop
      sessionAffinity: None
      type: ClusterIP
    status:
      loadBalancer: {}
  - apiVersion: networking.istio.io/v1
    kind: VirtualService
    metadata:
      annotations: {}
      creationTimestamp: '2026-12-25T11:57:34Z'
      generation: 2
      name: shop
      namespace: prod
      uid: ad228394-317a-4991-9f51-b14780baee1f
    spec:
      gateways:
        - edge
      hosts:
        - shop.example
      http:
        - name: primary
          route:
            - destination:
                host: shop
                subset: stable
              weight: 90
            - destination:
                host: shop
                subset: canary
              weight: 10
  - apiVersion: networking.istio.io/v1
    kind: DestinationRule
    metadata:
      annotations:
        argo-rollouts.argoproj.io/managed-by-rollouts: shop
      creationTimestamp: '2026-12-25T11:57:34Z'
      generation: 3
      name: shop
      namespace: prod
      uid: 2c3940e0-ef9f-4569-a7f9-065f4fa5d9ac
    spec:
      host: shop
      subsets:
        - labels:
            app: shop
            rollouts-pod-template-hash: 5f79c559bc
          name: canary
        - labels:
            app: shop
            rollouts-pod-template-hash: cc9874f4b
          name: stable
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata:
      annotations:
        rollout.argoproj.io/desired-replicas: '1'
        rollout.argoproj.io/revision: '2'
      creationTimestamp: '2026-12-25T11:57:36Z'
      generation: 2
      labels:
        app: shop
        rollouts-pod-template-hash: 5f79c559bc
      name: shop-5f79c559bc
      namespace: prod
      ownerReferences:
        - apiVersion: argoproj.io/v1alpha1
          controller: true
          kind: Rollout
          name: shop
          uid: cfafc61c-c3ce-45d0-87ff-917cb3a3adc1
      uid: c5965a6a-93d5-4de0-8912-bdc5c24aed5a
    spec:
      replicas: 1
      selector:
        matchLabels:
          app: shop
          rollouts-pod-template-hash: 5f79c559bc
      template:
        metadata:
          annotations:
            sidecar.istio.io/inject: 'true'
          labels:
            app: shop
            rollouts-pod-template-hash: 5f79c559bc
        spec:
          containers:
            - image: registry.example/shop:v2
              name: shop
              ports:
                - containerPort: 8080
                  name: http
                  protocol: TCP
              resources: {}
          restartPolicy: Always
          securityContext: {}
          terminationGracePeriodSeconds: 30
    status:
      availableReplicas: 1
      fullyLabeledReplicas: 1
      observedGeneration: 2
      readyReplicas: 1
      replicas: 1
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata:
      annotations:
        rollout.argoproj.io/desired-replicas: '1'
        rollout.argoproj.io/revision: '1'
      creationTimestamp: '2026-12-25T11:57:34Z'
      generation: 2
      labels:
        app: shop
        rollouts-pod-template-hash: cc9874f4b
      name: shop-cc9874f4b
      namespace: prod
      ownerReferences:
        - apiVersion: argoproj.io/v1alpha1
          controller: true
          kind: Rollout
          name: shop
          uid: cfafc61c-c3ce-45d0-87ff-917cb3a3adc1
      uid: a7238a92-1c20-46e6-a9df-50210607ab0f
    spec:
      replicas: 1
      selector:
        matchLabels:
          app: shop
          rollouts-pod-template-hash: cc9874f4b
      template:
        metadata:
          annotations:
            sidecar.istio.io/inject: 'true'
          labels:
            app: shop
            rollouts-pod-template-hash: cc9874f4b
        spec:
          containers:
            - image: registry.example/shop:v1
              name: shop
              ports:
                - containerPort: 8080
                  name: http
                  protocol: TCP
              resources: {}
          restartPolicy: Always
          securityContext: {}
          terminationGracePeriodSeconds: 30
    status:
      availableReplicas: 1
      fullyLabeledReplicas: 1
      observedGeneration: 2
      readyReplicas: 1
      replicas: 1
  - apiVersion: v1
    kind: Pod
    metadata:
      annotations:
        sidecar.istio.io/inject: 'true'
      creationTimestamp: '2026-12-25T11:57:36Z'
      generation: 1
      labels:
        app: shop
        rollouts-pod-template-hash: 5f79c559bc
      name: shop-5f79c559bc-2ntnd
      namespace: prod
      ownerReferences:
        - apiVersion: apps/v1
          controller: true
          kind: ReplicaSet
          name: shop-5f79c559bc
          uid: c5965a6a-93d5-4de0-8912-bdc5c24aed5a
      uid: 6c696786-6058-4a29-bab0-aab90c95d9a4
    spec:
      containers:
        - image: registry.example/shop:v2
          name: shop
          ports:
            - containerPort: 8080
              name: http
              protocol: TCP
          resources: {}
      nodeName: node-1
      restartPolicy: Always
      securityContext: {}
      terminationGracePeriodSeconds: 30
    status:
      conditions:
        - lastTransitionTime: '2026-12-25T11:57:36Z'
          status: 'True'
          type: Initialized
        - lastTransitionTime: '2026-12-25T11:57:36Z'
          status: 'True'
          type: PodScheduled
        - lastTransitionTime: '2026-12-25T11:57:36Z'
          status: 'True'
          type: ContainersReady
        - lastTransitionTime: '2026-12-25T11:57:36Z'
          status: 'True'
          type: Ready
      containerStatuses:
        - image: registry.example/shop:v2
          lastState: {}
          name: shop
          ready: true
          restartCount: 0
          started: true
          state:
            running:
              startedAt: '2026-12-25T11:57:36Z'
      phase: Running
      startTime: '2026-12-25T11:57:36Z'
  - apiVersion: v1
    kind: Pod
    metadata:
      annotations:
        sidecar.istio.io/inject: 'true'
      creationTimestamp: '2026-12-25T11:57:34Z'
      generation: 1
      labels:
        app: shop
        rollouts-pod-template-hash: cc9874f4b
      name: shop-cc9874f4b-rwtp7
      namespace: prod
      ownerReferences:
        - apiVersion: apps/v1
          controller: true
          kind: ReplicaSet
          name: shop-cc9874f4b
          uid: a7238a92-1c20-46e6-a9df-50210607ab0f
      uid: b5912b4d-fe96-48d6-8cde-4407310cfc84
    spec:
      containers:
        - image: registry.example/shop:v1
          name: shop
          ports:
            - containerPort: 8080
              name: http
              protocol: TCP
          resources: {}
      nodeName: node-1
      restartPolicy: Always
      securityContext: {}
      terminationGracePeriodSeconds: 30
    status:
      conditions:
        - lastTransitionTime: '2026-12-25T11:57:34Z'
          status: 'True'
          type: Initialized
        - lastTransitionTime: '2026-12-25T11:57:34Z'
          status: 'True'
          type: PodScheduled
        - lastTransitionTime: '2026-12-25T11:57:34Z'
          status: 'True'
          type: ContainersReady
        - lastTransitionTime: '2026-12-25T11:57:34Z'
          status: 'True'
          type: Ready
      containerStatuses:
        - image: registry.example/shop:v1
          lastState: {}
          name: shop
          ready: true
          restartCount: 0
          started: true
          state:
            running:
              startedAt: '2026-12-25T11:57:34Z'
      phase: Running
      startTime: '2026-12-25T11:57:34Z'
  - apiVersion: networking.istio.io/v1
    kind: Gateway
    metadata:
      annotations: {}
      creationTimestamp: '2026-12-25T11:57:34Z'
      generation: 1
      name: edge
      namespace: prod
      uid: be1da048-2251-4354-8f2c-4ae38bb3a87c
    spec:
      selector:
        istio: ingressgateway
      servers:
        - hosts:
            - shop.example
          port:
            name: http
            number: 80
            protocol: HTTP
