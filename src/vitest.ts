import { expect } from 'vitest';
import { type HookMatchers, matchers } from './testing/matchers.ts';

export { type SuiteOptions, testHooks } from './testing/suite.ts';
export type { HookMatchers };

declare module 'vitest' {
  // biome-ignore lint/suspicious/noExplicitAny: it must repeat vitest's own declaration
  interface Matchers<T = any> extends HookMatchers<T> {}
}

expect.extend(matchers);
