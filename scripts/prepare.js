import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// `npm install --global git+URL`, which pre-commit uses, prepares the package without its development dependencies.
if (!existsSync('node_modules/esbuild')) {
  execSync('npm ci --global=false --include=dev --ignore-scripts --no-audit', { stdio: 'inherit' });
}
execSync('npm run build', { stdio: 'inherit' });
