import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/client/**', 'test/package/**'],
    setupFiles: 'test/own-home.ts',
    // A test mostly waits for its hooks, so vitest's own choice would leave cores idle.
    maxWorkers: availableParallelism() + 1,
    // Most tests start real sandboxes and real hooks.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
