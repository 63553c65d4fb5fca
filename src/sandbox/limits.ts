const MIB = 1024 * 1024;

/** What one run of a hook may use. */
export const LIMITS = {
  outputBytes: 16 * MIB,
  processes: 512,
  /** A hard stop in the kernel, threads included, for a flood that outruns the watchdog. */
  tasks: 4096,
  memoryBytes: 2048 * MIB,
  diskBytes: 512 * MIB,
  files: 200_000,
};
