# Runs a command confined, with no privilege and no namespace. Node cannot make these system calls; Perl can, and
# every Debian and Ubuntu has it.
#
#   landlock.pl --arch x64|arm64 --tasks N [--abi N] [--list|--read|--write PATH]... -- COMMAND...
#
# Landlock holds the content of files. What it leaves open (modes and times, sockets, signals) seccomp hands to this
# process, which stays as the command's parent, answers each call, and in the end kills whatever is left.
use strict;

use constant { EPERM => 1, ESRCH => 3, EACCES => 13, ENOSYS => 38, ENETUNREACH => 101 };
use constant { AF_UNIX => 1, AF_NETLINK => 16, SOCK_DGRAM => 2, AT_FDCWD => -100, AT_SYMLINK_NOFOLLOW => 0x100 };
use constant { O_PATH_CLOEXEC => 0x280000, OLDEST_ABI => 3, ALLOW => 0 };

# Numbers on x64 and on arm64, which lacks the oldest calls.
my %NUMBERS = (
  capget => [125, 90], capset => [126, 91], prctl => [157, 167], prlimit => [302, 261], seccomp => [317, 277],
  openat => [257, 56], close => [3, 57], ioctl => [16, 29], tkill => [200, 130], pidfd_open => [434, 434],
  create_ruleset => [444, 444], add_rule => [445, 445], restrict_self => [446, 446],
  socket => [41, 198], connect => [42, 203], kill => [62, 129], sigqueue => [129, 138],
  chmod => [90], fchmod => [91, 52], fchmodat => [268, 53], fchmodat2 => [452, 452],
  chown => [92], lchown => [94], fchown => [93, 55], fchownat => [260, 54],
  utime => [132], utimes => [235], futimesat => [261], utimensat => [280, 88],
  setxattr => [188, 5], lsetxattr => [189, 6], fsetxattr => [190, 7], setxattrat => [463, 463],
  removexattr => [197, 14], lremovexattr => [198, 15], fremovexattr => [199, 16], removexattrat => [466, 466],
  io_uring_setup => [425, 425], pidfd_send_signal => [424, 424],
  add_key => [248, 217], request_key => [249, 218], keyctl => [250, 219],
  shmget => [29, 194], shmctl => [31, 195], msgget => [68, 186], msgctl => [71, 187],
  semget => [64, 190], semctl => [66, 191],
);

# Other ways to the network, to other processes and to the user's keys. Programs take these for missing, and do without.
my @ABSENT = qw(io_uring_setup pidfd_send_signal setxattrat removexattrat add_key request_key keyctl
  shmget shmctl msgget msgctl semget semctl);

# Each gets the caller's id and the call's arguments, and returns ALLOW or an error number.
my %JUDGES = (
  socket => \&judge_socket,
  connect => \&judge_connection,
  (map { $_ => \&judge_signal } qw(kill sigqueue)),
  (map { $_ => sub { judge_change($_[0], AT_FDCWD, $_[1], 0) } } qw(chmod chown utime utimes setxattr removexattr)),
  (map { $_ => sub { judge_change($_[0], AT_FDCWD, $_[1], AT_SYMLINK_NOFOLLOW) } } qw(lchown lsetxattr lremovexattr)),
  (map { $_ => sub { judge_change($_[0], $_[1], 0, 0) } } qw(fchmod fchown fsetxattr fremovexattr)),
  (map { $_ => sub { judge_change(@_[0, 1, 2], 0) } } qw(fchmodat futimesat)),
  (map { $_ => sub { judge_change(@_[0, 1, 2, 4]) } } qw(fchmodat2 utimensat)),
  fchownat => sub { judge_change(@_[0, 1, 2, 5]) },
);

my %options;
while ((my $name = shift @ARGV) ne '--') { push @{ $options{ substr $name, 2 } }, shift @ARGV }
my $column = { x64 => 0, arm64 => 1 }->{ $options{arch}[0] } // die "it needs an x64 or arm64 processor\n";
my $audit_arch = (0xc000003e, 0xc00000b7)[$column];
my $o_nofollow = (0x20000, 0x8000)[$column];

my $ruleset = make_ruleset();
give_up_privileges();
call('prctl', 36, 1, 0, 0, 0);    # PR_SET_CHILD_SUBREAPER: a daemon stays our descendant.
-e "/proc/$$/task/$$/children" or die "this kernel does not list a process's children\n";
my $listener = install_filter();

