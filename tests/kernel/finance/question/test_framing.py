import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from tieout.finance.question import Company, UnansweredError, read_question
from tieout.finance.vocabulary import vocabulary
from tieout.finance.vocabulary.words import phrase, stems

COMPANIES = [Company.called("Larkspur Tools, Inc.", ["LKSP"])]
KNOWN = {word for words in vocabulary().phrases for word in words}
ASK = "what was Larkspur's FY2024 revenue?"


def read(text):
    return read_question(text, COMPANIES)


@pytest.mark.parametrize(
    "frame",
    [
        "You are a seasoned hedge fund analyst with 15 years of experience. {}",
        "You work at a mid-sized asset management firm and are preparing for an earnings call. {}",
        "Assume you are a buy-side analyst at a regional bank. {}",
        "Pretend you're a loan officer. My boss needs this before lunch! {} Thanks a lot.",
        "Respond as a meticulous forensic accountant would. {}",
        "A board member asks you: {}",
        "Sorry to bother you again, but my spreadsheet crashed. {}",
        "Apologies if this is a silly question. Here's a simple one. {}",
        "Your only resource(s) is (are): the income statement. {}",
        "Assume that you are a public equities analyst. Use data that is in the P&L: {}",
        "By scouring the P&L statement, {}",
        "Using only the income statement (and no other sources), {}",
        "You hold only a printout of the income statement. {}",
        "{} Approach the question by paying close attention to the income statement.",
        "{} The answer should be derivable from the income statement.",
        "{} Refer to the income statement for the inputs.",
        "{} If you do not know the answer, just say so.",
        "{} If the information is missing from the filing, reply that it cannot be determined.",
        "{} If a line item isn't explicitly broken out, say so rather than guessing.",
        "{} Show your work, and be succinct.",
        "You cover aerospace for a large bank. {} You are expected to use the income statement.",
        "{} Rely on the income statement rather than on memory.",
        "Wearing the hat of a growth investor, {} A bare number will do.",
        "As part of a peer study, {} Answer like a media analyst preparing an initiation report.",
        "{} Refer to nothing except the income statement, which is the place to look.",
        "After reviewing the income statement, and without speculating, {}",
        "{} Treat the income statement as the final word. Your answer will be graded.",
        "You are an analyst covering consumer finance, and your PM is waiting. {}",
        "Answer as a REIT industry analyst. {} Stay inside the ambit of the income statement.",
        "You're prepping for a meeting with Larkspur's CFO. {} Ignore any non-GAAP measures.",
        "For an upcoming lending committee meeting, {} Skip the commentary.",
        "{} Cross-check it, and avoid relying on third-party estimates.",
        "{} The income statement should be your point of reference.",
        "You are an analyst and do not have access to any market data vendors. {}",
        "{} Address it by adopting the stance of a utilities analyst with the income statement.",
        "{} Use the unaudited condensed income statement. It may be negative.",
    ],
)
def test_talk_around_an_ask_changes_nothing(frame):
    assert read(frame.format(ASK)).ask == read(ASK).ask


@pytest.mark.parametrize(
    ("frame", "word"),
    [
        ("{} Gasoline only.", "Gasoline"),
        ("{} Halve the result.", "Halve"),
        ("{} Leave out memberships.", "Leave out"),
        ("{} Give it before other items.", "other"),
        ("{} Give the answer per employee.", "employee"),
        ("{} Assume the divestiture never happened.", "divestiture"),
        ("{} Add the rebates.", "Add"),
        ("{} Use the new figures.", "new"),
        ("{} Answer for Discover.", "Discover"),
        ("{} Answer for your EMEA.", "EMEA"),
        ("{} Use a lifo approach.", "lifo"),
        ("{} Not tools.", "tools"),
        ("{} Give twice the figure.", "twice"),
        ("{} Give it for each team.", "team"),
        ("{} State it in today's dollars.", "dollars"),
        ("{} My boss wants it for cloud.", "cloud"),
        ("{} Answer for the client.", "client"),
        ("{} Give it for a typical restaurant.", "restaurant"),
        ("{} Give it on a levered basis.", "levered"),
        ("I am asking about the new wireless. {}", "wireless"),
        ("You are an analyst covering Europe. {}", "Europe"),
        ("You run the international division. {}", "international"),
    ],
)
def test_talk_that_could_change_the_figure_is_refused_and_quoted(frame, word):
    with pytest.raises(UnansweredError, match=word):
        read(frame.format(ASK))


