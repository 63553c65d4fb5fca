#!/usr/bin/env node
import { main } from '../dist/cli.js';

await main(['selftest', ...process.argv.slice(2)]);
