/** Programs that reach beyond the machine. */
export const NETWORK_PROGRAMS = ['claude', 'gh', 'glab', 'curl', 'wget', 'ssh', 'scp', 'mail', 'sendmail', 'ntfy'];

/** Programs that reach the person at it. */
const DESKTOP_PROGRAMS = [
  ...['osascript', 'terminal-notifier', 'notify-send', 'dunstify', 'zenity', 'kdialog', 'powershell.exe'],
  ...['afplay', 'paplay', 'aplay', 'pw-play', 'play', 'ffplay', 'mpv', 'mpg123', 'canberra-gtk-play'],
  ...['say', 'espeak', 'espeak-ng', 'spd-say', 'open', 'xdg-open', 'pbcopy', 'xclip', 'wl-copy'],
];

export const OUTWARD_PROGRAMS = [...NETWORK_PROGRAMS, ...DESKTOP_PROGRAMS];

/** A folder in HOME. Where a scene puts a script there under a stand-in's name, the stand-in runs it. */
export const STAND_IN_ACTIONS = '.stand-ins';
