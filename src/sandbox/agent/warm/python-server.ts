/**
 * Loaded as `sitecustomize`, so the hook's own command picks the interpreter and its packages. It takes over just
 * before the script would run, and then runs the script in a fork for each request.
 */
export const PYTHON_SERVER = `import os, sys
if os.path.realpath(sys.argv[0]) == os.environ.get("WARM_SCRIPT"):
    import atexit, gc, json, types
    path = os.path.abspath(sys.argv[0])
    sys.path.insert(0, os.path.dirname(os.environ.pop("WARM_SCRIPT")))
    for name in os.environ.pop("WARM_IMPORTS").split():
        if name.split(".")[0] in getattr(sys, "stdlib_module_names", ()):
            __import__(name)
    code = compile(open(path, "rb").read(), path, "exec")
    names = ["%s/warm-%d" % (os.environ["TMPDIR"], number) for number in range(3)]
    streams = [(open(name, "w+b", 0), os.unlink(name))[0] for name in names]
    gc.freeze()
    os.write(3, b"{}\\n")
    for line in open(3, "rb"):
        request = json.loads(line)
        for stream, text in zip(streams, [request["stdin"], "", ""]):
            stream.seek(0), stream.truncate(), stream.write(text.encode()), stream.seek(0)
        if os.fork() == 0:
            os.close(3), os.chdir(request["cwd"]), [os.dup2(s.fileno(), n) for n, s in enumerate(streams)]
            main = sys.modules["__main__"] = types.ModuleType("__main__")
            main.__file__, status = path, 0
            try:
                exec(code, vars(main))
            except SystemExit as leave:
                status = leave.code if isinstance(leave.code, int) else 0 if leave.code is None else 1
            except BaseException:
                status = 1
            atexit._run_exitfuncs(), vars(main).clear(), sys.stdout.flush(), sys.stderr.flush(), os._exit(status)
        status = os.waitstatus_to_exitcode(os.wait()[1])
        out, err = [(s.seek(0), s.read(1 << 20).decode(errors="replace"))[1] for s in streams[1:]]
        os.write(3, json.dumps({"exitCode": status, "stdout": out, "stderr": err}).encode() + b"\\n")
    os._exit(0)
`;
