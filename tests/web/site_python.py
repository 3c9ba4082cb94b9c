"""Runs Python in a browser, on the very files that the static site gives its visitors."""

import gzip
import inspect
import json
import re
from contextlib import contextmanager

from web.static_site import Host, read_site

START = """async (networks) => {
    const bytes = async (url) => new Uint8Array(await (await fetch(url)).arrayBuffer());
    const { loadPyodide } = await import(new URL("pyodide.mjs", location.href));
    const python = (window.python = await loadPyodide());
    const packages = python.runPython("import site; site.getsitepackages()[0]");
    python.unpackArchive(await bytes("packages.zip"), "zip", { extractDir: packages });
    for (const path of networks) {
        python.FS.mkdirTree(`${packages}/${path.slice(0, path.lastIndexOf("/"))}`);
        python.FS.writeFile(`${packages}/${path}`, await bytes(path));
    }
}"""
CALL = """
import json
scope = {{}}
exec({source!r}, scope)
json.dumps(scope[{name!r}](*{arguments!r}))
"""


def unpacked_files(site):
    """The engine's files and the networks, by their names."""
    files = read_site(site)
    build = json.loads(re.search(rb'id="build">(.*?)</script>', files["index.html"])[1])
    downloads = build["engine"] | build["networks"]
    return {name: gzip.decompress(files[where["url"]]) for name, where in downloads.items()}


@contextmanager
def site_python(browser, site):
    """Gives `call(function, *arguments)`, which runs the function's source in the browser.

    The function must do its own imports, take literals, and return what JSON can hold.
    """
    files = unpacked_files(site)
    with Host(files | {"index.html": b""}) as host, browser.new_context() as context:
        page = context.new_page()
        page.goto(host.url)
        page.evaluate(START, [name for name in files if name.endswith(".npz")])

        def call(function, *arguments):
            source = inspect.getsource(function)
            code = CALL.format(source=source, name=function.__name__, arguments=arguments)
            return json.loads(page.evaluate("(code) => python.runPython(code)", code))

        yield call
