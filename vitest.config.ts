import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/client/**', 'test/package/**'],
    setupFiles: 'test/own-home.ts',
    // Most tests start real sandboxes and real hooks.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
