import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/client/*.test.ts'],
    globalSetup: 'test/client/install.ts',
    setupFiles: 'test/own-home.ts',
    // Each file keeps the machine busy by itself.
    fileParallelism: false,
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});
