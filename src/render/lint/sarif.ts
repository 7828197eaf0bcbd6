import { isAbsolute, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Check } from '../../doctor/check.js';
import type { LintResult } from './report.js';

const LEVELS = { error: 'error', warning: 'warning', info: 'note' };

function uriOf(file: string): string {
  return isAbsolute(file) ? pathToFileURL(file).href : file.split(sep).map(encodeURIComponent).join('/');
}

/** SARIF 2.1.0, as code scanning services read it. */
export function lintSarif({ findings, unreadable }: LintResult, checks: Pick<Check, 'id' | 'doc'>[]): object {
  const rules = checks
    .filter(({ id }) => findings.some((finding) => finding.id === id))
    .map(({ id, doc }) => ({
      id,
      shortDescription: { text: doc.title },
      fullDescription: { text: doc.fault },
      help: { text: doc.remedy },
    }));
  const results = findings.map(({ id, severity, file, line, summary, evidence = [], fix }) => ({
    ruleId: id,
    level: LEVELS[severity],
    message: { text: [`${summary}.`, ...evidence, ...(fix ? [`Fix: ${fix.summary}`] : [])].join('\n') },
    locations: [{ physicalLocation: { artifactLocation: { uri: uriOf(file) }, region: { startLine: line } } }],
  }));
  const invocation = {
    executionSuccessful: unreadable.length === 0,
    toolExecutionNotifications: unreadable.map((text) => ({ level: 'error', message: { text } })),
  };
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { name: 'kubectl-rollouts', rules } }, invocations: [invocation], results }],
  };
}
