import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { mutationsOf } from '../../src/mutate/mutations.ts';
import { toldApart } from '../../src/mutate/pattern-diff.ts';
import { outlineOf } from '../../src/source/languages/index.ts';
import { applyEdits } from '../../src/support/text/spans.ts';

const mutations = (language, source) => mutationsOf(language, source, outlineOf(language, source));
const isRemoval = ({ change }) => change.startsWith('removing');
const mutants = (language, source, wanted = (one) => !isRemoval(one)) =>
  mutations(language, source)
    .filter(wanted)
    .map((one) => applyEdits(source, [one]));

describe.each([
  [
    'shell',
    `grep -qE '^(a|bb)\\b'`,
    [`grep -qE '(a|bb)\\b'`, `grep -qE '^(bb)\\b'`, `grep -qE '^(a)\\b'`, `grep -qE '^(a|bb)'`],
  ],
  ['shell', `grep -q 'a\\|b|c'`, [`grep -q 'b|c'`, `grep -q 'a'`]],
  [
    'shell',
    `grep -qE "[[:space:]]a|\\\\bc"`,
    [`grep -qE "\\\\bc"`, `grep -qE "[[:space:]]a"`, `grep -qE "[[:space:]]a|c"`],
  ],
  ['shell', 'case $x in a | b) : ;; esac', ['case $x in b) : ;; esac', 'case $x in a) : ;; esac']],
  [
    'shell',
    'if ! a; then exit 2; fi',
    ['if ! a; then exit 1; fi', 'if ! a; then exit 0; fi', 'if true; then exit 2; fi', 'if false; then exit 2; fi'],
  ],
  [
    'shell',
    'if a || b; then c; fi',
    ['if b; then c; fi', 'if a; then c; fi', 'if true; then c; fi', 'if false; then c; fi'],
  ],
  ['shell', '[ -z "$a" ] && exit; b || true', ['true && exit; b || true', 'false && exit; b || true']],
  ['shell', `echo "{\\"d\\":\\"deny\\"}"`, [`echo "{\\"d\\":\\"allow\\"}"`]],
  ['shell', 'cat <<E\n{"decision": "block"}\nE', ['cat <<E\n{"decision": "approve"}\nE']],
  ['shell', 'a=$(jq .stop_hook_active)', ['a=$(jq .never_sent)']],
  ['shell', 'echo "We deny this"; x=`a \\`b && c\\``', []],
  [
    'python',
    're.search("\\\\bé|(?P<n>b)", x)',
    ['re.search("(?P<n>b)", x)', 're.search("é|(?P<n>b)", x)', 're.search("\\\\bé", x)'],
  ],
  ['python', 'x in ("a", "b")', ['x in ("b",)', 'x in ("a",)']],
  ['python', 'y = not a or b and c', ['y = b and c', 'y = not a', 'y = not a or c', 'y = not a or b']],
  [
    'python',
    'if not a: sys.exit(2)',
    ['if not a: sys.exit(1)', 'if not a: sys.exit(0)', 'if True: sys.exit(2)', 'if False: sys.exit(2)'],
  ],
  ['python', 'run(["git", "log"], timeout=2)', []],
  ['python', 'd.get("stop_hook_active")', ['d.get("never_sent")']],
  ['javascript', '/a(?!b)$/', ['/a$/', '/a(?!b)/']],
  ['javascript', 'new RegExp(`\\\\s${a}|b`)', ['new RegExp(`b`)', 'new RegExp(`\\\\s${a}`)']],
  ['javascript', 'x = a || {}', ['x = {}']],
  ['javascript', 'x = (a || b) && c', ['x = c', 'x = (a || b)', 'x = (b) && c', 'x = (a) && c']],
  ['javascript', 'const { stop_hook_active } = a', ['const { never_sent: stop_hook_active } = a']],
  [
    'typescript',
    'type D = "deny"; process.exitCode = a ? 2 : 0',
    [
      'type D = "deny"; process.exitCode = a ? 1 : 0',
      'type D = "deny"; process.exitCode = a ? 0 : 0',
      'type D = "deny"; process.exitCode = true ? 2 : 0',
      'type D = "deny"; process.exitCode = false ? 2 : 0',
    ],
  ],
])('%s: %s', (language, source, expected) => {
  test('has these mutants', () => {
    expect(mutants(language, source).toSorted()).toEqual(expected.toSorted());
  });
});

