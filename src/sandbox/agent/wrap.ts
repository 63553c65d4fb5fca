export type AnyFunction = (...args: unknown[]) => unknown;

/** Puts `replacement` in the place of a method. It gets the real one first, bound to the same `this`. */
export function wrap(
  holder: object,
  name: string,
  replacement: (this: unknown, real: AnyFunction, ...args: unknown[]) => unknown,
): void {
  const real: AnyFunction = Reflect.get(holder, name);
  const wrapper = function (this: unknown, ...args: unknown[]): unknown {
    return replacement.call(this, real.bind(this), ...args);
  };
  // Such as the form that `util.promisify` takes.
  Object.defineProperties(wrapper, Object.getOwnPropertyDescriptors(real));
  Reflect.set(holder, name, wrapper);
}
