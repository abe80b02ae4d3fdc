"""The page, in a real browser, opened from its folder."""

import io
import shutil

import pytest
from PIL import Image
from playwright.sync_api import sync_playwright

from support.stores import HOSTILE_NAMES, varied_study
from xbench.report.folder import write_report
from xbench.report.view import View

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    write_report(View.of(varied_study()), folder, ["svg"])
    return folder


@pytest.fixture(scope="module")
def browser(need):
    names = ("chromium", "chromium-browser", "google-chrome")
    program = need("chromium", found=next(filter(None, map(shutil.which, names)), ""))
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=[*QUIET, "--disable-quic"])


@pytest.fixture
def visit(browser, folder):
    """Any dialog, script error, failed request or request outside the folder fails the test."""
    faults, contexts = [], []

    def open_page(**device):
        contexts.append(browser.new_context(offline=True, **device))
        page = contexts[-1].new_page()
        page.set_default_timeout(120_000)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("requestfailed", lambda request: faults.append(request.url))
        page.on("request", lambda r: r.url.startswith(folder.as_uri()) or faults.append(r.url))
        page.goto((folder / "index.html").as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def column(page, table, heading, sheet=0):
    """The texts of the rows that can be seen."""
    return (
        page.locator(f"#{table} table")
        .nth(sheet)
        .evaluate(
            """(table, heading) => {
            const at = [...table.rows[0].cells].findIndex((cell) => cell.textContent === heading);
            return [...table.tBodies[0].rows].filter((row) => row.checkVisibility())
                .map((row) => row.cells[at].textContent);
        }""",
            heading,
        )
    )


def test_it_opens_with_a_summary_and_ends_with_methods(visit):
    page = visit()
    assert page.locator("h2").all_inner_texts() == ["Summary", "Tables", "Plots", "Methods"]
    summary = page.inner_text("#summary")
    assert "pair-large 1200.0 Mbit/s" in summary
    assert "broken (mismatch)" in summary
    assert "LUTs 2600 > 2000" in summary
    assert "placer 1.0" in page.inner_text("#methods")
    assert "simulator 2.0" in page.inner_text("#methods")
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")


def test_names_stay_text(visit):
    page = visit()
    names = {name.removesuffix(" †") for name in column(page, "implementation", "variant")}
    assert names == set(HOSTILE_NAMES)
    assert page.locator("script").count() == 1
    page.click("nav >> text=Provenance")
    assert page.locator("script").count() == 0
    assert all(name in page.inner_text("main") for name in HOSTILE_NAMES)


def test_columns_sort_by_value_with_unknown_figures_last(visit):
    page = visit()
    heading = page.locator("#implementation table").nth(1).get_by_role("button", name="Fmax (MHz)")
    for falling in (False, True):
        heading.click()
        *figures, unknown = column(page, "implementation", "Fmax (MHz)", 1)
        assert figures == sorted(figures, key=float, reverse=falling)
        assert unknown == ""


def test_filters_narrow_tables_and_plots(visit):
    page = visit()
    page.click("#throughput summary")
    page.select_option("#algorithm", "Pair")
    assert column(page, "implementation", "variant", 1) == ["pair-large", "swept", "unchecked"]
    page.fill("#search", "SWE")
    page.select_option("#workload", "ad")
    assert column(page, "throughput", "workload", 1) == ["ad"]
    page.select_option("#device", "chip-b")
    assert page.is_visible("#implementation .none")
    shown = page.locator("figure:visible img").evaluate_all("(all) => all.map((img) => img.alt)")
    assert shown == ["Throughput against area: AD, long messages. chip-b, placer 1.0."]


def test_a_point_is_named_under_the_pointer_and_leads_to_its_provenance(visit):
    page = visit()
    page.locator("figure[data-device=chip-s] a[aria-label^='pair-large']").first.hover()
    assert page.inner_text("#tip").startswith("pair-large: 1200.0 Mbit/s")
    page.mouse.down()
    page.mouse.up()
    origin = page.inner_text("article:target")
    for fact in ("pair-large", "route.log:7: is 150", "placer --do synthesis", "placer 1.0"):
        assert fact in origin
    page.click("article:target >> text=this simulation")
    assert "8 per block of 64 bits" in page.inner_text("article:target")


def test_each_hot_spot_lies_on_its_marker(visit):
    page = visit(viewport={"width": 1100, "height": 900})
    for spot in page.locator("figure").first.locator("circle").all()[:3]:
        spot.scroll_into_view_if_needed()
        box = spot.bounding_box()
        picture = Image.open(io.BytesIO(page.screenshot(clip=box))).convert("HSV")
        assert picture.getchannel("S").getextrema()[1] > 60


def test_every_link_has_its_target(visit, folder):
    links = visit().locator("a").evaluate_all("(all) => all.map((a) => a.getAttribute('href'))")
    for link in set(links):
        file, _, anchor = link.partition("#")
        text = (folder / (file or "index.html")).read_text()
        assert f'id="{anchor}"' in text or not anchor


def test_it_fits_a_phone_where_a_tap_names_a_point(visit):
    page = visit(viewport={"width": 360, "height": 700}, has_touch=True)
    page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    spot = page.locator("figure[data-device=chip-s] a[aria-label^='pair-large']").first
    spot.scroll_into_view_if_needed()
    spot.tap()
    assert page.inner_text("#tip").startswith("pair-large")
    spot.tap()
    page.wait_for_url("**/provenance.html#*")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
