import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Step } from '../init/types.ts';
import { packageFile } from '../package-files.ts';
import { readUtf8 } from '../support/system/read.ts';
import { lstatOf } from '../support/system/stat.ts';
import { UserError } from '../support/user-error.ts';
import { addWiring } from './add-wiring.ts';
import { type Folders, KINDS, POLICY_OPTIONS, type Policy, type Recipe } from './kinds.ts';

const SETTINGS = '.claude/settings.json';

/** The script comes first, since wiring without it would be a broken hook. Writes nothing. */
export function planHook(name: string, policy: Policy, folders: Folders): { script: Step; wiring: Step } {
  const recipe = recipeFor(name, policy, folders);
  const script = scriptStep(folders.root, name, fillTemplate(name, recipe));
  const before = readUtf8(join(folders.root, SETTINGS), SETTINGS, { keepBom: true });
  const after = addWiring(before, SETTINGS, recipe, `"$CLAUDE_PROJECT_DIR"/${script.file}`);
  const wiring: Step =
    after === before ? { kind: 'done', file: SETTINGS } : { kind: 'write', file: SETTINGS, before, after };
  return { script, wiring };
}

function recipeFor(name: string, policy: Policy, folders: Folders): Recipe {
  const kind = Object.hasOwn(KINDS, name) ? KINDS[name] : undefined;
  if (!kind) throw new UserError(`new needs one kind of hook: ${Object.keys(KINDS).join(', ')}.`);
  const given = POLICY_OPTIONS.filter((option) => policy[option].length > 0);
  const takes = kind.options.map((option) => `--${option}`).join(' or ');
  const stray = given.find((option) => !kind.options.includes(option));
  if (stray) throw new UserError(`new ${name} takes ${takes}, not --${stray}.`);
  if (given.length === 0) throw new UserError(`new ${name} needs ${takes}.`);
  return kind.recipe(policy, folders);
}

function fillTemplate(name: string, { tables }: Recipe): string {
  const template = readFileSync(packageFile(`templates/${name}.py.tmpl`), 'utf8');
  return template.replace(/\{\{([A-Z]+)\}\}/g, (_, table: string) => {
    const rows = (tables[table] ?? []).map((row) => `    ${python(row)},\n`);
    return rows.length > 0 ? `[\n${rows.join('')}]` : '[]';
  });
}

/** JSON's strings and numbers are Python's too. */
function python(value: unknown): string {
  if (Array.isArray(value)) return `(${value.map(python).join(', ')})`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const entries = Object.entries(value).map(([key, inner]) => `${python(key)}: ${python(inner)}`);
  return `{${entries.join(', ')}}`;
}

/** A script that is there is never replaced: the new one gets the next free name. */
function scriptStep(root: string, name: string, text: string): Step {
  for (let number = 1; ; number++) {
    const file = `.claude/hooks/${name}${number === 1 ? '' : `-${number}`}.py`;
    const stats = lstatOf(join(root, file));
    if (!stats) return { kind: 'write', file, before: undefined, after: text, executable: true };
    if (stats.isFile() && readFileSync(join(root, file), 'utf8') === text) return { kind: 'done', file };
  }
}
