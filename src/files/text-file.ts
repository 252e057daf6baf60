import { isUtf8 } from 'node:buffer';
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { codeOf, messageOf } from '../core/errors.js';
import { ProblemsError } from '../core/problems.js';

export const MAX_FILE_BYTES = 2 * 1024 * 1024;
const CHUNK_BYTES = 64 * 1024;

export interface TextFileOptions {
  maxBytes?: number;
  /** Read what is not Unicode as Windows-1252, as a spreadsheet saves CSV. Otherwise that is an error. */
  windows1252?: boolean;
}

const READ_FAILURES: Record<string, string> = {
  ENOENT: 'There is no such file.',
  ENOTDIR: 'There is no such file.',
  EISDIR: 'This is a folder, not a file.',
  EACCES: 'There is no permission to read this file.',
};

// Bytes 0x80 to 0x9F. Some versions of Node decode Windows-1252 as Latin-1, which lacks them.
const WINDOWS_1252_EXTRAS = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

/** A user's text file, with no byte-order mark and with `\n` line ends. Throws a `ProblemsError` that names it. */
export function readTextFile(file: string, options: TextFileOptions = {}): string {
  return decodeText(readBytes(file, options.maxBytes), { ...options, file });
}

/** A file to be edited. `text` keeps its byte-order mark and line ends, and `encode` gives bytes in its encoding. */
export function readTextAsSaved(file: string): { text: string; encode(text: string): Buffer } {
  const bytes = readBytes(file);
  // Refuses what is not text.
  decodeText(bytes, { file });
  const order = utf16ByteOrder(bytes);
  const encoding = order ? 'utf16le' : 'utf8';
  const swapped = (buffer: Buffer) => (order === 'big' ? buffer.swap16() : buffer);
  return { text: swapped(bytes).toString(encoding), encode: (text) => swapped(Buffer.from(text, encoding)) };
}

function readBytes(file: string, maxBytes = MAX_FILE_BYTES): Buffer {
  let bytes: Buffer | undefined;
  try {
    bytes = readAtMost(file, maxBytes);
  } catch (error) {
    const code = codeOf(error) ?? '';
    const message = READ_FAILURES[code] ?? `The file cannot be read: ${messageOf(error)}.`;
    throw new ProblemsError(code === 'ENOENT' ? 'file_not_found' : 'file_unreadable', [{ file, message }]);
  }
  if (bytes) return bytes;
  const limit = maxBytes >= 1024 * 1024 ? `${maxBytes / 1024 / 1024} MiB` : `${maxBytes} bytes`;
  const message = `The file is too large: the size limit is ${limit}.`;
  throw new ProblemsError('file_too_large', [{ file, message, suggestion: 'Split it into several files.' }]);
}

/** Not chardet: it guesses wrong on short files, and reads `PASSWORD=pässword` in Windows-1252 as Shift_JIS. */
export function decodeText(bytes: Buffer, { file, windows1252 }: TextFileOptions & { file?: string } = {}): string {
  const refuse = (message: string, line?: number) =>
    new ProblemsError('file_not_text', [{ file, line, message, suggestion: 'Save it as plain text in UTF-8.' }]);
  const order = utf16ByteOrder(bytes);
  let text: string;
  if (order) {
    if (bytes.length % 2 === 1) throw refuse('The file looks like UTF-16, but ends in the middle of a character.');
    text = (order === 'big' ? Buffer.from(bytes).swap16() : bytes).toString('utf16le');
  } else text = bytes.toString('utf8');
  if (text.includes('\0')) throw refuse('This is not a text file.');
  if (!order && !isUtf8(bytes)) {
    if (!windows1252) throw refuse('The text is not UTF-8.', text.slice(0, text.indexOf('\ufffd')).split('\n').length);
    text = bytes.toString('latin1').replace(/[\x80-\x9f]/g, (c) => WINDOWS_1252_EXTRAS.charAt(c.charCodeAt(0) - 0x80));
  }
  return text.replace(/^\ufeff+/, '').replace(/\r\r\n|\r\n?/g, '\n');
}

/** Undefined past the limit. The size is not taken on trust, since a pipe has none. */
function readAtMost(file: string, maxBytes: number): Buffer | undefined {
  const descriptor = openSync(file, 'r');
  try {
    const { size } = fstatSync(descriptor);
    if (size > maxBytes) return undefined;
    const chunks: Buffer[] = [];
    for (let total = 0; total <= maxBytes; ) {
      const chunk = Buffer.allocUnsafe(size || CHUNK_BYTES);
      const count = readSync(descriptor, chunk);
      chunks.push(chunk.subarray(0, count));
      total += count;
      if (count === 0 || total === size) return Buffer.concat(chunks);
    }
    return undefined;
  } finally {
    closeSync(descriptor);
  }
}

/** Without a byte-order mark, UTF-16 shows in the zero half of each Latin character. */
function utf16ByteOrder(bytes: Buffer): 'little' | 'big' | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'little';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'big';
  const sample = bytes.subarray(0, 1024);
  if (!sample.includes(0)) return undefined;
  const zerosAt = (parity: number) => sample.filter((byte, index) => byte === 0 && index % 2 === parity).length;
  const [even, odd] = [zerosAt(0), zerosAt(1)];
  if (Math.abs(even - odd) < sample.length / 10) return undefined;
  return odd > even ? 'little' : 'big';
}
