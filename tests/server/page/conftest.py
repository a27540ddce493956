from pathlib import Path

import pytest

AXE = Path(__file__).parents[3] / "node_modules" / "axe-core" / "axe.min.js"
FAULTS = """
const results = await axe.run({ resultTypes: ["violations"] });
const serious = results.violations.filter(({ impact }) => /serious|critical/.test(impact));
return serious.map(({ id, nodes }) => [id, nodes[0].html, nodes[0].failureSummary]);
"""


@pytest.fixture(scope="session", params=["chromium", "firefox"])
def browser(request):
    pytest.importorskip("selenium")
    from benchmarks.harness.browser import missing_programs, open_browser

    if missing := missing_programs(request.param):
        pytest.skip(f"{missing[0]} is not installed")
    with open_browser(request.param) as page:
        yield page


@pytest.fixture
def blank(browser):
    """A new tab. It must raise no error, ask for nothing from elsewhere and never be too wide."""
    driver, errors = browser.driver, []
    first = driver.current_window_handle
    driver.switch_to.new_window("tab")
    browser.resize(1366, 650)
    handler = driver.script.add_javascript_error_handler(errors.append)
    yield browser
    driver.script.remove_javascript_error_handler(handler)
    is_too_wide = browser.run("return document.documentElement.scrollWidth > innerWidth")
    asked = browser.run("return performance.getEntriesByType('resource').map((x) => x.name)")
    browser.run("localStorage.clear()")
    for handle in set(driver.window_handles) - {first}:
        driver.switch_to.window(handle)
        driver.close()
    driver.switch_to.window(first)
    # Firefox asks for this icon by itself, and reports the refusal as the page's error.
    assert not ([each.text for each in errors if "/favicon.ico" not in each.text] or is_too_wide)
    assert all(url.startswith("http://127.0.0.1:") for url in asked)


@pytest.fixture
def page(blank, server):
    """The studio, with its library open."""
    blank.driver.get(server.studio_url)
    blank.see("Library")
    return blank


@pytest.fixture
def check_access(browser):
    """Fails if axe-core finds a serious fault in what the page now shows."""
    if not AXE.exists():
        pytest.skip("axe-core is not installed; run npm install")

    def check_access():
        if browser.run("return typeof axe === 'undefined'"):
            browser.run(AXE.read_text("utf-8"))
        assert browser.run(f"return (async () => {{ {FAULTS} }})()") == []

    return check_access
