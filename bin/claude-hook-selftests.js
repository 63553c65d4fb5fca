#!/usr/bin/env node
require('./load.js').main(['selftest', ...process.argv.slice(2)]);
