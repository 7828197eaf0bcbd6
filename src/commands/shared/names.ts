/** The words by which the Go plugin and kubectl know each kind. */
export const KIND_WORDS = {
  Rollout: ['rollout', 'ro', 'rollouts'],
  Experiment: ['experiment', 'exp', 'experiments'],
  AnalysisRun: ['analysisrun', 'ar', 'analysisruns'],
};

export type KindName = keyof typeof KIND_WORDS;

export function kindNamed(word: string): KindName | undefined {
  const bare = word.toLowerCase().replace(/\.argoproj\.io$/, '');
  return (Object.keys(KIND_WORDS) as KindName[]).find((kind) => KIND_WORDS[kind].includes(bare));
}

/** Takes `NAME`, or `TYPE/NAME` as `-o name` prints it. */
export function objectName(kind: KindName, word: string): string {
  const [, type, name = word] = /^([^/]+)\/(.*)$/.exec(word) ?? [];
  if (type !== undefined && kindNamed(type) !== kind) {
    throw new Error(`"${word}" names no ${kind}; use NAME or ${KIND_WORDS[kind][0]}/NAME`);
  }
  if (!name) throw new Error(`the name of the ${kind} is empty`);
  return name;
}

export function rolloutName(word: string): string {
  return objectName('Rollout', word);
}
