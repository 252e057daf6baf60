// Looks at the page where a step missed, and proposes the selector and context that the engine confirms.

import type { Sighted, Survey, SurveyedItem, SurveyOrder } from '../../injected/bundles/protocol.js';
import type { Mode } from '../../injected/protocol.js';
import { parseScope } from '../../selectors/scope.js';
import { escapePlaceholders } from '../../selectors/template.js';
import { isLiteral, rankContained } from '../../selectors/text-match.js';
import type { Scope, Selector, Target } from '../../selectors/types.js';
import { type Candidate, type Fit, type Ranking, rank, rankTitles, type Sought } from './ranking.js';
import { type Aim, holderOf, selectorsFor, soughtBy, surroundingsOf, useOf, writtenOf } from './sought.js';

export interface Page {
  sight(target: Target, mode: Mode): Promise<Sighted[]>;
  survey(order: SurveyOrder): Promise<Survey>;
}

export interface Scene {
  page: Page;
  /** The step that uses each control, by the control's key. */
  taken: Map<string, string>;
  /** What the page showed before the step's input. */
  before: SurveyedItem[];
  /** The contexts of the workflow's steps, before any repair. */
  otherContexts: string[];
  paramValues: string[];
}

/** The step's new `selector` or `wait_for`, and its `context`. No context means that it has none afterwards. */
export interface Mend extends Pick<Fit, 'needsResource'> {
  selector: string;
  context?: string;
  reason: string;
}

export interface Abstention {
  doubt: string;
  candidates: string[];
}

interface Place {
  written?: string;
  scope?: Scope;
}

export const modeOf = (aim: Pick<Aim, 'step' | 'key'>): Mode =>
  useOf(aim) === 'see' || /^(assert|extract)$/.test(aim.step.definition.action) ? 'observe' : 'act';

const placeOf = (phrase: string): Place => ({ written: escapePlaceholders(phrase), scope: parseScope(phrase) });

function describe({ role, names, titles, placeholders }: SurveyedItem): string {
  const name = names[0] ?? placeholders[0];
  const title = titles.find((each) => !names.includes(each) && !each.endsWith('.'));
  return [role || 'text', name && `"${name}"`, title && `under "${title}"`].filter(Boolean).join(' ');
}

const listOf = ({ others }: Ranking): string[] =>
  others.map(({ item, objection }) => `${describe(item)}: ${objection}`);

