import { expect, test } from 'vitest';
import { withoutCommentLines } from '../../../src/support/text/comments.ts';

test.each(['# a', '  // a', '/* a */', '/**', ' * a', ' *', ' */', '-- a'])('%j is a comment', (line) => {
  expect(withoutCommentLines(`x\n${line}\ny`)).toBe('x\n\ny');
  expect(withoutCommentLines(`x\r\n${line}\r\ny`)).toBe('x\r\n\r\ny');
});

test.each(['  *"rm -rf"*) exit 2 ;;', '  *)', '  * ) ;;', '  /*) ;;', '  */.env)', '  --force)', 'a # b'])(
  '%j is code',
  (line) => expect(withoutCommentLines(line)).toBe(line),
);
