import type { Check } from '../../doctor/check.js';
import { indent, type Line, paragraphs, toned } from '../line.js';
import { table } from '../table.js';

const PROSE_WIDTH = 76;

function wrapped(prose: string): Line[] {
  return (prose.match(new RegExp(String.raw`\S.{0,${PROSE_WIDTH - 1}}(?=\s|$)|\S+`, 'g')) ?? []).map((line) => [line]);
}

/** The parts of a check's entry, in the order in which they are told. */
export function sectionsOf({ doc }: Check): [heading: string, prose: string][] {
  return [
    ['The fault', doc.fault],
    ['What to do', doc.remedy],
    ['Not reported', doc.sound],
  ];
}

export function checkLines(check: Check): Line[] {
  const sections = sectionsOf(check).map(([heading, prose]) => [
    [toned('strong', heading)],
    ...indent(wrapped(prose), '  '),
  ]);
  return paragraphs([[toned('strong', check.id), `: ${check.doc.title}`]], ...sections);
}

export function checkIndexLines(areas: { title: string; checks: Check[] }[]): Line[] {
  const widest = Math.max(...areas.flatMap(({ checks }) => checks.map(({ id }) => id.length)));
  const rowsOf = (checks: Check[]): Line[] =>
    table(
      checks.map(({ id, doc }) => [id, doc.title]),
      [widest],
    );
  return paragraphs(...areas.map(({ title, checks }) => [[toned('strong', title)], ...indent(rowsOf(checks), '  ')]));
}

export function checkJson({ id, doc: { title, fault, remedy, sound }, judgesManifests = false }: Check): object {
  return { id, title, fault, remedy, sound, judgesManifests };
}
