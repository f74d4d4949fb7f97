#!/usr/bin/env node
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import path from 'node:path';
import test from 'node:test';
import { promisify } from 'node:util';

import { commandCampaign, Daemon, hostileName, program, titles, until, webhook } from './harness.js';

const run = promisify(execFile);

test('an alert is retried until it arrives, and its secrets stay out of logs and records', async (t) => {
  const hook = await webhook(t, (call, calls) =>
    (calls.filter((other) => other.url === call.url).length === 1 ? 503 : 200));
  const daemon = await new Daemon(t).start(['--verbose']);
  daemon.submit(commandCampaign({ name: hostileName, trials: 20, more:
    `alerts: {webhook: "${hook.url}/hush1", token: hush2, heartbeat: "${hook.url}/hush3"}` }));
  await until('the end is told', () => titles(hook).length > 0);
  assert.deepEqual(titles(hook), [`Finished: ${hostileName}`]);
  const alert = hook.calls.findLast((call) => call.url === '/hush1');
  assert.equal(alert.headers.authorization, 'Bearer hush2');
  assert.match(alert.body.toString(), /^\d+ trials in .* Best: /);
  assert.equal(hook.calls.find((call) => call.url === '/hush3').headers.authorization, undefined);

  const status = await daemon.reach('it has ended', ({ state }) => state === 'idle');
  assert.match(daemon.log, /alerts.webhook: the server answered HTTP 503; trying again/);
  assert.doesNotMatch(daemon.log + JSON.stringify(status), /hush/);
  await assert.rejects(run('grep', ['-r', 'hush', path.join(daemon.state, status.queue[0].folder)]), { code: 1 });
});

test('a webhook that hangs does not hold up the rig', async (t) => {
  const hook = await webhook(t, () => null);
  const daemon = await new Daemon(t).start();
  const more = `alerts: {webhook: "${hook.url}", heartbeat: "${hook.url}"}`;
  daemon.submit(commandCampaign({ trials: 20, more }));
  daemon.submit(commandCampaign({ trials: 2, more }));
  await daemon.reach('both finish', ({ queue }) => queue[1].state === 'finished');
  assert.ok(hook.calls.length > 0);
  await daemon.end('SIGKILL');
});

test('a stall is told once, and so is its end', async (t) => {
  const hook = await webhook(t);
  const file = new Daemon(t).write('stall.yaml', commandCampaign({ trials: 1, delay: 1.6, more:
    `alerts: {webhook: "${hook.url}", stall: 1s}` }));
  await run(program, ['run', file, '--out', `${file}.out`, '--no-report']);
  assert.match(titles(hook).join(), /^(Stalled: night,Running again: night,)+Finished: night$/);
});

test('check --trial sends a test alert, in which a name cannot mention anyone', async (t) => {
  let status = 200;
  const hook = await webhook(t, () => status);
  const file = new Daemon(t).write('slack.yaml', commandCampaign({ name: hostileName, more:
    `alerts: {webhook: "${hook.url}/hush", form: slack}` }));
  await run(program, ['check', file]);
  assert.equal(hook.calls.length, 0);
  await run(program, ['check', file, '--trial']);
  const { text, mrkdwn } = JSON.parse(hook.calls[0].body);
  assert.equal(mrkdwn, false);
  assert.ok(text.includes(hostileName.replaceAll('<', '&lt;').replaceAll('>', '&gt;')));

  status = 404;
  await assert.rejects(run(program, ['check', file, '--trial']), { code: 1, stderr: /alerts.webhook: .* 404/ });
  await assert.rejects(run(program, ['check', file, '--set', 'alerts.webhook=ntfy.example.org/x']), { code: 2 });
});
