"""Writes the static build's folder, from the page's files and the engine that .ci/site has built.

    site_page.py ENGINE DIR      (.ci/site runs this in Pyodide)

DIR gets index.html, service-worker.js, manifest.webmanifest, page/HASH/ and engine/HASH/. A hash
in every other address means that no cache, ours or a host's, can mix two versions.
"""

import gzip
import json
import random
import re
import sys
from base64 import b64encode
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from threading import Event
from typing import Any

import solver
from solver._web.routes import Routes, page_files

ENGINE_FILES = (
    *("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"),
    *("python_stdlib.zip", "packages.zip"),
)
MAX_FIRST_VISIT = 11_000_000  # bytes, with the largest network
ICON_SIZES = 192, 512
PAPER = {"light": "#fffdf8", "dark": "#20252b"}  # as in styles/frame.css
DESCRIPTION = "Play, study and review Splendor, Lions of Lydia and City of Glass."
POLICY = (
    "default-src 'none'; script-src 'self' '{inline}'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; worker-src 'self'; manifest-src 'self'; base-uri 'none'; "
    "form-action 'none'; require-trusted-types-for 'script'; trusted-types site"
)

Files = dict[str, bytes]  # by address within the site


def read_page() -> Files:
    contents = {name: read() for name, read in page_files().items()}
    return {name: c.encode() if isinstance(c, str) else c for name, c in contents.items()}


def read_networks() -> Files:
    packages = Path(solver.__file__).parents[1]
    paths = sorted(packages.glob("solver/_games/*/networks/*.npz"))
    return {path.relative_to(packages).as_posix(): path.read_bytes() for path in paths}


def new_visitors_setup() -> object:
    """What the first screen needs. Pyodide's data folder is empty, as a new visitor's is."""
    *_, line = Routes(None, [], random.Random()).answer("setup", b"{}", Event())
    assert line
    return json.loads(line.text)["result"]


def pack(files: Files) -> tuple[Files, dict[str, Any]]:
    """The files as the worker downloads them, and each one's address and size.

    They are gzipped here, since a host may not do it. A host might unpack a name that ends in .gz.
    """
    packed, downloads = {}, {}
    for name, content in files.items():
        gzipped = gzip.compress(content, 6, mtime=0)
        url = f"engine/{short_hash(gzipped)}/{Path(name).name}.bin"
        packed[url], downloads[name] = gzipped, {"url": url, "size": len(gzipped)}
    return packed, downloads


def make_site(page: Files, engine: Files, networks: Files) -> Files:
    page = dict(page)
    html, failure_script, worker_script = (
        page.pop(name).decode()
        for name in ("index.html", "site/failure.js", "site/service-worker.js")
    )
    folder = f"page/{short_hash(json.dumps(listed(page)).encode())}/"
    page = {folder + name: content for name, content in page.items()}
    (engine, engine_urls), (networks, network_urls) = pack(engine), pack(networks)
    build = {"setup": new_visitors_setup(), "engine": engine_urls, "networks": network_urls}
    version = short_hash(json.dumps([build, folder, html, failure_script, worker_script]).encode())
    index = index_html(html, folder, page, failure_script, build | {"version": version})
    cached = {"page": listed(page), "engine": listed(engine), "networks": listed(networks)}
    definition = f"self.BUILD = {json.dumps({'version': version, 'index': index, **cached})};\n"
    top = {
        "index.html": index.encode(),
        "service-worker.js": (definition + worker_script).encode(),
        "manifest.webmanifest": json.dumps(manifest(folder)).encode(),
    }
    return top | page | engine | networks


def index_html(html: str, folder: str, page: Files, script: str, build: object) -> str:
    """The server's index.html, with its files' new addresses, and its headers as tags."""
    html = re.sub(r'\b(href|src)="(?!#)', rf'\1="{folder}', html)
    as_json = json.dumps(build).replace("<", r"\u003c")
    policy = POLICY.format(inline=integrity(script.encode()))
    first = [
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        f"<script>{script}</script>",
    ]
    last = [
        f'<meta name="description" content="{DESCRIPTION}">',
        *(
            f'<meta name="theme-color" media="(prefers-color-scheme: {theme})" content="{colour}">'
            for theme, colour in PAPER.items()
        ),
        '<link rel="manifest" href="manifest.webmanifest">',
        f'<link rel="apple-touch-icon" href="{folder}site/icon-{ICON_SIZES[0]}.png">',
        f'<link rel="stylesheet" href="{folder}site/site.css">',
        # Otherwise each level of imports would cost a round trip.
        *(f'<link rel="modulepreload" href="{url}">' for url in page if is_page_module(url)),
        f'<script type="application/json" id="build">{as_json}</script>',
    ]
    footer = '<footer class="site-footer"><a href="licences.txt">Licences</a></footer>'
    html = html.replace("</main>", f"</main>\n    {footer}")
    html = html.replace("<title>", "\n    ".join([*first, "<title>"]))
    return html.replace("</head>", "  " + "\n    ".join(last) + "\n  </head>")


def is_page_module(url: str) -> bool:
    return url.endswith(".js") and "/site/worker/" not in url


def manifest(folder: str) -> object:
    icons = [
        {
            "src": f"{folder}site/icon-{size}.png",
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": purpose,
        }
        for size in ICON_SIZES
        for purpose in ("any", "maskable")
    ]
    return {
        "name": "Solver",
        "description": DESCRIPTION,
        "start_url": ".",
        "display": "standalone",
        "background_color": PAPER["light"],
        "icons": icons,
    }


def listed(files: Mapping[str, bytes]) -> list[dict[str, str]]:
    return [{"url": url, "integrity": integrity(content)} for url, content in files.items()]


def integrity(content: bytes) -> str:
    return f"sha256-{b64encode(sha256(content).digest()).decode()}"


def short_hash(content: bytes) -> str:
    return sha256(content).hexdigest()[:12]


def first_visit_bytes(site: Files) -> tuple[int, int]:
    """Up to the first screen's engine, and the largest network. The host compresses the scripts."""
    sizes = {
        url: len(content if url.endswith(".bin") else gzip.compress(content, 6))
        for url, content in site.items()
    }
    networks = [size for url, size in sizes.items() if url.endswith(".npz.bin")]
    return sum(sizes.values()) - sum(networks), max(networks)


def write(site: Files, target: Path) -> None:
    for url, content in site.items():
        (target / url).parent.mkdir(parents=True, exist_ok=True)
        (target / url).write_bytes(content)


def main(engine: Path, target: Path) -> None:
    if target.exists() and any(target.iterdir()):
        sys.exit(f"{target} is not empty.")
    engine_files = {name: (engine / name).read_bytes() for name in ENGINE_FILES}
    site = make_site(read_page(), engine_files, read_networks())
    write(site, target)
    start, network = first_visit_bytes(site)
    print(f"A first visit downloads {start / 1e6:.2f} MB, and a game up to {network / 1e6:.2f} MB.")
    if start + network > MAX_FIRST_VISIT:
        sys.exit(f"Together they exceed the limit of {MAX_FIRST_VISIT / 1e6:.0f} MB.")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
