import { expect, test } from 'vitest';
import { withoutSecrets, withoutSecretsOf } from '../../src/history/secrets.ts';

test.each([
  ['API_KEY=§ npm start', 'hunter2'],
  ['export DB_PASSWORD=§', '"two words"'],
  ['PGPASSWORD=§ psql', 'hunter2'],
  ['deploy --token § --force', 'hunter2'],
  ['deploy --api-key=§', 'hunter2'],
  ['aws configure set aws_secret_access_key §', 'hunter2'],
  ['psql postgres://app:§@db/main', 'hun@ter2'],
  ['curl -H "Authorization: Bearer §" x', 'hunter2'],
  ['curl -H "X-Api-Key: §" x', 'hunter2'],
  ['curl -u ann:§ x', 'hunter2'],
  ['curl "https://a.invalid/?access_token=§&page=2"', 'hunter2'],
  ['{"password":§,"user":"ann"}', '"hunter2"'],
  ['mysql -u root -p§ shop', 'hunter2'],
  ['sshpass -p § ssh box', 'hunter2'],
  ['echo § | docker login --password-stdin', 'hunter2'],
  ['alter user ann password §', "'hunter2'"],
  ['use §', `ghp_${'a'.repeat(36)}`],
  ['use §', `AKIA${'A'.repeat(16)}`],
  ['use § now', 'q7Xv2LmP9zRt4KbW8nYc3HdF'],
  ['echo "§', '-----BEGIN RSA PRIVATE KEY-----\nabc\n'],
])('%s', (form, secret) => {
  expect(withoutSecrets(form.replace('§', secret))).toBe(form.replace('§', '[hidden]'));
});

test.each([
  'git push --force origin feature/add-the-new-checkout-page',
  'cat src/components/UserProfileSettings2.tsx src/auth/token.ts',
  'mkdir -p build && git commit --author=ann -m "rename the key"',
  'npm test -- --passWithNoTests tests/integration/test_user_login_flow.py',
])('%s stays as it is', (text) => {
  expect(withoutSecrets(text)).toBe(text);
});

test("a secret that a guard picks out of a file's text is hidden in its words", () => {
  const input = { file_path: 'a.py', content: 'x = 1\nPASSWORD = "hunter2"\n' };
  expect(withoutSecretsOf(input, 'Found hunter2 in a.py')).toBe('Found [hidden] in a.py');
});
