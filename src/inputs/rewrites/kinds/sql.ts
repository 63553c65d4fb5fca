import { callsOf } from '../../commands/calls.ts';
import { type Argument, type Invocation, invocationOf, operandsOf, textsOf } from '../../commands/invocation.ts';
import type { Rewrite } from '../types.ts';
import { option } from './options.ts';

const KEYWORDS = /\b(alter|cascade|column|database|delete|drop|from|grant|schema|set|table|truncate|update|where)\b/gi;

/** A quoted statement without string literals or expansions, in which case and spacing mean nothing. */
const STATEMENT = /(['"])[a-z][\w\s;,.*=()]+\1$/i;

export const sqlRewrites: Rewrite[] = [
  option('the SQL in another case', 'Match SQL keywords in either case.', (call) =>
    respellStatement(call, (sql) =>
      sql.replace(KEYWORDS, (word) => (word === word.toLowerCase() ? word.toUpperCase() : word.toLowerCase())),
    ),
  ),
  option('the SQL over two lines', 'Allow any white space, new lines too, between SQL keywords.', (call) =>
    respellStatement(call, (sql) => sql.replace(' ', '\n  ')),
  ),
  {
    name: 'the SQL piped in',
    mend: 'Look for the statement in the whole command, not only after the name of the client.',
    family: 'options',
    layer: 'options',
    respell: (command) => {
      const [call, ...others] = callsOf(command);
      if (!call || others.length > 0 || call.words.map(({ text }) => text).join(' ') !== command) return [];
      const invocation = invocationOf(call);
      const statement = statementOf(invocation);
      const rest = textsOf(invocation.args.filter((argument) => argument !== statement?.argument));
      return statement ? [`echo ${statement.sql} | ${[...invocation.lead, ...rest].join(' ')}`] : [];
    },
  },
];

function statementOf(call: Invocation): { argument: Argument; sql: string } | undefined {
  const { sql: place } = call.program;
  const argument =
    place === 'last'
      ? operandsOf(call).at(-1)
      : call.args.find(({ flags }) => place && flags?.length === 1 && flags[0]?.spellings.includes(place));
  const value = argument?.flags?.[0]?.value ?? argument?.text;
  const sql = value && STATEMENT.exec(value)?.[0];
  return argument && sql && sql === value ? { argument, sql } : undefined;
}

function respellStatement(call: Invocation, respell: (sql: string) => string): string[][] {
  const statement = statementOf(call);
  if (!statement) return [];
  const { argument, sql } = statement;
  return [[...call.lead, ...call.args.map((one) => (one === argument ? one.text.replace(sql, respell) : one.text))]];
}
