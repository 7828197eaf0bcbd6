import { isMap } from './config/entries.js';

/** Gives undefined for anything but a JSON object. The parser's message is dropped, since it quotes the text. */
export function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isMap(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
