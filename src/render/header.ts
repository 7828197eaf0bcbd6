import type { Unread } from '../model/read.js';
import type { ImageUse } from '../rollout/tree.js';
import { joinSpans, type Line, type Span, toned } from './line.js';
import { tagSpan } from './tree.js';

const LABEL_WIDTH = 17;

/** `Label:   value`, as at the top of `get`. */
export function field(label: string, ...value: Span[]): Line {
  return value.length > 0 ? [`${label}:`.padEnd(LABEL_WIDTH), ...value] : [`${label}:`];
}

/** A field with a line for each value; nothing at all if there is none. */
export function listField(label: string, values: Line[]): Line[] {
  return values.map((value, index) => (index === 0 ? field(label, ...value) : [' '.repeat(LABEL_WIDTH), ...value]));
}

export function imagesField(images: ImageUse[]): Line[] {
  const lineOf = ({ image, tags }: ImageUse): Line =>
    tags.length > 0 ? [image, ' (', ...joinSpans(tags.map(tagSpan), ', '), ')'] : [image];
  return listField('Images', images.map(lineOf));
}

export function notShownLines(unread: Unread[]): Line[] {
  return unread.map(({ what, reason }) => [toned('caution', 'Not shown: '), `${what} (${reason.split('\n')[0]})`]);
}
