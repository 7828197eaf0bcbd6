# An OpenShift Route still splits 25/75, because its Rollout was recreated without trafficRouting.
# Recorded from a real controller, and trimmed. Try: kubectl rollouts doctor -f examples/route-not-driven.yaml
apiVersion: v1
kind: List
items:
  - apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata:
      annotations:
        rollout.argoproj.io/revision: '2'
      creationTimestamp: '2026-12-25T11:57:26Z'
      generation: 3
      name: shop
      namespace: prod
      uid: dc0aed6f-1645-451a-94c6-e55cfa69f9bf
    spec:
      replicas: 4
      selector:
        matchLabels:
          app: shop
      strategy:
        canary:
          canaryService: shop-canary
          stableService: shop-stable
          steps:
            - setWeight: 25
            - pause: {}
            - setWeight: 75
            - pause: {}
      template:
        metadata:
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
      HPAReplicas: 4
      availableReplicas: 4
      blueGreen: {}
      canary: {}
      conditions:
        - lastTransitionTime: '2026-12-25T11:57:29Z'
          lastUpdateTime: '2026-12-25T11:57:29Z'
          message: Rollout is not healthy
          reason: RolloutHealthy
          status: 'False'
          type: Healthy
        - lastTransitionTime: '2026-12-25T11:57:29Z'
          lastUpdateTime: '2026-12-25T11:57:29Z'
          message: RolloutCompleted
          reason: RolloutCompleted
          status: 'False'
          type: Completed
        - lastTransitionTime: '2026-12-25T11:57:30Z'
          lastUpdateTime: '2026-12-25T11:57:30Z'
          message: Rollout has minimum availability
          reason: AvailableReason
          status: 'True'
          type: Available
        - lastTransitionTime: '2026-12-25T11:57:30Z'
          lastUpdateTime: '2026-12-25T11:57:30Z'
          message: Rollout is paused
          reason: RolloutPaused
          status: Unknown
          type: Progressing
        - lastTransitionTime: '2026-12-25T11:57:30Z'
          lastUpdateTime: '2026-12-25T11:57:30Z'
          message: Rollout is paused
          reason: RolloutPaused
          status: 'True'
          type: Paused
      controllerPause: true
      currentPodHash: 848b6f4864
      currentStepHash: 7c5b668566
      currentStepIndex: 1
      duration:
        manualPauseStartedAt: '2026-12-25T11:57:30Z'
        rolloutStartedAt: '2026-12-25T11:57:29Z'
      message: CanaryPauseStep
      observedGeneration: '3'
      pauseConditions:
        - reason: CanaryPauseStep
          startTime: '2026-12-25T11:57:30Z'
      phase: Paused
      readyReplicas: 4
      replicas: 4
      selector: app=shop
      stableRS: 555bdf894f
      updatedReplicas: 1
  - apiVersion: v1
    kind: Service
    metadata:
      annotations:
        argo-rollouts.argoproj.io/managed-by-rollouts: shop
      creationTimestamp: '2026-12-25T11:57:15Z'
      name: shop-canary
      namespace: prod
      uid: 6d0bd01d-13b3-47d5-a070-60e373c15aa4
    spec:
      clusterIP: 198.19.98.154
      ports:
        - name: http
          port: 80
          protocol: TCP
          targetPort: http
      selector:
        app: shop
        rollouts-pod-template-hash: 848b6f4864
      sessionAffinity: None
      type: ClusterIP
    status:
      loadBalancer: {}
  - apiVersion: v1
    kind: Service
    metadata:
      annotations:
        argo-rollouts.argoproj.io/managed-by-rollouts: shop
      creationTimestamp: '2026-12-25T11:57:15Z'
      name: shop-stable
      namespace: prod
      uid: 394e3a41-64eb-42f4-9530-59cb704d5627
    spec:
      clusterIP: 198.19.12.223
      ports:
        - name: http
          port: 80
          protocol: TCP
          targetPort: http
      selector:
        app: shop
        rollouts-pod-template-hash: 555bdf894f
      sessionAffinity: None
      type: ClusterIP
    status:
      loadBalancer: {}
  - apiVersion: route.openshift.io/v1
    kind: Route
    metadata:
      annotations: {}
      creationTimestamp: '2026-12-25T11:57:15Z'
      generation: 3
      name: shop
      namespace: prod
      uid: 871361e9-6005-468a-a4c3-60acd628eb43
    spec:
      alternateBackends:
        - kind: Service
          name: shop-canary
          weight: 75
      host: shop.example
      port:
        targetPort: http
      to:
        kind: Service
        name: shop-stable
        weight: 25
      wildcardPolicy: None
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata:
      annotations:
        rollout.argoproj.io/desired-replicas: '4'
        rollout.argoproj.io/revision: '1'
      creationTimestamp: '2026-12-25T11:57:26Z'
      generation: 3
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
          uid: dc0aed6f-1645-451a-94c6-e55cfa69f9bf
      uid: de21990c-e0e9-4c65-9e0f-25a9d2f3b552
    spec:
      replicas: 3
      selector:
        matchLabels:
          app: shop
          rollouts-pod-template-hash: 555bdf894f
      template:
        metadata:
          labels:
            app: shop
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
      availableReplicas: 3
      fullyLabeledReplicas: 3
      observedGeneration: 3
      readyReplicas: 3
      replicas: 3
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata:
      annotations:
        rollout.argoproj.io/desired-replicas: '4'
        rollout.argoproj.io/revision: '2'
      creationTimestamp: '2026-12-25T11:57:29Z'
      generation: 2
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
          uid: dc0aed6f-1645-451a-94c6-e55cfa69f9bf
      uid: 5c3f8a24-1a66-423f-aa7f-8f70add7eb64
    spec:
      replicas: 1
      selector:
        matchLabels:
          app: shop
          rollouts-pod-template-hash: 848b6f4864
      template:
        metadata:
          labels:
            app: shop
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
      availableReplicas: 1
      fullyLabeledReplicas: 1
      observedGeneration: 2
      readyReplicas: 1
      replicas: 1
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: '2026-12-25T11:57:27Z'
      generation: 1
      labels:
        app: shop
        rollouts-pod-template-hash: 555bdf894f
      name: shop-555bdf894f-7mnf2
      namespace: prod
      ownerReferences:
        - apiVersion: apps/v1
          controller: true
          kind: ReplicaSet
          name: shop-555bdf894f
          uid: de21990c-e0e9-4c65-9e0f-25a9d2f3b552
      uid: b0c2f3f9-5d91-4b31-ab74-30bd9f2b5b28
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
        - lastTransitionTime: '2026-12-25T11:57:27Z'
          status: 'True'
          type: Initialized
        - lastTransitionTime: '2026-12-25T11:57:27Z'
          status: 'True'
          type: PodScheduled
        - lastTransitionTime: '2026-12-25T11:57:27Z'
          status: 'True'
          type: ContainersReady
        - lastTransitionTime: '2026-12-25T11:57:27Z'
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
              startedAt: '2026-12-25T11:57:27Z'
      phase: Running
      startTime: '2026-12-25T11:57:27Z'
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: '2026-12-25T11:57:27Z'
      generation: 1
      labels:
        app: shop
        rollouts-pod-template-hash: 555bdf894f
      name: shop-555bdf894f-f227j
      namespace: prod
      ownerReferences:
        - apiVersion: apps/v1
          controller: true
          kind: ReplicaSet
          name: shop-555bdf894f
          uid: de21990c-e0e9-4c65-9e0f-25a9d2f3b552
      uid: f3d67a51-fc9d-4b44-bc4c-755bddaeca47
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
        - lastTransitionTime: '2026-12-25T11:57:27Z'
          status: 'True'
          type: Initialized
        - lastTransitionTime: '2026-12-25T11:57:27Z'
          status: 'True'
          type: PodScheduled
        - lastTransitionTime: '2026-12-25T11:57:27Z'
          status: 'True'
          type: ContainersReady
        - lastTransitionTime: '2026-12-25T11:57:27Z'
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
              startedAt: '2026-12-25T11:57:27Z'
      phase: Running
      startTime: '2026-12-25T11:57:27Z'
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: '2026-12-25T11:57:27Z'
      generation: 1
      labels:
        app: shop
        rollouts-pod-template-hash: 555bdf894f
      name: shop-555bdf894f-s5bmb
      namespace: prod
      ownerReferences:
        - apiVersion: apps/v1
          controller: true
          kind: ReplicaSet
          name: shop-555bdf894f
          uid: de21990c-e0e9-4c65-9e0f-25a9d2f3b552
      uid: 20d1330b-0b74-4db4-b809-9c1d64cd231a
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
        - lastTransitionTime: '2026-12-25T11:57:27Z'
          status: 'True'
          type: Initialized
        - lastTransitionTime: '2026-12-25T11:57:27Z'
          status: 'True'
          type: PodScheduled
        - lastTransitionTime: '2026-12-25T11:57:27Z'
          status: 'True'
          type: ContainersReady
        - lastTransitionTime: '2026-12-25T11:57:27Z'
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
              startedAt: '2026-12-25T11:57:27Z'
      phase: Running
      startTime: '2026-12-25T11:57:27Z'
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: '2026-12-25T11:57:29Z'
      generation: 1
      labels:
        app: shop
        rollouts-pod-template-hash: 848b6f4864
      name: shop-848b6f4864-vdnmd
      namespace: prod
      ownerReferences:
        - apiVersion: apps/v1
          controller: true
          kind: ReplicaSet
          name: shop-848b6f4864
          uid: 5c3f8a24-1a66-423f-aa7f-8f70add7eb64
      uid: 90f4b52e-21ea-451c-9d29-954d9f0c302c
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
        - lastTransitionTime: '2026-12-25T11:57:30Z'
          status: 'True'
          type: Initialized
        - lastTransitionTime: '2026-12-25T11:57:30Z'
          status: 'True'
          type: PodScheduled
        - lastTransitionTime: '2026-12-25T11:57:30Z'
          status: 'True'
          type: ContainersReady
        - lastTransitionTime: '2026-12-25T11:57:30Z'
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
              startedAt: '2026-12-25T11:57:30Z'
      phase: Running
      startTime: '2026-12-25T11:57:30Z'
