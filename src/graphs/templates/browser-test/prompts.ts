export const PREFLIGHT_PROMPT = `Read this test of a web application. Give it a title, and list each thing that it says must hold.
Do not run it, and add no assertion of your own. Each must be one that a look at the page can settle.

<spec>
{{testSpec}}
</spec>`;

export const EXECUTE_PROMPT = `Run this test in the browser. Each step that passes is recorded, and the recording is replayed later with no model,
so start with a navigate step or a workflow, and make no change that the test does not ask for.

<spec>
{{testSpec}}
</spec>

Check each of these assertions, at the point where it must hold, with a browser_step whose action is "assert" and whose
description is the assertion's description, word for word. The check must be one that fails when the assertion is
false. Check what was saved in the row or the field that shows it afterwards, not in the form.

{{preflight.assertions}}

If a step cannot be done or an assertion does not hold, do not work around it: answer with success false, and say why.`;
