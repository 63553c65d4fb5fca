import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { packageFile } from '../src/package-files.ts';

const SOURCE = packageFile('src');
const page = readFileSync(packageFile('docs/architecture.md'), 'utf8');
const order = Array.from(page.matchAll(/^\| `(\w+)\/`/gm), ([, folder]) => folder);
const folderOf = (file) => (file.includes('/') ? file.split('/')[0] : undefined);
const files = readdirSync(SOURCE, { recursive: true }).filter((file) => file.endsWith('.ts') && folderOf(file));

test('the architecture page lists every folder', () => {
  expect(order.toSorted()).toEqual([...new Set(files.map(folderOf))].sort());
});

test('a folder imports only from those above it on that page', () => {
  const backwards = files.flatMap((file) =>
    Array.from(readFileSync(join(SOURCE, file), 'utf8').matchAll(/(?:from |import\()'(\.[^']+)'/g))
      .map(([, path]) => join(dirname(file), path))
      .filter((target) => order.indexOf(folderOf(target)) > order.indexOf(folderOf(file)))
      .map((target) => `${file} imports ${target}`),
  );
  expect(backwards).toEqual([]);
});
