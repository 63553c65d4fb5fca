"""Loaded as sitecustomize, so that the hook's own command picks the interpreter and its packages.

It runs the hook's code with calls of the tracer added to its syntax tree. Those only pass values through, so lines and
tracebacks stay as they are. With HOOK_TRACE_WARM it runs that script once for each request on descriptor 3.
"""
import os
import sys

RECORDS = os.environ.get("HOOK_TRACE", "")
STANDARD = (os.path.dirname(os.__file__), os.path.join(sys.prefix, "bin"), os.path.dirname(__file__))
MOST_RECORDS = 6000
MOST_MEMBERS = 200
LONGEST_TEXT = 4000

PATTERN_CALLS = {"search": "%s", "findall": "%s", "finditer": "%s", "match": "^(?:%s)", "fullmatch": "^(?:%s)$"}
FILE_CALLS = {
    "file": "exists isfile is_file getsize getmtime stat access",
    "link": "islink is_symlink",
    "folder": "isdir is_dir iterdir listdir scandir walk",
}
FILE_KINDS = {name: kind for kind, names in FILE_CALLS.items() for name in names.split()}
SET_CALLS = ("intersection", "isdisjoint", "issubset", "issuperset")
WATCHED = {*PATTERN_CALLS, *FILE_KINDS, *SET_CALLS} | set(
    """startswith endswith find index count fnmatch fnmatchcase is_relative_to relative_to get getenv load loads safe_load
    glob iglob rglob which""".split()
)


def is_own(path):
    return not path.startswith(STANDARD) and "-packages" not in path and not path.startswith("<frozen")


def text_of(value):
    """Text for a string or a path, and None for all else."""
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    return value[:LONGEST_TEXT] if isinstance(value, str) else None


def members_of(value):
    if not isinstance(value, (list, tuple, set, frozenset, dict, type({}.keys()))) or len(value) > MOST_MEMBERS:
        return None
    # Sorted, since the order of a set differs from one process to the next.
    members = [" ".join(map(str, one)) if type(one) is tuple else text_of(one) for one in value]
    members = [one for one in members if one is not None]
    return sorted(members) if isinstance(value, (set, frozenset)) else members


def never_failing(note):
    """The tracer must not raise what the hook would not."""

    def passing(self, site, value, *rest):
        try:
            note(self, site, value, *rest)
        except Exception:
            pass
        return value

    return passing