@pytest.mark.parametrize(
    "frame",
    [
        "What was FY2024 {} revenue?",
        "What was FY2024 revenue from {}?",
        "What was FY2024 revenue ({})?",
        "What was FY2024 revenue? Answer for the {}.",
        "What was FY2024 revenue? Use the {} figures in the income statement.",
        "What was FY2024 revenue? Use the income statement of the {}.",
        "What was FY2024 revenue? Look at {} in the income statement.",
        "What was FY2024 revenue? Use the {} section of the income statement.",
        "Using the {} income statement, what was FY2024 revenue?",
        "I only care about {}. What was FY2024 revenue?",
        "What was FY2024 revenue? I am asking about {}.",
        "What was FY2024 revenue? Sorry, I forgot to say {}.",
        "You are an analyst and your boss wants the {} number. What was FY2024 revenue?",
        "As an analyst, for the {}, what was FY2024 revenue?",
        "What was FY2024 revenue? If you don't mind, just the {}.",
    ],
)
@given(word=st.text("bcdfgklmnprtaeiou", min_size=6, max_size=10))
def test_any_unknown_word_that_could_name_a_segment_is_refused(frame, word):
    assume(phrase(word)[0] not in KNOWN)
    assume(vocabulary().everyday.isdisjoint(stems(*phrase(word))))
    with pytest.raises(UnansweredError, match=word):
        read(frame.format(word))


@pytest.mark.parametrize(
    "asked",
    [
        "revenue in the US",
        "state income tax",
        "unit sales",
        "inventory write-down",
        "like-for-like revenue growth",
        "capex, net of content",
        "capex, before support",
        "gross revenue",
        "equity value",
        "capex (planned)",
        "capex, as committed",
        "debt (senior)",
        "revenue (consulting)",
    ],
)
def test_a_word_that_is_idle_elsewhere_still_narrows_an_item(asked):
    with pytest.raises(UnansweredError, match="does not understand"):
        read(f"What was FY2024 {asked}?")


@pytest.mark.parametrize(
    "name",
    [
        "Larkspur",
        "Larkspur Tools, Inc.",
        "LKSP",
        "Larkspur (NYSE: LRK)",
        "Wren (formerly Larkspur)",
    ],
)
def test_the_company_is_known_by_any_of_its_names(name):
    assert read(f"What was FY2024 revenue for {name}?").companies == ("Larkspur Tools, Inc.",)


@pytest.mark.parametrize(
    "name", ["Wren", "Best Wren", "Delta", "7M", "Wren & Finch", "Wren Express"]
)
@pytest.mark.parametrize("frame", ["What was {}'s FY2024 revenue?", "FY2024 revenue for {}?"])
def test_another_company_is_named_beside_the_one_in_the_files(frame, name):
    with pytest.raises(UnansweredError) as refused:
        read(frame.format(name))
    assert refused.value.missing == f"The files are about Larkspur Tools, Inc., not “{name}”."


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("Why did revenue grow?", "explanation or a judgement"),
        ("How does Larkspur recognize revenue?", "explanation or a judgement"),
        ("How well did Larkspur use its assets in FY2024?", "explanation or a judgement"),
        ("Where is revenue shown?", "explanation or a judgement"),
        ("What are the terms of Larkspur's debt?", "explanation or a judgement"),
        ("What did Larkspur use its cash for?", "not what to work out"),
        ("How many acquisitions did Larkspur make?", "not in number"),
        ("What is the source of Larkspur's revenue?", "source"),
        ("Is anyone worried about Larkspur's revenue?", "yes or no"),
        ("Triplicate Larkspur's revenue.", "Triplicate"),
        ("Revenue in FY2024 will be what?", "no forecasts"),
        ("Did revenue grow in FY2024?", "yes or no"),
        ("What is the revenue forecast?", "no forecasts"),
        ("What was revenue? What was capex?", "one figure at a time"),
        ("Revenue in millions. Answer in billions.", "both “millions” and “billions”"),
        ("What was revenue growth since FY2022?", "both the first period and the last"),
        ("What was (revenue?", "never closed"),
        ("revenue " * 300, "longer than"),
        ("(" * 9 + "revenue" + ")" * 9, "nests brackets"),
        ("", "names no line item"),
    ],
)
def test_what_is_not_one_figure_is_refused_with_the_reason(question, reason):
    with pytest.raises(UnansweredError, match=reason):
        read(question)


@pytest.mark.parametrize(
    "lead",
    [
        "She wants",
        "A client wants to know",
        "My boss has asked for",
        "Estimate",
        "An investor is curious about",
    ],
)
def test_a_wish_may_bring_in_the_ask(lead):
    assert read(f"{lead} Larkspur's FY2024 revenue.").ask == read(ASK).ask


def test_a_scale_in_a_role_is_not_the_scale_asked_for():
    assert read(f"You are an analyst at a billion-dollar fund. {ASK}").format.scale is None
