"""Runs one script for each request on descriptor 3: in this process if it can leave nothing behind, or else in a fork."""
import ast
import atexit
import builtins
import gc
import io
import json
import marshal
import os
import re
import sys
from importlib.util import find_spec

CONTROL = 3
MOST_BYTES = 1 << 20

# A script can change nothing in these that outlasts it, but for what `in_place` puts back.
STATELESS = set(
    """__future__ base64 collections dataclasses datetime enum fnmatch functools glob hashlib itertools json math os
    pathlib re shlex shutil string subprocess sys textwrap time typing unicodedata urllib yaml""".split()
)
TOUCHES_PROCESS = re.compile(r"_exit|exec\w*|eval|fork|dup2?|fdopen|putenv|umask|modules|set[a-z]+|__\w*(import|std).*")


def serve(source, traced, names, run, is_own):
    tree = ast.parse(source)
    import_libraries(tree, is_own)
    plain = compile(tree, traced.co_filename, "exec", dont_inherit=True)
    *streams, patterns = [unnamed_file() for _ in range(4)]
    for number, stream in enumerate(streams):
        os.dup2(stream.fileno(), number)
    is_stateless = leaves_nothing(tree, is_own)
    gc.freeze()
    os.write(CONTROL, b"{}\n")
    for line in open(CONTROL, "rb", closefd=False):
        request = json.loads(line)
        for stream, text in zip(streams, [request["stdin"], "", ""]):
            stream.seek(0), stream.truncate(), stream.write(text.encode()), stream.seek(0)
        os.chdir(request["cwd"])
        builtins.__trace__.begin(request["isTraced"])
        code = traced if request["isTraced"] else plain

        def play():
            for name, value in request["env"].items():
                os.environ.pop(name, None) if value is None else os.environ.update({name: value})
            return status_of(code, names, run)

        status = in_place(play) if is_stateless else in_fork(play, patterns)
        out, err = [(stream.seek(0), stream.read(MOST_BYTES).decode(errors="replace"))[1] for stream in streams[1:]]
        os.write(CONTROL, json.dumps({"exitCode": status, "stdout": out, "stderr": err}).encode() + b"\n")
        compile_patterns(patterns)
    os._exit(0)


def unnamed_file():
    name = "%s-%d" % (os.environ["HOOK_TRACE"], os.getpid())
    file = open(name, "w+b", 0)
    os.unlink(name)
    return file


def status_of(code, names, run):
    """Runs the script and ends it as the interpreter would, whose own shutdown takes longer than most hooks."""
    fresh = dict(names)
    status = run(code, names).code
    if status is not None and not isinstance(status, int):
        print(status, file=sys.stderr)
    atexit._run_exitfuncs()
    names.clear(), names.update(fresh)
    for stream in (sys.stdout, sys.stderr):
        stream.closed or stream.flush()
    return status & 255 if isinstance(status, int) else int(status is not None)


def in_place(play):
    streams = [sys.stdin, sys.stdout, sys.stderr]
    variables, path, words = dict(os.environ._data), sys.path[:], sys.argv[:]
    sys.stdin, sys.stdout, sys.stderr = [
        io.open(number, like.mode, encoding=like.encoding, errors=like.errors, newline="\n", closefd=False)
        for number, like in enumerate(streams)
    ]
    status = play()
    sys.stdin, sys.stdout, sys.stderr = streams
    sys.path[:], sys.argv[:] = path, words
    if os.environ._data != variables:
        os.environ.clear(), os.environb.update(variables)
    return status


def in_fork(play, patterns):
    if os.fork() > 0:
        return os.waitstatus_to_exitcode(os.wait()[1])
    os.close(CONTROL)
    atexit.register(save_patterns, patterns, set(re._cache))
    os._exit(play())


def leaves_nothing(tree, is_own):
    def is_harmless(node):
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            taken = [one.name for one in node.names if TOUCHES_PROCESS.fullmatch(one.name)]
            return not taken and all(top in STATELESS and is_library(top, is_own) for top in tops_of(node))
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in sys.modules:
            return isinstance(node.ctx, ast.Load) and not TOUCHES_PROCESS.fullmatch(node.attr)
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "open":
            # It would close a standard stream.
            return not any(isinstance(getattr(one, "value", None), int) for one in node.args[:1])
        return not (isinstance(node, ast.Name) and TOUCHES_PROCESS.fullmatch(node.id))

    return all(map(is_harmless, ast.walk(tree)))


def names_of(node):
    return [one.name for one in node.names] if isinstance(node, ast.Import) else [getattr(node, "module", None) or ""]


def tops_of(node):
    return [name.split(".")[0] for name in names_of(node)]


def is_library(top, is_own):
    try:
        origin = find_spec(top).origin
        return origin in ("built-in", "frozen") or not is_own(origin)
    except Exception:
        return False


def import_libraries(tree, is_own):
    """Those that the script imports at its top. Its own modules are left to each run."""
    for node in tree.body:
        for name, top in zip(names_of(node), tops_of(node)):
            try:
                if is_library(top, is_own):
                    __import__(name)
            except Exception:
                pass


def save_patterns(file, known):
    """Compiling patterns is most of a guard's work. So a fork names those that it compiled, for the next to inherit."""
    fresh = [(pattern, int(flags)) for kind, pattern, flags in re._cache.keys() - known if kind is str]
    if fresh:
        marshal.dump(fresh, file)


def compile_patterns(file):
    if file.tell() > 0:
        file.seek(0)
        for pattern, flags in marshal.loads(file.read()):
            re.compile(pattern, flags)
        file.seek(0), file.truncate()
