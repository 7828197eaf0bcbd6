import { mkdirSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { dump } from 'js-yaml';
import { beforeAll, describe, expect, test } from 'vitest';
import { parseText } from '../../src/source/files/parse.js';
import { cli, scratchFile, scratchFolder } from '../support/cli.js';
import { recording } from '../support/recordings.js';

const { objects, info, rollout } = recording('founding/ping-pong-stable-selects-canary');
const list = { apiVersion: 'v1', kind: 'List', items: objects };
const yaml = dump(list);
const doctor = (path, options = {}) => cli(['doctor', '-f', path, '--at', info.at], options);
const doctorOn = (content) => doctor(scratchFile('dump.yaml', content));

describe('the same answer from', () => {
  let clean = { stdout: '' };
  beforeAll(async () => {
    clean = await doctor('-', { input: yaml });
    expect(clean.stdout).toContain('shop is misrouted');
  });

  const crlf = yaml.replaceAll('\n', '\r\n');
  const typedLists = [...new Set(objects.map(({ kind }) => kind))].map((kind) => {
    const ofKind = objects.filter((object) => object.kind === kind);
    return {
      apiVersion: ofKind[0].apiVersion,
      kind: `${kind}List`,
      items: ofKind.map(({ apiVersion, kind, ...item }) => item),
    };
  });
  const merged = yaml.replaceAll(`namespace: ${info.namespace}`, '<<: *here');

  test.each(
    Object.entries({
      CRLF: crlf,
      'a byte order mark': `\ufeff${yaml}`,
      'UTF-16, little-endian': Buffer.from(`\ufeff${crlf}`, 'utf16le'),
      'UTF-16, big-endian JSON': Buffer.from(`\ufeff${JSON.stringify(list)}`, 'utf16le').swap16(),
      'empty documents and comments': `# saved\n---\n---\n${objects.map((it) => dump(it)).join('--- # next\n')}---\n# end\n`,
      'a %YAML directive': `%YAML 1.2\n---\n${yaml}...\n`,
      'anchors and merge keys': `here: &here {namespace: ${info.namespace}}\n${merged}`,
      'unquoted timestamps': yaml.replace(/'(\d{4}-[\dT:-]+Z)'/g, '$1'),
      'typed lists': typedLists.map((it) => dump(it)).join('---\n'),
      'JSON objects in a row': objects.map((it) => JSON.stringify(it, null, 2)).join('\n'),
      'numbers in quotes': JSON.stringify(list, (key, value) =>
        /replicas$|weight|Index/i.test(key) && typeof value === 'number' ? `${value}` : value,
      ),
      'a JSON array': JSON.stringify(objects),
      'unknown kinds and fields': dump({
        ...list,
        items: [
          { apiVersion: 'x.example/v1', kind: 'Widget', metadata: { name: 'shop' } },
          ...objects.map((it) => ({ ...it, extra: [1] })),
        ],
      }),
      'no managedFields': JSON.stringify(list, (key, value) => (key === 'managedFields' ? undefined : value)),
      'a label that is repeated': yaml.replace(/^ +app: shop\n/gm, '$&$&'),
      'the same objects twice': `${yaml}---\n${yaml}`,
    }),
  )('%s', async (_, content) => expect(await doctorOn(content)).toEqual(clean));

  test('a directory with other files in it', async () => {
    const folder = scratchFolder();
    mkdirSync(join(folder, 'prod'));
    writeFileSync(join(folder, 'prod/dump.yml'), yaml);
    writeFileSync(join(folder, 'values.yaml'), 'replicas: 3\n');
    writeFileSync(join(folder, 'kustomization.yaml'), 'kind: Kustomization\nresources: [prod]\n');
    writeFileSync(join(folder, 'notes.txt'), '{{ not yaml');
    expect(await doctor(folder)).toEqual(clean);
  });
});

describe('a file that cannot be used', () => {
  const head = 'apiVersion: v1\nkind: Service\nmetadata:\n';
  const aliases = Array.from({ length: 9 }, (_, n) => `l${n + 1}: &l${n + 1} [${Array(9).fill(`*l${n}`)}]`);

  test.each([
    ['bad indentation', `${head}  name: a\n---\n${head}  name: b\n   oops: c\n`, /dump.yaml:10: not valid YAML/],
    ['objects without a separator', `${head}  name: a\n${head}  name: b\n`, /:5: .*need a line of ---/],
    ['a key with two values', `${head}  name: a\n  name: b\n`, /:5: .*keep only the last/],
    ['broken JSON', '{"kind": "List", "items": []}\n{\n"a": [1 "b"]\n}', /:3: not valid JSON/],
    ['cut JSON', JSON.stringify(list).slice(0, 500), /:\d+: not valid YAML or JSON: unexpected end/],
    ['a Helm value', `${head}  name: {{ .Release.Name }}\n`, /:4: .*never rendered/],
    ['a Helm condition', `{{- if .Values.on }}\n${head}  name: a\n{{- end }}\n`, /:1: .*never rendered/],
    ['kubectl describe', 'Name:         shop\nNamespace:    prod\nLabels:       <none>\n', /:1: .*kubectl describe/],
    ['a table', 'NAME   DESIRED\nshop   4\n', /:1: .*table printed by kubectl/],
    ['a merge conflict', `${head}<<<<<<< HEAD\n  name: a\n=======\n`, /:4: .*merge conflict/],
    ['a code fence', `\`\`\`yaml\n${head}  name: a\n\`\`\`\n`, /:1: .*code fence/],
    ['an archive', gzipSync(yaml), /not text/],
    ['something else', 'replicas: 3\n', /:1: this is not a Kubernetes object: it has no kind/],
    ['an alias bomb', ['l0: &l0 x', ...aliases].join('\n'), /aliases expand to more than/],
    ['an alias of itself', 'a: &a [*a]', /nests deeper than 100/],
    ['deep JSON', '['.repeat(5000) + ']'.repeat(5000), /nests deeper than 100/],
    ['deep YAML', `a: ${'['.repeat(5000)}${']'.repeat(5000)}`, /nesting/i],
    ['no Rollout', `${head}  name: a\n`, /no Rollout in the files/],
    ['nothing', '', /no Rollout in the files/],
  ])('%s is named', async (_, content, cause) => {
    const { stdout, stderr, code } = await doctorOn(content);
    expect(stderr).toMatch(cause);
    expect([stdout, stderr.trim().split('\n').length, code]).toEqual(['', 1, 2]);
  });

  test('a missing file is named', async () => {
    expect(await doctor('nowhere.yaml')).toMatchObject({
      code: 2,
      stderr: 'Error: cannot read nowhere.yaml: no such file or directory\n',
    });
  });

  test('a file over the limit is refused', async () => {
    const path = scratchFile('huge.yaml', '');
    truncateSync(path, 257 * 2 ** 20);
    expect((await doctor(path)).stderr).toMatch(/huge.yaml: it is over the limit of 256 MiB/);
  });
});

describe('of two copies of an object', () => {
  const get = (second) =>
    cli(['get', 'shop', '-f', '-', '-f', scratchFile('second.yaml', dump(second))], { input: yaml });

  test('the last wins, with a note', async () => {
    const { stdout, stderr } = await get({ ...rollout, status: { ...rollout.status, message: 'the later copy' } });
    expect(stdout).toContain('the later copy');
    expect(stderr).toMatch(/^Note: Rollout\/shop is given twice; using the last one in .*second.yaml/);
  });

  test('a manifest does not replace a live one', async () => {
    const { stdout, stderr } = await get({
      ...rollout,
      metadata: { name: 'shop', namespace: info.namespace },
      status: undefined,
    });
    expect(stdout).toContain('CanaryPauseStep');
    expect(stderr).toContain('using the live one in stdin');
  });
});

test('without --at, the clock is the newest past event', async () => {
  const scene = recording('stuck/restart-scheduled-for-later');
  scene.one('Pod').metadata.creationTimestamp = scene.ago(-30);
  const { stdout } = await cli(['doctor', '-f', '-', '-o', 'json'], { input: JSON.stringify(scene.objects) });
  expect(JSON.parse(stdout).at).toBe(scene.ago(-30));
});

test('yes and no are booleans, as kubectl reads them', async () => {
  const { objects, info } = recording('stuck/auto-promotion-timer-never-fires');
  const input = dump(objects).replace('autoPromotionEnabled: false', 'autoPromotionEnabled: no');
  expect((await cli(['doctor', '-f', '-', '--at', info.at], { input })).stdout).toContain('[auto-promotion-disabled]');
});

test('a number with a leading zero is octal, as kubectl reads it', () => {
  const [{ value }] = parseText('- [0400, -010, 089, 0, 0o17, 0x1F, 1_000, 0.5, "0400"]');
  expect(value).toEqual([[256, -8, 89, 0, 15, 31, 1000, 0.5, '0400']]);
});

test("a file that is not the controller's log is not taken for a quiet one without a word", async () => {
  const warnings = async (log) =>
    (await cli(['doctor', '-f', '-', '--controller-log', scratchFile('saved.log', log)], { input: yaml })).stderr;
  expect(await warnings('Error from server (Forbidden): no\n')).toMatch(/^Warning: .*saved.log holds no line/);
  expect(await warnings('banner\nlevel=info msg=started\n')).toBe('');
});

test('an unknown name is answered with those that exist', async () => {
  expect((await cli(['get', 'payments', '-f', '-'], { input: yaml })).stderr).toContain('There is "shop".');
});
