import { cached } from '../../model/collections.js';
import { texts } from '../../model/shape.js';
import type { Exemptions } from './places.js';

/** The controller's flags that say which Rollouts it handles, and which routers. */
const CONTROLLER_FLAG =
  /^(-n|--(namespaced?|instance-id|controllers|leader-elect|aws-verify-target-group|[a-z-]+-(api-version|api-group|crd-version|ingress-classes)))(=|$)/;
const SWITCH = /^--(namespaced|leader-elect|aws-verify-target-group)$|=/;
const METRIC_SETTING = /"(?:count|interval|initialDelay|\w+Limit|(?:success|failure)Condition)":"((?:[^"\\]|\\.)*)"/g;
const ARGUMENT = /\{\{\s*args\.([\w.-]+)\s*\}\}/g;
const SMALL_QUANTITY = /^(-?\d{1,4}(\.\d{1,6})?|(\d{1,4}(ms|s|m|h))+)$/;

function controllerWords(container: Record<string, unknown>): Set<string> {
  const words = [...(texts.fit(container.command) ?? []), ...(texts.fit(container.args) ?? [])];
  const kept = words.filter((word, index) => {
    const before = words[index - 1] ?? '';
    return CONTROLLER_FLAG.test(word) || (CONTROLLER_FLAG.test(before) && !SWITCH.test(before));
  });
  return new Set([...kept, ...kept.flatMap((word) => word.match(/\$\(\w+\)/g) ?? [])]);
}

/** `controllerImages` tells the controller's containers from those of applications. */
export function exemptionsFor(objects: unknown[], controllerImages: string[]): Exemptions {
  const settings = [...JSON.stringify(objects).matchAll(METRIC_SETTING)].map(([, setting]) => setting).join(' ');
  const settingNames = new Set([...settings.matchAll(ARGUMENT)].map(([, name]) => name));
  const wordsByContainer = new WeakMap<object, Set<string>>();
  return {
    inContainer: (container) =>
      cached(wordsByContainer, container, () =>
        controllerImages.includes(String(container.image)) ? controllerWords(container) : new Set<string>(),
      ),
    isSetting: ({ name, value }) => settingNames.has(String(name)) && SMALL_QUANTITY.test(String(value)),
  };
}
