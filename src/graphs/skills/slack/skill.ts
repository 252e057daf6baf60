import { z } from 'zod';
import { pageInput, textInput } from '../rest/page.js';
import { restSkill, restTool } from '../rest/rest-skill.js';
import { postMessage, readChannel } from './messages.js';
import { slackService } from './service.js';

const channel = z.string().min(1).describe("The channel's ID, such as C012AB3CD, or a public channel's #name.");
const timestamp = z.string().regex(/^\d+(\.\d+)?$/, "must be a message's ts, such as 1712345678.000200");

export const slackSkill = restSkill({
  name: 'slack',
  service: slackService,
  usage: 'Read Slack with slack_read_channel. Use slack_post_message only when asked to.',
  tools: [
    restTool({
      name: 'slack_read_channel',
      description: "Reads a page of a Slack channel's messages, newest first, or of one thread, oldest first.",
      input: z.strictObject({
        channel,
        thread: timestamp.optional().describe('The ts of a message, to read its thread.'),
        oldest: timestamp.optional().describe('Only messages after this ts or Unix time.'),
        ...pageInput,
      }),
      readOnly: true,
      call: readChannel,
    }),
    restTool({
      name: 'slack_post_message',
      description: 'Posts a message to a Slack channel.',
      input: z.strictObject({
        channel,
        text: textInput(40_000).describe('Plain text, shown as written. It mentions nobody.'),
        thread: timestamp.optional().describe('The ts of a message, to reply in its thread.'),
      }),
      readOnly: false,
      call: postMessage,
    }),
  ],
});
