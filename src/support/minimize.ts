/** A few of the parts, in their order, that `suffice`. All of them together are taken to. This is delta debugging. */
export async function minimize<T>(parts: T[], suffice: (kept: T[]) => Promise<boolean>): Promise<T[]> {
  let kept = parts;
  for (let size = parts.length; size >= 1; size = size === 1 ? 0 : Math.ceil(size / 2)) {
    for (let start = 0; start < kept.length; ) {
      const fewer = kept.toSpliced(start, size);
      if (await suffice(fewer)) kept = fewer;
      else start += size;
    }
  }
  return kept;
}
