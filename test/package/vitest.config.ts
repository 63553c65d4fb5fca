import { defineConfig } from 'vitest/config';

// These install the package with npm, which takes minutes.
export default defineConfig({
  test: { include: ['test/package/*.test.ts'], setupFiles: 'test/own-home.ts' },
});
