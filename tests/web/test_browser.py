"""The main flows, in headless Chromium."""

import shutil

import pytest

expect = pytest.importorskip("playwright.sync_api").expect


def area(page, name):
    return page.get_by_role("region", name=name)


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def test_a_query_is_completed_corrected_and_taught_from_the_keyboard(visit, filled):
    page = visit(filled)
    box, cards = page.get_by_role("combobox", name="Query"), area(page, "Results").locator(".card")
    box.fill("picture 😀 rde")
    box.press("Enter")
    expect(page.locator(".underline mark")).to_have_text("😀")
    box.fill("Di")
    expect(page.get_by_role("option").first).to_contain_text("Disc")
    box.press("Tab")
    box.press("Enter")
    expect(cards).to_have_count(15)
    assert "token" not in page.url

    hits = filled.query("Disc")[:15]
    sort = hits[-1].video.rpartition("/")[2].partition("-")[0] + "-"  # it goes on beyond this page
    wanted = {hit.objects[0].id for hit in hits if sort in hit.video}
    skipped = next(hit for hit in hits if sort not in hit.video)
    box.press("ArrowDown")
    for hit in hits:
        page.keyboard.press("x" if hit == skipped else " " if sort in hit.video else "Shift")
        page.keyboard.press("ArrowRight")
    summary = (
        f"{len(wanted)} relevant. {14 - len(wanted)} unmarked objects will count as irrelevant; 1 skipped."
    )
    expect(page.locator(".summary")).to_have_text(summary)

    button(area(page, "Results"), "Next page").click()
    expect(area(page, "Results")).to_contain_text("30 of 36")
    page.go_back()
    page.reload()
    expect(page.locator(".summary")).to_have_text(summary)
    cards.first.press("Control+Enter")
    expect(area(page, "Results")).to_contain_text(f"Hide judged ({len(wanted) + 1})")
    expect(cards.first).to_contain_text(sort)
    judged = {each.object: each.relevant for each in filled.judgements(user="archivist")}
    assert judged == {hit.objects[0].id: sort in hit.video for hit in hits if hit != skipped}

    page.keyboard.press("Control+z")
    expect(page.locator(".summary")).to_have_text(summary)
    assert not filled.judgements()


def test_examples_branch_into_threads_and_finds_are_saved(visit, filled, media):
    page = visit(filled, "#/search?named=disc")
    browse, query, results = (area(page, name) for name in ("Browse", "Query objects", "Results"))
    browse.locator(".chip").first.click()
    expect(browse.locator("path.chosen")).to_have_count(1)
    button(query, "Texture: positive").click()
    button(query, "Texture: negative").click()
    button(query, "Add to the query").click()
    expect(query.locator(".body .cutout img")).to_have_count(1)
    assert filled.search("Search 1", "archivist").examples[0].texture == "neutral"

    page.get_by_label("Picture", exact=True).set_input_files(media / "blue-04.png")
    expect(results).to_contain_text("Like all query objects")
    button(query, "Group").click()
    button(query, "Find by thread 2").click()
    expect(results).to_contain_text("Like thread 2")
    expect(results.locator(".card").nth(5)).to_contain_text("blue-")
    button(query, "Find by thread 1").click()
    expect(results.locator(".card").nth(5)).to_contain_text("disc-")
    page.go_back()
    expect(results).to_contain_text("Like thread 2")
    button(query, "Back to checkpoint").click()
    expect(results).to_contain_text("Like all query objects")

    shot = results.locator(".card").nth(3).get_attribute("data-shot")
    results.locator(".card").nth(3).press("s")
    expect(area(page, "Saved").locator(".kept")).to_have_count(1)
    page.reload()
    with page.expect_download() as download:
        button(area(page, "Saved"), "Download CSV").click()
    assert shot in download.value.path().read_text("utf-8-sig")


def test_a_keyword_is_picked_judged_and_shown_on_a_phone(visit, filled):
    page = visit(filled, "#/keywords?tab=new", (390, 760))
    page.get_by_label("Name").fill("Bar")
    for word, count in (("picture", 36), ("blue", 12), ("green", 24)):
        button(page, word).click()
        expect(page.locator(".total")).to_have_text(f"{count} objects in {count} shots")
    page.reload()
    button(page, "Save keyword").click()
    button(page, "Relevant").first.click()
    button(page, "See the rest").click()  # nothing unseen is counted as irrelevant
    button(page, "Submit page").click()
    expect(page.locator(".card")).to_have_count(9)
    (bar,) = (each for each in filled.keywords() if each.name == "Bar")
    assert (bar.definition, bar.confirmed, bar.rejected) == ("picture, color: blue or green", 1, 14)

    page.get_by_role("link", name="Votes").click()
    expect(page.locator(".voted")).to_have_count(15)
    page.get_by_role("link", name="Ontology").click()
    expect(page.get_by_role("row", name="Bar")).to_contain_text("15")
    page.get_by_role("link", name="SPARQL").click()
    button(page, "Who has taught which keyword").click()
    expect(page.get_by_role("row").nth(1)).to_contain_text("archivist")
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_hits_play_with_their_tracks(visit, filled):
    page = visit(filled, "#/search?q=moving+red")
    for name, source in (("plain.mp4", "/media"), ("tape.mpg", "preview?piece=1")):
        button(area(page, "Results").locator(".card", has_text=name), "Play").click()
        expect(page.locator(".tracks .lit rect")).to_have_count(1)
        page.keyboard.press(" ")
        page.get_by_role("slider").evaluate(
            "(s) => { s.value = 0.8 * s.max; s.dispatchEvent(new Event('input')) }"
        )
        expect(page.locator(f"video:not([hidden])[src$='{source}']")).to_be_visible()
        page.wait_for_function("() => document.querySelector('.tracks .lit rect')?.x.baseVal.value > 0.55")
        page.go_back()
        expect(page.get_by_role("dialog")).to_have_count(0)


def test_an_empty_library_fills_while_it_is_open(visit, library, media, tmp_path):
    page = visit(library)
    expect(area(page, "Results")).to_contain_text(f"mpeg7 index PATH... --library {library.path}")
    odd = tmp_path / "<img src=x onerror=alert(1)>.png"
    type(library)(library.path).index([shutil.copy(media / "disc-00.png", odd)], jobs=1)
    odd.unlink()
    expect(area(page, "Browse").locator(".caption")).to_have_text(odd.name)
    button(area(page, "Browse"), "Open").click()
    expect(page.get_by_role("dialog")).to_contain_text("is offline or has moved")
    button(page.get_by_role("dialog"), "Save").click()
    page.keyboard.press("Escape")
    expect(area(page, "Saved").locator(".kept")).to_have_count(1)
