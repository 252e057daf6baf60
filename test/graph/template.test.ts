import { describe, expect, it } from 'vitest';
import { WorkflowState } from '../../src/graphs/engine/state.js';
import { renderTemplate, resolveTemplate } from '../../src/graphs/engine/template.js';

const state = new WorkflowState({
  input: { goal: 'ship', ticket: 'T-1', who: 'input' },
  who: 'state',
  plan: { tasks: ['a', 'b'], rows: [{ id: 1 }, { id: 2 }] },
  'read-pool': { port: 80 },
  'pool.create': { ok: true },
  markup: '<a href="x">&{{goal}}</a>',
  log: 'lines',
  zero: 0,
  no: false,
  empty: '',
  nothing: null,
});

describe('templates', () => {
  it.each([
    ['{{who}} {{goal}}', 'state ship'],
    ['{{input.who}} {{state.who}} {{input.ticket}}', 'input state T-1'],
    ['{{state.plan.tasks.length}} {{goal.length}}', '2 4'],
    ['{{plan.tasks.1}} {{plan.rows.0.id}} {{plan.tasks.[0]}}', 'b 1 a'],
    ['{{plan.rows}} {{{plan.tasks}}}', '[{"id":1},{"id":2}] ["a","b"]'],
    ['{{markup}}', '<a href="x">&{{goal}}</a>'],
    ['{{zero}}{{zero}} {{no}} [{{empty}}] {{nothing}}', '00 false [] null'],
    ['{{read-pool.port}} {{pool.create.ok}} {{log}}', '80 true lines'],
    ['{{#each plan.rows}}{{@index}}:{{id}}:{{input.goal}} {{/each}}', '0:1:ship 1:2:ship '],
    ['{{#each plan.tasks as |task|}}\n- {{task}}{{this}}\n{{/each}}', '- aa\n- bb\n'],
    ['{{#if absent.deeply}}yes{{else}}no {{who}}{{/if}}', 'no state'],
    ['{{lookup plan.tasks 1}} \\{{who}}', 'b {{who}}'],
  ])('renders %j', (template, expected) => {
    expect(renderTemplate(template, state)).toBe(expected);
  });

  it.each(['{{absent}}', '{{state.goal}}', '{{plan.constructor}}', '{{#each plan.rows}}{{name}}{{/each}}'])(
    'refuses %s, which has no value',
    (template) => expect(() => renderTemplate(template, state)).toThrow(/has no value/),
  );

  it('says what is there in place of a missing value', () => {
    expect(() => renderTemplate('{{plan.task}}', state)).toThrow(/\{\{plan.task\}\}.*plan has tasks, rows/);
  });

  it('gives the value itself for a lone path', () => {
    expect(resolveTemplate('{{plan.tasks}}', state)).toEqual(['a', 'b']);
    expect(resolveTemplate('{{goal}}-{{zero}}', state)).toBe('ship-0');
  });
});
