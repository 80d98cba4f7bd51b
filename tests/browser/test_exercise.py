"""A lecturer sets an exercise, and a student hands it in from a phone."""

from playwright.sync_api import expect

from overfitlab.api import Lab


def test_from_the_question_to_the_hand_in(open_lab, new_page, ready):
    lecturer = open_lab("data=sine10&order=0")
    lecturer.get_by_role("button", name="Share").click()
    lecturer.get_by_label("To set an exercise").fill("Which order predicts best? <i>Why?</i>")
    link = lecturer.get_by_label("Link for students", exact=True).input_value()

    phone = new_page(viewport={"width": 360, "height": 740}, has_touch=True)
    student = open_lab(link.partition("#")[2], phone)
    expect(student.locator("#asked")).to_have_text("Which order predicts best? <i>Why?</i>")
    assert "true function" not in student.locator(".lab").text_content()
    assert student.evaluate("lab => lab.results.orders") == []
    student.locator("#order").press("End")
    student.get_by_label("Your answer").press_sequentially("It meets every point.")
    phone.wait_for_url("**answer=It+meets+every+point.*")
    phone.reload()
    expect(ready(phone).get_by_label("Your answer")).to_have_value("It meets every point.")
    student.get_by_role("button", name="Commit to order 9").tap()
    expect(student.locator("#panel-verdict")).to_contain_text("Overfitting")
    student.get_by_role("button", name="Hand in").tap()
    handed_in = Lab.from_link(student.get_by_label("Link", exact=True).input_value()).results()["exercise"]
    assert (handed_in["answer"], handed_in["choice"]) == ("It meets every point.", "order 9")
    assert handed_in["test_error"] > 1000 * handed_in["training_error"]
    lecturer.page.goto(link)
    expect(lecturer.locator("#asked")).to_have_text("Which order predicts best? <i>Why?</i>")
    expect(lecturer.get_by_role("button", name="Commit to order 0")).to_be_visible()
