from decimal import Decimal
from importlib.metadata import version

import pytest

from tieout.errors import InputError
from tieout.models.prices import listed_price, typed_price

OPENAI, ANTHROPIC = "https://api.openai.com/v1", "https://api.anthropic.com"


def rates(price):
    return price.input, price.output, price.cache_read, price.cache_written


def test_a_listed_price_is_the_vendors_and_names_its_source():
    price = listed_price("openai", OPENAI, "gpt-4o")
    assert rates(price) == ("2.5", "10", "1.25", "2.5")
    assert price.source == f"genai-prices {version('genai-prices')}"


def test_a_tier_for_very_long_prompts_is_left_out():
    price = listed_price("anthropic", ANTHROPIC, "claude-sonnet-4-5")
    assert rates(price) == ("3", "15", "0.3", "3.75")


def test_a_price_that_varies_by_the_hour_is_taken_at_its_peak():
    price = listed_price("openai", "https://api.deepseek.com", "deepseek-chat")
    assert rates(price) == ("0.27", "1.1", "0.07", "0.27")


@pytest.mark.parametrize(
    ("provider", "url", "model"),
    [
        ("openai", OPENAI, "no-such-model"),
        ("openai", OPENAI, "text-embedding-3-small"),
        ("openai", "https://api.perplexity.ai", "sonar"),
        ("openai", "https://gateway.example/v1", "gpt-4o"),
        ("openai", "https://api.openai.com.example/v1", "gpt-4o"),
        ("openai", "https://api.openai.com@gateway.example/v1", "gpt-4o"),
        ("openai", "http://127.0.0.1:8000/v1", "gpt-4o"),
        ("openai", "https://[", "gpt-4o"),
        ("ollama", "https://ollama.com", "gpt-oss:120b"),
        ("oracle", "", "gpt-4o"),
    ],
)
def test_what_is_not_listed_by_the_token_at_that_host_has_no_price(provider, url, model):
    assert listed_price(provider, url, model) is None


@pytest.mark.parametrize(
    "url", [OPENAI, ANTHROPIC, "https://api.moonshot.cn/v1", "https://openrouter.ai/api/v1"]
)
def test_no_listed_price_understates_what_the_list_itself_would_charge(url):
    from genai_prices import Usage, calc_price
    from genai_prices.data_snapshot import get_snapshot

    usage = Usage(input_tokens=100_000, output_tokens=1000)
    models = get_snapshot().find_provider(None, None, url).models[:60]
    priced = {each.id: price for each in models if (price := listed_price("openai", url, each.id))}
    assert priced
    for model, price in priced.items():
        charged = calc_price(usage, model, provider_api_url=url).total_price
        assert (100_000 * Decimal(price.input) + 1000 * Decimal(price.output)) / 10**6 >= charged


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2.5,10", ("2.5", "10", "2.5", "2.5")),
        ("$2.50 / $10", ("2.5", "10", "2.5", "2.5")),
        (" 2.5  100 USD ", ("2.5", "100", "2.5", "2.5")),
        ("２．５，１０", ("2.5", "10", "2.5", "2.5")),
        (".5, 2, .05", ("0.5", "2", "0.05", "0.5")),
        ("2.5,10,0.25,3.125", ("2.5", "10", "0.25", "3.125")),
        ("0,0", ("0", "0", "0", "0")),
    ],
)
def test_a_typed_price_is_read(text, expected):
    price = typed_price(text)
    assert (rates(price), price.source) == (expected, "given by the user")


@pytest.mark.parametrize(
    "text",
    ["", "2.5", "free", "-1,2", "1,,2", "1,2,3,4,5", "2,5 / 10", "¥2,¥8", "1e3,2", "1234567,1"],
)
def test_anything_else_is_refused_with_an_example(text):
    with pytest.raises(InputError, match=r"such as 2\.5,10"):
        typed_price(text)