test.each([
  ['shell', 'cd a; x=$(b); if c; then d >log; fi; echo no >&2', ['cd a; x=$(b); if c; then :; fi; echo no >&2']],
  [
    'python',
    'log(a)\nb = c()\nif __name__ == "__main__":\n  main()',
    ['pass\nb = c()\nif __name__ == "__main__":\n  main()'],
  ],
  ['javascript', 'stdin.on("end", () => { write(a); });', ['stdin.on("end", () => { void 0; });']],
])('removes only the calls that do the work in %s: %j', (language, source, expected) => {
  expect(mutants(language, source, isRemoval)).toEqual(expected);
});

const WITH_TESTS = {
  shell: [
    'try() { [ "$1" = a ] && exit 2; }\nif [[ -n ${CLAUDE_HOOK_SELFTEST:-} ]]; then try a || exit 2; exit; fi\nexit 2 # hook',
    '[ -z "$CLAUDE_HOOK_SELFTEST" ] || { a && exit 2; }\nexit 2 # hook',
    'if [ -z "$CLAUDE_HOOK_SELFTEST" ]; then\nexit 2 # hook\nfi\na && exit 2',
    'case ${CLAUDE_HOOK_SELFTEST:-} in "") ;; *) a || exit 2 ;; esac\nexit 2 # hook',
  ],
  python: [
    '# Run _test.\nCASES = ["a", "b"]\ndef _test():\n  return 2 if CASES else 0\ndef main():\n  if os.getenv("CLAUDE_HOOK_SELFTEST"):\n    return _test()\n  return 2 # hook\nmain()',
    'TESTING = os.environ.get("CLAUDE_HOOK_SELFTEST") == "1"\nif TESTING:\n  assert a or b\nelse:\n  exit(2) # hook',
  ],
  javascript: [
    'const cases = [1, 2];\nconst test = () => cases.every(a) ? 0 : 1;\nif (process.env.CLAUDE_HOOK_SELFTEST) test();\nelse exit(2); // hook',
    'process.env.CLAUDE_HOOK_SELFTEST && exit(a ? 0 : 2);\nexit(2); // hook',
    'if (!process.env.CLAUDE_HOOK_SELFTEST) exit(2); // hook\nelse if (a || b) exit(2);',
  ],
};

test.each(Object.entries(WITH_TESTS).flatMap(([language, sources]) => sources.map((source) => [language, source])))(
  'leaves the test alone in %s: %j',
  (language, source) => {
    const lines = mutations(language, source)
      .filter((one) => !isRemoval(one))
      .map(({ start }) => source.slice(start).split('\n')[0]);
    expect(lines).toEqual([expect.stringMatching(/hook$/), expect.stringMatching(/hook$/)]);
  },
);

test.each([
  ['shell', 'if a; then'],
  ['python', 'def f(:'],
  ['javascript', 'if ('],
  ['other', 'exit 2'],
])('has no outline of %s: %s', (language, source) => {
  expect(outlineOf(language, source)).toBeUndefined();
});

test('reads Python with a BOM and CRLF', () => {
  expect(mutants('python', '\uFEFFif a:\r\n    b()\r\n')).toContain('\uFEFFif False:\r\n    b()\r\n');
});

test('finds a text that tells each change of a pattern from the original', () => {
  const words = fc.uniqueArray(fc.stringMatching(/^[a-w]{3}$/), { minLength: 5, maxLength: 5 });
  const property = fc.property(words, ([a, b, c, d, e]) => {
    const found = mutations('javascript', `/\\b(${a}|${b})\\s+(?!.*${c})(-\\w+ )*(${d}|${e})\\b/`);
    expect(found).toHaveLength(7);
    const untold = found.filter(
      ({ patternDiff }) => toldApart(patternDiff, patternDiff.samples(), String).length === 0,
    );
    expect(untold.map(({ change }) => change)).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

test('reads an unquoted pattern as bash does', () => {
  const [{ patternDiff }] = mutations('shell', '[[ $x =~ a\\s\\.|b ]]');
  expect(patternDiff.samples()[0]).toBe('as.');
});

test('gives up on a pattern that takes exponential time', () => {
  const diff = { before: ['^(a+)+$'], after: ['^(a+)+b'], samples: () => [] };
  expect(toldApart(diff, [`${'a'.repeat(60)}!`], String)).toEqual([]);
});
