import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/client/**', 'test/package/**'],
    setupFiles: 'test/own-home.ts',
    // A test mostly waits for its hooks, so one core more than vitest would take.
    maxWorkers: '100%',
    // Most tests start real sandboxes and real hooks.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
