import { z } from 'zod';
import { clip } from '../../../core/clip.js';

/** The characters of people's writing that one answer may hold. */
export const TEXT_BUDGET = 30_000;

/** The input that every tool which lists things has. */
export const pageInput = {
  limit: z.int().min(1).max(50).default(20).describe('The most items to give. With fewer, long texts are cut less.'),
  cursor: z.string().optional().describe('The nextCursor of the previous answer, to get the next page.'),
};

export interface PageRequest {
  limit: number;
  cursor?: string;
}

/** Cuts the longest texts of a page until all fit the budget. Short ones leave their share to the others. */
export function withinBudget<Item extends { text: string }>(items: Item[]): Item[] {
  const lengths = items.map((item) => item.text.length).sort((a, b) => a - b);
  let left = TEXT_BUDGET;
  for (const [index, length] of lengths.entries()) {
    const share = Math.floor(left / (lengths.length - index));
    if (length > share) return items.map((item) => ({ ...item, text: clip(item.text, share) }));
    left -= length;
  }
  return items;
}

/** A text to publish. It is sent as written, but may not be blank. */
export function textInput(maxLength: number): z.ZodString {
  return z.string().max(maxLength).regex(/\S/, 'must not be blank');
}
