import pytest
from hypothesis import given
from hypothesis import strategies as st

from kernel.finance.analyst.test_measures import WORDS
from tieout.finance.module import MODULE


def facts(task):
    return {fact.label: fact.value for fact in MODULE.understand(task).facts}


def test_a_question_is_played_back_before_any_file_is_read():
    task = (
        "You are a credit analyst. What is Wren & Finch's FY2024 ROA? ROA is defined as: "
        "net income / total assets. Answer in percent, to one decimal place."
    )
    assert facts(task) == {
        "Company": "Wren & Finch",
        "Measure": "Return on assets",
        "Period": "FY2024",
        "Shown as": "A percentage, to 1 decimal place",
        "Definition": "Return on assets = net income / total assets",
    }
    assert MODULE.understand(task).doubt is None


@pytest.mark.parametrize(
    ("task", "label", "value"),
    [
        ("How did the gross margin change from FY2024 to FY2025?", "Period", "FY2024 to FY2025"),
        (
            "What was revenue in the latest fiscal year?",
            "Period",
            "The latest fiscal year in the files",
        ),
        ("Inventory as of December 30, 2023", "Period", "2023-12-30"),
        ("FY2024 capex in USD billions", "Shown as", "USD billions"),
        ("FY2024 gross margin", "Shown as", "A percentage"),
        ("FY2024 capex for Larkspur-Wren", "Company", "Larkspur-Wren"),
    ],
)
def test_each_fact_is_in_plain_words(task, label, value):
    assert facts(task)[label] == value


def test_a_doubt_quotes_what_is_not_understood_and_keeps_the_rest():
    task = "What was FY2024 gasoline revenue, in USD millions?"
    assert "“gasoline”" in MODULE.understand(task).doubt
    assert (facts(task)["Period"], facts(task)["Shown as"]) == ("FY2024", "USD millions")


@pytest.mark.parametrize("template", MODULE.templates, ids=lambda template: template.title)
def test_no_template_is_in_doubt(template):
    assert MODULE.understand(template.task).doubt is None


@given(st.text() | st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join))
def test_any_task_gets_its_three_facts_and_the_focuses(task):
    assert {"Measure", "Period", "Shown as"} <= facts(task).keys()
    assert [each.key for each in MODULE.understand(task).focuses] == ["asked", "prior", "trend"]
