import pytest
from playwright.sync_api import sync_playwright

from desktop.screen import App, virtual_screen, what_is_missing


@pytest.fixture(scope="module")
def screen():
    if reason := what_is_missing():
        pytest.skip(reason)
    with virtual_screen() as screen:
        yield screen


@pytest.fixture(scope="module")
def driver():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture
def app(screen, driver, tmp_path):
    with App(screen, tmp_path) as app:
        app.attach(driver)
        yield app
