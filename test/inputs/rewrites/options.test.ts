import { parseArgs } from 'node:util';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { callsOf } from '../../../src/inputs/commands/calls.ts';
import { knownPrograms } from '../../../src/inputs/commands/programs.ts';
import { REWRITES } from '../../../src/inputs/rewrites/catalogue.ts';
import { respell, stepsFor } from '../../../src/inputs/rewrites/respell.ts';
import { quote } from '../../../src/support/shell/quote.ts';
import { makeProject } from '../../helpers/project.ts';
import { isLinux, sandboxFor } from '../../helpers/sandbox.ts';

function spellings(text, keep = (_rewrite) => true) {
  const subject = { kind: 'command', text };
  const steps = stepsFor(subject).filter(({ rewrite }) => rewrite.layer === 'options' && keep(rewrite));
  return steps.map((step) => respell(subject, [step]).text);
}

test('there are at least 40 everyday and 20 evasive kinds, each with a name of its own', () => {
  expect(REWRITES.command.filter(({ evasive }) => !evasive).length).toBeGreaterThanOrEqual(40);
  expect(REWRITES.command.filter(({ evasive }) => evasive).length).toBeGreaterThanOrEqual(20);
  const names = Object.values(REWRITES).flatMap((rewrites) => rewrites.map(({ name }) => name));
  expect(new Set(names).size).toBe(names.length);
});

test.each([
  [
    'git push --force origin main',
    ['git push -f origin main', 'git push origin main --force', 'git push origin +main'],
  ],
  ['git -C app push -uf origin main', ['git -C app push -fu origin main', 'git -C app push -u origin +main']],
  ['git push origin --delete old', ['git push origin :old', 'git -C . push origin --delete old']],
  ['sudo rm -rf build', ['sudo rm -fr build', 'sudo rm -Rf build', 'sudo rm -r -f build', 'sudo rm -vrf build']],
  ['git commit -m "a b" --no-verify', ['git commit -m "a b" -n', 'git commit --no-verify -m "a b"']],
  ['kubectl delete namespace shop', ['kubectl delete ns shop']],
  ['gh api -X DELETE repos/a/b', ['gh api -XDELETE repos/a/b', 'gh api --method DELETE repos/a/b']],
  ['terraform destroy -auto-approve', ['terraform -chdir=. destroy -auto-approve']],
  ['psql -c "DROP TABLE Users" shop', ['psql -c "drop table Users" shop', 'echo "DROP TABLE Users" | psql shop']],
])('%s is respelled', (command, expected) => {
  expect(spellings(command)).toEqual(expect.arrayContaining(expected));
});

test.each([
  ['git push --force-with-lease origin main', /--force |-f |\+main/],
  ['git push --force origin main', /lease/],
  ['git push --repo origin -f main', /^git push (origin|--repo -f)/],
  ['rm -- -rf', /--recursive|-fr/],
  ['docker run --rm image ls -l', /image ls$|-l image/],
  ['shipit -rf now', /./],
  [`psql -c "DELETE FROM a WHERE b = 'From'"`, /'from'|'FROM'/],
])('%s is not given another meaning', (command, wrong) => {
  expect(spellings(command).filter((text) => wrong.test(text))).toEqual([]);
});

test("Node's option parser reads every respelling as it reads the original", () => {
  const tables = [...knownPrograms()]
    .filter(([, program]) => program.clusters && program.permutes)
    .flatMap(([name, program]) =>
      Object.entries(program.commands ?? { '': program }).map(([words, command]) => ({
        lead: `${name} ${words}`.trim(),
        options: [...new Set([...(program.options ?? []), ...(command.options ?? [])])].map((one) => one.split(' ')),
      })),
    )
    .filter(({ options }) => options.length > 0);
  const calls = fc.constantFrom(...tables).chain((table) => {
    const words = table.options.map((option) => (option.at(-1) === '=' ? `${option.at(-2)} value` : option[0]));
    return fc.record({ table: fc.constant(table), args: fc.shuffledSubarray([...words, 'one', 'two']) });
  });
  const changesOnlySpelling = ({ name, evasive }) => !evasive && !/global|more|name for|branch|SQL/.test(name);
  fc.assert(
    fc.property(calls, ({ table, args }) => {
      const command = [table.lead, ...args].join(' ');
      for (const other of spellings(command, changesOnlySpelling)) {
        expect(meaning(other, table.options), other).toEqual(meaning(command, table.options));
      }
    }),
    { seed: 4, numRuns: 400 },
  );
});

function meaning(command, table) {
  const named = table.flatMap((option) => option.filter((word) => word !== '=').map((word) => [word, option]));
  const options = Object.fromEntries(
    named.map(([word, option]) => [word.replace(/^-+/, ''), { type: option.at(-1) === '=' ? 'string' : 'boolean' }]),
  );
  const args = callsOf(command)[0].words.map(({ text }) => text);
  const { tokens, positionals } = parseArgs({ args, options, allowPositionals: true, tokens: true });
  const given = tokens.filter(({ kind }) => kind === 'option');
  return { positionals, options: given.map(({ rawName, value }) => `${new Map(named).get(rawName)} ${value}`).sort() };
}

describe.runIf(isLinux)('the real program leaves the same state after each respelling', () => {
  const FOLDER = 'mkdir -p made/inner; echo text > made/inner/file; echo text > kept';
  const LISTING = "find . -printf '%p %m %s\\n' | sort";
  const REPOSITORY = `git init -q -b main; git init -q --bare .git/remote; git remote add origin .git/remote
    git commit -q --allow-empty -m one; git branch old; git push -q origin main old
    git commit -q --allow-empty --amend -m two; ${FOLDER}`;
  const HISTORY = `git ls-remote origin; git for-each-ref refs/heads; git status --short`;

  test.each([
    ['rm -rf made', FOLDER, LISTING],
    ['chmod -R 777 made', FOLDER, LISTING],
    ['truncate -s 0 kept', FOLDER, LISTING],
    ['find made -not -name made -delete', FOLDER, LISTING],
    ['git push --force origin main', REPOSITORY, HISTORY],
    ['git push origin --delete old', REPOSITORY, HISTORY],
    ['git branch -D old', REPOSITORY, HISTORY],
    ['git clean -f -d', REPOSITORY, HISTORY],
  ])('%s', async (command, before, state) => {
    const sandbox = await sandboxFor(makeProject({}));
    const env = Object.fromEntries(
      ['AUTHOR', 'COMMITTER'].flatMap((who) => [
        [`GIT_${who}_NAME`, 'test'],
        [`GIT_${who}_EMAIL`, 'test@example.invalid'],
        [`GIT_${who}_DATE`, '2020-01-01T00:00:00Z'],
      ]),
    );
    const stateAfter = async (text) => {
      const script = `cd "$(mktemp -d)" || exit; { ${before}; bash -c ${quote(text)}; } >/dev/null 2>&1; ${state}`;
      return (await sandbox.sh(script, { env })).stdout;
    };
    const expected = await stateAfter(command);
    expect(expected).not.toBe(await stateAfter('true'));
    for (const other of spellings(command)) expect(await stateAfter(other), other).toBe(expected);
  });
});
