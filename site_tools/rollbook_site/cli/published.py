"""`rollbook published`: what readers get beside the pages. Plugins have a say, so it takes a real build."""

import logging
import os
from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import MkDocsException

from rollbook_site.privacy.account import in_full
from rollbook_site.project import CONFIGS, ProjectError, find


def run_published(_: Namespace) -> str:
    root = find(Path.cwd()).root
    settings = next((root / name for name in CONFIGS if (root / name).is_file()), None)
    if settings is None:
        raise ProjectError("There is no mkdocs.yml here. Run this inside a book's folder.")
    os.environ.setdefault("NO_MKDOCS_2_WARNING", "1")
    logging.basicConfig(format="%(levelname)s: %(message)s")
    with TemporaryDirectory() as site:
        try:
            config = load_config(str(settings), site_dir=site)
            config.plugins.on_startup(command="build", dirty=False)
            try:
                build(config)
            finally:
                config.plugins.on_shutdown()
        except MkDocsException as error:
            raise ProjectError(f"The book does not build. {error}") from None
    if (builds := getattr(config, "rollbook", None)) is None:
        raise ProjectError(f"{settings.name} does not list rollbook among its plugins.")
    items, remarks = ({each: None for part in parts for each in part} for parts in zip(*builds, strict=True))
    return "\n\n".join([in_full(list(items)), *remarks])
