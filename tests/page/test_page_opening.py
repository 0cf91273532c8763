"""What the page opens on, and its use on a phone, in the dark and behind a proxy."""

import pytest
from fastapi import FastAPI, Response

from askgraph.server.app import create_app

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect


def test_it_opens_on_the_schema_and_questions_to_try(page, trading):
    picture = page.get_by_role("group", name="Picture of the data")
    expect(picture.get_by_role("button")).to_have_count(len(trading.schema.types))
    expect(picture.locator(".link")).to_have_count(len(trading.schema.relations))
    picture.get_by_role("button", name="products").press("Enter")
    expect(page.get_by_role("region", name="Chosen type")).to_contain_text("list price EUR")

    page.get_by_role("region", name="Try a question").get_by_role("button").first.click()
    expect(page.locator(".answered")).to_be_visible()
    expect(picture).to_be_hidden()
    page.get_by_role("button", name="The data").click()
    expect(picture).to_be_visible()


def test_a_hundred_types_are_searched_and_drawn_a_neighbourhood_at_a_time(visit, site_of):
    places = ("river", "coast", "hill", "town", "wood", "moor", "lake", "isle", "vale", "port")
    things = ("depot", "mill", "road", "barge", "crew", "gate", "farm", "well", "inn", "tower")
    first, *others = (f"{place}_{thing}" for place in places for thing in things)
    files = {f"{name}s.csv": f"{name}_id,{first}_id\n1,1\n2,2\n" for name in others}
    page = visit(site_of(files | {f"{first}s.csv": f"{first}_id,name\n1,Ash\n2,Elm\n"}))
    listed = page.get_by_role("group", name="Types").get_by_role("button")
    drawn = page.get_by_role("group", name="Picture of the data").get_by_role("button")
    expect(listed).to_have_count(100)
    expect(drawn).to_have_count(9)
    expect(page.get_by_text("River depots, with 8 of 99 linked types.")).to_be_visible()
    page.get_by_role("searchbox").fill("moor inn")
    listed.click()
    expect(drawn.locator("title")).to_have_text(["moor inns", "river depots"])


def test_nothing_is_wider_than_a_small_phone(visit, trading_site, ask):
    size = {"width": 320, "height": 600}
    page = visit(trading_site, viewport=size, is_mobile=True, has_touch=True)
    page.get_by_role("group", name="Picture of the data").wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    ask(page, "What is the credit limit of " + "X" * 80)
    turn = ask(page, "How many orders were placed in each month?")
    turn.get_by_role("img", name="Line chart").wait_for()
    turn.get_by_text("How this was worked out").tap()
    turn.get_by_text("source rows").first.tap()
    turn.get_by_role("table", name="Source rows").wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    expect(page.get_by_role("combobox")).to_be_in_viewport()


def luminance(colour: str) -> float:
    digits = colour[1:] if len(colour) == 7 else "".join(2 * digit for digit in colour[1:])
    parts = [byte / 255 for byte in bytes.fromhex(digits)]
    red, green, blue = (x / 12.92 if x <= 0.04045 else ((x + 0.055) / 1.055) ** 2.4 for x in parts)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_each_colour_scheme_is_followed_and_has_contrast(visit, trading_site, scheme):
    page = visit(trading_site, color_scheme=scheme)

    def light(name: str) -> float:
        read = "name => getComputedStyle(document.body).getPropertyValue(name)"
        return luminance(page.evaluate(read, f"--{name}"))

    assert (light("page") < light("ink")) == (scheme == "dark")
    for text in ("ink", "soft", "accent", "warn"):
        for ground in ("page", "card", "sunk", "tint", "warn-tint"):
            low, high = sorted((light(text), light(ground)))
            assert (high + 0.05) / (low + 0.05) >= 4.5, (text, ground)


def test_it_works_under_a_prefix(visit, serve, trading, ask):
    outer = FastAPI()
    outer.mount("/data/trading", create_app(trading))
    page = visit(f"{serve(outer)}data/trading/")
    expect(ask(page, "How many customers are there?").get_by_role("cell")).to_have_text("16")


def test_a_token_is_asked_for_and_kept_for_the_tab(visit, serve, trading):
    proxy = FastAPI()
    proxy.mount("/", create_app(trading))

    @proxy.middleware("http")
    async def guard(request, onward):
        public = request.url.path == "/" or request.url.path.startswith("/page/")
        allowed = public or request.headers.get("authorization") == "Bearer open-sesame"
        return await onward(request) if allowed else Response(status_code=401)

    link = f"{serve(proxy)}#q=How+many+customers"
    page = visit(link)
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Bearer token").fill("guess")
    page.keyboard.press("Enter")
    expect(dialog.get_by_role("alert")).to_have_text("That token was not accepted.")
    dialog.get_by_label("Bearer token").fill("open-sesame")
    page.keyboard.press("Enter")
    expect(page.get_by_role("cell")).to_have_text("16")
    page.reload()
    expect(page.get_by_role("cell")).to_have_text("16")
    assert "sesame" not in page.url

    other_tab = page.context.new_page()
    other_tab.goto(link.partition("#")[0])
    expect(other_tab.get_by_role("dialog")).to_be_visible()
    other_tab.keyboard.press("Escape")
    expect(other_tab.get_by_role("alert")).to_contain_text("This server needs a token.")
