// Starts the real program as a daemon on a scratch folder, and talks to it as users do.

import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const program = process.env.MOTHERLAB ?? path.resolve('build/motherlab');
export const hostileName = '=<img src=x onerror=alert(1)> "a" `id` $(id) \\ <!channel>';

export async function until(what, check) {
  for (const deadline = Date.now() + 120000; Date.now() < deadline; await sleep(50)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`timed out waiting until ${what}`);
}

// A campaign of `trials` trials on a command rig that takes `delay` real seconds for each.
export function commandCampaign({ name = 'night', trials = 40, delay = 0.02, more = '' } = {}) {
  const run = JSON.stringify([process.execPath, path.resolve('tests/daemon/rig.js'), String(delay)]);
  return `name: ${JSON.stringify(name)}
rig: {kind: command, run: ${run}}
budget: ${60 + trials * 60}s
costs: {build: 60s, trial: 60s}
space: {control: {x: {from: 0, to: 9999, step: 1}}}
search: {strategy: random, trials: 1}
${more}`;
}

export class Daemon {
  log = '';

  constructor(test) {
    this.folder = fs.mkdtempSync('/dev/shm/motherlab-test-');
    // Longer than a socket's path may be.
    this.state = path.join(this.folder, 'state'.repeat(25));
    test.after(async () => {
      const status = await this.end('SIGTERM');
      fs.rmSync(this.folder, { recursive: true });
      if (status) throw new Error(`the daemon ended with ${status}:\n${this.log}`);
    });
  }

  async start(options = [], env = {}) {
    this.process = spawn(program, ['daemon', '--state', this.state, '--http', '127.0.0.1:0', ...options],
      { stdio: ['ignore', 'ignore', 'pipe'], env: { ...process.env, ...env } });
    this.process.stderr.on('data', (text) => { this.log += text; });
    this.ended = once(this.process, 'close');
    this.link = await until('the daemon answers', () => {
      if (this.process.exitCode !== null) throw new Error(this.log);
      return this.cli('status', '--link').stdout.trim();
    });
    [this.url, this.token] = this.link.split('#token=');
    return this;
  }

  async end(signal) {
    if (!this.process) return 0;
    this.process.kill(signal);
    this.process = null;
    const [code, killer] = await this.ended;
    return code ?? killer;
  }

  cli(command, ...words) {
    return spawnSync(program, [command, '--state', this.state, ...words], { encoding: 'utf8' });
  }

  write(name, content) {
    const file = path.join(this.folder, name);
    fs.writeFileSync(file, content);
    return file;
  }

  submit(text, ...words) {
    return this.cli('submit', this.write('campaign.yaml', text), ...words);
  }

  request(route, { body, token = this.token, headers = {}, method = body ? 'POST' : 'GET' } = {}) {
    const text = typeof body === 'object' ? JSON.stringify(body) : body;
    if (token) headers = { Authorization: `Bearer ${token}`, ...headers };
    return new Promise((resolve, reject) => {
      http.request(this.url + route, { method, headers, agent: false }, async (response) => {
        const bytes = Buffer.concat(await response.toArray());
        const json = response.headers['content-type'] === 'application/json' ? JSON.parse(bytes) : null;
        resolve({ status: response.statusCode, headers: response.headers, bytes, json });
      }).on('error', reject).end(text);
    });
  }

  async status() {
    return (await this.request('api/status')).json;
  }

  reach(what, check) {
    return until(what, async () => {
      const status = await this.status();
      return check(status) && status;
    });
  }

  // The rows of a campaign's export, as objects. The tests' campaigns have no commas in a field.
  exported(entry) {
    const { stdout } = spawnSync(program, ['export', path.join(this.state, entry.folder)], { encoding: 'utf8' });
    const [header, ...rows] = stdout.trim().split(/\r?\n/).map((line) => line.split(','));
    return rows.map((row) => Object.fromEntries(header.map((name, i) => [name, row[i]])));
  }
}

// A webhook on loopback. `answer` gives the status for a call, or nothing to leave it hanging.
export async function webhook(test, answer = () => 200) {
  const calls = [];
  const server = http.createServer(async (request, response) => {
    const call = { url: request.url, headers: request.headers, body: Buffer.concat(await request.toArray()) };
    calls.push(call);
    call.status = answer(call, calls);
    if (call.status) response.writeHead(call.status).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  test.after(() => server.close().closeAllConnections());
  return { calls, url: `http://127.0.0.1:${server.address().port}` };
}

export const decodeHeader = (word) => Buffer.from(/^=\?UTF-8\?B\?(.*)\?=$/.exec(word)[1], 'base64').toString();

// Of the alerts that a webhook has accepted.
export const titles = (hook) => hook.calls.filter((call) => call.headers.title && call.status === 200)
  .map((call) => decodeHeader(call.headers.title));
