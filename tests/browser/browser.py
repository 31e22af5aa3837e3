"""Chromium, driven as a teacher would use it. It opens only local files."""

import os
import shutil
from pathlib import Path

from selenium.webdriver import Chrome, ChromeOptions, ChromeService
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.command import Command
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.wait import WebDriverWait

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--window-size=1200,900",
]
PATIENCE_SECONDS = 60


def installed(name: str) -> str:
    """The path of a command. A missing one fails the test, which is never skipped."""
    path = shutil.which(name)
    if path is None:
        raise FileNotFoundError(f"the browser test needs `{name}` on the PATH")
    return path


class Browser:
    def __init__(self, folder: Path) -> None:
        self.downloads = folder / "downloads"
        options = ChromeOptions()
        options.binary_location = installed("chromium")
        for flag in [*FLAGS, f"--user-data-dir={folder / 'profile'}"]:
            options.add_argument(flag)
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        # With the driver named, Selenium downloads nothing.
        self.driver = Chrome(options, ChromeService(installed("chromedriver")))
        self.send("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(self.downloads))

    def send(self, command: str, **parameters: object) -> dict[str, object]:
        answer: dict[str, object] = self.driver.execute_cdp_cmd(command, parameters)
        return answer

    def run(self, script: str, *arguments: object) -> object:
        return self.driver.execute_script(script, *arguments)

    def open(self, page: Path) -> None:
        self.driver.get("about:blank")
        self.driver.get(page.as_uri())

    def errors(self) -> list[str]:
        """What the script threw, and what the page was refused, since this was last asked."""
        log = self.driver.execute(Command.GET_LOG, {"type": "browser"})
        return [entry["message"] for entry in log["value"]]

    def one(self, selector: str, within: WebElement | None = None) -> WebElement:
        return (within or self.driver).find_element(By.CSS_SELECTOR, selector)

    def all(self, selector: str, within: WebElement | None = None) -> list[WebElement]:
        return (within or self.driver).find_elements(By.CSS_SELECTOR, selector)

    def click(self, element: WebElement) -> None:
        # The driver would scroll it to an edge, where the page's bars lie over it.
        self.run("arguments[0].scrollIntoView({ block: 'center' })", element)
        element.click()

    def texts(self, selector: str, within: WebElement | None = None) -> list[str]:
        """The text of each such element that is shown."""
        found = self.run(
            "return [...(arguments[1] ?? document).querySelectorAll(arguments[0])]"
            ".filter((own) => own.checkVisibility()).map((own) => own.innerText.trim())",
            selector,
            within,
        )
        assert isinstance(found, list)
        return found

    def holding(self, selector: str, text: str) -> WebElement:
        """The one such element that has this text in it, shown or not."""
        found = self.run(
            "return [...document.querySelectorAll(arguments[0])].filter((own) => own.textContent.includes(arguments[1]))",
            selector,
            text,
        )
        assert isinstance(found, list) and len(found) == 1, (selector, text, found)
        assert isinstance(found[0], WebElement)
        return found[0]

    def wait_for(self, selector: str, within: WebElement | None = None) -> WebElement:
        return WebDriverWait(self.driver, PATIENCE_SECONDS, 0.05).until(lambda _: self.one(selector, within))

    def download(self, button: WebElement) -> Path:
        """Clicks a button, and returns the CSV file that comes of it."""
        shutil.rmtree(self.downloads, ignore_errors=True)
        button.click()
        saved = WebDriverWait(self.driver, PATIENCE_SECONDS, 0.05).until(
            lambda _: [file for file in self.downloads.glob("*.csv") if file.stat().st_size]
        )
        return saved[0]
