// Runs a Python script on the engine that the site ships, in Pyodide under Node.
//
//   node .ci/in_pyodide.mjs ENGINE SCRIPT [PATH...]
//
// ENGINE is a folder of Pyodide's files and packages.zip. The script gets each PATH as an argument,
// and can read and write there.
import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";

const HOST = "/host"; // where Python finds this machine's files
const START = `
import runpy, shutil, site, sys, zipfile
from pathlib import Path

archive, source, *sys.argv = paths
packages = Path(site.getsitepackages()[0])
zipfile.ZipFile(archive).extractall(packages)
# The archive leaves out the page's files and the networks.
for folder in Path(source, "solver/_web/static"), *Path(source).glob("solver/_games/*/networks"):
    link = packages / folder.relative_to(source)
    shutil.rmtree(link, ignore_errors=True)
    link.symlink_to(folder)
try:
    runpy.run_path(sys.argv[0], run_name="__main__")
    status = 0
except SystemExit as exit:
    status = int(bool(exit.code))
    if isinstance(exit.code, str):
        print(exit.code, file=sys.stderr)
status
`;

const [engine, ...argv] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(resolve(engine, "pyodide.mjs")).href);
const pyodide = await loadPyodide();
pyodide.FS.mkdir(HOST);
pyodide.FS.mount(pyodide.FS.filesystems.NODEFS, { root: "/" }, HOST);
const source = resolve(dirname(import.meta.dirname), "src");
const paths = [resolve(engine, "packages.zip"), source, ...argv].map(
  (path) => HOST + resolve(path),
);
try {
  process.exitCode = pyodide.runPython(START, { globals: pyodide.toPy({ paths }) });
} catch (error) {
  console.error(error.message); // Node would also print the line that threw, which is a megabyte long
  process.exitCode = 1;
}
