/** The job cannot be done, for a reason that the user can mend. The CLI prints the message alone and exits 2. */
export class UserError extends Error {
  override name = 'UserError';
}