class Tracer:
    def __init__(self):
        import json

        self.encode = json.JSONEncoder().encode
        self.descriptor = None
        self.begin(True)

    def begin(self, is_on):
        """Forgets the last run."""
        if self.descriptor is not None:
            os.close(self.descriptor)
        self.seen, self.operands, self.tracked = set(), {}, {}
        self.is_on, self.site, self.last_file, self.descriptor = is_on, None, None, None

    def record(self, kind, site, *details):
        line = "\x1e" + self.encode([kind, site[0], site[1], *details])
        if line in self.seen or len(self.seen) > MOST_RECORDS:
            return
        self.seen.add(line)
        try:
            if self.descriptor is None:
                self.descriptor = os.open(RECORDS, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o644)
            os.write(self.descriptor, line.encode())
        except OSError:
            pass

    def line(self, site):
        self.site = site
        if site not in self.seen:
            self.seen.add(site)
            self.record("line", site, site[2])

    def caught(self, site):
        error = sys.exc_info()[1]
        self.record("error", site, "%s: %s" % (type(error).__name__, str(error)[:300]))

    def first(self, site, value):
        self.operands[site] = [value]
        return value

    def next(self, site, value):
        self.operands.setdefault(site, [None]).append(value)
        return value

    def arguments(self, site, *values):
        self.operands.setdefault(site, [None]).extend(values)
        return values

    @never_failing
    def compared(self, site, result, operator):
        left, right = self.operands.pop(site)
        if operator in ("In", "NotIn"):
            self.contains(site, right, left)
        elif operator == "BitAnd":
            self.overlap(site, left, right)
        elif type(left) in (int, float) and type(right) in (int, float):
            self.record("limit", site, left, right)
        elif members_of(left) is not None and members_of(right) is not None:
            if operator in ("Eq", "NotEq"):
                self.record("equal", site, " ".join(members_of(left)), " ".join(members_of(right)))
            else:
                self.overlap(site, left, right)
        elif operator in ("Eq", "NotEq") and (text_of(left) or text_of(right)):
            self.record("equal", site, text_of(left) or "", text_of(right) or "")

    @never_failing
    def matched(self, site, subject, values):
        self.record("member", site, text_of(subject) or "", values)

    @never_failing
    def indexed(self, site, holder, key):
        self.read(site, holder, key)

    def contains(self, site, holder, item):
        if self.read(site, holder, item):
            return
        text = " ".join(map(str, item)) if type(item) is tuple else text_of(item)
        if isinstance(holder, str):
            self.record("contains", site, text_of(holder), text, item in holder)
        elif members_of(holder) is not None:
            self.record("member", site, text or "", members_of(holder))

    def overlap(self, site, one, other):
        if members_of(one) is not None and members_of(other) is not None:
            self.record("overlap", site, members_of(one), members_of(other))

    def read(self, site, holder, key):
        """Notes a look at the environment or at parsed JSON, and says whether it was one."""
        if holder is os.environ:
            if key not in holder:
                self.record("variable", site, key)
        elif id(holder) in self.tracked and isinstance(key, str):
            _, origin, path = self.tracked[id(holder)]
            self.record("field", site, origin, [*path, key])
        else:
            return False
        return True

    def track(self, value, origin, path):
        if isinstance(value, dict):
            self.tracked[id(value)] = (value, origin, path)
        if isinstance(value, (dict, list)) and len(self.tracked) < MOST_RECORDS:
            for key, inner in value.items() if isinstance(value, dict) else enumerate(value[:3]):
                self.track(inner, origin, [*path, str(key)])

    @never_failing
    def returned(self, site, result, name):
        callee, *given = self.operands.pop(site)
        owner = getattr(callee, "__self__", None)
        is_method = owner is not None and not isinstance(owner, type(sys))
        values = [owner, *given] if is_method else given
        if name in ("load", "loads", "safe_load"):
            is_payload = isinstance(result, dict) and "hook_event_name" in result
            if is_payload or self.last_file:
                self.track(result, "payload" if is_payload else self.last_file, [])
        elif name == "getenv":
            self.read(site, os.environ, given[0])
        elif name == "get":
            self.got(site, result, *values[:2])
        elif name == "which":
            self.record("program", site, [given[0]], result is None, "asked")
        elif name in SET_CALLS:
            self.overlap(site, *values)
        elif name in FILE_KINDS:
            self.record("file", site, os.path.abspath(values[0]), FILE_KINDS[name])
        elif name.endswith("glob"):
            self.record("file", site, os.path.abspath(os.path.join(*values)), "glob")
        else:
            self.tested(site, result, name, values)

    def got(self, site, result, holder, key):
        if not self.read(site, holder, key) and type(holder) is dict:
            self.contains(site, holder, key)
        # The default of `.get("a", {})` is asked for the keys that "a" would have.
        if id(holder) in self.tracked and key not in holder and type(result) is dict:
            _, origin, path = self.tracked[id(holder)]
            self.track(result, origin, [*path, key])

    def tested(self, site, result, name, values):
        first, second = values[:2]
        if name.startswith("fnmatch") or (name == "match" and isinstance(first, os.PathLike)):
            self.record("glob", site, text_of(first), text_of(second), bool(result))
        elif name in PATTERN_CALLS:
            pattern = getattr(first, "pattern", first)
            if name == "finditer":
                result = sys.modules["re"].search(first, second, *values[2:3])
            self.record("regex", site, text_of(second), PATTERN_CALLS[name] % pattern, bool(result))
        elif name in ("find", "index", "count"):
            self.contains(site, first, second)
        else:
            kind = "suffix" if name == "endswith" else "prefix"
            for part in members_of(second) or [text_of(second)]:
                holds = str(first).endswith(part) if kind == "suffix" else str(first).startswith(part)
                self.record(kind, site, text_of(first), part, holds)

    def audit(self, event, details):
        if self.site is None or not event.startswith(("open", "socket.", "subprocess.", "os.system")):
            return
        try:
            self.note_call(event, details)
        except Exception:
            pass

    def note_call(self, event, details):
        if event == "open":
            path, _, flags = details
            is_read = flags & os.O_ACCMODE == os.O_RDONLY and text_of(path) and not str(path).endswith((".py", ".pyc"))
            if is_read and is_own(str(path)) and not str(path).startswith(os.path.dirname(RECORDS)):
                self.last_file = os.path.abspath(path)
                self.record("file", self.site, self.last_file, "file")
        elif event == "os.system":
            self.record("shell", self.site, os.fsdecode(details[0]))
        elif event == "subprocess.Popen":
            import shutil

            words = [os.fsdecode(word)[:LONGEST_TEXT] for word in details[1]]
            self.last_file = "output"
            if words[:2] == ["/bin/sh", "-c"]:
                self.record("shell", self.site, words[2])
            else:
                self.record("program", self.site, words, shutil.which(words[0]) is None)
        elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
            self.record("network", self.site, str(details[0]))
        elif event == "socket.connect" and type(details[1]) is tuple:
            self.record("network", self.site, str(details[1][0]))


