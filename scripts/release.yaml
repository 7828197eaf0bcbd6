# A canary of 30 pods in a timed pause, as a real controller left it, trimmed. picture.mjs draws it.
apiVersion: v1
kind: List
items:
  - {
      apiVersion: argoproj.io/v1alpha1,
      kind: Rollout,
      metadata:
        {
          annotations: { rollout.argoproj.io/revision: "2" },
          creationTimestamp: "2026-12-25T14:04:33Z",
          generation: 3,
          name: shop,
          namespace: prod,
          uid: f07f57eb-6e4e-4fc2-82d7-de29a3754412,
        },
      spec:
        {
          replicas: 30,
          selector: { matchLabels: { app: shop } },
          strategy:
            {
              canary:
                {
                  analysis: { templates: [{ templateName: health }] },
                  canaryService: shop-canary,
                  stableService: shop,
                  steps:
                    [
                      { setWeight: 5 },
                      { pause: { duration: 20s } },
                      { setWeight: 20 },
                      { pause: { duration: 5m } },
                      { setWeight: 50 },
                      { pause: {} },
                    ],
                  trafficRouting: { nginx: { stableIngress: shop } },
                },
            },
          template:
            {
              metadata: { labels: { app: shop } },
              spec:
                {
                  containers:
                    [
                      {
                        image: registry.example/shop:1.9.0,
                        name: shop,
                        ports: [{ containerPort: 8080, protocol: TCP }],
                        resources: {},
                      },
                    ],
                },
            },
        },
      status:
        {
          HPAReplicas: 36,
          availableReplicas: 36,
          blueGreen: {},
          canary:
            {
              currentBackgroundAnalysisRunStatus: { name: shop-677b595b5-2, status: Running },
              weights:
                {
                  canary: { podTemplateHash: 677b595b5, serviceName: shop-canary, weight: 20 },
                  stable: { podTemplateHash: 6b59484c88, serviceName: shop, weight: 80 },
                },
            },
          conditions:
            [
              {
                lastTransitionTime: "2026-12-25T14:04:35Z",
                lastUpdateTime: "2026-12-25T14:04:35Z",
                message: Rollout has minimum availability,
                reason: AvailableReason,
                status: "True",
                type: Available,
              },
              {
                lastTransitionTime: "2026-12-25T14:04:42Z",
                lastUpdateTime: "2026-12-25T14:04:42Z",
                message: Rollout is not healthy,
                reason: RolloutHealthy,
                status: "False",
                type: Healthy,
              },
              {
                lastTransitionTime: "2026-12-25T14:04:42Z",
                lastUpdateTime: "2026-12-25T14:04:42Z",
                message: RolloutCompleted,
                reason: RolloutCompleted,
                status: "False",
                type: Completed,
              },
              {
                lastTransitionTime: "2026-12-25T14:05:03Z",
                lastUpdateTime: "2026-12-25T14:05:03Z",
                message: Rollout is paused,
                reason: RolloutPaused,
                status: Unknown,
                type: Progressing,
              },
              {
                lastTransitionTime: "2026-12-25T14:05:03Z",
                lastUpdateTime: "2026-12-25T14:05:03Z",
                message: Rollout is paused,
                reason: RolloutPaused,
                status: "True",
                type: Paused,
              },
            ],
          controllerPause: true,
          currentPodHash: 677b595b5,
          currentStepHash: d58768d7b,
          currentStepIndex: 3,
          duration: { rolloutStartedAt: "2026-12-25T14:04:42Z" },
          message: CanaryPauseStep,
          observedGeneration: "3",
          pauseConditions: [{ reason: CanaryPauseStep, startTime: "2026-12-25T14:05:03Z" }],
          phase: Paused,
          readyReplicas: 36,
          replicas: 36,
          selector: app=shop,
          stableRS: 6b59484c88,
          updatedReplicas: 6,
        },
    }
  - {
      apiVersion: apps/v1,
      kind: ReplicaSet,
      metadata:
        {
          annotations: { rollout.argoproj.io/desired-replicas: "30", rollout.argoproj.io/revision: "2" },
          creationTimestamp: "2026-12-25T14:04:42Z",
          generation: 3,
          labels: { app: shop, rollouts-pod-template-hash: 677b595b5 },
          name: shop-677b595b5,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: argoproj.io/v1alpha1,
                controller: true,
                kind: Rollout,
                name: shop,
                uid: f07f57eb-6e4e-4fc2-82d7-de29a3754412,
              },
            ],
          uid: 076f2b6c-8cd4-46ef-8694-69b604231ae8,
        },
      spec:
        {
          replicas: 6,
          selector: { matchLabels: { app: shop, rollouts-pod-template-hash: 677b595b5 } },
          template:
            {
              metadata: { labels: { app: shop, rollouts-pod-template-hash: 677b595b5 } },
              spec:
                {
                  containers:
                    [
                      {
                        image: registry.example/shop:1.9.0,
                        imagePullPolicy: IfNotPresent,
                        name: shop,
                        ports: [{ containerPort: 8080, protocol: TCP }],
                        resources: {},
                        terminationMessagePath: /dev/termination-log,
                        terminationMessagePolicy: File,
                      },
                    ],
                  dnsPolicy: ClusterFirst,
                  restartPolicy: Always,
                  schedulerName: default-scheduler,
                  securityContext: {},
                  terminationGracePeriodSeconds: 30,
                },
            },
        },
      status: { availableReplicas: 6, fullyLabeledReplicas: 6, observedGeneration: 3, readyReplicas: 6, replicas: 6 },
    }
  - {
      apiVersion: apps/v1,
      kind: ReplicaSet,
      metadata:
        {
          annotations: { rollout.argoproj.io/desired-replicas: "30", rollout.argoproj.io/revision: "1" },
          creationTimestamp: "2026-12-25T14:04:33Z",
          generation: 2,
          labels: { app: shop, rollouts-pod-template-hash: 6b59484c88 },
          name: shop-6b59484c88,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: argoproj.io/v1alpha1,
                controller: true,
                kind: Rollout,
                name: shop,
                uid: f07f57eb-6e4e-4fc2-82d7-de29a3754412,
              },
            ],
          uid: 31e198ad-7b68-46c9-a6fa-c292116e9cd8,
        },
      spec:
        {
          replicas: 30,
          selector: { matchLabels: { app: shop, rollouts-pod-template-hash: 6b59484c88 } },
          template:
            {
              metadata: { labels: { app: shop, rollouts-pod-template-hash: 6b59484c88 } },
              spec:
                {
                  containers:
                    [
                      {
                        image: registry.example/shop:1.8.2,
                        imagePullPolicy: IfNotPresent,
                        name: shop,
                        ports: [{ containerPort: 8080, protocol: TCP }],
                        resources: {},
                        terminationMessagePath: /dev/termination-log,
                        terminationMessagePolicy: File,
                      },
                    ],
                  dnsPolicy: ClusterFirst,
                  restartPolicy: Always,
                  schedulerName: default-scheduler,
                  securityContext: {},
                  terminationGracePeriodSeconds: 30,
                },
            },
        },
      status:
        { availableReplicas: 30, fullyLabeledReplicas: 30, observedGeneration: 2, readyReplicas: 30, replicas: 30 },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:05:03Z",
          labels: { app: shop, rollouts-pod-template-hash: 677b595b5 },
          name: shop-677b595b5-46g25,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-677b595b5,
                uid: 076f2b6c-8cd4-46ef-8694-69b604231ae8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:05:03Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:05:03Z",
          labels: { app: shop, rollouts-pod-template-hash: 677b595b5 },
          name: shop-677b595b5-9b8q7,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-677b595b5,
                uid: 076f2b6c-8cd4-46ef-8694-69b604231ae8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:05:03Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:04:42Z",
          labels: { app: shop, rollouts-pod-template-hash: 677b595b5 },
          name: shop-677b595b5-9cc8k,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-677b595b5,
                uid: 076f2b6c-8cd4-46ef-8694-69b604231ae8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:04:42Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:05:03Z",
          labels: { app: shop, rollouts-pod-template-hash: 677b595b5 },
          name: shop-677b595b5-pkh45,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-677b595b5,
                uid: 076f2b6c-8cd4-46ef-8694-69b604231ae8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:05:03Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:05:03Z",
          labels: { app: shop, rollouts-pod-template-hash: 677b595b5 },
          name: shop-677b595b5-qgj9x,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-677b595b5,
                uid: 076f2b6c-8cd4-46ef-8694-69b604231ae8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:05:03Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:04:42Z",
          labels: { app: shop, rollouts-pod-template-hash: 677b595b5 },
          name: shop-677b595b5-xslcm,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-677b595b5,
                uid: 076f2b6c-8cd4-46ef-8694-69b604231ae8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:04:42Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:04:34Z",
          labels: { app: shop, rollouts-pod-template-hash: 6b59484c88 },
          name: shop-6b59484c88-29twh,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-6b59484c88,
                uid: 31e198ad-7b68-46c9-a6fa-c292116e9cd8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:04:34Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:04:34Z",
          labels: { app: shop, rollouts-pod-template-hash: 6b59484c88 },
          name: shop-6b59484c88-2brl9,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-6b59484c88,
                uid: 31e198ad-7b68-46c9-a6fa-c292116e9cd8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:04:34Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:04:34Z",
          labels: { app: shop, rollouts-pod-template-hash: 6b59484c88 },
          name: shop-6b59484c88-2d5mr,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-6b59484c88,
                uid: 31e198ad-7b68-46c9-a6fa-c292116e9cd8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:04:34Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:04:34Z",
          labels: { app: shop, rollouts-pod-template-hash: 6b59484c88 },
          name: shop-6b59484c88-5bx59,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-6b59484c88,
                uid: 31e198ad-7b68-46c9-a6fa-c292116e9cd8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:04:34Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:04:34Z",
          labels: { app: shop, rollouts-pod-template-hash: 6b59484c88 },
          name: shop-6b59484c88-5tjfs,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-6b59484c88,
                uid: 31e198ad-7b68-46c9-a6fa-c292116e9cd8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:04:34Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:04:34Z",
          labels: { app: shop, rollouts-pod-template-hash: 6b59484c88 },
          name: shop-6b59484c88-6zs9p,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-6b59484c88,
                uid: 31e198ad-7b68-46c9-a6fa-c292116e9cd8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:04:34Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:04:34Z",
          labels: { app: shop, rollouts-pod-template-hash: 6b59484c88 },
          name: shop-6b59484c88-8mm6s,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-6b59484c88,
                uid: 31e198ad-7b68-46c9-a6fa-c292116e9cd8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:04:34Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:04:34Z",
          labels: { app: shop, rollouts-pod-template-hash: 6b59484c88 },
          name: shop-6b59484c88-cz5rk,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-6b59484c88,
                uid: 31e198ad-7b68-46c9-a6fa-c292116e9cd8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:04:34Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:04:34Z",
          labels: { app: shop, rollouts-pod-template-hash: 6b59484c88 },
          name: shop-6b59484c88-d5x7h,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-6b59484c88,
                uid: 31e198ad-7b68-46c9-a6fa-c292116e9cd8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:04:34Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:04:34Z",
          labels: { app: shop, rollouts-pod-template-hash: 6b59484c88 },
          name: shop-6b59484c88-dfxbv,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-6b59484c88,
                uid: 31e198ad-7b68-46c9-a6fa-c292116e9cd8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:04:34Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:04:33Z",
          labels: { app: shop, rollouts-pod-template-hash: 6b59484c88 },
          name: shop-6b59484c88-drdd8,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-6b59484c88,
                uid: 31e198ad-7b68-46c9-a6fa-c292116e9cd8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:04:34Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:04:34Z",
          labels: { app: shop, rollouts-pod-template-hash: 6b59484c88 },
          name: shop-6b59484c88-fflnr,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-6b59484c88,
                uid: 31e198ad-7b68-46c9-a6fa-c292116e9cd8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:04:34Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:04:34Z",
          labels: { app: shop, rollouts-pod-template-hash: 6b59484c88 },
          name: shop-6b59484c88-fq2bh,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-6b59484c88,
                uid: 31e198ad-7b68-46c9-a6fa-c292116e9cd8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:04:34Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:04:34Z",
          labels: { app: shop, rollouts-pod-template-hash: 6b59484c88 },
          name: shop-6b59484c88-gfpzw,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-6b59484c88,
                uid: 31e198ad-7b68-46c9-a6fa-c292116e9cd8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:04:34Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:04:34Z",
          labels: { app: shop, rollouts-pod-template-hash: 6b59484c88 },
          name: shop-6b59484c88-gg5ks,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-6b59484c88,
                uid: 31e198ad-7b68-46c9-a6fa-c292116e9cd8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:04:34Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:04:34Z",
          labels: { app: shop, rollouts-pod-template-hash: 6b59484c88 },
          name: shop-6b59484c88-jf7dx,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-6b59484c88,
                uid: 31e198ad-7b68-46c9-a6fa-c292116e9cd8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:04:34Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:04:34Z",
          labels: { app: shop, rollouts-pod-template-hash: 6b59484c88 },
          name: shop-6b59484c88-kwm29,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-6b59484c88,
                uid: 31e198ad-7b68-46c9-a6fa-c292116e9cd8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:04:34Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:04:34Z",
          labels: { app: shop, rollouts-pod-template-hash: 6b59484c88 },
          name: shop-6b59484c88-lfmzg,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-6b59484c88,
                uid: 31e198ad-7b68-46c9-a6fa-c292116e9cd8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:04:35Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:04:34Z",
          labels: { app: shop, rollouts-pod-template-hash: 6b59484c88 },
          name: shop-6b59484c88-lt875,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-6b59484c88,
                uid: 31e198ad-7b68-46c9-a6fa-c292116e9cd8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:04:34Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:04:34Z",
          labels: { app: shop, rollouts-pod-template-hash: 6b59484c88 },
          name: shop-6b59484c88-p5knk,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-6b59484c88,
                uid: 31e198ad-7b68-46c9-a6fa-c292116e9cd8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:04:34Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:04:34Z",
          labels: { app: shop, rollouts-pod-template-hash: 6b59484c88 },
          name: shop-6b59484c88-qkggq,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-6b59484c88,
                uid: 31e198ad-7b68-46c9-a6fa-c292116e9cd8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:04:34Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:04:34Z",
          labels: { app: shop, rollouts-pod-template-hash: 6b59484c88 },
          name: shop-6b59484c88-rt9gs,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-6b59484c88,
                uid: 31e198ad-7b68-46c9-a6fa-c292116e9cd8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:04:34Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:04:34Z",
          labels: { app: shop, rollouts-pod-template-hash: 6b59484c88 },
          name: shop-6b59484c88-sdkfc,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-6b59484c88,
                uid: 31e198ad-7b68-46c9-a6fa-c292116e9cd8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:04:34Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:04:33Z",
          labels: { app: shop, rollouts-pod-template-hash: 6b59484c88 },
          name: shop-6b59484c88-thvqs,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-6b59484c88,
                uid: 31e198ad-7b68-46c9-a6fa-c292116e9cd8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:04:34Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:04:34Z",
          labels: { app: shop, rollouts-pod-template-hash: 6b59484c88 },
          name: shop-6b59484c88-tnv8f,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-6b59484c88,
                uid: 31e198ad-7b68-46c9-a6fa-c292116e9cd8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:04:34Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:04:34Z",
          labels: { app: shop, rollouts-pod-template-hash: 6b59484c88 },
          name: shop-6b59484c88-v88v9,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-6b59484c88,
                uid: 31e198ad-7b68-46c9-a6fa-c292116e9cd8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:04:34Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:04:34Z",
          labels: { app: shop, rollouts-pod-template-hash: 6b59484c88 },
          name: shop-6b59484c88-x68mx,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-6b59484c88,
                uid: 31e198ad-7b68-46c9-a6fa-c292116e9cd8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:04:35Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:04:34Z",
          labels: { app: shop, rollouts-pod-template-hash: 6b59484c88 },
          name: shop-6b59484c88-xn6gf,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-6b59484c88,
                uid: 31e198ad-7b68-46c9-a6fa-c292116e9cd8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:04:34Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:04:34Z",
          labels: { app: shop, rollouts-pod-template-hash: 6b59484c88 },
          name: shop-6b59484c88-xzgkl,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-6b59484c88,
                uid: 31e198ad-7b68-46c9-a6fa-c292116e9cd8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:04:34Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Pod,
      metadata:
        {
          creationTimestamp: "2026-12-25T14:04:34Z",
          labels: { app: shop, rollouts-pod-template-hash: 6b59484c88 },
          name: shop-6b59484c88-z98t4,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: apps/v1,
                controller: true,
                kind: ReplicaSet,
                name: shop-6b59484c88,
                uid: 31e198ad-7b68-46c9-a6fa-c292116e9cd8,
              },
            ],
        },
      spec: { containers: [{ name: shop, ports: [{ containerPort: 8080, protocol: TCP }] }] },
      status:
        {
          phase: Running,
          conditions: [{ type: Ready, status: "True" }],
          containerStatuses: [{ name: shop, ready: true, state: { running: { startedAt: "2026-12-25T14:04:34Z" } } }],
        },
    }
  - {
      apiVersion: v1,
      kind: Service,
      metadata:
        {
          annotations: { argo-rollouts.argoproj.io/managed-by-rollouts: shop },
          creationTimestamp: "2026-12-25T14:04:33Z",
          name: shop,
          namespace: prod,
          uid: 5ee0af18-4e9f-4205-a7e7-08c06947905e,
        },
      spec:
        {
          clusterIP: 198.19.185.102,
          clusterIPs: [198.19.185.102],
          internalTrafficPolicy: Cluster,
          ipFamilies: [IPv4],
          ipFamilyPolicy: SingleStack,
          ports: [{ port: 80, protocol: TCP, targetPort: 8080 }],
          selector: { app: shop, rollouts-pod-template-hash: 6b59484c88 },
          sessionAffinity: None,
          type: ClusterIP,
        },
      status: { loadBalancer: {} },
    }
  - {
      apiVersion: v1,
      kind: Service,
      metadata:
        {
          annotations: { argo-rollouts.argoproj.io/managed-by-rollouts: shop },
          creationTimestamp: "2026-12-25T14:04:33Z",
          name: shop-canary,
          namespace: prod,
          uid: 4a27de1c-dab1-4dc8-8f79-884d05bbabaa,
        },
      spec:
        {
          clusterIP: 198.19.117.184,
          clusterIPs: [198.19.117.184],
          internalTrafficPolicy: Cluster,
          ipFamilies: [IPv4],
          ipFamilyPolicy: SingleStack,
          ports: [{ port: 80, protocol: TCP, targetPort: 8080 }],
          selector: { app: shop, rollouts-pod-template-hash: 677b595b5 },
          sessionAffinity: None,
          type: ClusterIP,
        },
      status: { loadBalancer: {} },
    }
  - {
      apiVersion: networking.k8s.io/v1,
      kind: Ingress,
      metadata:
        {
          annotations: {},
          creationTimestamp: "2026-12-25T14:04:33Z",
          generation: 1,
          name: shop,
          namespace: prod,
          uid: 33fb7ca6-c17e-433e-ac6c-4f3a6aa2c99e,
        },
      spec:
        {
          ingressClassName: nginx,
          rules:
            [
              {
                host: shop.example,
                http:
                  {
                    paths: [{ backend: { service: { name: shop, port: { number: 80 } } }, path: /, pathType: Prefix }],
                  },
              },
            ],
        },
      status: { loadBalancer: {} },
    }
  - {
      apiVersion: networking.k8s.io/v1,
      kind: Ingress,
      metadata:
        {
          annotations: { nginx.ingress.kubernetes.io/canary: "true", nginx.ingress.kubernetes.io/canary-weight: "20" },
          creationTimestamp: "2026-12-25T14:04:35Z",
          generation: 1,
          name: shop-shop-canary,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: argoproj.io/v1alpha1,
                controller: true,
                kind: Rollout,
                name: shop,
                uid: f07f57eb-6e4e-4fc2-82d7-de29a3754412,
              },
            ],
          uid: d9f9ada5-7b13-49f9-af79-901d2c29b099,
        },
      spec:
        {
          ingressClassName: nginx,
          rules:
            [
              {
                host: shop.example,
                http:
                  {
                    paths:
                      [
                        {
                          backend: { service: { name: shop-canary, port: { number: 80 } } },
                          path: /,
                          pathType: Prefix,
                        },
                      ],
                  },
              },
            ],
        },
      status: { loadBalancer: {} },
    }
  - {
      apiVersion: argoproj.io/v1alpha1,
      kind: AnalysisRun,
      metadata:
        {
          annotations: { rollout.argoproj.io/revision: "2" },
          creationTimestamp: "2026-12-25T14:04:42Z",
          generation: 24,
          labels: { app: shop, rollout-type: Background, rollouts-pod-template-hash: 677b595b5 },
          name: shop-677b595b5-2,
          namespace: prod,
          ownerReferences:
            [
              {
                apiVersion: argoproj.io/v1alpha1,
                controller: true,
                kind: Rollout,
                name: shop,
                uid: f07f57eb-6e4e-4fc2-82d7-de29a3754412,
              },
            ],
          uid: aec05882-1840-463a-bea5-0e64d420c872,
        },
      spec:
        {
          metrics:
            [
              {
                interval: 10s,
                name: success-rate,
                provider:
                  {
                    web:
                      {
                        authentication: { basicAuth: {}, oauth2: {}, sigv4: {} },
                        jsonPath: "{$.ok}",
                        url: http://metrics.example/shop,
                      },
                  },
                successCondition: result >= 0.95,
              },
              {
                failureLimit: 5,
                interval: 10s,
                name: latency-p95,
                provider:
                  {
                    web:
                      {
                        authentication: { basicAuth: {}, oauth2: {}, sigv4: {} },
                        jsonPath: "{$.p95}",
                        url: http://metrics.example/shop,
                      },
                  },
                successCondition: result < 350,
              },
            ],
        },
      status:
        {
          dryRunSummary: {},
          metricResults:
            [
              {
                consecutiveSuccess: 23,
                count: 23,
                measurements:
                  [
                    {
                      finishedAt: "2026-12-25T14:06:52Z",
                      phase: Successful,
                      startedAt: "2026-12-25T14:06:52Z",
                      value: "208",
                    },
                    {
                      finishedAt: "2026-12-25T14:07:02Z",
                      phase: Successful,
                      startedAt: "2026-12-25T14:07:02Z",
                      value: "243",
                    },
                    {
                      finishedAt: "2026-12-25T14:07:12Z",
                      phase: Successful,
                      startedAt: "2026-12-25T14:07:12Z",
                      value: "194",
                    },
                    {
                      finishedAt: "2026-12-25T14:07:22Z",
                      phase: Successful,
                      startedAt: "2026-12-25T14:07:22Z",
                      value: "247",
                    },
                    {
                      finishedAt: "2026-12-25T14:07:32Z",
                      phase: Successful,
                      startedAt: "2026-12-25T14:07:32Z",
                      value: "227",
                    },
                    {
                      finishedAt: "2026-12-25T14:07:42Z",
                      phase: Successful,
                      startedAt: "2026-12-25T14:07:42Z",
                      value: "303",
                    },
                    {
                      finishedAt: "2026-12-25T14:07:52Z",
                      phase: Successful,
                      startedAt: "2026-12-25T14:07:52Z",
                      value: "301",
                    },
                    {
                      finishedAt: "2026-12-25T14:08:02Z",
                      phase: Successful,
                      startedAt: "2026-12-25T14:08:02Z",
                      value: "228",
                    },
                    {
                      finishedAt: "2026-12-25T14:08:12Z",
                      phase: Successful,
                      startedAt: "2026-12-25T14:08:12Z",
                      value: "240",
                    },
                    {
                      finishedAt: "2026-12-25T14:08:22Z",
                      phase: Successful,
                      startedAt: "2026-12-25T14:08:22Z",
                      value: "236",
                    },
                  ],
                name: latency-p95,
                phase: Running,
                successful: 23,
              },
              {
                consecutiveSuccess: 23,
                count: 23,
                measurements:
                  [
                    {
                      finishedAt: "2026-12-25T14:06:52Z",
                      phase: Successful,
                      startedAt: "2026-12-25T14:06:52Z",
                      value: "0.987",
                    },
                    {
                      finishedAt: "2026-12-25T14:07:02Z",
                      phase: Successful,
                      startedAt: "2026-12-25T14:07:02Z",
                      value: "0.961",
                    },
                    {
                      finishedAt: "2026-12-25T14:07:12Z",
                      phase: Successful,
                      startedAt: "2026-12-25T14:07:12Z",
                      value: "0.972",
                    },
                    {
                      finishedAt: "2026-12-25T14:07:22Z",
                      phase: Successful,
                      startedAt: "2026-12-25T14:07:22Z",
                      value: "0.969",
                    },
                    {
                      finishedAt: "2026-12-25T14:07:32Z",
                      phase: Successful,
                      startedAt: "2026-12-25T14:07:32Z",
                      value: "0.972",
                    },
                    {
                      finishedAt: "2026-12-25T14:07:42Z",
                      phase: Successful,
                      startedAt: "2026-12-25T14:07:42Z",
                      value: "0.995",
                    },
                    {
                      finishedAt: "2026-12-25T14:07:52Z",
                      phase: Successful,
                      startedAt: "2026-12-25T14:07:52Z",
                      value: "0.984",
                    },
                    {
                      finishedAt: "2026-12-25T14:08:02Z",
                      phase: Successful,
                      startedAt: "2026-12-25T14:08:02Z",
                      value: "0.965",
                    },
                    {
                      finishedAt: "2026-12-25T14:08:12Z",
                      phase: Successful,
                      startedAt: "2026-12-25T14:08:12Z",
                      value: "0.994",
                    },
                    {
                      finishedAt: "2026-12-25T14:08:22Z",
                      phase: Successful,
                      startedAt: "2026-12-25T14:08:22Z",
                      value: "0.982",
                    },
                  ],
                name: success-rate,
                phase: Running,
                successful: 23,
              },
            ],
          phase: Running,
          runSummary: { count: 2 },
          startedAt: "2026-12-25T14:04:42Z",
        },
    }
  - {
      apiVersion: argoproj.io/v1alpha1,
      kind: AnalysisTemplate,
      metadata:
        {
          annotations: {},
          creationTimestamp: "2026-12-25T14:04:33Z",
          generation: 1,
          name: health,
          namespace: prod,
          uid: 2b859e59-ff0c-44f5-9384-8abd13e5cdba,
        },
      spec:
        {
          metrics:
            [
              {
                interval: 10s,
                name: success-rate,
                provider: { web: { jsonPath: "{$.ok}", url: http://metrics.example/shop } },
                successCondition: result >= 0.95,
              },
              {
                failureLimit: 5,
                interval: 10s,
                name: latency-p95,
                provider: { web: { jsonPath: "{$.p95}", url: http://metrics.example/shop } },
                successCondition: result < 350,
              },
            ],
        },
    }
  - {
      apiVersion: v1,
      count: 1,
      involvedObject:
        {
          apiVersion: argoproj.io/v1alpha1,
          kind: Rollout,
          name: shop,
          namespace: prod,
          uid: f07f57eb-6e4e-4fc2-82d7-de29a3754412,
        },
      kind: Event,
      lastTimestamp: "2026-12-25T14:04:43Z",
      message: Updating Ingress `shop-shop-canary` to desiredWeight '5',
      metadata: { creationTimestamp: "2026-12-25T14:04:43Z", name: shop.18f4842db8600b8f, namespace: prod },
      reason: PatchingCanaryIngress,
      type: Normal,
    }
  - {
      apiVersion: v1,
      count: 1,
      involvedObject:
        {
          apiVersion: argoproj.io/v1alpha1,
          kind: Rollout,
          name: shop,
          namespace: prod,
          uid: f07f57eb-6e4e-4fc2-82d7-de29a3754412,
        },
      kind: Event,
      lastTimestamp: "2026-12-25T14:04:43Z",
      message: Traffic weight updated from 0 to 5,
      metadata: { creationTimestamp: "2026-12-25T14:04:43Z", name: shop.18f4842dbded59ac, namespace: prod },
      reason: TrafficWeightUpdated,
      type: Normal,
    }
  - {
      apiVersion: v1,
      count: 1,
      involvedObject:
        {
          apiVersion: argoproj.io/v1alpha1,
          kind: Rollout,
          name: shop,
          namespace: prod,
          uid: f07f57eb-6e4e-4fc2-82d7-de29a3754412,
        },
      kind: Event,
      lastTimestamp: "2026-12-25T14:04:43Z",
      message: "Rollout step 1/6 completed (setWeight: 5)",
      metadata: { creationTimestamp: "2026-12-25T14:04:43Z", name: shop.18f4842dbdf62763, namespace: prod },
      reason: RolloutStepCompleted,
      type: Normal,
    }
  - {
      apiVersion: v1,
      count: 1,
      involvedObject:
        {
          apiVersion: argoproj.io/v1alpha1,
          kind: Rollout,
          name: shop,
          namespace: prod,
          uid: f07f57eb-6e4e-4fc2-82d7-de29a3754412,
        },
      kind: Event,
      lastTimestamp: "2026-12-25T14:04:43Z",
      message: Rollout is paused (CanaryPauseStep),
      metadata: { creationTimestamp: "2026-12-25T14:04:43Z", name: shop.18f4842dcac39882, namespace: prod },
      reason: RolloutPaused,
      type: Normal,
    }
  - {
      apiVersion: v1,
      count: 1,
      involvedObject:
        {
          apiVersion: argoproj.io/v1alpha1,
          kind: Rollout,
          name: shop,
          namespace: prod,
          uid: f07f57eb-6e4e-4fc2-82d7-de29a3754412,
        },
      kind: Event,
      lastTimestamp: "2026-12-25T14:05:03Z",
      message: "Rollout step 2/6 completed (pause: 20s)",
      metadata: { creationTimestamp: "2026-12-25T14:05:03Z", name: shop.18f4843258daa574, namespace: prod },
      reason: RolloutStepCompleted,
      type: Normal,
    }
  - {
      apiVersion: v1,
      count: 1,
      involvedObject:
        {
          apiVersion: argoproj.io/v1alpha1,
          kind: Rollout,
          name: shop,
          namespace: prod,
          uid: f07f57eb-6e4e-4fc2-82d7-de29a3754412,
        },
      kind: Event,
      lastTimestamp: "2026-12-25T14:05:03Z",
      message: Rollout is resumed,
      metadata: { creationTimestamp: "2026-12-25T14:05:03Z", name: shop.18f484325b0f65a1, namespace: prod },
      reason: RolloutResumed,
      type: Normal,
    }
  - {
      apiVersion: v1,
      count: 1,
      involvedObject:
        {
          apiVersion: argoproj.io/v1alpha1,
          kind: Rollout,
          name: shop,
          namespace: prod,
          uid: f07f57eb-6e4e-4fc2-82d7-de29a3754412,
        },
      kind: Event,
      lastTimestamp: "2026-12-25T14:05:03Z",
      message: Scaled up ReplicaSet shop-677b595b5 (revision 2) from 2 to 6,
      metadata: { creationTimestamp: "2026-12-25T14:05:03Z", name: shop.18f484325fb5af82, namespace: prod },
      reason: ScalingReplicaSet,
      type: Normal,
    }
  - {
      apiVersion: v1,
      count: 1,
      involvedObject:
        {
          apiVersion: argoproj.io/v1alpha1,
          kind: Rollout,
          name: shop,
          namespace: prod,
          uid: f07f57eb-6e4e-4fc2-82d7-de29a3754412,
        },
      kind: Event,
      lastTimestamp: "2026-12-25T14:05:03Z",
      message: Updating Ingress `shop-shop-canary` to desiredWeight '20',
      metadata: { creationTimestamp: "2026-12-25T14:05:03Z", name: shop.18f4843276fd8848, namespace: prod },
      reason: PatchingCanaryIngress,
      type: Normal,
    }
