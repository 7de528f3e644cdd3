"""Answers each request in requests.json as the reader's browser would, up to the first that fails."""

import importlib
import json
import sys
from pathlib import Path

sys.path.append("/job/engine.zip")
worker = importlib.import_module("rollbook_worker")
worker.start("book.zip")
for index, request in enumerate(json.loads(Path("requests.json").read_bytes())):
    reply = json.loads(worker.answer(request))
    if "error" in reply:
        Path("out/failure.json").write_text(json.dumps([index, reply["error"]]))
        break
