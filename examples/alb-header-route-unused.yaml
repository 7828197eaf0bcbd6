# An ALB header route has its annotations, but a sync removed the path that used them.
# Recorded from a real controller, and trimmed. Try: kubectl rollouts doctor -f examples/alb-header-route-unused.yaml
apiVersion: v1
kind: List
items:
  - apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata:
      annotations:
        rollout.argoproj.io/revision: '2'
      creationTimestamp: '2026-12-25T11:57:31Z'
      generation: 3
      name: shop
      namespace: prod
      uid: 64109da8-6477-436b-aea0-b71f6c55578d
    spec:
      replicas: 2
      selector:
        matchLabels:
          app: shop
      strategy:
        canary:
          canaryService: shop-canary
          stableService: shop-stable
          steps:
            - setCanaryScale:
                replicas: 1
            - setHeaderRoute:
                match:
                  - headerName: version
                    headerValue:
                      exact: '2'
                name: canary-header
            - pause: {}
            - setWeight: 50
            - pause: {}
          trafficRouting:
            alb:
              ingress: shop
              rootService: shop-root
              servicePort: 80
            managedRoutes:
              - name: canary-header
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
      HPAReplicas: 3
      availableReplicas: 3
      blueGreen: {}
      canary:
        weights:
          canary:
            podTemplateHash: 848b6f4864
            serviceName: shop-canary
            weight: 0
          stable:
            podTemplateHash: 555bdf894f
            serviceName: shop-stable
            weight: 100
      conditions:
        - lastTransitionTime: '2026-12-25T11:57:31Z'
          lastUpdateTime: '2026-12-25T11:57:31Z'
          message: Rollout has minimum availability
          reason: AvailableReason
          status: 'True'
          type: Available
        - lastTransitionTime: '2026-12-25T11:57:32Z'
          lastUpdateTime: '2026-12-25T11:57:32Z'
          message: Rollout is not healthy
          reason: RolloutHealthy
          status: 'False'
          type: Healthy
        - lastTransitionTime: '2026-12-25T11:57:32Z'
          lastUpdateTime: '2026-12-25T11:57:32Z'
          message: RolloutCompleted
          reason: RolloutCompleted
          status: 'False'
          type: Completed
        - lastTransitionTime: '2026-12-25T11:57:33Z'
          lastUpdateTime: '2026-12-25T11:57:33Z'
          message: Rollout is paused
          reason: RolloutPaused
          status: Unknown
          type: Progressing
        - lastTransitionTime: '2026-12-25T11:57:33Z'
          lastUpdateTime: '2026-12-25T11:57:33Z'
          message: Rollout is paused
          reason: RolloutPaused
          status: 'True'
          type: Paused
      controllerPause: true
      currentPodHash: 848b6f4864
      currentStepHash: 64ffc4f9c5
      currentStepIndex: 2
      duration:
        manualPauseStartedAt: '2026-12-25T11:57:32Z'
        rolloutStartedAt: '2026-12-25T11:57:32Z'
      message: CanaryPauseStep
      observedGeneration: '3'
      pauseConditions:
        - reason: CanaryPauseStep
          startTime: '2026-12-25T11:57:32Z'
      phase: Paused
      readyReplicas: 3
      replicas: 3
      selector: app=shop
      stableRS: 555bdf894f
      updatedReplicas: 1
  - apiVersion: v1
    kind: Service
    metadata:
      annotations:
        argo-rollouts.argoproj.io/managed-by-rollouts: shop
      creationTimestamp: '2026-12-25T11:57:30Z'
      name: shop-canary
      namespace: prod
      uid: c08eb521-4dd0-4979-86c5-1751fa100921
    spec:
      clusterIP: 198.19.41.44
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
      creationTimestamp: '2026-12-25T11:57:31Z'
      name: shop-root
      namespace: prod
      uid: 902a4387-38e5-4c0d-960c-1fa3e9e91d02
    spec:
      clusterIP: 198.19.112.29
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
      annotations:
        argo-rollouts.argoproj.io/managed-by-rollouts: shop
      creationTimestamp: '2026-12-25T11:57:30Z'
      name: shop-stable
      namespace: prod
      uid: 52bfb064-9cf1-40fe-82b2-a87ff2bc9713
    spec:
      clusterIP: 198.19.77.220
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
  - apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata:
      annotations:
        alb.ingress.kubernetes.io/actions.canary-header: '{"Type":"forward","ForwardConfig":{"TargetGroups":[{"ServiceName":"shop-canary","ServicePort":"80","Weight":100}]}}'
        alb.ingress.kubernetes.io/actions.shop-root: '{"Type":"forward","ForwardConfig":{"TargetGroups":[{"ServiceName":"shop-canary","ServicePort":"80","Weight":0},{"ServiceName":"shop-stable","ServicePort":"80","Weight":100}]}}'
        alb.ingress.kubernetes.io/conditions.canary-header: '[{"field":"http-header","httpHeaderConfig":{"httpHeaderName":"version","values":["2"]}}]'
        alb.ingress.kubernetes.io/target-type: ip
        rollouts.argoproj.io/managed-alb-annotations: '{"shop":["alb.ingress.kubernetes.io/actions.shop-root","alb.ingress.kubernetes.io/actions.canary-header","alb.ingress.kubernetes.io/conditions.canary-header"]}'
      creationTimestamp: '2026-12-25T11:57:28Z'
      generation: 3
      managedFields:
        - apiVersion: networking.k8s.io/v1
          fieldsType: FieldsV1
          fieldsV1:
            f:metadata:
              f:annotations:
                f:alb.ingress.kubernetes.io/target-type: {}
            f:spec:
              f:ingressClassName: {}
              f:rules: {}
          manager: argocd-controller
          operation: Apply
          time: '2026-12-25T11:57:35Z'
        - apiVersion: networking.k8s.io/v1
          fieldsType: FieldsV1
          fieldsV1:
            f:metadata:
              f:annotations:
                f:alb.ingress.kubernetes.io/actions.canary-header: {}
                f:alb.ingress.kubernetes.io/actions.shop-root: {}
                f:alb.ingress.kubernetes.io/conditions.canary-header: {}
                f:rollouts.argoproj.io/managed-alb-annotations: {}
          manager: rollouts-controller
          operation: Update
          time: '2026-12-25T11:57:32Z'
      name: shop
      namespace: prod
      uid: 22ea4ac9-04b4-43c0-a2af-5e728dcb59c3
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
                path: /
                pathType: ImplementationSpecific
    status:
      loadBalancer: {}
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata:
      annotations:
        rollout.argoproj.io/desired-replicas: '2'
        rollout.argoproj.io/revision: '1'
      creationTimestamp: '2026-12-25T11:57:31Z'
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
          uid: 64109da8-6477-436b-aea0-b71f6c55578d
      uid: 01b3742e-f660-4dd6-bc71-500ae6ee893f
    spec:
      replicas: 2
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
      availableReplicas: 2
      fullyLabeledReplicas: 2
      observedGeneration: 2
      readyReplicas: 2
      replicas: 2
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata:
      annotations:
        rollout.argoproj.io/desired-replicas: '2'
        rollout.argoproj.io/revision: '2'
      creationTimestamp: '2026-12-25T11:57:32Z'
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
          uid: 64109da8-6477-436b-aea0-b71f6c55578d
      uid: 6eafb61a-5c52-463e-8542-2eaa13bd50a3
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
      creationTimestamp: '2026-12-25T11:57:31Z'
      generation: 1
      labels:
        app: shop
        rollouts-pod-template-hash: 555bdf894f
      name: shop-555bdf894f-bhjn6
      namespace: prod
      ownerReferences:
        - apiVersion: apps/v1
          controller: true
          kind: ReplicaSet
          name: shop-555bdf894f
          uid: 01b3742e-f660-4dd6-bc71-500ae6ee893f
      uid: effe656f-e6bb-4704-a4c4-9a2b2dcfa3aa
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
        - lastTransitionTime: '2026-12-25T11:57:31Z'
          status: 'True'
          type: Initialized
        - lastTransitionTime: '2026-12-25T11:57:31Z'
          status: 'True'
          type: PodScheduled
        - lastTransitionTime: '2026-12-25T11:57:31Z'
          status: 'True'
          type: ContainersReady
        - lastTransitionTime: '2026-12-25T11:57:31Z'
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
              startedAt: '2026-12-25T11:57:31Z'
      phase: Running
      startTime: '2026-12-25T11:57:31Z'
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: '2026-12-25T11:57:31Z'
      generation: 1
      labels:
        app: shop
        rollouts-pod-template-hash: 555bdf894f
      name: shop-555bdf894f-xl6gx
      namespace: prod
      ownerReferences:
        - apiVersion: apps/v1
          controller: true
          kind: ReplicaSet
          name: shop-555bdf894f
          uid: 01b3742e-f660-4dd6-bc71-500ae6ee893f
      uid: 5f34e134-5ccc-408b-8a07-d04adc907394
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
        - lastTransitionTime: '2026-12-25T11:57:31Z'
          status: 'True'
          type: Initialized
        - lastTransitionTime: '2026-12-25T11:57:31Z'
          status: 'True'
          type: PodScheduled
        - lastTransitionTime: '2026-12-25T11:57:31Z'
          status: 'True'
          type: ContainersReady
        - lastTransitionTime: '2026-12-25T11:57:31Z'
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
              startedAt: '2026-12-25T11:57:31Z'
      phase: Running
      startTime: '2026-12-25T11:57:31Z'
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: '2026-12-25T11:57:32Z'
      generation: 1
      labels:
        app: shop
        rollouts-pod-template-hash: 848b6f4864
      name: shop-848b6f4864-779sn
      namespace: prod
      ownerReferences:
        - apiVersion: apps/v1
          controller: true
          kind: ReplicaSet
          name: shop-848b6f4864
          uid: 6eafb61a-5c52-463e-8542-2eaa13bd50a3
      uid: bff77be7-5bad-4d33-86c6-429f55874a78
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
        - lastTransitionTime: '2026-12-25T11:57:32Z'
          status: 'True'
          type: Initialized
        - lastTransitionTime: '2026-12-25T11:57:32Z'
          status: 'True'
          type: PodScheduled
        - lastTransitionTime: '2026-12-25T11:57:32Z'
          status: 'True'
          type: ContainersReady
        - lastTransitionTime: '2026-12-25T11:57:32Z'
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
              startedAt: '2026-12-25T11:57:32Z'
      phase: Running
      startTime: '2026-12-25T11:57:32Z'
