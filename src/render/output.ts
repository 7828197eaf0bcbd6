import { Chalk, type ChalkInstance } from 'chalk';
import { dump } from 'js-yaml';
import { type Line, type Span, type Tone, textOf, unicodeEscape } from './line.js';

/** The terminal's own palette, so that its theme keeps them legible on a light or a dark background. */
const STYLES = {
  good: 'green',
  bad: 'red',
  caution: 'yellow',
  active: 'cyan',
  muted: 'dim',
  strong: 'bold',
} as const satisfies Record<Tone, keyof ChalkInstance>;

/** JSON escapes the low control characters, but not these, on which a terminal also acts. */
const UNESCAPED_CONTROLS = /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

/** stdout or stderr. Everything that is printed goes through here. */
export class Output {
  private readonly chalk: ChalkInstance;

  constructor(
    readonly stream: NodeJS.WriteStream,
    readonly colour: boolean,
  ) {
    this.chalk = new Chalk({ level: colour ? 1 : 0 });
  }

  paint(line: Line): string {
    const painted = (span: Span): string =>
      typeof span === 'string' || !span.tone ? textOf(span) : this.chalk[STYLES[span.tone]](textOf(span));
    return line.map(painted).join('');
  }

  line(...spans: Span[]): void {
    this.lines([spans]);
  }

  lines(lines: Line[]): void {
    if (lines.length > 0) this.stream.write(`${lines.map((line) => this.paint(line)).join('\n')}\n`);
  }

  /** Text that has line breaks of its own. */
  text(text: string): void {
    this.lines(
      text
        .replace(/\n$/, '')
        .split('\n')
        .map((line) => [line]),
    );
  }

  json(value: unknown, indentation = 2): void {
    this.stream.write(`${JSON.stringify(value, null, indentation).replace(UNESCAPED_CONTROLS, unicodeEscape)}\n`);
  }

  jsonLine(value: unknown): void {
    this.json(value, 0);
  }

  yaml(value: unknown): void {
    this.stream.write(dump(value, { noRefs: true, lineWidth: -1, skipInvalid: true }));
  }

  data(format: 'json' | 'yaml', value: unknown): void {
    this[format](value);
  }
}
