#!/usr/bin/env node
// One daemon runs ten bad nights on the twin, while a page watches and alerts go out. Its memory and
// descriptors, read while it is idle after each, must stay flat. Takes about eight minutes.
// usage: bench/ten-nights.js [BUDGET]
import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { Daemon, webhook } from '../tests/daemon/harness.js';

const NIGHTS = 10, WARM_UP_NIGHTS = 3, MOST_GROWTH = 1.1;
const budget = process.argv[2] ?? '15h';

function footprint(pid) {
  const status = fs.readFileSync(`/proc/${pid}/status`, 'utf8');
  const field = (name) => Number(new RegExp(`${name}:\\s*(\\d+)`).exec(status)[1]);
  return { megabytes: field('RssAnon') / 1024, threads: field('Threads'),
    descriptors: fs.readdirSync(`/proc/${pid}/fd`).length };
}

async function watchUntilIdle(daemon, night) {
  for (let state = 'queued'; state !== 'finished'; await sleep(1000)) {
    state = (await daemon.status()).queue[night - 1].state;
    assert.match(state, /queued|running|finished/, daemon.log);
    await daemon.request(`api/campaigns/${night}`);
    await daemon.request('api/cameras/0');
  }
}

test('ten nights in one process', async (t) => {
  const hook = await webhook(t);
  const daemon = await new Daemon(t).start();
  const readings = [];
  for (let night = 1; night <= NIGHTS; night++) {
    const settings = [`seed=${night}`, `budget=${budget}`, `alerts.webhook=${hook.url}`];
    const submitted = daemon.cli('submit', 'config/bad-night.yaml', ...settings.flatMap((set) => ['--set', set]));
    assert.equal(submitted.status, 0, submitted.stderr);
    await watchUntilIdle(daemon, night);
    readings.push(footprint(daemon.process.pid));
    console.log(`night ${night}: ${JSON.stringify(readings.at(-1))}`);
  }
  const early = readings.slice(0, WARM_UP_NIGHTS), last = readings.at(-1);
  const most = (name) => Math.max(...early.map((reading) => reading[name]));
  assert.ok(last.megabytes <= MOST_GROWTH * most('megabytes'), 'memory grew');
  assert.ok(last.descriptors <= most('descriptors'), 'descriptors grew');
  assert.ok(last.threads <= most('threads'), 'threads grew');
});
