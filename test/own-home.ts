import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

process.env.npm_config_userconfig ??= join(homedir(), '.npmrc');
process.env.npm_config_cache ??= join(homedir(), '.npm');

// No test may read the set-up of the person who runs it.
const home = realpathSync(mkdtempSync(join(tmpdir(), 'hst-home-')));
process.env.HOME = home;
process.env.HOOK_SELFTESTS_MANAGED_DIR = join(home, 'managed');
delete process.env.CLAUDE_CONFIG_DIR;
afterAll(() => rmSync(home, { recursive: true, force: true }));
