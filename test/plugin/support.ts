import { packageFile } from '../../src/package-files.ts';

export const PLUGIN = packageFile('plugin');

export const guardThatExits = (code) => `#!/bin/sh
case $(cat) in
  *deploy-now*) echo 'BLOCKED: ask before you deploy.' >&2; exit ${code} ;;
esac
`;

export const settingsWith = (handler = {}, more = {}) => {
  const hooks = [{ type: 'command', command: 'sh "$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.sh', ...handler }];
  return JSON.stringify({ ...more, hooks: { PreToolUse: [{ matcher: 'Bash', hooks }] } }, null, 2);
};
