"""Answers the trials as the reader's browser would, up to the first that fails, and then the checks."""

import importlib
import json
import sys


def write(name: str, data: object) -> None:
    with open(f"out/{name}.json", "w") as file:
        json.dump(data, file)


def first_failure(requests: list[str], checks: list[str]) -> tuple[int, str] | None:
    worker = importlib.import_module("rollbook_worker")
    try:
        worker.start("book", "engine")
    except Exception as error:
        return 0, str(error)
    loaders = {name: getattr(module, "__loader__", None) for name, module in sys.modules.items()}
    write("loaded", [name for name, loader in loaders.items() if loader is worker.PARTS])
    for index, request in enumerate(requests):
        reply = json.loads(worker.answer(request))
        if "error" in reply:
            return index, reply["error"]
    write("figures", [json.loads(worker.answer(check)).get("figures", []) for check in checks])
    write("version", "{}.{}".format(*sys.version_info))
    return None


with open("requests.json", "rb") as file:
    if failure := first_failure(*json.load(file)):
        write("failure", failure)
