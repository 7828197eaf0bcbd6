# 36% of requests reach the canary at a 20% step, because the stable Service has no hash.
# Recorded from a real controller, and trimmed. Try: kubectl rollouts doctor -f examples/ping-pong-unpinned.yaml
apiVersion: v1
kind: List
items:
  - apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata:
      annotations:
        rollout.argoproj.io/revision: '2'
      creationTimestamp: '2026-12-25T12:01:17Z'
      generation: 5
      name: shop
      namespace: prod
      uid: b698e315-d635-4e67-9c16-3b1c9658de18
    spec:
      replicas: 4
      selector:
        matchLabels:
          app: shop
      strategy:
        canary:
          pingPong:
            pingService: ping
            pongService: pong
          steps:
            - setWeight: 20
            - pause: {}
            - setWeight: 60
            - pause: {}
          trafficRouting:
            alb:
              ingress: shop
              rootService: shop-root
              servicePort: 80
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
      HPAReplicas: 5
      availableReplicas: 5
      blueGreen: {}
      canary:
        weights:
          canary:
            podTemplateHash: 848b6f4864
            weight: 20
          stable:
            podTemplateHash: 555bdf894f
            weight: 80
      conditions:
        - lastTransitionTime: '2026-12-25T12:01:17Z'
          lastUpdateTime: '2026-12-25T12:01:17Z'
          message: Rollout has minimum availability
          reason: AvailableReason
          status: 'True'
          type: Available
        - lastTransitionTime: '2026-12-25T12:01:19Z'
          lastUpdateTime: '2026-12-25T12:01:19Z'
          message: Rollout is not healthy
          reason: RolloutHealthy
          status: 'False'
          type: Healthy
        - lastTransitionTime: '2026-12-25T12:01:19Z'
          lastUpdateTime: '2026-12-25T12:01:19Z'
          message: RolloutCompleted
          reason: RolloutCompleted
          status: 'False'
          type: Completed
        - lastTransitionTime: '2026-12-25T12:01:20Z'
          lastUpdateTime: '2026-12-25T12:01:20Z'
          message: Rollout is paused
          reason: RolloutPaused
          status: Unknown
          type: Progressing
        - lastTransitionTime: '2026-12-25T12:01:20Z'
          lastUpdateTime: '2026-12-25T12:01:20Z'
          message: Rollout is paused
          reason: RolloutPaused
          status: 'True'
          type: Paused
      controllerPause: true
      currentPodHash: 848b6f4864
      currentStepHash: b8dc68f97
      currentStepIndex: 1
      duration:
        manualPauseStartedAt: '2026-12-25T12:01:20Z'
        rolloutStartedAt: '2026-12-25T12:01:19Z'
      message: CanaryPauseStep
      observedGeneration: '5'
      pauseConditions:
        - reason: CanaryPauseStep
          startTime: '2026-12-25T12:01:20Z'
      phase: Paused
      readyReplicas: 5
      replicas: 5
      selector: app=shop
      stableRS: 555bdf894f
      updatedReplicas: 1
  - apiVersion: v1
    kind: Service
    metadata:
      annotations:
        argo-rollouts.argoproj.io/managed-by-rollouts: shop
      creationTimestamp: '2026-12-25T12:01:18Z'
      name: ping
      namespace: prod
      uid: e0f05e66-9bba-4790-bf38-daf5f3b5f57a
    spec:
      clusterIP: 198.19.224.201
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
      annotations: {}
      creationTimestamp: '2026-12-25T12:01:18Z'
      name: pong
      namespace: prod
      uid: 02d9e534-de9e-4d0a-b4b5-d330622c741c
    spec:
      clusterIP: 198.19.196.222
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
  - apiVersion: v1
    kind: Service
    metadata:
      annotations: {}
      creationTimestamp: '2026-12-25T12:01:18Z'
      name: shop-root
      namespace: prod
      uid: 90e898ea-0460-4418-9ce4-0b7ed4644579
    spec:
      clusterIP: 198.19.51.199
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
  - apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata:
      annotations:
        alb.ingress.kubernetes.io/actions.shop-root: '{"Type":"forward","ForwardConfig":{"TargetGroups":[{"ServiceName":"ping","ServicePort":"80","Weight":20},{"ServiceName":"pong","ServicePort":"80","Weight":80}]}}'
        alb.ingress.kubernetes.io/target-type: ip
        rollouts.argoproj.io/managed-alb-annotations: '{"shop":["alb.ingress.kubernetes.io/actions.shop-root"]}'
      creationTimestamp: '2026-12-25T12:01:18Z'
      generation: 1
      managedFields:
        - apiVersion: networking.k8s.io/v1
          fieldsType: FieldsV1
          fieldsV1:
            f:metadata:
              f:annotations:
                .: {}
                f:alb.ingress.kubernetes.io/target-type: {}
                f:kubectl.kubernetes.io/last-applied-configuration: {}
            f:spec:
              f:ingressClassName: {}
              f:rules: {}
          manager: kubectl-client-side-apply
          operation: Update
          time: '2026-12-25T12:01:18Z'
        - apiVersion: networking.k8s.io/v1
          fieldsType: FieldsV1
          fieldsV1:
            f:metadata:
              f:annotations:
                f:alb.ingress.kubernetes.io/actions.shop-root: {}
                f:rollouts.argoproj.io/managed-alb-annotations: {}
          manager: rollouts-controller
          operation: Update
          time: '2026-12-25T12:01:20Z'
      name: shop
      namespace: prod
      uid: 57ab283f-7783-4785-94cc-414ed04adf4f
    spec:
      ingressClassName: alb
      rules:
        - host: shop.example
          http:
            paths:
              - backend:
                  service:
                    name: shop-root
                    port:
                      name: use-annotation
                path: /*
                pathType: ImplementationSpecific
    status:
      loadBalancer: {}
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata:
      annotations:
        rollout.argoproj.io/desired-replicas: '4'
        rollout.argoproj.io/revision: '1'
      creationTimestamp: '2026-12-25T12:01:17Z'
      generation: 2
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
          uid: b698e315-d635-4e67-9c16-3b1c9658de18
      uid: 6f9084ec-57c5-4356-87d0-c845f3eb130b
    spec:
      replicas: 4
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
      availableReplicas: 4
      fullyLabeledReplicas: 4
      observedGeneration: 2
      readyReplicas: 4
      replicas: 4
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata:
      annotations:
        rollout.argoproj.io/desired-replicas: '4'
        rollout.argoproj.io/revision: '2'
      creationTimestamp: '2026-12-25T12:01:19Z'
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
          uid: b698e315-d635-4e67-9c16-3b1c9658de18
      uid: 176bfe69-9d74-4eed-a5fd-5c4713efac4f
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
      creationTimestamp: '2026-12-25T12:01:17Z'
      generation: 1
      labels:
        app: shop
        rollouts-pod-template-hash: 555bdf894f
      name: shop-555bdf894f-24gdb
      namespace: prod
      ownerReferences:
        - apiVersion: apps/v1
          controller: true
          kind: ReplicaSet
          name: shop-555bdf894f
          uid: 6f9084ec-57c5-4356-87d0-c845f3eb130b
      uid: 496c02f7-13c3-4dc5-a0b2-7eb47eb8644b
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
        - lastTransitionTime: '2026-12-25T12:01:17Z'
          status: 'True'
          type: Initialized
        - lastTransitionTime: '2026-12-25T12:01:17Z'
          status: 'True'
          type: PodScheduled
        - lastTransitionTime: '2026-12-25T12:01:17Z'
          status: 'True'
          type: ContainersReady
        - lastTransitionTime: '2026-12-25T12:01:17Z'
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
              startedAt: '2026-12-25T12:01:17Z'
      phase: Running
      startTime: '2026-12-25T12:01:17Z'
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: '2026-12-25T12:01:17Z'
      generation: 1
      labels:
        app: shop
        rollouts-pod-template-hash: 555bdf894f
      name: shop-555bdf894f-fgdbm
      namespace: prod
      ownerReferences:
        - apiVersion: apps/v1
          controller: true
          kind: ReplicaSet
          name: shop-555bdf894f
          uid: 6f9084ec-57c5-4356-87d0-c845f3eb130b
      uid: 71baf69f-0c11-4833-b1b4-0c7ff6ad218f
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
        - lastTransitionTime: '2026-12-25T12:01:17Z'
          status: 'True'
          type: Initialized
        - lastTransitionTime: '2026-12-25T12:01:17Z'
          status: 'True'
          type: PodScheduled
        - lastTransitionTime: '2026-12-25T12:01:17Z'
          status: 'True'
          type: ContainersReady
        - lastTransitionTime: '2026-12-25T12:01:17Z'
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
              startedAt: '2026-12-25T12:01:17Z'
      phase: Running
      startTime: '2026-12-25T12:01:17Z'
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: '2026-12-25T12:01:17Z'
      generation: 1
      labels:
        app: shop
        rollouts-pod-template-hash: 555bdf894f
      name: shop-555bdf894f-n75bq
      namespace: prod
      ownerReferences:
        - apiVersion: apps/v1
          controller: true
          kind: ReplicaSet
          name: shop-555bdf894f
          uid: 6f9084ec-57c5-4356-87d0-c845f3eb130b
      uid: 6182d275-2cba-4366-a212-0cd4af2c6fb1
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
        - lastTransitionTime: '2026-12-25T12:01:17Z'
          status: 'True'
          type: Initialized
        - lastTransitionTime: '2026-12-25T12:01:17Z'
          status: 'True'
          type: PodScheduled
        - lastTransitionTime: '2026-12-25T12:01:17Z'
          status: 'True'
          type: ContainersReady
        - lastTransitionTime: '2026-12-25T12:01:17Z'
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
              startedAt: '2026-12-25T12:01:17Z'
      phase: Running
      startTime: '2026-12-25T12:01:17Z'
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: '2026-12-25T12:01:17Z'
      generation: 1
      labels:
        app: shop
        rollouts-pod-template-hash: 555bdf894f
      name: shop-555bdf894f-p9xqf
      namespace: prod
      ownerReferences:
        - apiVersion: apps/v1
          controller: true
          kind: ReplicaSet
          name: shop-555bdf894f
          uid: 6f9084ec-57c5-4356-87d0-c845f3eb130b
      uid: 2fea4c90-42a8-4790-be45-060b8d743b26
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
        - lastTransitionTime: '2026-12-25T12:01:17Z'
          status: 'True'
          type: Initialized
        - lastTransitionTime: '2026-12-25T12:01:17Z'
          status: 'True'
          type: PodScheduled
        - lastTransitionTime: '2026-12-25T12:01:17Z'
          status: 'True'
          type: ContainersReady
        - lastTransitionTime: '2026-12-25T12:01:17Z'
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
              startedAt: '2026-12-25T12:01:17Z'
      phase: Running
      startTime: '2026-12-25T12:01:17Z'
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: '2026-12-25T12:01:20Z'
      generation: 1
      labels:
        app: shop
        rollouts-pod-template-hash: 848b6f4864
      name: shop-848b6f4864-v5g8g
      namespace: prod
      ownerReferences:
        - apiVersion: apps/v1
          controller: true
          kind: ReplicaSet
          name: shop-848b6f4864
          uid: 176bfe69-9d74-4eed-a5fd-5c4713efac4f
      uid: 814620d5-05c6-4d3d-a42e-4576d12ec43a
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
        - lastTransitionTime: '2026-12-25T12:01:20Z'
          status: 'True'
          type: Initialized
        - lastTransitionTime: '2026-12-25T12:01:20Z'
          status: 'True'
          type: PodScheduled
        - lastTransitionTime: '2026-12-25T12:01:20Z'
          status: 'True'
          type: ContainersReady
        - lastTransitionTime: '2026-12-25T12:01:20Z'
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
              startedAt: '2026-12-25T12:01:20Z'
      phase: Running
      startTime: '2026-12-25T12:01:20Z'
