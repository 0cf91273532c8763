"""A follow-up means the same as the whole question that it stands for."""

from datetime import date

import pytest

from askgraph import AskgraphError
from askgraph.answering.dialogue.turns import MAX_TURNS

TODAY = date(2025, 6, 15)
PLACED = "How many orders were placed in 2024?"


def talk(knowledge, dialogue):
    context = ()
    for question in dialogue.split(" > "):
        reply = knowledge.ask(question, today=TODAY, context=context)
        context = reply.context
    return reply


# fmt: off
WHOLE = {
    f"{PLACED} > and in 2025?": "How many orders were placed in 2025?",
    f"{PLACED} > and Germany in 2025?": "How many German orders were placed in 2025?",
    f"{PLACED} > How long did it take to ship order 1003?": "How long did order 1003 take to ship?",
    f"{PLACED} > by customer country": "How many orders were placed in 2024 by customer country?",
    f"{PLACED} > only March": "How many orders were placed in March 2024?",
    f"{PLACED} > March? > and the month before?": "How many orders were placed in February 2024?",
    f"{PLACED} > only Germany": "How many German orders were placed in 2024?",
    f"{PLACED} > only Germany > by month > what about France?":
        "How many French orders were placed in 2024 by month?",
    f"{PLACED} > only Germany > for all years": "How many German orders are there?",
    f"{PLACED} > by month > by employee": "How many orders were placed in 2024 by employee?",
    f"{PLACED} > by employee > top 2": "top 2 employees by number of orders in 2024",
    f"{PLACED} > which of those are late?": "Which orders in 2024 are late?",
    f"{PLACED} > List the suppliers in Japan": "List the suppliers in Japan",
    "How many orders were placed before 2025? > and 2024?":
        "How many orders were placed before 2024?",
    "top 2 employees by total quantity > late orders only":
        "top 2 employees by total quantity of late orders",
    "How many orders were shipped in 2024? > by month":
        "How many orders were shipped in 2024 by month?",
    "customers in France > Germany too": "customers in France or Germany",
    "average freight in Germany > max instead of average": "highest freight in Germany",
    "How many orders were placed in March 2024? > same month in 2025":
        "How many orders were placed in March 2025?",
    "top 2 employees by number of orders in 2024 > only Germany > by freight instead":
        "Which 2 employees have the highest total freight of German orders in 2024?",
    "customers not in France > and Germany?": "customers not in Germany",
    "customers in France or Germany > only Germany": "customers in Germany",
    "customers in Germany > what about suppliers?": "suppliers in Germany",
    "products with a price over 20 > and over 30?": "products with a price over 30",
    "top 3 products by price > which of those are Tea?":
        "Which of the top 3 products by price are Tea?",
    "top 3 products by price > only Tea": "top 3 Tea products by price",
    "French customers > How many orders did they place?":
        "How many orders did French customers place?",
    "total freight in Germany > and the average?": "average freight in Germany",
    "Who reports to Tomas Reyl, directly or indirectly? > how many?":
        "How many employees report to Tomas Reyl, directly or indirectly?",
    "Has Molen Markt ever bought Sencha? > and Matcha?": "Has Molen Markt ever bought Matcha?",
    f"{PLACED} > by month in 2025": "How many orders were placed in 2025 by month?",
    f"{PLACED} > only Germany, by month": "How many German orders were placed in 2024 by month?",
    f"{PLACED} > only Germany > everything except Germany":
        "How many orders were placed in 2024, excluding Germany?",
    f"{PLACED} > by yaer > by year": "number of orders by year",
    f"Hello! {PLACED} Thanks. > Great, thank you. And in 2025?":
        "How many orders were placed in 2025?",
    "total quantity by category > top 2 > only Germany":
        "top 2 categories by total quantity in Germany",
    "top 3 customers by total quantity in 2024 > bottom 3 > and the top 2 in 2025":
        "top 2 customers by total quantity in 2025",
    "number of orders in Germany > break it down by year": "number of German orders by year",
    f"{PLACED} > what was it in 2025?": "How many orders were placed in 2025?",
    "number of orders by employee > as a percentage":
        "number of orders by employee as a percentage",
    "number of orders in March 2025 > same month last year": "number of orders in March 2024",
    "number of orders in March 2025 > 2 months later": "number of orders in May 2025",
    "number of orders in March 2025 > the whole year": "number of orders in 2025",
    "number of orders in Germany in 2024 > compare that to France":
        "number of orders in Germany vs France in 2024",
    "number of orders in 2025 > only Germany > vs the year before":
        "number of German orders in 2025 vs 2024",
    "number of orders by year > since 2025": "number of orders by year since 2025",
    "products with a stock over 50 > only those with a stock under 50":
        "products with a stock under 50",
    "customers in Berlin > what about France?": "customers in France",
    "customers with more than 6 orders > how about those with 3 orders?": "customers with 3 orders",
    "highest freight in Germany > and when was that?":
        "What is the order date of the German order with the highest freight?",
    "number of orders from 2024-01-01 to 2024-03-31 > extend it to 2024-06-30":
        "number of orders from 2024-01-01 to 2024-06-30",
    "Who is the most recently hired employee? > What is the salary of the employee?":
        "What is the salary of the most recently hired employee?",
    "What is the category of Sencha? > Which customers bought it?":
        "Which customers bought Sencha?",
    "Who supplies Sencha? > Where is that supplier based?":
        "Where is the supplier of Sencha based?",
    "French customers > number of orders for each of them":
        "number of orders for each French customer",
    "Does Marta Okonek report to Tomas Reyl? > and the other way round?":
        "Does Tomas Reyl report to Marta Okonek?",
    "List the suppliers > Can you filter that list to show just those in Japan?":
        "suppliers in Japan",
    "When did Molen Markt last place an order? > first?":
        "When did Molen Markt first place an order?",
    "Who is the most recently hired employee? > Now who is the earliest hired employee?":
        "Who is the earliest hired employee?",
    "What is the highest salary? > What is that employee's name?":
        "Which employee has the highest salary?",
    "Which supplier has the most products? > Where is the supplier based?":
        "Where is the supplier with the most products based?",
    "How many customers are in Germany? > What are the cities of those 4 customers?":
        "What are the cities of the customers in Germany?",
    "How many customer countries are there? > What are these countries?":
        "What are the different countries of the customers?",
    "products with a stock over 50 > Also give me the products with a stock between 10 and 40":
        "products with a stock between 10 and 40",
    "French customers > Can you also give me the list price of Sencha?": "list price of Sencha",
    "Which employee has the highest salary? > What is the date that employee joined?":
        "What is the hire date of the employee with the highest salary?",
}
# fmt: on


