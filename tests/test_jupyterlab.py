"""`silicus lab` in a real browser. Set SILICUS_PICTURES to a folder to keep screenshots."""

import os
import re
import shutil
import signal
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture
def page(silicus, tmp_path):
    options = [
        "--no-browser",
        "--ip=127.0.0.1",
        "--LabApp.news_url=",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    lab = subprocess.Popen(
        [silicus, "lab", "--dir", tmp_path, "--", *options], stderr=subprocess.PIPE, text=True, start_new_session=True
    )
    try:
        url = next(m[0] for line in lab.stderr if (m := re.search(r"http://127\.0\.0\.1:\d+/\S*token=\w+", line)))
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
            page = browser.new_page(viewport={"width": 1300, "height": 1500})
            page.set_default_timeout(120_000)
            expect.set_options(timeout=120_000)
            page.goto(url)
            yield page
    finally:
        os.killpg(lab.pid, signal.SIGTERM)
        lab.communicate()


def picture(page, name):
    if folder := os.environ.get("SILICUS_PICTURES"):
        page.screenshot(path=f"{folder}/{name}.png")


def menu(page, name, item):
    page.get_by_role("menuitem", name=name, exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()


def test_run_complete_interrupt_and_see_a_figure(page):
    expect(page.get_by_text("Silicus (Go) | Idle")).to_be_visible()
    menu(page, "Edit", "Clear Outputs of All Cells")
    expect(page.locator(".jp-OutputArea-output")).to_have_count(0)
    menu(page, "Run", "Run All Cells")
    last = page.locator(".jp-CodeCell").last
    expect(last.locator(".jp-InputPrompt")).to_have_text(re.compile(r"\[\d+\]"))
    expect(page.get_by_text("Silicus (Go) | Idle")).to_be_visible()
    expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
    picture(page, "tour-end")

    page.locator(".jp-Notebook-footer").click()
    active = page.locator(".jp-Cell.jp-mod-active")
    active.locator(".cm-content").click()
    page.keyboard.type("middleH")
    page.keyboard.press("Tab")
    page.locator(".jp-Completer-item").filter(has_text="middleHalf").or_(active.get_by_text("middleHalf")).first.wait_for()
    page.keyboard.press("Escape")

    def enter(code):
        active.locator(".cm-content").click()
        page.keyboard.press("Control+A")
        page.keyboard.insert_text(code)
        page.keyboard.press("Control+Enter")

    enter('fmt.Println("loop" + "ing"); for {}')
    expect(active.locator(".jp-OutputArea")).to_contain_text("looping")
    menu(page, "Kernel", "Interrupt Kernel")
    expect(active.locator(".jp-OutputArea")).to_contain_text("was stopped")

    enter('histplot(sim, "xA")')
    image = active.locator(".jp-RenderedImage img")
    expect(image).to_be_visible()
    assert image.evaluate("img => img.decode().then(() => img.naturalWidth)") > 500
    picture(page, "figure")