def instrumented(source, name):
    """The code of a module, with the tracer's calls in it."""
    import ast
    from itertools import count

    numbers = count()

    def call(method, *values):
        target = ast.Attribute(ast.Name("__trace__", ast.Load()), method, ast.Load())
        return ast.Call(target, [one if isinstance(one, ast.AST) else ast.Constant(one) for one in values], [])

    def site_of(node):
        return (name, node.lineno, next(numbers))

    def is_preamble(node):
        is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        return is_text or isinstance(node, ast.ImportFrom) and node.module == "__future__"

    class Rewriter(ast.NodeTransformer):
        def visit(self, node):
            made = super().visit(node)
            if made is not node:
                ast.copy_location(made, node)
            if not isinstance(node, ast.stmt) or is_preamble(node):
                return made
            return [ast.copy_location(ast.Expr(call("line", (name, node.lineno, node.col_offset))), node), made]

        def visit_arg(self, node):
            return node

        def visit_ExceptHandler(self, node):
            self.generic_visit(node)
            node.body.insert(0, ast.copy_location(ast.Expr(call("caught", site_of(node))), node))
            return node

        def visit_Compare(self, node):
            self.generic_visit(node)
            if len(node.ops) > 1 or isinstance(node.ops[0], (ast.Is, ast.IsNot)):
                return node
            site = site_of(node)
            node.left, node.comparators = call("first", site, node.left), [call("next", site, node.comparators[0])]
            return call("compared", site, node, type(node.ops[0]).__name__)

        def visit_BinOp(self, node):
            self.generic_visit(node)
            if not isinstance(node.op, ast.BitAnd):
                return node
            site = site_of(node)
            node.left, node.right = call("first", site, node.left), call("next", site, node.right)
            return call("compared", site, node, "BitAnd")

        def visit_Subscript(self, node):
            self.generic_visit(node)
            if isinstance(node.ctx, ast.Load) and isinstance(getattr(node.slice, "value", None), str):
                node.value = ast.copy_location(call("indexed", site_of(node), node.value, node.slice.value), node.value)
            return node

        def visit_Match(self, node):
            patterns = [one for case in node.cases for one in ast.walk(case.pattern) if isinstance(one, ast.Constant)]
            self.generic_visit(node)
            node.subject = call("matched", site_of(node), node.subject, tuple(str(one.value) for one in patterns))
            return node

        def visit_Call(self, node):
            self.generic_visit(node)
            called = getattr(node.func, "attr", None) or getattr(node.func, "id", None)
            if called not in WATCHED:
                return node
            site = site_of(node)
            node.func = call("first", site, node.func)
            node.args = [ast.Starred(call("arguments", site, *node.args), ast.Load())]
            return call("returned", site, node, called)

    tree = ast.fix_missing_locations(Rewriter().visit(ast.parse(source, name)))
    return compile(tree, name, "exec", dont_inherit=True)


def code_for(source, name, is_traced=True):
    """Rewriting takes longer than most hooks run, so its result is kept."""
    import _imp
    import marshal

    key = _imp.source_hash(sys.hexversion, name.encode() + source).hex() + str(is_traced)
    cached = os.path.join(os.path.dirname(RECORDS), key)
    try:
        with open(cached, "rb") as file:
            return marshal.load(file)
    except (OSError, EOFError, ValueError):
        code = instrumented(source, name) if is_traced else compile(source, name, "exec", dont_inherit=True)
    with open(cached, "wb") as file:
        marshal.dump(code, file)
    return code


def main_source(name):
    if name == "<string>":
        words = sys.orig_argv
        return words[len(words) - len(sys.argv)].encode()
    if name == "<stdin>":
        return PIPED
    with open(name, "rb") as file:
        return file.read()


def take_over(frame, event, _):
    """A profile function. When the main module is about to run, it runs the traced code in its place."""
    name = frame.f_code.co_filename
    if event != "call" or frame.f_globals.get("__name__") != "__main__":
        return
    sys.setprofile(None)
    try:
        source = main_source(name) if is_own(name) else None
        code = source and code_for(source, name)
    except Exception:
        return
    if not code:
        return
    start_tracing()
    if os.path.realpath(name) == os.environ.pop("HOOK_TRACE_WARM", None):
        from hook_selftests_warm import serve

        serve(source, code, frame.f_globals, run, is_own)
    raise run(code, frame.f_globals)


def run(code, names):
    """How the script left, as a SystemExit."""
    try:
        exec(code, names)
        return SystemExit(0)
    except SystemExit as leave:
        return leave
    except BaseException as error:
        # A hook may throw away the complaint of a helper that lacks a package.
        if isinstance(error, ModuleNotFoundError) and __trace__.site:
            __trace__.record("unloaded", __trace__.site, str(error))
        error.__traceback__ = error.__traceback__.tb_next
        sys.excepthook(type(error), error, error.__traceback__)
        return SystemExit(1)


def start_tracing():
    import builtins
    from importlib.machinery import SourceFileLoader

    tracer = builtins.__trace__ = Tracer()
    usual = SourceFileLoader.get_code

    def get_code(loader, module):
        if not is_own(loader.path):
            return usual(loader, module)
        return code_for(loader.get_data(loader.path), loader.path, tracer.is_on)

    SourceFileLoader.get_code = get_code
    sys.addaudithook(tracer.audit)


def piped_source():
    """The script of `python3 - <<END`, which is put back for the interpreter to read."""
    name = "%s-%d" % (RECORDS, os.getpid())
    with open(name, "w+b") as copy:
        os.unlink(name)
        source = sys.stdin.buffer.raw.readall()
        copy.write(source), copy.seek(0), os.dup2(copy.fileno(), 0)
    return source


if RECORDS and sys.version_info >= (3, 9):
    PIPED = piped_source() if sys.argv[0] in ("-", "") else None
    sys.setprofile(take_over)