my $command = fork // die "fork: $!\n";
if ($command == 0) {
  call('restrict_self', $ruleset, 0) == 0 or die "Landlock: $!\n";
  exec { $ARGV[0] } @ARGV or die "$ARGV[0]: $!\n";
}
my $ended = call('pidfd_open', $command, 0);
$SIG{CHLD} = $SIG{TERM} = 'IGNORE';
answer_calls() if $ended >= 0;
kill_descendants();

sub number { $NUMBERS{ $_[0] }[$column] }

# Perl passes a string as a pointer, and the kernel may write through it.
sub call { my $name = shift; syscall number($name), @_ }

sub make_ruleset {
  my $abi = call('create_ruleset', 0, 0, 1);
  die "this kernel has no Landlock, or has it switched off\n" if $abi < 0;
  $abi = $options{abi}[0] if $options{abi} && $options{abi}[0] < $abi;
  die "this kernel has Landlock ABI $abi, which lets files be emptied; Linux 6.2 has ABI 3\n" if $abi < OLDEST_ABI;

  my ($execute, $write_file, $read_file, $read_dir, $truncate, $device_ioctl) = map { 1 << $_ } 0, 1, 2, 3, 14, 15;
  my $handled = (1 << ($abi >= 9 ? 17 : $abi >= 5 ? 16 : 15)) - 1;
  my $scopes = $abi >= 6 ? 3 : 0;    # Abstract sockets and signals.
  my $attributes = pack 'Q3', $handled, 0, $scopes;
  my $made = call('create_ruleset', $attributes, length $attributes, 0);
  die "Landlock: $!\n" if $made < 0;

  my %rights = (list => $read_dir, read => $execute | $read_file | $read_dir, write => $handled);
  for my $kind (keys %rights) {
    for my $path (@{ $options{$kind} }) {
      my $file = call('openat', AT_FDCWD, $path, O_PATH_CLOEXEC | $o_nofollow);
      next if $file < 0;
      my $possible = -d $path ? $handled : $execute | $write_file | $read_file | $truncate | $device_ioctl;
      my $rule = pack 'Q l', $rights{$kind} & $possible, $file;
      -l $path or call('add_rule', $made, 1, $rule, 0) == 0 or die "Landlock: $path: $!\n";
      call('close', $file);
    }
  }
  return $made;
}

# Root in a container keeps one power: to read a project that another user owns.
sub give_up_privileges {
  call('prctl', 38, 1, 0, 0, 0) == 0 or die "no_new_privs: $!\n";
  my ($header, $sets) = (pack('L l', 0x20080522, 0), "\0" x 24);
  call('capget', $header, $sets);
  my $dac_override = unpack('L', $sets) & 2;
  $sets = pack 'L2 x16', $dac_override, $dac_override;
  call('capset', $header, $sets) == 0 or die "capset: $!\n";

  # The limit on tasks counts all of the user's, so it is set above those that the machine has now.
  my ($running) = text_of('/proc/loadavg') =~ m{/(\d+)};
  my ($tasks, $no_core) = (pack('Q2', ($running + $options{tasks}[0]) x 2), pack('Q2', 0, 0));
  call('prlimit', 0, 6, $tasks, 0);
  call('prlimit', 0, 4, $no_core, 0);
}

sub install_filter {
  my ($absent, $ask, $allow) = (0x50000 | ENOSYS, 0x7fc00000, 0x7fff0000);
  my $load = sub { pack 'S C C L', 0x20, 0, 0, $_[0] };
  my $answer = sub { pack 'S C C L', 0x06, 0, 0, $_[0] };
  my $if_equal = sub { pack('S C C L', 0x15, 0, 1, $_[0]) . $answer->($_[1]) };
  my $filter = join '',
    $load->(4), pack('S C C L', 0x15, 1, 0, $audit_arch), $answer->($absent),
    $load->(0), pack('S C C L', 0x35, 0, 1, 0x40000000), $answer->($absent),    # The x32 numbers.
    (map { $if_equal->(number($_), $absent) } @ABSENT),
    (map { $if_equal->(number($_), $ask) } grep { defined number($_) } keys %JUDGES),
    $answer->($allow);
  my $program = pack 'S x6 P', length($filter) / 8, $filter;

  # NEW_LISTENER and SPEC_ALLOW, and where the kernel has it WAIT_KILLABLE_RECV, so that a signal cuts no call short.
  for my $flags (8 | 4 | 32, 8 | 4) {
    my $made = call('seccomp', 1, $flags, $program);
    return $made if $made >= 0;
  }
  die "seccomp: $!\n";
}

