import { Argument, type Command } from 'commander';
import { SCRIPTS } from './completion/scripts.js';
import type { Context } from './shared/context.js';
import { withExamples } from './shared/flags.js';

export function define(command: Command, context: Context): void {
  command
    .addArgument(new Argument('<shell>', 'the shell').choices(Object.keys(SCRIPTS)))
    .addHelpText(
      'after',
      "\nThe script completes `kubectl-rollouts`. `kubectl rollouts` needs only kubectl's own\n" +
        'completion (1.26 or later), with kubectl_complete-rollouts on the PATH.',
    )
    .action((shell: keyof typeof SCRIPTS) => context.out.text(SCRIPTS[shell]));
  withExamples(command, [
    ['Install it for bash', 'completion bash > ~/.local/share/bash-completion/completions/kubectl-rollouts'],
    ['Install it for fish', 'completion fish > ~/.config/fish/completions/kubectl-rollouts.fish'],
  ]);
}
