import * as v from 'valibot';
import { flag, objectOf, oneOf, record, text, texts } from '../shapes.ts';

const rules = v.optional(v.array(v.unknown()));
const section = v.optional(record);

/**
 * Settings other than `hooks` whose wrong type makes the client ignore the whole file. Only types are checked where
 * a later release may well know more values.
 */
export const OTHER_SETTINGS = v.looseObject({
  ...each(
    text,
    `$schema model agent apiKeyHelper awsAuthRefresh awsCredentialExport otelHeadersHelper outputStyle language
    plansDirectory minimumVersion autoUpdatesChannel autoMemoryDirectory defaultShell`,
  ),
  ...each(
    flag,
    `disableAllHooks allowManagedHooksOnly respectGitignore includeCoAuthoredBy includeGitInstructions verbose fastMode
    enableAllProjectMcpServers alwaysThinkingEnabled spinnerTipsEnabled autoMemoryEnabled showThinkingSummaries
    skipDangerousModePermissionPrompt skipWebFetchPreflight promptSuggestionEnabled`,
  ),
  ...each(texts, 'availableModels companyAnnouncements claudeMdExcludes allowedHttpHookUrls httpHookAllowedEnvVars'),
  ...each(section, 'env enabledPlugins fileSuggestion worktree spinnerVerbs pluginConfigs'),
  cleanupPeriodDays: v.optional(v.pipe(v.number(), v.integer(), v.gtValue(0))),
  sandbox: v.optional(objectOf({ enabled: flag })),
  statusLine: v.optional(objectOf({ type: v.picklist(['command']), command: v.string() })),
  permissions: v.optional(
    objectOf({
      ...each(rules, 'allow deny ask'),
      additionalDirectories: texts,
      defaultMode: oneOf('default', 'manual', 'acceptEdits', 'plan', 'auto', 'dontAsk', 'bypassPermissions'),
    }),
  ),
});

export const PLUGIN_SETTINGS = v.looseObject({ description: text });

function each(schema: v.GenericSchema, keys: string): v.ObjectEntries {
  return Object.fromEntries(keys.split(/\s+/).map((key) => [key, schema]));
}
