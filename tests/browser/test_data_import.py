from playwright.sync_api import expect


def test_a_question_is_asked_and_its_answer_is_used(app):
    app.load("group,rat,Test 1,Test 2\nSaline,R1,60,45\nSaline,R2,52,\n")
    app.page.locator(".data-question").get_by_role("button", name="Gradual reverse").click()
    expect(app.page.locator(".data-summary")).to_have_text("3 scores from 2 subjects.")
    assert app.violations() == []
    app.press("Try simulated data")
    expect(app.page.locator(".data-name")).to_contain_text("Simulated", timeout=20_000)
    expect(app.page.locator(".data-summary")).to_contain_text("36 subjects")
