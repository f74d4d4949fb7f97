#!/usr/bin/env node
// usage: stop.test.js FAULT, which is one of the twin's that locks the arm
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import path from 'node:path';
import test from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

import { Daemon, program, titles, until, webhook } from './harness.js';

const run = promisify(execFile);
const kind = process.argv[2];

test(`a night with a ${kind} waits, alerts once, and goes on after an answer`, async (t) => {
  const hook = await webhook(t);
  const daemon = await new Daemon(t).start();
  const set = { 'glue.warm_up': '2s', 'twin.glue.warm_up': '2s', 'glue.bond': '5s', 'twin.glue.set': '2s',
    'twin.faults': [{ kind, at: '4min' }] };
  daemon.submit(JSON.stringify({ name: 'night', budget: '10min', costs: { build: '2min' },
    search: { confirm: 0 }, alerts: { webhook: hook.url },
    rig: { kind: 'lab', file: path.resolve('config/lab.twin.yaml'), set } }));
  const { campaign } = await daemon.reach('it waits', ({ state }) => state === 'waiting');
  await sleep(1000);
  assert.equal((await daemon.status()).campaign.trials, campaign.trials);
  const folder = path.join(daemon.state, (await daemon.status()).queue[0].folder);
  await assert.rejects(run(program, ['setup', 'stock', 'config/lab.twin.yaml', '--out', folder]),
    { code: 2, stderr: /stop it first/ });
  assert.equal(daemon.cli('answer').status, 0);
  const { queue } = await daemon.reach('it has ended', ({ state }) => state === 'idle');
  await until('the end is told', () => titles(hook).length >= 2);
  assert.deepEqual(titles(hook), ['Needs a person: night (simulated)', 'Finished: night (simulated)']);
  assert.ok(daemon.exported(queue[0]).filter((row) => row.outcome === 'ok').length > campaign.trials);
});
