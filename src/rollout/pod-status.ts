import { sum } from '../model/collections.js';
import type { ContainerStatus, Pod } from '../model/kinds/pod.js';
import { conditionOf } from '../model/object.js';

/** A pod as `kubectl get pods` shows it. */
export interface PodStatus {
  status: string;
  readyContainers: number;
  containers: number;
  restarts: number;
}

export function isTerminating(pod: Pod): boolean {
  return pod.metadata.deletionTimestamp !== undefined;
}

/** Whether a Service would send it requests. */
export function isReady(pod: Pod): boolean {
  return !isTerminating(pod) && conditionOf(pod.status?.conditions, 'Ready')?.status === 'True';
}

function endingOf({ state }: ContainerStatus): string | undefined {
  if (!state?.terminated) return undefined;
  const { reason, signal, exitCode } = state.terminated;
  return reason || (signal ? `Signal:${signal}` : `ExitCode:${exitCode ?? 0}`);
}

function initProgress(pod: Pod, sidecars: Set<string | undefined>): string | undefined {
  const statuses = pod.status?.initContainerStatuses ?? [];
  const done = ({ name, state, started }: ContainerStatus): boolean =>
    state?.terminated?.exitCode === 0 || (sidecars.has(name) && started === true);
  const index = statuses.findIndex((status) => !done(status));
  const blocking = statuses[index];
  if (!blocking) return undefined;
  const waiting = blocking.state?.waiting?.reason;
  const total = pod.spec?.initContainers?.length ?? statuses.length;
  return `Init:${endingOf(blocking) ?? (waiting && waiting !== 'PodInitializing' ? waiting : `${index}/${total}`)}`;
}

export function podStatusOf(pod: Pod): PodStatus {
  const { spec = {}, status = {} } = pod;
  const sidecars = new Set(spec.initContainers?.filter((it) => it.restartPolicy === 'Always').map(({ name }) => name));
  const { containerStatuses = [], initContainerStatuses = [] } = status;
  const lasting = [...containerStatuses, ...initContainerStatuses.filter(({ name }) => sidecars.has(name))];
  const readyContainers = lasting.filter(({ ready, state }) => ready && state?.running).length;
  const init = initProgress(pod, sidecars);
  const initializing = init !== undefined && conditionOf(status.conditions, 'Initialized')?.status !== 'True';

  const trouble = containerStatuses.map((it) => it.state?.waiting?.reason || endingOf(it)).find(Boolean);
  let word = (initializing ? init : (trouble ?? init)) ?? (status.reason || status.phase || '');
  if (word === 'Completed' && readyContainers > 0) word = isReady(pod) ? 'Running' : 'NotReady';
  if (isTerminating(pod)) word = status.reason === 'NodeLost' ? 'Unknown' : 'Terminating';
  return {
    status: word,
    readyContainers,
    containers: (spec.containers?.length ?? 0) + sidecars.size,
    restarts: sum(initializing ? initContainerStatuses : lasting, ({ restartCount }) => restartCount),
  };
}
