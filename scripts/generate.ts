import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { packageFile } from '../src/package-files.ts';
import { GENERATED_FOLDERS, generatedFiles } from './generated-files.ts';

const files = generatedFiles();
for (const folder of GENERATED_FOLDERS) rmSync(packageFile(folder), { recursive: true, force: true });
for (const [file, text] of Object.entries(files)) {
  mkdirSync(dirname(packageFile(file)), { recursive: true });
  writeFileSync(packageFile(file), text);
}
