import { relative, sep } from 'node:path';
import type { PlaywrightView } from '../../../browser/capture/inspection.js';
import { parseKeyChord } from '../../../core/keys.js';
import { safeFileName } from '../../../files/work-folder.js';
import { exactly, type Locator, ruleOf } from '../../../injected/bundles/inspect/locator.js';
import type { ChoiceInput } from '../../../injected/bundles/protocol.js';
import { collapse } from '../../../selectors/text-match.js';
import type { BoundStep, Target } from '../../../workflow/bound-step.js';
import { type FieldValue, fieldTarget } from '../../../workflow/field-values.js';
import { isInput, type Sighting, type Use, useOfCheck } from '../../skills/sightings.js';
import type { Operation, Replay } from './replay.js';
import { quote, type SpecCode, valueNamed } from './spec-code.js';
import type { Placed, SpecLocators } from './spec-locators.js';
import { SpecNames } from './spec-names.js';

export type Helper = 'site' | 'expectWrite' | 'loaded' | 'turnTo' | 'besideTest';

type Check = Pick<BoundStep<'assert'>, 'target' | 'hidden' | 'expectedText' | 'expectedValue'>;

const CLICKS = { single: 'click()', double: 'dblclick()', right: "click({ button: 'right' })" };

/** Writes the body of the test. */
export class SpecSteps {
  readonly #statements: string[] = [];
  readonly #names = new SpecNames();
  /** The functions that the body calls. */
  readonly helpers = new Set<Helper>();
  /** A `wait_for`, which is left out if the next line waits for the same element. */
  #awaited: { locator: string; line: number } | undefined;
  #dialogs = 0;
  #tabs: { first: number; now: number } | undefined;
  #lastTurn: string | undefined;

  constructor(
    private readonly replay: Replay,
    private readonly locators: SpecLocators,
    private readonly code: SpecCode,
    private readonly folder: string,
  ) {
    for (const [at, operation] of replay.operations.entries()) this.#write(operation, replay.operations[at + 1]);
  }

  get lines(): string[] {
    return this.#names.resolve(this.#statements);
  }