@pytest.mark.parametrize("dialogue", WHOLE)
def test_a_follow_up_gives_the_rows_of_the_whole_question(trading, dialogue):
    reply, whole = talk(trading, dialogue), trading.ask(WHOLE[dialogue], today=TODAY)
    assert (reply.status, whole.status) == ("answered", "answered"), reply.text
    assert reply.rows == whole.rows
    assert trading.ask(reply.reading, today=TODAY).plan == reply.plan


@pytest.mark.parametrize(
    ("dialogue", "code"),
    [
        (f"{PLACED} > and in Atlantis?", "unknown_entity"),
        (f"{PLACED} > only urgent ones", "unknown_term"),
        (f"{PLACED} > only urgent ones > by employee", "ambiguous"),
        (f"{PLACED} > only urgent ones > by employee > only Germany", "ambiguous"),
        ("top 3 products by price > who supplies it?", "unsupported"),
        (f"{PLACED} > and him?", "unsupported"),
        ("How many customers are in Germany? > What are the customer names?", "ambiguous"),
        ("How many customers are in Germany? > How many of those 7 are hotels?", "unsupported"),
        ("French customers > And what are their number of orders?", "unsupported"),
        ("How many unicorns are there? > What are their names?", "unsupported"),
        ("total quantity of Sencha > what about Coffee?", "ambiguous"),
        (f"{PLACED} > and how many suppliers are there?", "unsupported"),
        ("top 3 products by price > and the lowest?", "ambiguous"),
        ("Tea products > What is the highest stock?", "ambiguous"),
        ("How many more orders were there in 2025 than in 2024? > and 2023?", "ambiguous"),
        ("What is the biggest supplier? > only Japan", "ambiguous"),
        ("List the employees > What is his salary? > How old is he?", "unsupported"),
        ("How many unicorns are there? > List the products they bought", "unsupported"),
        (
            "How many unicorns are there? > Which of these 3 products has the most stock?",
            "unsupported",
        ),
        ("What is the most common customer country? > How many of those are there?", "unsupported"),
        (
            "Tea products > which of those products are fizzy? > price of those products",
            "ambiguous",
        ),
    ],
)
def test_a_follow_up_that_could_lose_or_keep_a_condition_is_refused(trading, dialogue, code):
    assert talk(trading, dialogue).refusal.code == code


def test_what_is_replaced_or_left_out_is_noted(trading):
    def notes(dialogue):
        return [x.message for x in talk(trading, dialogue).notes if x.code == "follow_up"]

    assert notes(f"{PLACED} > 2025?") == ["'2025' replaces '2024'."]
    left_out = ["'only urgent ones' was refused, so it is left out."]
    assert notes(f"{PLACED} > only urgent ones > by employee > by employee") == left_out
    assert talk(trading, f"{PLACED} > zap Germany > excluding Germany").status == "answered"


@pytest.mark.parametrize("choice", ["2", "the second one", None])
def test_a_rival_can_be_chosen_and_then_followed(trading, choice):
    asked = trading.ask("How many orders did Corner Pantry place in 2024?", today=TODAY)
    second = asked.refusal.candidates[1].question
    chosen = trading.ask(choice or second, today=TODAY, context=asked.context)
    assert (chosen.origin, chosen.reading) == ("follow_up", second)
    later = trading.ask("by month", today=TODAY, context=chosen.context)
    assert sum(count for _, count in later.rows) == chosen.rows[0][0] > 0


def test_a_refused_question_leaves_nothing_to_follow(trading):
    assert talk(trading, f"{PLACED} > How many unicorns are there?").context == ()
    assert trading.ask("Which products did they buy?").status == "refused"


def test_a_count_over_these_is_refused_after_a_refusal_and_offered_for_all(trading):
    reply = talk(
        trading, "List the fizzy customers > Count the different cities of these customers"
    )
    assert reply.refusal.suggestions == ("Count the different cities of the customers",)


def test_that_before_an_article_points_at_nothing(trading):
    assert trading.ask("What is the highest salary that an employee has?").rows == ((118000,),)


def test_a_context_is_bounded_and_checked(trading):
    long = [PLACED] + ["by month"] * MAX_TURNS
    assert trading.ask("and in 2025?", context=long).refusal.code == "over_budget"
    assert trading.ask("and in 2025?", context=["\0 no such thing"]).status == "refused"
    with pytest.raises(AskgraphError, match="list"):
        trading.ask("and in 2025?", context=PLACED)