sub answer_calls {
  my %judge_of = map { number($_) => $JUDGES{$_} } grep { defined number($_) } keys %JUDGES;
  my $watched = '';
  vec($watched, $_, 1) = 1 for $listener, $ended;
  while (1) {
    select(my $ready = $watched, undef, undef, undef) > 0 or next;
    return if vec $ready, $ended, 1;
    my $notice = "\0" x 80;
    call('ioctl', $listener, 0xc0502100, $notice) == 0 or next;    # The caller has been killed.
    my ($id, $caller, $number, @arguments) = unpack 'Q L x4 l x12 Q6', $notice;
    my $error = $judge_of{$number}->($caller, @arguments);
    my $reply = pack 'Q q l L', $id, 0, -$error, $error == ALLOW ? 1 : 0;
    call('ioctl', $listener, 0xc0182101, $reply);
  }
}

# A datagram can be sent to any address without a connection.
sub judge_socket {
  my (undef, $family, $type) = @_;
  return ($type & 0xe) == SOCK_DGRAM ? EACCES : ALLOW if as_int($family) == AF_UNIX;
  return as_int($family) == AF_NETLINK ? ALLOW : ENETUNREACH;
}

sub judge_connection {
  my ($caller, undef, $address, $length) = @_;
  my ($family, $path) = unpack 'S Z*', memory_of($caller, $address, $length & 0xff);
  return ALLOW if $family == AF_NETLINK;
  return $path eq '' ? EACCES : judge_path($caller, AT_FDCWD, $path, 0);
}

# To a hook, no process exists but those of the sandbox.
sub judge_signal {
  my $target = as_int($_[1]);
  return ALLOW if $target == 0;
  return (grep { ($target > 0 ? $_ : -group_of($_)) == $target } descendants($$)) ? ALLOW : ESRCH;
}

# A change of mode, owner, times or attributes. Without a path it is made to the descriptor itself.
sub judge_change {
  my ($caller, $descriptor, $address, $flags) = @_;
  my ($path) = $address ? memory_of($caller, $address, 4096) =~ /^([^\0]*)\0/ : '';
  return defined $path ? judge_path($caller, as_int($descriptor), $path, $flags) : EPERM;
}

# Follows the path as the caller would, and allows it if it ends in a place that may be written.
sub judge_path {
  my ($caller, $descriptor, $path, $flags) = @_;
  my $start = $descriptor == AT_FDCWD ? "/proc/$caller/cwd" : "/proc/$caller/fd/$descriptor";
  my $nofollow = $path ne '' && $flags & AT_SYMLINK_NOFOLLOW ? $o_nofollow : 0;
  $path =~ s{^/proc/(?:thread-)?self/}{/proc/$caller/} or $path =~ s{^/dev/fd/}{/proc/$caller/fd/};
  $path = $path eq '' ? $start : "$start/$path" if $path !~ m{^/};
  my $file = call('openat', AT_FDCWD, $path, O_PATH_CLOEXEC | $nofollow);
  return 0 + $! if $file < 0;
  my $real = readlink "/proc/self/fd/$file";
  call('close', $file);
  return ALLOW if $real =~ /^(pipe|socket):/;
  return (grep { index("$real/", "$_/") == 0 } @{ $options{write} }) ? ALLOW : EACCES;
}

# Our own `kill` would wait for our own answer.
sub kill_descendants {
  while (my @left = descendants($$)) {
    call('tkill', 0 + $_, 9) for @left;
    select undef, undef, undef, 0.005;
  }
}

sub descendants {
  opendir my $threads, "/proc/$_[0]/task" or return;
  my @children = map { split ' ', text_of("/proc/$_[0]/task/$_/children") } grep { /^\d/ } readdir $threads;
  return map { ($_, descendants($_)) } @children;
}

sub group_of { (text_of("/proc/$_[0]/stat") =~ /.*\) \S \d+ (\d+)/s)[0] }

sub as_int { unpack 'l', pack 'L', $_[0] & 0xffffffff }

sub memory_of {
  my ($process, $address, $length) = @_;
  open my $memory, '<:raw', "/proc/$process/mem" or return '';
  my $bytes = '';
  sysseek $memory, $address, 0 and sysread $memory, $bytes, $length;
  return $bytes;
}

sub text_of {
  open my $file, '<', $_[0] or return '';
  local $/;
  return <$file> // '';
}
