/** Valid and tidy in each language, because a hook may lint what has changed. Many look only at one kind of file. */
const SAMPLES: Record<string, (value: number) => string> = {
  md: (value) => `# Notes\n\nStep ${value}.\n`,
  py: (value) => `"""Settings."""\n\nLIMIT = ${value}\n`,
  ts: (value) => `export const limit = ${value};\n`,
  js: (value) => `export const limit = ${value};\n`,
  go: (value) => `package draft\n\nconst Limit = ${value}\n`,
  rs: (value) => `pub const LIMIT: u32 = ${value};\n`,
  rb: (value) => `LIMIT = ${value}\n`,
  sh: (value) => `#!/bin/sh\necho ${value}\n`,
};

function samples(stem: string, value: number): Record<string, string> {
  return Object.fromEntries(
    Object.entries(SAMPLES).map(([ending, text]) => [`src/draft/${stem}.${ending}`, text(value)]),
  );
}

/** A change alters a file's size, since git may see no difference in its time. */
export const dirtyFiles = {
  committed: samples('changed', 1),
  changed: samples('changed', 20),
  staged: samples('staged', 1),
  untracked: { ...samples('untracked', 1), 'draft-notes.txt': 'Notes.\n' },
};
