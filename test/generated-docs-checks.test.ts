import { expect, test } from 'vitest';
import { AREAS } from '../src/doctor/registry.js';
import { sectionsOf } from '../src/render/doctor/checks.js';

const INTRODUCTION = `# Checks

Generated from the checks' own descriptions by \`npm run docs\`. \`kubectl rollouts explain ID\` prints the same entries.
An id never changes; \`--ignore ID\` drops its check from \`doctor\` or \`lint\`.`;

function entryOf(check) {
  const sections = sectionsOf(check).map(([heading, prose]) => `- **${heading}:** ${prose}`);
  return `### ${check.id}\n\n${check.doc.title}.${check.judgesManifests ? ' Also run by `lint`.' : ''}\n\n${sections.join('\n')}`;
}

test('docs/checks.md is current', async () => {
  const areas = AREAS.flatMap(({ title, checks }) => [`## ${title}`, ...checks.map(entryOf)]);
  await expect(`${[INTRODUCTION, ...areas].join('\n\n')}\n`).toMatchFileSnapshot('../docs/checks.md');
});
