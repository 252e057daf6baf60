import { isRecord, parseJson } from '../../core/data-path.js';

/** The JSON in a model's message: all of it, else its last code block, else its last whole object or array. */
export function extractJson(message: string): unknown {
  const blocks = [...message.matchAll(/^\s*```\w*\s*\n(.*?)\n\s*```/gms)].map((match) => match[1] ?? '');
  for (const text of [message, ...blocks.reverse()]) {
    const value = parseJson(text);
    if (value !== undefined) return value;
  }
  const embedded = embeddedValues(message);
  // Prose has brackets of its own, as in "see [1]".
  return embedded.findLast((value) => isRecord(value) || String(value).match(/[^\d,]/)) ?? embedded.at(-1);
}

function embeddedValues(text: string): unknown[] {
  const values: unknown[] = [];
  const opening = /\{\s*["}]|\[\s*["{[\]\dtfn-]/g;
  for (let match = opening.exec(text); match !== null; match = opening.exec(text)) {
    const end = endOfBrackets(text, match.index);
    // What lies inside a value that is cut off or broken is only a part of the answer.
    if (end === undefined) break;
    const value = parseJson(text.slice(match.index, end));
    if (value !== undefined) values.push(value);
    opening.lastIndex = end;
  }
  return values;
}

function endOfBrackets(text: string, start: number): number | undefined {
  const token = /"(?:[^"\\]|\\.)*"|[[\]{}]/g;
  token.lastIndex = start;
  let depth = 0;
  for (let match = token.exec(text); match !== null; match = token.exec(text)) {
    if (match[0] === '{' || match[0] === '[') depth += 1;
    if (match[0] === '}' || match[0] === ']') depth -= 1;
    if (depth === 0) return token.lastIndex;
  }
  return undefined;
}
