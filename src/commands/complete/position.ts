import type { Command, Option } from 'commander';

/** What the words before the cursor have settled. */
export interface Position {
  command: Command;
  operands: string[];
  /** By the names that the parser gives them. */
  flags: Record<string, unknown>;
  /** The flag whose value is being typed. */
  option?: Option;
  /** What has been typed of the word, less any `--flag=`. */
  partial: string;
}

/** `--flag`, `--flag=value`, `-f`, `-f=value` or `-fvalue`. */
function flagIn(command: Command, word: string): { option: Option | undefined; value: string | undefined } {
  const [, flag, value] = /^(--[^=]+)(?:=(.*))?$/s.exec(word) ?? /^(-\w)(?:=?(.+)|=)?$/s.exec(word) ?? [];
  const option = command.options.find(({ short, long }) => flag !== undefined && (short === flag || long === flag));
  return { option, value: value ?? (word.endsWith('=') ? '' : undefined) };
}

/** Follows the words as the parser would, but a line that is unfinished or wrong is no error. */
export async function positionOf(
  program: Command,
  words: string[],
  define: (name: string) => Promise<void>,
): Promise<Position> {
  const position: Position = { command: program, operands: [], flags: {}, partial: words.at(-1) ?? '' };
  const give = (option: Option, value: string): void => {
    const name = option.attributeName();
    position.flags[name] = name === 'asGroup' ? [position.flags[name] ?? [], value].flat() : value;
    position.option = undefined;
  };
  for (const word of words.slice(0, -1)) {
    const { command, operands } = position;
    const subcommand = command.commands.find((it) => [it.name(), ...it.aliases()].includes(word));
    if (position.option) give(position.option, word);
    else if (word.startsWith('-')) {
      const { option, value } = flagIn(command, word);
      if (option && value !== undefined && (option.required || option.optional)) give(option, value);
      else if (option?.required) position.option = option;
      else if (option) position.flags[option.attributeName()] = value !== 'false';
    } else if (subcommand && operands.length === 0) {
      if (command === program) await define(subcommand.name());
      position.command = subcommand;
    } else operands.push(word);
  }
  if (position.option || !position.partial.includes('=')) return position;
  const { option, value } = flagIn(position.command, position.partial);
  return option && value !== undefined ? { ...position, option, partial: value } : position;
}
