"""Sheets whose shape invites a wrong guess: at a column, at a period, or at what is counted."""

from datetime import date, timedelta
from functools import cache

import pytest

import askgraph

SHEETS = {
    "weather": "town,date,day,high_temp,avg_temp,low_temp,wind\n"
    + "".join(
        f"{town},2024-0{month}-0{day},{day},{base + 9 - day},{base + day},{base - month},{day}\n"
        for town, base in (("Oban", 10), ("Uig", 20))
        for month in (1, 2)
        for day in (1, 2, 3)
    ),
    "inns": "period,county,takings\n"
    + "".join(
        f"{year} Q{quarter},{county},{size * quarter}\n"
        for county, size in (("Fife", 1), ("Moray", 10), ("Angus", 100))
        for year in (2015, 2016)
        for quarter in (1, 2, 3, 4)
    ),
    "parishes": "name,herds_2001,herds_2011,herds_2021,flocks_2001,flocks_2011,flocks_2021\n"
    "Alva,1,2,3,40,50,60\nBeith,7,6,5,10,20,30\n",
    "cottages": "address,bedrooms,year_sold,month_sold,day_sold,list_price,sale_price\n"
    "1 Quay,2,2011,6,3,90000,85000\n2 Mill,3,2011,7,9,150000,140000\n"
    "3 Park,3,2012,6,1,99000,101000\n",
    "island_moves": "source,destination,migrants\n"
    "Skye,Mull,5\nSkye,Iona,7\nMull,Skye,20\nMull,Iona,1\nIona,Skye,2\nIona,Mull,4\n",
    "grain_prices": "date,wheat,barley\n"
    + "".join(f"2024-{month:02}-01,{month}.5,{month}.25\n" for month in range(1, 13)),
    "outbreak": "date,county,cases,deaths\n"
    + "".join(
        f"{date(2024, 1, 1) + timedelta(day)},{county},{size * day},{day % 3}\n"
        for county, size in (("Fife", 1), ("Moray", 10), ("Angus", 100))
        for day in range(40)
    ),
    "tickets": "ticket_id,created_at,resolved_at,status,priority\n"
    "1,2024-01-01,2024-01-03,Closed,Low\n2,2024-02-01,,Open,Low\n3,2024-03-01,,Open,High\n",
    "patrols": "day,officer,citation_issued\n2024-01-05,Ann,no\n2024-01-06,Ann,no\n"
    "2024-01-07,Ann,no\n2024-02-01,Bob,yes\n2024-02-02,Bob,yes\n",
    "walkers": "name,age,smoke\nAnn,70,No\nBob,40,Yes\nCy,30,Yes\nDi,20,No\n",
    "stamps": "name,in_collection,source\nA,no,Catalog\nB,no,Catalog\nC,yes,Fair\n",
    "shark_bites": "beach,depth\nCable,2\nCable,3\nManly,1\n",
    "podium": "rider,nation,medal\nAnn,Peru,Bronze\nBob,Peru,Bronze\nCy,Chad,Gold\n"
    "Di,Chad,\nEd,Peru,Silver\n",
    "till": "date,customer,sales\n2024-01-05,Ann,5\n2024-02-05,Ann,7\n2024-03-05,Bob,18\n",
    "crews": "year,crew,cup_winner,points\n"
    "2001,Ely,Y,4\n2001,Manea,N,2\n2002,Ely,Y,6\n2002,Manea,N,1\n2003,Ely,N,3\n2003,Manea,Y,5\n"
    "2004,Ely,Y,7\n2004,Manea,N,2\n",
}


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guesses")

    @cache
    def load(sheet):
        (folder / f"{sheet}.csv").write_text(SHEETS[sheet])
        return askgraph.load(folder / f"{sheet}.csv")

    def reply(sheet, question):
        found = load(sheet).ask(question, today=date(2025, 6, 15))
        assert not found.rows or load(sheet).ask(found.reading).plan == found.plan
        return found

    return reply


@pytest.mark.parametrize(
    ("sheet", "question", "rows"),
    [
        ("weather", "highest temperature in Oban", ["18"]),
        ("weather", "lowest temperature in Uig", ["18"]),
        ("weather", "highest avg temp in Oban", ["13"]),
        ("weather", "how many days had a wind over 2", ["2"]),
        (
            "weather",
            "2 day moving average of Oban's wind as of 3 January 2024",
            ["2024-01-03 3 2.5"],
        ),
        ("inns", "Moray takings in 2015", ["100"]),
        ("inns", "total 2016 takings", ["1110"]),
        ("inns", "total takings in Q2 2016", ["222"]),
        ("inns", "median takings across counties in Q1 2016", ["10"]),
        ("parishes", "flocks of Alva in 2011", ["50"]),
        ("parishes", "total herds by year", ["2001 8", "2011 8", "2021 8"]),
        ("cottages", "lowest sale price in June 2011", ["85000"]),
        ("cottages", "how many cottages sold for under 100,000", ["1"]),
        ("island_moves", "how many people moved from Mull to Skye", ["20"]),
        ("grain_prices", "average barley price in Q1 2024", ["2.25"]),
        ("outbreak", "total cases", ["4329"]),
        ("outbreak", "total deaths in Fife", ["39"]),
        ("outbreak", "new cases in February 2024", ["999"]),
        ("tickets", "how many are open", ["2"]),
        ("tickets", "how many Low tickets are still open", ["1"]),
        ("till", "how many customers did we have by February 2024", ["1"]),
        ("till", "average sales per customer", ["15"]),
        ("weather", "hottest day in Oban", ["2024-01-01 18", "2024-02-01 18"]),
        ("podium", "which nation has the most medals", ["Peru 3"]),
        ("podium", "medals per nation", ["Chad 1", "Peru 3"]),
        ("grain_prices", "wheat vs barley in Q1 2024", ["2.5 2.25"]),
        ("patrols", "which officer had the most citations", ["Bob 2"]),
        ("stamps", "how many stamps are in the collection", ["1"]),
        ("stamps", "how many stamps are in the catalog", ["2"]),
        ("crews", "how many cup winners does Ely have", ["3"]),
    ],
)
def test_rows(ask, sheet, question, rows):
    found = ask(sheet, question)
    assert sorted(" ".join(map(str, row)) for row in found.rows) == rows, found.text


@pytest.mark.parametrize(
    ("sheet", "question", "check"),
    [
        ("inns", "total takings in February 2015", "by quarter"),
        ("shark_bites", "how many sharks are there", "half a noun"),
        ("cottages", "number of cottages with a month sold under 5000", "out of range"),
        ("crews", "crew 1545", "amount as year"),
        ("walkers", "age of the oldest smoker", "oldest smoker"),
    ],
)
def test_refused(ask, sheet, question, check):
    found = ask(sheet, question)
    assert found.status == "refused"
    assert check in found.text