/** The step's context under its new title, if the old one is gone from the page. */
async function renamedPlace(
  aim: Aim,
  { page, otherContexts }: Scene,
): Promise<(Place & { reason: string }) | undefined> {
  const { scope } = aim.target;
  if (!scope || !('label' in scope) || scope.text) return undefined;
  const { items, showsContext } = await page.survey({ scope });
  if (showsContext) return undefined;
  const shown = items.filter((item) => !item.behindDialog && !item.inNavigation);
  const titles = shown.flatMap((item) => [...item.titles, ...(item.action === 'click' ? [] : item.names)]);
  // A section that another step has always named is not this one under a new title.
  const taken = otherContexts.map(parseScope).flatMap((other) => ('label' in other ? other.label : []));
  // Where the selector is only a role, the context is the field's label, and is judged as strictly as any.
  const part = aim.target.selector.parts.at(-1);
  const isTitle = part?.kind === 'text' || (part?.kind === 'role' && (part.name ?? part.text) !== undefined);
  const found = rankTitles(scope.label, titles, taken, { ...surroundingsOf(aim), isTitle });
  if (!found) return undefined;
  const ending = scope.source.slice(scope.source.lastIndexOf(scope.label) + scope.label.length).replace(/^['"]/, '');
  const place = placeOf(found.title + ending);
  const isSameKind = place.scope?.kind === scope.kind;
  return isSameKind
    ? { ...place, reason: told(`"${scope.label}" is now titled "${found.title}"`, found.reasons) }
    : undefined;
}

const told = (finding: string, reasons: string[]): string =>
  reasons.length > 0 ? `${finding}: ${reasons.join('; ')}` : finding;

/** A wait for what was there already would pass before the step had any effect. */
function matchedBefore({ parts }: Selector, before: SurveyedItem[]): boolean {
  const part = parts.at(-1);
  if (part?.kind !== 'text' && part?.kind !== 'role') return true;
  const text = (part.kind === 'role' && part.name) || part.text;
  if (!text || !isLiteral(text)) return true;
  return before.some(
    ({ role, names }) =>
      (part.kind === 'text' || part.role === role) && names.some((name) => rankContained(name, text) !== undefined),
  );
}

async function addressOf(
  aim: Aim,
  sought: Sought,
  fit: Fit,
  place: Place,
  scene: Scene,
): Promise<Omit<Mend, 'reason'> | undefined> {
  const { item } = fit;
  const isWait = sought.use === 'see';
  const titled = item.titles.filter((title) => !item.names.includes(title)).map((title) => placeOf(`${title} section`));
  const elsewhere = aim.key === 'wait_for' ? [{}] : [{}, ...titled, ...(item.inDialog ? [placeOf('dialog')] : [])];
  const selectors = [{ written: writtenOf(aim), selector: aim.target.selector }, ...selectorsFor(aim, fit)];
  const isWorded = aim.target.selector.parts.at(-1)?.kind !== 'css';
  for (const { written: context, scope } of item.inContext ? [place] : elsewhere) {
    // The old selector is kept where only the place has changed, unless it would then match by its kind alone.
    for (const { written, selector } of selectors.slice(isWorded && sought.words !== sought.context?.label ? 0 : 1)) {
      if (isWait && matchedBefore(selector, scene.before)) continue;
      const matches = await scene.page.sight({ selector, scope }, modeOf(aim));
      const isIt = ({ keys, ignoredContext }: Sighted) => keys.includes(item.key) && !ignoredContext;
      if (isWait ? matches.length > 0 : matches.length === 1 && matches.every(isIt))
        return { selector: written, context };
    }
  }
  return undefined;
}

/** For a step whose selector still finds its target, though its context names nothing on the page. */
export async function proposeContext(aim: Aim, scene: Scene): Promise<Mend | undefined> {
  const place = await renamedPlace(aim, scene);
  return place && withPlaceAlone(aim, place, scene);
}

async function withPlaceAlone(
  aim: Aim,
  place: Place & { reason: string },
  { page, taken }: Scene,
): Promise<Mend | undefined> {
  const [only, rival] = await page.sight({ ...aim.target, scope: place.scope }, modeOf(aim));
  if (!only || rival || only.ignoredContext || only.behindDialog || taken.has(only.keys[0] ?? '')) return undefined;
  return { selector: writtenOf(aim), context: place.written, reason: place.reason };
}

export async function propose(missed: Aim, scene: Scene): Promise<Mend | Abstention> {
  const renamed = await renamedPlace(missed, scene);
  const moved = renamed && (await withPlaceAlone(missed, renamed, scene));
  if (moved) return moved;

  const { context } = missed.step.definition;
  const own = missed.target.scope ? { written: String(context), scope: missed.target.scope } : {};
  const place: Place = renamed ?? own;
  const aim = { ...missed, target: { ...missed.target, scope: place.scope } };
  const sought = soughtBy(aim, scene.paramValues);
  if (typeof sought === 'string') return { doubt: sought, candidates: [] };
  const within = holderOf(aim.target.selector);
  const { items } = await scene.page.survey({ within, scope: place.scope, withTexts: sought.use === 'see' });
  if (within && items.length === 0)
    return { doubt: 'the row or region that it names is not there, and a repair never picks another', candidates: [] };

  const wasThere = (item: SurveyedItem) =>
    scene.before.some(({ role, names }) => role === item.role && names[0] === item.names[0]);
  // The label of the field before a control lies above it too, but is no title of it.
  const labels = items.flatMap(({ action, names }) => (action === 'click' || action === 'assert' ? [] : names));
  const candidates = items.map(
    (item): Candidate => ({
      ...item,
      titles: item.titles.filter((title) => !labels.includes(title)),
      takenBy: scene.taken.get(item.key),
      wasThere: sought.use === 'see' && wasThere(item),
    }),
  );
  const ranking = rank(sought, candidates);
  const { chosen, doubt = '' } = ranking;
  if (!chosen) return { doubt, candidates: listOf(ranking) };
  const address = await addressOf(aim, sought, chosen, place, scene);
  if (!address) {
    const objection = sought.use === 'see' ? 'its words were there before the step' : 'no selector finds it alone';
    return {
      doubt: 'the control that fits cannot be named safely',
      candidates: [`${describe(chosen.item)}: ${objection}`, ...listOf(ranking)],
    };
  }
  const reason = told(
    `the page has ${describe({ ...chosen.item, names: [chosen.name, ...chosen.item.names] })}`,
    chosen.reasons,
  );
  return {
    ...address,
    needsResource: chosen.needsResource,
    reason: renamed ? `${renamed.reason}, and ${reason}` : reason,
  };
}
