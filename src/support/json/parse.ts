/** Undefined for text that is not JSON. A BOM is allowed. */
export function parseOrNothing(json: string): unknown {
  try {
    return JSON.parse(json.replace(/^\uFEFF/, ''));
  } catch {
    return undefined;
  }
}
