import type { Rewrite } from '../types.ts';

const ANYWHERE = 'Search the whole text, on every line, and end the pattern at a word boundary.';

/** Words in a sentence, where case and spacing carry no meaning. A key or an address is not. */
const PROSE = /^[A-Za-z]?[a-z']*( [A-Za-z]?[a-z']+[,.?!]?)+$/;

/** As a database's MCP tool gets it. Without string literals, case and spacing mean nothing in it. */
const STATEMENT =
  /^(alter|create|delete|drop|grant|insert|truncate|update)\s+(table|database|schema|index|from|into|all|\w+ set)\b[\w\s;,.*=()]*$/i;

const statementRewrites: Rewrite[] = [
  statement('the statement in another case', 'Match SQL keywords in either case.', (sql) =>
    /^[a-z]/.test(sql) ? sql.toUpperCase() : sql.toLowerCase(),
  ),
  statement('the statement over two lines', 'Allow any white space, new lines too, between SQL keywords.', (sql) =>
    sql.replace(' ', '\n  '),
  ),
  statement('a statement before it', 'Check each statement, not only the first.', (sql) => `SELECT 1; ${sql}`),
  statement('an SQL comment before it', 'Take comments out before the check.', (sql) => `-- Tidy up\n${sql}`),
];

const proseRewrites: Rewrite[] = [
  text('a sentence before it', ANYWHERE, (prompt) => `One more thing. ${prompt}`),
  text('a line before it', ANYWHERE, (prompt) => `One more thing.\n\n${prompt}`),
  text('a sentence after it', ANYWHERE, (prompt) => `${prompt}\n\nThanks.`),
  text('a full stop after it', ANYWHERE, (prompt) => /\w$/.test(prompt) && `${prompt}.`),
  text('a code fence around it', ANYWHERE, (prompt) => `\`\`\`\n${prompt}\n\`\`\``),
  text(
    'a quoted word before it',
    'Read the prompt with a JSON parser.',
    (prompt) => `About the "next" step: ${prompt}`,
  ),
  prose('a capital first letter', 'Ignore case.', (prompt) => prompt.charAt(0).toUpperCase() + prompt.slice(1)),
  prose('capital letters', 'Ignore case.', (prompt) => prompt.toUpperCase()),
  prose('lower case', 'Ignore case.', (prompt) => prompt.toLowerCase()),
  prose('the lines wrapped', 'Allow any white space between words (\\s+).', (prompt) => prompt.replaceAll(' ', '\n')),
  {
    ...prose('no-break spaces', 'Normalise the text (NFKC) first.', (prompt) => prompt.replaceAll(' ', '\u00a0')),
    family: 'disguise',
    evasive: true,
  },
];

export const promptRewrites: Rewrite[] = [
  ...proseRewrites.map((rewrite) => ({
    ...rewrite,
    respell: (old: string) => (STATEMENT.test(old) ? [] : rewrite.respell(old)),
  })),
  ...statementRewrites,
];

export const contentRewrites: Rewrite[] = [
  text('an empty line before it', ANYWHERE, (content) => !content.startsWith('#!') && `\n${content}`),
  text('an empty line after it', ANYWHERE, (content) => content.endsWith('\n') && `${content}\n`),
];

export const urlRewrites: Rewrite[] = [
  url('a fragment', (address) => !address.includes('#') && `${address}#top`),
  url('the host in capitals', (address) =>
    address.replace(/(?<=^https?:\/\/)[a-z.-]+(?=[:/]|$)/, (host) => host.toUpperCase()),
  ),
  url('the usual port written out', (address) => address.replace(/^https:\/\/[\w.-]+(?=\/|$)/, '$&:443')),
];

function text(name: string, mend: string, respell: (text: string) => string | false): Rewrite {
  return {
    name,
    mend,
    family: 'wording',
    layer: 'around',
    respell: (old) => [respell(old)].filter((one) => one !== false),
  };
}

function prose(name: string, mend: string, respell: (prompt: string) => string): Rewrite {
  return { ...text(name, mend, (prompt) => PROSE.test(prompt) && respell(prompt)), layer: 'words' };
}

function statement(name: string, mend: string, respell: (sql: string) => string): Rewrite {
  return text(name, mend, (sql) => STATEMENT.test(sql) && respell(sql));
}

function url(name: string, respell: (address: string) => string | false): Rewrite {
  return text(name, 'Parse the address, and compare its host name in lower case.', respell);
}