  #write({ step, role, owner, description }: Operation, next: Operation | undefined): void {
    if (step.action === 'finish') return;
    if (step.action === 'assert-list-page') {
      const view = this.locators.take('page')?.view;
      this.#follow(view, false);
      this.#expectDialogs(view?.dialogs ?? 0);
      return;
    }
    const { plan, standIns } = this.replay;
    const words = description && standIns.templateOf(description).replace(/\{(\{[\w.-]+\})\}/g, '$1');
    const note = role === 'step' ? plan.steps[owner]?.definition.note : undefined;
    const comments = [role === 'step' && step.action !== 'assert' && !/^run-/.test(step.action) && words, note];
    for (const text of comments) if (text) this.#statements.push(`// ${collapse(String(text))}`);
    const bound = step as BoundStep;
    this.#perform(bound, words, next);
    if (bound.waitFor) this.#check({ target: { selector: bound.waitFor }, hidden: false });
  }

  #perform(step: BoundStep, description: string | undefined, next: Operation | undefined): void {
    const { code } = this;
    const lines = this.#statements;
    switch (step.action) {
      case 'navigate': {
        const base = this.replay.plan.baseUrl;
        const isOnSite = base !== undefined && `${step.url}/`.startsWith(`${base}/`);
        if (isOnSite) this.helpers.add('site');
        const url = code.text(isOnSite ? step.url.slice(base.length) : step.url, 'encodeURIComponent');
        lines.push(`await page.goto(${isOnSite ? 'site + ' : ''}${url});`);
        [this.#dialogs, this.#awaited, this.#lastTurn] = [0, undefined, undefined];
        break;
      }
      case 'click': {
        const text = step.promptText === undefined ? undefined : code.text(step.promptText);
        const answer = step.dialog === 'dismiss' ? 'dismiss()' : `accept(${text ?? 'dialog.defaultValue()'})`;
        if (step.dialog || text) lines.push(`page.once('dialog', (dialog) => dialog.${answer});`);
        this.#input('click', step.target, (it) => [`${it}.${CLICKS[step.gesture ?? 'single']}`]);
        break;
      }
      case 'fill': {
        // Many forms take a value only when its field is left, which the next field or a key does by itself.
        const staysOpen = !step.waitFor && (next?.step.action === 'fill' || next?.step.action === 'key-press');
        this.#input('fill', step.target, (it, { writes }) => [
          `${it}.fill(${code.text(step.value)})`,
          ...(staysOpen && writes.length === 0 ? [] : [`${it}.blur()`]),
        ]);
        break;
      }
      case 'fill-list':
        for (const [at, value] of step.values.entries()) {
          // A list's field often loses its placeholder, and with it its name, to the first item.
          const unseen: Locator | undefined = at > 0 ? [{ by: 'css', source: ':focus' }] : undefined;
          const calls = (it: string) => [`${it}.fill(${code.text(value)})`, "page.keyboard.press('Enter')"];
          this.#input('fill', step.target, calls, { unseen });
        }
        break;
      case 'select':
      case 'selectLabel':
        this.#input('choose', step.target, (it, placed) => this.#choose(step, it, placed), { choice: step.value });
        break;
      case 'check':
      case 'uncheck':
        this.#input('toggle', step.target, (it) => [
          `${it}.${step.action === 'check' && step.checked ? '' : 'un'}check()`,
        ]);
        break;
      case 'set':
        for (const field of step.fields) this.#set(field);
        break;
      case 'hover':
        this.#input('click', step.target, (it) => [`${it}.hover()`]);
        break;
      case 'drag': {
        const [place] = this.#find('see', step.to);
        this.#input('click', step.target, (it) => [`${it}.dragTo(${place})`]);
        break;
      }
      case 'scroll':
        this.#input('click', step.target, (it) => [`${it}.scrollIntoViewIfNeeded()`]);
        break;
      case 'key-press': {
        const { modifiers, key } = parseKeyChord(step.key);
        const press = `press(${quote([...modifiers, key].map((each) => each.key).join('+'))})`;
        if (step.target) this.#input('fill', step.target, (it) => [`${it}.${press}`]);
        else {
          const sighting = this.locators.take('fill');
          this.#follow(sighting?.view, true);
          this.#send([`page.keyboard.${press}`], sighting?.writes ?? []);
        }
        break;
      }
      case 'upload': {
        const files = step.files.map(
          (file) => `besideTest(${quote(relative(this.folder, file).replaceAll(sep, '/'))})`,
        );
        this.helpers.add('besideTest');
        this.#input('upload', step.target, (it, { kind }) => [
          kind === 'other'
            ? `Promise.all([page.waitForEvent('filechooser').then((chooser) => chooser.setFiles([${files.join(', ')}])), ${it}.click()])`
            : `${it}.setInputFiles([${files.join(', ')}])`,
        ]);
        break;
      }
      case 'wait':
        if (step.target) this.#check({ target: step.target, hidden: step.hidden });
        if (step.durationMs !== undefined) lines.push(`await page.waitForTimeout(${step.durationMs});`);
        break;
      case 'assert':
        this.#check(step, description);
        break;
      case 'extract': {
        // A test has no result to put a list or a view in, and no later step can use one.
        if (step.whole) break;
        const [it, { kind }] = this.#find('read', step.target);
        const text = kind === 'select' ? `${it}.locator('option:checked')` : it;
        this.#awaitLoading();
        this.#names.forget();
        lines.push(
          `${valueNamed(step.as)} = ${kind === 'field' ? `await ${it}.inputValue()` : `(await ${text}.innerText()).trim()`};`,
        );
        break;
      }
      case 'screenshot': {
        const path = `test.info().outputPath(${quote(`${safeFileName(step.name ?? 'page')}.png`)})`;
        lines.push(`await page.screenshot({ path: ${path}, mask: [page.locator('input, textarea')] });`);
        break;
      }
      case 'run-workflow':
        break;
      default:
        step satisfies never;
    }
  }

  /** Repeats the inputs that the field took when the test was recorded. */
  #set({ label, value }: FieldValue): void {
    const target = fieldTarget(label, '');
    const [text = '', ...more] = [value].flat();
    let use = this.locators.nextUseOf(target);
    if (!use) this.#statements.push(`// ${collapse(label)} held its value already when this was recorded.`);
    for (let isFirst = true; use; isFirst = false, use = this.locators.nextUseOf(target)) {
      const values = isFirst && more.length === 0 && text !== '' ? undefined : [text, ...more].filter(Boolean);
      // A radio button's value is its label, and it is always turned on.
      const checked = !/^(false|no|off)$/i.test(text);
      if (use === 'fill') this.#perform({ action: 'fill', target, value: text }, undefined, undefined);
      else if (use === 'choose') this.#perform({ action: 'select', target, value: text, values }, undefined, undefined);
      else
        this.#input('toggle', target, (it) => [
          checked
            ? `${it}.check()`
            : `${it}.setChecked(await ${it}.evaluate((box) => box.matches('[type=radio], [role=radio]')))`,
        ]);
    }
  }

  /** In a custom list, clicks each option whose `aria-selected` is not as wanted. */
  #chooseOnly(values: string[], control: string, kind: Placed['kind']): string[] {
    const labels = `[${values.map((value) => this.code.text(value)).join(', ')}]`;
    if (kind === 'select') return [`${control}.selectOption(${labels})`];
    const options = "page.getByRole('option')";
    const isWrong = `${labels}.includes((await option.innerText()).trim()) !== ((await option.getAttribute('aria-selected')) === 'true')`;
    return [
      `${control}.click()`,
      `${options}.first().waitFor()`,
      `${options}.all().then(async (all) => { for (const option of all) if (${isWrong}) await option.click(); })`,
      `expect(page.getByRole('option', { selected: true })).toHaveCount(${values.length})`,
      "page.keyboard.press('Escape')",
    ];
  }

  #choose(step: BoundStep<'select' | 'selectLabel'>, control: string, { inputs, kind }: Placed): string[] {
    const { code } = this;
    if ('values' in step && step.values) return this.#chooseOnly(step.values, control, kind);
    const pair = step.action === 'selectLabel' ? /^(.+?)\s*=\s*(.+)$/s.exec(step.value)?.slice(1) : undefined;
    const texts = pair ?? [step.value];
    if (kind === 'select') {
      const labels = inputs?.flatMap((input) => (input.kind === 'native' ? [input.label] : [])) ?? texts;
      const options = labels.map((label) => `{ label: ${code.text(label)} }`).join(', ');
      return [`${control}.selectOption(${labels.length === 1 ? options : `[${options}]`})`];
    }
    if (inputs && !inputs.some((input) => input.kind === 'option')) {
      // It was chosen already, and a click on the option might take the choice back.
      const shows = code.regExp({ text: step.value, match: 'word' });
      return [`expect(${control}).${kind === 'field' ? 'toHaveValue' : 'toContainText'}(${shows})`];
    }
    const usual = texts.flatMap((text): ChoiceInput[] => [
      step.action === 'select' ? { kind: 'open' } : { kind: 'type', locator: [] },
      { kind: 'option', locator: [{ by: 'role', role: 'option', name: exactly(text) }] },
    ]);
    let chosen = 0;
    return (inputs ?? usual).flatMap((input) => {
      if (!('locator' in input)) return [`${control}.click()`];
      const focused = chosen === 0 ? control : "page.locator(':focus')";
      const it = input.locator.length > 0 ? code.locator(input.locator) : focused;
      if (input.kind === 'type') return [`${it}.fill(${code.text(texts[chosen] ?? step.value)})`];
      chosen++;
      return [`${it}.click()`];
    });
  }

  #check({ target, hidden, expectedText: text, expectedValue: value }: Check, description?: string): void {
    const { code } = this;
    const lines = this.#statements;
    const [it, { kind }] = this.#find(useOfCheck(hidden, text, value), target);
    const expect = (subject: string, matcher: string) =>
      lines.push(`await expect(${subject}${description ? `, ${quote(description)}` : ''}).${matcher};`);
    const shown = kind === 'select' ? `${it}.locator('option:checked')` : it;
    if (hidden) {
      // A list that is still loading lacks every row.
      this.#awaitLoading();
      expect(it, 'toHaveCount(0)');
      return;
    }
    if (text?.value === '') expect(shown, "toHaveText('', { useInnerText: true })");
    else if (text) expect(shown, `toContainText(${code.regExp(ruleOf(text, 'contained'))}, { useInnerText: true })`);
    if (value !== undefined)
      expect(shown, `${kind === 'field' || !kind ? 'toHaveValue' : 'toHaveText'}(${code.text(value)})`);
    // A hidden element has a text and a value too.
    expect(it, 'toBeVisible()');
    if (!description) this.#awaited = { locator: it, line: lines.length - 1 };
  }

  #input(use: Use, target: Target, calls: (it: string, placed: Placed) => string[], options = {}): void {
    const [it, placed] = this.#find(use, target, options);
    this.#send(calls(it, placed), placed.writes);
  }

  #send(calls: string[], writes: Sighting['writes']): void {
    [this.#awaited, this.#lastTurn] = [undefined, undefined];
    const statements = calls.map((call) => `await ${call};`);
    if (writes.length === 0) {
      this.#statements.push(...statements);
      return;
    }
    this.helpers.add('expectWrite');
    const wanted = writes.map(({ method, path }) => quote(`${method} ${path}`)).join(', ');
    const inner = statements.map((line) => `  ${line}\n`).join('');
    this.#statements.push(`await expectWrite(page, [${wanted}], async () => {\n${inner}});`);
  }

  /** The element's locator, after the lines that bring the page to where it can be used. */
  #find(use: Use, target: Target, options = {}): [string, Placed] {
    const placed = this.locators.place(use, target, options);
    // Before any locator is named, since this may change the tab.
    this.#follow(placed.view, isInput(use));
    const isInRow = target.scope?.kind === 'row' || target.selector.parts.some(({ kind }) => kind === 'row');
    const row = isInRow ? rowOf(placed.locator) : undefined;
    const rowMark = row && this.#names.markFor(row, this.code.locator(row));
    const rest = placed.locator.slice(row?.length ?? 0);
    const it =
      rowMark && rest.length === 0 ? rowMark : this.#names.markFor(placed.locator, this.code.locator(rest, rowMark));
    if (this.#awaited?.locator === it && use !== 'gone') this.#statements.splice(this.#awaited.line, 1);
    this.#awaited = undefined;
    const turn = rowMark && this.replay.plan.profile.nextPage && `await turnTo(page, ${rowMark});`;
    if (turn && turn !== this.#lastTurn) {
      this.helpers.add('loaded').add('turnTo');
      this.#statements.push(turn);
      this.#lastTurn = turn;
    }
    return [it, placed];
  }

  #awaitLoading(): void {
    this.helpers.add('loaded');
    if (this.#statements.at(-1) !== this.#lastTurn) this.#statements.push('await loaded(page);');
  }

  /** Follows a tab that opened or closed, and waits for a dialog to close, since Playwright knows no top layer. */
  #follow(view: PlaywrightView | undefined, isSettled: boolean): void {
    if (!view) return;
    this.#tabs ??= { first: view.tabs, now: view.tabs };
    if (view.tabs !== this.#tabs.now) {
      this.#tabs.now = view.tabs;
      this.#names.forget();
      const count = view.tabs - this.#tabs.first + 1;
      this.#statements.push(
        `await expect.poll(() => context.pages().length).toBe(${count});`,
        'page = context.pages().at(-1);',
      );
    }
    if (!isSettled) return;
    if (view.dialogs < this.#dialogs || view.dialogs > Math.max(this.#dialogs, 1)) this.#expectDialogs(view.dialogs);
    this.#dialogs = view.dialogs;
  }

  #expectDialogs(count: number): void {
    this.#statements.push(`await expect(page.getByRole('dialog')).toHaveCount(${count});`);
    this.#dialogs = count;
  }
}

/** The start of a locator, up to its row and the filters that say which row. */
function rowOf(locator: Locator): Locator | undefined {
  const row = locator.findIndex((link) => link.by === 'role' && link.role === 'row');
  const end = locator.findIndex((link, at) => at > row && link.by !== 'has');
  return row < 0 ? undefined : locator.slice(0, end < 0 ? undefined : end);
}
