"""Getting about the report: by its address, by keyboard, and on a small or dark screen."""

import re

from selenium.webdriver import ActionChains, Keys

CONTROLS = "input, select, [aria-pressed=true]"


def seen(tab):
    controls = tab.all(CONTROLS, "each.matches('button') ? each.textContent : each.value")
    return controls, tab.all("#rule-title, #rule-list .chosen, #pair-text, #pair-steps .chosen")


def test_the_address_holds_the_place(page):
    at_first = seen(page)
    page.one("#rule-systems :nth-child(3)").click()
    page.fill("#rule-kind", "pattern")
    before_search = seen(page)
    page.type("#rule-search", "the")
    page.wait(lambda: "find=the" in page.browser.current_url)
    page.one("#rule-list :nth-child(3)").click()
    at_rule = seen(page)
    page.one(".example a").click()
    at_line, address = seen(page), page.browser.current_url
    assert len({str(each) for each in (at_first, before_search, at_rule, at_line)}) == 4

    page.browser.back()
    page.wait(lambda: seen(page) == at_rule and page.shows(page.one("#rule-title")))
    page.run("history.go(-2)")  # the three letters were one step
    page.wait(lambda: seen(page) == before_search)
    page.run("history.go(-2)")
    page.wait(lambda: seen(page) == at_first)

    page.visit(address)
    assert seen(page) == at_line
    assert page.shows(page.one("#pair-text"))
    page.one("nav [href^='#rules']").click()
    page.browser.refresh()
    assert seen(page) == at_line
    assert page.shows(page.one("#rule-title"))


def test_an_address_that_names_nothing_gives_the_defaults(page, experiment):
    at_first = seen(page)
    names = "rules.system rules.kind rules.source pairs.line pairs.step test.order test.left"
    place = "#nowhere?" + "&".join(f"{name}=constructor" for name in names.split())
    page.open(experiment.folder / "report.html", place)
    assert seen(page) == at_first


def test_a_list_is_one_stop_and_the_focus_follows(page):
    page.one("#rule-search").click()
    first = page.all("#rule-title")
    page.press(Keys.TAB * 3)
    assert page.has_focus("#rule-list :first-child")
    assert page.all("#rule-title") == first
    page.press(Keys.END, Keys.ARROW_DOWN)
    assert page.has_focus("#rule-list .chosen:nth-child(101)")
    page.press(Keys.HOME, Keys.ARROW_DOWN)
    assert page.has_focus("#rule-list .chosen:nth-child(2)")
    second = page.all("#rule-title")
    assert second != first

    page.press(Keys.TAB * (1 + len(page.all("#rule-detail table"))), Keys.ARROW_DOWN)
    assert page.has_focus(".example:nth-child(2) a")
    assert page.all("#rule-title") == second
    page.press(Keys.ENTER)
    assert page.has_focus("#pair-steps .chosen")
    assert page.all("#pair-steps .chosen .rule") == second
    page.press(Keys.ENTER)
    assert page.has_focus("#rule-list .chosen:nth-child(2)")


def test_the_grid_is_no_stop(page):
    page.one("#pair-line").send_keys(Keys.TAB)
    assert page.has_focus("#pair-steps > :first-child")


def test_a_tall_explanation_is_read_to_its_end(page):
    page.run("document.getElementById('test-pane').style.height = '200px'")
    page.one(".tested").send_keys(Keys.ENTER, Keys.ARROW_DOWN)
    assert page.all(".tested:focus .line") == page.all(".tested:first-child .line")
    assert page.all("#test-pane", "each.scrollTop")[0] > 50
    page.press(Keys.ARROW_DOWN * 15)
    assert page.has_focus(".tested:not(:first-child)")


def test_a_button_keeps_the_focus(page):
    page.one("#pair-next").click()
    for button in ("#pair-previous", "#rule-systems :nth-child(2)"):
        page.one(button).send_keys(Keys.ENTER)
        assert page.has_focus(button)


def test_an_examples_text_can_be_selected(page):
    word = page.one(".example .own")
    page.run("arguments[0].scrollIntoView({ block: 'center' })", word)
    address = page.browser.current_url
    ActionChains(page.browser, duration=0).double_click(word).perform()
    assert page.run("return String(getSelection())").strip() == word.text
    assert page.browser.current_url == address
    assert page.shows(word)


def test_on_a_phone_the_figures_and_the_chosen_rule_are_on_the_screen(page):
    with page.emulating(360, 640):
        edges = "#bleu td, #convergence td, nav a, .output, select"
        assert max(page.all(edges, "each.getBoundingClientRect().right")) <= 360
        assert page.all("html", "each.scrollWidth - each.clientWidth") == [0]
        assert page.one("#bleu tr:last-child [data-name=p]").is_displayed()
        page.one("#rule-list :nth-child(2)").click()
        assert page.shows(page.one("#rule-title"))
        assert page.shows(page.one("#rule-list .chosen"))


def test_dark_mode(page):
    def brightness(selector, name):
        colour = page.one(selector).value_of_css_property(name)
        return sum(map(int, re.findall(r"\d+", colour)[:3])) / 3

    for scheme in ("light", "dark"):
        with page.emulating(scheme=scheme):
            for selector in ("body", "section", "select", "#rule-list .chosen", ".own"):
                paper, ink = (brightness(selector, name) for name in ("background-color", "color"))
                assert (ink - paper if scheme == "dark" else paper - ink) > 150
            is_inverted = "invert" in page.one(".plots img").value_of_css_property("filter")
            assert is_inverted == (scheme == "dark")
