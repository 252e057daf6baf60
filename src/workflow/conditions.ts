import { parseTemplate, type Template } from '../selectors/template.js';
import { unquoted } from './values.js';

/** What a condition says of the page. The runner knows how to check each claim, and knows no condition by name. */
export type Claim = 'logged-in' | 'row-present' | 'row-absent' | 'list-shown';

export type ConditionList = 'preconditions' | 'postconditions';

interface ConditionFormat {
  claim: Claim;
  /** In any other list it is reported as unchecked. */
  checkedIn: readonly ConditionList[];
  /** Set if it is about one object. Its argument names the object, or else this parameter does. */
  subjectParam?: string;
}

/** The conditions that a run checks. Any other name is legal, and is reported as unchecked. */
export const CONDITIONS: ReadonlyMap<string, ConditionFormat> = new Map(
  Object.entries<ConditionFormat>({
    user_logged_in: { claim: 'logged-in', checkedIn: ['preconditions', 'postconditions'] },
    resource_exists: { claim: 'row-present', checkedIn: ['preconditions'], subjectParam: 'name' },
    resource_name_in_list: {
      claim: 'row-present',
      checkedIn: ['preconditions', 'postconditions'],
      subjectParam: 'name',
    },
    resource_removed_from_list: { claim: 'row-absent', checkedIn: ['postconditions'], subjectParam: 'name' },
    resource_deleted: { claim: 'row-absent', checkedIn: ['postconditions'], subjectParam: 'name' },
    resource_list_page_visible: { claim: 'list-shown', checkedIn: ['postconditions'] },
    list_page_visible: { claim: 'list-shown', checkedIn: ['postconditions'] },
  }),
);

/** An entry of `preconditions` or `postconditions`. */
export interface NamedCondition {
  name: string;
  /** Absent if the name is unknown, or is not checked in this list. */
  claim?: Claim;
  /** What follows the colon. */
  argument?: Template;
  /** The object that it is about: its argument, or else the placeholder of its `subjectParam`. */
  subject?: Template;
}

/** Reads `name` or `name: argument`. */
export function parseNamedCondition(text: string, list: ConditionList): NamedCondition {
  const [head = '', ...rest] = text.split(':');
  const [name, written] = [head.trim(), rest.join(':').trim()];
  const argument = written ? parseTemplate(unquoted(written) ?? written) : undefined;
  const format = CONDITIONS.get(name);
  if (!format?.checkedIn.includes(list)) return { name, argument, subject: argument };
  const { claim, subjectParam } = format;
  return {
    name,
    claim,
    argument,
    subject: argument ?? (subjectParam ? parseTemplate(`{${subjectParam}}`) : undefined),
  };
}
