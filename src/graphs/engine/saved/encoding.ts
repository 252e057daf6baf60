/**
 * Values as JSON. What JSON lacks is an object whose only key begins with `$`, such as `{"$date": "…"}`;
 * a user's object of that shape is written as `$entries`.
 */
export type Encoded = null | boolean | number | string | Encoded[] | { [key: string]: Encoded };

export interface Decoder {
  secret(sources: string[]): string;
  /** Told of a value that could not be saved, such as a function. */
  lost(kind: string): void;
}

export function tagOf(value: Encoded): string | undefined {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return undefined;
  let tag: string | undefined;
  for (const key in value) {
    if (tag !== undefined || !key.startsWith('$')) return undefined;
    tag = key;
  }
  return tag;
}

export function encode(value: unknown, ancestors: object[] = []): Encoded {
  switch (typeof value) {
    case 'string':
    case 'boolean':
      return value;
    case 'number':
      return Number.isFinite(value) ? value : { $number: String(value) };
    case 'bigint':
      return { $bigint: String(value) };
    case 'undefined':
      return { $undefined: true };
    case 'object': {
      if (value === null) return null;
      if (ancestors.includes(value)) return { $lost: 'circular reference' };
      ancestors.push(value);
      const encoded = encodeObject(value, ancestors);
      ancestors.pop();
      return encoded;
    }
    default:
      return { $lost: typeof value };
  }
}

function encodeObject(value: object, ancestors: object[]): Encoded {
  const inner = (item: unknown) => encode(item, ancestors);
  if (Array.isArray(value)) return Array.from(value, inner);
  if (Object.getPrototypeOf(value) !== Object.prototype) {
    if (value instanceof Date) return { $date: value.toJSON() };
    if (value instanceof Map) return { $map: inner([...value]) };
    if (value instanceof Set) return { $set: inner([...value]) };
    if (value instanceof Uint8Array) return { $bytes: Buffer.from(value).toString('base64') };
    if ('toJSON' in value && typeof value.toJSON === 'function') return inner(value.toJSON());
    if (value instanceof Error) return inner({ ...value, name: value.name, message: value.message });
  }
  // Spread first, so that a key called `__proto__` is an ordinary one when it is assigned to.
  const fields: Record<string, Encoded> = { ...value };
  for (const key in fields) fields[key] = inner(fields[key]);
  return tagOf(fields) === undefined ? fields : { $entries: Object.entries(fields) };
}

export function decode(value: Encoded, decoder: Decoder): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => decode(item, decoder));
  const fields = Object.fromEntries(Object.entries(value).map(([key, item]) => [key, decode(item, decoder)]));
  const tag = tagOf(value);
  return tag === undefined ? fields : decodeTagged(tag, fields[tag], decoder);
}

function decodeTagged(tag: string, content: unknown, decoder: Decoder): unknown {
  switch (tag) {
    case '$secret':
      return decoder.secret(content as string[]);
    case '$text':
      return (content as string[]).join('');
    case '$number':
      return Number(content);
    case '$bigint':
      return BigInt(content as string);
    case '$date':
      return new Date((content as string | null) ?? Number.NaN);
    case '$map':
      return new Map(content as [unknown, unknown][]);
    case '$set':
      return new Set(content as unknown[]);
    case '$bytes':
      return Buffer.from(content as string, 'base64');
    case '$entries':
      return Object.fromEntries(content as [string, unknown][]);
    case '$lost':
      decoder.lost(String(content));
      return undefined;
    default:
      return undefined;
  }
}
