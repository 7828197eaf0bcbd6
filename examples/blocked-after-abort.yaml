# After an abort the next revision stays at 0 pods, because canaryMetadata repeats a selector key.
# Recorded from a real controller, and trimmed. Try: kubectl rollouts doctor -f examples/blocked-after-abort.yaml
apiVersion: v1
kind: List
items:
  - apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata:
      annotations:
        rollout.argoproj.io/revision: '3'
      creationTimestamp: '2026-12-25T11:57:20Z'
      generation: 4
      name: shop
      namespace: prod
      uid: b1a8402d-d147-4797-beaf-b938df908ac2
    spec:
      replicas: 5
      revisionHistoryLimit: 2
      selector:
        matchLabels:
          app: shop
      strategy:
        canary:
          canaryMetadata:
            labels:
              app: shop
              role: canary
          maxSurge: 100%
          maxUnavailable: 25%
          stableMetadata:
            labels:
              app: shop
              role: stable
          steps:
            - setWeight: 20
            - pause: {}
      template:
        metadata:
          labels:
            app: shop
        spec:
          containers:
            - image: registry.example/shop:v3
              name: shop
              ports:
                - containerPort: 8080
                  name: http
                  protocol: TCP
              resources: {}
    status:
      HPAReplicas: 5
      availableReplicas: 5
      blueGreen: {}
      canary: {}
      conditions:
        - lastTransitionTime: '2026-12-25T11:57:20Z'
          lastUpdateTime: '2026-12-25T11:57:20Z'
          message: Rollout has minimum availability
          reason: AvailableReason
          status: 'True'
          type: Available
        - lastTransitionTime: '2026-12-25T11:57:22Z'
          lastUpdateTime: '2026-12-25T11:57:22Z'
          message: Rollout is not healthy
          reason: RolloutHealthy
          status: 'False'
          type: Healthy
        - lastTransitionTime: '2026-12-25T11:57:22Z'
          lastUpdateTime: '2026-12-25T11:57:22Z'
          message: RolloutCompleted
          reason: RolloutCompleted
          status: 'False'
          type: Completed
        - lastTransitionTime: '2026-12-25T11:57:31Z'
          lastUpdateTime: '2026-12-25T11:57:31Z'
          message: Created new replica set "shop-545896c6c5"
          reason: NewReplicaSetCreated
          status: 'True'
          type: Progressing
        - lastTransitionTime: '2026-12-25T11:57:31Z'
          lastUpdateTime: '2026-12-25T11:57:31Z'
          message: Rollout is paused
          reason: RolloutPaused
          status: 'False'
          type: Paused
      currentPodHash: 545896c6c5
      currentStepHash: 54649b9f5c
      currentStepIndex: 0
      duration:
        rolloutStartedAt: '2026-12-25T11:57:31Z'
      message: more replicas need to be updated
      observedGeneration: '4'
      phase: Progressing
      readyReplicas: 5
      replicas: 5
      selector: app=shop
      stableRS: 555bdf894f
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata:
      annotations:
        rollout.argoproj.io/desired-replicas: '5'
        rollout.argoproj.io/ephemeral-metadata: '{"labels":{"app":"shop","role":"canary"}}'
        rollout.argoproj.io/revision: '3'
      creationTimestamp: '2026-12-25T11:57:30Z'
      generation: 1
      labels:
        app: shop
        rollouts-pod-template-hash: 545896c6c5
      name: shop-545896c6c5
      namespace: prod
      ownerReferences:
        - apiVersion: argoproj.io/v1alpha1
          controller: true
          kind: Rollout
          name: shop
          uid: b1a8402d-d147-4797-beaf-b938df908ac2
      uid: 6649bda0-d0cf-427c-99b3-00765eb0c66b
    spec:
      replicas: 0
      selector:
        matchLabels:
          app: shop
          rollouts-pod-template-hash: 545896c6c5
      template:
        metadata:
          labels:
            app: shop
            role: canary
            rollouts-pod-template-hash: 545896c6c5
        spec:
          containers:
            - image: registry.example/shop:v3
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
      observedGeneration: 1
      replicas: 0
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata:
      annotations:
        rollout.argoproj.io/desired-replicas: '5'
        rollout.argoproj.io/ephemeral-metadata: '{"labels":{"app":"shop","role":"stable"}}'
        rollout.argoproj.io/revision: '1'
      creationTimestamp: '2026-12-25T11:57:20Z'
      generation: 4
      labels:
        app: shop
        rollouts-pod-template-hash: 555bdf894f
      name: shop-555bdf894f
      namespace: prod
      ownerReferences:
        - apiVersion: argoproj.io/v1alpha1
          controller: true
          kind: Rollout
          name: shop
          uid: b1a8402d-d147-4797-beaf-b938df908ac2
      uid: b5194231-ff2e-4d15-ac39-f3e066ec6f29
    spec:
      replicas: 5
      selector:
        matchLabels:
          app: shop
          rollouts-pod-template-hash: 555bdf894f
      template:
        metadata:
          labels:
            app: shop
            role: stable
            rollouts-pod-template-hash: 555bdf894f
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
      availableReplicas: 5
      fullyLabeledReplicas: 5
      observedGeneration: 4
      readyReplicas: 5
      replicas: 5
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata:
      annotations:
        rollout.argoproj.io/desired-replicas: '5'
        rollout.argoproj.io/ephemeral-metadata: '{"labels":{"app":"shop","role":"canary"}}'
        rollout.argoproj.io/revision: '2'
      creationTimestamp: '2026-12-25T11:57:22Z'
      generation: 3
      labels:
        app: shop
        rollouts-pod-template-hash: 848b6f4864
      name: shop-848b6f4864
      namespace: prod
      ownerReferences:
        - apiVersion: argoproj.io/v1alpha1
          controller: true
          kind: Rollout
          name: shop
          uid: b1a8402d-d147-4797-beaf-b938df908ac2
      uid: 8bb90fed-864f-4a56-987d-78d002897f52
    spec:
      replicas: 0
      selector:
        matchLabels:
          app: shop
          rollouts-pod-template-hash: 848b6f4864
      template:
        metadata:
          labels:
            app: shop
            role: canary
            rollouts-pod-template-hash: 848b6f4864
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
      observedGeneration: 3
      replicas: 0
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: '2026-12-25T11:57:20Z'
      generation: 1
      labels:
        app: shop
        role: stable
        rollouts-pod-template-hash: 555bdf894f
      name: shop-555bdf894f-4s4wk
      namespace: prod
      ownerReferences:
        - apiVersion: apps/v1
          controller: true
          kind: ReplicaSet
          name: shop-555bdf894f
          uid: b5194231-ff2e-4d15-ac39-f3e066ec6f29
      uid: 5c43f0f3-bf51-4096-8813-0c4825d240a4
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
        - lastTransitionTime: '2026-12-25T11:57:20Z'
          status: 'True'
          type: Initialized
        - lastTransitionTime: '2026-12-25T11:57:20Z'
          status: 'True'
          type: PodScheduled
        - lastTransitionTime: '2026-12-25T11:57:20Z'
          status: 'True'
          type: ContainersReady
        - lastTransitionTime: '2026-12-25T11:57:20Z'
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
              startedAt: '2026-12-25T11:57:20Z'
      phase: Running
      startTime: '2026-12-25T11:57:20Z'
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: '2026-12-25T11:57:20Z'
      generation: 1
      labels:
        app: shop
        role: stable
        rollouts-pod-template-hash: 555bdf894f
      name: shop-555bdf894f-7jm68
      namespace: prod
      ownerReferences:
        - apiVersion: apps/v1
          controller: true
          kind: ReplicaSet
          name: shop-555bdf894f
          uid: b5194231-ff2e-4d15-ac39-f3e066ec6f29
      uid: bd367bf0-5383-4b9d-aa74-744900d6973e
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
        - lastTransitionTime: '2026-12-25T11:57:20Z'
          status: 'True'
          type: Initialized
        - lastTransitionTime: '2026-12-25T11:57:20Z'
          status: 'True'
          type: PodScheduled
        - lastTransitionTime: '2026-12-25T11:57:20Z'
          status: 'True'
          type: ContainersReady
        - lastTransitionTime: '2026-12-25T11:57:20Z'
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
              startedAt: '2026-12-25T11:57:20Z'
      phase: Running
      startTime: '2026-12-25T11:57:20Z'
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: '2026-12-25T11:57:24Z'
      generation: 1
      labels:
        app: shop
        role: stable
        rollouts-pod-template-hash: 555bdf894f
      name: shop-555bdf894f-cjlkq
      namespace: prod
      ownerReferences:
        - apiVersion: apps/v1
          controller: true
          kind: ReplicaSet
          name: shop-555bdf894f
          uid: b5194231-ff2e-4d15-ac39-f3e066ec6f29
      uid: 3f27fc9f-1df9-408f-9539-3e29de64fad2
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
        - lastTransitionTime: '2026-12-25T11:57:24Z'
          status: 'True'
          type: Initialized
        - lastTransitionTime: '2026-12-25T11:57:24Z'
          status: 'True'
          type: PodScheduled
        - lastTransitionTime: '2026-12-25T11:57:24Z'
          status: 'True'
          type: ContainersReady
        - lastTransitionTime: '2026-12-25T11:57:24Z'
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
              startedAt: '2026-12-25T11:57:24Z'
      phase: Running
      startTime: '2026-12-25T11:57:24Z'
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: '2026-12-25T11:57:20Z'
      generation: 1
      labels:
        app: shop
        role: stable
        rollouts-pod-template-hash: 555bdf894f
      name: shop-555bdf894f-kd7tm
      namespace: prod
      ownerReferences:
        - apiVersion: apps/v1
          controller: true
          kind: ReplicaSet
          name: shop-555bdf894f
          uid: b5194231-ff2e-4d15-ac39-f3e066ec6f29
      uid: 9d594f84-afcf-4c02-b454-1aef7176ef66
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
        - lastTransitionTime: '2026-12-25T11:57:20Z'
          status: 'True'
          type: Initialized
        - lastTransitionTime: '2026-12-25T11:57:20Z'
          status: 'True'
          type: PodScheduled
        - lastTransitionTime: '2026-12-25T11:57:20Z'
          status: 'True'
          type: ContainersReady
        - lastTransitionTime: '2026-12-25T11:57:20Z'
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
              startedAt: '2026-12-25T11:57:20Z'
      phase: Running
      startTime: '2026-12-25T11:57:20Z'
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: '2026-12-25T11:57:20Z'
      generation: 1
      labels:
        app: shop
        role: stable
        rollouts-pod-template-hash: 555bdf894f
      name: shop-555bdf894f-lfk5j
      namespace: prod
      ownerReferences:
        - apiVersion: apps/v1
          controller: true
          kind: ReplicaSet
          name: shop-555bdf894f
          uid: b5194231-ff2e-4d15-ac39-f3e066ec6f29
      uid: f9bcd9fc-ae88-48c2-95be-52e5318fd11f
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
        - lastTransitionTime: '2026-12-25T11:57:20Z'
          status: 'True'
          type: Initialized
        - lastTransitionTime: '2026-12-25T11:57:20Z'
          status: 'True'
          type: PodScheduled
        - lastTransitionTime: '2026-12-25T11:57:20Z'
          status: 'True'
          type: ContainersReady
        - lastTransitionTime: '2026-12-25T11:57:20Z'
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
              startedAt: '2026-12-25T11:57:20Z'
      phase: Running
      startTime: '2026-12-25T11:57:20Z'
