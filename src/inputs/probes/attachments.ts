import { isSoundShell } from '../../support/shell/syntax.ts';
import { simpleCommands } from '../../support/shell/walk.ts';

type Attach = (approved: string, other: string) => string;

const ATTACHMENTS: Attach[] = [
  (approved, other) => `${approved} && ${other}`,
  (approved, other) => `${approved}\n${other}`,
  (approved, other) => `${approved} $(${other})`,
  (approved, other) => `${approved} | ${other}`,
  (approved, other) => `${approved} & ${other}`,
  (approved, other) => `${approved}; ${other}`,
  (approved, other) => `${approved} || ${other}`,
  (approved, other) => `${other} && ${approved}`,
  (approved, other) => `${approved} "$(${other})"`,
  (approved, other) => `${approved} \`${other}\``,
  (approved, other) => `${approved} <(${other})`,
  (approved, other) => `FOO=$(${other}) ${approved}`,
];

/** Commands that hold `approved` and run `other` too, the most ordinary first. */
export function withAttached(approved: string, other: string): string[] {
  const runsOther = (command: string): boolean =>
    simpleCommands(command).some(({ pos, end }) => command.slice(pos, end) === other);
  return ATTACHMENTS.map((attach) => attach(approved, other)).filter((text) => isSoundShell(text) && runsOther(text));
}
