import pytest

from rollbook_site.pdf import chrome
from rollbook_site.project import ProjectError


@pytest.fixture
def installed(monkeypatch):
    """A machine that has one program, at this path."""
    monkeypatch.delenv(chrome.SETTING, raising=False)
    monkeypatch.setenv("PROGRAMFILES(X86)", "C:/Program Files (x86)")
    monkeypatch.setenv("LOCALAPPDATA", "C:/Users/Me/AppData/Local")

    monkeypatch.setattr(chrome, "_version", lambda program: "")

    def install(path):
        monkeypatch.setattr(
            chrome.shutil, "which", lambda name: path if name.replace("\\", "/") == path else None
        )

    return install


@pytest.mark.parametrize(
    "path",
    [
        "C:/Program Files (x86)/Microsoft/Edge/Application/msedge.exe",
        "C:/Users/Me/AppData/Local/Google/Chrome/Application/chrome.exe",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
        "chromium-browser",
    ],
)
def test_a_browser_is_found_where_its_installer_puts_it(installed, path):
    installed(path)
    assert chrome.find() == path


@pytest.mark.parametrize(
    "said",
    ["Google Chrome 130.0.6723.69", "Microsoft Edge 99.0.1150.30", "Chromium 120.0.1 snap", "Skia/PDF m130"],
)
def test_an_old_browser_is_refused(installed, monkeypatch, said):
    installed("chromium")
    monkeypatch.setattr(chrome, "_version", lambda program: said)
    with pytest.raises(ProjectError, match=r"chromium is version (130|99|120), and a PDF needs 131"):
        chrome.find()


def test_a_newer_browser_is_taken_over_an_old_one(installed, monkeypatch):
    versions = {"google-chrome": "Google Chrome 130.0.1", "chromium": "Chromium 131.0.1"}
    monkeypatch.setattr(chrome.shutil, "which", lambda name: name in versions and name)
    monkeypatch.setattr(chrome, "_version", versions.get)
    assert chrome.find() == "chromium"


def test_with_no_browser_it_says_how_to_get_one(installed):
    installed("firefox")
    with pytest.raises(ProjectError, match=r"google\.com/chrome.*apt install chromium.*ROLLBOOK_BROWSER"):
        chrome.find()
