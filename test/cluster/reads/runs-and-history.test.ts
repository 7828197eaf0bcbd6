import { expect, test } from 'vitest';
import { described } from '../../schemas/validate.js';
import { sandbox } from '../support/cluster.js';

async function seeded(name) {
  const box = await sandbox();
  await box.seed(name);
  return box;
}

test('an Experiment is listed, and shown with its pods and analysis', async () => {
  const box = await seeded('stuck/experiment-running');
  expect((await box.run(['list', 'experiments'])).stdout).toMatch(
    /^NAME +STATUS +DURATION +REMAINING +AGE\nshop-848b6f4864-2-0 +Running +20m +\S+ +\w+\n$/,
  );
  const { stdout } = await box.run(['get', 'exp', 'shop-848b6f4864-2-0']);
  expect(stdout).toContain('registry.example/shop:v2 (Σ:candidate)');
  expect(stdout.match(/ (Experiment|ReplicaSet|Pod|AnalysisRun) /g).join('')).toBe(
    ' Experiment  ReplicaSet  Pod  ReplicaSet  Pod  AnalysisRun ',
  );
});

test("an AnalysisRun's measurements stand beside its conditions", async () => {
  const box = await seeded('stuck/analysis-fails-on-real-values');
  const { stdout, code } = await box.run(['get', 'analysisrun', 'shop-848b6f4864-2-1']);
  expect(stdout).toMatch(/Succeeds if: +result\[0\] >= 0\.95\n.*2 failed \(1 allowed\)\n.*✖ Failed +\[0\.82\]/s);
  expect(code).toBe(0);
  expect(await box.run(['get', 'ar', 'none'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('"none" not found'),
  });
});

test('history has each revision with its role and its analysis', async () => {
  const box = await seeded('stuck/analysis-failed-for-earlier-revision');
  const { revisions } = described('history', (await box.run(['history', 'shop', '-o', 'json'])).stdout);
  expect(revisions).toMatchObject([
    { revision: 3, current: true, roles: ['stable'], analysis: 'Successful', failure: null },
    { revision: 2, current: false, roles: [], analysis: 'Failed', failure: expect.stringContaining('AnalysisRun/') },
    { revision: 1, images: ['registry.example/shop:v1'], analysis: null },
  ]);
});

test('history says so when the analysis may not be read', async () => {
  const box = await seeded('stuck/analysis-failed-for-earlier-revision');
  const user = await box.as([
    { apiGroups: ['argoproj.io', 'apps'], resources: ['rollouts', 'replicasets'], verbs: ['get', 'list'] },
  ]);
  const { stdout, code } = await user.run(['history', 'shop']);
  expect(stdout).toMatch(/^3 +stable .*Not shown: analysisruns/ms);
  expect(code).toBe(0);
});
