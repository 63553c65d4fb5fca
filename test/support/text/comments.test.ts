import { expect, test } from 'vitest';
import { withoutComments } from '../../../src/support/text/comments.ts';

test.each(['# a', '  // a', '/* a */', '/**', ' * a', ' *', ' */', '-- a'])('%j is a comment', (line) => {
  expect(withoutComments(`x\n${line}\ny`)).toBe('x\n\ny');
  expect(withoutComments(`x\r\n${line}\r\ny`)).toBe('x\r\n\r\ny');
});

test.each(['  *"rm -rf"*) exit 2 ;;', '  *)', '  * ) ;;', '  /*) ;;', '  */.env)', '  --force)', 'a # b'])(
  '%j is code',
  (line) => expect(withoutComments(line)).toBe(line),
);

test.each([
  ['a module', '"""One.\n\nTwo.\n"""\nx = 1', '\n\n\n\nx = 1'],
  ['a module, closed on a bullet,', '"""One.\n* two"""\nx = 1', '\n\nx = 1'],
  ['a module with a BOM', '\uFEFF"""One."""\nx = 1', '\uFEFF\nx = 1'],
  ['a module with a header', "#!/usr/bin/env python3\n'''One.'''\nx = 1", '\n\nx = 1'],
  [
    'a function',
    'def f():  # note\r\n    """One.\r\n    Two."""\r\n    pass',
    'def f():  # note\r\n    \r\n\r\n    pass',
  ],
  [
    'a function below a quoted triple quote',
    `q = '"""'\ndef f():\n  """One.\n  """\n  g()`,
    `q = '"""'\ndef f():\n  \n\n  g()`,
  ],
])('the docstring of %s is a comment', (_, source, code) => {
  expect(withoutComments(source)).toBe(code);
});

test.each([
  'A = """\nrm\n"""\nif a in b:\n    c = """x"""',
  're.compile(\n    r"""rm""",\n)',
  're.compile(  # note\n    """rm"""\n)',
  'A = [\n    """rm""",\n    """dd""",\n]',
  'A = {"rm":\n    """No."""}',
  `echo 'it'\\'''; exit 2`,
])('the long string in %j is code', (source) => expect(withoutComments(source)).toBe(source));
