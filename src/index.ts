// Everything exported here is promised for good. Each folder's `public.ts` names its share.

export * from './catalog/public.js';
export * from './core/public.js';
export * from './graphs/agents/public.js';
export * from './graphs/api/public.js';
export * from './graphs/skills/public.js';
export * from './graphs/stages/public.js';
export * from './graphs/templates/public.js';
export * from './runner/public.js';
export * from './tools/public.js';
