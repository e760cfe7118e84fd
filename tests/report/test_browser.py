"""The report as Chromium lays it out."""

import pytest
from playwright.sync_api import sync_playwright

from ontoeval_rdf.report.output import write_report
from tests import needs
from tests.report.made_up import around, results, system


@pytest.fixture
def browser():
    program = needs.program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


def test_many_long_names_fit_a_phone_and_folded_parts_are_printed(browser, tmp_path):
    systems = [
        system(f"{'unbroken_' * 9}{n}", 0.97 - n / 30, pool_recall=around(0.5 + n / 40)) for n in range(14)
    ]
    write_report(results(*systems), tmp_path / "report.html")
    page, requests = browser.new_page(viewport={"width": 360, "height": 740}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())

    assert len(requests) == 1
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator(".rows svg").first.bounding_box()["width"] > 250

    folded = "document.querySelector('details table').checkVisibility()"
    assert not page.evaluate(folded)
    page.emulate_media(media="print")
    assert page.evaluate(folded)
