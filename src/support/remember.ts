/** `make`, called once for each first argument. The result is kept for as long as that argument lives. */
export function remembered<Key extends object, Rest extends unknown[], Value>(
  make: (key: Key, ...rest: Rest) => Value,
): (key: Key, ...rest: Rest) => Value {
  const values = new WeakMap<Key, Value>();
  return (key, ...rest) => {
    if (!values.has(key)) values.set(key, make(key, ...rest));
    return values.get(key) as Value;
  };
}

/** `make`, called once for each text while it is among the last few. Long texts are not kept. */
export function recent<Value>(make: (text: string) => Value): (text: string) => Value {
  const values = new Map<string, Value>();
  return (text) => {
    if (text.length > 4096) return make(text);
    if (values.size > 64) values.clear();
    if (!values.has(text)) values.set(text, make(text));
    return values.get(text) as Value;
  };
}
