// Each script asks `__complete`, whose last line is `:` and a sum of 2 (no space after the word) and 4 (no files).

const BASH = `# bash completion for kubectl-rollouts
_kubectl_rollouts() {
  local line=\${COMP_LINE:0:COMP_POINT} words reply directive=4 candidate
  # COMP_WORDS is also split at = and :, which flags, images and contexts hold.
  read -ra words <<<"$line"
  [[ $line == *[[:space:]] ]] && words+=('')
  local typed=\${words[\${#words[@]}-1]}
  [[ $typed == -*=* ]] && typed=\${typed#*=}
  local kept=\${typed%"\${typed##*[=:]}"}
  words=("\${words[@]/#\\~/$HOME}")
  COMPREPLY=()
  while IFS=$'\\t' read -r reply _; do
    case $reply in
      :[0-9]) directive=\${reply#:} ;;
      *) printf -v candidate %q "\${reply#"$kept"}"; COMPREPLY+=("$candidate") ;;
    esac
  done < <("\${words[0]}" __complete "\${words[@]:1}" 2>/dev/null)
  ((directive & 2)) && compopt -o nospace 2>/dev/null
  ((directive & 4)) && compopt +o default 2>/dev/null
  return 0
}
complete -o default -F _kubectl_rollouts kubectl-rollouts
`;

const ZSH = `#compdef kubectl-rollouts
_kubectl-rollouts() {
  local -a replies candidates suffix
  local reply
  replies=("\${(@f)$("\${(Q)words[1]}" __complete "\${(@Q)words[2,CURRENT-1]}" "\${(Q)PREFIX}" 2>/dev/null)}")
  local -i directive=\${replies[-1]#:}
  [[ $PREFIX == -*=* ]] && compset -P 1 '*='
  ((directive & 4)) || { _files; return }
  for reply in "\${(@)replies[1,-2]}"; do candidates+=("\${\${reply//:/\\\\:}/$'\\t'/:}"); done
  ((directive & 2)) && suffix=(-S '')
  _describe completion candidates "\${suffix[@]}"
}
if [[ $funcstack[1] == _kubectl-rollouts ]]; then _kubectl-rollouts; else compdef _kubectl-rollouts kubectl-rollouts; fi
`;

const FISH = `# fish completion for kubectl-rollouts
function __kubectl_rollouts
  set -l words (commandline -opc)
  set -l typed (commandline -ct)
  set -l flag (string match -r -- '^-[^=]*=' "$typed")
  set -l replies ($words[1] __complete $words[2..] "$typed" 2>/dev/null)
  if test "$replies[-1]" = :0
    set replies (__fish_complete_path (string replace -r -- '^-[^=]*=' '' "$typed"))
  else
    set -e replies[-1]
  end
  for reply in $replies
    printf '%s%s\\n' "$flag" $reply
  end
end
complete -c kubectl-rollouts -f -a '(__kubectl_rollouts)'
`;

const POWERSHELL = `# PowerShell completion for kubectl-rollouts
Register-ArgumentCompleter -Native -CommandName kubectl-rollouts -ScriptBlock {
  param($typed, $command, $cursor)
  $before = $command.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor } | Select-Object -Skip 1
  $words = @($before | ForEach-Object { $_.Extent.Text }) + $typed
  $flag = if ($typed -match '^-[^=]*=') { $Matches[0] } else { '' }
  $PSNativeCommandArgumentPassing = 'Standard'
  $replies = @(& kubectl-rollouts __complete @words 2>$null)
  $replies | Select-Object -SkipLast 1 | ForEach-Object {
    $word, $description = $_ -split "\`t", 2
    $text = $flag + $word
    if ($text -notmatch '^[\\w./:=-]+$') {
      $text = "'" + [Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($text) + "'"
    }
    [Management.Automation.CompletionResult]::new($text, $word, 'ParameterValue', "$description ")
  }
}
`;

export const SCRIPTS = { bash: BASH, zsh: ZSH, fish: FISH, powershell: POWERSHELL };
